"""One round taken apart, on all training rows."""

import numpy as np
import pandas as pd

from gbviz.analysis.run import Run
from gbviz.boosting.kernels import add_multiple, weighted_products
from gbviz.boosting.problem import Rows
from gbviz.boosting.steps import easing
from gbviz.boosting.terms.weak import Weak

WORKED_ROWS = 5


class RoundDetail:
    """Round m >= 1, as (outputs, rows) arrays. For round 0, see `constant_search`."""

    def __init__(self, run: Run, m: int) -> None:
        self.run, self.m, self.family = run, m, run.model.family
        ensemble, rows = run.model.ensemble, run.trained
        self.weak, self.step = ensemble.learners[m - 1], ensemble.steps[m - 1]
        self.y, self.shares = rows.y, rows.weights / rows.size
        self.before = ensemble.score(rows.x, m - 1)
        self.g = self.family.gradient(self.y, self.before)
        self.h = self.weak.values(Rows(rows.x))
        self.r = self.family.line_search(self.y, self.before, self.h, self.g, self.shares)
        self.easing = easing(rows, self.family, run.model.settings.learning_rate, ensemble.errors[:m])
        self.contest = run.training.booster.contest(m, self.g)
        self.squares = weighted_products(rows.weights, self.g, self.g)[1]  # Σ g²
        self.scores = self.contest.gains / (self.squares or 1)  # the share of it that each entrant explains
        # The same rows every round, spread over the target's range.
        order = np.lexsort(self.y)
        self.worked = order[np.unique(np.linspace(0.05, 0.95, WORKED_ROWS) * len(order) // 1).astype(int)]

    @property
    def winner(self) -> int:
        """Among the contest's entrants, of which two may read the same inputs."""
        rivals = [k for k, term in enumerate(self.contest.terms) if term == self.weak.term]
        return next((k for k in rivals[:-1] if self.contest.candidate(k).kind == self.weak.kind), rivals[-1])

    def candidate(self, entrant: int) -> Weak | None:
        return self.contest.candidate(entrant) if self.scores[entrant] > 0 else None

    def error_at(self, r: float) -> float:
        return min(self.family.error(self.y, add_multiple(self.before, r, self.h), self.shares), 1e300)

    def worked_table(self) -> pd.DataFrame:
        """For the output in focus, indexed by the row's number in the file."""
        columns, data = {"y": self.y, "before": self.before, "g": self.g, "h": self.h}, self.run.data
        table = pd.DataFrame(
            {name: part[self.run.model.focus, self.worked] for name, part in columns.items()}
        )
        table["after"] = table.before + self.step * table.h
        return table.set_axis(self.run.file_rows[data.positions[data.trained][self.worked]])


def constant_search(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Constants around r_0 for the output in focus, and the training error of each."""
    model, y, shares = run.model, run.trained.y, run.trained.weights / run.trained.size
    f, errors = model.ensemble.start_for(len(shares)), []
    constants = f[model.focus, 0] + np.linspace(-1.5, 1.5, 41) * model.family.score_unit(y, shares)
    for constant in constants:
        f[model.focus] = constant
        errors.append(model.family.error(y, f, shares))
    return constants, np.array(errors)
