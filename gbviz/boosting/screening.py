"""Which pairs of inputs join the contest, judged on the run's own residuals."""

from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import betainc, ndtri

from gbviz import limits
from gbviz.boosting.families.family import Family
from gbviz.boosting.interactions import eighths, interactions
from gbviz.boosting.pair_detail import DETAILS, Surfaces
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.terms.bins import Sorted
from gbviz.boosting.terms.least_squares import Fitter, LeastSquares
from gbviz.boosting.terms.sides import Grain
from gbviz.boosting.terms.twins import Gap, find_twins, gap_fitter
from gbviz.boosting.terms.weak import Contest
from gbviz.boosting.threads import for_each_input

SCREEN_AT = (5, 10, 16, 26, 42, 67, 107, 171, 274, 438, 700, 1500, 3000, 6000)
MOST_GAPS = 10
AT_ONCE = 8
MOST_INPUTS = 40  # screened at a time: those that matter most on their own
MOST_ROWS = 30_000
FALSE_ALARM = 0.01  # the chance that one screening admits a pair when there is none
EASING = 4  # it grows as this power of the pairs found so far: a table that has several will have more
LAXEST = 0.3
LEAK = 0.25  # of the evidence for a single effect that is still to be learnt, discounted until
SEVERAL = 3  # this many pairs are found
CONTENDS = 0.08  # of the leading gain
EVIDENCE = (6, 12, 24)  # the z-scores at which a pair steps up through DETAILS
CROWD = 0.001  # the chance that noise alone makes a crowd of a given size


def _crowd(chances: np.ndarray) -> int:
    """How many pairs, none of them convincing alone, are together too many to be chance (Berk and Jones)."""
    least = np.sort(chances[chances * len(chances) > FALSE_ALARM]).clip(0, 1)
    counts = np.arange(1, len(least) + 1)
    unlikely = betainc(counts, len(least) - counts + 1, least) < CROWD
    return int(counts[unlikely & (counts <= AT_ONCE) & (counts > 1)].max(initial=0))


class Screen:
    """One run's record of what has joined."""

    def __init__(self, problem: Problem, family: Family, grain: Grain) -> None:
        self.problem, self.family, self._surfaces = problem, family, Surfaces(problem, grain)
        self.details: dict[Term, int] = {}  # the pairs so far, each with its place in DETAILS
        self.gaps: set[Term] = set()
        self.merits = np.zeros(len(problem.columns))
        self._prepared: dict[tuple[Term, int], Fitter] = {}
        self._groups: dict[int, np.ndarray] = {}

    def admit(self, m: int, g: np.ndarray, contest: Contest) -> list[Fitter]:
        """The entrants that join in round m, given its contest without them."""
        if self.problem.pairs is not None:
            return [self._surfaces.fitter(term, 1) for term in self.problem.pairs] if m == 1 else []
        if m != 1 and m not in SCREEN_AT:
            return []
        for term, gain in zip(contest.terms, contest.gains / (contest.gains.max() or 1), strict=True):
            self.merits[list(term)] += gain
        if m == 1 and contest.gains.max() > 0:
            return []
        gaps = self._gaps(g)
        details = self._interacting(g, [fitter.term for fitter in gaps])
        # A pair that is turned away often applies again, and preparing it is costly.
        self._prepared = {
            pair: self._prepared.get(pair) or self._surfaces.fitter(*pair) for pair in details.items()
        }
        newcomers = [*self._prepared.values(), *gaps]
        if newcomers:
            contends = LeastSquares(self.problem, newcomers).contest(g).gains > CONTENDS * contest.gains.max()
            newcomers = [fitter for fitter, joins in zip(newcomers, contends, strict=True) if joins]
        self.details |= {one.term: details[one.term] for one in newcomers if one.term in details}
        self.gaps |= {one.term for one in newcomers if one in gaps}
        return newcomers

    def _leading(self, count: int) -> list[int]:
        """An input that may only rise or fall is left out, so that its own curve shows all that it does."""
        ranked = np.argsort(-self.merits, kind="stable").tolist()
        return sorted([j for j in ranked if not self.problem.columns[j].direction][:count])

    def _interacting(self, g: np.ndarray, new_gaps: list[Term]) -> dict[Term, int]:
        """New pairs, and old ones that have more to give than their hats can hold, with their detail."""
        inputs, problem, rows = self._leading(MOST_INPUTS), self.problem, self._sample
        if len(inputs) < 2:
            return {}
        pairs, w = list(combinations(inputs, 2)), problem.weights[rows]
        groups = np.array(for_each_input(self._grouped, inputs, len(rows)))
        leak = LEAK if len(self.details) < SEVERAL else 0.0
        views = self.family.screened(problem.y.take(rows, axis=1), g.take(rows, axis=1), w)
        tests = np.array([interactions(groups, *view, w, leak) for view in views])
        chances, evidence = tests[:, 0].min(axis=0) * len(views), tests[:, 1].max(axis=0)
        # A gap that is still to be learnt would pass for an interaction of its two inputs.
        chances[[term in self.gaps or term in new_gaps for term in pairs]] = 1
        found: dict[Term, int] = {}
        crowd = _crowd(chances[[term not in self.details for term in pairs]])
        for at in np.lexsort((-evidence, chances)):
            term, count = pairs[at], len(self.details | found)
            bar = min(FALSE_ALARM * max(count, crowd, 1) ** EASING / len(pairs), LAXEST)
            if chances[at] > bar or len(found) == AT_ONCE:
                break
            detail = max(int(np.searchsorted(EVIDENCE, evidence[at])), self.details.get(term, -1) + 1)
            if detail < len(DETAILS) and (term in self.details or count < limits.PAIRS):
                found[term] = detail
        return found

    def _gaps(self, g: np.ndarray) -> list[Fitter]:
        problem, fitters = self.problem, []
        room = MOST_GAPS - len(self.gaps)
        rows, w = Rows(problem.x.take(self._sample, axis=1)), problem.weights[self._sample]
        for gap in self._twins if room > 0 else ():
            pulls = g.take(self._sample, axis=1) * gap.gap(rows)
            z = np.abs(pulls @ w) / np.sqrt(pulls**2 @ w + 1e-300)
            if gap.term not in self.gaps and z.max() > max(
                3.5, -ndtri(FALSE_ALARM / len(self._twins) / len(g))
            ):
                fitters.append(gap_fitter(problem, gap))
        return fitters[:room]

    @cached_property
    def _twins(self) -> list[Gap]:
        return find_twins(self.problem, self._leading(5 * MOST_INPUTS), self.family.lines_continue)

    @cached_property
    def _sample(self) -> np.ndarray:
        return np.sort(np.random.default_rng(0).permutation(len(self.problem.weights))[:MOST_ROWS])

    def _grouped(self, j: int) -> np.ndarray:
        if j not in self._groups:
            column = Sorted.of(self.problem.x[j, self._sample], self.problem.weights[self._sample])
            self._groups[j] = eighths(column, bool(self.problem.columns[j].levels))
        return self._groups[j]
