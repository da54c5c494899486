"""The reader: any ordinary file to a typed table, with an account of what was done to it."""

import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral

import numpy as np
import pandas as pd

from gbviz.errors import InputError
from gbviz.tables.cells import Cells
from gbviz.tables.codes import AS_NUMBERED, numbers_things
from gbviz.tables.columns import OTHER_UNIT, cells_of, parse_cells, parse_series, without_codes
from gbviz.tables.encodings import ENCODINGS, Assumption
from gbviz.tables.formats import ColumnFormat, store_formats
from gbviz.tables.labels import name_key
from gbviz.tables.layout import Untyped
from gbviz.tables.notes import column_notes
from gbviz.tables.opening import open_file
from gbviz.tables.parsed import Parsed
from gbviz.tables.periods import dated_by_others
from gbviz.tables.questions import Question, settle
from gbviz.tables.selection import SkippedRow, select_rows
from gbviz.tables.separators import SEPARATORS
from gbviz.tables.sheet_repairs import SWAPPED
from gbviz.tables.source import Source, load
from gbviz.tables.totals import total_rows

__all__ = ["ENCODINGS", "SEPARATORS", "Question", "Reading", "read", "read_table"]
FEWEST_TO_SCORE_WITH_TOTAL = 6  # rows: among fewer, a stray prediction is seen, and a lost one does more harm


@dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame
    notes: list[str]
    alerts: list[str]  # the notes about what may have been misread
    questions: list[Question]
    formats: dict[str, ColumnFormat]
    rows: np.ndarray  # for each row of the table, its row in the file, from 1
    skipped: list[SkippedRow]  # not the empty ones, and only the first few hundred
    totals: int  # how many rows were skipped as totals
    fillers: np.ndarray  # for each row of the table, whether it is no data and only holds its place
    sheets: list[str]
    sheet: str | None
    separator: str | None
    decimal: str | None  # the mark that most columns show
    header_row: int | None
    encoding: str | None
    assumption: Assumption | None  # about the encoding, until it is given
    anchors: dict[str, str]  # for bare months or hours read as dates, the column of their years or days
    _open_again: Callable[[], Untyped] = field(repr=False)

    def cells(self) -> pd.DataFrame:
        """The original cells as text, with the rows and names of `table`. An empty cell is ""."""
        cells = {name: c if isinstance(c, Cells) else cells_of(c) for name, c in self._columns().items()}
        return pd.DataFrame({name: pd.array(column.text, dtype="str") for name, column in cells.items()})

    def stored_cells(self) -> pd.DataFrame:
        """As `cells`, but a workbook's numbers, dates and truth values are still those."""
        if not self.sheets:
            return self.cells()
        return pd.DataFrame({name: column.values for name, column in self._columns().items()}, dtype=object)

    def _columns(self) -> dict[str, Cells | pd.Series]:
        return self._open_again().take(self.rows - 1)


def read(
    source: Source,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    formats: Mapping[str, ColumnFormat] | None = None,
    keep_all: bool = False,
    leave_out: Collection[int] = (),
    bring_back: Collection[int] = (),
) -> Reading:
    """Read a path, bytes or an open binary file. An option left at None is worked out from the content.

    Rows count from 1, and a `header_row` of 0 means that there is none. A `separator` of " " means runs of
    whitespace. `keep_all` keeps named columns that are empty, and every row under the header in its place.
    """
    formats = {} if formats is None else formats
    _check_options(separator, header_row, formats)
    _check_rows(leave_out=leave_out, bring_back=bring_back)
    by_key = {name_key(name): format for name, format in formats.items()}
    open_it = partial(open_file, load(source), sheet, separator, header_row, encoding, set(by_key), keep_all)
    found = open_it()
    told = {name: formats.get(name) or by_key.get(name_key(name), ColumnFormat()) for name in found.columns}

    columns, questions = _typed(found, found.body, told)
    is_brief = keep_all and len(found.body) - len(found.fillers) < FEWEST_TO_SCORE_WITH_TOTAL
    totals = found.body[:0] if is_brief or not found.grid else _totals(found, columns)
    if keep_all:
        found = replace(found, fillers=np.union1d(found.fillers, totals))
    selection = select_rows(found, totals[:0] if keep_all else totals, leave_out, bring_back)
    if len(totals) or not np.array_equal(selection.rows, found.body):
        columns, questions = _typed(found, selection.rows, told)

    table = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    used = {name: column.format for name, column in columns.items()}
    store_formats(table, used)
    # In rows to score, the unit comes from training, and nobody has chosen to lose the other cells.
    doubtful = {
        name: {
            what: detail
            for what, detail in column.remarks.items()
            if what == SWAPPED or (what == OTHER_UNIT and keep_all and told[name].unit)
        }
        for name, column in columns.items()
    }
    marks = [column.format.decimal for column in columns.values() if column.is_marked]
    remarks = column_notes({name: column.remarks for name, column in columns.items()})
    return Reading(
        table,
        selection.notes + found.notes + found.alerts + remarks,
        found.alerts + column_notes(doubtful),
        questions,
        used,
        selection.rows + 1,
        selection.skipped,
        selection.totals,
        np.isin(selection.rows, found.fillers),
        found.sheets,
        found.sheet,
        found.separator,
        max(marks, key=marks.count, default=None),
        found.header_row,
        found.encoding,
        found.assumption,
        {name: column.anchor for name, column in columns.items() if column.anchor},
        open_it,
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
    leave_out: Collection[int] = (),
    bring_back: Collection[int] = (),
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
        leave_out=leave_out,
        bring_back=bring_back,
    )
    if assumed := reading.assumption:
        offered = ", ".join(repr(name) for name in assumed.readings if name != assumed.encoding)
        warnings.warn(
            f"{assumed.message} Pass encoding={assumed.encoding!r} to confirm it, or one of {offered}.",
            stacklevel=2,
        )
    for alert in reading.alerts:
        warnings.warn(alert, stacklevel=2)
    for question in reading.questions:
        taken, *others = (
            f"{question.field}={getattr(f, question.field)!r}" for f in question.options.values()
        )
        warnings.warn(
            f"{question.message} For another reading pass formats={{{question.column!r}: "
            f"gbviz.ColumnFormat({others[-1]})}}, or the same with {taken} to confirm this one.",
            stacklevel=2,
        )
    return reading.table


def _typed(
    found: Untyped, rows: np.ndarray, told: Mapping[str, ColumnFormat]
) -> tuple[dict[str, Parsed], list[Question]]:
    columns, fillers = found.take(rows), np.isin(rows, found.fillers)

    def parse(name: str, format: ColumnFormat) -> Parsed:
        column = columns[name]
        if isinstance(column, Cells):
            return parse_cells(column.without(fillers), format, name)
        return without_codes(parse_series(column, format), format.missing)

    first = {name: parse(name, format) for name, format in told.items()}
    first |= dated_by_others(first, lambda name: parse(name, ColumnFormat()))
    typed, questions = settle(first, told, found.separator, parse)
    dates = [np.asarray(column.values) for column in typed.values() if column.format.kind == "date"]
    codes = [name for name in told if told[name].kind is None and numbers_things(typed[name], name, dates)]
    for name in codes:
        labels = parse(name, replace(told[name], kind="category"))
        typed[name] = replace(labels, remarks={AS_NUMBERED: ""} | labels.remarks)
    return typed, [question for question in questions if question.column not in codes]


def _totals(found: Untyped, columns: Mapping[str, Parsed]) -> np.ndarray:
    rows, typed = found.body, list(columns.values())
    if (is_filler := np.isin(rows, found.fillers)).any():
        rows, typed = rows[~is_filler], [replace(one, values=one.values[~is_filler]) for one in typed]
    return rows[total_rows([one for one in found.take(rows).values() if isinstance(one, Cells)], typed)]


def _check_rows(**options: object) -> None:
    for name, rows in options.items():
        if not isinstance(rows, Collection) or not all(isinstance(k, Integral) and int(k) > 0 for k in rows):
            raise InputError(f"{name} must list rows of the file, counted from 1, as in {name}=[5, 12].")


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
