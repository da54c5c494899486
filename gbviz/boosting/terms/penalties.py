"""What counts as rough in a curve's coefficients."""

import numpy as np

from gbviz.boosting.terms.basis import Basis

MODE = "prior"
REACH = 0.3
ROUGH = 1.0
TREND = 1e6
GAP_POWER = 0.0
CYCLE_ROUGH = 0.3


def penalty(basis: Basis, placement: str) -> np.ndarray:
    """(size, size) P, such that c'Pc is the roughness of coefficients c. A missing level is free."""
    functions = np.eye(basis.own_size, basis.size)
    if basis.period:
        rises = functions - np.roll(functions, 1, axis=0)
        bends = rises - np.roll(rises, 1, axis=0)
        return bends.T @ bends + CYCLE_ROUGH * rises.T @ rises
    rises = np.diff(functions, axis=0)
    if basis.degree == 0:
        return rises.T @ rises
    if basis.own_size == 2 or (placement == "uniform" and not basis.look_back):
        bends = np.diff(rises, axis=0)
        return bends.T @ bends
    gaps = basis.knots[basis.degree + 1 : -1] - basis.knots[1 : basis.own_size]
    if MODE == "old":
        gaps = gaps[:, None]
        spans = gaps[:-1] + gaps[1:]
        d = (
            (rises[1:] * gaps[:-1] - rises[:-1] * gaps[1:])
            / spans
            * (np.median(spans) / spans).clip(1 / 30, 30)
        )
        return d.T @ d
    places = np.arange(len(gaps)) / len(gaps)
    sizes = (gaps / np.median(gaps)).clip(1 / 30, 30) ** GAP_POWER
    covariance = np.exp(-np.abs(places[:, None] - places) / REACH) + ROUGH * np.eye(len(gaps))
    precision = np.linalg.inv(covariance * np.outer(sizes, sizes))
    line = gaps / gaps.mean()
    along = precision @ line
    precision -= np.outer(along, along) / (line @ along + 1 / TREND)
    return rises.T @ precision @ rises
