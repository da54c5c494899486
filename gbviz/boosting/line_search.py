"""Two ways to find the r that minimises the loss of F + r h."""

from collections.abc import Callable

import numpy as np

from gbviz.boosting.compiling import kernel

PRECISION = 1e-8


def newton(
    slopes_at: Callable[[float], tuple[float, float]], start: tuple[float, float], cap: float
) -> float:
    """The minimiser in [0, cap] of a smooth convex function.

    `slopes_at(r)` gives how fast the function falls at r and its curvature; `start` is that at 0.
    """
    low, high, r, last_move = 0.0, np.inf, 0.0, 0.0
    fall, curvature = start
    if not fall > 0:
        return 0.0
    for _ in range(200):
        target = r + fall / curvature if curvature > 0 else np.inf
        move = abs(target - r)
        if low <= target <= min(high, cap):
            # Newton's error squares each step, so two moves predict the next without another pass.
            if move < last_move and (move / last_move) ** 2 * move < PRECISION * target and move < 0.01 * r:
                return target
        else:
            target = (low + high) / 2 if high < np.inf else cap
            move = 0.0
        if abs(target - r) <= 1e-14 * r:
            return target
        r, last_move = target, move
        fall, curvature = slopes_at(r)
        low, high = (r, high) if fall > 0 else (low, r)
    return r


@kernel
def pinball_minimiser(y: np.ndarray, f: np.ndarray, h: np.ndarray, w: np.ndarray, level: float) -> float:
    """The minimiser over r >= 0 of the pinball loss of y - f - r h, by quickselect on its kinks."""
    kinks, weights = np.empty(len(y) + 1), np.empty(len(y) + 1)
    count, fall = 0, 0.0  # each kink passed takes its weight off the rate of descent
    for i in range(len(y)):
        kink = (y[i] - f[i]) / h[i]
        ahead = (kink > 0) & (kink < np.inf)
        kinks[count], weights[count] = kink, w[i] * abs(h[i])
        count += ahead
        fall += w[i] * abs(h[i]) * (ahead - (1 - level if h[i] > 0 else level))
    best = 0.0
    while count > 0 and fall > 0:
        pivot = kinks[(count * 618) // 1000]
        below = at = 0.0
        for i in range(count):
            below += weights[i] * (kinks[i] < pivot)
            at += weights[i] * (kinks[i] == pivot)
        best, overshot, kept = pivot, below >= fall, 0
        if not overshot:
            fall -= below + at
        for i in range(count):
            kink = kinks[i]
            kinks[kept], weights[kept] = kink, weights[i]
            kept += (kink < pivot) if overshot else (kink > pivot)
        count = kept
    return best
