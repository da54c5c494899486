"""Ticks for an axis, the most important first. The browser keeps as many as it has room for."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from gbviz.present.theme import axis, literal
from gbviz.present.words import compact

MOST_TICKS = 10
# From fine to coarse: a pandas frequency, about how many hours it spans, and how its ticks are written.
CALENDAR = (
    ("s", 1 / 3600, "%H:%M:%S"),
    ("min", 1 / 60, "%H:%M"),
    ("h", 1, "%d %b %H:%M"),
    ("D", 24, "%d %b %Y"),
    ("MS", 730, "%b %Y"),
    ("YS", 8766, "%Y"),
)


def by_halving(places: Sequence[int]) -> list[int]:
    """An order for evenly spaced ticks, in which those that fit are evenly spaced too."""
    return sorted(range(len(places)), key=lambda k: -(places[k] & -places[k] or np.inf))


def round_numbers(low: float, high: float) -> list[float]:
    if not high > low:
        return [low]
    unit = 10 ** np.floor(np.log10((high - low) / MOST_TICKS))
    gap = next(unit * k for k in (1, 2, 5, 10, 20) if (high - low) / (unit * k) <= MOST_TICKS)
    places = range(int(np.ceil(low / gap - 0.05)), int(np.floor(high / gap + 0.05)) + 1)
    return [float(places[k] * gap) for k in by_halving(places)]


@lru_cache(16)  # pandas is slow at this, and many charts share an axis
def round_dates(low: float, high: float) -> tuple[list[float], list[str]]:
    """Between two times in milliseconds: calendar ticks in milliseconds, and their labels."""
    hours = (high - low) / 3_600_000
    frequency, span, pattern = next((unit for unit in CALENDAR[::-1] if hours >= 2.5 * unit[1]), CALENDAR[0])
    first, last = (pd.Timestamp(np.datetime64(int(end), "ms")) for end in (low, high))
    start = first.normalize() if span >= 24 else first.ceil(frequency)
    dates = pd.date_range(start, last, freq=frequency, unit="ms")
    if frequency == "YS":
        years = [int(year) for year in round_numbers(first.year, last.year) if year % 1 == 0]
        order = [dates.year.get_loc(year) for year in years if year in dates.year]
    else:
        months = range(dates[0].month - 1, dates[0].month - 1 + len(dates)) if len(dates) else range(0)
        order = by_halving(months if frequency == "MS" else range(len(dates)))[: 2 * MOST_TICKS]
    return dates[order].astype("int64").tolist(), dates[order].strftime(pattern).tolist()


def tick_labels(ticks: Iterable[float], label: Callable[[float], str] = compact) -> list[str]:
    """Four digits go without a comma, as a year must, except beside a number that has one."""
    labels = [label(tick) for tick in ticks]
    if not any("," in text for text in labels):
        return labels
    return [re.sub(r"(?<![\d.])(\d)(\d{3})\b", r"\1,\2", text) for text in labels]


def scale(values: Iterable[Any], labels: Sequence[str], plain: bool = True) -> dict[str, Any]:
    """Axis options for ticks of which a few will do. Plotly picks new ones for a zoomed `plain` scale."""
    return {
        "tickvals": list(values),
        "ticktext": list(labels),
        "tick0": 0,
        "tickmode": "auto" if plain else "array",
    }


def number_axis(
    title: str, limits: tuple[float, float], label: Callable[[float], str] = compact, **more: Any
) -> dict[str, Any]:
    """A linear axis with its own ticks, which a chart needs in order to be drawn without Plotly."""
    layout = axis(title, limits, **more)
    ticks = round_numbers(*layout["range"])
    labels = tick_labels(ticks, label)
    if any(text.endswith("k") for text in labels):  # 80k beside 100k
        labels = [re.sub(r"^(−?\d+),?000$", r"\1k", text) for text in labels]
    return layout | scale(ticks, labels)


def ratio_axis(
    title: str, limits: tuple[float, float], label: Callable[[float], str], rate: float = 1
) -> dict[str, Any]:
    """For values whose `rate` times is the logarithm of a ratio."""
    layout = axis(title, limits)
    low, high = np.clip(np.multiply(layout["range"], rate), -600, 600)
    if high - low < 2:
        ratios = [1 + change for change in round_numbers(np.expm1(low), np.expm1(high)) if change > -1]
    else:
        base = 2.0 if high - low < 7 else 10.0 ** (1 + (high - low) // 25)
        powers = range(int(low / np.log(base)), int(high / np.log(base)) + 1)
        ratios = [base ** powers[k] for k in by_halving(powers)]
    return layout | scale((np.log(ratios) / rate).tolist(), [label(ratio) for ratio in ratios], plain=False)


@cache
def cycle_ticks(part: str | None) -> tuple[list[float], list[str]] | None:
    """For a part of a date that goes round: the months of a year, or the hours of a day."""
    if part == "time of year":
        starts = pd.date_range("2000-01-01", periods=12, freq="MS")[[0, 6, 3, 9, 1, 2, 4, 5, 7, 8, 10, 11]]
        return (starts.day_of_year - 1.0).tolist(), starts.strftime("%b").tolist()
    if part == "time of day":
        hours = [0.0, 12.0, 24.0, 6.0, 18.0, 3.0, 9.0, 15.0, 21.0]
        return hours, [f"{hour:02.0f}:00" for hour in hours]
    return None


def names_axis(names: Sequence[str]) -> dict[str, Any]:
    """Whole labels down the side, the first at the top."""
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name) for name in names],
    }
    spare = max(3 - len(names), 0) / 2
    return axis(
        range=[len(names) - 0.5 + spare, -0.5 - spare],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
        **ticks,
    )
