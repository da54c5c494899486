"""Training rows grouped by each feature's value, so that learners work from sums."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gbviz.boosting.kernels import kernel

EXACT_VALUES = 4096


class Bins(NamedTuple):
    """One feature's bins in rising order. The last holds the missing values and may be empty."""

    counts: np.ndarray
    centres: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


# (feature, its sorted values, its distinct values) -> where bins start
EdgeRule = Callable[[int, np.ndarray, np.ndarray], np.ndarray]


def fine_edges(values: np.ndarray, distinct: np.ndarray, cells: int = 512) -> np.ndarray:
    """A bin a value if they are few; otherwise bins narrow both in rank and in width."""
    if len(distinct) <= EXACT_VALUES:
        return distinct
    by_width = np.linspace(distinct[0], distinct[-1], cells // 2, endpoint=False)
    tail = np.geomspace(1, len(values) / 32, cells // 6).astype(int)  # where a bin of many rows is wide
    return np.concatenate([equal_count_edges(values, cells), by_width, values[tail], values[-tail]])


def equal_count_edges(values: np.ndarray, cells: int) -> np.ndarray:
    return values[np.arange(cells) * len(values) // cells]


class Binned:
    def __init__(self, columns: Sequence[np.ndarray], edge_rule: EdgeRule) -> None:
        self.codes = np.empty((len(columns), len(columns[0])), np.uint16)
        self.bins = [self._bin(j, column, edge_rule) for j, column in enumerate(columns)]
        self.offsets = np.cumsum([0, *(len(bins.counts) for bins in self.bins)])

    def _bin(self, j: int, column: np.ndarray, edge_rule: EdgeRule) -> Bins:
        missing = np.isnan(column)
        # NaN would take NumPy off its fast sort.
        order = np.argsort(np.where(missing, np.inf, column))
        values = column[order[: len(column) - missing.sum()]]
        firsts = np.flatnonzero(np.diff(values, prepend=-np.inf))
        distinct = values[firsts]
        if (edges := edge_rule(j, values, distinct)) is not distinct:
            firsts = np.unique(np.searchsorted(values, edges))
        counts = np.diff(firsts, append=[len(values), len(column)])
        self.codes[j][order] = np.repeat(np.arange(len(counts), dtype=np.uint16), counts)
        lows, highs = values[firsts], values[firsts + counts[:-1] - 1]
        centres = lows
        if len(firsts) < len(distinct):
            centres = np.clip(np.add.reduceat(values, firsts) / counts[:-1], lows, highs)
        return Bins(counts, *(np.append(part, np.nan) for part in (centres, lows, highs)))

    def sums(self, weights: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """(bins of all features,) sums of `weights`, which belong to `rows` or else to all rows."""
        sums = np.zeros(self.offsets[-1], weights.dtype)
        add_by_bin(self.codes, self.offsets, weights, rows, sums)
        return sums


@kernel
def add_by_bin(
    codes: np.ndarray, offsets: np.ndarray, weights: np.ndarray, rows: np.ndarray | None, sums: np.ndarray
) -> None:
    """Complex weights add up two things in one pass. Four features at a time share each weight's load."""
    whole = len(codes) // 4 * 4
    for j in range(0, whole, 4):
        c0, c1, c2, c3 = codes[j], codes[j + 1], codes[j + 2], codes[j + 3]
        s0, s1 = sums[offsets[j] :], sums[offsets[j + 1] :]
        s2, s3 = sums[offsets[j + 2] :], sums[offsets[j + 3] :]
        for i in range(len(weights)):
            row, weight = i if rows is None else rows[i], weights[i]
            s0[c0[row]] += weight
            s1[c1[row]] += weight
            s2[c2[row]] += weight
            s3[c3[row]] += weight
    for j in range(whole, len(codes)):
        c0, s0 = codes[j], sums[offsets[j] :]
        for i in range(len(weights)):
            s0[c0[i if rows is None else rows[i]]] += weights[i]
