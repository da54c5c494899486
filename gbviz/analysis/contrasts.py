"""Where an effect parts the rows most clearly, and what the data itself says on each side.

The model only chooses the rows to compare. The averages that are reported are the table's own.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from gbviz.boosting.terms.conditions import Condition

MOST_BINS = 24
LEAST_ROWS = (5, 10)  # on either side of a comparison, in a small table and in others
LEAST_SHARE = 0.02
OUTDONE = 1.5  # how much more a level with too few rows must account for to silence the others
CLEAR = 2.0  # standard errors
SIMPLER_BY = 1.15  # how much better "between a and b" must be than "above a" to be worth saying


class Column(NamedTuple):
    j: int  # the input
    values: np.ndarray  # (rows,) numbers or level codes; NaN is missing
    is_ordered: bool
    cuts_round: bool = True  # False for dates, whose round numbers are not round dates


def holds(condition: Condition, values: np.ndarray) -> np.ndarray:
    if condition.missing:
        return np.isnan(values)
    if condition.levels is not None:
        return np.isin(values, list(condition.levels))
    return (values > condition.low) & (values <= condition.high)


class Contrast(NamedTuple):
    condition: Condition
    inside: float  # the mean target
    outside: float  # of the other rows that have a value
    rows: int  # inside
    apart: float  # how many standard errors the two means are
    effect_is_higher: bool  # inside, in the model

    @property
    def is_clear(self) -> bool:
        return self.apart > CLEAR


class PairContrast(NamedTuple):
    given: Condition  # of the second column
    within: Contrast  # along the first column, in those rows
    elsewhere: Contrast


def contrast(column: Column, effect: np.ndarray, y: np.ndarray, w: np.ndarray) -> Contrast | None:
    """`effect`, `y` and `w` are (rows,). None if too few rows differ."""
    known = ~np.isnan(column.values)
    by_value, merit = _along_values(
        column._replace(values=column.values[known]), effect[known], y[known], w[known]
    )
    if min(known.sum(), (~known).sum()) < _least(len(y)):
        return by_value
    gap = np.average(effect[~known], weights=w[~known]) - np.average(effect[known], weights=w[known])
    if gap**2 * w[known].sum() * w[~known].sum() / w.sum() <= merit:
        return by_value
    no_value = Condition(column.j, np.inf, np.inf, None if column.is_ordered else frozenset(), missing=True)
    return _observed(no_value, column.values, y, w, gap)


def _along_values(
    column: Column, effect: np.ndarray, y: np.ndarray, w: np.ndarray
) -> tuple[Contrast | None, float]:
    """The best contrast among rows that have a value, and how much of the effect it accounts for."""
    values = column.values
    if not len(values):
        return None, 0
    bins, subsets, members = _candidates(column, effect)
    rows, weight, total = (members @ np.bincount(bins, by) for by in (None, w, w * effect))
    is_fair = np.minimum(rows, len(y) - rows) >= _least(len(y))
    inside, outside = (
        np.where((rows < len(y)) & (side > 0), side, np.inf) for side in (weight, w.sum() - weight)
    )
    gap = total / inside - (w @ effect - total) / outside
    merits = gap**2 * weight * (w.sum() - weight) / _wordiness(subsets)
    merit = np.where(is_fair, merits, 0)
    # Three Decembers are too few to average, and adding August to make up the rows would mislead.
    if not merit.max() > (0 if column.is_ordered else merits.max() / OUTDONE):
        return None, 0
    # A cut can be said from either side, and the side with fewer rows is the news.
    best = min(np.flatnonzero(merit >= merit.max() * (1 - 1e-9)), key=lambda k: rows[k])
    return _observed(subsets[best], values, y, w, gap[best]), merit[best] / w.sum()


def pair_contrast(
    first: Column, second: Column, effect: np.ndarray, y: np.ndarray, w: np.ndarray
) -> PairContrast | None:
    """The two-by-two table over which a pair's effect differs most from adding up."""
    known = ~np.isnan(first.values + second.values)
    a, b, effect, y, w = (array[known] for array in (first.values, second.values, effect, y, w))
    if not len(y):
        return None
    columns = first._replace(values=a), second._replace(values=b)
    if not (found := _best_quarters(columns, effect, w)):
        return None
    # Levels that act alike, such as Saturday and Sunday, show once the other column has been cut.
    in_a, in_b = holds(found[0], a), holds(found[1], b)
    ranked_by = effect * (in_b - in_b.mean()), effect * (in_a - in_a.mean())
    along, given = _best_quarters(columns, effect, w, ranked_by) or found
    inside = holds(given, b)
    within, elsewhere = (_observed(along, a[side], y[side], w[side], 0) for side in (inside, ~inside))
    return PairContrast(given, within, elsewhere)


def _best_quarters(
    columns: tuple[Column, Column],
    effect: np.ndarray,
    w: np.ndarray,
    ranked_by: tuple[np.ndarray | None, ...] = (None, None),
) -> tuple[Condition, Condition] | None:
    (a_bins, a_subsets, a_members), (b_bins, b_subsets, b_members) = map(
        _candidates, columns, ranked_by, strict=True
    )
    shape = a_members.shape[1], b_members.shape[1]

    def quarters(by: np.ndarray | None) -> np.ndarray:
        cells = np.bincount(a_bins * shape[1] + b_bins, by, shape[0] * shape[1]).reshape(shape)
        return np.array(
            [i @ cells @ j.T for j in (b_members, 1 - b_members) for i in (a_members, 1 - a_members)]
        )

    rows, weight = quarters(None), quarters(w).clip(1e-12)
    means = quarters(w * effect) / weight
    twist = means[0] - means[1] - means[2] + means[3]
    merit = twist**2 / (1 / weight).sum(axis=0) / np.outer(_wordiness(a_subsets), _wordiness(b_subsets))
    merit[rows.min(axis=0) < max(LEAST_ROWS[1], LEAST_SHARE * len(w) / 2)] = 0
    if not merit.max() > 0:
        return None
    i, j = min(np.argwhere(merit >= merit.max() * (1 - 1e-9)), key=lambda at: rows[0, at[0], at[1]])
    return a_subsets[i], b_subsets[j]


def _observed(subset: Condition, values: np.ndarray, y: np.ndarray, w: np.ndarray, gap: float) -> Contrast:
    within = holds(subset, values)
    inside, outside = (float(np.average(y[side], weights=w[side])) for side in (within, ~within))
    variance = np.average((y - np.where(within, inside, outside)) ** 2, weights=w)
    noise = np.sqrt(variance * (1 / w[within].sum() + 1 / w[~within].sum()))
    apart = float(abs(inside - outside) / max(noise, 1e-200))
    return Contrast(subset, inside, outside, int(within.sum()), apart, bool(gap > 0))


def _least(rows: int) -> float:
    return max(float(np.clip(rows / 10, *LEAST_ROWS)), LEAST_SHARE * rows)


def _wordiness(subsets: list[Condition]) -> np.ndarray:
    return np.array([SIMPLER_BY if np.isfinite(one.high - one.low) else 1 for one in subsets])


def _candidates(
    column: Column, effect: np.ndarray | None = None
) -> tuple[np.ndarray, list[Condition], np.ndarray]:
    """Each row's bin, the subsets that can be said, and (subsets, bins) which bins each one holds."""
    distinct, bins = np.unique(column.values, return_inverse=True)
    if column.is_ordered:
        starts = distinct[1:]
        if len(distinct) > MOST_BINS:
            starts = np.unique(np.quantile(column.values, np.arange(1, 20) / 20, method="lower"))
            starts = _rounded(starts) if column.cuts_round else starts
        edges = np.array([-np.inf, *np.nextafter(starts, -np.inf), np.inf])
        bins = np.unique(np.searchsorted(edges, column.values), return_inverse=True)[1]
        subsets = [Condition(column.j, low, high) for low, high in combinations(edges, 2)]
    else:
        rows, codes = np.bincount(bins), distinct.astype(int)
        choices = [[code] for code in codes[np.argsort(-rows)[:MOST_BINS]]]
        if effect is not None:
            ranked = codes[np.argsort(np.bincount(bins, effect) / rows)]
            choices += [list(side[:k]) for side in (ranked, ranked[::-1]) for k in (2, 3)]
        subsets = [Condition(column.j, levels=frozenset(levels)) for levels in choices]
    one_of_each = column.values[np.unique(bins, return_index=True)[1]]
    return bins, subsets, np.array([holds(subset, one_of_each) for subset in subsets], float)


def _rounded(cuts: np.ndarray) -> np.ndarray:
    """To figures that a person would say, given how far apart they are."""
    gaps = np.diff(np.unique(cuts))
    if not len(gaps):
        return cuts[:1]
    decimals = -int(np.floor(np.log10(np.quantile(gaps, 0.25))))
    return np.unique(cuts.round(decimals))
