"""Terms of one input on a basis: splines, lines and levels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from gbviz import limits
from gbviz.boosting.families.family import Family
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.settings import Settings
from gbviz.boosting.terms.basis import Basis, place_knots
from gbviz.boosting.terms.bins import Sorted, fine_bins, make_bins
from gbviz.boosting.terms.least_squares import Fitter, LeastSquares, gram
from gbviz.boosting.terms.penalties import TAIL_GAPS, penalty
from gbviz.boosting.terms.records import index, numbers, require
from gbviz.boosting.terms.smoother import penalised, ridge_on_levels
from gbviz.boosting.terms.weak import Design, Entrants, OnBasis, Shape
from gbviz.boosting.threads import for_each_input

TYPICAL_ROWS = 2500  # tuned in benchmarks/accuracy.py
FUNCTIONS_A_DF = 18  # at that many rows
TAIL_ROWS = 12
MONOTONE_DF = 3  # times the usual: no later round can take back where a stiff curve overshot
CYCLE_PIECES = 12  # for learners that have no setting for knots
WIDELY = 10  # times apart, from which shops are fitted by ratio
LOOK_BACK = 16  # trend spans


@dataclass(frozen=True, eq=False)
class Curve(OnBasis):
    basis: Basis
    coefficients: np.ndarray
    kind = "curve"

    @property
    def term(self) -> Term:  # type: ignore[override]
        return (self.basis.input,)

    @property
    def mean(self) -> np.ndarray:
        return self.coefficients @ self.basis.average

    @property
    def knots(self) -> np.ndarray:
        return self.basis.breaks[1:-1]

    @property
    def merges_by(self) -> object:
        return self.basis

    def values(self, rows: Rows) -> np.ndarray:
        return self.basis.evaluate(self.coefficients, rows)

    def design(self, rows: Rows) -> Design:
        return self.basis.design(self.basis.located(rows))

    def with_coefficients(self, coefficients: np.ndarray) -> Self:
        return type(self)(self.basis, coefficients)

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        return {"basis": shared(self.basis), "coefficients": self.coefficients.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        basis = shape.bases[index(record["basis"], 0, len(shape.bases))]
        require(isinstance(basis, Basis))
        return cls(basis, numbers(record["coefficients"], (shape.outputs, basis.size)))


class Levels(Curve):
    """One number for each level of a category."""

    kind = "levels"


class Line(Curve):
    kind = "line"


def spline_entrants(problem: Problem, family: Family, settings: Settings) -> list[Entrants]:
    return [curves(problem, family, settings, range(len(problem.columns)), straight=False)]


def line_entrants(problem: Problem, family: Family, settings: Settings) -> list[Entrants]:
    return [curves(problem, family, settings, range(len(problem.columns)), straight=True)]


def curves(
    problem: Problem, family: Family, settings: Settings, inputs: Sequence[int], straight: bool
) -> LeastSquares:
    functions = settings.knots + settings.degree + 1
    limits.check_coefficients(
        sum(problem.columns[j].levels or (2 if straight else functions) for j in inputs)
    )
    df = automatic_df(functions, problem) if isinstance(settings.df, str) else settings.df
    roughness = partial(penalty, placement=settings.knot_placement, by_rank=family.follows_ranks)

    def fitter(j: int) -> Fitter:
        column = Sorted.of(problem.x[j], problem.weights)
        if problem.columns[j].levels:
            levels = _levels(problem, j, column, df)
            by_ratio = problem.columns[j].is_key and family.multiplies and settings.step == "line-search"
            return _by_ratio(levels, problem) if by_ratio else levels
        basis = _line(problem, j, column, family) if straight else _spline(problem, j, column, settings)
        kind = Line if basis.own_size == 2 and straight else Curve
        own_df = df * MONOTONE_DF if df and settings.df == "auto" and problem.columns[j].direction else df
        return _curve(kind, problem, basis, column, own_df, roughness)

    fitters = for_each_input(fitter, inputs, len(problem.weights))
    return LeastSquares(problem, fitters, loosens=settings.df == "auto")


def automatic_df(functions: int, problem: Problem) -> float:
    """More rows can pin down more bends, and a feature with few rivals has less noise to win with."""
    varying = int((np.fmax.reduce(problem.x, axis=1) > np.fmin.reduce(problem.x, axis=1)).sum())
    scale = np.clip((problem.size / TYPICAL_ROWS) ** 0.5, 3 / max(varying, 1) ** 2, 9)
    return 2 + functions / FUNCTIONS_A_DF * float(scale)


def cycle_basis(j: int, period: float, pieces: int, degree: int, has_missing: bool) -> Basis:
    pieces = max(pieces, degree + 1)
    return Basis(
        j, np.arange(-degree, pieces + degree + 1) * (period / pieces), degree, has_missing, period=period
    )


def trend_basis(j: int, column: Sorted, shortest: float, knots: int, degree: int) -> Basis:
    """Straight or level pieces, since a polynomial would curl at the newest rows, where a forecast starts."""
    span = column.values[-1] - column.values[0]
    even = place_knots(column.values, min(knots, max(int(span / shortest) - 1, 0)), degree, "uniform")
    return Basis(j, even, degree, column.has_missing, look_back=min(LOOK_BACK * shortest, span))


def _spline(problem: Problem, j: int, column: Sorted, settings: Settings) -> Basis:
    about, values, knots, degree = problem.columns[j], column.values, settings.knots, settings.degree
    if len(values) < 2:
        return Basis(j, np.array([0.0, 1.0]), 0, column.has_missing)
    if about.period:
        return cycle_basis(j, about.period, knots + 1, degree, column.has_missing)
    if about.trend_span:
        return trend_basis(j, column, about.trend_span, knots, min(degree, 1))
    placed = place_knots(values, knots, degree, settings.knot_placement)
    if settings.knot_placement == "quantile" and knots > 1 and settings.df is not None:
        placed = placed.clip(*_trusted_range(column, np.unique(placed)))
    return Basis(j, placed, degree, column.has_missing)


def _trusted_range(column: Sorted, breaks: np.ndarray) -> tuple[float, float]:
    """A thin tail ends where its last few rows begin, so that they share one value and cannot plunge."""
    reach, share = TAIL_GAPS * np.median(np.diff(breaks)), min(TAIL_ROWS / column.weights.sum(), 0.01)
    low, high = column.at_shares(np.array([share, 1 - share]))
    return min(low, breaks[1] - reach), max(high, breaks[-2] + reach)


def _line(problem: Problem, j: int, column: Sorted, family: Family) -> Basis:
    about, values = problem.columns[j], column.values
    if len(values) < 2:
        return Basis(j, np.array([0.0, 1.0]), 0, column.has_missing)
    if about.period:
        return cycle_basis(j, about.period, CYCLE_PIECES, 1, column.has_missing)
    knots = place_knots(values, 0, 1, "quantile")
    if about.trend_span:
        return Basis(j, knots, 1, column.has_missing, look_back=values[-1] - values[0])
    return Basis(j, knots, 1, column.has_missing, family.lines_continue)


def _curve(
    kind: type[Curve],
    problem: Problem,
    basis: Basis,
    column: Sorted,
    df: float | None,
    roughness: Callable[[Basis], np.ndarray],
) -> Fitter:
    bins = fine_bins(column, problem.weights, max(512, 16 * basis.size), basis.breaks)
    design = basis.design(basis.locate(bins.centres))
    products = gram(design, bins.weights, basis.size)
    basis = replace(basis, average=products.sum(axis=0) / problem.size)  # the functions add up to 1
    if df is not None and basis.has_missing:  # that level is unpenalised, so with a line it already takes 3
        df = max(df, 2 + df / 2)
    smoother = penalised(products, roughness(basis), df)
    sides = ((basis.own_size, basis.size),)
    return Fitter(kind(basis, np.empty(0)), bins.codes, bins.weights, design, smoother, sides)


def _levels(problem: Problem, j: int, column: Sorted, df: float | None) -> Fitter:
    bins = make_bins(column, problem.weights, len(column.values), lambda: column.values)
    basis = Basis(j, has_missing=column.has_missing, slots=np.arange(problem.columns[j].levels))
    design = basis.design(basis.locate(bins.centres))
    weights = np.bincount(design.functions[:, 0], bins.weights * design.heights[:, 0], basis.size)
    blank = Levels(replace(basis, average=weights / problem.size), np.empty(0))
    # No fold has seen a new shop, so the best round would not wait for a few rows to outlast a ridge.
    smoother = ridge_on_levels(weights, df, evenly=problem.columns[j].is_key)
    return Fitter(blank, bins.codes, bins.weights, design, smoother, ((0, basis.size),))


def _by_ratio(levels: Fitter, problem: Problem) -> Fitter:
    """Each shop's log of actual over predicted, where mean residuals would leave the small far behind."""
    shops = levels.design.functions[levels.codes, 0]
    actual, rows = (np.bincount(shops, problem.weights * by, levels.size) for by in (problem.y[0], 1))
    sizes = actual[actual > 0] / rows[actual > 0]
    if not len(sizes) or sizes.max() < WIDELY * sizes.min():
        return levels
    actual += 0.01 * sizes.min()  # so that a shop of zeros has a logarithm
    return replace(levels, from_sums=lambda sums: -np.log((1 - sums / actual).clip(1e-12)))
