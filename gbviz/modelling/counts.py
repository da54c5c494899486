"""A table of counts, as from a pivot, is spelt out into its cases.

Held out whole, one of its rows would take every case of its kind from a fold.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from gbviz.modelling.observations import Observations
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
    if not {target, *features} <= set(few) or np.log(few.max() + 1).sum() > np.log(4 * len(table)):
        return False
    repeats = few.duplicated()
    has_other_outcome = few[~repeats].drop(columns=target).duplicated(keep=False)
    return bool(repeats.sum() <= 1 + 0.05 * len(table) and has_other_outcome.mean() >= 0.25)
