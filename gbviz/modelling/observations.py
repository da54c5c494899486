"""Which of a table's rows a run learns from, how much each counts, and which belong together."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz import limits
from gbviz.errors import InputError, RowError
from gbviz.modelling.entities import entity_of
from gbviz.modelling.features import as_numbers, find_columns, kind_of
from gbviz.tables.columns import convert
from gbviz.tables.labels import label_key, label_text


class Observations(NamedTuple):
    """The rows that have a target and some weight. Each series bears its column's name."""

    positions: np.ndarray  # where each is in the table; a row of counts is there once for each case
    target: pd.Series
    weights: np.ndarray
    groups: pd.Series | None
    roles: dict[str, str]  # of the columns that are no features, the target first

    def only(self, kept: np.ndarray) -> Observations:
        groups = None if self.groups is None else self.groups[kept]
        return Observations(self.positions[kept], self.target[kept], self.weights[kept], groups, self.roles)


def observe(
    table: pd.DataFrame, target: str, weights: str | None, groups: str | None, features: Iterable[str] | None
) -> Observations:
    def typed(column: pd.Series, role: str) -> pd.Series:
        roles.setdefault(name := label_text(column.name), role)
        return convert(column).set_axis(range(len(table))).rename(name)

    roles: dict[str, str] = {}
    [given] = find_columns(table, [target])
    limits.check_shape(*table.shape)
    outcomes = typed(given, "target")
    counts = outcomes.notna().to_numpy(float)
    if weights is not None:
        counts = _row_weights(typed(find_columns(table, [weights])[0], "weights"), counts > 0)
    positions, grouping = np.flatnonzero(counts), None
    named = [] if features is None else map(label_text, features)
    # An identifier that is asked for as a feature is there to be looked up.
    if (
        groups is None
        and (entity := entity_of(table, outcomes))
        and label_key(entity) not in map(label_key, named)
    ):
        groups = entity
    if groups is not None:
        grouping = typed(find_columns(table, [groups])[0], "groups").take(positions)
    return Observations(positions, outcomes.take(positions), counts[positions], grouping, roles)


def _row_weights(typed: pd.Series, wanted: np.ndarray) -> np.ndarray:
    """(table's rows,) weights. Only the `wanted` rows need one."""
    name = typed.name
    if kind_of(typed) != "number":
        raise InputError(f"“{name}” does not hold numbers, so it cannot weigh the rows. Pick another column.")
    weights = np.where(wanted, as_numbers(typed), 0)
    if (bad := ~(weights >= 0)).any():
        raise RowError(
            f"“{name}” is missing or negative",
            int(bad.argmax()) + 1,
            ", so it cannot weigh the rows. Give every row a weight of 0 or more.",
        )
    if not weights.any():
        raise InputError(f"“{name}” is 0 in every row, so no row would count. Pick another column.")
    return weights
