"""Rows that are not data: empty ones, comments, repeated headers, footers and other tables."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.cells import Grid, is_blank, matches, sample, trim
from gbviz.tables.labels import PADDING
from gbviz.tables.missing import MISSING
from gbviz.tables.totals import TOTAL
from gbviz.tables.values import is_value

_NOTE_WORD = re.compile(r"(?i)[*†©#(]|(?:data )?(?:sources?|notes?|quelle|fuente)\b|注|说明|数据来源")
NOTE = re.compile(_NOTE_WORD.pattern + r"|[^:：]{2,30}(?:: |：)")


def empty_rows(grid: Grid) -> np.ndarray:
    """Rows with nothing in them, or only a ruled line."""
    return _rows_where(grid, np.arange(len(grid.widths)), lambda _, text: _is_rule(text))


def comment_rows(grid: Grid, width: int) -> np.ndarray:
    """Rows that start with # and are not as wide as the table. A colour such as #FF0000 is data."""
    first = grid.columns[0].text
    marked = np.flatnonzero(pc.starts_with(first, "#").to_numpy(zero_copy_only=False))
    spaced = marked[matches(first.take(marked), "#+(?s: .*)?")]
    alone = _rows_where(grid, spaced, lambda position, text: is_blank(text) | (position == 0))
    if (grid.widths[np.setdiff1d(marked, spaced)] == width).any():
        marked = spaced
    return np.union1d(marked[grid.widths[marked] != width], alone)


def repeats(grid: Grid, body: np.ndarray, header: list[str]) -> np.ndarray:
    """Rows that say what the header says, as in files joined end to end."""
    if sum(map(bool, header)) < 2:
        return body[:0]

    def same(position: int, text: pa.Array) -> np.ndarray:
        return pc.equal(trim(text), header[position]).to_numpy(zero_copy_only=False)

    return _rows_where(grid, body, same)


def footer(grid: Grid, body: np.ndarray, width: int) -> np.ndarray:
    """The notes under the table. A last row of data with gaps in it is not among them."""
    tail = body[1:][-50:]
    if not len(tail) or not _may_be_a_note(grid.rows(tail[-1:])[0], grid.widths[tail[-1]], width):
        return body[:0]
    rows = grid.rows(tail)
    count = 0
    while count < len(rows) and _may_be_a_note(rows[-1 - count], grid.widths[tail[-1 - count]], width):
        count += 1
    data = body[: len(body) - count]
    for index in range(len(rows) - count, len(rows)):
        position, cell = next((position, cell) for position, cell in enumerate(rows[index]) if cell)
        others = [other.strip() for other in sample(grid.columns[position].take(data).text) if other.strip()]
        # With numbers in it, as a closing balance has, it must stand where no word belongs.
        after_gap = tail[index] - body[len(body) - len(tail) + index - 1] > 1
        is_in_line = not after_gap and grid.widths[tail[index]] == width and not _are_values(others)
        is_note = _NOTE_WORD.match(cell) if is_in_line else NOTE.match(cell)  # a film's name has a colon too
        if any(map(is_value, rows[index])) and not (is_note or (after_gap and _are_values(others))):
            continue
        if (
            (after_gap and " " in cell and data[-1] - data[0] < 1.2 * len(data))
            or (NOTE.match(cell) and not any(map(NOTE.match, others)))
            or (width > 1 and _is_out_of_place(cell, others))
        ) and cell not in others:
            return tail[index:]
    return body[:0]


def other_tables(grid: Grid, body: np.ndarray, empty: np.ndarray) -> np.ndarray:
    """All from the first block under an empty row that has names of its own, or cells of other sorts."""
    starts = np.flatnonzero(np.diff(np.searchsorted(empty, body))) + 1
    if not len(starts):
        return body[:0]
    above = grid.rows(body[: max(starts[0], min(3, len(body) // 2))][-20:])
    sorts = [{_sort(cell) for cell in column} - {None} for column in zip(*above, strict=True)]
    typed = [position for position, sort in enumerate(sorts) if sort == {"value"}]
    blocks = list(pairwise([*starts.tolist(), len(body)]))
    for start, stop in blocks if len(blocks) <= 40 else blocks[:20] + blocks[-20:]:
        if stop - start < 2:
            continue
        block = grid.rows(body[start:stop][:10])
        has_names = any(
            _has_names(row, typed, [*above, *block[k + 1 :]]) and any(map(is_value, block[k + 1]))
            for k, row in enumerate(block[:-1][:3])
        )
        misfits = sum(_is_misfit(row, sorts) for row in block)
        is_legend = block[0][0].endswith(":") and not any(is_value(cell) for row in block for cell in row[1:])
        if (
            has_names
            or (is_legend and any("value" in sort for sort in sorts[1:]))
            or (misfits > len(block) / 2 and any(is_value(cell) for row in block for cell in row))
        ):
            return body[start:]
    return body[:0]


def _sort(cell: str) -> str | None:
    return None if re.fullmatch(MISSING, cell) else "value" if is_value(cell) else "word"


def _has_names(row: list[str], typed: list[int], others: list[list[str]]) -> bool:
    """Whether it has nothing but words, a different one for each column of numbers that it reaches."""
    names = [row[position] for position in typed if row[position]]
    is_all_words = all(_sort(cell) == "word" for cell in row if cell)
    # Under a single column of numbers, "pending" is no name if the row's other words are labels.
    is_labelled = len(names) == 1 and any(
        cell and cell == other[k] for other in others for k, cell in enumerate(row)
    )
    return (
        is_all_words
        and not is_labelled
        and len(set(names)) == len(names) > 0
        and len(row) - row.count("") > 1
    )


def _is_misfit(row: list[str], sorts: list[set[str | None]]) -> bool:
    fits = [_sort(cell) in usual for cell, usual in zip(row, sorts, strict=True) if usual and _sort(cell)]
    return sum(fits) < len(fits) / 2 or (not fits and any(map(_sort, row)))


def _rows_where(grid: Grid, rows: np.ndarray, test: Callable[[int, pa.Array], np.ndarray]) -> np.ndarray:
    """The rows whose every cell passes. Few outlast the first column, so the rest costs little."""
    for position, column in enumerate(grid.columns):
        if not len(rows):
            break
        rows = rows[test(position, column.take(rows).text)]
    return rows


def _is_rule(text: pa.Array) -> np.ndarray:
    # Trimming rules out nearly every cell, at a fraction of the pattern's cost.
    found = pc.binary_length(pc.utf8_ltrim(text, f"{PADDING}:+-=_")).to_numpy() == 0
    found |= pc.starts_with(text, "```").to_numpy(zero_copy_only=False)
    found[found] = matches(text.filter(found), rf"[{PADDING}]*|[ :+]*(?:[-=_]{{3}}|:-|-+:)[-=_ :+]*|```\w*")
    return found


def _may_be_a_note(row: list[str], its_width: int, width: int) -> bool:
    cells = [cell for cell in row if cell]
    if is_value(cells[0]) or re.fullmatch(TOTAL, cells[0]):
        return False
    # The commas of a sentence split it into cells.
    prose = bool(NOTE.match(cells[0])) or not any(map(is_value, cells))
    return len(cells) <= max(1, width / 2) or (prose and its_width != width)


def _is_out_of_place(cell: str, others: list[str]) -> bool:
    return _are_values(others) or len(cell) > max(20, 2 * max(map(len, others), default=0))


def _are_values(cells: list[str]) -> bool:
    return bool(cells) and sum(map(is_value, cells)) > 0.8 * len(cells)
