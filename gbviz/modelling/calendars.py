"""The dates that follow those of a series. All are in milliseconds, distinct and rising."""

from typing import Any

import numpy as np
import pandas as pd
from pandas import offsets

from gbviz.modelling.inputs import DAY, WEEK, YEAR, part_of

KEPT = 0.8  # of the dates; holidays move the others
WEEKS_52 = pd.Timedelta(weeks=52)
LATEST = 48  # dates, by which the calendar is known
# Each with its dates a year. Of two that fit alike, the earlier is meant.
CALENDARS = (
    *((offset, 12) for offset in (offsets.MonthBegin(), offsets.MonthEnd())),
    *((offset, 12) for offset in (offsets.BMonthBegin(), offsets.BMonthEnd())),
    *((offsets.WeekOfMonth(week=week, weekday=day), 12) for week in range(4) for day in range(7)),
    *((offsets.LastWeekOfMonth(weekday=day), 12) for day in range(7)),
    *((offsets.SemiMonthBegin(day_of_month=day), 24) for day in (15, 16)),
    (offsets.SemiMonthEnd(), 24),
)


def next_dates(dates: np.ndarray, count: int) -> pd.DatetimeIndex:
    """On the same calendar or spacing, leaving out months, weekdays and hours that never occur."""
    gaps = np.diff(dates)
    spacing, span = float(np.median(gaps)), np.ptp(dates)
    stamps = dates[-1] + spacing * np.arange(1, 100 * count + 1)
    is_even = spacing < 60 * DAY and (gaps % spacing == 0).all()
    if spacing > 12 * DAY and not is_even and (found := _by_calendar(dates, spacing, 4 * count + 12)):
        stamps = np.array(found, "datetime64[ms]").astype(float)
    if spacing <= DAY and span >= 14 * DAY and DAY % spacing == 0:
        stamps = stamps[np.isin(stamps % WEEK, dates % WEEK)]
    if spacing < 40 * DAY and has_season(span, len(np.unique(part_of(dates, "month")))):
        is_open = np.isin(part_of(stamps, "month"), part_of(dates, "month"))
        stamps = stamps[is_open] if is_open.sum() >= count else stamps
    return pd.DatetimeIndex(stamps[:count].astype("datetime64[ms]"))


def has_season(span: Any, months: Any) -> Any:
    """Whether months that never occur are closed, as a school's are. One absence is only a lost row."""
    return (span > 1.9 * YEAR) | ((span > 1.2 * YEAR) & (months <= 10))


def _by_calendar(dates: np.ndarray, spacing: float, count: int) -> list[pd.Timestamp]:
    known = pd.DatetimeIndex(dates[-LATEST:].astype("datetime64[ms]"))
    last, steps = known[-1], range(1, count + 1)
    shares = [np.mean([offset.is_on_offset(date) for date in known]) for offset, _ in CALENDARS]
    year = known[known > last - WEEKS_52]
    if max(shares) < 1 and (year - WEEKS_52).isin(known).all():  # as in a shop's 4-4-5 calendar
        return [date + k * WEEKS_52 for k in range(1, count // len(year) + 2) for date in year]
    if max(shares) >= KEPT:
        offset, a_year = CALENDARS[int(np.argmax(shares))]
        due = min(offset.rollback(last), offset.rollforward(last), key=lambda date: abs(date - last))
        return [due + offset * (k * max(round(spacing * a_year / YEAR), 1)) for k in steps]
    days = np.sort(np.argsort(-np.bincount(known.day, minlength=32))[: 2 if spacing < 20 * DAY else 1])
    if np.mean(np.abs(known.day.to_numpy()[:, None] - days).min(axis=1) <= 3) >= KEPT:  # weekends move some
        months = max(round(spacing * 12 / YEAR), 1)
        due_dates = (last + pd.DateOffset(months=k * months, day=day) for k in (0, *steps) for day in days)
        return [date for date in due_dates if date > last + pd.Timedelta(days=5)]
    return []
