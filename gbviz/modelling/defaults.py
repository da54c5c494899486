"""The loss that suits a target when none is named."""

import numpy as np

from gbviz.modelling.dataset import Dataset

SKEWED = 0.8
SWINGS_GROW = 0.5  # as this power of the level, or faster


def loss_for_numbers(values: np.ndarray, data: Dataset) -> str:
    """Effects multiply for a skewed count or amount, and for a series whose swings grow with its level."""
    values, weights = values[data.trained], data.weights[data.trained]
    if values.min() < 0:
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
    stretches = np.array_split(
        values[order], max(min(len(values) // 12, 10 * len(np.unique(keys.T, axis=0))), 1)
    )
    levels, swings = np.array([(own.mean(), np.abs(np.diff(own)).mean()) for own in stretches]).T
    usable = (levels > 0) & (swings > 0)
    if usable.sum() < 3 or levels.max() < 1.3 * levels[usable].min():
        return None
    return float(np.polyfit(np.log(levels[usable]), np.log(swings[usable]), 1)[0])
