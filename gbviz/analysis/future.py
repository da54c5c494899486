"""The rows that come after a dated series."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.analysis.run import Run
from gbviz.modelling.calendars import next_dates
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import as_numbers, encode_table
from gbviz.modelling.inputs import DAY, WEEK, YEAR
from gbviz.modelling.members import Dated, is_usual, members_of
from gbviz.modelling.model import Model

MOST_PERIODS = 1000
MOST_ROWS = 500_000
GAPS_OVER = 200  # latest dates
FULL = 0.9  # of its dates: holidays take the rest


def needed(model: Model, data: Dataset, m: int) -> list[str]:
    """The features that have a part in round m, and whose future only the user knows."""
    used = {model.inputs[j].source for term in model.ensemble.terms(m) for j in term}
    return [model.features[j] for j in sorted(used.difference(data.foreseen))]


class Spell(NamedTuple):
    """Zeros that were left out: all before a shop's other rows, or all after them."""

    member: int
    first: float
    last: float
    is_end: bool


class Future:
    """Arrays over shops are in the order of `data.members`."""

    def __init__(self, run: Run, table: pd.DataFrame | None = None) -> None:
        """`table` is the run's, with its keys spelt as they are to come back."""
        data = self.data = run.data
        assert data.series
        self.run, self.table, self.series = run, run.table if table is None else table, data.series
        self.date = data.features[self.series.date].name
        self.keys = [data.features[j].name for j in self.series.keys]
        self._past = Dated(data.members, data.encoded[self.series.date])
        self.last_rows = (
            pd.Series(self._past.stamps).fillna(-np.inf).groupby(data.members).idxmax().to_numpy()
        )
        self.is_named = ~np.isnan(data.encoded[:, self.last_rows][list(self.series.keys)]).any(axis=0)

    @cached_property
    def spells(self) -> list[Spell]:
        if not self.data.idle:
            return []
        idle = encode_table(self.data.features, self.run.table.take(self.data.idle))
        last = self.data.encoded[:, self.last_rows]
        members = members_of(self.series, np.hstack([last, idle]))[len(self.last_rows) :]
        spans = pd.Series(idle[self.series.date]).groupby(members).agg(["min", "max"])
        return [Spell(k, first, end, end > last[self.series.date, k]) for k, first, end in spans.itertuples()]

    @cached_property
    def is_open(self) -> np.ndarray:
        """A shop has closed if it has no row among the last dates, and has never been away so long before."""
        dates, (members, stamps) = self.series.dates, self._past
        lately = max(3, min(len(dates) // 10, int(28 * DAY / self.series.spacing)))
        rows = pd.DataFrame({"shop": members, "date": stamps}).sort_values("date")
        away = rows.groupby("shop").date.diff().groupby(rows.shop).max().to_numpy()
        last = stamps[self.last_rows]
        return self.is_named & ((last >= dates[-lately]) | (dates[-1] - last < away))

    @cached_property
    def filled(self) -> np.ndarray:
        """The share of its latest dates on which each shop has a row, if a missing one may well mean 0.

        So it is in a pivot of orders, which has small amounts but no zeros.
        """
        series, y, shares = self.series, self.run.problem.y[0], np.ones(len(self.last_rows))
        if not 0 < y.min() <= max(0.2 * y.mean(), not (y % 1).any()):
            return shares
        dates = series.dates[-GAPS_OVER:]
        if not (np.diff(dates) % series.spacing).any():
            dates = np.arange(dates[0], dates[-1] + 1, series.spacing)
            dates = dates[np.isin(dates % WEEK, series.dates % WEEK)][-GAPS_OVER:]
        due, opened = self._usual_rows(dates), pd.Series(self._past.stamps).groupby(self._past.members).min()
        expected = np.bincount(due.members, due.stamps >= opened.to_numpy()[due.members], len(shares))
        had = np.bincount(self._past.members, self._past.stamps >= dates[0])
        return np.divide(had, expected, out=shares, where=had < FULL * expected)

    @property
    def most_periods(self) -> int:
        """No further ahead than the history is long."""
        return max(min(len(self.series.dates), MOST_PERIODS, MOST_ROWS // max(int(self.is_open.sum()), 1)), 1)

    @property
    def usual_periods(self) -> int:
        """A year of weeks or months, 90 days, or five years."""
        a_year = int(
            np.clip(round(YEAR / self.series.spacing), 5 if self.series.spacing > YEAR / 3 else 1, 90)
        )
        return min(a_year, len(self.series.dates) // 2, self.most_periods)

    def rows(self, periods: int) -> pd.DataFrame:
        """The next dates for each shop, by its number, with the features that are not known left empty."""
        members, stamps = self._usual_rows(next_dates(self.series.dates, periods).to_numpy().astype(float))
        names = [feature.name for feature in self.data.features]
        known = self.table[[names[j] for j in self.data.foreseen]]
        known = known.take(self.data.positions[self.last_rows[members]]).set_axis(members)
        known[self.date] = stamps.astype("datetime64[ms]")
        return known.reindex(columns=list(dict.fromkeys([self.date, *self.keys, *names])))

    def planned(self, unknown: list[str]) -> pd.DataFrame:
        """The table's later rows, up to the first date that lacks these features, if they cover all shops."""
        later = self.table[as_numbers(self.table[self.date]) > self.series.dates[-1]]
        always = [one.name for one in self.data.features if one.name in unknown and not one.has_missing]
        is_blank = later[always].isna().any(axis=1) | later[unknown].isna().all(axis=None)
        ready = later[~(later[self.date] >= later[self.date][is_blank].min())]
        shops = len(ready[self.keys].drop_duplicates()) if self.keys else 1
        return ready if shops >= self.is_open.sum() else ready[:0]

    def _usual_rows(self, dates: np.ndarray) -> Dated:
        """Each open shop at those of the dates on which it trades, unless that leaves nothing."""
        members = np.flatnonzero(self.is_open)
        rows = Dated(np.repeat(members, len(dates)), np.tile(dates, len(members)))
        kept = is_usual(self.series, self._past, rows)
        return Dated(rows.members[kept], rows.stamps[kept]) if kept.any() else rows
