"""How far the truth is likely to be from a prediction, learnt from misses on rows not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gbviz.boosting.problem import weighted_quantile
from gbviz.modelling.bounds import Bounds
from gbviz.modelling.spreads import Spread, learn_spreads, widening_by

LEVELS = np.concatenate([[0, 0.005, 0.01], np.arange(1, 40) / 40, [0.99, 0.995, 1]])
ROWS_A_GROUP = 300
MOST_GROUPS = 10
END_ROWS = 30  # in the outermost groups, or 1% of the rows if that is more
MANY_ZEROS = 0.05
SERIES_POINTS = 12  # predictions at which its range is kept
SERIES_MARGIN = 1.15  # a few origins never show all that the future can do


@dataclass(frozen=True, eq=False)
class Ranges:
    """Quantiles of the miss for groups of similar predictions. Between groups they are interpolated."""

    predictions: np.ndarray  # (groups,) rising
    misses: np.ndarray  # (groups, LEVELS) actual less predicted
    floor: float | None
    ceiling: float | None
    multiplies: bool  # whether misses beyond the outer groups are in proportion to the prediction
    # For a series: the date's feature, its last value in training, and the variance's doubling time.
    widening: tuple[int, float, float] | None = None
    spreads: tuple[Spread, ...] = ()

    def around(
        self, predicted: np.ndarray, encoded: np.ndarray, coverage: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (rows,) low and high ends, for predictions of the (features, rows) `encoded`."""
        scale = widening_by(self.spreads, encoded)
        if self.multiplies:
            scale *= predicted / np.clip(predicted, self.predictions[0], self.predictions[-1]).clip(1e-300)
        if self.widening:
            date, last, doubling = self.widening
            scale = scale * np.sqrt(1 + np.nan_to_num(encoded[date] - last).clip(0) / doubling)
        low, high = (
            predicted
            + scale
            * np.interp(predicted, self.predictions, [np.interp(level, LEVELS, own) for own in self.misses])
            for level in (0.5 - coverage / 2, 0.5 + coverage / 2)
        )
        return np.clip(low, self.floor, self.ceiling), np.clip(high, self.floor, self.ceiling)

    @classmethod
    def learn(
        cls,
        predicted: np.ndarray,
        actual: np.ndarray,
        weights: np.ndarray,
        multiplies: bool,
        bounds: Bounds,
        encoded: np.ndarray,
        levels: Sequence[int],
    ) -> Self:
        """`encoded` are the rows' features, and `levels` has how many each has, or 0 for a number."""
        count = int(np.clip(len(actual) // ROWS_A_GROUP, min(3, len(actual) // 40) or 1, MOST_GROUPS))
        shares, misses = np.arange(1, count) / count, actual - predicted
        spreads: tuple[Spread, ...] = ()
        if np.average(actual == 0, weights=weights) < MANY_ZEROS:  # a narrower range would miss them all
            groups, _, sizes = _groups(predicted, misses, weights, shares)
            spreads = learn_spreads(np.abs(misses) / sizes[groups].clip(1e-300), encoded, weights, levels)
            misses = misses / widening_by(spreads, encoded)
        groups, centres, sizes = _groups(predicted, misses, weights, shares)
        scaled = misses / sizes[groups].clip(1e-300)
        # Too few rows have no quantiles of their own, so they borrow the shape of all rows' misses.
        has_own = len(actual) >= count * ROWS_A_GROUP
        owners = [groups == group if has_own else groups >= 0 for group in range(len(centres))]
        shapes = np.array([weighted_quantile(scaled[own], weights[own], LEVELS) for own in owners])
        # The highest and lowest predictions are those that people act on, and often miss by the most.
        ends = END_ROWS * 3.0 ** np.arange(3) / min(len(actual), 100 * END_ROWS)
        ends = ends[ends < 0.5 / count]
        cuts = np.concatenate([ends, shares, 1 - ends[::-1]])
        groups, finer, sizes = _groups(predicted, misses, weights, cuts)
        quantiles = shapes[np.abs(finer[:, None] - centres).argmin(axis=1)] * sizes[:, None]
        if bounds[0] == 0:  # where many are 0, as claims are, so is that end of the range
            zeros = np.bincount(groups, weights * (actual == 0)) / np.bincount(groups, weights)
            quantiles = np.where(zeros[:, None] > LEVELS, -1.000001 * np.abs(finer[:, None]), quantiles)
        return cls(finer, quantiles, *bounds, multiplies, spreads=spreads)

    @classmethod
    def learn_ahead(
        cls,
        predicted: np.ndarray,
        actual: np.ndarray,
        weights: np.ndarray,
        multiplies: bool,
        bounds: Bounds,
        ahead: np.ndarray,
        date: int,
        last: float,
    ) -> Self:
        """From forecasts made `ahead` of their rows. Past trends missed one way, so the range is even."""
        typical = float(np.average(predicted, weights=weights))
        levels, usual, sizes = np.array([typical]), np.ones(1), np.ones(len(predicted))
        if multiplies:
            predicted = predicted.clip(1e-9 * typical)
            # Small counts miss by a larger share. At this level that noise equals the drift that all have.
            crossings = np.append(0, typical * np.geomspace(0.01, 100, 9))[:, None]
            levels = np.geomspace(predicted.min(), predicted.max(), SERIES_POINTS)
            usual, sizes = (np.sqrt(one * (one + crossings)) for one in (levels, predicted))
            best = _likeliest(np.abs(actual - predicted), sizes, weights) if levels[-1] > 3 * levels[0] else 0
            usual, sizes = usual[best], sizes[best]
        relative = np.abs(actual - predicted) / sizes
        doublings = ahead.max() * np.geomspace(0.03, 4, 15)
        widths = np.sqrt(1 + ahead / doublings[:, None])
        best = _likeliest(relative, widths, weights)
        reach = weighted_quantile(relative / widths[best], weights, np.abs(2 * LEVELS - 1))
        misses = SERIES_MARGIN * np.sign(LEVELS - 0.5) * reach * usual[:, None]
        return cls(levels, misses, *bounds, multiplies, (date, last, float(doublings[best])))


def _likeliest(misses: np.ndarray, widths: np.ndarray, weights: np.ndarray) -> int:
    """Which of the (choices, rows) widths suits these sizes of miss best, if they have Laplace's tails."""
    return int(
        np.argmin(np.log((misses / widths) @ weights + 1e-300) + np.log(widths) @ weights / weights.sum())
    )


def _groups(
    predicted: np.ndarray, misses: np.ndarray, weights: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut at these shares of the rows: each row's group, and each group's mean prediction and mean miss."""
    edges = weighted_quantile(predicted, weights, shares)
    groups = np.unique(np.searchsorted(edges, predicted), return_inverse=True)[1]
    centres, sizes = (
        np.bincount(groups, weights * part) / np.bincount(groups, weights)
        for part in (predicted, np.abs(misses))
    )
    return groups, centres, sizes
