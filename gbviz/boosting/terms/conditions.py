"""Sets of rows, described by what is true of their inputs."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np


class Condition(NamedTuple):
    """Input j is in (low, high], or among `levels` if it has levels, or else is missing."""

    j: int
    low: float = -np.inf
    high: float = np.inf
    levels: frozenset[int] | None = None
    missing: bool = False

    def __and__(self, other: Condition) -> Condition:
        levels = self.levels & other.levels if self.levels is not None and other.levels is not None else None
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(self.j, low, high, levels, self.missing and other.missing)


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """All of them at once, as one condition for each input."""
    by_input: dict[int, Condition] = {}
    for one in conditions:
        by_input[one.j] = by_input[one.j] & one if one.j in by_input else one
    return tuple(by_input.values())


class Leaves(NamedTuple):
    """The groups into which a learner sorts some rows."""

    codes: np.ndarray  # (rows,) from 0
    size: int  # more than any code
    describe: Callable[[int], tuple[Condition, ...]]
