"""Terms of two inputs: what they do together that neither does alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from gbviz.boosting.kernels import kernel
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.terms.basis import Basis
from gbviz.boosting.terms.bins import Bins, Sorted, make_bins
from gbviz.boosting.terms.curves import cycle_basis
from gbviz.boosting.terms.least_squares import Fitter, gram
from gbviz.boosting.terms.records import index, numbers, require
from gbviz.boosting.terms.smoother import from_prior
from gbviz.boosting.terms.weak import Design, OnBasis, Shape

CELLS_A_PIECE = 2
MOST_DIRECTIONS = 48
MOST_SHAPES = 120
REACH = 0.5
LINE = 0.0
PURE = True
MARGIN_RIDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Surface(OnBasis):
    """The tensor product of two bases of hats or levels. A value that training never saw gets 0."""

    first: Basis
    second: Basis
    coefficients: np.ndarray
    kind = "pair"

    @property
    def term(self) -> Term:  # type: ignore[override]
        return self.first.input, self.second.input

    @property
    def mean(self) -> np.ndarray:
        return np.zeros(len(self.coefficients))

    @property
    def merges_by(self) -> object:
        return self.first, self.second

    def values(self, rows: Rows) -> np.ndarray:
        first, second = self.first, self.second
        return _bilinear(
            self.coefficients,
            second.size,
            first.pieces.functions,
            *first.located(rows),
            second.pieces.functions,
            *second.located(rows),
        )

    def design(self, rows: Rows) -> Design:
        a, b = (basis.design(basis.located(rows)) for basis in (self.first, self.second))
        return _product(a, b, self.second.size)

    def with_coefficients(self, coefficients: np.ndarray) -> Self:
        return type(self)(self.first, self.second, coefficients)

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        return {
            "bases": [shared(self.first), shared(self.second)],
            "coefficients": self.coefficients.tolist(),
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        first, second = (shape.bases[index(at, 0, len(shape.bases))] for at in record["bases"])
        require(max(first.degree, second.degree) <= 1 and first.input < second.input)
        return cls(first, second, numbers(record["coefficients"], (shape.outputs, first.size * second.size)))


@dataclass(frozen=True, eq=False)
class Side:
    """One input as it enters pairs."""

    basis: Basis
    bins: Bins

    @classmethod
    def of(cls, problem: Problem, j: int, column: Sorted, functions: int) -> Self:
        """With at most this many hats, or levels."""
        basis, bins = (_level_side if problem.columns[j].levels else _number_side)(
            problem, j, column, functions
        )
        return cls(replace(basis, average=basis.dense(bins.centres) @ bins.weights / problem.size), bins)

    @cached_property
    def design(self) -> Design:
        return self.basis.design(self.basis.locate(self.bins.centres))

    @cached_property
    def shapes(self) -> "Shapes":
        """How its functions are expected to vary together: neighbours on a number are alike."""
        basis, covariance = self.basis, np.eye(self.basis.size)
        if basis.slots is None and basis.own_size > 1:
            places = np.arange(basis.own_size) / (basis.own_size - (0 if basis.period else 1))
            apart = np.abs(places[:, None] - places)
            apart = np.sin(np.pi * apart) if basis.period else apart
            covariance[: basis.own_size, : basis.own_size] = np.exp(-apart / REACH)
            if LINE and not basis.period:
                z = (basis.breaks - basis.breaks.mean()) / basis.breaks.std()
                covariance[: basis.own_size, : basis.own_size] += LINE * np.outer(z, z)
        variances, vectors = np.linalg.eigh(covariance)
        return Shapes(vectors, np.sqrt(variances.clip(0)))


class Shapes(NamedTuple):
    vectors: np.ndarray
    sizes: np.ndarray


TAIL = 0.0


def _level_side(problem: Problem, j: int, column: Sorted, functions: int) -> tuple[Basis, Bins]:
    """The commonest levels stand alone, and the others share the last function."""
    levels = problem.columns[j].levels
    common = np.sort(column.values[np.argsort(-column.weights, kind="stable")[: functions - 1]]).astype(int)
    slots = np.full(levels, min(len(common), levels - 1))
    slots[common] = np.arange(len(common))
    basis = Basis(j, has_missing=column.has_missing, slots=slots)
    codes, centres = basis.locate(problem.x[j])[0], np.append(np.unique(slots, return_index=True)[1], np.nan)
    return basis, Bins(codes, np.bincount(codes, problem.weights, len(centres)), centres, centres, centres)


def _number_side(problem: Problem, j: int, column: Sorted, functions: int) -> tuple[Basis, Bins]:
    if len(column.values) < 2:
        basis = Basis(j, np.array([0.0, 1.0]), 0, column.has_missing)
    elif period := problem.columns[j].period:
        basis = cycle_basis(j, period, functions, 1, column.has_missing)
    else:
        breaks = column.values if len(column.values) <= functions else _quantiles(column, functions)
        basis = Basis(j, np.concatenate([breaks[:1], breaks, breaks[-1:]]), 1, column.has_missing)
    cells, pieces = CELLS_A_PIECE * functions, len(basis.breaks) - 1
    edges = np.interp(np.arange(cells) / cells * pieces, np.arange(pieces + 1), basis.breaks)
    return basis, make_bins(column, problem.weights, cells, lambda: edges)


def _quantiles(column: Sorted, count: int) -> np.ndarray:
    """Where one value holds many rows, the hats that it would use up go to the distinct values instead."""
    by_rows = np.unique(column.at_shares(np.linspace(TAIL, 1 - TAIL, count)))
    spare = np.linspace(0, len(column.values) - 1, count - len(by_rows) + 2).round().astype(int)
    return np.union1d(by_rows, column.values[spare[1:-1] if len(by_rows) > 1 else spare])


def pair_fitter(problem: Problem, a: Side, b: Side, df: float) -> Fitter:
    """Its surfaces average 0 along both inputs on the training rows, so they hold no single effect."""
    across, sizes = len(b.bins.weights), (a.basis.size, b.basis.size)
    codes = a.bins.codes * np.uint16(across) + b.bins.codes
    cell_weights = np.bincount(codes, problem.weights, len(a.bins.weights) * across)
    rows, columns = np.divmod(np.arange(len(cell_weights)), across)
    design = _product(
        Design(*(part[rows] for part in a.design)), Design(*(part[columns] for part in b.design)), sizes[1]
    )
    design.heights[cell_weights == 0] = 0
    products = gram(design, cell_weights, sizes[0] * sizes[1])

    strengths = np.outer(a.shapes.sizes, b.shapes.sizes)
    first, second = np.divmod(np.argsort(-strengths.ravel(), kind="stable")[:MOST_SHAPES], sizes[1])
    shapes = (
        a.shapes.vectors[:, None, first] * b.shapes.vectors[:, second] * strengths[first, second]
    ).reshape(len(products), -1)
    margins = np.hstack(
        [np.repeat(np.eye(sizes[0]), sizes[1], axis=0), np.tile(np.eye(sizes[1]), (sizes[0], 1))]
    )
    if PURE:
        weighted = margins.T @ products
        ridge = MARGIN_RIDGE * problem.size / len(weighted) * np.eye(len(weighted))
        shapes -= margins @ np.linalg.solve(weighted @ margins + ridge, weighted @ shapes)
        shapes -= products.sum(axis=0) @ shapes / problem.size
    blank = Surface(a.basis, b.basis, np.empty(0))
    sides = tuple((side.basis.own_size, side.basis.size) for side in (a, b))
    return Fitter(
        blank, codes, cell_weights, design, from_prior(products, shapes, df, MOST_DIRECTIONS), sides
    )


def _product(a: Design, b: Design, second_size: int) -> Design:
    functions = a.functions[:, :, None] * np.uint32(second_size) + b.functions[:, None, :]
    heights = a.heights[:, :, None] * b.heights[:, None, :]
    return Design(functions.reshape(len(heights), -1), heights.reshape(len(heights), -1))


@kernel
def _bilinear(
    coefficients: np.ndarray,
    across: int,
    a_functions: np.ndarray,
    a_piece: np.ndarray,
    a_position: np.ndarray,
    b_functions: np.ndarray,
    b_piece: np.ndarray,
    b_position: np.ndarray,
) -> np.ndarray:
    """Tabulate each patch of the surface by its corners, then look the rows up."""
    values = np.empty((len(coefficients), len(a_piece)))
    patches = np.zeros((len(a_functions) + 2, len(b_functions) + 2, 4))
    for output in range(len(coefficients)):
        c = coefficients[output]
        for p in range(len(a_functions)):
            low, high = a_functions[p, 0] * across, a_functions[p, -1] * across
            for q in range(len(b_functions)):
                left, right, patch = b_functions[q, 0], b_functions[q, -1], patches[p, q]
                patch[0], patch[1] = c[low + left], c[low + right] - c[low + left]
                patch[2], patch[3] = c[high + left] - patch[0], c[high + right] - c[high + left] - patch[1]
        for i in range(len(a_piece)):
            a, b, s, t = a_piece[i], b_piece[i], a_position[i], b_position[i]
            values[output, i] = (
                patches[a, b, 0] + t * patches[a, b, 1] + s * (patches[a, b, 2] + t * patches[a, b, 3])
            )
    return values
