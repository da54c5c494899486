"""Which rows train and which test."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gbviz.errors import InputError
from gbviz.modelling.inputs import YEAR

FOLDS = 5
FEWEST_UNITS = 8  # with fewer rows, nothing is tested
ONE_SPLIT_FROM = 50_000  # rows
LATER_SHARE = 0.35  # of a series, the most that its folds test on


class Fold(NamedTuple):
    """Both are (rows,) masks."""

    train: np.ndarray
    test: np.ndarray


def held_out_share(
    values: np.ndarray, units: np.ndarray, times: np.ndarray | None, share: float, seed: int
) -> np.ndarray:
    """(rows,) True where held out: the last by `times`, or without them a sample that mirrors the target."""
    if times is None:
        return split_rows(_unit_means(values, units), share, seed)[units]
    times = _unit_times(times, units)
    return times > np.sort(times)[len(times) - round(share * len(times)) - 1]


def cross_validation(
    values: np.ndarray, units: np.ndarray, times: np.ndarray | None, dated: bool, seed: int
) -> list[Fold]:
    """Random folds or, with `times`, stretches at the end that are each predicted from the rows before."""
    count = int(units.max()) + 1
    if count < FEWEST_UNITS and count > len(units) / 2:
        return []
    if count < 2:
        raise InputError(
            "All rows are in one group, so none can be tested on. Pick another column for groups."
        )
    if times is not None:
        return _later_folds(_unit_times(times, units), dated)
    random, folds = np.random.default_rng(seed), min(FOLDS, count)
    # Each run of similar targets is dealt across the folds, or a small table's best round is luck.
    order = random.permutation(count)
    ranked = order[np.argsort(_unit_means(values, units)[order], kind="stable")]
    dealt = np.empty(count, int)
    dealt[ranked] = random.permuted(np.tile(np.arange(folds), (count // folds + 1, 1)), axis=1).ravel()[
        :count
    ]
    return [Fold(dealt[units] != k, dealt[units] == k) for k in range(folds if count < ONE_SPLIT_FROM else 1)]


def split_rows(values: np.ndarray, share: float, seed: int) -> np.ndarray:
    """(rows,) True for a random share that mirrors the values' distribution."""
    held, count = np.zeros(len(values), bool), round(share * len(values))
    if not count:
        return held
    random = np.random.default_rng(seed)
    order = random.permutation(len(values))
    if len(distinct := np.unique(values)) <= 2:
        for value in distinct:
            rows = order[values[order] == value]
            held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    else:
        ranked = order[np.argsort(values[order], kind="stable")]
        starts = np.arange(count + 1) * len(values) // count
        held[ranked[random.integers(starts[:-1], starts[1:])]] = True
    return held


def _later_folds(times: np.ndarray, dated: bool) -> list[Fold]:
    steps = np.unique(times[np.isfinite(times)])
    length = LATER_SHARE * len(steps) / FOLDS
    if dated:
        length = min(length, YEAR / np.median(np.diff(steps)))
    folds = FOLDS if len(times) < 4 * ONE_SPLIT_FROM else 2
    ends = steps[(len(steps) - 1 - max(round(length), 1) * np.arange(folds, -1, -1)).clip(0)]
    return [Fold(times <= a, (times > a) & (times <= b)) for a, b in pairwise(ends) if a < b]


def _unit_means(values: np.ndarray, units: np.ndarray) -> np.ndarray:
    """About each unit's first value, so that copies of a row have exactly its value."""
    firsts = values[np.unique(units, return_index=True)[1]]
    return firsts + np.bincount(units, values - firsts[units]) / np.bincount(units)


def _unit_times(times: np.ndarray, units: np.ndarray) -> np.ndarray:
    """A unit is as late as its latest row. A row without a date is never tested on."""
    latest = np.full(units.max() + 1, -np.inf)
    np.fmax.at(latest, units, times)
    return latest[units]
