"""What counts as rough in a curve's coefficients."""

import numpy as np

from gbviz.boosting.terms.basis import Basis

TAIL_GAPS = 4  # the free line treats no gap between knots as wider than this many usual ones
BEND_REACH = 0.3  # of the knots: how far a change of slope tends to last
JAGGED = 100.0  # the variance of a rise that is all its own, over that of one shared with its neighbours
CYCLE_RISES = 0.3
LEAST_MASS = 0.02  # of the usual share of rows between two coefficients


def penalty(basis: Basis, placement: str, by_rank: bool = False) -> np.ndarray:
    """(size, size) P, such that c'Pc is the roughness of coefficients c. A missing level is free."""
    functions = np.eye(basis.own_size, basis.size)
    if basis.period:
        rises = functions - np.roll(functions, 1, axis=0)
        bends = rises - np.roll(rises, 1, axis=0)
        return bends.T @ bends + CYCLE_RISES * rises.T @ rises
    rises = np.diff(functions, axis=0)
    if basis.degree == 0:
        return rises.T @ rises
    if basis.own_size == 2 or (placement == "uniform" and not basis.look_back):
        bends = np.diff(rises, axis=0)  # as in mboost
        return bends.T @ bends
    return rises.T @ _precision_of_rises(basis, by_rank and not basis.look_back) @ rises


def _precision_of_rises(basis: Basis, by_rank: bool) -> np.ndarray:
    """Rises are expected to follow a straight line, which levels off where the data thins out.

    Penalising rises, and not bends, keeps a curve from swinging across a gap or chasing a few far rows.
    `by_rank` makes the line straight in the input's rank, so that a curve moves where the rows are.
    """
    gaps = basis.knots[basis.degree + 1 : -1] - basis.knots[1 : basis.own_size]  # between Greville abscissae
    gaps = gaps / np.median(gaps)
    places, sizes = np.arange(len(gaps)) / len(gaps), gaps.clip(1 / 30, 30) ** 0.25
    line = gaps.clip(0, TAIL_GAPS)
    if by_rank:
        mass = basis.average[: len(gaps)] + basis.average[1 : len(gaps) + 1]
        line = (mass / mass.mean()).clip(LEAST_MASS)
        sizes = sizes * line**0.5
    covariance = np.exp(-np.abs(places[:, None] - places) / BEND_REACH) + JAGGED * np.eye(len(gaps))
    precision = np.linalg.inv(covariance * np.outer(sizes, sizes))
    along = precision @ line
    return precision - np.outer(along, along) / (line @ along)
