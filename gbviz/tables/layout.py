"""Find the table in a grid: its names, its rows of data and its columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables import rows
from gbviz.tables.cells import Cells, Grid, is_blank, sample
from gbviz.tables.header import Head
from gbviz.tables.notes import listed, quoted, row_numbers
from gbviz.tables.totals import total_rows

_HEAD_ROWS = 120
TOO_MANY_CELLS = "Too many cells, kept in extra columns"


@dataclass(frozen=True)
class Layout:
    columns: dict[str, Cells]
    header_row: int  # from 1, and 0 for none
    notes: list[str]


def find_table(grid: Grid, header_row: int | None, expected: Collection[str], keep_all: bool) -> Layout:
    """`expected` holds the keys of column names that the caller knows of."""
    notes = list(grid.notes)
    keep = np.ones(len(grid.widths), dtype=bool)

    def skip(what: str, positions: np.ndarray) -> np.ndarray:
        positions = positions[keep[positions]]
        if len(positions):
            text = " ".join(filter(None, grid.rows(positions[:1])[0]))
            notes.append(
                f"Skipped {what}: {row_numbers(positions)}" + (f" ({quoted(text)})." if text else ".")
            )
        keep[positions] = False
        return np.flatnonzero(keep)

    body = skip("as empty", rows.empty_rows(grid))
    if not len(body):
        raise InputError("The file or sheet is empty. Choose one that has a table in it.")
    width = int(np.bincount(grid.widths[body], weights=grid.widths[body]).argmax())  # where most cells are
    comments = np.setdiff1d(rows.comment_rows(grid, width), [(header_row or 0) - 1])
    if len(comments) < len(body):
        body = skip("as comments", comments)

    head = Head(grid.rows(body[:_HEAD_ROWS])) if header_row is None else _head_from(grid, body, header_row)
    index = head.find_header(expected) if header_row is None else 0 if header_row else None
    if index is None:
        body = skip("above the table", body[: head.titles() if header_row is None else 0])
        names, header_row = [""] * len(grid.columns), 0
        notes.append("No row of column names: the columns are numbered.")
    else:
        names, header_row = head.names(index), header_row or int(body[index]) + 1
        skip("above the column names", body[body < header_row - 1])
        keep[header_row - 1] = False
        body = skip("as units or descriptions", np.flatnonzero(keep)[: head.extra_rows(index)])
        body = skip("as repeats of the column names", rows.repeats(grid, body, head.rows[index]))
    if not len(body):
        raise InputError(
            "The table has column names but no rows. Add rows, or say that it has no header row."
        )
    body = skip("as notes below the table", rows.footer(grid, body, width))
    if not keep_all:
        body = skip("as totals", total_rows(grid, body))

    columns = [column.take(body) for column in grid.columns]
    if header_row and _has_row_names(columns, grid.widths[body], int(grid.widths[header_row - 1])):
        fate = "kept" if keep_all else "left out"
        notes.append(f"The header is one name short, so the first column is taken for row names and {fate}.")
        names, columns = (["Row name", *names[:-1]], columns) if keep_all else (names[:-1], columns[1:])
    else:
        notes += _ragged_notes(grid, body, columns, int(grid.widths[header_row - 1]) if header_row else width)
    named, naming_notes = name_columns(names, [_is_empty(column) for column in columns], keep_all)
    limits.check_shape(len(body), len(named))
    return Layout(
        {name: columns[position] for name, position in named.items()}, header_row, notes + naming_notes
    )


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


def _head_from(grid: Grid, body: np.ndarray, header_row: int) -> Head:
    if header_row and header_row - 1 not in body:
        state = "is empty" if header_row <= len(grid.widths) else "is past the end of the file"
        raise InputError(f"Row {header_row} {state}. Choose the row that holds the column names.")
    return Head(grid.rows(body[body >= header_row - 1][:_HEAD_ROWS]))


def _is_empty(column: Cells) -> bool:
    return not any(cell.strip() for cell in sample(column.text)) and bool(is_blank(column.text).all())


def _has_row_names(columns: list[Cells], widths: np.ndarray, header_width: int) -> bool:
    """R writes no name for its row names. They are unique, and every row has one."""
    if not (widths == header_width + 1).all() or _is_empty(columns[header_width]):
        return False
    return len(columns[0].text.unique()) == len(widths)


def _ragged_notes(grid: Grid, body: np.ndarray, columns: list[Cells], width: int) -> list[str]:
    long = np.zeros(len(body), dtype=bool)
    for column in columns[width:]:
        long |= ~is_blank(column.text)
    while width > 1 and _is_empty(columns[width - 1]):
        width -= 1
    found = {
        "Too few cells, so the last columns are read as missing: {}.": body[grid.widths[body] < width],
        TOO_MANY_CELLS + ": {}. A stray separator may have shifted them.": body[long],
    }
    return [note.format(row_numbers(positions)) for note, positions in found.items() if len(positions)]
