"""A run on some of the rows, tested on others. A helper process needs no more than this file imports."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gbviz.boosting.ensemble import Ensemble
from gbviz.boosting.families.family import Family
from gbviz.boosting.loop import Booster
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings


class Tested(NamedTuple):
    """A finished run, the rows that it did not train on, and its error on them in each round from 0."""

    ensemble: Ensemble
    rows: np.ndarray
    errors: list[float]

    @classmethod
    def on(cls, held_out: np.ndarray, ensemble: Ensemble, problem: Problem, family: Family) -> Tested:
        rows = np.flatnonzero(held_out)
        x, y, weights = (part.take(rows, axis=-1) for part in (problem.x, problem.y, problem.weights))
        shares = weights / weights.sum()
        return cls(ensemble, rows, [family.error(y, f, shares) for f in ensemble.stages(x)])

    def curve(self, rounds: int) -> np.ndarray:
        """(rounds + 1,) the errors. A run that stopped early stays as it ended."""
        return np.fmin((self.errors + self.errors[-1:] * rounds)[: rounds + 1], 1e150)


def play_fold(
    train: np.ndarray, test: np.ndarray, problem: Problem, family: Family, settings: Settings
) -> Iterator[Tested | None]:
    """None for each round, and then the result. `train` and `test` are (rows,) masks."""
    booster = Booster(problem.reweighted(train), family, settings)
    yield from (None for _ in booster.rounds())
    yield Tested.on(test, booster.ensemble, problem, family)
