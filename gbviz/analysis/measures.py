"""Measures of predictions. `actual` and `predicted` are (outputs, rows), classes as 0 or 1; `w` is (rows,).

A measure that its rows cannot give is NaN.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

type Measure = Callable[[np.ndarray, np.ndarray, np.ndarray], float]


def _ratio(top: float, bottom: float) -> float:
    return float(top / bottom) if bottom > 0 else np.nan


def mean(values: np.ndarray, w: np.ndarray) -> float:
    return _ratio(values @ w, w.sum())


def root_mean_square(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> float:
    return mean((actual[0] - predicted[0]) ** 2, w) ** 0.5


def mean_absolute(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> float:
    return mean(np.abs(actual[0] - predicted[0]), w)


def r_squared(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> float:
    return 1 - _ratio((actual[0] - predicted[0]) ** 2 @ w, (actual[0] - mean(actual[0], w)) ** 2 @ w)


def percentage_error(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> float:
    """All the misses over all the amounts, which a zero or a tiny amount cannot blow up."""
    return _ratio(np.abs(actual[0] - predicted[0]) @ w, np.abs(actual[0]) @ w)


def coverage(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> float:
    return mean(actual[0] <= predicted[0], w)


def pinball(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, level: float) -> float:
    misses = actual[0] - predicted[0]
    return mean(np.maximum(level * misses, (level - 1) * misses), w)


def log_loss(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> float:
    given = (actual * predicted).sum(axis=0) + (1 - actual.sum(axis=0)) * (1 - predicted.sum(axis=0))
    return mean(-np.log(given.clip(1e-15)), w)


def area_under_curve(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, of: int = 0) -> float:
    _, ties = np.unique(predicted[of], return_inverse=True)
    yes, no = np.bincount(ties, w * actual[of]), np.bincount(ties, w * (1 - actual[of]))
    return 1 - _ratio(no @ (yes.cumsum() - yes / 2), yes.sum() * no.sum())


def confusion(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, threshold: float = 0.5) -> np.ndarray:
    """The weight of rows by [actual, called] class. Of two classes, the one being predicted is first."""
    if len(actual) == 1:
        classes, really, called = 2, (actual[0] == 0).astype(int), predicted[0] < threshold
    else:
        classes, really, called = len(actual), actual.argmax(axis=0), predicted.argmax(axis=0)
    return np.bincount(classes * really + called, w, classes**2).reshape(classes, classes)


def accuracy(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, threshold: float = 0.5) -> float:
    counts = confusion(actual, predicted, w, threshold)
    return 1 - _ratio(counts[~np.eye(len(counts), dtype=bool)].sum(), w.sum())  # exactly 1 with no mistake


def precision(
    actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, threshold: float = 0.5, of: int = 0
) -> float:
    counts = confusion(actual, predicted, w, threshold)
    return _ratio(counts[of, of], counts[:, of].sum())


def recall(
    actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, threshold: float = 0.5, of: int = 0
) -> float:
    counts = confusion(actual, predicted, w, threshold)
    return _ratio(counts[of, of], counts[of].sum())


def gains(is_class: np.ndarray, chances: np.ndarray, w: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """For each share of the rows, taken by falling chance, the share of the class that it holds.

    Rows with equal chances are taken evenly, so their order in the file cannot flatter the curve.
    """
    taken, found = _running_totals(is_class, chances, w)
    return np.interp(shares, taken / taken[-1], found / (found[-1] or 1))


def mean_of_highest(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray, share: float) -> float:
    """Of `actual`, over this share of the rows by falling prediction."""
    taken, found = _running_totals(actual, predicted, w)
    return float(np.interp(share * taken[-1], taken, found) / (share * taken[-1]))


def _running_totals(values: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> list[np.ndarray]:
    """Of the weights and of the weighted values, by falling prediction."""
    _, ties = np.unique(-predicted, return_inverse=True)
    return [np.append(0, np.bincount(ties, weights).cumsum()) for weights in (w, w * values)]


def cheapest_threshold(false_alarm: float, miss: float) -> float:
    """Calling a row pays when chance × miss is at least (1 − chance) × false alarm."""
    return false_alarm / (false_alarm + miss)


class Groups(NamedTuple):
    """Averages over groups of rows."""

    x: np.ndarray
    y: np.ndarray
    rows: np.ndarray


def grouped(labels: np.ndarray, x: np.ndarray, y: np.ndarray, w: np.ndarray, least_rows: int = 1) -> Groups:
    """`labels` are whole numbers from 0."""
    rows, totals = np.bincount(labels), np.bincount(labels, w)
    kept = (rows >= least_rows) & (totals > 0)
    x, y = (np.bincount(labels, w * values)[kept] / totals[kept] for values in (x, y))
    return Groups(x, y, rows[kept])


def equal_groups(values: np.ndarray, count: int) -> np.ndarray:
    """Labels for about `count` groups of rising values. Equal values stay together."""
    distinct = np.unique(values)
    edges = (
        distinct if len(distinct) <= count else np.unique(np.quantile(values, np.arange(1, count) / count))
    )
    return np.searchsorted(edges, values)
