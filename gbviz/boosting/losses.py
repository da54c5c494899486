"""The losses. y is the target, f the raw score F, g the residuals and h a learner: all (rows,) arrays."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from gbviz.boosting.kernels import add_multiple, dot, exp, exponentials, kernel
from gbviz.boosting.line_search import newton, weighted_quantile
from gbviz.boosting.settings import Settings
from gbviz.errors import InputError

MAX_LINK_MOVE = 20.0  # cap on the root mean square of r h: separable classes would send r to infinity


def spread(y: np.ndarray) -> float:
    """The median distance from the median, among rows that are off it."""
    distances = np.abs(y - np.median(y))
    return float(np.median(distances[distances > 0]))


@dataclass(frozen=True)
class Loss:
    """A smooth convex loss needs `value`, `gradient`, `slopes` and `best_constant`."""

    error_name: ClassVar[str]
    formula: ClassVar[str]
    gradient_formula: ClassVar[str]
    gradient_words: ClassVar[str]
    for_classes: ClassVar[bool] = False
    raw_name: ClassVar[str | None] = None  # what F is, when it is not the prediction itself
    # A number when every row's curvature is that number, so that g is linear in F.
    fixed_curvature: ClassVar[float | None] = None
    least_move: ClassVar[float] = 1e-9  # of the target's spread; less is no real descent

    @classmethod
    def for_target(cls, name: str, y: np.ndarray, settings: Settings) -> Self:
        """The loss for these training values, or an InputError if it does not suit them."""
        return cls()

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        """The residuals g = -∂L/∂F."""
        raise NotImplementedError

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray) -> tuple[float, float]:
        """Where the residuals are g: how fast the loss falls along h, and its second derivative."""
        raise NotImplementedError

    def best_constant(self, y: np.ndarray) -> float:
        raise NotImplementedError

    def error(self, y: np.ndarray, f: np.ndarray) -> float:
        return float(self.value(y, f).mean())

    def spoken_error(self, error: float) -> tuple[str, float]:
        """The name and number for a sentence about `error`."""
        return self.error_name, error

    def predict(self, f: np.ndarray) -> np.ndarray:
        return f

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        def slopes_at(r: float) -> tuple[float, float]:
            return self.slopes(y, self.gradient(y, add_multiple(f, r, h)), h)

        if not (size := dot(h, h)) > 0:
            return 0.0
        cap = (MAX_LINK_MOVE if self.raw_name else 1e6 * np.abs(y - f).max()) / (size / len(h)) ** 0.5
        return float(newton(slopes_at, self.slopes(y, g, h), cap))


@dataclass(frozen=True)
class Squared(Loss):
    error_name = "Mean squared error"
    formula = "½ (y − F)²"
    gradient_formula = "y − F"
    gradient_words = "The residual is the miss itself, so big misses pull hardest."
    fixed_curvature = 1.0

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return 0.5 * (y - f) ** 2

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return y - f

    def best_constant(self, y: np.ndarray) -> float:
        return float(y.mean())

    def error(self, y: np.ndarray, f: np.ndarray) -> float:
        misses = y - f
        return dot(misses, misses) / len(y)

    def spoken_error(self, error: float) -> tuple[str, float]:
        return "Typical error", error**0.5

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        size = dot(h, h)
        return dot(g, h) / size if size > 0 else 0.0


@dataclass(frozen=True)
class Absolute(Loss):
    error_name = "Mean absolute error"
    formula = "|y − F|"
    gradient_formula = "sign(y − F)"
    gradient_words = "Only the direction of a miss counts, so an outlier pulls no harder than any other row."
    least_move = 1e-4  # kinks make the search creep long before it stops

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return np.abs(y - f)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return np.sign(y - f)

    def best_constant(self, y: np.ndarray) -> float:
        return float(np.median(y))

    def spoken_error(self, error: float) -> tuple[str, float]:
        return "Typical error", error

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return weighted_quantile(y, f, h, 0.5)


@kernel
def _logistic_gradient(y: np.ndarray, f: np.ndarray) -> np.ndarray:
    g = np.empty(len(y))
    for i in range(len(y)):
        g[i] = 2 * y[i] / (1 + exp(2 * y[i] * f[i]))
    return g


@kernel
def _logistic_slopes(y: np.ndarray, g: np.ndarray, h: np.ndarray) -> tuple[float, float]:
    fall = curvature = 0.0
    for i in range(len(y)):
        fall += g[i] * h[i]
        curvature += g[i] * (2 * y[i] - g[i]) * h[i] * h[i]
    return fall, curvature


@kernel
def _logistic_total(y: np.ndarray, f: np.ndarray) -> float:
    """The summed loss, with one logarithm for each block of rows in place of one a row."""
    total = 0.0
    for start in range(0, len(y), 512):
        signs, scores = y[start : start + 512], f[start : start + 512]
        product, series = 1.0, 0.0
        for i in range(len(signs)):
            margin = 2 * signs[i] * scores[i]
            small = exp(-abs(margin))
            product *= 1 + small
            series += small * (1 - small / 2)
            total += 0.5 * (abs(margin) - margin)
        total += np.log(product) if series > 1e-5 else series  # the product rounds tiny losses away
    return total


@dataclass(frozen=True)
class Logistic(Loss):
    error_name = "Log loss"
    formula = "log(1 + e^(−2yF))"
    gradient_formula = "2y / (1 + e^(2yF))"
    gradient_words = "With y = ±1, a confident wrong guess pulls with nearly 2 and a safe one hardly at all."
    for_classes = True
    raw_name = "score"

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return np.logaddexp(0, -2 * y * f)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return _logistic_gradient(y, f)

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray) -> tuple[float, float]:
        return _logistic_slopes(y, g, h)

    def best_constant(self, y: np.ndarray) -> float:
        return float(np.arctanh(y.mean()))

    def error(self, y: np.ndarray, f: np.ndarray) -> float:
        return _logistic_total(y, f) / len(y)

    def predict(self, f: np.ndarray) -> np.ndarray:
        return 1 / (1 + exponentials(-2 * f.ravel()).reshape(f.shape))

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        all_certain = dot(g, g) < 1e-24
        return 0.0 if all_certain else super().line_search(y, f, h, g)


@dataclass(frozen=True)
class Huber(Loss):
    delta: float
    error_name = "Mean Huber loss"
    formula = "½ (y − F)² up to a miss of delta, then delta × (|y − F| − delta/2)"
    gradient_formula = "y − F, held within ±delta"
    gradient_words = "Small misses pull by their size; no miss pulls harder than delta."

    @classmethod
    def for_target(cls, name: str, y: np.ndarray, settings: Settings) -> Self:
        return cls(spread(y))

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        g = self.gradient(y, f)
        return g * (y - f - g / 2)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return (y - f).clip(-self.delta, self.delta)

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray) -> tuple[float, float]:
        return dot(g, h), dot(h * (np.abs(g) < self.delta), h)

    def best_constant(self, y: np.ndarray) -> float:
        f = np.full(len(y), np.median(y))
        g = self.gradient(y, f)
        direction = np.full(len(y), np.sign(g.sum()))
        return float(f[0] + direction[0] * self.line_search(y, f, direction, g))


@dataclass(frozen=True)
class Quantile(Loss):
    level: float
    error_name = "Mean quantile loss"
    formula = "level × (y − F) if y > F, else (1 − level) × (F − y)"
    gradient_formula = "level if y > F, level − 1 if y < F"
    gradient_words = "Rows above and below pull unequally, until the chosen share of them lies below."
    least_move = Absolute.least_move

    @classmethod
    def for_target(cls, name: str, y: np.ndarray, settings: Settings) -> Self:
        return cls(settings.quantile)

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        misses = y - f
        return np.maximum(self.level * misses, (self.level - 1) * misses)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return (y > f) * self.level + (y < f) * (self.level - 1)

    def best_constant(self, y: np.ndarray) -> float:
        return float(np.quantile(y, self.level, method="averaged_inverted_cdf"))

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return weighted_quantile(y, f, h, self.level)


@dataclass(frozen=True)
class Poisson(Loss):
    error_name = "Mean Poisson loss"
    formula = "e^F − y + y (log y − F)"
    gradient_formula = "y − e^F"
    gradient_words = "The residual is the actual count less the predicted one, e^F."
    raw_name = "log count"

    @classmethod
    def for_target(cls, name: str, y: np.ndarray, settings: Settings) -> Self:
        if y.min() < 0:
            raise InputError(
                f"The Poisson loss is for counts, but “{name}” has negative values. Pick another loss."
            )
        return cls()

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return self.predict(f) - y + y * (np.log(np.maximum(y, 1e-300)) - f)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return y - self.predict(f)

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray) -> tuple[float, float]:
        return dot(g, h), dot((y - g) * h, h)

    def best_constant(self, y: np.ndarray) -> float:
        return float(np.log(y.mean()))

    def predict(self, f: np.ndarray) -> np.ndarray:
        return exponentials(f.ravel()).reshape(f.shape)


LOSSES: dict[str, type[Loss]] = {loss.__name__.lower(): loss for loss in Loss.__subclasses__()}
