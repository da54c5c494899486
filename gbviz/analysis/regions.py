"""Where a round changed the predictions most, measured on all training rows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gbviz.boosting.compiling import kernel
from gbviz.boosting.kernels import edges_passed
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.terms.conditions import Condition
from gbviz.boosting.terms.weak import Weak
from gbviz.modelling.inputs import DAY, Input

STRETCHES = 24  # of a number on its own
PAIR_STRETCHES = 12
PAIR_LEVELS = 24  # the commonest; the others are never spoken of
QUESTIONS = 2  # of a tree; more would not fit in a sentence
WEIGHT, PULL, MOVED, RISE, FALL = range(5)  # a cell's sums of w, w g and w × change, and its extreme changes


class Region(NamedTuple):
    conditions: tuple[Condition, ...]
    output: int
    change: float  # the largest change if all rows moved the same way, otherwise the mean
    is_largest: bool


class Groups(NamedTuple):
    """An input cut into groups that can be named. A code past the last group stands for any other rows."""

    conditions: list[Condition]
    ordered: int  # how many come first that are stretches of a number, and may join their neighbours

    def joined(self, first: int, last: int) -> tuple[Condition, ...]:
        """Nothing, if every row is among them."""
        if last - first + 1 == len(self.conditions) == self.ordered:
            return ()
        return (self.conditions[first]._replace(high=self.conditions[last].high),)


class Regions:
    def __init__(self, inputs: Sequence[Input], problem: Problem) -> None:
        self.inputs, self.rows, self.weights = inputs, Rows(problem.x), problem.weights
        self._cells: dict[Term, tuple[np.ndarray, list[Groups]]] = {}
        self._distinct: dict[int, np.ndarray] = {}

    def distinct(self, j: int) -> np.ndarray:
        """An input's known values in the training rows, rising."""
        if j not in self._distinct:
            self._distinct[j] = np.unique(self.rows.x[j][~np.isnan(self.rows.x[j])])
        return self._distinct[j]

    def busiest(
        self, weak: Weak, g: np.ndarray, before: np.ndarray, after: np.ndarray
    ) -> tuple[Region | None, float]:
        """Rows whose residuals and changes point the same way, and the largest change of all."""
        if leaves := weak.leaves(self.rows, QUESTIONS):
            codes, sides = leaves.codes, list[Groups]()
            sizes, ordered = [leaves.size, 1], [0, 0]
        else:
            codes, sides = self._cells.get(weak.term) or self._make_cells(weak.term)
            sizes, ordered = [*(len(side.conditions) for side in sides), 1], [*(s.ordered for s in sides), 0]
        tally, largest = _tally(
            codes, sizes[0] + 1, sizes[1] + 1 if len(sides) > 1 else 1, self.weights, g, before, after
        )
        output, corners, change, is_largest = _best_block(tally, sizes[0], sizes[1], ordered[0], ordered[1])
        if output < 0:
            return None, largest
        conditions = leaves.describe(corners[0]) if leaves else ()
        for side, first, last in zip(sides, corners[::2], corners[1::2], strict=False):
            conditions += side.joined(first, last)
        return Region(conditions, output, change, is_largest), largest

    def _make_cells(self, term: Term) -> tuple[np.ndarray, list[Groups]]:
        codes, sides = np.zeros(len(self.rows), np.uint16), []
        for j in term:
            own, groups = self._cut(j, len(term) > 1)
            codes = codes * np.uint16(len(groups.conditions) + 1) + own.astype(np.uint16)
            sides.append(groups)
        self._cells[term] = codes, sides
        return codes, sides

    def _cut(self, j: int, in_pair: bool) -> tuple[np.ndarray, Groups]:
        one, x = self.inputs[j], self.rows.x[j]
        missing = np.isnan(x)
        if one.is_category:
            levels = np.where(missing, 0, x).astype(int).clip(max=len(one.levels))
            counts = np.bincount(levels, ~missing, len(one.levels) + 1)[:-1]
            named = np.argsort(-counts, kind="stable")[: PAIR_LEVELS if in_pair else None]
            conditions, ordered = [Condition(j, levels=frozenset([code])) for code in named.tolist()], 0
            places = np.full(len(one.levels) + 1, len(named) + missing.any())
            places[named] = np.arange(len(named))
            codes = places[levels]
        else:
            inner = _round_edges(self.distinct(j), PAIR_STRETCHES if in_pair else STRETCHES, one.is_date)
            edges = [-np.inf, *inner.tolist(), np.inf]
            conditions = [Condition(j, low, high) for low, high in pairwise(edges)]
            codes, ordered = edges_passed(np.nextafter(inner, np.inf), x), len(conditions)
        if missing.any():
            codes[missing] = len(conditions)
            conditions.append(
                Condition(j, np.inf, levels=frozenset() if one.is_category else None, missing=True)
            )
        return codes, Groups(conditions, ordered)


def _round_edges(distinct: np.ndarray, stretches: int, is_date: bool) -> np.ndarray:
    """Quantiles rounded to figures that can be said exactly."""
    if len(distinct) <= stretches:
        return distinct[:-1]
    edges = np.unique(np.quantile(distinct, np.arange(1, stretches) / stretches, method="lower"))
    gap = np.median(np.diff([*edges, distinct[-1]]))
    unit = (DAY if gap >= DAY else 1000) if is_date else 10 ** np.floor(np.log10(gap))
    edges = np.unique([float(f"{edge:.{15 if is_date else 12}g}") for edge in np.round(edges / unit) * unit])
    return edges[(edges >= distinct[0]) & (edges < distinct[-1])]


@kernel
def _tally(
    codes: np.ndarray,
    high: int,
    wide: int,
    w: np.ndarray,
    g: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
) -> tuple[np.ndarray, float]:
    """(outputs, high, wide, 5) sums by cell, and the largest change."""
    tally = np.zeros((len(g), high * wide, 5))
    for output in range(len(g)):
        own = tally[output]
        for i in range(len(w)):
            cell, change = codes[i], after[output, i] - before[output, i]
            own[cell, WEIGHT] += w[i]
            own[cell, PULL] += w[i] * g[output, i]
            own[cell, MOVED] += w[i] * change
            own[cell, RISE] = change if change > own[cell, RISE] else own[cell, RISE]
            own[cell, FALL] = change if change < own[cell, FALL] else own[cell, FALL]
    return tally.reshape(len(g), high, wide, 5), max(tally[:, :, RISE].max(), -tally[:, :, FALL].min())


@kernel
def _best_block(
    tally: np.ndarray, high: int, wide: int, ordered_high: int, ordered_wide: int
) -> tuple[int, tuple[int, int, int, int], float, bool]:
    """The output, and the first and last group on each side. Cells join only if they all moved one way."""
    best, found = 0.0, (-1, (0, 0, 0, 0), 0.0, False)
    strip = np.zeros((wide, 5))  # the cells from `top` to `bottom`, added up
    for output in range(len(tally)):
        for top in range(high):
            strip[:] = 0
            for bottom in range(top, ordered_high if top < ordered_high else top + 1):
                for k in range(wide):
                    for part in (WEIGHT, PULL, MOVED):
                        strip[k, part] += tally[output, bottom, k, part]
                    strip[k, RISE] = max(strip[k, RISE], tally[output, bottom, k, RISE])
                    strip[k, FALL] = min(strip[k, FALL], tally[output, bottom, k, FALL])
                for left in range(wide):
                    weight = pull = moved = rise = fall = 0.0
                    for right in range(left, ordered_wide if left < ordered_wide else left + 1):
                        weight, pull = weight + strip[right, WEIGHT], pull + strip[right, PULL]
                        moved += strip[right, MOVED]
                        rise, fall = max(rise, strip[right, RISE]), min(fall, strip[right, FALL])
                        one_way = rise == 0 or fall == 0
                        if weight == 0 or (not one_way and (bottom > top or right > left)):
                            break
                        if pull * moved > best * weight:
                            best, change = pull * moved / weight, rise + fall if one_way else moved / weight
                            found = (output, (top, bottom, left, right), change, one_way)
    return found
