"""Terms of two inputs. What either input does alone is credited back to it, and the rest to the pair."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from gbviz.boosting.compiling import kernel
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.terms.basis import Basis
from gbviz.boosting.terms.least_squares import Fitter, gram
from gbviz.boosting.terms.records import index, numbers, require
from gbviz.boosting.terms.sides import Side
from gbviz.boosting.terms.smoother import from_prior
from gbviz.boosting.terms.weak import Design, OnBasis, Shape

MOST_FUNCTIONS = 64  # of a side, in a model file
APART = 0.02  # of the weight is spread as if the inputs were unrelated, so that twins share a margin evenly
SEEN = 0.25  # of the most rows that a shop has at any one hat of a trend


@dataclass(frozen=True, eq=False)
class Product:
    """Every function of one basis of hats or levels times every function of another."""

    first: Basis
    second: Basis
    average: np.ndarray  # (first.size, second.size) of each function in training

    @cached_property
    def margins(self) -> tuple[np.ndarray, np.ndarray]:
        """From a surface's coefficients to those of the two centred curves whose sum is nearest to it."""
        a, b = self.average.shape
        weights = (1 - APART) * self.average + APART * np.outer(self.first.average, self.second.average)
        additive = np.hstack([np.repeat(np.eye(a), b, axis=0), np.tile(np.eye(b), (a, 1))])
        weighted = additive.T * weights.ravel()
        nearest = np.linalg.solve(weighted @ additive + 1e-9 * np.eye(a + b), weighted)
        return nearest[:a] - self.first.average @ nearest[:a], nearest[a:] - self.second.average @ nearest[a:]

    def unseen(self, rows: Rows) -> np.ndarray:
        """The rows with a value that training never saw."""
        if self not in rows.located:
            a, b = (
                basis.located(rows)[0] >= len(basis.pieces.functions) for basis in (self.first, self.second)
            )
            rows.located[self] = np.flatnonzero(a | b)
        return rows.located[self]

    @cached_property
    def onward(self) -> tuple[np.ndarray, np.ndarray]:
        """With a trend for one side: from a surface's coefficients to those of two curves along the other.

        They are its values at the last date, and their rise over a look-back. For a shop that opened within
        that time it is the rise since then, shrunk by the share that it missed: openings are often slow.
        """
        is_first = bool(self.first.look_back)
        trend, mass = (self.first, self.average) if is_first else (self.second, self.average.T)
        dates, mass = trend.breaks, mass[: trend.own_size]
        opened = dates[np.argmax(mass >= SEEN * mass.max(axis=0), axis=0).clip(0, len(dates) - 2)]
        starts = np.maximum(opened, dates[-1] - trend.look_back)
        last = trend.dense(np.full(len(starts), dates[-1]))
        rises = (last - trend.dense(starts)) * (dates[-1] - starts) / trend.look_back
        spread = "tk,kf->tkf" if is_first else "tk,kf->ktf"
        last, rises = (
            np.einsum(spread, one, np.eye(len(starts))).reshape(-1, len(starts)) for one in (last, rises)
        )
        return last, rises

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        return {"product_of": [shared(self.first), shared(self.second)], "average": self.average.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], earlier: list[Any]) -> Self:
        first, second = (earlier[index(at, 0, len(earlier))] for at in record["product_of"])
        require(first.input < second.input and max(first.degree, second.degree) <= 1)
        require(not (first.look_back and second.look_back) and max(first.size, second.size) <= MOST_FUNCTIONS)
        average = numbers(record["average"], (first.size, second.size), 2)
        require(min(part.min() for part in (average, first.average, second.average)) >= -1e-12)
        require(all(side.degree == 1 and not side.period for side in (first, second) if side.look_back))
        return cls(first, second, average)


@dataclass(frozen=True, eq=False)
class Surface(OnBasis):
    product: Product
    coefficients: np.ndarray
    kind = "pair"

    @property
    def first(self) -> Basis:
        return self.product.first

    @property
    def second(self) -> Basis:
        return self.product.second

    @property
    def term(self) -> Term:  # type: ignore[override]
        return self.first.input, self.second.input

    @property
    def mean(self) -> np.ndarray:
        return self.coefficients @ self.product.average.ravel()

    @property
    def merges_by(self) -> object:
        return self.product

    def values(self, rows: Rows) -> np.ndarray:
        first, second = self.first, self.second
        sides = first.pieces.functions, *first.located(rows), second.pieces.functions, *second.located(rows)
        values = _bilinear(self.coefficients, second.size, *sides)
        if len(unseen := self.product.unseen(rows)):
            values[:, unseen] = self._additive(rows)[:, unseen]
            for trend, other in ((first, second), (second, first)):
                if trend.look_back and (future := rows.x[trend.input] > trend.breaks[-1]).any():
                    last, rise = (other.evaluate(self.coefficients @ to, rows) for to in self.product.onward)
                    values[:, future] = (last + trend.located(rows)[1] * rise)[:, future]
        return values

    def shares(self) -> dict[Term, float]:
        return {self.term: 1.0, self.term[:1]: 0.0, self.term[1:]: 0.0}

    def effect(self, term: Term, grid: Rows) -> np.ndarray:
        if len(term) == 2:
            return self.values(grid) - self._additive(grid)
        side = self.term.index(term[0])
        return (self.first, self.second)[side].evaluate(
            self.coefficients @ self.product.margins[side].T, grid
        )

    def without(self, hidden: np.ndarray, rows: Rows) -> np.ndarray:
        return self.mean[:, None] + sum(self.effect((j,), rows) for j in self.term if not hidden[j])

    def _additive(self, rows: Rows) -> np.ndarray:
        return self.mean[:, None] + sum(self.effect((j,), rows) for j in self.term)

    def design(self, rows: Rows) -> Design:
        a, b = (basis.design(basis.located(rows)) for basis in (self.first, self.second))
        return _product(a, b, self.second.size)

    def with_coefficients(self, coefficients: np.ndarray) -> Self:
        return type(self)(self.product, coefficients)

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        return {"basis": shared(self.product), "coefficients": self.coefficients.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        product = shape.bases[index(record["basis"], 0, len(shape.bases))]
        size = product.first.size * product.second.size
        return cls(product, numbers(record["coefficients"], (shape.outputs, size)))


def pair_fitter(problem: Problem, a: Side, b: Side, df: float, most: int) -> Fitter:
    """It combines the `most` smoothest surfaces."""
    across, sizes = len(b.bins.weights), (a.basis.size, b.basis.size)
    codes = a.bins.codes * np.uint16(across) + b.bins.codes
    weights = np.bincount(codes, problem.weights, len(a.bins.weights) * across)
    filled = np.flatnonzero(weights)  # a small table has far fewer rows than a fine grid has cells
    codes, weights = (np.cumsum(weights > 0) - 1).astype(np.uint16)[codes], weights[filled]
    at_cells = (
        Design(*(part[at] for part in side.design))
        for side, at in zip((a, b), np.divmod(filled, across), strict=True)
    )
    design = _product(next(at_cells), next(at_cells), sizes[1])
    products = gram(design, weights, sizes[0] * sizes[1])

    strengths = np.outer(*(np.square(side.shapes).sum(axis=0) for side in (a, b)))
    first, second = np.divmod(np.argsort(-strengths.ravel(), kind="stable")[:most], sizes[1])
    shapes = (a.shapes[:, None, first] * b.shapes[:, second]).reshape(len(products), -1)
    blank = Surface(
        Product(a.basis, b.basis, products.sum(axis=0).reshape(sizes) / problem.size), np.empty(0)
    )
    sides = tuple((side.basis.own_size, side.basis.size) for side in (a, b))
    return Fitter(blank, codes, weights, design, from_prior(products, shapes, df, most // 2), sides)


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
