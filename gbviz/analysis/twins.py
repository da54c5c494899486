"""Features that nearly repeat each other, so that a model may give one of them all the credit."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from gbviz.modelling.dataset import Dataset

CLOSE = 0.9  # as a correlation
MOST_ROWS = 3000
FEWEST_ROWS = 20
MOST_FEATURES = 300
NEIGHBOURS = 0.05  # of the rows
MOST_LEVELS = 12  # a column with more can foretell others without repeating them


def twin_groups(data: Dataset) -> list[list[int]]:
    """Every feature in one group, most of them alone. Any two in a group are twins."""
    x = data.encoded[:MOST_FEATURES, :: data.encoded.shape[1] // MOST_ROWS + 1]
    alone = [[j] for j in range(len(data.features))]
    if len(x) < 2 or x.shape[1] < FEWEST_ROWS:
        return alone
    spans = [_span(values, feature.is_category) for values, feature in zip(x, data.features, strict=False)]
    sizes = np.array([span.shape[1] for span in spans])
    starts, joined = sizes.cumsum() - sizes, np.hstack(spans)
    # Summed squared canonical correlations: for two numbers Spearman's, squared.
    shared = np.add.reduceat(np.add.reduceat((joined.T @ joined) ** 2, starts, 0), starts, 1)
    smaller, larger = np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes)
    is_number = np.array([not feature.is_category for feature in data.features[: len(x)]])
    possible = np.where(is_number[:, None] | is_number, smaller, larger)
    by_chance = np.outer(sizes, sizes) / x.shape[1]
    distances = 1 - ((shared - by_chance) / (possible - by_chance).clip(1e-9)).clip(0, 1) ** 0.5
    labels = fcluster(linkage(squareform(distances, checks=False), "complete"), 1 - CLOSE, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in pd.unique(labels)] + alone[len(x) :]


def _span(values: np.ndarray, is_category: bool) -> np.ndarray:
    """(rows, directions) orthonormal and centred: a number's ranks, or a category's levels."""
    if not is_category:
        columns = pd.Series(values).rank().fillna((np.isfinite(values).sum() + 1) / 2).to_numpy()[:, None]
    else:
        columns = values[:, None] == np.unique(values[~np.isnan(values)])[: MOST_LEVELS + 1]
    directions, sizes, _ = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    directions = directions[:, sizes > 1e-6]
    return directions if directions.size and columns.shape[1] <= MOST_LEVELS else np.zeros((len(values), 1))


def smoother(values: np.ndarray, points: np.ndarray, is_category: bool) -> np.ndarray:
    """(points, rows) weights that give the mean of anything among rows with about that value.

    For a number it is a local straight line, so twins whose slopes cancel still cancel at the ends.
    """
    same = (points[:, None] == values) | (np.isnan(points)[:, None] & np.isnan(values))
    weights, known, asked = (
        same / same.sum(axis=1, keepdims=True).clip(1),
        ~np.isnan(values),
        ~np.isnan(points),
    )
    if is_category or not known.any():
        return weights
    offsets = values[known] - points[asked, None]
    usual = np.ptp(np.quantile(values[known], [0.1, 0.9])) or np.ptp(values[known]) or 1
    reach = np.quantile(np.abs(offsets), NEIGHBOURS, axis=1, keepdims=True) + 0.025 * usual
    offsets /= reach
    near = (1 - offsets**2).clip(0)
    near /= near.sum(axis=1, keepdims=True)
    centre = (near * offsets).sum(axis=1, keepdims=True)
    spread = (near * (offsets - centre) ** 2).sum(axis=1, keepdims=True)
    weights[np.ix_(asked, known)] = near * (1 - centre * (offsets - centre) / (spread + 1e-9))
    return weights
