"""Basis functions of one input, held as polynomial pieces.

Splines, lines, cycles and levels differ only in their pieces, so one kernel evaluates them all.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from gbviz.boosting.compiling import inlined, kernel
from gbviz.boosting.kernels import edges_passed
from gbviz.boosting.problem import UNSEEN, Rows
from gbviz.boosting.terms.records import index, number, numbers, require
from gbviz.boosting.terms.weak import Design

POWERS = 6  # enough for degree 5
MOST_PIECES = 400
DAMPING = 2.0
type Located = tuple[np.ndarray, np.ndarray]  # each value's piece, and its position from 0 to 1 along it


class Pieces(NamedTuple):
    """The basis's own pieces, then one for missing values if training had any."""

    functions: np.ndarray  # [piece, k] the functions that are non-zero on it
    polynomials: np.ndarray  # [piece, k, power] each of them, in the position along the piece


@dataclass(frozen=True, eq=False)
class Basis:
    """After its `pieces` come two more: for values that training never saw, and for a trend's future."""

    input: int
    knots: np.ndarray = field(default_factory=lambda: np.empty(0))  # with `degree` more past each end
    degree: int = 0
    has_missing: bool = False
    extrapolates: bool = False
    period: float = 0.0  # of a cycle
    look_back: float = 0.0  # of a trend: it goes on at its mean slope over this last stretch
    slots: np.ndarray | None = None  # of a category: each level's function
    average: np.ndarray = field(default_factory=lambda: np.empty(0))  # of each function in training

    @property
    def breaks(self) -> np.ndarray:
        return self.knots[self.degree : len(self.knots) - self.degree]

    @cached_property
    def own_size(self) -> int:
        """The number of functions, but for that of missing values."""
        if self.slots is not None:
            return int(self.slots.max(initial=-1)) + 1
        return len(self.breaks) - 1 + (0 if self.period else self.degree)

    @property
    def size(self) -> int:
        return self.own_size + self.has_missing

    @cached_property
    def pieces(self) -> Pieces:
        own = len(self.breaks) - 1 if self.slots is None else self.own_size
        functions = np.full((own + self.has_missing, self.degree + 1), self.size - 1, np.uint32)
        functions[:own] = (np.arange(own)[:, None] + np.arange(self.degree + 1)) % max(self.own_size, 1)
        polynomials = np.zeros((*functions.shape, POWERS))
        polynomials[:own, :, : self.degree + 1] = (
            _spline_pieces(self.knots, self.degree) if self.degree else 1
        )
        polynomials[own:, 0, 0] = 1
        return Pieces(functions, polynomials)

    @cached_property
    def _beyond(self) -> np.ndarray:
        """[piece, power, function] the two last pieces, which draw on every function."""
        beyond = np.zeros((2, 2, self.size))
        beyond[0, 0] = self.average
        if self.look_back:
            earlier, last = self.dense(self.breaks[-1] - np.array([self.look_back, 0])).T
            beyond[1] = last, last - earlier
        return beyond

    def locate(self, x: np.ndarray) -> Located:
        unseen = len(self.pieces.functions)
        if self.slots is not None:
            codes = np.where(np.isnan(x), len(self.slots) + 1, np.minimum(x, len(self.slots))).astype(int)
            return np.append(self.slots, [unseen, self.own_size]).astype(np.uint16)[codes], np.zeros(len(x))
        x = np.mod(x, self.period) if self.period else np.ascontiguousarray(x)
        piece, position = _locate(self.breaks, x, 1e30 if self.extrapolates else 0.0)
        if self.look_back and (future := x > self.breaks[-1]).any():
            # The slope fades, so that in all the trend moves as it did in DAMPING look-backs.
            ahead = (x[future] - self.breaks[-1]) / self.look_back
            piece[future], position[future] = unseen + 1, -DAMPING * np.expm1(-ahead / DAMPING)
        return piece, position

    def located(self, rows: Rows) -> Located:
        if self not in rows.located:
            rows.located[self] = self.locate(rows.x[self.input])
        return rows.located[self]

    def evaluate(self, coefficients: np.ndarray, rows: Rows) -> np.ndarray:
        """(outputs, rows) from (outputs, size) coefficients."""
        return _evaluate(*self.pieces, self._beyond, coefficients, *self.located(rows))

    def design(self, located: Located) -> Design:
        """Values that training never saw get no function at all."""
        return Design(*_design(*self.pieces, *located))

    def dense(self, x: np.ndarray) -> np.ndarray:
        """(size, points) every function at x."""
        design, dense = self.design(self.locate(x)), np.zeros((self.size, len(x)))
        np.add.at(dense, (design.functions, np.arange(len(x))[:, None]), design.heights)
        return dense

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        values = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        return {
            name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in values.items()
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> Self:
        knots, degree, slots = numbers(record["knots"], (-1,)), index(record["degree"], 0, POWERS), None
        if record["slots"] is None:
            require(2 <= len(knots) - 2 * degree <= MOST_PIECES and (np.diff(knots) >= 0).all())
        else:
            slots = np.array([index(slot, 0, len(record["slots"])) for slot in record["slots"]], int)
            require(degree == len(knots) == 0 and len(slots) < UNSEEN - 3)
        flags = record["has_missing"], record["extrapolates"]
        lengths = number(record["period"]), number(record["look_back"])
        require(all(isinstance(flag, bool) for flag in flags) and min(lengths) >= 0)
        require(slots is None or not any(lengths))
        average = numbers(record["average"], (-1,))
        basis = cls(index(record["input"], 0, inputs), knots, degree, *flags, *lengths, slots, average)
        require((np.diff(basis.breaks) > 0).all() and len(average) == basis.size > 0)
        require(np.isfinite(basis.pieces.polynomials).all())
        return basis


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


@kernel
def _spline_pieces(knots: np.ndarray, degree: int) -> np.ndarray:
    """[interval, k, power] for the degree + 1 B-splines that live on each interval.

    This is the Cox-de Boor recursion on polynomials. It takes only ratios of knot gaps, so it stays
    exact beside an outlier of 1e30, where derivatives at the knots would overflow.
    """
    pieces = np.zeros((len(knots) - 2 * degree - 1, degree + 1, degree + 1))
    for interval in range(len(pieces)):
        at, own = interval + degree, pieces[interval]
        own[0, 0] = 1
        for d in range(1, degree + 1):
            for k in range(d - 1, -1, -1):
                first, last = knots[at - d + 1 + k], knots[at + 1 + k]
                start, slope = (
                    (knots[at] - first) / (last - first),
                    (knots[at + 1] - knots[at]) / (last - first),
                )
                for power in range(d, -1, -1):
                    rising = start * own[k, power] + (slope * own[k, power - 1] if power else 0.0)
                    own[k + 1, power] += rising
                    own[k, power] -= rising
    return pieces


@kernel
def _locate(breaks: np.ndarray, x: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    piece, position = edges_passed(breaks[1:-1], x), np.empty(len(x))
    for i in range(len(x)):
        p = piece[i]
        t = (x[i] - breaks[p]) / (breaks[p + 1] - breaks[p])
        position[i] = -reach if t < -reach else 1 + reach if t > 1 + reach else t
        if np.isnan(t):
            piece[i], position[i] = len(breaks) - 1, 0.0
    return piece, position


@kernel
def _design(
    functions: np.ndarray, polynomials: np.ndarray, piece: np.ndarray, position: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    which, heights = (
        np.zeros((len(piece), functions.shape[1]), np.uint32),
        np.zeros((len(piece), functions.shape[1])),
    )
    for i in range(len(piece)):
        own, along = piece[i], position[i]
        for k in range(functions.shape[1] if own < len(functions) else 0):
            height = 0.0
            for power in range(POWERS - 1, -1, -1):
                height = height * along + polynomials[own, k, power]
            which[i, k], heights[i, k] = functions[own, k], height
    return which, heights


@kernel
def _evaluate(
    functions: np.ndarray,
    polynomials: np.ndarray,
    beyond: np.ndarray,
    coefficients: np.ndarray,
    piece: np.ndarray,
    position: np.ndarray,
) -> np.ndarray:
    """Sum the functions into one polynomial a piece, and then look the rows up."""
    values, own = np.empty((len(coefficients), len(piece))), len(functions)
    for output in range(len(coefficients)):
        table, weights = np.zeros((own + 2, POWERS)), coefficients[output]
        for p in range(own):
            for k in range(functions.shape[1]):
                for power in range(POWERS):
                    table[p, power] += polynomials[p, k, power] * weights[functions[p, k]]
        for p in range(2):
            for power in range(2):
                for k in range(len(weights)):
                    table[own + p, power] += beyond[p, power, k] * weights[k]
        # With a constant number of powers the compiler unrolls the loop. Most curves are cubic or less.
        if functions.shape[1] <= 4:
            _horner(table, 4, piece, position, values[output])
        else:
            _horner(table, POWERS, piece, position, values[output])
    return values


@inlined
def _horner(
    table: np.ndarray, powers: int, piece: np.ndarray, position: np.ndarray, values: np.ndarray
) -> None:
    flat = table.ravel()
    for i in range(len(piece)):
        first, value = np.uint64(piece[i]) * np.uint64(POWERS), 0.0
        for power in range(powers - 1, -1, -1):
            value = value * position[i] + flat[first + np.uint64(power)]
        values[i] = value
