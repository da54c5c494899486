"""A test of every pair of inputs for an interaction, on small tables of the residuals."""

import numpy as np
from scipy.special import chdtrc

from gbviz.boosting.compiling import kernel
from gbviz.boosting.terms.bins import Sorted

SIDE = 9  # a table's rows: eight groups of values, and missing ones
PULL, CURVATURE, NOISE = range(3)  # a table's fields: sums of g, of the loss's curvature and of g²
SCORES = np.array([-1.65, -0.9, -0.5, -0.15, 0.15, 0.5, 0.9, 1.65, 0])  # the groups' places on a bell curve
TWIST = np.outer(SCORES, SCORES)
PRIOR = 4.0  # rows
SURPRISE = 3.0  # the most that a single row adds to a chi-squared statistic


def eighths(column: Sorted, is_category: bool) -> np.ndarray:
    """(rows,) each row's eighth of the input's values, or its level among the commonest."""
    if is_category:
        ranks = np.argsort(np.argsort(-column.weights.round(9), kind="stable")).clip(0, 7)
        groups = np.array([0, 4, 2, 6, 5, 1, 7, 3])[ranks]  # so that merging keeps the commonest apart
    else:
        middles = column.totals - column.weights / 2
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
    if len(g) > 1:  # two classes that vie for a row have opposite residuals, so their evidence overlaps
        squares, freedom = squares / 1.5, freedom / 1.5
    chances = (
        np.where(freedom > 0, chdtrc(np.maximum(freedom, 0.1), squares), 1).min(axis=1) * squares.shape[1]
    )
    return chances, (np.sqrt(2 * squares) - np.sqrt(2 * freedom)).max(axis=1)


@kernel
def _statistics(
    groups: np.ndarray, fields: np.ndarray, size: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(pairs, 4) chi-squared statistics, their degrees of freedom, and (pairs,) the margins' evidence.

    The four are for tables of 8, 4 and 2 groups a side, and for a twist: a slope that grows with the other.
    """
    inputs, pairs = len(groups), len(groups) * (len(groups) - 1) // 2
    squares, freedom, singles = np.zeros((pairs, 4)), np.zeros((pairs, 4)), np.zeros(pairs)
    for own in fields:
        curvature, noise, pair = own[:, CURVATURE].sum() / size, own[:, NOISE].sum() / size, 0
        for a in range(inputs):
            for b in range(a + 1, inputs):
                table = _table(groups[a], groups[b], own)
                for halvings in range(3):
                    moves, precisions, cells, margins = _cells(table, curvature, noise)
                    if cells >= margins > 0:
                        rest = _less_margins(moves, precisions)
                        squares[pair, halvings] += _inner(rest, rest, precisions)
                        freedom[pair, halvings] += cells - margins + 1
                        if halvings == 0:
                            singles[pair] += _inner(moves - rest, moves, precisions) - 2 * margins
                            twist = _less_margins(TWIST.copy(), precisions)
                            squares[pair, 3] += _inner(twist, rest, precisions) ** 2 / (
                                _inner(twist, twist, precisions) + 1e-9 * precisions.sum()
                            )
                            freedom[pair, 3] += 1
                    table = _halved(table)
                pair += 1
    return squares, freedom, singles


@kernel
def _table(first: np.ndarray, second: np.ndarray, fields: np.ndarray) -> np.ndarray:
    table, cells = np.zeros((SIDE * SIDE, 3)), np.empty(len(first), np.uint8)
    for i in range(len(cells)):
        cells[i] = first[i] * SIDE + second[i]
    for i in range(len(cells)):
        cell, pull, curvature, noise = cells[i], fields[i, PULL], fields[i, CURVATURE], fields[i, NOISE]
        table[cell, PULL] += pull
        table[cell, CURVATURE] += curvature
        table[cell, NOISE] += noise
    return table.reshape(SIDE, SIDE, 3)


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
def _cells(table: np.ndarray, curvature: float, noise: float) -> tuple[np.ndarray, np.ndarray, int, int]:
    """Each cell's best move in F and its precision, then how many cells and how many margins have rows."""
    side = len(table)
    moves, precisions, filled = np.zeros((side, side)), np.zeros((side, side)), np.zeros((2, side), np.int64)
    cells = 0
    for a in range(side):
        for b in range(side):
            own = table[a, b, CURVATURE]
            if own > 1e-9 * curvature and noise > 0:
                # A cell of few rows knows little of its own noise, so it borrows from the whole.
                dispersion = (table[a, b, NOISE] + PRIOR * noise) / (own + PRIOR * curvature)
                # One surprise among rows that seemed certain is still only one row's evidence.
                dispersion = max(dispersion, table[a, b, NOISE] / own / SURPRISE)
                moves[a, b], precisions[a, b] = table[a, b, PULL] / own, own / dispersion
                filled[0, a], filled[1, b], cells = 1, 1, cells + 1
    return moves, precisions, cells, int(filled.sum())


@kernel
def _less_margins(values: np.ndarray, precisions: np.ndarray) -> np.ndarray:
    """What is left after the nearest sum of a row's part and a column's part, found by taking turns."""
    rest, side = values.copy(), len(values)
    for turn in range(12):
        for a in range(side):
            total = weight = 0.0
            for b in range(side):
                cell = (a, b) if turn % 2 else (b, a)
                total, weight = total + precisions[cell] * rest[cell], weight + precisions[cell]
            for b in range(side if weight > 0 else 0):
                rest[(a, b) if turn % 2 else (b, a)] -= total / weight
    return rest


@kernel
def _inner(a: np.ndarray, b: np.ndarray, precisions: np.ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        for j in range(len(a)):
            total += a[i, j] * b[i, j] * precisions[i, j]
    return total
