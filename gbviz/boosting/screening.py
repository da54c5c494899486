"""Which pairs of inputs join the contest, judged on the run's own residuals."""

from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import chdtrc, ndtri

from gbviz.boosting.families.family import Family
from gbviz.boosting.kernels import kernel
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.terms.bins import Sorted
from gbviz.boosting.terms.least_squares import Fitter, LeastSquares
from gbviz.boosting.terms.pairs import Side, pair_fitter
from gbviz.boosting.terms.twins import Twins, gap_fitter
from gbviz.boosting.terms.weak import Contest

FIRST = 10
GROWTH = 1.6
MOST_PAIRS = 30
AT_ONCE = 8
MOST_INPUTS = 40  # screened at a time: those that matter most on their own
MOST_ROWS = 40_000
FALSE_ALARM = 0.02  # the chance that one screening admits a first pair when there is none
EASING = 2.0
LAXEST = 0.01
CONTENDS = 0.3
SIDE = 9  # a table's rows: eight groups of values, and missing ones
DF = 1.0
DF_POWER = 0.5
FUNCTIONS = (6, 10, 16)
EVIDENCE = (6, 12)
GAPS = True
GAP_Z = 3.0


class Screen:
    def __init__(self, problem: Problem, family: Family) -> None:
        self.problem, self.family = problem, family
        self.named = problem.pairs or ()
        self.next_round = FIRST if problem.pairs is None else 0
        self.admitted: dict[Term, int] = {}  # each with its number of functions a side
        self.gaps: set[Term] = set()
        self.merits = np.zeros(len(problem.columns))
        self._columns: dict[int, Sorted] = {}
        self._sides: dict[tuple[int, int], Side] = {}
        self._groups: dict[int, np.ndarray] = {}
        rows = len(problem.weights)
        self.sample = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_ROWS])

    def admit(self, m: int, g: np.ndarray, contest: Contest) -> list[Fitter]:
        """The pairs that join in round m, whose contest so far is given."""
        if m == 1:
            self._note_merits(contest)
            return [self._fitter(term, EVIDENCE[0]) for term in self.named]
        if m != self.next_round:
            return []
        self.next_round = round(m * GROWTH)
        self._note_merits(contest)
        free = [
            j
            for j in np.argsort(-self.merits, kind="stable").tolist()
            if not self.problem.columns[j].direction
        ]
        inputs = sorted(free[:MOST_INPUTS])
        newcomers = [*self._pairs(inputs, g), *self._gaps(inputs, g)]
        if not newcomers:
            return []
        # Single effects that are still to be learnt leak into the tables, but only a fraction of them does.
        gains = LeastSquares(self.problem, newcomers).contest(g).gains
        newcomers = [
            one for one, gain in zip(newcomers, gains, strict=True) if gain > CONTENDS * contest.gains.max()
        ]
        for fitter in newcomers:
            if fitter.sides:
                self.admitted[fitter.term] = self._asked[fitter.term]
            else:
                self.gaps.add(fitter.term)
        return newcomers

    def _note_merits(self, contest: Contest) -> None:
        for term, gain in zip(contest.terms, contest.gains / (contest.gains.max() or 1), strict=True):
            self.merits[list(term)] += gain

    def _pairs(self, inputs: list[int], g: np.ndarray) -> list[Fitter]:
        self._asked = {}
        pairs = list(combinations(inputs, 2))
        if not pairs:
            return []
        problem, rows = self.problem, self.sample
        w, residuals = problem.weights[rows], g[:, rows]
        curvature = self.family.curvature(problem.y[:, rows], residuals)
        fields = np.stack([w * residuals, w * curvature, w * residuals**2], axis=-1)
        groups = np.array([self._grouped(j) for j in inputs])
        squares, freedom = _interactions(groups, fields, w.sum())
        if len(g) > 1:
            squares, freedom = (part * (len(g) - 1) / len(g) for part in (squares, freedom))
        chances = np.where(freedom > 0, chdtrc(np.maximum(freedom, 0.1), squares), 1).min(axis=1) * 3
        evidence = (np.sqrt(2 * squares) - np.sqrt(2 * freedom)).max(axis=1)
        fitters: list[Fitter] = []
        count = len(self.admitted)
        for at in np.lexsort((-evidence, chances)):
            term = pairs[at]
            if (
                chances[at] > min(FALSE_ALARM * (1 + count) ** EASING / len(pairs), max(LAXEST, 0))
                or len(fitters) == AT_ONCE
            ):
                break
            functions = FUNCTIONS[np.searchsorted(EVIDENCE, evidence[at])]
            if term in self.admitted:
                functions = max(
                    functions, FUNCTIONS[min(FUNCTIONS.index(self.admitted[term]) + 1, len(FUNCTIONS) - 1)]
                )
            if functions > self.admitted.get(term, 0) and (term in self.admitted or count < MOST_PAIRS):
                count += term not in self.admitted
                self._asked[term] = functions
                fitters.append(self._fitter(term, functions))
        return fitters

    def _gaps(self, inputs: list[int], g: np.ndarray) -> list[Fitter]:
        if not GAPS:
            return []
        fitters, w = [], self.problem.weights
        for blank, gaps in self._twins:
            pulls = g * gaps
            if blank.term not in self.gaps and len(self.gaps) + len(fitters) < 10:
                z = np.abs(pulls @ w) / np.sqrt(pulls**2 @ w + 1e-300)
                if z.max() > max(GAP_Z, -ndtri(FALSE_ALARM / len(self._twins) / len(g))):
                    fitters.append(gap_fitter(self.problem, blank, gaps))
        return fitters

    @cached_property
    def _twins(self) -> list:
        free = [
            j
            for j in np.argsort(-self.merits, kind="stable").tolist()
            if not self.problem.columns[j].direction
        ]
        twins = Twins(self.problem, sorted(free[:200]), self.family.lines_continue)
        return [(blank, blank.gap(Rows(self.problem.x))[0]) for blank in twins.blanks]

    def _fitter(self, term: Term, functions: int) -> Fitter:
        a, b = (self._side(j, functions) for j in term)
        # Beside an input of few values there is room for more detail.
        if a.basis.size <= functions // 2:
            b = self._side(term[1], 2 * functions)
        elif b.basis.size <= functions // 2:
            a = self._side(term[0], 2 * functions)
        df = DF * 6 * (self.problem.size / 2500) ** DF_POWER
        return pair_fitter(self.problem, a, b, float(np.clip(df, 1.5, 24)))

    def _column(self, j: int) -> Sorted:
        if j not in self._columns:
            self._columns[j] = Sorted.of(self.problem.x[j], self.problem.weights)
        return self._columns[j]

    def _side(self, j: int, functions: int) -> Side:
        if (j, functions) not in self._sides:
            self._sides[j, functions] = Side.of(self.problem, j, self._column(j), functions)
        return self._sides[j, functions]

    def _grouped(self, j: int) -> np.ndarray:
        """(sample,) each row's eighth of the input's values, or its level among the commonest."""
        if j not in self._groups:
            column = Sorted.of(self.problem.x[j, self.sample], self.problem.weights[self.sample])
            if self.problem.columns[j].levels:
                ranks = np.argsort(np.argsort(-column.weights, kind="stable")).clip(0, 7)
                groups = np.array([0, 4, 2, 6, 5, 1, 7, 3])[
                    ranks
                ]  # so that merging keeps the commonest apart
            else:
                groups = (
                    8 * (np.cumsum(column.weights) - column.weights / 2) / (column.weights.sum() or 1) + 1e-9
                )
            self._groups[j] = np.append(groups, 8).astype(np.uint8)[column.ranks]
        return self._groups[j]


PULL, CURVATURE, NOISE = range(3)  # a table's fields: sums of g, of the loss's curvature and of g²
PRIOR = 4.0


@kernel
def _interactions(groups: np.ndarray, fields: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """(pairs, 3) a chi-squared statistic and its degrees of freedom, on tables of 8, 4 and 2 groups a side."""
    inputs = len(groups)
    squares, freedom = np.zeros((inputs * (inputs - 1) // 2, 3)), np.zeros((inputs * (inputs - 1) // 2, 3))
    for own in fields:
        typical = own[:, CURVATURE].sum() / size, own[:, NOISE].sum() / size
        pair = 0
        for a in range(inputs):
            for b in range(a + 1, inputs):
                table = np.zeros((SIDE, SIDE, 3))
                for i in range(len(own)):
                    for field in range(3):
                        table[groups[a, i], groups[b, i], field] += own[i, field]
                for halvings in range(3):
                    square, free = _beyond_margins(table, *typical)
                    squares[pair, halvings] += square
                    freedom[pair, halvings] += free
                    table = _halved(table)
                pair += 1
    return squares, freedom


@kernel
def _halved(table: np.ndarray) -> np.ndarray:
    side = len(table) // 2 + 1
    merged = np.zeros((side, side, 3))
    for a in range(len(table)):
        for b in range(len(table)):
            for field in range(3):
                merged[a // 2, b // 2, field] += table[a, b, field]
    return merged


@kernel
def _beyond_margins(table: np.ndarray, curvature: float, noise: float) -> tuple[float, float]:
    """A score test: how far the cells' best moves in F are from a row's part plus a column's part."""
    side = len(table)
    moves, precisions, cells = np.zeros((side, side)), np.zeros((side, side)), 0
    for a in range(side):
        for b in range(side):
            own = table[a, b, CURVATURE]
            if own > 1e-9 * curvature and noise > 0:
                # A cell of few rows knows little of its own noise, so it borrows from the whole.
                dispersion = (table[a, b, NOISE] + PRIOR * noise) / (own + PRIOR * curvature)
                moves[a, b], precisions[a, b] = table[a, b, PULL] / own, own / dispersion
                cells += 1
    margins = 0
    for sweep in range(16):
        for a in range(side):
            total = weight = 0.0
            for b in range(side):
                total, weight = total + precisions[a, b] * moves[a, b], weight + precisions[a, b]
            margins += sweep < 2 and weight > 0
            for b in range(side if weight > 0 else 0):
                moves[a, b] -= total / weight
        moves, precisions = moves.T.copy(), precisions.T.copy()
    square = 0.0
    for a in range(side):
        for b in range(side):
            square += precisions[a, b] * moves[a, b] ** 2
    return (square, cells - margins + 1.0) if cells >= margins > 0 else (0.0, 0.0)
