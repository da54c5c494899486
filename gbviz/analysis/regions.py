"""Where a round changed the predictions most, measured on all training rows."""

from typing import NamedTuple

import numpy as np

from gbviz.analysis.conditions import Condition, path
from gbviz.boosting.kernels import kernel
from gbviz.boosting.terms.trees import Tree
from gbviz.boosting.terms.weak import Rows, Weak
from gbviz.modelling.dataset import Dataset

DAY_MS = 86_400_000
STRETCHES = 24  # of a numeric feature
TREE_QUESTIONS = 2  # more would not fit in a sentence


class Region(NamedTuple):
    conditions: tuple[Condition, ...]
    change: float  # the largest change if all rows moved the same way, otherwise the mean
    is_largest: bool


class Regions:
    def __init__(self, data: Dataset) -> None:
        self.data, self.rows = data, Rows(data.x)
        self._groups: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def busiest(self, weak: Weak, g: np.ndarray, before: np.ndarray, after: np.ndarray) -> Region | None:
        """Rows whose residuals g and change in prediction point the same way, if there are any."""
        feature = self.data.features[weak.feature]
        if isinstance(weak, Tree):
            groups, edges = weak.route(self.rows, TREE_QUESTIONS), np.empty(0)
        else:
            groups, edges = self._groups.get(weak.feature) or self._group(weak.feature)
        first, last, change, is_largest = _busiest(groups, len(edges) - 1, g, before, after)
        if first < 0:
            return None
        if isinstance(weak, Tree):
            return Region(path(weak, first), change, is_largest)
        if first == 255:
            condition = Condition(
                weak.feature, np.inf, levels=frozenset() if feature.is_category else None, missing=True
            )
        elif feature.is_category:
            condition = Condition(weak.feature, levels=frozenset([first]))
        else:
            condition = Condition(weak.feature, edges[first], edges[last + 1])
        return Region((condition,), change, is_largest)

    def _group(self, j: int) -> tuple[np.ndarray, np.ndarray]:
        feature, x = self.data.features[j], self.data.x[j, : self.data.n_train]
        known, groups, edges = x[~np.isnan(x)], x, np.empty(0)
        if not feature.is_category:
            edges = np.concatenate([[-np.inf], _round_edges(known, feature.is_date), [np.inf]])
            groups = np.searchsorted(edges, x) - 1
        self._groups[j] = np.where(np.isnan(x), 255, groups).astype(np.uint8), edges
        return self._groups[j]


def _round_edges(known: np.ndarray, is_date: bool) -> np.ndarray:
    """Quantiles rounded to figures that can be said exactly."""
    distinct = np.unique(known)
    if len(distinct) < 2:
        return distinct[:0]
    edges = np.unique(np.quantile(distinct, np.arange(STRETCHES) / STRETCHES, method="lower"))
    gap = np.median(np.diff([*edges, distinct[-1]]))
    unit = (DAY_MS if gap >= DAY_MS else 1000) if is_date else 10 ** np.floor(np.log10(gap))
    edges = np.unique([float(f"{edge:.{15 if is_date else 12}g}") for edge in np.round(edges / unit) * unit])
    return edges[(edges >= distinct[0]) & (edges < distinct[-1])]


@kernel
def _busiest(
    groups: np.ndarray, ordered: int, g: np.ndarray, before: np.ndarray, after: np.ndarray
) -> tuple[int, int, float, bool]:
    """The first and last group of the best region. Neighbours among the first `ordered` groups may join."""
    tally = np.zeros((256, 5))  # rows, sum of g, sum of changes, largest rise, largest fall
    for i in range(len(g)):
        k, change = groups[i], after[i] - before[i]
        tally[k, 0] += 1
        tally[k, 1] += g[i]
        tally[k, 2] += change
        tally[k, 3] = change if change > tally[k, 3] else tally[k, 3]
        tally[k, 4] = change if change < tally[k, 4] else tally[k, 4]
    best, found = 0.0, (-1, -1, 0.0, False)
    for first in range(256):
        rows = pull = moved = rise = fall = 0.0
        for last in range(first, ordered if first < ordered else first + 1):
            rows, pull, moved = rows + tally[last, 0], pull + tally[last, 1], moved + tally[last, 2]
            rise = tally[last, 3] if tally[last, 3] > rise else rise
            fall = tally[last, 4] if tally[last, 4] < fall else fall
            one_way = rise == 0 or fall == 0
            if rows == 0 or (last > first and not one_way):
                break
            if pull * moved > best * rows:
                best = pull * moved / rows
                found = (first, last, rise + fall if one_way else moved / rows, one_way)
    return found
