"""The contest between terms that are fitted to the residuals by least squares on a basis."""

from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import isotonic_regression

from gbviz.boosting.compiling import kernel
from gbviz.boosting.problem import Problem, Term
from gbviz.boosting.terms.bins import add_by_bin, sums_by_bin
from gbviz.boosting.terms.bundles import bundled, hand_on
from gbviz.boosting.terms.smoother import Smoother
from gbviz.boosting.terms.smoothers import Smoothers
from gbviz.boosting.terms.weak import FRESH_SUMS_EVERY, Contest, Design, Entrants, Follower, OnBasis, Shift

CROSS_PRODUCT_BYTES = 100 * 2**20
WINS_AHEAD = 3  # a term is expected to win this many times as often as it has so far


@dataclass(frozen=True, eq=False)
class Fitter:
    """One term, prepared for a problem. Its rows are grouped in cells, within which its basis is constant."""

    blank: OnBasis  # the term's learner, for any coefficients
    codes: np.ndarray  # (rows,) each row's cell
    cell_weights: np.ndarray
    design: Design  # at the cells
    smoother: Smoother
    sides: tuple[tuple[int, int], ...]  # for each input, its functions in rising order and all its functions
    from_sums: Callable[[np.ndarray], np.ndarray] | None = None  # coefficients in place of the smoother's

    @property
    def term(self) -> Term:
        return self.blank.term

    @property
    def kind(self) -> str:
        return self.blank.kind

    @property
    def size(self) -> int:
        return self.smoother.directions.shape[-1]

    @cached_property
    def gram(self) -> np.ndarray:
        return gram(self.design, self.cell_weights, self.size)

    @cached_property
    def runs(self) -> tuple[np.ndarray, ...]:
        """Each stretch of cells on which a function is non-zero: the function, its first cell, its length.

        Then the heights along all of them. Sums over stretches use SIMD, which scattered cells cannot.
        """
        starts, cells, heights = _by_function(*self.design, self.size)
        functions, cells = np.repeat(np.arange(self.size), np.diff(starts)), cells.astype(int)
        firsts = np.flatnonzero((np.diff(functions, prepend=-1) != 0) | (np.diff(cells, prepend=-1) != 1))
        return functions[firsts], cells[firsts], np.diff(firsts, append=len(cells)), heights


class LeastSquares(Entrants):
    def __init__(self, problem: Problem, fitters: list[Fitter], loosens: bool = True) -> None:
        self.loosens = loosens
        self.problem, self.fitters, self.terms = problem, fitters, [fitter.term for fitter in fitters]
        offsets = np.cumsum([0, *(len(fitter.cell_weights) for fitter in fitters)])
        self.bundles = bundled([fitter.codes for fitter in fitters], offsets)
        self.starts = np.cumsum([0, *(fitter.size for fitter in fitters)])
        functions, cells, lengths, heights = zip(*(fitter.runs for fitter in fitters), strict=True)
        self.runs = (
            np.concatenate([own + start for own, start in zip(functions, self.starts, strict=False)]).astype(
                np.uint32
            ),
            np.concatenate([own + offset for own, offset in zip(cells, offsets, strict=False)]).astype(
                np.uint32
            ),
            np.concatenate(lengths).astype(np.uint32),
            np.concatenate(heights),
        )
        self.smoothers = Smoothers.of([fitter.smoother for fitter in fitters])
        self.monotone = [
            k for k, term in enumerate(self.terms) if any(problem.columns[j].direction for j in term)
        ]

    def contest(self, g: np.ndarray) -> Contest:
        return self.contest_from(self.basis_sums(g))

    def loosened(self, factor: float) -> LeastSquares:
        looser = copy(self)
        if self.loosens:
            looser.smoothers = self.smoothers.loosened(factor)
        return looser

    def as_loosened(self) -> list[Fitter]:
        """The fitters, with the penalties that they have now. Unchanged ones keep what they have cached."""
        return [
            one
            if np.array_equal(kept, one.smoother.kept)
            else replace(one, smoother=one.smoother._replace(kept=kept))
            for one, kept in zip(self.fitters, self.smoothers.kept_by_term(), strict=True)
        ]

    def follower(self, earlier: Follower | None) -> Follower:
        if isinstance(earlier, RunningSums) and earlier.entrants.bundles is self.bundles:
            earlier.entrants = self
            return earlier
        return RunningSums(self)

    def basis_sums(self, g: np.ndarray) -> np.ndarray:
        """(outputs, all sizes) B'Wg for the bases of all terms, end to end."""
        return _basis_sums(*self.bundles, *self.runs, self.starts[-1], self.problem.weighted(g))

    def contest_from(self, sums: np.ndarray) -> Contest:
        (z, gains), held = self.smoothers.gains(sums), {}
        for k in self.monotone:
            fitter, own = self.fitters[k], sums[:, self.starts[k] : self.starts[k + 1]]
            held[k] = _made_monotone(self.smoothers.coefficients(k, z), fitter, self.problem)
            gains[k] = np.sum(held[k] * (2 * own - held[k] @ fitter.gram))

        def candidate(k: int) -> OnBasis:
            fitter = self.fitters[k]
            if fitter.from_sums:
                own = sums[:, self.starts[k] : self.starts[k + 1]]
                return fitter.blank.with_coefficients(fitter.from_sums(own))
            return fitter.blank.with_coefficients(held[k] if k in held else self.smoothers.coefficients(k, z))

        return Contest(self.terms, gains, candidate)


class RunningSums:
    """One run's B'Wg. Where g is linear in F, a winner's cross-products update it without the rows."""

    def __init__(self, entrants: LeastSquares) -> None:
        self.entrants, self.sums, self.shifts = entrants, np.empty((0, 0)), 0
        self.wins: Counter[object] = Counter()
        self.cross_products: dict[object, np.ndarray] = {}
        self.room = CROSS_PRODUCT_BYTES

    def __call__(self, g: np.ndarray, shift: Shift | None) -> Contest:
        shifted = self._shifted(shift) if shift else None
        self.sums = self.entrants.basis_sums(g) if shifted is None else shifted
        return self.entrants.contest_from(self.sums)

    def _shifted(self, shift: Shift) -> np.ndarray | None:
        weak, entrants = shift.weak, self.entrants
        if not (isinstance(weak, OnBasis) and self.sums.size):
            return None
        self.shifts += 1
        if (products := self.cross_products.get(key := weak.merges_by)) is None:
            self.wins[key] += 1
            if not self._pays(size := weak.coefficients.shape[1], self.wins[key]):
                return None
            design = _by_function(*weak.design(shift.rows), size)
            products = self.cross_products[key] = _cross_products(
                *entrants.bundles,
                *entrants.runs,
                entrants.starts[-1],
                *design,
                entrants.problem.weights,
            )
            self.room -= products.nbytes
        if self.shifts % FRESH_SUMS_EVERY == 0:
            return None
        return _less_product(self.sums, products, weak.coefficients, shift.step)

    def _pays(self, size: int, wins: int) -> bool:
        """Whether cross-products with a basis of this size are likely to pay for themselves."""
        entrants = self.entrants
        by_rows, by_cells = 3 * entrants.bundles.codes.size, len(entrants.runs[-1])  # in multiplications
        saved, cost = by_rows + by_cells - size * self.sums.size, 6 * by_rows + size * by_cells
        return WINS_AHEAD * wins * saved >= cost and 8 * size * self.sums.size <= self.room


def _made_monotone(coefficients: np.ndarray, fitter: Fitter, problem: Problem) -> np.ndarray:
    """The nearest coefficients that only rise or only fall where they must, as their B-splines then do."""
    shape = [size for _, size in fitter.sides]
    result, mass = coefficients.reshape(-1, *shape).copy(), fitter.gram.sum(axis=0).reshape(shape)
    for axis, (j, (ordered, _)) in enumerate(zip(fitter.term, fitter.sides, strict=True)):
        # The same weights for every line, so that mending one direction cannot spoil the other.
        weights = (
            np.moveaxis(mass, axis, 0).reshape(shape[axis], -1).sum(axis=1)[:ordered] + 1e-9 * mass.sum()
        )
        for output, direction in enumerate(problem.columns[j].direction):
            for line in np.atleast_2d(np.moveaxis(result[output], axis, -1)):
                line[:ordered] = isotonic_regression(
                    line[:ordered], weights=weights, increasing=direction > 0
                ).x
    return result.reshape(coefficients.shape)


def gram(design: Design, weights: np.ndarray, size: int) -> np.ndarray:
    """(size, size) B'WB."""
    return _gram(*design, weights, size)


@kernel
def _gram(functions: np.ndarray, heights: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    total = np.zeros((size, size))
    for i in range(len(weights)):
        for a in range(functions.shape[1]):
            for b in range(functions.shape[1]):
                total[functions[i, a], functions[i, b]] += weights[i] * heights[i, a] * heights[i, b]
    return total


@kernel
def _by_function(
    functions: np.ndarray, heights: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A design's non-zero entries by function and then point: where each function's start, then their
    points and heights."""
    width, functions, heights = np.uint64(functions.shape[1]), functions.ravel(), heights.ravel()
    starts = np.zeros(size + 1, np.uint32)
    for k in range(len(functions)):
        starts[1:][functions[k]] += heights[k] != 0
    for function in range(size):
        starts[function + 1] += starts[function]
    places, points, values = starts.copy(), np.empty(starts[-1], np.uint32), np.empty(starts[-1])
    for point in range(np.uint64(len(functions)) // width):
        for k in range(point * width, point * width + width):
            if heights[k] != 0:
                at = places[functions[k]]
                points[at], values[at], places[functions[k]] = point, heights[k], at + 1
    return starts, points, values


@kernel
def _add_runs(
    functions: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    heights: np.ndarray,
    cells: np.ndarray,
    sums: np.ndarray,
) -> None:
    at = np.uint64(0)  # unsigned indices spare the check for negative ones
    for run in range(len(firsts)):
        total, first = 0.0, np.uint64(firsts[run])
        for i in range(np.uint64(lengths[run])):
            total += heights[at + i] * cells[first + i]
        sums[functions[run]] += total
        at += np.uint64(lengths[run])


@kernel
def _basis_sums(
    codes: np.ndarray,
    offsets: np.ndarray,
    links: np.ndarray,
    functions: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    heights: np.ndarray,
    size: int,
    pulls: np.ndarray,
) -> np.ndarray:
    sums, cells = np.zeros((len(pulls), size)), sums_by_bin(codes, offsets, pulls)
    for output in range(len(pulls)):
        hand_on(links, cells[output])
        _add_runs(functions, firsts, lengths, heights, cells[output], sums[output])
    return sums


@kernel
def _cross_products(
    codes: np.ndarray,
    offsets: np.ndarray,
    links: np.ndarray,
    functions: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    heights: np.ndarray,
    size: int,
    winners_starts: np.ndarray,
    winners_rows: np.ndarray,
    winners_heights: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """(winner's size, size) the basis sums of each of the winner's basis functions."""
    products = np.zeros((len(winners_starts) - 1, size))
    for function in range(len(products)):
        own = slice(winners_starts[function], winners_starts[function + 1])
        rows, amounts, cells = winners_rows[own], winners_heights[own].copy(), np.zeros(offsets[-1])
        for k in range(len(rows)):
            amounts[k] *= weights[rows[k]]
        if len(rows):
            add_by_bin(codes, offsets, amounts, rows, cells)
            hand_on(links, cells)
            _add_runs(functions, firsts, lengths, heights, cells, products[function])
    return products


@kernel
def _less_product(
    sums: np.ndarray, products: np.ndarray, coefficients: np.ndarray, step: float
) -> np.ndarray:
    result = sums.copy()
    for output in range(len(sums)):
        own = result[output]
        for k in range(len(products)):
            amount, line = step * coefficients[output, k], products[k]
            for i in range(len(own)):
                own[i] -= amount * line[i]
    return result
