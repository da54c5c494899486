"""Which rows are in the table: the reader's findings, overruled by the user's choices."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from gbviz.errors import InputError
from gbviz.tables.layout import EMPTY, Untyped
from gbviz.tables.notes import quoted, row_numbers

AS_TOTALS, BY_CHOICE = "as totals", "by choice"
_LISTED = 200  # for each reason


class SkippedRow(NamedTuple):
    row: int  # of the file, from 1
    why: str
    text: str


class Selection(NamedTuple):
    rows: np.ndarray  # positions in the file
    skipped: list[SkippedRow]
    totals: int
    notes: list[str]


def select_rows(
    found: Untyped, totals: np.ndarray, leave_out: Collection[int], bring_back: Collection[int]
) -> Selection:
    """`leave_out` and `bring_back` count from 1, and a row that is in both is left out."""
    if past := [row for row in (*leave_out, *bring_back) if row > found.size]:
        raise InputError(f"There is no row {past[0]:,}: the file has {found.size:,}. Choose other rows.")
    unwanted, wanted = (np.unique(np.array(list(rows), dtype=int)) - 1 for rows in (leave_out, bring_back))
    keep = np.zeros(found.size, dtype=bool)
    keep[found.body], keep[totals] = True, False
    wanted = np.setdiff1d(wanted[~keep[wanted]], [*unwanted, (found.header_row or 0) - 1])
    reasons = {**found.skipped, AS_TOTALS: totals, BY_CHOICE: unwanted[keep[unwanted]]}
    keep[wanted], keep[unwanted] = True, False
    if not keep.any():
        raise InputError("Every row is left out. Bring some back.")
    skipped, notes = [], []
    for why, rows in reasons.items():
        if not len(rows := rows[~keep[rows]]):
            continue
        texts = found.texts(rows[: 1 if why == EMPTY else _LISTED])
        notes.append(f"Skipped {why}: {row_numbers(rows)}" + (f" ({quoted(texts[0])})." if texts[0] else "."))
        if why != EMPTY:
            skipped += [
                SkippedRow(int(row) + 1, why, text[:200]) for row, text in zip(rows, texts, strict=False)
            ]
    if len(wanted):
        notes.append(f"Brought back by choice: {row_numbers(wanted)}.")
    return Selection(np.flatnonzero(keep), sorted(skipped), int((~keep[totals]).sum()), notes)
