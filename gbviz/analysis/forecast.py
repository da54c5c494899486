"""The rows that come after a dated series."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gbviz.modelling.calendars import next_dates
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import as_numbers
from gbviz.modelling.inputs import DAY, YEAR, part_of
from gbviz.modelling.model import Model
from gbviz.modelling.series import Series, find_series
from gbviz.tables.dates import dates_from_numbers
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.periods import joined_dates, year_column

MOST_PERIODS = 1000
MOST_ROWS = 500_000
SETTLED_DAYS = 42


def needed(model: Model, data: Dataset, m: int) -> list[str]:
    """The features that have a part in round m, and whose future only the user knows."""
    used = {model.inputs[j].source for term in model.ensemble.terms(m) for j in term}
    return [model.features[j] for j in sorted(used.difference(data.foreseen))]


def calendar_columns(table: pd.DataFrame, data: Dataset) -> list[str]:
    """A column of years, and perhaps one of shorter periods, that would make a series if read as dates."""
    names = [feature.name for feature in data.features]
    if not (year := year_column({name: table[name] for name in names})):
        return []
    years, yearly = table[year], dates_from_numbers(table[year].to_numpy(float))
    for name in sorted(names, key=lambda name: name == year):  # or each month would be its own series
        dates = yearly if name == year else joined_dates(years, name, table[name])
        if dates is not None:
            others = [j for j, other in enumerate(names) if other not in (year, name)]
            date = replace(data.features[names.index(name)], format=ColumnFormat("date"))
            x = np.vstack([as_numbers(pd.Series(dates))[data.positions], data.encoded[others]])
            if find_series([date, *(data.features[j] for j in others)], x):
                return list(dict.fromkeys([year, name]))
    return []


class Future:
    def __init__(self, table: pd.DataFrame, data: Dataset, series: Series) -> None:
        self.table, self.data, self.series = table, data, series
        self.date = data.features[series.date].name
        self.keys = [data.features[j].name for j in series.keys]
        self._stamps = data.encoded[series.date]
        self.last_rows = pd.Series(self._stamps).fillna(-np.inf).groupby(data.members).idxmax().to_numpy()
        # A shop with no row among the last dates has closed.
        lately = max(3, min(len(series.dates) // 10, int(28 * DAY / series.spacing)))
        self.is_open = self._stamps[self.last_rows] >= series.dates[-lately]

    def planned(self, unknown: list[str]) -> pd.DataFrame:
        """The table's own rows after the last date, which have no target yet, if they hold what is needed."""
        later = self.table[as_numbers(self.table[self.date]) > self.series.dates[-1]]
        is_filled = later[unknown].notna().any().all()
        return later[: None if is_filled else 0].reset_index(drop=True)

    @property
    def most_periods(self) -> int:
        """No further ahead than the history is long."""
        return max(min(len(self.series.dates), MOST_PERIODS, MOST_ROWS // int(self.is_open.sum())), 1)

    @property
    def usual_periods(self) -> int:
        """A year of weeks or months, 90 days, or five years."""
        a_year = int(
            np.clip(round(YEAR / self.series.spacing), 5 if self.series.spacing > YEAR / 3 else 1, 90)
        )
        return min(a_year, len(self.series.dates) // 2, self.most_periods)

    def rows(self, periods: int) -> pd.DataFrame:
        """The next dates for each series, with the features that are not known left empty."""
        dates = next_dates(self.series.dates, periods).to_numpy()
        members = np.flatnonzero(self.is_open)
        members, dates = np.repeat(members, len(dates)), np.tile(dates, len(members))
        kept = self._opens_on(members, dates.astype(float))
        names = [feature.name for feature in self.data.features]
        known = self.table[[names[j] for j in self.data.foreseen]].take(
            self.data.positions[self.last_rows[members]]
        )
        known = known.assign(**{self.date: dates})[kept].reset_index(drop=True)
        return known.reindex(columns=list(dict.fromkeys([self.date, *self.keys, *names])))

    def _opens_on(self, members: np.ndarray, stamps: np.ndarray) -> np.ndarray:
        """False for a weekday on which that shop has never had a row, though it has had weeks to."""
        if self.series.spacing > DAY:
            return np.ones(len(stamps), bool)
        history = pd.Series(self._stamps).groupby(self.data.members)
        is_young = (history.max() - history.min()).to_numpy() < SETTLED_DAYS * DAY
        seen = 7 * self.data.members + part_of(self._stamps, "weekday")
        return is_young[members] | np.isin(7 * members + part_of(stamps, "weekday"), seen)
