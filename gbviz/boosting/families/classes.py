"""Losses for classes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from gbviz.boosting.compiling import inlined, kernel
from gbviz.boosting.families.family import LogScale
from gbviz.boosting.kernels import add_multiple, weighted_products
from gbviz.boosting.logarithms import exp, exponentials, log, log1p

LEAF_EVENTS = 3  # rows of the rarer class that a leaf should expect
LEAST_CHANCE = 1e-3  # smaller ones all mean much the same
UNSEEN_SHARE = 0.1  # of a row, for a class that a fold has no row of


@dataclass(frozen=True)
class Classes(LogScale):
    error_name = "Log loss"
    for_classes = True

    def line_search(self, y: np.ndarray, f: np.ndarray, h: np.ndarray, g: np.ndarray, w: np.ndarray) -> float:
        all_certain = abs(g[0, 0]) < 1e-9 and weighted_products(w, g, g)[1] < 1e-26
        return 0.0 if all_certain else super().line_search(y, f, h, g, w)

    def least_leaf(self, y: np.ndarray, w: np.ndarray) -> float:
        """Otherwise a leaf of one rare row wins, and the line search makes it a certainty."""
        shares = np.average(self.observed(y), axis=1, weights=w)
        return LEAF_EVENTS / max(1 - max(shares.max(), 1 - shares.sum()), 1e-9)


@dataclass(frozen=True)
class Logistic(Classes):
    formula = "log(1 + e^(−2yF))"
    gradient_formula = "2y / (1 + e^(2yF))"
    gradient_words = "With y = ±1, a confident wrong guess pulls with nearly 2 and a safe one hardly at all."
    task = "two classes"
    score_name = "half of the log-odds"
    most_doubt = Classes.most_doubt / 2

    @staticmethod
    def encode(values: np.ndarray, focus: int, classes: int) -> np.ndarray:
        return np.where(values == focus, 1.0, -1.0)[None]

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return np.logaddexp(0, -2 * y[0] * f[0])

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return _logistic_gradient(y, f)

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        return g * (2 * y - g)

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
        return _logistic_slopes(y, g, h, w)

    def slopes_after(
        self, y: np.ndarray, f: np.ndarray, r: float, h: np.ndarray, w: np.ndarray
    ) -> tuple[float, float]:
        return _logistic_slopes_after(y, f, r, h, w)

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        yes, no = (w[y[0] == side].sum() or UNSEEN_SHARE * w.min() for side in (1, -1))
        return np.array([np.log(yes / no) / 2])

    def error(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> float:
        return _logistic_after_step(y, f, 0.0, f, w)[2]

    def after_step(
        self, y: np.ndarray, f: np.ndarray, step: float, h: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        return _logistic_after_step(y, f, step, h, w)

    def predict(self, f: np.ndarray) -> np.ndarray:
        return 1 / (1 + exponentials(np.ascontiguousarray(-2 * f)))

    def observed(self, y: np.ndarray) -> np.ndarray:
        return (y + 1) / 2


@inlined
def _residual(y: float, f: float) -> float:
    return 2 * y / (1 + exp(2 * y * f))


@kernel
def _logistic_gradient(y: np.ndarray, f: np.ndarray) -> np.ndarray:
    g = np.empty(y.shape)
    for i in range(y.shape[1]):
        g[0, i] = _residual(y[0, i], f[0, i])
    return g


@kernel
def _logistic_slopes(y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
    fall = curvature = 0.0
    for i in range(len(w)):
        pull = w[i] * g[0, i] * h[0, i]
        fall, curvature = fall + pull, curvature + pull * (2 * y[0, i] - g[0, i]) * h[0, i]
    return fall, curvature


@kernel
def _logistic_slopes_after(
    y: np.ndarray, f: np.ndarray, r: float, h: np.ndarray, w: np.ndarray
) -> tuple[float, float]:
    """A block at a time, so that the residuals never leave the processor's cache."""
    fall = curvature = 0.0
    for first in range(0, len(w), 1024):
        rows = slice(first, first + 1024)
        signs, scores, moves = y[0, rows], f[0, rows], h[0, rows]
        g = np.empty(len(signs))
        for i in range(len(g)):
            g[i] = _residual(signs[i], scores[i] + r * moves[i])
        own = _logistic_slopes(signs.reshape(1, -1), g.reshape(1, -1), moves.reshape(1, -1), w[rows])
        fall, curvature = fall + own[0], curvature + own[1]
    return fall, curvature


@kernel
def _logistic_after_step(
    y: np.ndarray, f: np.ndarray, step: float, h: np.ndarray, w: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """One exponential serves both the residual and the error."""
    moved, g, error = np.empty(f.shape), np.empty(f.shape), 0.0
    for i in range(len(w)):
        moved[0, i] = score = f[0, i] + step * h[0, i]
        g[0, i] = exp(-abs(2 * score))
    for i in range(len(w)):
        margin, small = 2 * y[0, i] * moved[0, i], g[0, i]
        g[0, i] = 2 * y[0, i] * (small if margin > 0 else 1.0) / (1 + small)
        error += w[i] * (log1p(small) + (-margin if margin < 0 else 0.0))
    return moved, g, error


@dataclass(frozen=True)
class Multinomial(Classes):
    formula = "−log p of the row's own class, where p = e^F / Σ e^F"
    gradient_formula = "y − p"
    gradient_words = (
        "For each class, y is 1 in its own rows and 0 in the others, and p is its predicted chance."
    )
    task = "several classes"
    every_class = True
    score_name = "logarithm of a class's chance, up to a constant"

    @staticmethod
    def encode(values: np.ndarray, focus: int, classes: int) -> np.ndarray:
        return (values == np.arange(classes)[:, None]).astype(float)

    def value(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return logsumexp(f - (y * f).sum(axis=0), axis=0)

    def gradient(self, y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return _multinomial_gradient(y, f)[0]

    def curvature(self, y: np.ndarray, g: np.ndarray) -> np.ndarray:
        return (y - g) * (1 - y + g)

    def screened(self, y: np.ndarray, g: np.ndarray, w: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Classes often lie along one scale, as ratings do. Tested one by one, each shows little of it."""
        chances = y - g
        logs = np.log(chances.clip(LEAST_CHANCE))
        scale = np.linalg.eigh(np.cov(logs - logs.mean(axis=0), aweights=w, ddof=0))[1][:, -1:].T
        variance = scale**2 @ chances - (scale @ chances) ** 2
        return [*super().screened(y, g, w), (scale @ g, variance.clip(0))]

    def slopes(self, y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
        return _multinomial_slopes(y, g, h, w)

    def best_constant(self, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        logs = np.log(np.maximum(y @ w, UNSEEN_SHARE * w.min()))
        return logs - logs.mean()

    def error(self, y: np.ndarray, f: np.ndarray, w: np.ndarray) -> float:
        return _gradient_and_error(y, f, w)[1]

    def after_step(
        self, y: np.ndarray, f: np.ndarray, step: float, h: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        f = add_multiple(f, step, h)
        return f, *_gradient_and_error(y, f, w)

    def predict(self, f: np.ndarray) -> np.ndarray:
        return _softmax(np.ascontiguousarray(f).reshape(len(f), -1)).reshape(f.shape)


def _gradient_and_error(y: np.ndarray, f: np.ndarray, w: np.ndarray) -> tuple[np.ndarray, float]:
    g, own_chances = _multinomial_gradient(y, f)
    return g, _log_loss(own_chances, w)


@kernel
def _log_loss(chances: np.ndarray, w: np.ndarray) -> float:
    total = 0.0
    for i in range(len(w)):
        total -= w[i] * log(chances[i])
    return total


@kernel
def _softmax(f: np.ndarray) -> np.ndarray:
    """Class by class, so that every inner loop runs along the rows and can use SIMD."""
    classes, rows = f.shape
    chances, largest, total = np.empty(f.shape), np.full(rows, -np.inf), np.zeros(rows)
    for k in range(classes):
        for i in range(rows):
            largest[i] = f[k, i] if f[k, i] > largest[i] else largest[i]
    for k in range(classes):
        for i in range(rows):
            chances[k, i] = exp(f[k, i] - largest[i])
        for i in range(rows):
            total[i] += chances[k, i]
    shares = 1 / total
    for k in range(classes):
        for i in range(rows):
            chances[k, i] *= shares[i]
    return chances


@kernel
def _multinomial_gradient(y: np.ndarray, f: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The residuals, and each row's chance of its own class."""
    g, own_chances = _softmax(f), np.zeros(f.shape[1])
    for k in range(len(f)):
        for i in range(f.shape[1]):
            own_chances[i] += y[k, i] * g[k, i]
            g[k, i] = y[k, i] - g[k, i]
    return g, own_chances


@kernel
def _multinomial_slopes(y: np.ndarray, g: np.ndarray, h: np.ndarray, w: np.ndarray) -> tuple[float, float]:
    """A row's curvature along h is the variance of h over the classes, by their chances."""
    fall = curvature = 0.0
    means = np.zeros(len(w))
    for k in range(len(h)):
        for i in range(len(w)):
            means[i] += (y[k, i] - g[k, i]) * h[k, i]
    for k in range(len(h)):
        for i in range(len(w)):
            fall += w[i] * g[k, i] * h[k, i]
            curvature += w[i] * (y[k, i] - g[k, i]) * (h[k, i] - means[i]) ** 2
    return fall, curvature
