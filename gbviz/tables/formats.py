"""How a column's cells are to be read, and how that travels with a table."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal

import pandas as pd

from gbviz.errors import InputError

Kind = Literal["number", "date", "category"]
DecimalMark = Literal[".", ","]

_ATTRIBUTE = "gbviz.formats"
_CHOICES = {"kind": ("number", "date", "category"), "decimal": (".", ","), "day_first": (True, False)}


@dataclass(frozen=True)
class ColumnFormat:
    """None means "decide from the cells" or, in a result, that the cells gave no evidence."""

    kind: Kind | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"A column's {name} cannot be {value!r}. Use one of {choices}, or None.")


def formats_of(table: pd.DataFrame) -> dict[str, ColumnFormat]:
    """The formats the reader used for `table`; empty for a table from elsewhere."""
    stored = json.loads(table.attrs.get(_ATTRIBUTE, "{}"))
    return {name: ColumnFormat(**fields) for name, fields in stored.items()}


def store_formats(table: pd.DataFrame, formats: Mapping[str, ColumnFormat]) -> None:
    # One string, because pandas deep-copies attrs on every operation.
    table.attrs[_ATTRIBUTE] = json.dumps({name: asdict(format) for name, format in formats.items()})
