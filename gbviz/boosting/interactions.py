"""A test of every pair of inputs for an interaction, on small tables of the residuals."""

import numpy as np
from scipy.special import chdtrc

from gbviz.boosting.kernels import kernel
from gbviz.boosting.terms.bins import Sorted

SIDE = 9  # a table's rows: eight groups of values, and missing ones
PULL, CURVATURE, NOISE = range(3)  # a table's fields: sums of g, of the loss's curvature and of g²
PRIOR = 4.0  # rows


def eighths(column: Sorted, is_category: bool) -> np.ndarray:
    """(rows,) each row's eighth of the input's values, or its level among the commonest."""
    if is_category:
        ranks = np.argsort(np.argsort(-column.weights.round(9), kind="stable")).clip(0, 7)
        groups = np.array([0, 4, 2, 6, 5, 1, 7, 3])[ranks]  # so that merging keeps the commonest apart
    else:
        middles = np.cumsum(column.weights) - column.weights / 2
        groups = (8 * middles / (column.weights.sum() or 1) + 1e-9).clip(0, 7)
    return np.append(groups, 8).astype(np.uint8)[column.ranks]


def interactions(
    groups: np.ndarray, g: np.ndarray, curvature: np.ndarray, w: np.ndarray, leak: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of lines of `groups`: the chance that noise alone looks like it, and a z-score."""
    squares, freedom, singles = _statistics(
        groups, np.stack([w * g, w * curvature, w * g**2], axis=-1), w.sum()
    )
    # Where inputs are related, single effects that are still to be learnt show in the tables as well.
    squares = (squares - leak * singles.max(initial=0)).clip(0)
    if len(g) > 1:  # two classes that vie for a row have opposite residuals, which is one piece of evidence
        squares, freedom = squares / 2, freedom / 2
    chances = (
        np.where(freedom > 0, chdtrc(np.maximum(freedom, 0.1), squares), 1).min(axis=1) * squares.shape[1]
    )
    return chances, (np.sqrt(2 * squares) - np.sqrt(2 * freedom)).max(axis=1)


@kernel
def _statistics(
    groups: np.ndarray, fields: np.ndarray, size: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(pairs, 3) a chi-squared statistic and its degrees of freedom, on tables of 8, 4 and 2 groups a side.

    Then (pairs,) how far the margins alone exceed what noise would give.
    """
    inputs = len(groups)
    squares, freedom = np.zeros((inputs * (inputs - 1) // 2, 3)), np.zeros((inputs * (inputs - 1) // 2, 3))
    singles = np.zeros(len(squares))
    for own in fields:
        typical = own[:, CURVATURE].sum() / size, own[:, NOISE].sum() / size
        pair = 0
        for a in range(inputs):
            for b in range(a + 1, inputs):
                table = np.zeros((SIDE, SIDE, 3))
                for i in range(len(own)):
                    for field in range(3):
                        table[groups[a, i], groups[b, i], field] += own[i, field]
                for halvings in range(3):
                    square, free, in_margins = _beyond_margins(table, *typical)
                    squares[pair, halvings] += square
                    freedom[pair, halvings] += free
                    singles[pair] += in_margins if halvings == 0 else 0.0
                    table = _halved(table)
                pair += 1
    return squares, freedom, singles


@kernel
def _halved(table: np.ndarray) -> np.ndarray:
    side = len(table) // 2 + 1
    merged = np.zeros((side, side, 3))
    for a in range(len(table)):
        for b in range(len(table)):
            for field in range(3):
                merged[a // 2, b // 2, field] += table[a, b, field]
    return merged


@kernel
def _beyond_margins(table: np.ndarray, curvature: float, noise: float) -> tuple[float, float, float]:
    """A score test: how far the cells' best moves in F are from a row's part plus a column's part."""
    side = len(table)
    moves, precisions, cells = np.zeros((side, side)), np.zeros((side, side)), 0
    for a in range(side):
        for b in range(side):
            own = table[a, b, CURVATURE]
            if own > 1e-9 * curvature and noise > 0:
                # A cell of few rows knows little of its own noise, so it borrows from the whole.
                dispersion = (table[a, b, NOISE] + PRIOR * noise) / (own + PRIOR * curvature)
                moves[a, b], precisions[a, b] = table[a, b, PULL] / own, own / dispersion
                cells += 1
    margins, whole = 0, np.sum(precisions * moves * moves)
    for sweep in range(16):
        for a in range(side):
            total = weight = 0.0
            for b in range(side):
                total, weight = total + precisions[a, b] * moves[a, b], weight + precisions[a, b]
            margins += sweep < 2 and weight > 0
            for b in range(side if weight > 0 else 0):
                moves[a, b] -= total / weight
        moves, precisions = moves.T.copy(), precisions.T.copy()
    square = 0.0
    for a in range(side):
        for b in range(side):
            square += precisions[a, b] * moves[a, b] ** 2
    free = cells - margins + 1.0 if cells >= margins > 0 else 0.0
    return square if free else 0.0, free, whole - square - 2 * margins
