"""Everyone in a round's contest: a weak learner's entrants for the single inputs, and the pairs so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from gbviz.boosting.families.family import Family
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings
from gbviz.boosting.terms.curves import line_entrants, spline_entrants
from gbviz.boosting.terms.least_squares import Fitter, LeastSquares
from gbviz.boosting.terms.sigmoids import sigmoid_entrants
from gbviz.boosting.terms.tree_growth import tree_entrants
from gbviz.boosting.terms.weak import Contest, Entrants, Follower, Shift, Weak

LEARNERS: dict[str, Callable[[Problem, Family, Settings], list[Entrants]]] = {
    "spline": spline_entrants,
    "linear": line_entrants,
    "logistic": sigmoid_entrants,
    "tree": tree_entrants,
}


@dataclass(frozen=True)
class Lineup:
    problem: Problem
    singles: list[Entrants]
    pairs: LeastSquares | None = None

    @classmethod
    def opening(cls, problem: Problem, family: Family, settings: Settings) -> Self:
        return cls(problem, LEARNERS[settings.learner](problem, family, settings))

    @property
    def groups(self) -> list[Entrants]:
        return [*self.singles, self.pairs] if self.pairs else self.singles

    def joined_by(self, newcomers: list[Fitter]) -> "Lineup":
        """A newcomer takes the place of an earlier, coarser entrant for the same term."""
        fitters = {
            (one.term, one.kind): one for one in [*(self.pairs.fitters if self.pairs else ()), *newcomers]
        }
        return Lineup(self.problem, self.singles, LeastSquares(self.problem, list(fitters.values())))

    def contest(self, g: np.ndarray) -> Contest:
        return _together([group.contest(g) for group in self.groups])

    def follower(self, earlier: "Followers | None" = None) -> "Followers":
        """Holds the contests of one run. Groups that were in an `earlier` lineup keep their running sums."""
        kept = earlier.by_group if earlier else {}
        return Followers({group: kept.get(group) or group.follower() for group in self.groups})


@dataclass(frozen=True)
class Followers:
    by_group: dict[Entrants, Follower]

    def __call__(self, g: np.ndarray, shift: Shift | None) -> Contest:
        return _together([follow(g, shift) for follow in self.by_group.values()])


def _together(contests: list[Contest]) -> Contest:
    if len(contests) == 1:
        return contests[0]

    def candidate(entrant: int) -> Weak:
        for contest in contests:
            if entrant < len(contest.terms):
                break
            entrant -= len(contest.terms)
        return contest.candidate(entrant)

    terms = [term for contest in contests for term in contest.terms]
    return Contest(terms, np.concatenate([contest.gains for contest in contests]), candidate)
