"""What the loop needs from a loss.

The target y, the score f, the residuals g and a learner h are (outputs, rows). The weights w are (rows,).
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from gbviz.boosting.kernels import add_multiple, dot, weighted_products
from gbviz.boosting.line_search import newton
from gbviz.boosting.problem import weighted_quantile
from gbviz.boosting.settings import Settings

MAX_LINK_MOVE = 20.0  # cap on the root mean square of r h: separable classes would send r to infinity
type Task = Literal["number", "amount", "two classes", "several classes"]  # an amount's effects multiply


def spread(y: np.ndarray, w: np.ndarray) -> float:
    """The median distance from the median, among rows that are off it."""
    distances = np.abs(y[0] - weighted_quantile(y[0], w, 0.5))
    return (
        float(weighted_quantile(distances[distances > 0], w[distances > 0], 0.5)) if distances.any() else 1.0
    )


@dataclass(frozen=True)
class Family:
    """A smooth convex loss needs its four texts, `value`, `gradient`, `curvature` and `best_constant`."""

    error_name: ClassVar[str]
    formula: ClassVar[str]
    gradient_formula: ClassVar[str]
    gradient_words: ClassVar[str]
    task: ClassVar[Task] = "number"
    for_classes: ClassVar[bool] = False
    every_class: ClassVar[bool] = False  # whether it tells all classes apart, and not one from the rest
    multiplies: ClassVar[bool] = False  # whether effects, and so misses, are in proportion to the prediction
    score_name: ClassVar[str] = "prediction"  # what F is
    linear_residuals: ClassVar[bool] = False  # g = y - F, so sums of g can be updated without the rows
    lines_continue: ClassVar[bool] = True  # whether a straight line in F is safe past the training range
    follows_ranks: ClassVar[bool] = False  # whether F is expected to be straight in an input's rank
    least_move: ClassVar[float] = 1e-9  # in `score_unit`s; less is no real descent
    most_doubt: ClassVar[float] = np.inf  # the largest standard error that few rows can leave in F
    as_good: ClassVar[float] = 0.15  # standard errors by which an earlier round may trail the best

    @classmethod
    def for_target(cls, y: np.ndarray, w: np.ndarray, settings: Settings) -> Self:
        """The family for these training values, or an UnsuitedTarget."""
        return cls()

    def within(self, floor: float | None, ceiling: float | None) -> Self:
        """This family for a target that keeps to these bounds."""
        return self

    @staticmethod
    def encode(values: np.ndarray, focus: int, classes: int) -> np.ndarray:
        """y from (rows,) numbers or class codes. `focus` is the code of the class being predicted."""
        return values[None]

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        """(rows,) L."""
        raise NotImplementedError

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        """The residuals g = -∂L/∂F."""
        raise NotImplementedError

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        """∂²L/∂F² for each output and row, where the residuals are g."""
        raise NotImplementedError

    def screened(self, y: np.ndarray, g: np.ndarray, w: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """The residuals in which to look for pairs, each with their curvature."""
        return [(g, self.curvature(y, g))]

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        """(outputs,) F_0."""
        raise NotImplementedError

    def predict(self, f: np.ndarray) -> np.ndarray:
        """The inverse link, for any array whose first axis is the outputs."""
        return f

    def observed(self, y: np.ndarray) -> np.ndarray:
        """y on the scale of predictions."""
        return y

    def row_errors(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        """(rows,) what `error` is the mean of."""
        return self.value(y, f)

    def error(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> float:
        """With `w` summing to 1."""
        return dot(self.row_errors(y, f), w)

    def after_step(
        self, y: np.ndarray, f: np.ndarray, step: float, h: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """F + step × h, with its residuals and its error. A loss may find all three at less cost."""
        f = add_multiple(f, step, h)
        return f, self.gradient(y, f), self.error(y, f, w)

    def spoken_error(self, error: float) -> tuple[str, float]:
        """The name and number for a sentence about `error`."""
        return self.error_name, error

    def score_unit(self, y: np.ndarray, w: np.ndarray) -> float:
        """A change in F that is neither large nor small."""
        return spread(y, w)

    def longest_move(self, y: np.ndarray, f: np.ndarray) -> float:
        return 1e6 * float(np.abs(y - f).max())

    def least_leaf(self, y: np.ndarray, w: np.ndarray) -> float:
        """The weight of rows that it takes to say anything about F."""
        return 0.0

    def score_noise(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> np.ndarray:
        """(outputs,) the standard error of F if it were estimated from one row."""
        g = self.gradient(y, f)
        return np.sqrt(g**2 @ w * w.sum()) / np.maximum(self.curvature(y, g) @ w, 1e-300)

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
        """Where the residuals are g: how fast the loss falls along h, and its second derivative."""
        return weighted_products(w, g, h)[0], weighted_products(w, self.curvature(y, g) * h, h)[0]

    def slopes_after(
        self, y: np.ndarray, f: np.ndarray, r: float, h: np.ndarray, w: np.ndarray
    ) -> tuple[float, float]:
        """`slopes` at F + r h."""
        return self.slopes(y, self.gradient(y, add_multiple(f, r, h)), h, w)

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray, w: np.ndarray) -> float:
        """The r >= 0 that minimises the loss of F + r h, with `w` summing to 1."""
        if not (size := weighted_products(w, h, h)[1]) > 0:
            return 0.0
        start, cap = self.slopes(y, g, h, w), self.longest_move(y, f) / size**0.5
        return float(newton(lambda r: self.slopes_after(y, f, r, h, w), start, cap))


@dataclass(frozen=True, kw_only=True)
class Bounded(Family):
    """Predictions are held within the bounds. F is not."""

    floor: float | None = None
    ceiling: float | None = None

    def within(self, floor: float | None, ceiling: float | None) -> Self:
        return replace(self, floor=floor, ceiling=ceiling)

    def predict(self, f: np.ndarray) -> np.ndarray:
        return f if self.floor is self.ceiling is None else np.clip(f, self.floor, self.ceiling)


@dataclass(frozen=True)
class LogScale(Family):
    """F is a logarithm, so its size does not depend on the target's units."""

    follows_ranks = True  # or a far value would make a class all but certain, or an amount enormous
    most_doubt = 2**0.5  # as if half an event had been seen where there was none (Haldane)

    def score_unit(self, y: np.ndarray, w: np.ndarray) -> float:
        return 1.0

    def longest_move(self, y: np.ndarray, f: np.ndarray) -> float:
        return MAX_LINK_MOVE


class UnsuitedTarget(ValueError):
    """The message has a {} for the target's name."""
