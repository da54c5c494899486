"""Bare weeks, months, quarters or hours as dates, with the years or the days from another column."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from gbviz.tables.dates import DATE_TYPE, MONTH_NUMBERS, dates_from_numbers, dates_from_weeks
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key, label_text
from gbviz.tables.notes import quoted
from gbviz.tables.parsed import Parsed

NEARLY_ALL = 0.95
MOST_PERIODS = 300  # different ones: a day has 288 of five minutes
CLOCK = re.compile(r"(?i)(?<![a-z])(?:hours?|hr|minutes?|time)(?![a-z])")
_YEAR = re.compile(r"(?i)(?:year|jahr|(?<![a-z])(?:yr|fy|année|año|ano|anno))(?![a-z])|年")
_FISCAL = re.compile(r"(?i)fiscal|financial|school|academic|geschäfts|(?<![a-z])(?:fy|tax)(?![a-z])")
_MONTH = re.compile(r"(?i)month|monat|(?<![a-z])(?:mon|mth|mois|mes|mês|mese)(?![a-z])|月")
_QUARTER = re.compile(r"(?i)quart(?:er|al)|qtr|trimest|季")
_WEEK = re.compile(r"(?i)(?:week(?:num)?|woche|semaine|semana|(?<![a-z])(?:wk|kw))(?![a-z])|周")


def is_named_as_year(name: str) -> bool:
    """Such as Year built or ModelYear. "Rent per year" is an amount."""
    return bool(_YEAR.search(name)) and not re.search(r"(?i)(?<![a-z])per(?![a-z])|/", name)


def is_named_as_period(name: str) -> bool:
    return any(period.search(name) for period in (_WEEK, _MONTH, _QUARTER))


def are_years(values: np.ndarray) -> bool:
    return bool(len(values) and values.min() >= 1500 and values.max() <= 2200 and (values % 1 == 0).all())


def anchors(columns: Mapping[str, pd.Series]) -> list[str]:
    """Of typed columns, the one of years that has the plainest name, and the one of whole days."""
    years = [
        name
        for name, column in columns.items()
        if is_named_as_year(name) and column.dtype.kind in "if" and are_years(column.dropna().to_numpy())
    ]
    dates = {name: column.dropna() for name, column in columns.items() if column.dtype.kind == "M"}
    days = [name for name, own in dates.items() if len(own) and own.equals(own.dt.normalize())]
    return [min(found, key=len) for found in (years, days) if found]


def dated_by_others(columns: Mapping[str, Parsed], as_found: Callable[[str], Parsed]) -> dict[str, Parsed]:
    """Of the columns that were to be dates but gave hardly any, those that hold bare periods."""
    wanted = [
        name
        for name, column in columns.items()
        if column.format.kind == "date" and pd.isna(column.values).sum() > NEARLY_ALL * len(column.values)
    ]
    typed = {name: pd.Series(column.values, name=name) for name, column in columns.items() if wanted}
    dated = {}
    for anchor, name in product(anchors(typed), wanted):
        periods = pd.Series(as_found(name).values)
        if name != anchor and (dates := joined_dates(typed[anchor], name, periods)) is not None:
            lost = np.count_nonzero(np.isnat(dates) & periods.notna())
            unit = "days" if typed[anchor].dtype.kind == "M" else "years"
            remarks = {f"Dated by the {unit} in {quoted(anchor)}": f"{lost:,} left missing" if lost else ""}
            dated[name] = Parsed(dates, ColumnFormat("date"), remarks, anchor=anchor)
    return dated


def joined_dates(anchor: pd.Series, name: str, periods: pd.Series) -> np.ndarray | None:
    """The start of each. None unless nearly all of `periods` are parts of the years or days in `anchor`."""
    are_hours, are_weeks = anchor.dtype.kind == "M", bool(_WEEK.search(name))
    if periods.dtype.kind == "M" or (are_hours and not CLOCK.search(name)):
        return None
    codes, labels = pd.factorize(periods)
    read = _hour if are_hours else _week if are_weeks else partial(_month, name)
    numbers = np.array([*(read(label_key(label_text(label))) for label in labels[:MOST_PERIODS]), np.nan])
    numbers = numbers[codes.clip(max=len(numbers) - 1)]
    if not np.isfinite(numbers).sum() > NEARLY_ALL * periods.count():
        return None
    if are_hours:
        return anchor.to_numpy(DATE_TYPE) + (3600 * numbers).round().astype("timedelta64[s]")
    # In which calendar year a period of a fiscal one falls, the file does not say.
    if _are_fiscal(anchor, numbers, are_weeks):
        return None
    if not are_weeks:
        return dates_from_numbers(anchor.to_numpy(float) * 10_000 + numbers * 100 + 1)
    dates = dates_from_weeks(anchor.to_numpy(float), numbers)
    # A spreadsheet's week 53 is the stub of a week, and would fall on the next year's first.
    return None if np.isin(dates[numbers == 53], dates[numbers == 1]).any() else dates


def _are_fiscal(years: pd.Series, periods: np.ndarray, are_weeks: bool) -> bool:
    """Whether the years turn in another month than January, as far as the order of the rows shows."""
    steps = np.diff(years.to_numpy(float))
    moves = (np.diff(periods) * steps)[np.abs(steps) == 1]
    if _FISCAL.search(str(years.name)):  # its weeks count from its own start
        return are_weeks or bool(np.isin(moves, (-11, -9)).sum() < len(moves) / 2)
    return bool(np.isin(moves, (1, 3)).sum() > len(moves) / 2)


def _hour(label: str) -> float:
    """Such as 8, 08:30, 8 pm, or the start of 08:00-09:00."""
    found = re.fullmatch(r"(\d\d?(?:\.\d+)?)(?::(\d\d)(?::00)?)? ?(?:([ap])m|[-–] ?\d\d?:\d\d)?", label)
    if not found or (hour := float(found[1])) > 24:
        return np.nan
    return (hour % 12 + 12 * (found[3] == "p") if found[3] else hour) + int(found[2] or 0) / 60


def _week(label: str) -> float:
    found = re.fullmatch(r"(?:(?:[ck]?w|wk|week) ?)?(\d\d?)", label)
    return int(found[1]) if found and 1 <= int(found[1]) <= 53 else np.nan


def _month(name: str, label: str) -> float:
    if (quarter := re.fullmatch(r"(q ?)?([1-4])", label)) and (quarter[1] or _QUARTER.search(name)):
        return 3 * int(quarter[2]) - 2
    return (
        np.nan
        if label.isdigit() and not _MONTH.search(name)
        else MONTH_NUMBERS.get(label.rstrip("."), np.nan)
    )
