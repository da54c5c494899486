"""A table of counts, as from a pivot, is spelt out into its cases.

Held out whole, one of its rows would take every case of its kind from a fold.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.special import bdtr

from gbviz.modelling.observations import Observations
from gbviz.modelling.roles import is_named_as_identifier
from gbviz.tables.columns import convert
from gbviz.tables.labels import label_text

MOST_CASES = 1_000_000
MOST_CELLS = 4_000_000  # cases × features


def spelt_out(rows: Observations, table: pd.DataFrame, features: Collection[str]) -> Observations:
    """The rows as they are, unless their weights count cases. Past the limits, a row stands for several."""
    if rows.weights.max() <= 1 or (rows.weights % 1).any() or not _is_of_counts(rows, table, features):
        return rows
    room = min(MOST_CASES, MOST_CELLS // len(features))
    copies = np.ceil(rows.weights / max(rows.weights.sum() / room, 1)).astype(int)
    each = np.repeat(np.arange(len(copies)), copies)
    groups = None if rows.groups is None else rows.groups.take(each)
    weights = (rows.weights / copies)[each]
    return Observations(rows.positions[each], rows.target.take(each), weights, groups, rows.roles)


def _is_of_counts(rows: Observations, table: pd.DataFrame, features: Collection[str]) -> bool:
    """Not a survey, whose rows would repeat, nor a table of averages, which has one for each combination."""
    codes = {
        name: pd.factorize(convert(column), use_na_sentinel=False)[0]
        for label, column in table.items()
        if rows.roles.get(name := label_text(label)) != "weights"
    }
    few = pd.DataFrame({name: own for name, own in codes.items() if own.max() < len(table) / 2})
    target = str(rows.target.name)
    # A feature of many values, such as each row's percentage, would give away which row a case came from.
    if not {target, *features} <= set(few) or any(map(is_named_as_identifier, codes.keys() - set(few))):
        return False
    filled = len(table) * np.prod(1 / (few.max() + 1))
    repeats = few.duplicated()
    others = few[~repeats].drop(columns=target)
    if filled < 0.25 or repeats.sum() > 1 + 0.05 * len(table) or others.duplicated(keep=False).mean() < 0.25:
        return False
    # Separate cases that share their features would often share the outcome too.
    alike = np.sum(few[target].value_counts(normalize=True) ** 2)
    by_chance = bdtr(repeats.sum(), repeats.sum() + others.duplicated().sum(), alike)
    return bool(by_chance < 0.01 or (filled >= 0.75 and not repeats.any()))
