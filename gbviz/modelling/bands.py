"""How sure an effect is, at each of its values."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from gbviz.boosting.problem import Term
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.inputs import Input

CONFIDENCE = 0.95  # one-sided, so the band is a 90% one
NEARBY = 0.05  # of a number's range
MOST_ROWS = 20_000


def half_widths(
    grids: dict[Term, np.ndarray],
    by_fold: list[dict[Term, np.ndarray]],
    data: Dataset,
    noise: np.ndarray,
    most_doubt: float,
) -> dict[Term, np.ndarray]:
    """The wider of two: a jackknife over the folds' effects, and what the rows near a value could pin down.

    Five folds may agree by luck, or because all of them keep the same few rows, and the second guards that.
    """
    widths = {}
    for term, grid in grids.items():
        nearby = rows_near(data, term, grid)
        share_elsewhere = 1 - nearby / data.weights[data.trained].sum()  # an effect is relative to those
        doubt = noise[:, None] * np.sqrt(share_elsewhere.clip(0) / nearby.clip(1))
        width = stdtrit(100, CONFIDENCE) * doubt.clip(max=most_doubt)
        if (freedom := len(by_fold) - 1) > 0:
            spread = np.std([effects[term] for effects in by_fold], axis=0) * freedom**0.5
            width = np.maximum(width, stdtrit(freedom, CONFIDENCE) * spread)
        widths[term] = width
    return widths


def rows_near(data: Dataset, term: Term, grid: np.ndarray) -> np.ndarray:
    """(points,) the weight of training rows around each point of a (the term's inputs, points) grid."""
    rows = np.flatnonzero(data.trained)
    rows = rows[:: len(rows) // (MOST_ROWS // len(term) ** 3) + 1]
    weights = data.weights[rows] * (data.weights[data.trained].sum() / data.weights[rows].sum())
    distinct = [np.unique(values, return_inverse=True) for values in np.atleast_2d(grid)]
    near = [
        _near(data.inputs[j], data.x[j, rows], values, len(term))
        for j, (values, _) in zip(term, distinct, strict=True)
    ]
    if len(term) == 1:
        return (near[0] @ weights)[distinct[0][1]]
    return ((near[0] * weights) @ near[1].T)[distinct[0][1], distinct[1][1]]


def _near(one: Input, x: np.ndarray, values: np.ndarray, inputs: int) -> np.ndarray:
    """(values, rows) how much each row bears on each value."""
    missing = np.isnan(values)[:, None] & np.isnan(x)
    if one.is_category:
        return (values[:, None] == x) | missing
    known = np.unique(x[~np.isnan(x)])
    low, high = np.quantile(known, [0.01, 0.99], method="nearest") if len(known) else (0, 0)
    reach = 2 * inputs * NEARBY * (high - low) or 1.0
    if 1 < len(known) < 20:  # between a few values, a curve joins its neighbours
        reach = max(reach, float(np.median(np.diff(known))))
    return np.nan_to_num(1 - np.abs(values[:, None] - x) / reach).clip(0) + missing


def term_grid(inputs: Sequence[Input], term: Term, x: np.ndarray | None = None) -> np.ndarray:
    """(the term's inputs, points): every level, and numbers evenly spread and where x has rows."""
    sides = []
    for j in term:
        one, points = inputs[j], 51 if len(term) == 1 else 7
        values = np.arange(float(len(one.levels[: None if len(term) == 1 else 40])))
        if not one.is_category:
            known = np.empty(0) if x is None else x[j, ~np.isnan(x[j])]
            common = np.quantile(known, np.linspace(0, 1, points), method="nearest") if len(known) else known
            values = np.union1d(np.linspace(one.low, one.high, points), common.clip(one.low, one.high))
        sides.append(values)
    return np.array([side.ravel() for side in np.meshgrid(*sides, indexing="ij")])
