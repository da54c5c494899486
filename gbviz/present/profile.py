"""A column at a glance."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.modelling.features import Feature, as_numbers, kind_of
from gbviz.modelling.roles import why_unusable
from gbviz.present.words import count, number, value_of
from gbviz.tables.formats import ColumnFormat

BARS = 20


class Profile(NamedTuple):
    missing: int
    unusable: str | None
    bars: list[float]  # from 0 to 1
    summary: str


def profile(name: str, typed: pd.Series) -> Profile:
    kind, known = kind_of(typed), typed.dropna()
    counts: np.ndarray
    if known.empty:
        counts, summary = np.zeros(1), "No values"
    elif kind == "category":
        levels = known.value_counts()
        counts = levels.to_numpy()[:BARS]
        examples = [label[:24] for label in levels.index[:3]] + (["…"] if len(levels) > 3 else [])
        summary = f"{count(len(levels), 'level')}: {', '.join(examples)}"
    else:
        values = as_numbers(known)
        low, high = values.min(), values.max()
        # A bar for each of a few whole numbers, or some bars would hold two and show false peaks.
        gaps = high - low if high - low <= 2 * BARS and not (values % 1).any() else BARS - 1
        counts = np.bincount(((values - low) / (high - low or 1) * gaps).round().astype(int))
        dates = Feature(name, ColumnFormat("date"))
        summary = " to ".join(
            value_of(dates, end) if kind == "date" else number(end, 5) for end in (low, high)
        )
    bars = (counts / (counts.max() or 1)).tolist()
    return Profile(len(typed) - len(known), why_unusable(name, typed), bars, summary)
