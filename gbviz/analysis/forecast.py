"""The rows that come after a dated series."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gbviz.modelling.calendars import next_dates
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import as_numbers
from gbviz.modelling.inputs import DAY, YEAR
from gbviz.modelling.model import Model
from gbviz.modelling.series import Series, find_series
from gbviz.tables.dates import dates_from_numbers
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.periods import joined_dates, year_column

MOST_PERIODS = 1000
MOST_ROWS = 500_000


def needed(model: Model, series: Series, m: int) -> list[str]:
    """The features that have a part in round m, and whose future only the user knows."""
    used = {model.inputs[j].source for term in model.ensemble.terms(m) for j in term}
    return [model.features[j] for j in sorted(used - {series.date, *series.keys})]


def calendar_columns(table: pd.DataFrame, data: Dataset) -> list[str]:
    """A column of years, and perhaps one of months or quarters, that would make a series if read as dates."""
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
        self.data, self.series = data, series
        self.date = data.features[series.date].name
        self.keys = [data.features[j].name for j in series.keys]
        # A shop with no row among the last dates has closed.
        last = max(3, min(len(series.dates) // 10, int(28 * DAY / series.spacing)))
        lately = data.encoded[series.date] >= series.dates[-last]
        recent = table.iloc[data.positions[lately]][self.keys]
        self.members = recent.drop_duplicates() if self.keys else pd.DataFrame(index=[0])

    @property
    def most_periods(self) -> int:
        """No further ahead than the history is long."""
        return max(min(len(self.series.dates), MOST_PERIODS, MOST_ROWS // len(self.members)), 1)

    @property
    def usual_periods(self) -> int:
        """A year of weeks or months, 90 days, or five years."""
        a_year = int(
            np.clip(round(YEAR / self.series.spacing), 5 if self.series.spacing > YEAR / 3 else 1, 90)
        )
        return min(a_year, len(self.series.dates) // 2, self.most_periods)

    def rows(self, periods: int) -> pd.DataFrame:
        """The next dates for each series, with every other feature empty."""
        dates = pd.DataFrame({self.date: next_dates(self.series.dates, periods)})
        known = self.members.merge(dates, how="cross")[[self.date, *self.keys]]
        others = [feature.name for feature in self.data.features if feature.name not in known]
        return known.reindex(columns=[*known.columns, *others])
