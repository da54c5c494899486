"""A column of bare weeks, months or quarters as dates, with the years from another column."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from gbviz.tables.dates import MONTH_NUMBERS, dates_from_numbers, dates_from_weeks
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key, label_text
from gbviz.tables.notes import quoted
from gbviz.tables.parsed import Parsed

NEARLY_ALL = 0.95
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


def year_column(columns: Mapping[str, pd.Series]) -> str | None:
    """Of typed columns, the one of years that has the plainest name."""
    found = [
        name
        for name, column in columns.items()
        if is_named_as_year(name) and column.dtype.kind in "if" and are_years(column.dropna().to_numpy())
    ]
    return min(found, key=len, default=None)


def dated_by_years(columns: Mapping[str, Parsed], as_found: Callable[[str], Parsed]) -> dict[str, Parsed]:
    """Of the columns that were to be dates but gave hardly any, those that hold bare periods."""
    wanted = [
        name
        for name, column in columns.items()
        if column.format.kind == "date" and pd.isna(column.values).sum() > NEARLY_ALL * len(column.values)
    ]
    years = {
        name: pd.Series(columns[name].values, name=name)
        for name in columns
        if wanted and is_named_as_year(name)
    }
    if not (year := year_column(years)):
        return {}
    dated = {}
    for name in wanted:
        periods = pd.Series(as_found(name).values)
        if (dates := joined_dates(years[year], name, periods)) is not None:
            lost = np.count_nonzero(np.isnat(dates) & periods.notna())
            remarks = {f"Dated by the years in {quoted(year)}": f"{lost:,} left missing" if lost else ""}
            dated[name] = Parsed(dates, ColumnFormat("date"), remarks, years=year)
    return dated


def joined_dates(years: pd.Series, name: str, periods: pd.Series) -> np.ndarray | None:
    """The first day of each. None unless nearly all of `periods` are weeks, months or quarters."""
    codes, labels = pd.factorize(periods)
    are_weeks, keys = bool(_WEEK.search(name)), [label_key(label_text(label)) for label in labels[:200]]
    numbers = np.array([*(_week(key) if are_weeks else _month(name, key) for key in keys), np.nan])
    numbers = numbers[codes.clip(max=len(numbers) - 1)]
    if not np.isfinite(numbers).sum() > NEARLY_ALL * periods.count():
        return None
    if _are_fiscal(years, numbers, are_weeks):  # in which calendar year a period falls, the file does not say
        return None
    if not are_weeks:
        return dates_from_numbers(years.to_numpy(float) * 10_000 + numbers * 100 + 1)
    dates = dates_from_weeks(years.to_numpy(float), numbers)
    # A spreadsheet's week 53 is the stub of a week, and would fall on the next year's first.
    return None if np.isin(dates[numbers == 53], dates[numbers == 1]).any() else dates


def _are_fiscal(years: pd.Series, periods: np.ndarray, are_weeks: bool) -> bool:
    """Whether the years turn in another month than January, as far as the order of the rows shows."""
    steps = np.diff(years.to_numpy(float))
    moves = (np.diff(periods) * steps)[np.abs(steps) == 1]
    if _FISCAL.search(str(years.name)):  # its weeks count from its own start
        return are_weeks or bool(np.isin(moves, (-11, -9)).sum() < len(moves) / 2)
    return bool(np.isin(moves, (1, 3)).sum() > len(moves) / 2)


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
