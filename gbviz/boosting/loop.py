"""The boosting loop."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gbviz.boosting.ensemble import Ensemble
from gbviz.boosting.families.family import Family
from gbviz.boosting.lineup import LEARNERS, LOOSEN_AT, Lineup
from gbviz.boosting.problem import Problem, Rows
from gbviz.boosting.screening import Screen
from gbviz.boosting.settings import Settings
from gbviz.boosting.steps import step_rule
from gbviz.boosting.terms.weak import Contest, Shift, Weak

DIVERGED = 1e6  # times the starting error
NO_DESCENT = "no learner could lower the training error any further"
OVERSHOT = "the steps were so large that the error ran away; lower the learning rate"


class Round(NamedTuple):
    """The arrays are (outputs, training rows)."""

    weak: Weak
    step: float
    g: np.ndarray
    h: np.ndarray
    f: np.ndarray


class Booster:
    """One run. `ensemble` grows by a round for each item taken from `rounds()`."""

    def __init__(self, problem: Problem, family: Family, settings: Settings) -> None:
        self.problem, self.family, self.settings = problem, family, settings
        self.shares = problem.weights / problem.size
        self.ensemble = Ensemble(family.best_constant(problem.y, problem.weights))
        self.ensemble.errors.append(
            family.error(problem.y, self.ensemble.start_for(len(self.shares)), self.shares)
        )
        self.lineups = {1: Lineup.opening(problem, family, settings)}  # by the first round that each plays

    def rounds(self) -> Iterator[Round]:
        problem, family, ensemble = self.problem, self.family, self.ensemble
        y, rows, lineup = problem.y, Rows(problem.x), self.lineups[1]
        step_along, grain = step_rule(problem, family, self.settings), LEARNERS[self.settings.learner].grain
        screen = grain and Screen(problem, family, grain(self.settings))
        f, hold_contest, shift = ensemble.start_for(len(rows)), lineup.follower(), None
        g = family.gradient(y, f)
        for m in range(1, self.settings.rounds + 1):
            if m in LOOSEN_AT:
                lineup = self.lineups[m] = lineup.loosened()
                hold_contest = lineup.follower(hold_contest)
            contest = hold_contest(g, shift)
            if screen and (newcomers := screen.admit(m, g, contest)):
                lineup = self.lineups[m] = lineup.joined_by(newcomers)
                hold_contest = lineup.follower(hold_contest)
                contest = hold_contest(g, None)
            for entrant in _best_first(contest.gains):
                weak, h = contest.tried(entrant, rows)
                if step := step_along(ensemble.errors, f, h, g):
                    break
            else:
                ensemble.stopped = NO_DESCENT
                return
            f, next_g, error = family.after_step(y, f, step, h, self.shares)
            if not error <= DIVERGED * ensemble.errors[0]:
                ensemble.stopped = OVERSHOT
                return
            shift = Shift(weak, step, rows, h) if family.linear_residuals else None
            ensemble.add(weak, step, error)
            yield Round(weak, step, g, h, f)
            g = next_g

    def contest(self, m: int, g: np.ndarray) -> Contest:
        """Round m's contest again, on its residuals g. It changes nothing, so it is safe during a fit."""
        return self.lineups[max(first for first in list(self.lineups) if first <= m)].contest(g)


def _best_first(gains: np.ndarray) -> Iterator[int]:
    """The entrants whose candidates explain anything. Runners-up are ranked only if asked for."""
    if gains[winner := int(gains.argmax())] > 0:
        yield winner
        yield from (int(j) for j in np.argsort(-gains, kind="stable")[1:] if gains[j] > 0)
