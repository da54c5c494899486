"""The gap between two inputs that nearly repeat each other. One at a time, they would take ages to find it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.terms.basis import Basis
from gbviz.boosting.terms.bins import Sorted, fine_bins
from gbviz.boosting.terms.least_squares import Fitter
from gbviz.boosting.terms.records import index, number, numbers, require
from gbviz.boosting.terms.smoother import Smoother
from gbviz.boosting.terms.weak import Design, OnBasis, Shape


@dataclass(frozen=True, eq=False)
class Gap(OnBasis):
    """A multiple of (second - `slope` × first), centred. That is two straight lines, and no interaction."""

    first: Basis
    second: Basis
    slope: float
    coefficients: np.ndarray  # (outputs, 1)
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

    def gap(self, rows: Rows) -> np.ndarray:
        """(1, rows). Where either value is missing, so is the evidence of a gap."""
        known = ~np.isnan(rows.x[list(self.term)]).any(axis=0)
        return (self._line(self.first, rows) + self._line(self.second, rows)) * known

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
        known = ~np.isnan(rows.x[list(self.term)]).any(axis=0)
        return {term: part * known for term, part in super().credit(rows).items()}

    def design(self, rows: Rows) -> Design:
        return Design(np.zeros((len(rows), 1), np.uint32), np.ascontiguousarray(self.gap(rows).T))

    def with_coefficients(self, coefficients: np.ndarray) -> Self:
        return type(self)(self.first, self.second, self.slope, coefficients)

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        bases = [shared(self.first), shared(self.second)]
        return {"bases": bases, "slope": self.slope, "coefficients": self.coefficients.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        first, second = (shape.bases[index(at, 0, len(shape.bases))] for at in record["bases"])
        require(
            all(basis.size == len(basis.breaks) == 2 for basis in (first, second))
            and first.input < second.input
        )
        return cls(
            first, second, number(record["slope"]), numbers(record["coefficients"], (shape.outputs, 1))
        )


CLOSE = 0.9  # the correlation from which two inputs are twins
MOST_TWINS = 60


class Twins:
    """The pairs of plain, complete numeric inputs that nearly repeat each other."""

    def __init__(self, problem: Problem, inputs: list[int], lines_continue: bool) -> None:
        self.problem, self.lines_continue = problem, lines_continue
        self.inputs = [j for j in inputs if _is_plain(problem, j)]
        x, self.shares = problem.x[self.inputs], problem.weights / problem.size
        self.means = x @ self.shares
        self.scales = np.sqrt((x - self.means[:, None]) ** 2 @ self.shares)

    @cached_property
    def _correlations(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        z = (self.problem.x[self.inputs] - self.means[:, None]) / self.scales[:, None]
        matrix = (z * self.shares) @ z.T
        a, b = np.nonzero(np.triu((np.abs(matrix) > CLOSE) & (np.abs(matrix) < 1 - 1e-9), 1))
        closest = np.argsort(-np.abs(matrix[a, b]), kind="stable")[:MOST_TWINS]
        return a[closest], b[closest], matrix[a, b][closest]

    @cached_property
    def blanks(self) -> list[Gap]:
        return [
            Gap(self._basis(a), self._basis(b), float(r * self.scales[b] / self.scales[a]), np.empty(0))
            for a, b, r in zip(*self._correlations, strict=True)
        ]

    def _basis(self, k: int) -> Basis:
        x = self.problem.x[self.inputs[k]]
        low, high = x.min(), x.max()
        share = (self.means[k] - low) / (high - low)
        knots = np.array([low, low, high, high])
        return Basis(
            self.inputs[k], knots, 1, False, self.lines_continue, average=np.array([1 - share, share])
        )


def gap_fitter(problem: Problem, blank: Gap, gaps: np.ndarray) -> Fitter:
    bins = fine_bins(Sorted.of(gaps, problem.weights), problem.weights)
    heights = np.nan_to_num(bins.centres)
    design = Design(np.zeros((len(heights), 1), np.uint32), heights[:, None])
    smoother = Smoother(np.array([[(bins.weights @ heights**2) ** -0.5]]), np.ones(1))
    return Fitter(blank, bins.codes, bins.weights, design, smoother, ())


def _is_plain(problem: Problem, j: int) -> bool:
    about, x = problem.columns[j], problem.x[j]
    return not (about.levels or about.period or about.trend_span) and bool(x.min() < x.max())
