"""From a table and its roles to the rows that a run works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.boosting.settings import Settings
from gbviz.errors import InputError
from gbviz.modelling.bounds import Bounds, bounds_of
from gbviz.modelling.counts import MOST_CASES
from gbviz.modelling.entities import fingerprint
from gbviz.modelling.features import Feature, as_numbers, find_columns, kind_of, learn_feature
from gbviz.modelling.folds import Fold, cross_validation, held_out_share
from gbviz.modelling.inputs import DAY, Input, expand, make_inputs
from gbviz.modelling.members import are_known, members_of
from gbviz.modelling.observations import Observations
from gbviz.modelling.roles import usable_features
from gbviz.modelling.series import Series, date_parts, find_series
from gbviz.modelling.units import find_copies, join_groups
from gbviz.tables.columns import parse_series
from gbviz.tables.formats import ColumnFormat, formats_of
from gbviz.tables.labels import label_text

MIN_ROWS = 4


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target and some weight, in the table's order."""

    features: tuple[Feature, ...]
    inputs: tuple[Input, ...]
    encoded: np.ndarray  # (features, rows)
    weights: np.ndarray  # (rows,) scaled to add up to the effective number of rows
    units: np.ndarray  # (rows,) rows that share a number are never split between training and testing
    positions: np.ndarray  # (rows,) where each row is in the table; rows of counts repeat
    trained: np.ndarray  # (rows,) True for those that the watched run trains on
    folds: list[Fold]  # with a held-out share, the watched run is the only one
    tests_later_rows: bool
    series: Series | None
    grouped_by: str | None  # the column whose rows share a unit
    total_weight: float  # as it was given
    bounds: Bounds  # of a number to predict
    idle: tuple[int, ...] = ()  # the table's rows that were left out as the zeros of a shop that was not open

    @cached_property
    def x(self) -> np.ndarray:
        """(inputs, rows)."""
        return expand(self.inputs, self.encoded)

    @cached_property
    def table_rows(self) -> int:
        return int(np.count_nonzero(np.diff(self.positions))) + 1

    @cached_property
    def members(self) -> np.ndarray:
        """(rows,) for a series, a number for each shop."""
        assert self.series
        return members_of(self.series, self.encoded)

    @cached_property
    def foreseen(self) -> list[int]:
        """A series' date, and the features that never change within a shop, such as its floor area."""
        assert self.series
        firsts = np.unique(self.members, return_index=True)[1][self.members]
        steady = [j for j, x in enumerate(self.encoded) if np.array_equal(x, x[firsts], equal_nan=True)]
        return [self.series.date, *steady]

    @property
    def is_of_counts(self) -> bool:
        return self.table_rows < len(self.positions)

    @property
    def row_keys(self) -> np.ndarray:
        """(rows,) numbers that match in any run on this table. Those of a row of counts differ."""
        repeats = np.arange(len(self.positions)) - np.searchsorted(self.positions, self.positions)
        return self.positions * (MOST_CASES + 1) + repeats

    def units_in_time(self, rows: np.ndarray, stretches: int | None = None) -> np.ndarray:
        """The units of tested rows. Neighbours in time miss together, so a series' are stretches of it."""
        if not (self.series and self.tests_later_rows):
            return self.units[rows]
        steps = np.unique(self.encoded[self.series.date, rows], return_inverse=True)[1]
        if stretches:
            return steps * stretches // (steps.max() + 1)
        return steps // max(int(steps.max() ** 0.5), 1)

    def newest(self, rows: np.ndarray) -> np.ndarray:
        """Of a (rows,) mask on a series, those of its last four weeks."""
        assert self.series
        stamps = self.encoded[self.series.date]
        return rows & (stamps > np.nanmax(stamps[rows]) - 28 * DAY)


class Columns(NamedTuple):
    typed: dict[str, pd.Series]
    formats: dict[str, ColumnFormat]  # how each was read, so that new rows are read alike


def feature_columns(table: pd.DataFrame, roles: dict[str, str], names: Sequence[str] | None) -> Columns:
    """Without `names`, every usable column. `roles` says what other columns are for, the target first."""
    columns, formats = {}, {}
    for column in find_columns(table, list(table.columns if names is None else names)):
        name, parsed = label_text(column.name), parse_series(column, ColumnFormat())
        columns[name], formats[name] = pd.Series(parsed.values, copy=False), parsed.format
    target = next(iter(roles))
    if names is None:
        columns = {name: column for name, column in columns.items() if name not in roles}
        columns = {name: columns[name] for name in usable_features(columns)}
    elif target in columns:
        raise InputError(f"“{target}” is the target, so it cannot be a feature too. Take it off the list.")
    if not columns:
        raise InputError(
            "No feature is selected. Pick at least one column to predict from."
            if names is not None
            else f"No column can help to predict “{target}”: the others are identifiers, constants or free "
            "text. Add a column of numbers, dates or categories, or pick the features yourself."
        )
    return Columns(columns, formats | formats_of(table))


def make_dataset(
    columns: Columns, values: np.ndarray, rows: Observations, settings: Settings, series: Series | None = None
) -> Dataset:
    """`values` are the target's, as numbers or class codes. Without `series`, one is looked for."""
    positions, weights, groups = rows.positions, rows.weights, rows.groups
    typed = {name: column.take(positions) for name, column in columns.typed.items()}
    raw = [
        column.cat.codes.to_numpy(float) if kind_of(column) == "category" else as_numbers(column)
        for column in typed.values()
    ]
    units, size = find_copies([*raw, values], weights, are_counts=not np.diff(positions).all())
    weights = weights * (size / weights.sum())
    everything = np.ones(len(values), bool)
    features, encoded = _encode(typed, columns.formats, everything, weights)
    # A new shop is no rare level: it needs a forecast of its own.
    hides_shops = any(one.pooled for one in features) and any(one.is_date for one in features)
    series = series or find_series(features, np.array(raw) if hides_shops else encoded)
    keys = series.keys if series else ()
    if any(features[j].pooled for j in keys):
        features, encoded = _encode(typed, columns.formats, everything, weights, keys)
    later = settings.holdout == "last" or (
        settings.holdout == "auto" and series is not None and groups is None
    )
    if groups is None and not later and (name := fingerprint(typed, values, units)):
        groups = typed[name].rename(name)
    if groups is not None:
        units = join_groups(units, groups)
    times = None if not later else encoded[series.date] if series else np.arange(float(len(values)))

    if isinstance(settings.validation, str):
        trained = everything
        folds = cross_validation(values, units, times, bool(series), settings.seed)
        if series and later:
            members = members_of(series, encoded)
            folds = [Fold(fold.train, fold.test & are_known(fold, members)) for fold in folds]
            folds = [fold for fold in folds if fold.test.any()]
    else:
        trained = ~held_out_share(values, units, times, settings.validation, settings.seed)
        folds = [] if trained.all() else [Fold(trained, ~trained)]
    if trained.sum() < MIN_ROWS:
        raise InputError(
            f"Only {trained.sum()} of the rows would be left to train on, and {MIN_ROWS} are needed. "
            "Add rows that have a target, or hold out fewer."
        )
    if not trained.all():
        features, encoded = _encode(typed, columns.formats, trained, weights, keys)
    parts = [
        date_parts(feature, encoded[j, trained], series is not None and j == series.date)
        if feature.is_date
        else []
        for j, feature in enumerate(features)
    ]
    inputs = make_inputs(features, parts)
    return Dataset(
        features,
        inputs,
        encoded,
        weights,
        units,
        positions,
        trained,
        folds,
        later and bool(folds),
        series,
        grouped_by=None if groups is None else str(groups.name),
        total_weight=float(rows.weights.sum()),
        bounds=bounds_of(rows.target, values, weights, series is not None),
    )


def _encode(
    typed: dict[str, pd.Series],
    formats: dict[str, ColumnFormat],
    trained: np.ndarray,
    weights: np.ndarray,
    keys: tuple[int, ...] = (),
) -> tuple[tuple[Feature, ...], np.ndarray]:
    features, encoded = [], np.empty((len(typed), len(trained)))
    for j, (name, column) in enumerate(typed.items()):
        own = column if trained.all() else column[trained]
        features.append(learn_feature(name, own, formats[name], weights[trained], pools=j not in keys))
        encoded[j] = features[j].encode_typed(column)
    return tuple(features), encoded
