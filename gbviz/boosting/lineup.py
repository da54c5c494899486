"""Everyone in a round's contest: a weak learner's entrants for the single inputs, and the pairs so far."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, Self

import numpy as np

from gbviz.boosting.families.family import Family
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings
from gbviz.boosting.terms.curves import line_entrants, spline_entrants
from gbviz.boosting.terms.least_squares import Fitter, LeastSquares
from gbviz.boosting.terms.sides import Grain
from gbviz.boosting.terms.sigmoids import sigmoid_entrants
from gbviz.boosting.terms.tree_contest import tree_entrants
from gbviz.boosting.terms.weak import Contest, Entrants, Follower, Shift, Weak


class Learner(NamedTuple):
    entrants: Callable[[Problem, Family, Settings], list[Entrants]]  # for the single inputs
    grain: Callable[[Settings], Grain] | None  # of its pairs; None if it combines inputs by itself


LEARNERS = {
    "spline": Learner(spline_entrants, lambda settings: Grain(settings.knots + 2, min(settings.degree, 1))),
    "linear": Learner(line_entrants, lambda settings: Grain(2)),
    "logistic": Learner(sigmoid_entrants, lambda settings: Grain()),
    "tree": Learner(tree_entrants, None),
}
LOOSEN_AT = (200, 400)  # early rounds are stiff, so that noise finds no bends; late ones reach fine detail
LOOSENING = 4.0


@dataclass(frozen=True)
class Lineup:
    problem: Problem
    singles: list[Entrants]
    pairs: LeastSquares | None = None

    @classmethod
    def opening(cls, problem: Problem, family: Family, settings: Settings) -> Self:
        return cls(problem, LEARNERS[settings.learner].entrants(problem, family, settings))

    @property
    def groups(self) -> list[Entrants]:
        return [*self.singles, self.pairs] if self.pairs else self.singles

    def joined_by(self, newcomers: list[Fitter]) -> Lineup:
        """A newcomer takes the place of an earlier, coarser entrant for the same term."""
        earlier = self.pairs.as_loosened() if self.pairs else []
        fitters = {(one.term, one.kind): one for one in [*earlier, *newcomers]}
        return Lineup(self.problem, self.singles, LeastSquares(self.problem, list(fitters.values())))

    def loosened(self) -> Lineup:
        singles = [group.loosened(LOOSENING) for group in self.singles]
        return Lineup(self.problem, singles, self.pairs and self.pairs.loosened(LOOSENING))

    def contest(self, g: np.ndarray) -> Contest:
        return _together([group.contest(g) for group in self.groups])

    def follower(self, earlier: Followers | None = None) -> Followers:
        """Holds the contests of one run, going on from those of an `earlier` lineup."""
        pairs = zip_longest(self.groups, earlier.by_group if earlier else [])
        return Followers([group.follower(before) for group, before in pairs])


@dataclass(frozen=True)
class Followers:
    by_group: list[Follower]

    def __call__(self, g: np.ndarray, shift: Shift | None) -> Contest:
        return _together([follow(g, shift) for follow in self.by_group])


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
