"""The reader: any ordinary file to a typed table, with an account of what was done to it."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from gbviz.errors import InputError
from gbviz.tables.cells import Cells
from gbviz.tables.columns import cells_of, parse_cells, parse_series
from gbviz.tables.delimited import read_delimited
from gbviz.tables.formats import ColumnFormat, store_formats
from gbviz.tables.labels import label_key
from gbviz.tables.layout import TOO_MANY_CELLS, find_table, name_columns
from gbviz.tables.notes import column_notes
from gbviz.tables.parquet import read_parquet
from gbviz.tables.parsed import Parsed
from gbviz.tables.questions import Question, settle
from gbviz.tables.separators import SEPARATORS
from gbviz.tables.source import ENCODINGS, Source, decode, file_type, load
from gbviz.tables.workbook import read_workbook

__all__ = ["ENCODINGS", "SEPARATORS", "Question", "Reading", "read", "read_table"]


@dataclass(frozen=True)
class _Untyped:
    """A file's table before its columns have types, and the options that gave it."""

    columns: Mapping[str, Cells | pd.Series]
    notes: list[str]
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    separator: str | None = None
    header_row: int | None = None
    encoding: str | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame
    notes: list[str]
    questions: list[Question]
    formats: dict[str, ColumnFormat]
    sheets: list[str]
    sheet: str | None
    separator: str | None
    header_row: int | None
    encoding: str | None
    _open_again: Callable[[], _Untyped] = field(repr=False)

    @property
    def alerts(self) -> list[str]:
        """The notes about cells that may have landed in the wrong column."""
        return [note for note in self.notes if note.startswith(TOO_MANY_CELLS)]

    def cells(self) -> pd.DataFrame:
        """The original cells as text, with the rows and names of `table`. An empty cell is ""."""
        columns = self._open_again().columns
        cells = {name: c if isinstance(c, Cells) else cells_of(c) for name, c in columns.items()}
        return pd.DataFrame({name: pd.array(column.text, dtype="str") for name, column in cells.items()})


def read(
    source: Source,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    formats: Mapping[str, ColumnFormat] | None = None,
    keep_all: bool = False,
) -> Reading:
    """Read a path, bytes or an open binary file. An option left at None is worked out from the content.

    `header_row` counts from 1, and 0 means that there is none. A `separator` of " " means runs of
    whitespace. `keep_all` keeps named columns that are empty, and rows that look like totals.
    """
    formats = {} if formats is None else formats
    _check_options(separator, header_row, formats)
    by_key = {label_key(name): format for name, format in formats.items()}
    open_file = partial(_open, load(source), sheet, separator, header_row, encoding, set(by_key), keep_all)
    found = open_file()

    def parse(name: str, format: ColumnFormat) -> Parsed:
        column = found.columns[name]
        return (
            parse_cells(column, format, name) if isinstance(column, Cells) else parse_series(column, format)
        )

    given = {name: formats.get(name) or by_key.get(label_key(name)) for name in found.columns}
    columns = {name: parse(name, format or ColumnFormat()) for name, format in given.items()}
    columns, questions = settle(columns, found.separator, parse)
    table = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    used = {name: column.format for name, column in columns.items()}
    store_formats(table, used)
    return Reading(
        table,
        found.notes + column_notes({name: column.remarks for name, column in columns.items()}),
        [question for question in questions if not _answers(given[question.column], used[question.column])],
        used,
        found.sheets,
        found.sheet,
        found.separator,
        found.header_row,
        found.encoding,
        open_file,
    )


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    formats: Mapping[str, ColumnFormat] | None = None,
    keep_all: bool = False,
) -> pd.DataFrame:
    """The table that `read` gives, with a warning for anything that may have been misread."""
    reading = read(
        source,
        sheet=sheet,
        separator=separator,
        header_row=header_row,
        encoding=encoding,
        formats=formats,
        keep_all=keep_all,
    )
    for alert in reading.alerts:
        warnings.warn(alert, stacklevel=2)
    for question in reading.questions:
        taken, other = (
            f"day_first={format.day_first}" if format.kind == "date" else f"decimal={format.decimal!r}"
            for format in question.options.values()
        )
        warnings.warn(
            f"{question.message} For the other reading pass formats={{{question.column!r}: "
            f"gbviz.ColumnFormat({other})}}, or the same with {taken} to confirm this one.",
            stacklevel=2,
        )
    return reading.table


def _answers(given: ColumnFormat | None, used: ColumnFormat) -> bool:
    return given is not None and (given.day_first if used.kind == "date" else given.decimal) is not None


def _open(
    data: bytes,
    sheet: str | None,
    separator: str | None,
    header_row: int | None,
    encoding: str | None,
    expected: set[str],
    keep_all: bool,
) -> _Untyped:
    kind = file_type(data)
    if kind == "parquet":
        table = read_parquet(data)
        if table.empty:
            raise InputError("The Parquet file holds an empty table. Choose one that has rows.")
        named, notes = name_columns(list(table.columns), table.isna().all().tolist(), keep_all)
        return _Untyped({name: table.iloc[:, position] for name, position in named.items()}, notes)
    if kind == "workbook":
        grid, sheets, sheet = read_workbook(data, sheet)
        layout = find_table(grid, header_row, expected, keep_all)
        return _Untyped(layout.columns, layout.notes, sheets, sheet, header_row=layout.header_row)
    text, used = decode(data, encoding)
    grid, separator = read_delimited(text, separator)
    layout = find_table(grid, header_row, expected, keep_all)
    notes = []
    if encoding is None and not used.startswith("utf"):
        notes.append(f"Read as {ENCODINGS[used]} text. If letters look wrong, choose another encoding.")
    return _Untyped(layout.columns, notes + layout.notes, [], None, separator, layout.header_row, used)


def _check_options(separator: object, header_row: object, formats: object) -> None:
    if separator is not None and not (
        isinstance(separator, str)
        and len(separator) == 1
        and separator.isascii()
        and separator not in '"\r\n\0'
    ):
        raise InputError(f"The separator cannot be {separator!r}. Use one character, such as ',' or ';'.")
    if header_row is not None and (not isinstance(header_row, int) or header_row < 0):
        raise InputError(f"The header row cannot be {header_row!r}. Count rows from 1, or use 0 for none.")
    if not isinstance(formats, Mapping) or not all(
        isinstance(name, str) and isinstance(format, ColumnFormat) for name, format in formats.items()
    ):
        raise InputError(
            "formats must map column names to ColumnFormat, as in {'Zip': ColumnFormat('category')}."
        )
