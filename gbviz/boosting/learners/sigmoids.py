"""The logistic learner: a weighted logistic regression of sign(g) on each feature."""

from dataclasses import dataclass

import numpy as np

from gbviz.boosting.kernels import exp, inlined, kernel
from gbviz.boosting.learners.base import Contest, Rows, Shift, Weak
from gbviz.boosting.learners.bins import Binned, fine_edges
from gbviz.boosting.learners.curves import CurveLearner
from gbviz.boosting.settings import Settings
from gbviz.modelling.dataset import Dataset

RIDGE = 1e-4  # times the total weight, so that the target's units do not matter
MAX_ITERATIONS = 25


@dataclass(frozen=True)
class Sigmoid(Weak):
    """h = height × (2p - 1), where p = 1 / (1 + exp(-intercept - slope × (x - centre) / scale))."""

    feature: int
    centre: float
    scale: float
    intercept: float
    slope: float
    height: float
    missing: float  # h where x is missing
    average: float

    @property
    def mean(self) -> float:
        return self.average

    def values(self, rows: Rows) -> np.ndarray:
        x = rows.x[self.feature]
        return _sigmoid(x, self.centre, self.intercept, self.slope / self.scale, self.height, self.missing)


class SigmoidLearner:
    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.is_category = np.array([column.is_category for column in data.features])
        self.numbers, categories = np.flatnonzero(~self.is_category), np.flatnonzero(self.is_category)
        self.levels = CurveLearner(data, categories.tolist(), settings, True) if len(categories) else None
        if len(self.numbers):
            columns = [data.x[j, : data.n_train] for j in self.numbers]
            self.binned = Binned(columns, lambda _, values, distinct: fine_edges(values, distinct))
            known = [column[~np.isnan(column)] for column in columns]
            self.standards = [
                (float(x.mean()), float(x.std()) or 1.0) if len(x) else (0.0, 1.0) for x in known
            ]
            pairs = zip(self.binned.bins, self.standards, strict=True)
            self.z = np.concatenate([(bins.centres - centre) / scale for bins, (centre, scale) in pairs])
            self.counts = np.concatenate([bins.counts for bins in self.binned.bins])

    def contest(self, g: np.ndarray, shift: Shift | None = None) -> Contest:
        gains = np.zeros(len(self.is_category))
        if self.levels:
            by_level = self.levels.contest(g)
            gains[self.is_category] = by_level.gains
        if len(self.numbers):
            fits = _regress(self.binned.offsets, self.z, self.counts, self.binned.sums(g + 1j * np.abs(g)))
            gains[self.numbers] = fits[:, 0]

        def candidate(j: int) -> Weak:
            k = int((self.is_category[:j] == self.is_category[j]).sum())
            if self.is_category[j]:
                return by_level.candidate(k)
            return Sigmoid(j, *self.standards[k], *fits[k, 1:].tolist())

        return Contest(gains, candidate)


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
def _newton(z: np.ndarray, sums: np.ndarray) -> tuple[float, float]:
    """Intercept and slope from each bin's sum of g (real) and of |g| (imaginary)."""
    a = b = ridge = 0.0
    for i in range(len(z)):
        ridge += RIDGE * sums[i].imag
    for _ in range(MAX_ITERATIONS if ridge > 0 else 0):
        pull_a, pull_b, aa, ab, bb = -ridge * a, -ridge * b, ridge, 0.0, ridge
        for i in range(len(z)):
            signed = _signed(a + b * z[i])
            pull = (sums[i].real - sums[i].imag * signed) / 2
            weight = sums[i].imag * (1 - signed * signed) / 4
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
def _regress(offsets: np.ndarray, z: np.ndarray, counts: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """(features, 6): the gain, then the last five fields of a Sigmoid."""
    fits = np.empty((len(offsets) - 1, 6))
    for j in range(len(fits)):
        first, gap = offsets[j], offsets[j + 1] - 1  # the last bin holds the missing values
        a, b = _newton(z[first:gap], sums[first:gap])
        along = size = total = rows = 0.0
        for i in range(first, gap):
            signed = _signed(a + b * z[i])
            along, size = along + sums[i].real * signed, size + counts[i] * signed * signed
            total, rows = total + counts[i] * signed, rows + counts[i]
        height = along / size if size > 1e-20 * rows else 0.0
        mean = (height * total + sums[gap].real) / (rows + counts[gap])
        missing = sums[gap].real / counts[gap] if counts[gap] else mean
        fits[j, 0], fits[j, 1], fits[j, 2] = height * along + missing * sums[gap].real, a, b
        fits[j, 3], fits[j, 4], fits[j, 5] = height, missing, mean
    return fits
