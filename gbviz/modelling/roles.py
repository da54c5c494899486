"""Guesses at what each column is for: the target, a feature, or nothing a model should see."""

import re

import numpy as np
import pandas as pd

from gbviz.errors import InputError
from gbviz.modelling.features import as_numbers, kind_of
from gbviz.tables.periods import are_years

ID_WORDS = {"id", "uid", "uuid", "key", "rownames", "unnamed", "serial", "sku"}
ID_ENDINGS = ("no", "nr", "num", "number", "code", "ref", "index", "row")
NUMBERED_THINGS = re.compile(
    "account|booking|case|client|contract|customer|employee|invoice|member|order|patient|phone|policy|"
    "product|receipt|ticket|transaction|user"
)
TIME_WORDS = {"year", "month", "week", "day", "hour", "minute", "time", "t", "period", "age", "x"}
TARGET_WORDS = {"target", "label", "y", "outcome", "response", "survived", "churn", "churned", "目标", "标签"}
# What people predict when a column of two classes is called so. Stems, since Fraud may be Fraudulent.
EVENTS = re.compile(
    r"attrit|churn|fraud|default|conver[ts]|cancel|exited|left$|turnover|resign|quit|purchased|bought|subscribed|"
    r"clicked|respon|renew|retain|approv|accepted|admit|readmi|surviv|died|death|diagnos|disease|stroke|fail|"
    r"defect|passed|success|won$|spam|bankrupt|delinq|promoted|dropout|noshow|class$|流失|违约|离职"
)
AMOUNT_WORDS = {"price", "revenue", "sales", "profit", "result", "default", "total", "价格", "销售额", "利润"}


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def why_unusable(name: str, typed: pd.Series) -> str | None:
    """Why a column is no feature by default, or None if it is one."""
    if kind_of(typed) == "category":
        return _why_unusable_labels(typed)
    values = as_numbers(typed)
    known = values[~np.isnan(values)]
    if not len(known):
        return "empty"
    if known.min() == known.max() and len(known) == len(values):
        return "constant"
    return "identifier" if kind_of(typed) == "number" and _is_identifier(name, known) else None


def _why_unusable_labels(typed: pd.Series) -> str | None:
    filled, distinct = typed.count(), typed.nunique()
    if distinct + (filled < len(typed)) <= 1:
        return "constant" if filled else "empty"
    if (distinct == filled >= 5) or (distinct > 20 and distinct > filled / 2):
        words = typed.dropna().head(200).astype(str).str.count(r"\s|[，。]").mean()
        return "free text" if words >= 3 else "identifier"
    return None


def _is_identifier(name: str, values: np.ndarray) -> bool:
    if len(values) < 5 or (values != np.floor(values)).any():
        return False
    words, distinct = words_of(name), len(pd.unique(values))
    if is_named_as_identifier(name):
        return True
    if ID_WORDS.intersection(words):
        return distinct > len(values) / 2
    if distinct < len(values) or are_years(values) or {w.rstrip("s") for w in words} & TIME_WORDS:
        return False
    # A short shuffled run may be the levels of an experiment.
    counts_rows = np.ptp(values) == len(values) - 1 and (len(values) > 100 or np.ptp(np.diff(values)) == 0)
    return bool(counts_rows or words[-1] in ID_ENDINGS or words[-1].endswith("号"))


def is_named_as_identifier(name: str) -> bool:
    """Such as Customer ID, Invoice # or Order no. But "# of rooms" and "Rooms #" are counts."""
    *first, last = words_of(name)
    if name.rstrip().endswith("#"):
        return not last.endswith("s") and last not in TIME_WORDS
    if last in ("id", "uid", "sku") or last.endswith(("编号", "nummer")):
        return True
    thing = NUMBERED_THINGS.match("".join([*first[-1:], last]))
    return thing is not None and thing.string[thing.end() :] in (
        "id",
        "no",
        "nr",
        "num",
        "number",
        "code",
        "ref",
    )


def usable_features(columns: dict[str, pd.Series]) -> list[str]:
    reasons = {name: why_unusable(name, column) for name, column in columns.items()}
    if usable := [name for name, reason in reasons.items() if reason is None]:
        return usable
    # With nothing else to go on, a counter is the x axis of a series.
    return [
        name
        for name, reason in reasons.items()
        if reason == "identifier"
        and kind_of(columns[name]) == "number"
        and not ID_WORDS.intersection(words_of(name))
        and not is_named_as_identifier(name)
    ]


def guess_target(table: pd.DataFrame) -> str:
    """A column named like a target, or else the last one that could be."""

    def merit(name: str) -> tuple[bool, ...]:
        column, words = table[name], set(words_of(name))
        if kind_of(column) == "category":
            suits, is_time = 2 <= column.nunique() <= 10, False
        else:
            suits = kind_of(column) == "number" and column.nunique() > 1
            is_time = suits and are_years(column.dropna().to_numpy())
        is_event = suits and column.nunique() == 2 and any(map(EVENTS.match, words))
        return (
            suits,
            why_unusable(name, column) is None,
            column.count() > len(column) / 2,
            not is_time,
            bool(words & TARGET_WORDS) or (is_event and column.value_counts().min() > len(column) / 1000),
            bool(words & AMOUNT_WORDS),
            words.isdisjoint({"years", "months", "age", "tenure"}),  # which describe a row more often
        )

    if table.shape[1] < 2:
        raise InputError(
            "The table has only one column, and boosting needs a target and a feature. "
            "If the file has more, pick its sheet or separator in the Data view."
        )
    return str(max(reversed(table.columns), key=merit))


def gives_target_away(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether rows that are neighbours on one feature nearly always agree on the target."""
    rows = np.random.default_rng(0).choice(len(y), min(len(y), 5000), replace=False)
    ranks = pd.Series(y[rows]).rank().to_numpy()[np.argsort(x[rows], kind="stable")]
    jumps = np.diff(ranks) ** 2
    # Two cleanly parted classes still meet once.
    return len(rows) >= 20 and bool((jumps.sum() - jumps.max()) / len(jumps) < 0.02 * ranks.var())
