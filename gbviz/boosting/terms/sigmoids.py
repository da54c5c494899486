"""The logistic learner: a weighted logistic regression of sign(g) on each numeric input."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gbviz.boosting.compiling import inlined, kernel
from gbviz.boosting.families.family import Family
from gbviz.boosting.logarithms import exp
from gbviz.boosting.problem import Problem, Rows, Term
from gbviz.boosting.settings import Settings
from gbviz.boosting.terms.bins import Sorted, add_by_bin, fine_bins
from gbviz.boosting.terms.curves import curves
from gbviz.boosting.terms.records import index, number, numbers, require
from gbviz.boosting.terms.weak import Contest, Entrants, Shape, Weak

RIDGE = 1e-4  # times the total weight, so that the target's units do not matter
MAX_ITERATIONS = 25
PARAMETERS = ("intercept", "slope", "height", "missing", "average")


@dataclass(frozen=True, eq=False)
class Sigmoid(Weak):
    """h = height × (2p - 1), where p = 1 / (1 + exp(-intercept - slope × (x - centre) / scale))."""

    term: Term
    centre: float
    scale: float
    intercept: np.ndarray  # (outputs,), as are the rest
    slope: np.ndarray
    height: np.ndarray
    missing: np.ndarray  # h where x is missing
    average: np.ndarray
    kind = "sigmoid"

    @property
    def mean(self) -> np.ndarray:
        return self.average

    def values(self, rows: Rows) -> np.ndarray:
        outputs = zip(self.intercept, self.slope / self.scale, self.height, self.missing, strict=True)
        return np.array([_sigmoid(rows.x[self.term[0]], self.centre, *output) for output in outputs])

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        parameters = {name: getattr(self, name).tolist() for name in PARAMETERS}
        return {"input": self.term[0], "centre": self.centre, "scale": self.scale, **parameters}

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        require(record["scale"] > 1e-150)
        parameters = (numbers(record[name], (shape.outputs,)) for name in PARAMETERS)
        term = (index(record["input"], 0, len(shape.columns)),)
        return cls(term, number(record["centre"]), number(record["scale"]), *parameters)


def sigmoid_entrants(problem: Problem, family: Family, settings: Settings) -> list[Entrants]:
    """An S-curve suits neither levels, a cycle nor a trend, so those enter as for the linear learner."""
    plain = [
        j for j, about in enumerate(problem.columns) if not (about.levels or about.period or about.trend_span)
    ]
    others = sorted(set(range(len(problem.columns))) - set(plain))
    groups: list[Entrants] = [Sigmoids(problem, plain)] if plain else []
    return [*groups, curves(problem, family, settings, others, straight=True)] if others else groups


class Sigmoids(Entrants):
    def __init__(self, problem: Problem, inputs: list[int]) -> None:
        self.terms: list[Term] = [(j,) for j in inputs]
        self.weights = problem.weights
        columns = [Sorted.of(problem.x[j], problem.weights) for j in inputs]
        bins = [fine_bins(column, problem.weights) for column in columns]
        self.standards = [_centre_and_scale(column) for column in columns]
        self.codes = np.array([own.codes for own in bins])
        self.offsets = np.cumsum([0, *(len(own.weights) for own in bins)])
        pairs = zip(bins, self.standards, strict=True)
        self.z = np.concatenate([(own.centres - centre) / scale for own, (centre, scale) in pairs])
        self.counts = np.concatenate([own.weights for own in bins])
        self.directions = np.array(
            [problem.columns[j].direction or (0,) * problem.outputs for j in inputs]
        ).T.copy()

    def contest(self, g: np.ndarray) -> Contest:
        fits = np.array(
            [
                _regress(
                    self.offsets, self.z, self.counts, self._sums(own), self._sums(np.abs(own)), directions
                )
                for own, directions in zip(g * self.weights, self.directions, strict=True)
            ]
        )

        def candidate(k: int) -> Sigmoid:
            return Sigmoid(self.terms[k], *self.standards[k], *fits[:, k, 1:].T.copy())

        return Contest(self.terms, fits[:, :, 0].sum(axis=0), candidate)

    def _sums(self, amounts: np.ndarray) -> np.ndarray:
        sums = np.zeros(len(self.z))
        add_by_bin(self.codes, self.offsets, amounts, None, sums)
        return sums


def _centre_and_scale(column: Sorted) -> tuple[float, float]:
    if not len(column.values):
        return 0.0, 1.0
    centre = float(np.average(column.values, weights=column.weights))
    return centre, float(np.average((column.values - centre) ** 2, weights=column.weights) ** 0.5) or 1.0


@inlined
def _signed(score: float) -> float:
    """2p - 1."""
    return 2 / (1 + exp(-score)) - 1


@kernel
def _sigmoid(
    x: np.ndarray, centre: float, intercept: float, slope: float, height: float, missing: float
) -> np.ndarray:
    values = np.empty(len(x))
    for i in range(len(x)):
        values[i] = missing if np.isnan(x[i]) else height * _signed(intercept + slope * (x[i] - centre))
    return values


@kernel
def _newton(z: np.ndarray, sums: np.ndarray, sizes: np.ndarray) -> tuple[float, float]:
    """Intercept and slope from each bin's sum of g and of |g|."""
    a = b = ridge = 0.0
    for i in range(len(z)):
        ridge += RIDGE * sizes[i]
    for _ in range(MAX_ITERATIONS if ridge > 0 else 0):
        pull_a, pull_b, aa, ab, bb = -ridge * a, -ridge * b, ridge, 0.0, ridge
        for i in range(len(z)):
            signed = _signed(a + b * z[i])
            pull = (sums[i] - sizes[i] * signed) / 2
            weight = sizes[i] * (1 - signed * signed) / 4
            pull_a, pull_b = pull_a + pull, pull_b + pull * z[i]
            aa, ab, bb = aa + weight, ab + weight * z[i], bb + weight * z[i] * z[i]
        move_b = (pull_b - ab / aa * pull_a) / (bb - ab / aa * ab)
        move_a = (pull_a - ab * move_b) / aa
        size = abs(move_a) + abs(move_b)
        damping = 2 / max(size, 2.0)
        a, b = a + damping * move_a, b + damping * move_b
        if size <= 1e-4 * (abs(a) + abs(b)):
            break
    return a, b


@kernel
def _regress(
    offsets: np.ndarray,
    z: np.ndarray,
    counts: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
    directions: np.ndarray,
) -> np.ndarray:
    """(inputs, 6): the gain, then a Sigmoid's PARAMETERS."""
    fits = np.empty((len(offsets) - 1, 6))
    for j in range(len(fits)):
        first, gap = offsets[j], offsets[j + 1] - 1  # the last bin holds the missing values
        a, b = _newton(z[first:gap], sums[first:gap], sizes[first:gap])
        along = size = total = rows = 0.0
        for i in range(first, gap):
            signed = _signed(a + b * z[i])
            along, size = along + sums[i] * signed, size + counts[i] * signed * signed
            total, rows = total + counts[i] * signed, rows + counts[i]
        height = along / size if size > 1e-20 * rows and along * b * directions[j] >= 0 else 0.0
        mean = (height * total + sums[gap]) / (rows + counts[gap])
        missing = sums[gap] / counts[gap] if counts[gap] else mean
        fits[j, 0], fits[j, 1], fits[j, 2] = height * along + missing * sums[gap], a, b
        fits[j, 3], fits[j, 4], fits[j, 5] = height, missing, mean
    return fits
