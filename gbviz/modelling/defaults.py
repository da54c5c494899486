"""The loss that suits a target when none is named."""

import numpy as np

from gbviz.modelling.dataset import Dataset

SKEWED = 0.8
SWINGS_GROW = 0.5  # as this power of the level, or faster
STRAY_GAP = 8  # times as far from the median as any other value
TAME = 50  # median distances, within which the other values must lie


def strays(values: np.ndarray) -> np.ndarray:
    """The few rows, if any, so far from all others that they outweigh them, as a typing slip does."""
    distances, most = np.abs(values - np.median(values)), len(values) // 500 + 1
    if len(values) >= 30:
        farthest = np.argpartition(-distances, most)[: most + 1]
        farthest = farthest[np.argsort(-distances[farthest])]
        reach = distances[farthest]
        for k in np.flatnonzero(reach[:-1] > STRAY_GAP * reach[1:])[::-1] + 1:
            outweigh = 2 * np.sum(reach[:k] ** 2) > np.sum(distances**2)
            if outweigh and reach[k] < TAME * np.median(distances):
                return np.sort(farthest[:k])
    return np.empty(0, int)


def loss_for_numbers(values: np.ndarray, data: Dataset) -> str:
    """Effects multiply for a skewed count or amount, and for a series whose swings grow with its level."""
    values, weights = values[data.trained], data.weights[data.trained]
    if len(strays(values)):  # they would decide a mean, and leave nothing else to be found
        return "huber"
    if values.min() < 0 or (data.series and data.bounds[0] is None):
        return "squared"
    if data.series:
        encoded = data.encoded[:, data.trained]
        growth = _swing_growth(values, encoded[data.series.date], encoded[list(data.series.keys)])
        if growth is not None:
            return "poisson" if growth > SWINGS_GROW else "squared"
    centred = values / values.max() - np.average(values / values.max(), weights=weights)
    second, third = (np.average(centred**power, weights=weights) for power in (2, 3))
    return "poisson" if third > SKEWED * second**1.5 else "squared"


def _swing_growth(values: np.ndarray, stamps: np.ndarray, keys: np.ndarray) -> float | None:
    """The slope of log swing on log level over stretches of each series. None if the level hardly moves."""
    order = np.lexsort([stamps, *keys])
    count = np.clip(len(values) // 12, 4, 10 * len(np.unique(keys.T, axis=0)))
    stretches = np.array_split(values[order], max(min(count, len(values) // 4), 1))
    levels, swings = np.array([(own.mean(), np.abs(np.diff(own)).mean()) for own in stretches]).T
    usable = (levels > 0) & (swings > 0)
    if usable.sum() < 3 or levels.max() < 1.3 * levels[usable].min():
        return None
    return float(np.polyfit(np.log(levels[usable]), np.log(swings[usable]), 1)[0])
