"""What the engine is given: arrays, and the little it must know of each input."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

UNSEEN = 65_535  # the code of a level that no training row had
type Term = tuple[int, ...]  # the one or two inputs that an entrant in the contest reads


@dataclass(frozen=True)
class Column:
    """An input's values are numbers, or the codes of `levels` levels. NaN is missing."""

    levels: int = 0
    period: float = 0.0  # of a cycle, whose values run from 0 up to this and join up
    trend_span: float = 0.0  # of a trend: the shortest time in which it may change course
    direction: tuple[int, ...] = ()  # for each output, 1 if F may only rise with the input, -1 if only fall
    is_key: bool = False  # whether its levels are separate series


class Rows:
    """Rows of inputs, with room for what learners work out about them once."""

    def __init__(self, x: np.ndarray) -> None:
        self.x = np.ascontiguousarray(x)  # (inputs, rows)
        self.located: dict[object, Any] = {}

    def __len__(self) -> int:
        return self.x.shape[1]


@dataclass(frozen=True, eq=False)
class Problem:
    columns: tuple[Column, ...]
    x: np.ndarray  # (inputs, rows)
    y: np.ndarray  # (outputs, rows)
    weights: np.ndarray  # (rows,) how many observations each row counts as
    pairs: tuple[Term, ...] | None = ()  # those in the contest from round 1; None finds them as it goes

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    @property
    def outputs(self) -> int:
        return len(self.y)

    @cached_property
    def _counts_rows_once(self) -> bool:
        return bool((self.weights == 1).all())

    def weighted(self, g: np.ndarray) -> np.ndarray:
        """(outputs, rows) weight × g."""
        return g if self._counts_rows_once else g * self.weights

    def reweighted(self, factors: np.ndarray) -> Self:
        """A fold. Rows whose weight becomes 0 are dropped, so that not even a knot is learnt from them."""
        weights = self.weights * factors
        if (kept := weights > 0).all():
            return replace(self, weights=weights)
        x, y = (np.compress(kept, part, axis=1) for part in (self.x, self.y))
        return replace(self, x=x, y=y, weights=weights[kept])


def weighted_quantile(values: np.ndarray, weights: np.ndarray, levels: Any) -> Any:
    """As for the values repeated by their weights. Where a level falls between two values, their midpoint."""
    order = np.argsort(values)
    shares = np.cumsum(weights[order]) / weights.sum()
    below, above = (np.searchsorted(shares, np.add(levels, nudge)) for nudge in (-1e-12, 1e-12))
    return (values[order[below]] + values[order[np.minimum(above, len(order) - 1)]]) / 2
