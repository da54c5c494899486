"""The gap between two inputs that nearly repeat each other. Taking turns, they are slow to find it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gbviz.boosting.problem import Problem, Rows, Term, weighted_quantile
from gbviz.boosting.terms.basis import Basis
from gbviz.boosting.terms.bins import Sorted, fine_bins
from gbviz.boosting.terms.least_squares import Fitter
from gbviz.boosting.terms.records import index, number, numbers, require
from gbviz.boosting.terms.smoother import Smoother
from gbviz.boosting.terms.weak import Design, OnBasis, Shape

CLOSE = 0.9  # the correlation from which two inputs are twins
SAME = 0.99999  # and from which they differ by no more than rounding
MOST_TWINS = 60
TAIL = 0.01  # of the rows at each end


@dataclass(frozen=True, eq=False)
class Gap(OnBasis):
    """A multiple of (second - `slope` × first), centred. That is two straight lines, and no interaction."""

    first: Basis
    second: Basis
    slope: float
    coefficients: np.ndarray  # (outputs, 1)
    bounds: tuple[float, float] | None = None  # that the gap is held within, where lines do not continue
    kind = "gap"

    @property
    def term(self) -> Term:  # type: ignore[override]
        return self.first.input, self.second.input

    @property
    def mean(self) -> np.ndarray:
        return np.zeros(len(self.coefficients))

    @property
    def merges_by(self) -> object:
        return self.first, self.second

    def _line(self, basis: Basis, rows: Rows) -> np.ndarray:
        """(1, rows) one input's centred part of the gap."""
        ends = (basis.breaks - basis.breaks @ basis.average) * (-self.slope if basis is self.first else 1)
        return basis.evaluate(ends[None], rows)

    def _lines(self, rows: Rows) -> np.ndarray:
        return self._line(self.first, rows) + self._line(self.second, rows)

    def _known(self, rows: Rows) -> np.ndarray:
        return ~np.isnan(rows.x[list(self.term)]).any(axis=0)

    def _bounded(self, gap: np.ndarray) -> np.ndarray:
        return gap.clip(*self.bounds) if self.bounds else gap

    def gap(self, rows: Rows) -> np.ndarray:
        """(1, rows). Where either value is missing, so is the evidence of a gap."""
        return self._bounded(self._lines(rows) * self._known(rows))

    def values(self, rows: Rows) -> np.ndarray:
        return self.coefficients * self.gap(rows)

    def name(self, inputs: Sequence[str]) -> str:
        return f"{inputs[self.second.input]} against {inputs[self.first.input]}"

    def shares(self) -> dict[Term, float]:
        return {(j,): 0.5 for j in self.term}

    def effect(self, term: Term, grid: Rows) -> np.ndarray:
        return self.coefficients * self._line(
            self.first if term[0] == self.first.input else self.second, grid
        )

    def credit(self, rows: Rows) -> dict[Term, np.ndarray]:
        lines, known = self._lines(rows), self._known(rows)
        kept = np.divide(self._bounded(lines * known), lines, out=1.0 * known[None], where=lines != 0)
        return {term: part * kept for term, part in super().credit(rows).items()}

    def design(self, rows: Rows) -> Design:
        return Design(np.zeros((len(rows), 1), np.uint32), np.ascontiguousarray(self.gap(rows).T))

    def with_coefficients(self, coefficients: np.ndarray) -> Self:
        return type(self)(self.first, self.second, self.slope, coefficients, self.bounds)

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        return {
            "bases": [shared(self.first), shared(self.second)],
            "slope": self.slope,
            "bounds": self.bounds,
            "coefficients": self.coefficients.tolist(),
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        first, second = (shape.bases[index(at, 0, len(shape.bases))] for at in record["bases"])
        require(
            all(basis.size == len(basis.breaks) == 2 for basis in (first, second))
            and first.input < second.input
        )
        coefficients, bounds = numbers(record["coefficients"], (shape.outputs, 1)), record["bounds"]
        bounds = None if bounds is None else tuple(numbers(bounds, (2,)))
        return cls(first, second, number(record["slope"]), coefficients, bounds)


def find_twins(problem: Problem, inputs: list[int], lines_continue: bool) -> list[Gap]:
    """The closest pairs among those inputs that are plain numbers without gaps."""
    inputs, shares = [j for j in inputs if _is_plain(problem, j)], problem.weights / problem.size
    z = problem.x[inputs]
    lows, highs, means = z.min(axis=1), z.max(axis=1), z @ shares
    z -= means[:, None]
    scales = np.sqrt(z**2 @ shares)
    z *= np.sqrt(shares) / scales[:, None]
    correlations = z @ z.T
    a, b = np.nonzero(np.triu((np.abs(correlations) > CLOSE) & (np.abs(correlations) < SAME), 1))
    closest = np.argsort(-np.abs(correlations[a, b]), kind="stable")[:MOST_TWINS]

    def line(k: int) -> Basis:
        share, knots = (means[k] - lows[k]) / (highs[k] - lows[k]), np.repeat([lows[k], highs[k]], 2)
        return Basis(inputs[k], knots, 1, False, lines_continue, average=np.array([1 - share, share]))

    return [
        Gap(line(k), line(other), float(correlations[k, other] * scales[other] / scales[k]), np.empty(0))
        for k, other in zip(a[closest], b[closest], strict=True)
    ]


def gap_fitter(problem: Problem, blank: Gap) -> Fitter:
    rows = Rows(problem.x)
    if not blank.first.extrapolates:  # or one odd row could be predicted at many times the largest target
        gaps = blank.gap(rows)[0]
        low, high = weighted_quantile(gaps, problem.weights, [TAIL, 1 - TAIL])
        blank = replace(blank, bounds=(float(low), float(high))) if low < high else blank
    bins = fine_bins(Sorted.of(blank.gap(rows)[0], problem.weights), problem.weights)
    heights = np.nan_to_num(bins.centres)
    design = Design(np.zeros((len(heights), 1), np.uint32), heights[:, None])
    smoother = Smoother(np.array([[(bins.weights @ heights**2 + 1e-300) ** -0.5]]), np.ones(1))
    return Fitter(blank, bins.codes, bins.weights, design, smoother, ())


def _is_plain(problem: Problem, j: int) -> bool:
    about, x = problem.columns[j], problem.x[j]
    return not (about.levels or about.period or about.trend_span) and bool(x.max() - x.min() > 1e-100)
