"""Find the table in a grid: its names, its rows of data and its columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables import rows
from gbviz.tables.cells import Cells, Grid, contains, is_blank, sample
from gbviz.tables.encodings import Assumption
from gbviz.tables.header import Head
from gbviz.tables.notes import listed, quoted, row_numbers

_HEAD_ROWS = 120
EMPTY = "as empty"
_UNITS, _REPEATS = "as units or descriptions", "as repeats of the column names"
_FOOTER, _OTHER_TABLE = "as notes below the table", "as another table below this one"


@dataclass(frozen=True)
class Untyped:
    """Rows are positions among all the rows of the file, which `columns` hold."""

    columns: Mapping[str, Cells | pd.Series]
    body: np.ndarray
    notes: list[str]
    alerts: list[str] = field(default_factory=list)
    skipped: Mapping[str, np.ndarray] = field(default_factory=dict)  # why -> rows
    fillers: np.ndarray = field(default_factory=lambda: np.arange(0))  # rows that only hold a place
    grid: Grid | None = None
    header_row: int | None = None  # from 1, and 0 for none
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


def find_table(grid: Grid, header_row: int | None, expected: Collection[str], keep_all: bool) -> Untyped:
    """`expected` holds the keys of column names that the caller knows of."""
    notes, alerts = list(grid.notes), list(grid.alerts)
    skipped: dict[str, np.ndarray] = {}
    keep = np.ones(len(grid.widths), dtype=bool)

    def skip(why: str, positions: np.ndarray) -> np.ndarray:
        skipped[why] = positions[keep[positions]]
        keep[positions] = False
        return np.flatnonzero(keep)

    body = skip(EMPTY, rows.empty_rows(grid))
    if not len(body):
        raise InputError(
            " ".join(grid.alerts) or "The file or sheet is empty. Choose one that has a table in it."
        )
    last = int(body[-1])
    width = int(np.bincount(grid.widths[body], weights=grid.widths[body]).argmax())  # where most cells are
    comments = np.setdiff1d(rows.comment_rows(grid, width), [(header_row or 0) - 1])
    if len(comments) < len(body):
        body = skip("as comments", comments)

    head = _head(grid, body, header_row)
    index = head.find_header(expected) if header_row is None else 0 if header_row else None
    if index is None:
        body = skip("above the table", body[: head.titles() if header_row is None else 0])
        names, header_row = [""] * len(grid.columns), 0
        notes.append("No row of column names: the columns are numbered.")
    else:
        names, header_row = head.names(index), header_row or int(body[index]) + 1
        skip("above the column names", body[body < header_row - 1])
        keep[header_row - 1] = False
        body = skip(_UNITS, np.flatnonzero(keep)[: head.extra_rows(index)])
        body = skip(_REPEATS, rows.repeats(grid, body, head.rows[index]))
    if not len(body):
        raise InputError(
            "The table has column names but no rows. Add rows, or say that it has no header row."
        )
    body = skip(_OTHER_TABLE, rows.other_tables(grid, body, _blank_rows(grid, skipped[EMPTY])))
    body = skip(_FOOTER, rows.footer(grid, body, width))

    columns, filled = grid.columns, [column.take(body) for column in grid.columns]
    if len(others := skipped[_OTHER_TABLE]) > len(body) and not keep_all:
        alerts.append(
            f"Another, longer table starts in row {others[0] + 1}. To read it, choose its header row."
        )
    header_width = int(grid.widths[header_row - 1]) if header_row else width
    if header_row and _has_row_names(filled, grid.widths[body], header_width):
        fate = "kept" if keep_all else "left out"
        notes.append(f"The header is one name short, so the first column is taken for row names and {fate}.")
        names = ["Row name", *names[:-1]] if keep_all else names[:-1]
        columns, filled = (columns, filled) if keep_all else (columns[1:], filled[1:])
    else:
        short, long = _ragged_rows(grid, body, filled, header_width)
        if len(short):
            notes.append(f"Too few cells, so the last columns are read as missing: {row_numbers(short)}.")
        if len(long):
            alerts.append(
                f"Too many cells, kept in extra columns: {row_numbers(long)}. "
                "A stray separator may have shifted them."
            )
    fillers = body[:0]
    if keep_all:
        first = header_row or int(body[0])
        fillers = _fillers(grid, skipped, first, last)
        body, skipped = np.arange(first, last + 1), {why: some[some < first] for why, some in skipped.items()}
        filled = [column.take(body) for column in columns]
    named, naming_notes = name_columns(names, [_is_empty(column) for column in filled], keep_all)
    limits.check_shape(len(body), len(named))
    chosen = {name: columns[position] for name, position in named.items()}
    return Untyped(chosen, body, notes + naming_notes, alerts, skipped, fillers, grid, header_row)


def name_columns(
    names: Sequence[str], empty: Sequence[bool], keep_all: bool
) -> tuple[dict[str, int], list[str]]:
    """Unique names for the columns worth keeping, each with its position, and notes on what changed."""
    names = [" ".join(name.split()) for name in names]
    taken = set(names)
    named: dict[str, int] = {}
    changes: dict[str, list[str]] = {
        "Empty columns left out": [],
        "Repeated or missing names replaced by": [],
    }
    dropped, renamed = changes.values()
    for position, given in enumerate(names):
        if empty[position] and not (keep_all and given):
            dropped += [quoted(given)] if given else []
            continue
        name = stem = given or f"Column {position + 1}"
        copy = 1
        while name in named or (name != given and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        named[name] = position
        renamed += [quoted(name)] if name != given and any(names) else []
    if not named:
        raise InputError("The table has no values in it. Choose another file or sheet.")
    return named, [f"{what}: {listed(which)}." for what, which in changes.items() if which]


def _head(grid: Grid, body: np.ndarray, header_row: int | None) -> Head:
    if header_row and header_row - 1 not in body:
        state = "is empty" if header_row <= len(grid.widths) else "is past the end of the file"
        raise InputError(f"Row {header_row} {state}. Choose the row that holds the column names.")
    first = body[np.searchsorted(body, (header_row or 0) - 1) :][:_HEAD_ROWS]
    gaps = np.flatnonzero(np.diff(first) > 1)
    spaced = np.flatnonzero(contains(grid.columns[:2][-1].take(first).text, r"^ \D"))
    # Neither says anything in a file that has it in most rows.
    remarks = {row for some in (gaps, spaced) if len(some) < 0.6 * len(first) for row in some.tolist()}
    return Head(grid.rows(first), remarks)


def _blank_rows(grid: Grid, empty: np.ndarray) -> np.ndarray:
    """Ruled lines count as empty, but stand within a table."""
    return empty[is_blank(grid.columns[0].take(empty).text)]


def _fillers(grid: Grid, skipped: dict[str, np.ndarray], first: int, last: int) -> np.ndarray:
    """The rows from `first` to `last` that are surely not data. A footer may be a row with only a name."""
    opening = "".join(cell for row in grid.rows(skipped[_FOOTER][:1]) for cell in row)
    is_note = rows.NOTE.match(opening) and not opening.startswith("#")
    reasons = [EMPTY, _UNITS, _REPEATS, _FOOTER] if is_note else [EMPTY, _UNITS, _REPEATS]
    found = np.sort(np.concatenate([skipped[why] for why in reasons if why in skipped]))
    return found[(found >= first) & (found <= last)]


def _is_empty(column: Cells) -> bool:
    return not any(cell.strip() for cell in sample(column.text)) and bool(is_blank(column.text).all())


def _has_row_names(columns: list[Cells], widths: np.ndarray, header_width: int) -> bool:
    """R writes no name for its row names. They are unique, and every row has one."""
    if not (widths == header_width + 1).all() or _is_empty(columns[header_width]):
        return False
    return len(columns[0].text.unique()) == len(widths)


def _ragged_rows(
    grid: Grid, body: np.ndarray, columns: list[Cells], width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Those with too few cells, and those with too many."""
    long = np.zeros(len(body), dtype=bool)
    for column in columns[width:]:
        long |= ~is_blank(column.text)
    while width > 1 and _is_empty(columns[width - 1]):
        width -= 1
    return body[grid.widths[body] < width], body[long]
