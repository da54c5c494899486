"""One round taken apart, on all training rows."""

from functools import cached_property

import numpy as np
import pandas as pd

from gbviz.analysis.run import Run
from gbviz.boosting.kernels import add_multiple
from gbviz.boosting.terms.weak import Contest, Rows, Weak

WORKED_ROWS = 5


class RoundDetail:
    """Round m >= 1. Round 0 is the same search with F = 0 and h = 1; see `constant_search`."""

    def __init__(self, run: Run, m: int) -> None:
        self.run, self.m = run, m
        model, n = run.model, run.data.n_train
        self.weak, self.step = model.learners[m - 1], model.steps[m - 1]
        self.y = run.data.y[:n]
        self.before = model.score(run.data.x[:, :n], m - 1)
        self.g = model.family.gradient(self.y, self.before)
        self.h = self.weak.values(Rows(run.data.x))[:n]
        self.r = model.family.line_search(self.y, self.before, self.h, self.g)
        # The same rows every round, spread over the target's range.
        self.worked = np.argsort(self.y, kind="stable")[
            np.unique(np.linspace(0.05, 0.95, WORKED_ROWS) * n // 1).astype(int)
        ]

    @cached_property
    def _contest(self) -> Contest:
        with self.run.lock:
            return self.run.learner.contest(self.g)

    @property
    def scores(self) -> np.ndarray:
        """(features,) the share of the residuals' squared size that each candidate explains."""
        return self._contest.gains / (self.g @ self.g or 1)

    def candidate(self, j: int) -> Weak | None:
        with self.run.lock:
            return self._contest.candidate(j) if self._contest.gains[j] > 0 else None

    def error_at(self, r: float) -> float:
        return min(self.run.model.family.error(self.y, add_multiple(self.before, r, self.h)), 1e300)

    def worked_table(self) -> pd.DataFrame:
        """Indexed by the row's number in the table, from 1."""
        columns = {"y": self.y, "before": self.before, "g": self.g, "h": self.h}
        table = pd.DataFrame({name: values[self.worked] for name, values in columns.items()})
        table["after"] = table.before + self.step * table.h
        return table.set_axis(self.run.data.positions[self.worked] + 1)


def constant_search(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Constants around r_0, and the training error of each."""
    model, y = run.model, run.data.y[: run.data.n_train]
    constants = model.start + np.linspace(-1, 1, 41) * (1 if model.family.raw_name else y.std())
    return constants, np.array([model.family.error(y, np.full(len(y), r)) for r in constants])
