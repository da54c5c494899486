"""Ranges for axes, which no wild outlier may flatten."""

import numpy as np

from gbviz.present.theme import Limits

FENCE = 12  # times the range of the bulk; a value further out would flatten the picture


def window(values: np.ndarray) -> Limits:
    """The range of the values, less any that lie wildly outside the bulk."""
    known = values[np.isfinite(values)]
    if not len(known):
        return 0.0, 1.0
    sample = np.sort(known[:: len(known) // 20_000 + 1])
    low, high = sample[round(0.03 * (len(sample) - 1))], sample[round(0.97 * (len(sample) - 1))]
    if high > low:
        known = known[(known >= low - FENCE * (high - low)) & (known <= high + FENCE * (high - low))]
    return float(known.min()), float(known.max())


def union(*windows: Limits) -> Limits:
    return min(low for low, _ in windows), max(high for _, high in windows)


def over_rounds(frames: np.ndarray) -> Limits:
    """One range for a whole run's (rounds, points) values, so that the axis stands still."""
    rounds = np.unique(np.geomspace(1, len(frames), 8).round().astype(int)) - 1
    return union(*(window(frames[m]) for m in rounds))


def jitter(rows: int, salt: int = 0) -> np.ndarray:
    return np.random.default_rng(salt).uniform(-1, 1, rows)
