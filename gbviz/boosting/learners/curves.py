"""The spline and linear learners: least squares on a basis, one feature at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gbviz import limits
from gbviz.boosting.kernels import dot, kernel
from gbviz.boosting.learners.base import Contest, Rows, Shift, Weak
from gbviz.boosting.learners.basis import Basis, place_knots
from gbviz.boosting.learners.bins import Binned, fine_edges
from gbviz.boosting.learners.smoother import smoother
from gbviz.boosting.settings import Settings
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import Feature

TYPICAL_ROWS = 2500  # tuned in benchmarks/accuracy.py
CROSS_PRODUCT_BYTES = 200 * 2**20
FRESH_SUMS_EVERY = 50  # rounds; shifted sums collect rounding error


class Curve(Weak):
    def __init__(self, feature: int, basis: Basis, coefficients: np.ndarray) -> None:
        self.feature, self.basis, self.coefficients = feature, basis, coefficients

    @property
    def mean(self) -> float:
        return dot(self.basis.average, self.coefficients)

    def values(self, rows: Rows) -> np.ndarray:
        if self.basis not in rows.located:
            rows.located[self.basis] = self.basis.locate(rows.x[self.feature])
        return self.basis.evaluate(self.coefficients, rows.located[self.basis])

    @staticmethod
    def merge(terms: list[tuple[float, Any]]) -> list[tuple[float, Any]]:
        weights, curves = zip(*terms, strict=True)
        total = np.einsum("m,mk->k", weights, [curve.coefficients for curve in curves])
        return [(1.0, Curve(curves[0].feature, curves[0].basis, total))]


class CurveLearner:
    def __init__(self, data: Dataset, features: Sequence[int], settings: Settings, straight: bool) -> None:
        self.features, self.bases = features, list[Basis]()
        functions = settings.knots + settings.degree + 1
        df = _automatic_df(functions, data) if isinstance(settings.df, str) else settings.df
        limits.check_coefficients(
            sum(len(data.features[j].levels) or (2 if straight else functions) for j in features)
        )

        def edges(k: int, values: np.ndarray, distinct: np.ndarray) -> np.ndarray:
            basis = _basis(data.features[features[k]], distinct, settings, straight)
            self.bases.append(basis)
            fine = fine_edges(values, distinct, max(512, 16 * basis.size))
            return fine if fine is distinct else np.concatenate([fine, basis.breaks])

        self.columns = [data.x[j, : data.n_train] for j in features]
        self.binned = Binned(self.columns, edges)
        self.solvers, scorers, firsts, lengths, heights = [], [], [], [], []
        for basis, bins, offset in zip(self.bases, self.binned.bins, self.binned.offsets, strict=False):
            design = basis.design(bins.centres)
            weighted = design * bins.counts
            basis.set_average(weighted.sum(axis=1) / data.n_train)
            fitted = smoother(weighted @ design.T, basis.penalty(), _own_df(df, basis))
            self.solvers.append(fitted.solver)
            scorers.append(fitted.scorer.ravel())
            # Each basis function is non-zero on one run of bins, so only that run is kept.
            first, last = (
                (design != 0).argmax(axis=1),
                design.shape[1] - (design != 0)[:, ::-1].argmax(axis=1),
            )
            last = np.where(design.any(axis=1), last, first)
            firsts.append(offset + first)
            lengths.append(last - first)
            heights.append(np.concatenate([row[a:b] for row, a, b in zip(design, first, last, strict=True)]))
        self.starts = np.cumsum([0, *(basis.size for basis in self.bases)])
        self.bands = np.concatenate(firsts), np.concatenate(lengths), np.concatenate(heights)
        self.scorers = np.concatenate(scorers)
        self.sums = np.empty(0)
        self.shifts = 0
        self.wins = [0] * len(features)
        self.cross_products: dict[int, np.ndarray] = {}

    def contest(self, g: np.ndarray, shift: Shift | None = None) -> Contest:
        shifted = self._shifted_sums(shift) if shift else None
        sums = self.sums = self._basis_sums(g) if shifted is None else shifted

        def candidate(k: int) -> Curve:
            own = sums[self.starts[k] : self.starts[k + 1]]
            return Curve(self.features[k], self.bases[k], self.solvers[k].dot(own))

        return Contest(_gains(self.scorers, self.starts, sums), candidate)

    def _basis_sums(self, weights: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """B'w for the bases of all features, end to end."""
        return _band_products(*self.bands, self.binned.sums(weights, rows))

    def _shifted_sums(self, shift: Shift) -> np.ndarray | None:
        """The new B'g without touching the rows, for a feature that has won often enough to pay for it."""
        curve, k = shift.weak, shift.weak.feature
        assert isinstance(curve, Curve)
        self.shifts += 1
        if k not in self.cross_products:
            self.wins[k] += 1
            cost_in_rounds = 4 + curve.basis.size * self.binned.offsets[-1] / self.binned.codes.size
            room = CROSS_PRODUCT_BYTES // (8 * len(self.sums) * curve.basis.size)
            if self.wins[k] < cost_in_rounds or len(self.cross_products) >= room:
                return None
            self.cross_products[k] = self._cross_product(k)
        if self.shifts % FRESH_SUMS_EVERY == 0:
            return None
        return _less_product(self.sums, self.cross_products[k], shift.amount * curve.coefficients)

    def _cross_product(self, k: int) -> np.ndarray:
        """(size of basis k, all sizes) the basis sums of each of feature k's basis functions."""
        basis = self.bases[k]
        piece, position = basis.locate(self.columns[k])
        by_piece = np.argsort(piece, kind="stable").astype(np.uint32)
        bounds = np.searchsorted(piece[by_piece], np.arange(basis.size + 2))
        products = np.empty((basis.size, len(self.sums)))
        for function, unit in enumerate(np.eye(basis.size)):
            rows = by_piece[bounds[max(function - basis.degree, 0)] : bounds[function + 1]]
            products[function] = self._basis_sums(basis.evaluate(unit, (piece[rows], position[rows])), rows)
        return products


def spline_learner(data: Dataset, settings: Settings) -> CurveLearner:
    return CurveLearner(data, range(len(data.features)), settings, straight=False)


def line_learner(data: Dataset, settings: Settings) -> CurveLearner:
    return CurveLearner(data, range(len(data.features)), settings, straight=True)


def _basis(column: Feature, distinct: np.ndarray, settings: Settings, straight: bool) -> Basis:
    if column.is_category:
        return Basis(column, np.empty(0), 0)
    if len(distinct) < 2:
        return Basis(column, np.array([0.0, 1.0]), 0)
    if straight:
        return Basis(column, place_knots(distinct, 0, 1, "quantile"), 1, extrapolates=True)
    knots = place_knots(distinct, settings.knots, settings.degree, settings.knot_placement)
    return Basis(column, knots, settings.degree)


def _automatic_df(functions: int, data: Dataset) -> float:
    """More rows can pin down more bends, and a feature with few rivals has less noise to win with."""
    varying = sum(column.low < column.high or len(column.levels) > 1 for column in data.features)
    scale = np.clip((data.n_train / TYPICAL_ROWS) ** 0.5, 1 / max(varying, 1), 3)
    return 2 + functions / 6 * float(scale)


def _own_df(df: float | None, basis: Basis) -> float | None:
    """A number's missing level is unpenalised, so with a straight line it already takes 3."""
    has_own_level = basis.column.has_missing and not basis.column.is_category
    return max(df, 2 + df / 2) if df is not None and has_own_level else df


@kernel
def _band_products(
    firsts: np.ndarray, lengths: np.ndarray, heights: np.ndarray, sums: np.ndarray
) -> np.ndarray:
    products, at = np.empty(len(firsts)), 0
    for k in range(len(firsts)):
        products[k] = dot(heights[at : at + lengths[k]], sums[firsts[k] :])
        at += lengths[k]
    return products


@kernel
def _gains(scorers: np.ndarray, starts: np.ndarray, sums: np.ndarray) -> np.ndarray:
    gains, at = np.empty(len(starts) - 1), 0
    for j in range(len(gains)):
        own, gain = sums[starts[j] : starts[j + 1]], 0.0
        for _ in range(len(own)):
            part = dot(own, scorers[at:])
            gain += part * part
            at += len(own)
        gains[j] = gain
    return gains


@kernel
def _less_product(sums: np.ndarray, cross_product: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    result = sums.copy()
    for k in range(len(coefficients)):
        for i in range(len(sums)):
            result[i] -= coefficients[k] * cross_product[k, i]
    return result
