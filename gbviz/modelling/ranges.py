"""How far the truth is likely to be from a prediction, learnt from misses on rows not trained on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gbviz.boosting.problem import weighted_quantile

LEVELS = np.concatenate([[0, 0.005, 0.01], np.arange(1, 40) / 40, [0.99, 0.995, 1]])
ROWS_A_GROUP = 300
MOST_GROUPS = 10
SERIES_MARGIN = 1.15  # a few origins never show all that the future can do


@dataclass(frozen=True, eq=False)
class Ranges:
    """Quantiles of the miss for groups of similar predictions. Between groups they are interpolated."""

    predictions: np.ndarray  # (groups,) rising
    misses: np.ndarray  # (groups, LEVELS) actual less predicted
    floor: float | None  # 0 for a target that is never negative
    multiplies: bool  # whether misses beyond the outer groups are in proportion to the prediction
    # For a series: the date's feature, its last value in training, and the variance's doubling time.
    widening: tuple[int, float, float] | None = None

    def around(
        self, predicted: np.ndarray, encoded: np.ndarray, coverage: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (rows,) low and high ends, for predictions of the (features, rows) `encoded`."""
        scale = np.ones(len(predicted))
        if self.multiplies:
            scale = predicted / np.clip(predicted, self.predictions[0], self.predictions[-1]).clip(1e-300)
        if self.widening:
            date, last, doubling = self.widening
            scale = scale * np.sqrt(1 + np.nan_to_num(encoded[date] - last).clip(0) / doubling)
        low, high = (
            predicted
            + scale
            * np.interp(predicted, self.predictions, [np.interp(level, LEVELS, own) for own in self.misses])
            for level in (0.5 - coverage / 2, 0.5 + coverage / 2)
        )
        return (low, high) if self.floor is None else (low.clip(self.floor), high.clip(self.floor))

    @classmethod
    def learn(cls, predicted: np.ndarray, actual: np.ndarray, weights: np.ndarray, multiplies: bool) -> Self:
        count = int(np.clip(len(actual) // ROWS_A_GROUP, min(3, len(actual) // 40) or 1, MOST_GROUPS))
        edges = weighted_quantile(predicted, weights, np.arange(1, count) / count)
        groups = np.unique(np.searchsorted(edges, predicted), return_inverse=True)[1]
        centres, sizes = (
            np.bincount(groups, weights * part) / np.bincount(groups, weights)
            for part in (predicted, np.abs(actual - predicted))
        )
        misses = []
        for group in range(len(centres)):
            # Too few rows have no quantiles of their own, so they borrow the shape of all rows' misses.
            own = groups == group if len(actual) >= count * ROWS_A_GROUP else np.ones(len(actual), bool)
            scaled = (actual - predicted)[own] * (sizes[group] / sizes[groups[own]].clip(1e-300))
            misses.append(weighted_quantile(scaled, weights[own], LEVELS))
        return cls(centres, np.array(misses), 0.0 if actual.min() >= 0 else None, multiplies)

    @classmethod
    def learn_ahead(
        cls,
        predicted: np.ndarray,
        actual: np.ndarray,
        weights: np.ndarray,
        multiplies: bool,
        ahead: np.ndarray,
        date: int,
        last: float,
    ) -> Self:
        """From forecasts made `ahead` of their rows. Past trends missed one way, so the range is even."""
        sizes = predicted.clip(1e-300) if multiplies else np.ones(len(predicted))
        relative = np.abs(actual - predicted) / sizes
        doublings = ahead.max() * np.geomspace(0.03, 4, 15)
        widths = np.sqrt(1 + ahead / doublings[:, None])
        # The likeliest widening for misses with Laplace's tails.
        best = np.argmin(
            np.log((relative / widths) @ weights + 1e-300) + np.log(widths) @ weights / weights.sum()
        )
        typical = float(np.average(predicted, weights=weights))
        reach = weighted_quantile(relative / widths[best], weights, np.abs(2 * LEVELS - 1))
        misses = SERIES_MARGIN * np.sign(LEVELS - 0.5) * reach * (typical if multiplies else 1)
        floor = 0.0 if actual.min() >= 0 else None
        return cls(np.array([typical]), misses[None], floor, multiplies, (date, last, float(doublings[best])))
