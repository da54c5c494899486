"""Things that have several rows but one value of the target, such as a customer who churned.

A model could learn them by heart, so their rows are tested together.
"""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from gbviz.modelling.features import kind_of
from gbviz.modelling.roles import is_named_as_identifier, words_of
from gbviz.tables.columns import convert
from gbviz.tables.labels import label_text

FEWEST = 10
MANY = 30  # fewer zones or grades are a code, and fewer numbers a scale
CASES = re.compile(
    "account|applicant|borrower|client|cliente|company|customer|donor|email|employee|firm|household|kunde|member|"
    "name|participant|patient|person|player|respondent|student|subject|subscriber|user|客户"
)
# Looking these up is a fair way to predict. A participant or a partner is no part.
CATALOGUED = re.compile("article|item|parts?(?:id|no)?$|product|sku|商品|产品")


def entity_of(table: pd.DataFrame, target: pd.Series) -> str | None:
    """The name of their identifier, if there is one. `target` is typed."""
    for label, column in table.items():
        name = label_text(label)
        if name != target.name and _holds_cases(name, column) and fixes_target(column, target):
            return name
    return None


def _holds_cases(name: str, column: pd.Series) -> bool:
    first, *rest = words_of(name)
    if CATALOGUED.match(first):
        return False
    if is_named_as_identifier(name):
        return bool(CASES.match(first)) or column.nunique() >= MANY
    return bool(CASES.fullmatch(first) and rest in ([], ["name"]))


def fingerprint(features: Mapping[str, pd.Series], values: np.ndarray, copies: np.ndarray) -> str | None:
    """A measurement, such as a customer's income, that does a missing identifier's work.

    There is none where a label or a code fixes the target too, since that may be a price list.
    """
    rows = _sample(len(values))
    rows = rows[np.unique(copies[rows], return_index=True)[1]]
    seen, target = {name: column.take(rows) for name, column in features.items()}, pd.Series(values[rows])
    fixing = [name for name, column in seen.items() if _fixes(column, target)]
    return fixing[0] if fixing and all(_is_measured(name, seen[name]) for name in fixing) else None


def _is_measured(name: str, typed: pd.Series) -> bool:
    """Hours and sizes fill a grid, so that new rows have the same values. Incomes do not."""
    if kind_of(typed) != "number" or is_named_as_identifier(name) or CATALOGUED.match(words_of(name)[0]):
        return False
    distinct = np.unique(typed.dropna().to_numpy(float))
    return bool(MANY <= len(distinct) < np.ptp(distinct) / np.diff(distinct).min() / 2)


def fixes_target(column: pd.Series, target: pd.Series) -> bool:
    """Whether many values repeat, and the rows that share one nearly always share the target too."""
    rows = _sample(len(column))
    return _fixes(convert(column.take(rows)), target.take(rows))


def _sample(rows: int) -> np.ndarray:
    """Enough that some hundreds meet another row of their own entity."""
    size = min(rows, max(5000, int(20 * rows**0.5)))
    return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))


def _fixes(column: pd.Series, target: pd.Series) -> bool:
    codes = pd.factorize(column)[0]
    if np.sum(np.bincount(codes[codes >= 0]) > 1) < FEWEST:
        return False
    outcomes = pd.factorize(target)[0]
    known = (codes >= 0) & (outcomes >= 0)
    codes, outcomes = codes[known], outcomes[known]
    _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    by_chance = (len(codes) - len(firsts)) * (1 - np.sum((np.bincount(outcomes) / max(len(codes), 1)) ** 2))
    return bool(by_chance >= 15 and np.sum(outcomes != outcomes[firsts][places]) <= 0.05 * by_chance)
