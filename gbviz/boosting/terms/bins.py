"""Training rows grouped by an input's value, so that learners work from sums."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gbviz.boosting.compiling import kernel

EXACT_VALUES = 4096


class Sorted(NamedTuple):
    """An input's distinct known values in rising order, each with the weight of its rows."""

    values: np.ndarray
    weights: np.ndarray
    totals: np.ndarray  # of the weights up to and including each value
    ranks: np.ndarray  # (rows,) where each row's value is; one past the end if it is missing

    @classmethod
    def of(cls, x: np.ndarray, weights: np.ndarray) -> Sorted:
        order = np.argsort(np.where(np.isnan(x), np.inf, x))  # NaN would take NumPy off its fast sort
        return cls(*_distinct(x, weights, order))

    @property
    def has_missing(self) -> bool:
        return bool(self.ranks.max() == len(self.values))

    def at_shares(self, shares: np.ndarray) -> np.ndarray:
        """The values that have these shares of the weight below them."""
        wanted = (shares + 1e-12) * self.totals[-1:].sum()
        return self.values[np.searchsorted(self.totals[:-1], wanted, "right")]


class Bins(NamedTuple):
    """In rising order. The last holds the missing values and may be empty."""

    codes: np.ndarray  # (rows,) each row's bin
    weights: np.ndarray
    centres: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


def make_bins(column: Sorted, weights: np.ndarray, most: int, edges: Callable[[], np.ndarray]) -> Bins:
    """A bin a value if there are at most `most`; otherwise bins that start at `edges()`."""
    values = column.values
    firsts = np.arange(len(values))
    if len(values) > most:
        firsts = np.union1d(0, np.searchsorted(values[:-1], edges()))
    lengths = np.diff(firsts, append=[len(values), len(values) + 1])
    codes = np.repeat(np.arange(len(lengths), dtype=np.uint16), lengths)[column.ranks]
    totals = np.bincount(codes, weights, len(lengths))
    centres = lows = highs = values
    if len(firsts) < len(values):
        lows, highs = values[firsts], values[firsts + lengths[:-1] - 1]
        centres = np.clip(np.add.reduceat(values * column.weights, firsts) / totals[:-1], lows, highs)
    return Bins(codes, totals, *(np.append(part, np.nan) for part in (centres, lows, highs)))


def fine_bins(column: Sorted, weights: np.ndarray, cells: int = 512, also: np.ndarray | None = None) -> Bins:
    """Bins that are narrow both in rank and in width. `also` are further edges."""

    def edges() -> np.ndarray:
        values = column.values
        by_width = np.linspace(values[0], values[-1], cells // 2, endpoint=False)
        tail = np.geomspace(1, len(values) / 32, cells // 6).astype(int)  # where a bin of many rows is wide
        by_rank = column.at_shares(np.arange(cells) / cells)
        return np.concatenate([by_rank, by_width, values[tail], values[-tail], [] if also is None else also])

    return make_bins(column, weights, EXACT_VALUES, edges)


@kernel
def _distinct(
    x: np.ndarray, weights: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    values, sums, ranks, count = np.empty(len(x)), np.zeros(len(x)), np.empty(len(x), np.uint32), 0
    for row in order:
        if np.isnan(x[row]):
            ranks[row] = count
            continue
        if count == 0 or x[row] != values[count - 1]:
            values[count] = x[row]
            count += 1
        sums[count - 1] += weights[row]
        ranks[row] = count - 1
    return values[:count], sums[:count], np.cumsum(sums[:count]), ranks


@kernel
def add_by_bin(
    codes: np.ndarray, offsets: np.ndarray, amounts: np.ndarray, rows: np.ndarray | None, sums: np.ndarray
) -> None:
    """Add `amounts`, which belong to `rows` or else to all rows, to each term's bins.

    This is the hottest loop of a fit. Taking four terms at a time shares each amount's load, and gives the
    processor four additions that do not wait for each other.
    """
    whole = len(codes) // 4 * 4
    for j in range(0, whole, 4):
        c0, c1, c2, c3 = codes[j], codes[j + 1], codes[j + 2], codes[j + 3]
        s0, s1 = sums[offsets[j] :], sums[offsets[j + 1] :]
        s2, s3 = sums[offsets[j + 2] :], sums[offsets[j + 3] :]
        for i in range(len(amounts)):
            row, amount = i if rows is None else rows[i], amounts[i]
            s0[c0[row]] += amount
            s1[c1[row]] += amount
            s2[c2[row]] += amount
            s3[c3[row]] += amount
    for j in range(whole, len(codes)):
        c0, s0 = codes[j], sums[offsets[j] :]
        for i in range(len(amounts)):
            s0[c0[i if rows is None else rows[i]]] += amounts[i]


@kernel
def sums_by_bin(codes: np.ndarray, offsets: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    """(outputs, all bins) sums of (outputs, rows) weighted residuals.

    Several outputs are classes, whose residuals add up to 0, so the last needs no pass over the rows. The
    others go two at a time, as the parts of one complex number, which the processor adds in one instruction.
    """
    outputs, rows = pulls.shape
    sums, passed = np.zeros((outputs, offsets[-1])), max(outputs - 1, 1)
    for k in range(0, passed - 1, 2):
        both, totals = np.empty(rows, np.complex128), np.zeros(offsets[-1], np.complex128)
        for i in range(rows):
            both[i] = complex(pulls[k, i], pulls[k + 1, i])
        add_by_bin(codes, offsets, both, None, totals)
        for b in range(len(totals)):
            sums[k, b], sums[k + 1, b] = totals[b].real, totals[b].imag
    if passed % 2:
        add_by_bin(codes, offsets, pulls[passed - 1], None, sums[passed - 1])
    for k in range(outputs - 1):
        for b in range(offsets[-1]):
            sums[-1, b] -= sums[k, b]
    return sums
