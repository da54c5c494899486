"""A column as the model sees it: learnt from the training rows, then applied to any rows."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from gbviz import limits
from gbviz.boosting.problem import UNSEEN
from gbviz.errors import InputError
from gbviz.tables.columns import convert
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_text, match_labels, name_key
from gbviz.tables.missing import MISSING
from gbviz.tables.percentages import scale_warning

MANY_LEVELS = 30  # past this, rare levels are pooled
RARE_ROWS = 5
MUCH_UNKNOWN = 0.2  # of a column's rows
LARGEST = 1e100  # so that squares and their sums stay finite


@dataclass(frozen=True)
class Feature:
    name: str
    format: ColumnFormat
    has_missing: bool = False
    low: float = 0.0
    high: float = 0.0
    levels: tuple[str, ...] = ()
    pooled: tuple[str, ...] = ()  # rare labels, which share the last level

    @property
    def is_category(self) -> bool:
        return self.format.kind == "category"

    @property
    def is_date(self) -> bool:
        return self.format.kind == "date"

    def encode(self, column: pd.Series) -> np.ndarray:
        """(rows,) floats: the number, milliseconds since 1970, or the level's code. NaN is missing."""
        x = self.encode_typed(convert(column, self.format))
        if not self.is_category:
            return x
        # A level such as "NA" reads as missing when the new rows lack others of its sort.
        lost = np.flatnonzero(np.isnan(x) & column.notna().to_numpy())
        if len(lost):
            x[lost] = self._codes(map(label_text, column.take(lost)), np.nan)
        return x

    def encode_typed(self, typed: pd.Series) -> np.ndarray:
        if not self.is_category:
            return as_numbers(typed)
        return np.array([*self._codes(typed.cat.categories, UNSEEN), np.nan])[typed.cat.codes.to_numpy()]

    def _codes(self, labels: Iterable[str], otherwise: float) -> list[float]:
        places = match_labels(labels, self.levels + self.pooled)
        return [otherwise if at is None else min(at, len(self.levels) - 1) for at in places]


def learn_feature(
    name: str, column: pd.Series, format: ColumnFormat, weights: np.ndarray, pools: bool = True
) -> Feature:
    """Describe the typed training rows in `column`."""
    format = replace(format, kind=kind_of(column))
    if format.kind != "category":
        values = as_numbers(column)
        known = values[~np.isnan(values)]
        low, high = (known.min(), known.max()) if len(known) else (0, 0)
        return Feature(name, format, len(known) < len(values), float(low), float(high))
    # Order of first appearance, so that renaming levels cannot change a result.
    codes, labels = pd.factorize(column)
    counts = np.bincount(codes[codes >= 0], weights[codes >= 0], len(labels))
    keep = np.ones(len(labels), bool)
    if len(labels) > MANY_LEVELS:
        keep = counts >= (RARE_ROWS - 1e-9 if pools else 0)
        keep[np.argsort(-counts, kind="stable")[limits.LEVELS - 1 :]] = False
    pooled = tuple(labels[~keep]) if (~keep).sum() > 1 else ()
    levels = (*labels[keep], f"{len(pooled):,} rare levels") if pooled else tuple(labels)
    return Feature(name, format, bool((codes < 0).any()), levels=levels, pooled=pooled)


def kind_of(typed: pd.Series) -> Literal["number", "date", "category"]:
    if isinstance(typed.dtype, pd.CategoricalDtype):
        return "category"
    return "date" if typed.dtype.kind == "M" else "number"


def as_numbers(typed: pd.Series) -> np.ndarray:
    if typed.dtype.kind == "M":
        stamps = typed.to_numpy().astype("datetime64[ms]")
        return np.where(np.isnat(stamps), np.nan, stamps.astype(np.int64))
    return np.clip(typed.to_numpy(float), -LARGEST, LARGEST)


def find_columns(table: pd.DataFrame, names: Sequence[str]) -> list[pd.Series]:
    """The named columns, whatever their order, letter case, spaces or underscores."""
    if not isinstance(table, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. Read a file with gbviz.read_table.")
    spelt = [label_text(column) for column in table.columns]
    exact = {name: at for at, name in enumerate(spelt)}
    if len(exact) < len(spelt):
        raise InputError("Two columns have the same name. Rename one, or use gbviz.read_table.")
    loose = {name_key(name): at for name, at in exact.items()}
    places = [exact.get(name, loose.get(name_key(name), -1)) for name in map(label_text, names)]
    if absent := [f"“{name}”" for name, at in zip(names, places, strict=True) if at < 0]:
        raise InputError(
            f"The table has no column named {', '.join(absent[:20])}. "
            f"Check the spelling, or add it. Its columns are: {', '.join(spelt[:20])}."
        )
    return [table.iloc[:, at] for at in places]


def encode_table(features: Sequence[Feature], table: pd.DataFrame) -> np.ndarray:
    """(features, rows) floats."""
    columns = find_columns(table, [feature.name for feature in features])
    x = np.empty((len(features), len(table)))
    for j, (feature, column) in enumerate(zip(features, columns, strict=True)):
        x[j] = feature.encode(column)
        check_kind(feature, column, x[j])
    return x


def check_kind(feature: Feature, column: pd.Series, x: np.ndarray) -> None:
    if _is_of_another_kind(feature, column, x):
        hint = ", and that a month has its year beside it, or an hour its day" if feature.is_date else ""
        raise InputError(
            f"“{feature.name}” held a {feature.format.kind} in training, but now has values such as "
            f"“{column.dropna().iloc[0]}”. Check that it is the same column{hint}."
        )


def warn_of_unknown_values(features: Sequence[Feature], table: pd.DataFrame, x: np.ndarray) -> None:
    """A few new levels or unreadable cells are normal. Many mean that the column is not what it was."""
    columns = find_columns(table, [feature.name for feature in features])
    for feature, column, values in zip(features, columns, x, strict=True):
        if off_scale := scale_warning(feature.name, feature.format.unit, feature.low, feature.high, values):
            warnings.warn(off_scale, stacklevel=4)
        unknown = (values == UNSEEN) if feature.is_category else np.isnan(values) & column.notna().to_numpy()
        if unknown.any() and not feature.is_category:
            unknown[unknown] = ~column[unknown].astype(str).str.fullmatch(MISSING).to_numpy(bool)
        if unknown.sum() > MUCH_UNKNOWN * len(values):
            warnings.warn(
                f"In “{feature.name}”, {unknown.sum():,} of {len(values):,} rows have a value that the model "
                f"does not know, such as “{column[unknown].iloc[0]}”. Check that it is spelt as in training.",
                stacklevel=4,
            )


def _is_of_another_kind(feature: Feature, column: pd.Series, x: np.ndarray) -> bool:
    if feature.is_category:
        return False
    if column.dtype.kind == "M":
        return not feature.is_date and bool(column.count())
    return bool(
        np.isnan(x).all() and not all(re.fullmatch(MISSING, label_text(cell)) for cell in column.dropna())
    )
