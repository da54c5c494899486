"""A column of bare months or quarters as dates, with the years from another column."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from gbviz.tables.dates import MONTH_NUMBERS, dates_from_numbers
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key, label_text
from gbviz.tables.notes import quoted
from gbviz.tables.parsed import Parsed

NEARLY_ALL = 0.95
_YEAR = re.compile(r"(?i)(?:year|jahr|(?<![a-z])(?:yr|fy|année|año|ano|anno))(?![a-z])|年")
_FISCAL = re.compile(r"(?i)fiscal|financial|school|academic|geschäfts|(?<![a-z])(?:fy|tax)(?![a-z])")
_MONTH = re.compile(r"(?i)month|monat|(?<![a-z])(?:mon|mth|mois|mes|mês|mese)(?![a-z])|月")
_QUARTER = re.compile(r"(?i)quart(?:er|al)|qtr|trimest|季")


def is_named_as_year(name: str) -> bool:
    """Such as Year built or ModelYear. "Rent per year" is an amount."""
    return bool(_YEAR.search(name)) and not re.search(r"(?i)(?<![a-z])per(?![a-z])|/", name)


def is_named_as_period(name: str) -> bool:
    return bool(_MONTH.search(name) or _QUARTER.search(name) or re.search(r"(?i)week|woche", name))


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
    """Of the columns that were to be dates but gave hardly any, those that hold bare months or quarters."""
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
    """The first day of each. None unless nearly all of `periods` are months or quarters."""
    codes, labels = pd.factorize(periods)
    months = np.array([*(_month(name, label_key(label_text(label))) for label in labels[:100]), np.nan])
    months = months[codes.clip(max=len(months) - 1)]
    if not np.isfinite(months).sum() > NEARLY_ALL * periods.count():
        return None
    if _are_fiscal(years, months):  # in which calendar year a month falls, the file does not say
        return None
    return dates_from_numbers(years.to_numpy(float) * 10_000 + months * 100 + 1)


def _are_fiscal(years: pd.Series, months: np.ndarray) -> bool:
    """Whether the years turn in another month than January, as far as the order of the rows shows."""
    steps = np.diff(years.to_numpy(float))
    moves = (np.diff(months) * steps)[np.abs(steps) == 1]
    if _FISCAL.search(str(years.name)):
        return bool(np.isin(moves, (-11, -9)).sum() < len(moves) / 2)
    return bool(np.isin(moves, (1, 3)).sum() > len(moves) / 2)


def _month(name: str, label: str) -> float:
    if (quarter := re.fullmatch(r"(q ?)?([1-4])", label)) and (quarter[1] or _QUARTER.search(name)):
        return 3 * int(quarter[2]) - 2
    return (
        np.nan
        if label.isdigit() and not _MONTH.search(name)
        else MONTH_NUMBERS.get(label.rstrip("."), np.nan)
    )
