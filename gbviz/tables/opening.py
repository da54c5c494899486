"""A file of any type as named columns that have no types yet."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gbviz.errors import InputError
from gbviz.tables.cells import Cells, Grid
from gbviz.tables.delimited import read_delimited
from gbviz.tables.encodings import Assumption, decode
from gbviz.tables.layout import find_table, name_columns
from gbviz.tables.parquet import read_parquet
from gbviz.tables.source import file_type, refuse_other_text
from gbviz.tables.workbook import read_workbook

_END_OF_FILE = b"\x1a"  # as DOS programs mark it


@dataclass(frozen=True)
class Untyped:
    """Rows are positions among all the rows of the file, which `columns` hold."""

    columns: Mapping[str, Cells | pd.Series]
    body: np.ndarray
    notes: list[str]
    alerts: list[str] = field(default_factory=list)
    skipped: Mapping[str, np.ndarray] = field(default_factory=dict)  # why -> rows
    fillers: np.ndarray = field(default_factory=lambda: np.arange(0))
    grid: Grid | None = None
    header_row: int | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    assumption: Assumption | None = None

    @property
    def size(self) -> int:
        return len(self.grid.widths) if self.grid else len(self.body)

    def take(self, rows: np.ndarray) -> dict[str, Cells | pd.Series]:
        return {name: column.take(rows) for name, column in self.columns.items()}

    def texts(self, rows: np.ndarray) -> list[str]:
        """A few rows, each as one line."""
        if not len(rows):
            return []
        if self.grid:
            return [" ".join(filter(None, row)) for row in self.grid.rows(rows)]
        return [" ".join(map(str, row)) for row in zip(*self.take(rows).values(), strict=True)]


def open_file(
    data: bytes,
    sheet: str | None,
    separator: str | None,
    header_row: int | None,
    encoding: str | None,
    expected: Collection[str],
    keep_all: bool,
) -> Untyped:
    def table_in(grid: Grid) -> Untyped:
        found = find_table(grid, header_row, expected, keep_all)
        notes, alerts = grid.notes + found.notes, grid.alerts + found.alerts
        return Untyped(
            found.columns, found.body, notes, alerts, found.skipped, found.fillers, grid, found.header_row
        )

    kind = file_type(data)
    if kind == "parquet":
        table = read_parquet(data)
        if table.empty:
            raise InputError("The Parquet file holds an empty table. Choose one that has rows.")
        named, notes = name_columns(list(table.columns), table.isna().all().tolist(), keep_all)
        return Untyped({name: table.iloc[:, k] for name, k in named.items()}, np.arange(len(table)), notes)
    if kind == "workbook":
        grid, sheets, sheet = read_workbook(data, sheet)
        return replace(table_in(grid), sheets=sheets, sheet=sheet)
    text, encoding, assumption = decode(data.removesuffix(_END_OF_FILE), encoding)
    refuse_other_text(text)
    grid, separator = read_delimited(text, separator)
    return replace(table_in(grid), separator=separator, encoding=encoding, assumption=assumption)
