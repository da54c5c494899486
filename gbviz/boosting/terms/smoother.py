"""Penalised least squares, with the penalty's weight set to reach given degrees of freedom."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import brentq

from gbviz.boosting.compiling import kernel

RANK_TOLERANCE = 1e-11


class Smoother(NamedTuple):
    """For basis sums s = B'Wg and z = `directions` s, the coefficients are `directions`' (`kept` z).

    The directions are orthonormal on the rows. A vector of them stands for a diagonal matrix.
    """

    directions: np.ndarray
    kept: np.ndarray  # the eigenvalues of the smoother matrix S


def penalised(gram: np.ndarray, penalty: np.ndarray, df: float | None) -> Smoother:
    """`gram` is B'WB, and c'Pc is the roughness of coefficients c under the `penalty` P."""
    if penalty.any():
        penalty = penalty * (gram.trace() / penalty.trace())
    # A function with neither rows nor a penalty, as in a column with no values, is held at zero.
    penalty = penalty + np.diag(gram.diagonal() + penalty.diagonal() == 0)
    # In these directions both matrices are diagonal: `seen` and 1 - `seen` (Demmler and Reinsch).
    seen, vectors = eigh(gram, gram + penalty, check_finite=False)
    vectors, seen = vectors[:, seen > RANK_TOLERANCE], seen[seen > RANK_TOLERANCE]
    return Smoother(np.ascontiguousarray((vectors / np.sqrt(seen)).T), shrinkage((1 / seen - 1).clip(0), df))


def ridge_on_levels(weights: np.ndarray, df: float | None, evenly: bool) -> Smoother:
    """Levels do not overlap, so each is shrunk on its own: the rare ones most, or all `evenly`."""
    seen, directions, kept = weights > 0, np.zeros(len(weights)), np.zeros(len(weights))
    roughness = np.ones(seen.sum()) if evenly else 1 / weights[seen]
    directions[seen], kept[seen] = weights[seen] ** -0.5, shrinkage(roughness, df)
    return Smoother(directions, kept)


def from_prior(gram: np.ndarray, shapes: np.ndarray, df: float, most: int) -> Smoother:
    """A ridge on the weights of (size, shapes) `shapes`, in its `most` main directions."""
    seen, vectors = np.linalg.eigh(shapes.T @ gram @ shapes)  # SciPy's would hold Python's lock
    main = np.flatnonzero(seen > 1e-9 * gram.sum() * np.mean(shapes**2) + 1e-300)[-most:]
    directions = (shapes @ vectors[:, main] / np.sqrt(seen[main])).T
    return Smoother(np.ascontiguousarray(directions), shrinkage(1 / seen[main], df))


def shrinkage(roughness: np.ndarray, df: float | None) -> np.ndarray:
    """The eigenvalues of an S with trace(2S - S'S) = df. With None, or too few of them, all are 1."""
    if df is None or len(roughness) <= df:
        return np.ones(len(roughness))
    relative = roughness / (np.sort(roughness)[int(df)] + 1e-300)
    excess = partial(_excess_freedom, relative, float(df))
    log_weight = brentq(excess, -30, 30, xtol=1e-12) if excess(30.0) < 0 < excess(-30.0) else 0.0
    return 1 / (1 + np.exp(log_weight) * relative)


@kernel
def _excess_freedom(roughness: np.ndarray, df: float, log_weight: float) -> float:
    excess, weight = len(roughness) - df, np.exp(log_weight)
    for own in roughness:
        excess -= (1 - 1 / (1 + weight * own)) ** 2
    return excess
