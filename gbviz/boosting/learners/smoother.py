"""Penalised least squares, with the penalty's weight set to reach given degrees of freedom."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

RANK_TOLERANCE = 1e-11


class Smoother(NamedTuple):
    """For basis sums s = B'g: the coefficients are `solver @ s`, and the gain is |`scorer @ s`|²."""

    solver: np.ndarray
    scorer: np.ndarray


def smoother(gram: np.ndarray, penalty: np.ndarray, df: float | None) -> Smoother:
    """`gram` is B'B. The weight makes trace(2S - S'S) = df; None or too low a rank means no penalty."""
    if penalty.any():
        penalty = penalty * (gram.trace() / penalty.trace())
    # A function with neither rows nor a penalty, as in a column with no values, is held at zero.
    penalty = penalty + np.diag(gram.diagonal() + penalty.diagonal() == 0)
    # In these directions both matrices are diagonal: `seen` and 1 - `seen` (Demmler and Reinsch).
    seen, vectors = eigh(gram, gram + penalty, check_finite=False)
    directions = vectors.T
    known = seen > RANK_TOLERANCE
    roughness = np.where(known, 1 / np.maximum(seen, RANK_TOLERANCE) - 1, 0).clip(0)
    weight = 0.0 if df is None or known.sum() <= df else _weight(roughness[known], df)
    kept = known / (1 + weight * roughness)  # the eigenvalues of S
    per_sum = 1 / np.maximum(seen, RANK_TOLERANCE)
    return Smoother(
        directions.T * (kept * per_sum) @ directions,
        np.sqrt(kept * (2 - kept) * per_sum)[:, None] * directions,
    )


def _weight(roughness: np.ndarray, df: float) -> float:
    """Solve for the weight by Newton's method on its logarithm, in steps of at most 2."""
    log_weight = -np.log(np.sort(roughness)[int(df)] + 1e-300)
    for _ in range(100):
        kept = 1 / (1 + np.exp(log_weight) * roughness)
        lost = (1 - kept) ** 2
        move = (len(kept) - lost.sum() - df) / (2 * (kept @ lost) + 1e-300)
        log_weight += min(max(move, -2), 2)
        if abs(move) < 1e-8:
            break
    return float(np.exp(log_weight))
