"""What the loop and the model need from any weak learner."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np


class Rows:
    """Encoded rows, with room for what learners work out about them once."""

    def __init__(self, x: np.ndarray) -> None:
        self.x = x  # (features, rows)
        self.located: dict[object, Any] = {}


class Weak:
    """One fitted h_m. These defaults suit a function of a single feature."""

    feature: int  # the chosen feature

    @property
    def mean(self) -> float:
        """The mean of h over the training rows."""
        raise NotImplementedError

    def values(self, rows: Rows) -> np.ndarray:
        """(rows,) h."""
        raise NotImplementedError

    def shares(self) -> dict[int, float]:
        """Each feature's share of what this learner explains."""
        return {self.feature: 1.0}

    def effect(self, feature: int, grid: Rows) -> np.ndarray:
        """(points,) h at the grid's values of one feature in `shares`, averaged over the others."""
        return self.values(grid)

    def credit(self, rows: Rows) -> dict[int, np.ndarray]:
        """(rows,) parts of h - mean by feature."""
        return {self.feature: self.values(rows) - self.mean}

    @staticmethod
    def merge(terms: list[tuple[float, Any]]) -> list[tuple[float, Any]]:
        """The same weighted sum of learners on one feature, in fewer terms if possible."""
        return terms


class Shift(NamedTuple):
    """A promise that the residuals are those of the last contest, less `amount` × `weak`."""

    weak: Weak
    amount: float


class Contest(NamedTuple):
    gains: np.ndarray  # (features,) how far each candidate lowers the squared error against g
    candidate: Callable[[int], Weak]


class Learner(Protocol):
    def contest(self, g: np.ndarray, shift: Shift | None = None) -> Contest: ...
