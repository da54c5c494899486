"""UTF-8 text to a grid of cells."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from gbviz.errors import InputError
from gbviz.tables import spaces
from gbviz.tables.cells import Cells, Grid, check_room, trim
from gbviz.tables.prose import is_prose
from gbviz.tables.quotes import DITTO, ESCAPED, QUOTED, hide_escaped, mend_quotes
from gbviz.tables.separators import find_separator

_UNIT_SEPARATOR = "\x1f"  # stands in where the file has no separator of one character


def read_delimited(text: bytes, separator: str | None) -> tuple[Grid, str | None]:
    """The grid, and the separator used. A row of the grid is a row of the file, even an empty one."""
    if declared := re.match(rb'(?i)"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', text):
        separator = separator or declared[1].decode()
        text = text[declared.end() :]
    if separator is None and is_prose(text, separator := find_separator(text)):
        raise InputError(
            "This file is running text, such as a letter or a log, and not a table. "
            "Choose a file of rows and columns. If this is one, choose its separator."
        )
    if not text.endswith(b"\n"):
        text += b"\n"
    rows = _count_rows(text)
    delimiter = _UNIT_SEPARATOR if separator in (None, " ") else str(separator)
    if separator == " ":
        text = spaces.separate(text, delimiter) + b"\n"
    hidden = hide_escaped(text, delimiter)
    has_escapes, text = hidden is not text, mend_quotes(hidden, delimiter)
    try:
        grid = _split(text, delimiter, rows)
    except pa.ArrowInvalid:
        raise InputError("The rows of this file cannot be told apart. Check its quotation marks.") from None
    if has_escapes:
        restored = [Cells(pc.replace_substring(column.text, ESCAPED, delimiter)) for column in grid.columns]
        grid = Grid(restored, grid.widths)
    has_dittos = DITTO.encode()[:1] in text and DITTO.encode() in text  # one byte is far quicker to rule out
    return _with_dittos_filled(grid) if has_dittos else grid, separator


def _count_rows(text: bytes) -> int:
    ending = b"\n" if text.count(b"\r", 0, 2**16) <= 2 * text.count(b"\n", 0, 2**16) else b"\r"
    codes = np.frombuffer(text, np.uint8)
    ends = codes == ord(ending)
    if b'"' in text and np.count_nonzero(ends) > 100_000:
        ends &= ~np.logical_xor.accumulate(codes == ord('"'))  # line breaks inside cells end no row
    rows = int(np.count_nonzero(ends))
    check_room(rows, 0)
    return rows


def _with_dittos_filled(grid: Grid) -> Grid:
    columns = []
    for column in grid.columns:
        marks = pc.equal(trim(column.text), DITTO)
        columns.append(Cells(pc.fill_null_forward(pc.if_else(marks, None, column.text)).fill_null(DITTO)))
    return Grid(columns, grid.widths, ["Ditto marks read as the cell above them."])


def _split(text: bytes, delimiter: str, rows: int) -> Grid:
    """Arrow reads rows of one width. Those of other widths are padded, read again and put back in place."""
    start = re.sub(QUOTED, b"", text[: 2**16]).splitlines()[:300]
    counts = Counter(line.count(delimiter.encode()) + 1 for line in start if line)
    usual = counts.most_common(1)[0][0] if counts else 1
    check_room(rows, usual)
    odd: list[csv.InvalidRow] = []
    columns = _parse(text, delimiter, usual, odd)
    widths = np.full(len(columns[0]) + len(odd), usual)
    if odd:
        positions = np.array([row.number - 1 for row in odd])
        widths[positions] = [row.actual_columns for row in odd]
        width = int(widths.max(initial=usual))  # a stray quote can leave no row of the usual width
        check_room(len(widths), width)
        padded = "".join(f"{row.text}{delimiter * (width - row.actual_columns)}\n" for row in odd)
        others = _parse(padded.encode(), delimiter, width, [])
        columns += [pa.repeat("", len(columns[0]))] * (width - usual)
        if len(others[0]) != len(odd):
            raise pa.ArrowInvalid
        order = np.argsort(np.argsort(widths != usual, kind="stable"))
        columns = [pa.concat_arrays(both).take(order) for both in zip(columns, others, strict=True)]
    return Grid([Cells(column) for column in columns], widths)


def _parse(text: bytes, delimiter: str, width: int, odd: list[csv.InvalidRow]) -> list[pa.Array]:
    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    table = csv.read_csv(
        pa.BufferReader(text),
        # One block, so that no row is too long for it. Arrow numbers the odd rows only without threads.
        csv.ReadOptions(column_names=names, block_size=len(text) + 1, use_threads=False),
        csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]
