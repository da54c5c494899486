"""One input as it enters pairs: a few hats or levels, and coarse bins."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gbviz.boosting.problem import Problem
from gbviz.boosting.terms.basis import Basis
from gbviz.boosting.terms.bins import Bins, Sorted, make_bins
from gbviz.boosting.terms.curves import cycle_basis, trend_basis
from gbviz.boosting.terms.weak import Design

CELLS_A_HAT = 2
TAIL = 0.01  # of the rows at each end, over which a surface stays level
REACH = 0.25  # of the hats: how far a surface's values tend to be alike
OWN_EFFECT = 0.3  # the variance of a surface's part that ignores this input, over that of the rest


class Grain(NamedTuple):
    """A pair is no more supple along a number than the weak learner is."""

    most_hats: int = 100
    degree: int = 1
    goes_on: bool = False  # past a trend's last date


@dataclass(frozen=True, eq=False)
class Side:
    basis: Basis
    bins: Bins

    @classmethod
    def of(cls, problem: Problem, j: int, column: Sorted, functions: int, grain: Grain) -> Self:
        """With at most this many hats, or levels."""
        if problem.columns[j].levels:
            basis, bins = _levels(problem, j, column, functions)
        else:
            basis, bins = _hats(problem, j, column, functions, grain)
        return cls(replace(basis, average=basis.dense(bins.centres) @ bins.weights / problem.size), bins)

    @cached_property
    def design(self) -> Design:
        return self.basis.design(self.basis.locate(self.bins.centres))

    @cached_property
    def shapes(self) -> np.ndarray:
        """(size, size) columns of coefficients, each as large as it is expected to matter."""
        basis, covariance = self.basis, np.eye(self.basis.size)
        if basis.slots is None and basis.own_size > 1:
            places = np.arange(basis.own_size) / (basis.own_size - (0 if basis.period else 1))
            apart = np.abs(places[:, None] - places)
            apart = np.sin(np.pi * apart) if basis.period else apart
            covariance[: basis.own_size, : basis.own_size] = np.exp(-apart / REACH)
        centring = np.eye(basis.size) - basis.average
        covariance = centring @ covariance @ centring.T
        covariance /= max(basis.average @ covariance.diagonal(), 0.05)
        variances, vectors = np.linalg.eigh(covariance + OWN_EFFECT)
        return vectors * np.sqrt(variances.clip(0))


def _levels(problem: Problem, j: int, column: Sorted, functions: int) -> tuple[Basis, Bins]:
    """The commonest levels stand alone, and the others share the last function."""
    levels, commonest = problem.columns[j].levels, np.argsort(-column.weights.round(9), kind="stable")
    common = np.sort(column.values[commonest[: functions - 1]]).astype(int)
    slots = np.full(levels, min(len(common), levels - 1))
    slots[common] = np.arange(len(common))
    basis = Basis(j, has_missing=column.has_missing, slots=slots)
    codes, centres = basis.locate(problem.x[j])[0], np.append(np.unique(slots, return_index=True)[1], np.nan)
    return basis, Bins(codes, np.bincount(codes, problem.weights, len(centres)), centres, centres, centres)


def _hats(problem: Problem, j: int, column: Sorted, functions: int, grain: Grain) -> tuple[Basis, Bins]:
    values, cells, hats = column.values, CELLS_A_HAT * functions, min(functions, grain.most_hats)
    if len(values) < 2:
        basis = Basis(j, np.array([0.0, 1.0]), 0, column.has_missing)
    elif period := problem.columns[j].period:
        basis = cycle_basis(j, period, functions, grain.degree, column.has_missing)
    elif grain.goes_on and grain.degree:
        basis = trend_basis(j, column, problem.columns[j].trend_span, hats - 2, 1)
    else:
        breaks = values if len(values) <= hats else values[[0, -1]] if hats == 2 else _quantiles(column, hats)
        if grain.degree == 0 and len(values) <= hats:  # a step for each value
            breaks = np.concatenate([values[:1], (values[:-1] + values[1:]) / 2, values[-1:]])
        basis = Basis(j, np.pad(np.unique(breaks), grain.degree, "edge"), grain.degree, column.has_missing)
    pieces = len(basis.breaks) - 1
    edges = np.interp(
        np.linspace(0, pieces, pieces * max(cells // pieces, 1) + 1), np.arange(pieces + 1), basis.breaks
    )
    return basis, make_bins(column, problem.weights, cells, lambda: edges)


def _quantiles(column: Sorted, count: int) -> np.ndarray:
    """Where one value holds many rows, the hats that it would use up go to the distinct values instead."""
    by_rows = np.unique(column.at_shares(np.linspace(TAIL, 1 - TAIL, count)))
    spare = np.linspace(0, len(column.values) - 1, count - len(by_rows) + 2).round().astype(int)
    return np.union1d(by_rows, column.values[spare[1:-1] if len(by_rows) > 1 else spare])
