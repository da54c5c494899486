"""Dates that index time: which parts their span and spacing support, and whether the table is a series."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from gbviz.modelling.features import Feature
from gbviz.modelling.inputs import DAY, YEAR, part_of
from gbviz.tables.periods import CLOCK

FEWEST_DATES = 12
SEASON_YEARS = 1.4  # with less, a season cannot be told from the trend
TREND_SPAN = 0.5 * YEAR
TREND_PIECES = 16
LEAST_OPEN = 0.2  # of the dates, on average. With less they are cases that pass through, not shops.
REPEATS = 0.01  # of the rows, and one more, may have been entered twice. As many may lack their shop.
_BIRTH = re.compile(r"(?i)birth|born|(?<![a-z])dob(?![a-z])|geburt|naissance|nacimiento|出生|生日")


@dataclass(frozen=True, eq=False)
class Series:
    """One row for each date, or for each date and shop."""

    date: int  # the feature
    keys: tuple[int, ...]  # the features that tell the series apart
    dates: np.ndarray  # the distinct ones, rising

    @property
    def spacing(self) -> float:
        return float(np.median(np.diff(self.dates)))

    @property
    def trend_span(self) -> float:
        """The shortest time in which the trend may change course. With less it would take the seasons."""
        span = float(np.ptp(self.dates))
        return max(TREND_SPAN if span >= SEASON_YEARS * YEAR else span / TREND_PIECES, 2 * self.spacing)

    def year_before(self, stamps: np.ndarray) -> np.ndarray:
        """The same period last year: the same month, or for days and weeks the same weekday."""
        if self.spacing < 12 * DAY:
            return stamps - 364 * DAY
        nearest = np.searchsorted(self.dates, stamps - YEAR - 10 * DAY).clip(0, len(self.dates) - 1)
        return np.where(
            np.abs(self.dates[nearest] - stamps + YEAR) < 10 * DAY, self.dates[nearest], stamps - YEAR
        )


def find_series(features: Sequence[Feature], x: np.ndarray) -> Series | None:
    for j, feature in enumerate(features):
        known = ~np.isnan(x[j])
        if not feature.is_date or known.mean() < 0.95 or _BIRTH.search(feature.name):
            continue
        dates = np.unique(x[j, known])
        if (
            len(dates) >= FEWEST_DATES
            and _is_regular(dates)
            and (keys := _keys(features, x[:, known], j)) is not None
        ):
            return Series(j, keys, dates)
    return None


def date_parts(feature: Feature, stamps: np.ndarray, is_series: bool) -> list[str]:
    """None for a date that is no time index, such as a birth date: it enters as the number that it is."""
    dates = np.unique(stamps[~np.isnan(stamps)]) if feature.is_date else stamps[:0]
    if len(dates) < FEWEST_DATES or _BIRTH.search(feature.name):
        return []
    span, spacing = np.ptp(dates), np.median(np.diff(dates))
    busy = len(np.unique(dates // DAY)) >= 0.3 * span / DAY or _is_regular(dates)
    if not (is_series or (busy and span < 30 * YEAR)):
        return []
    by_quarter = 80 * DAY < spacing < 100 * DAY and _mark_quarters(dates)
    supported = {
        "time of year": span >= SEASON_YEARS * YEAR and spacing < 28 * DAY,
        "month": span >= SEASON_YEARS * YEAR and 28 * DAY <= spacing < 200 * DAY and not by_quarter,
        "quarter": span >= SEASON_YEARS * YEAR and by_quarter,
        "weekday": span >= 14 * DAY and spacing < 4 * DAY,
        "time of day": span >= 2 * DAY and spacing < DAY and len(np.unique(dates % DAY)) > 1,
    }
    seasons = [part for part, holds in supported.items() if holds]
    return ["trend", *seasons] if seasons or is_series else []


def _mark_quarters(dates: np.ndarray) -> bool:
    """Whether they start or end the calendar's quarters, and not those of a firm's own year."""
    months = part_of(dates, "month") % 3
    return bool(
        (months == 2).all() or ((months == 0).all() and (part_of(dates - 7 * DAY, "month") % 3 == 2).all())
    )


def _is_regular(dates: np.ndarray) -> bool:
    """Weekends, holidays and a few missing dates may leave gaps."""
    gaps = np.diff(dates)
    is_by_calendar = 12 * DAY < np.median(gaps) < 40 * DAY  # as for the 1st and 15th, or first Mondays
    leeway = 0.26 if is_by_calendar else 0.15
    return bool(np.mean(np.abs(gaps / np.median(gaps) - 1) < leeway) >= 0.7)


def _keys(features: Sequence[Feature], x: np.ndarray, date: int) -> tuple[int, ...] | None:
    """The fewest features that, with the date, name each row once and have most of their dates filled."""
    distinct, steps = np.unique(x[date], return_inverse=True)
    rows, dates = x.shape[1], len(distinct)
    once = rows - 1 - REPEATS * rows
    counts = {
        j: count
        for j, feature in enumerate(features[:50] if dates < rows else ())
        if not feature.is_date and not CLOCK.search(feature.name) and np.mean(x[j] % 1 != 0) <= REPEATS
        if 1 < (count := len(pd.unique(x[j]))) <= rows / dates / LEAST_OPEN
    }
    labels_first = sorted(counts, key=lambda j: not features[j].is_category)[:8]
    for keys in (keys for size in range(4) for keys in combinations(labels_first, size)):
        room = np.prod([counts[j] for j in keys]) * dates
        if room >= once and (len(keys) < 3 or room <= 2 * rows):
            table = pd.DataFrame(x[[date, *keys]].T)
            if rows - table.duplicated().sum() >= once and _are_filled(steps, x[list(keys)]):
                return keys
    return None


def _are_filled(steps: np.ndarray, keys: np.ndarray) -> bool:
    """Whether the shops have rows for half of all dates or, if they come and go, nearly all their own."""
    if not len(keys):
        return True
    spans = pd.Series(steps).groupby(list(keys), dropna=False).agg(["min", "max"])
    share, open_dates = len(steps) / len(spans) / (steps.max() + 1), np.sum(spans["max"] - spans["min"] + 1)
    return bool(share >= 0.5 or (share >= LEAST_OPEN and len(steps) >= 0.8 * open_dates))
