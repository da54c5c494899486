"""Losses that aim at the mean of a number."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gbviz.boosting.compiling import kernel
from gbviz.boosting.families.family import Bounded, LogScale, UnsuitedTarget, spread
from gbviz.boosting.kernels import weighted_products
from gbviz.boosting.logarithms import exp, exponentials, log
from gbviz.boosting.problem import weighted_quantile
from gbviz.boosting.settings import Settings


@dataclass(frozen=True)
class Squared(Bounded):
    error_name = "Mean squared error"
    formula = "½ (y − F)²"
    gradient_formula = "y − F"
    gradient_words = "The residual is the miss itself, so big misses pull hardest."
    linear_residuals = True

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return 0.5 * self.row_errors(y, f)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return y - f

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        return np.ones_like(g)

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        return np.average(y, axis=1, weights=w)

    def row_errors(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return (y[0] - f[0]) ** 2

    def error(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> float:
        return _squared_error(y, f, w)

    def after_step(
        self, y: np.ndarray, f: np.ndarray, step: float, h: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        return _after_step(y, f, step, h, w)

    def spoken_error(self, error: float) -> tuple[str, float]:
        return "Typical error", error**0.5

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray, w: np.ndarray) -> float:
        along, size = weighted_products(w, g, h)
        return along / size if size > 0 else 0.0


@kernel
def _squared_error(y: np.ndarray, f: np.ndarray, w: np.ndarray) -> float:
    total = 0.0
    for i in range(len(w)):
        total += w[i] * (y[0, i] - f[0, i]) ** 2
    return total


@kernel
def _after_step(
    y: np.ndarray, f: np.ndarray, step: float, h: np.ndarray, w: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    moved, g, error = np.empty(f.shape), np.empty(f.shape), 0.0
    for i in range(len(w)):
        moved[0, i] = score = f[0, i] + step * h[0, i]
        g[0, i] = miss = y[0, i] - score
        error += w[i] * miss**2
    return moved, g, error


@dataclass(frozen=True)
class Huber(Bounded):
    delta: float
    error_name = "Mean Huber loss"
    formula = "½ (y − F)² up to a miss of delta, then delta × (|y − F| − delta/2)"
    gradient_formula = "y − F, held within ±delta"
    gradient_words = "Small misses pull by their size; no miss pulls harder than delta."

    @classmethod
    def for_target(cls, y: np.ndarray, w: np.ndarray, settings: Settings) -> Self:
        return cls(spread(y, w))

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        g = self.gradient(y, f)
        return (g * (y - f - g / 2))[0]

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return (y - f).clip(-self.delta, self.delta)

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        return (np.abs(g) < self.delta).astype(float)

    def score_noise(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Few misses, or none, may lie within delta. Their share is then judged from the nearer half."""
        misses = np.abs(y[0] - f[0])
        reach = max(self.delta, float(weighted_quantile(misses, w, 0.5)))
        within = np.average(misses <= reach, weights=w) * self.delta / reach
        return np.sqrt(np.average(self.gradient(y, f) ** 2, axis=1, weights=w)) / within

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        f = np.full(y.shape, weighted_quantile(y[0], w, 0.5))
        g = self.gradient(y, f)
        direction = np.full(y.shape, np.sign(g[0] @ w))
        return f[:, 0] + direction[:, 0] * self.line_search(y, f, direction, g, w / w.sum())


@dataclass(frozen=True)
class Poisson(Bounded, LogScale):
    error_name = "Mean Poisson loss"
    formula = "e^F − y + y (log y − F)"
    gradient_formula = "y − e^F"
    gradient_words = "The residual is the actual value less the predicted one, e^F."
    task = "amount"
    multiplies = True
    score_name = "logarithm of the prediction"
    lines_continue = False  # a line in F is exponential growth

    @classmethod
    def for_target(cls, y: np.ndarray, w: np.ndarray, settings: Settings) -> Self:
        if y.min() < 0:
            raise UnsuitedTarget(
                "The Poisson loss is for counts and amounts, but {} has negative values. Pick another loss."
            )
        return cls()

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return _poisson_values(y[0], f[0])

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return _poisson_gradient(y, f)

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        return y - g

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
        return _poisson_slopes(y, g, h, w)

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        return np.log(np.average(y, axis=1, weights=w) + 1e-100)

    def predict(self, f: np.ndarray) -> np.ndarray:
        return super().predict(exponentials(np.ascontiguousarray(f)))

    def least_leaf(self, y: np.ndarray, w: np.ndarray) -> float:
        return 5 * w.sum() / max(w[y[0] > 0].sum(), 1e-9)


@kernel
def _poisson_values(y: np.ndarray, f: np.ndarray) -> np.ndarray:
    values = np.empty(len(y))
    for i in range(len(y)):
        values[i] = max(exp(f[i]) - y[i] + y[i] * (log(y[i] + 1e-300) - f[i]), 0.0)
    return values


@kernel
def _poisson_gradient(y: np.ndarray, f: np.ndarray) -> np.ndarray:
    g = np.empty(y.shape)
    for i in range(y.shape[1]):
        g[0, i] = y[0, i] - exp(f[0, i])
    return g


@kernel
def _poisson_slopes(y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
    fall = curvature = 0.0
    for i in range(len(w)):
        fall += w[i] * g[0, i] * h[0, i]
        curvature += w[i] * (y[0, i] - g[0, i]) * h[0, i] ** 2
    return fall, curvature
