"""Features that make the target more erratic, or less, at the same prediction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from gbviz.boosting.problem import weighted_quantile

MOST_FEATURES = 3
MOST_CELLS = 4_000_000  # that are searched
FIFTHS = np.arange(1, 5) / 5
WILD = 4.0  # usual misses: a larger one counts as this
FALSE_ALARM = 0.002
LEAST_SPREAD = 0.1  # between groups, as a share of the usual miss


class Spread(NamedTuple):
    feature: int
    edges: np.ndarray  # rising; a value above one is in the next group
    factors: np.ndarray  # (edges + 2,) of each group's misses, and last of those with no value


def widening_by(spreads: Sequence[Spread], encoded: np.ndarray) -> np.ndarray:
    """(rows,) factors for the (features, rows) `encoded`."""
    factors = np.ones(encoded.shape[1])
    for one in spreads:
        factors *= one.factors[_groups(one.edges, encoded[one.feature])]
    return factors


def learn_spreads(
    sizes: np.ndarray, encoded: np.ndarray, weights: np.ndarray, levels: Sequence[int]
) -> tuple[Spread, ...]:
    """`sizes` are the misses over what is usual at their predictions. `levels` has 0 for each number."""
    rows = slice(None, None, encoded.size // MOST_CELLS + 1)
    sizes, encoded, weights = sizes[rows], encoded[:, rows], weights[rows]
    if not np.ptp(sizes):
        return ()
    edges = [_edges(x, weights, count) for x, count in zip(encoded, levels, strict=True)]
    groups = {j: _groups(edges[j], x) for j, x in enumerate(encoded)}
    found: list[Spread] = []
    while groups and len(found) < MOST_FEATURES:
        tests = {j: _factors(sizes, own, weights, len(edges[j]) + 2) for j, own in groups.items()}
        gains = {j: test.gain * (test.chance * len(levels) < FALSE_ALARM) for j, test in tests.items()}
        if gains[j := max(gains, key=gains.__getitem__)] < LEAST_SPREAD**2:
            break
        found.append(Spread(j, edges[j], tests[j].factors))
        sizes = sizes / tests[j].factors[groups.pop(j)]
    return tuple(found)


class _Test(NamedTuple):
    factors: np.ndarray
    gain: float  # the variance of the groups' true factors
    chance: float  # that groups which are all alike would look so


def _factors(sizes: np.ndarray, groups: np.ndarray, weights: np.ndarray, count: int) -> _Test:
    """Each group's mean size over that of all, drawn towards 1 as far as luck could have moved it."""
    sizes = np.minimum(sizes, WILD * np.average(sizes, weights=weights))
    sizes = sizes / np.average(sizes, weights=weights) - 1
    rows, sums = np.bincount(groups, weights, count), np.bincount(groups, weights * sizes, count)
    noise, freedom = np.average(sizes**2, weights=weights) + 1e-12, np.count_nonzero(rows) - 1
    between = np.sum(sums**2 / rows.clip(1e-300))
    gain = max(between - freedom * noise, 0) / rows.sum()
    chance = chdtrc(freedom, between / noise) if freedom else 1.0
    return _Test((1 + gain * sums / (gain * rows + noise)).clip(0.05), float(gain), float(chance))


def _edges(x: np.ndarray, weights: np.ndarray, levels: int) -> np.ndarray:
    """A level that training never saw is above the last."""
    if levels:
        return np.arange(float(levels))
    known = ~np.isnan(x)
    return np.unique(weighted_quantile(x[known], weights[known], FIFTHS)) if known.any() else np.empty(0)


def _groups(edges: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(x), len(edges) + 1, np.searchsorted(edges, x))
