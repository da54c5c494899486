"""Dates that lie in two columns, such as Year and Month, and would make a series if they were joined."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gbviz.modelling.dataset import Dataset
from gbviz.modelling.features import as_numbers
from gbviz.modelling.series import find_series
from gbviz.tables.dates import dates_from_numbers
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.periods import anchors, joined_dates


def calendar_columns(table: pd.DataFrame, data: Dataset) -> list[str]:
    """Years or days, and perhaps a column of their parts. The last is the one to read as dates."""
    names = [feature.name for feature in data.features]
    for anchor in anchors({name: table[name] for name in names}):
        for name in sorted(names, key=lambda name: name == anchor):  # or each month would be its own series
            if name != anchor:
                dates = joined_dates(table[anchor], name, table[name])
            else:
                dates = (
                    None if table[name].dtype.kind == "M" else dates_from_numbers(table[name].to_numpy(float))
                )
            if dates is not None:
                others = [j for j, other in enumerate(names) if other not in (anchor, name)]
                date = replace(data.features[names.index(name)], format=ColumnFormat("date"))
                x = np.vstack([as_numbers(pd.Series(dates))[data.positions], data.encoded[others]])
                if (
                    series := find_series([date, *(data.features[j] for j in others)], x)
                ) and not series.date:
                    return list(dict.fromkeys([anchor, name]))
    return []
