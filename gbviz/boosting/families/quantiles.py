"""Losses that aim at a quantile. They have a corner where the prediction is exact."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from gbviz.boosting.families.family import Bounded, Family, spread
from gbviz.boosting.line_search import pinball_minimiser
from gbviz.boosting.problem import weighted_quantile
from gbviz.boosting.settings import Settings

TIED_SHARE = 0.02  # of the rows; with more than this at F_0, no direction need lead downhill
CORNER = 0.2  # of the gap to the next value
LEAF_EVENTS = 15  # rows that a leaf should expect on the rarer side of its quantile


@dataclass(frozen=True)
class Quantile(Bounded):
    level: float = 0.5
    corner: float = (
        0.0  # for a tied target, the miss over which the residual passes from one pull to the other
    )
    error_name = "Mean quantile loss"
    formula = "level × (y − F) if y > F, else (1 − level) × (F − y)"
    gradient_formula = "level if y > F, level − 1 if y < F"
    gradient_words = "Rows above and below pull unequally, until the chosen share of them lies below."
    least_move = 1e-4  # corners make the search creep long before it stops
    as_good = 1.0  # late rounds leave the error level, but cover ever fewer new rows
    scale: ClassVar[float] = 1.0

    @classmethod
    def for_target(cls, y: np.ndarray, w: np.ndarray, settings: Settings) -> Self:
        return cls(settings.quantile, _corner(y[0], w, settings.quantile))

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        misses = y[0] - f[0]
        return self.scale * np.maximum(self.level * misses, (self.level - 1) * misses)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        down, up = self.scale * (self.level - 1), self.scale * self.level
        if self.corner:
            return ((y - f) * (self.scale / self.corner)).clip(down, up)
        return (y > f) * up + (y < f) * down

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        """The true one is 0 or infinite. What matters to its users is that no row is set apart."""
        return np.ones_like(g)

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
        inside = (g[0] > self.scale * (self.level - 1)) & (g[0] < self.scale * self.level)
        return float(w @ (g[0] * h[0])), float(w @ (inside * h[0] ** 2)) * self.scale / self.corner

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        return weighted_quantile(y[0], w, [self.level])

    def least_leaf(self, y: np.ndarray, w: np.ndarray) -> float:
        return LEAF_EVENTS / min(self.level, 1 - self.level)

    def score_noise(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Siddiqui's estimate, from how far apart the misses around the quantile lie."""
        reach = min(self.level, 1 - self.level) / 2
        low, high = weighted_quantile(y[0] - f[0], w, [self.level - reach, self.level + reach])
        sparsity = (high - low) / (2 * reach) or spread(y, w)
        return np.array([sparsity * (self.level * (1 - self.level)) ** 0.5])

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray, w: np.ndarray) -> float:
        if self.corner:
            return super().line_search(y, f, h, g, w)
        return pinball_minimiser(y[0], f[0], h[0], w, self.level)


@dataclass(frozen=True)
class Absolute(Quantile):
    error_name = "Mean absolute error"
    formula = "|y − F|"
    gradient_formula = "sign(y − F)"
    gradient_words = "Only the direction of a miss counts, so an outlier pulls no harder than any other row."
    as_good = Family.as_good
    scale = 2.0

    @classmethod
    def for_target(cls, y: np.ndarray, w: np.ndarray, settings: Settings) -> Self:
        return cls(0.5, _corner(y[0], w, 0.5))

    def spoken_error(self, error: float) -> tuple[str, float]:
        return "Typical error", error


def _corner(y: np.ndarray, w: np.ndarray, level: float) -> float:
    distances = np.abs(y - weighted_quantile(y, w, level))
    tied = distances == 0
    if w[tied].sum() < max(TIED_SHARE * w.sum(), 3) or tied.all():
        return 0.0
    return CORNER * float(weighted_quantile(distances[~tied], w[~tied], 0.1))
