"""The dates that follow those of a series. All are in milliseconds, distinct and rising."""

import numpy as np
import pandas as pd
from pandas import offsets

from gbviz.modelling.inputs import DAY, YEAR

KEPT = 0.8  # of the dates; holidays move the others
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
    """On the same calendar or at the same spacing, leaving out weekdays and hours that never occur."""
    spacing = float(np.median(np.diff(dates)))
    known = pd.DatetimeIndex(dates[-LATEST:].astype("datetime64[ms]"))
    is_by_weeks = spacing < 60 * DAY and (np.diff(dates) % spacing == 0).all()
    if spacing > 12 * DAY and not is_by_weeks and (found := _by_calendar(known, spacing, count)):
        return pd.DatetimeIndex(found)
    stamps = dates[-1] + spacing * np.arange(1, 50 * count + 1)
    if spacing <= DAY and np.ptp(dates) >= 14 * DAY and DAY % spacing == 0:
        stamps = stamps[np.isin(stamps % (7 * DAY), dates % (7 * DAY))]
    return pd.DatetimeIndex(stamps[:count].astype("datetime64[ms]"))


def _by_calendar(known: pd.DatetimeIndex, spacing: float, count: int) -> list[pd.Timestamp]:
    last, steps = known[-1], range(1, count + 1)
    shares = [np.mean([offset.is_on_offset(date) for date in known]) for offset, _ in CALENDARS]
    if max(shares) >= KEPT:
        offset, a_year = CALENDARS[int(np.argmax(shares))]
        due = min(offset.rollback(last), offset.rollforward(last), key=lambda date: abs(date - last))
        return [due + offset * (k * max(round(spacing * a_year / YEAR), 1)) for k in steps]
    if spacing >= 28 * DAY and (known.day.nunique() <= 3 or np.ptp(known.day) <= 6):
        months, day = round(spacing * 12 / YEAR), int(np.bincount(known.day).argmax())
        return [last + pd.DateOffset(months=k * months, day=day) for k in steps]
    return []
