"""From a table to the arrays that boosting runs on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from gbviz.errors import InputError
from gbviz.modelling.features import Feature, find_columns, learn_feature
from gbviz.modelling.roles import usable_features
from gbviz.modelling.target import Target
from gbviz.tables.columns import parse_series
from gbviz.tables.formats import ColumnFormat, formats_of
from gbviz.tables.labels import label_text

MIN_ROWS = 4


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target, training rows first."""

    target: Target
    features: tuple[Feature, ...]
    x: np.ndarray  # (features, rows)
    y: np.ndarray  # (rows,)
    positions: np.ndarray  # (rows,) where each row is in the table
    n_train: int

    @property
    def n_held_out(self) -> int:
        return len(self.y) - self.n_train

    @property
    def actual(self) -> np.ndarray:
        """(rows,) the target on the scale of predictions: 0 and 1 for classes."""
        return self.y if self.target.positive is None else (self.y + 1) / 2


def split_rows(y: np.ndarray, share: float, last: bool, seed: int) -> np.ndarray:
    """(rows,) True where held out: the last rows, or random ones that mirror the target's distribution."""
    held, count = np.zeros(len(y), bool), round(share * len(y))
    if last or not count:
        held[len(y) - count :] = True
        return held
    random = np.random.default_rng(seed)
    order = random.permutation(len(y))
    if len(values := np.unique(y)) <= 2:
        for value in values:
            rows = order[y[order] == value]
            held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    else:
        # One row from each run of similar targets, or a small table's best round is a matter of luck.
        ranked = order[np.argsort(y[order], kind="stable")]
        starts = np.arange(count + 1) * len(y) // count
        held[ranked[random.integers(starts[:-1], starts[1:])]] = True
    return held


class Columns(NamedTuple):
    typed: dict[str, pd.Series]
    formats: dict[str, ColumnFormat]  # how each was read, so that new rows are read alike


def feature_columns(table: pd.DataFrame, target: str, names: Iterable[str] | None) -> Columns:
    """Without `names`, every usable column."""
    wanted: Any = table.columns if names is None else names if is_list_like(names) else [names]
    columns, formats = {}, {}
    for column in find_columns(table, list(wanted)):
        name, parsed = label_text(column.name), parse_series(column, ColumnFormat())
        columns[name], formats[name] = pd.Series(parsed.values, copy=False), parsed.format
    if names is not None and target in columns:
        raise InputError(f"“{target}” is the target, so it cannot be a feature too. Take it off the list.")
    columns.pop(target, None)
    if names is None:
        columns = {name: columns[name] for name in usable_features(columns)}
    if not columns:
        raise InputError(
            "No feature is selected. Pick at least one column to predict from."
            if names is not None
            else f"No column can help to predict “{target}”: the others are identifiers, constants or free "
            "text. Add a column of numbers, dates or categories, or pick the features yourself."
        )
    return Columns(columns, formats | formats_of(table))


def make_dataset(
    columns: Columns,
    target: Target,
    y: np.ndarray,
    positions: np.ndarray,
    held: np.ndarray,
) -> Dataset:
    """`y`, `positions` and `held` have one entry for each row of the table that has a target."""
    order = np.argsort(held, kind="stable")
    y, positions, n_train = y[order], positions[order], int((~held).sum())
    if n_train < MIN_ROWS:
        raise InputError(
            f"Only {n_train} of the rows would be left to train on, and at least {MIN_ROWS} are needed. "
            "Add rows that have a target, or hold out fewer."
        )
    if np.ptp(y[:n_train]) == 0:
        raise InputError(
            f"“{target.name}” has the same value in every training row. Hold out fewer rows, or other ones."
        )
    features, x = [], np.empty((len(columns.typed), len(y)))
    for j, (name, column) in enumerate(columns.typed.items()):
        ordered = column.take(positions)
        features.append(learn_feature(name, ordered.iloc[:n_train], columns.formats[name]))
        x[j] = features[j].encode(ordered)
    return Dataset(target, tuple(features), x, y, positions, n_train)
