"""Dates that lie in two columns, such as Year and Month, and would make a series if they were joined."""

import numpy as np
import pandas as pd

from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import Feature, as_numbers
from gbviz.modelling.series import find_series
from gbviz.tables.dates import dates_from_numbers
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.periods import anchors, joined_dates


def calendar_columns(table: pd.DataFrame, data: Dataset) -> list[str]:
    """Years or days, and perhaps a column of their parts. The last is the one to read as dates."""
    names = [feature.name for feature in data.features]
    for anchor in anchors({name: table[name] for name in names}):
        for name in sorted(names, key=lambda name: name == anchor):  # or each month would be its own series
            dates = (
                _first_days(table[name]) if name == anchor else joined_dates(table[anchor], name, table[name])
            )
            if dates is not None and _make_a_series(data, dates, name, anchor):
                return list(dict.fromkeys([anchor, name]))
    return []


def _first_days(anchor: pd.Series) -> np.ndarray | None:
    """Of years. Days are dates already."""
    return None if anchor.dtype.kind == "M" else dates_from_numbers(anchor.to_numpy(float))


def _make_a_series(data: Dataset, dates: np.ndarray, name: str, anchor: str) -> bool:
    """Whether these dates do, in place of the two features."""
    others = [j for j, one in enumerate(data.features) if one.name not in (anchor, name)]
    x = np.vstack([as_numbers(pd.Series(dates))[data.positions], data.encoded[others]])
    series = find_series([Feature(name, ColumnFormat("date")), *(data.features[j] for j in others)], x)
    return series is not None and series.date == 0
