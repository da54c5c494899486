"""Rows that sum up the others, and would pass for huge outliers."""

import re

import numpy as np
import pyarrow.compute as pc

from gbviz.tables.cells import Grid, matches, sample, trim
from gbviz.tables.columns import parse_cells
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.separators import is_value

TOTAL = re.compile(
    r"(?i)(?:(?:grand|sub|overall)[- ]?)?(?:totals?|totale|totaal|sum|summe|gesamt|insgesamt|average|mean)"
    r"(?: général| general| \(.*\)| all\b.*)? ?[:：]?|(?:合 *计|总 *计|小计|总和|平均值?)[:：]?"
)
_SUBTOTAL = r"(?i: *(?:sub[- ]?total|小计):? *|.+ total)"


def total_rows(grid: Grid, body: np.ndarray) -> np.ndarray:
    """First or last rows that are called a total, and add up or stand where no word belongs.

    Subtotals go with them. A last row without a label counts if it adds up.
    """
    if len(body) < 3:
        return body[:0]
    edges = np.union1d(body[:1], body[2:][-3:])
    called = {}
    for row, cells in zip(edges, grid.rows(edges), strict=True):
        position = next((position for position, cell in enumerate(cells[:3]) if TOTAL.fullmatch(cell)), None)
        if position is not None:
            called[row] = position, cells[position]
    if not called:
        bare = len(body) > 3 and not cells[0] and all(map(is_value, filter(None, cells)))
        return body[-1:] if bare and _adds_up(grid, body[-1], body[:-1], labelled=False) else body[:0]

    subtotals = np.zeros(len(body), dtype=bool)
    for position in {position for position, _ in called.values()}:
        subtotals |= matches(grid.columns[position].take(body).text, _SUBTOTAL)
    others = body[~subtotals & ~np.isin(body, list(called))]
    found = []
    for row, (position, label) in called.items():
        labels = trim(grid.columns[position].take(others).text)
        if not len(others) or pc.any(pc.equal(labels, label)).as_py():
            continue  # a label that comes again is a category
        if all(map(is_value, filter(None, sample(labels)))) or _adds_up(grid, row, others, labelled=True):
            found.append(row)
    return np.union1d(found, body[subtotals]) if found else body[:0]


def _adds_up(grid: Grid, row: int, others: np.ndarray, labelled: bool) -> bool:
    """Whether the row holds the sum of the others, or the mean of many, in half of its first few numbers."""
    rows = np.sort(np.append(others, row))
    positions = [position for position, cell in enumerate(grid.rows([row])[0]) if is_value(cell)][:4]
    agreeing = 0
    for position in positions:
        numbers = np.asarray(parse_cells(grid.columns[position].take(rows), ColumnFormat("number")).values)
        claimed, rest = numbers[rows == row][0], numbers[rows != row]
        with np.errstate(all="ignore"):
            total = np.nansum(rest)
            expected = [total, total / np.isfinite(rest).sum()] if labelled and len(rest) > 3 else [total]
            agreeing += bool(claimed) and any(np.isclose(claimed, expected, rtol=0.005))
    return agreeing >= max(len(positions) / 2, 1 if labelled else 2)
