"""How a column's cells are to be read, and how that travels with a table."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from gbviz.errors import InputError

Kind = Literal["number", "date", "category"]
DecimalMark = Literal[".", ","]

_ATTRIBUTE = "gbviz.formats"
_CHOICES = {
    "kind": ("number", "date", "category"),
    "decimal": (".", ","),
    "day_first": (True, False),
    "as_written": (True, False),
}


@dataclass(frozen=True)
class ColumnFormat:
    """None means "decide from the cells" or, in a result, that the cells gave no evidence."""

    kind: Kind | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    merged: tuple[tuple[str, str], ...] | None = None  # each label, and the one that it is counted as
    missing: tuple[float, ...] | None = None  # numbers such as -9999 that stand for no value
    unit: str | None = None  # cells in another unit or currency are missing; "" takes them all alike
    as_written: bool | None = None  # True keeps A apart from a, and a workbook's values as they are stored

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"A column's {name} cannot be {value!r}. Use one of {choices}, or None.")
        if not isinstance(self.unit, str | None):
            raise InputError(f"A column's unit cannot be {self.unit!r}. Use text such as '$', or None.")
        # Tuples, whatever was given, so that a format that went through JSON equals the original.
        if self.merged is not None:
            object.__setattr__(self, "merged", _label_pairs(self.merged))
        if self.missing is not None:
            object.__setattr__(self, "missing", _codes(self.missing))


def _label_pairs(given: object) -> tuple[tuple[str, str], ...]:
    pairs = list(given.items()) if isinstance(given, Mapping) else given
    if not isinstance(pairs, list | tuple) or not all(
        isinstance(pair, list | tuple) and len(pair) == 2 and all(isinstance(label, str) for label in pair)
        for pair in pairs
    ):
        raise InputError("A column's merged labels must be pairs of text, as in [('NYC', 'New York')].")
    return tuple((label, into) for label, into in pairs)


def _codes(given: object) -> tuple[float, ...]:
    if not isinstance(given, list | tuple) or not all(
        isinstance(code, int | float) and abs(code) < 1e300 for code in given
    ):
        raise InputError("A column's missing codes must be a list of numbers, as in [-9999].")
    return tuple(map(float, given))


def formats_of(table: pd.DataFrame | pd.Series) -> dict[str, ColumnFormat]:
    """The formats the reader used for `table`; empty for a table from elsewhere."""
    stored = json.loads(table.attrs.get(_ATTRIBUTE, "{}"))
    return {name: ColumnFormat(**fields) for name, fields in stored.items()}


def store_formats(table: pd.DataFrame, formats: Mapping[str, ColumnFormat]) -> None:
    # One string, because pandas deep-copies attrs on every operation.
    table.attrs[_ATTRIBUTE] = json.dumps({name: vars(format) for name, format in formats.items()})
