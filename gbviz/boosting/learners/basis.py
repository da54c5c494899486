"""Basis functions of one feature, held as polynomial pieces.

Splines, lines and category levels differ only in their pieces, so one kernel evaluates them all.
Two more pieces follow the feature's own: one for missing values and one for unseen levels.
"""

import numpy as np

from gbviz.boosting.kernels import kernel
from gbviz.modelling.features import Feature

TAIL_FREEDOM = 30
POWERS = 6  # enough for degree 5


class Basis:
    def __init__(self, column: Feature, knots: np.ndarray, degree: int, extrapolates: bool = False) -> None:
        """`knots` is the whole knot vector, with `degree` more past each end. A category has none."""
        self.column, self.knots, self.degree, self.extrapolates = column, knots, degree, extrapolates
        self.breaks = knots[degree : len(knots) - degree]
        self.intervals = len(column.levels) if column.is_category else len(self.breaks) - 1
        self.size = self.intervals + degree + column.has_missing
        # [piece, power, k]: basis function k as a polynomial in the position from 0 to 1 along the piece
        self.pieces = np.zeros((self.intervals + 2, POWERS, self.size))
        local = _spline_pieces(knots, degree) if degree else np.ones((self.intervals, 1, 1))
        own = np.arange(self.intervals)
        for k in range(degree + 1):
            self.pieces[own, : degree + 1, own + k] = local[:, k]
        if column.has_missing:
            self.pieces[self.intervals, 0, -1] = 1
        self.average = np.zeros(self.size)

    def set_average(self, average: np.ndarray) -> None:
        """Give values that training never saw the (size,) mean of the basis over the training rows."""
        self.average = average
        self.pieces[self.intervals + self.column.has_missing :, 0] = average

    def locate(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each value's piece and its position along it."""
        if self.column.is_category:
            piece = np.where(x < self.intervals, x, self.intervals + ~np.isnan(x))
            return piece.astype(np.uint8), np.zeros(len(x))
        return _locate(self.breaks, x, 1e30 if self.extrapolates else 0.0)

    def evaluate(self, coefficients: np.ndarray, located: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return _polynomials(self.pieces, coefficients, *located)

    def design(self, x: np.ndarray) -> np.ndarray:
        """(size, points) every basis function at x."""
        located = self.locate(x)
        return np.array([self.evaluate(unit, located) for unit in np.eye(self.size)])

    def penalty(self) -> np.ndarray:
        """(size, size) P, such that c'Pc is the roughness of coefficients c."""
        if self.column.is_category:
            return np.eye(self.size)
        functions = self.intervals + self.degree
        differences = np.diff(np.eye(functions, self.size), axis=0)
        if self.degree:
            # Gaps between Greville abscissae: dividing by them leaves straight lines unpenalised.
            gaps = (self.knots[self.degree + 1 : -1] - self.knots[1:functions])[:, None]
            before, after = gaps[:-1], gaps[1:]
            spans = before + after
            differences = (differences[1:] * before - differences[:-1] * after) / spans
            if len(spans):
                # A long thin tail must be free to level off, or a few outliers set the slope for all rows.
                differences *= (np.median(spans) / spans).clip(1 / TAIL_FREEDOM, TAIL_FREEDOM)
        return differences.T @ differences


def place_knots(distinct: np.ndarray, interior: int, degree: int, placement: str) -> np.ndarray:
    """The whole knot vector for at least two sorted distinct values."""
    shares = np.arange(interior + 2) / (interior + 1)
    if placement == "quantile":
        breaks = np.interp(shares * (len(distinct) - 1), np.arange(len(distinct)), distinct)
        beyond = np.zeros(degree)
    else:
        breaks = np.linspace(distinct[0], distinct[-1], interior + 2)
        beyond = np.arange(1, degree + 1) * (distinct[-1] - distinct[0]) / (interior + 1)
    return np.concatenate([breaks[0] - beyond[::-1], np.unique(breaks), breaks[-1] + beyond])


def _spline_pieces(knots: np.ndarray, degree: int) -> np.ndarray:
    """[interval, k, power] for the degree + 1 B-splines that live on each interval.

    This is the Cox-de Boor recursion on polynomials. It takes only ratios of knot gaps, so it stays
    exact beside an outlier of 1e30, where derivatives at the knots would overflow.
    """
    at = np.arange(degree, len(knots) - degree - 1)[:, None]
    left, width = knots[at], knots[at + 1] - knots[at]
    pieces = np.ones((len(at), 1, 1))
    for d in range(1, degree + 1):
        first, last = knots[at - d + 1 + np.arange(d)], knots[at + 1 + np.arange(d)]
        rising = np.zeros((len(at), d, d + 1))
        rising[..., :-1] = ((left - first) / (last - first))[..., None] * pieces
        rising[..., 1:] += (width / (last - first))[..., None] * pieces
        grown = np.zeros((len(at), d + 1, d + 1))
        grown[:, :-1, :-1] = pieces
        grown[:, :-1] -= rising
        grown[:, 1:] += rising
        pieces = grown
    return pieces


@kernel
def _locate(breaks: np.ndarray, x: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Counting the breaks below a value beats a binary search, whose branches cannot be predicted."""
    piece, position = np.zeros(len(x), np.uint8), np.empty(len(x))
    for start in range(0, len(x), 1024):
        block, counts = x[start : start + 1024], piece[start : start + 1024]
        for k in range(1, len(breaks) - 1):
            edge = breaks[k]
            for i in range(len(block)):
                counts[i] += block[i] >= edge
    for i in range(len(x)):
        p = piece[i]
        t = (x[i] - breaks[p]) / (breaks[p + 1] - breaks[p])
        position[i] = -reach if t < -reach else 1 + reach if t > 1 + reach else t
        if np.isnan(t):
            piece[i], position[i] = len(breaks) - 1, 0.0
    return piece, position


@kernel
def _polynomials(
    pieces: np.ndarray, coefficients: np.ndarray, piece: np.ndarray, position: np.ndarray
) -> np.ndarray:
    table = np.empty((len(pieces), POWERS))
    for p in range(len(pieces)):
        for power in range(POWERS):
            total = 0.0
            for k in range(len(coefficients)):
                total += pieces[p, power, k] * coefficients[k]
            table[p, power] = total
    values = np.empty(len(piece))
    for i in range(len(piece)):
        p, t, value = piece[i], position[i], 0.0
        for power in range(POWERS - 1, -1, -1):
            value = value * t + table[p, power]
        values[i] = value
    return values
