"""Dates in the usual spellings, with or without a time. Times with an offset become UTC."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.cells import Distinct, contains, narrow, sample
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.numbers import digits_to_floats
from gbviz.tables.parsed import Parsed, choose

DATE_TYPE = "datetime64[us]"
UTC = "UTC"
IN_UTC = f"Times converted to {UTC}"
_NO_DATE = np.datetime64("NaT", "us")

# English, French, German, Spanish, Portuguese, Italian and Dutch. Any start of three letters or more will do.
_MONTH_NAMES = (
    "january janvier januar jänner enero janeiro gennaio januari",
    "february février fevrier februar febrero fevereiro febbraio februari",
    "march mars märz mrz marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juin juni junio junho giugno",
    "july juillet juli julio julho luglio",
    "august août aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october octobre oktober octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december décembre dezember diciembre dezembro dicembre",
)
MONTH_NUMBERS = {
    spelling: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in (*names.split(), str(month), f"{month:02}")
    for spelling in (name, *(name[:end] for end in range(3, len(name))))
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-zäçéû]{3,10})\.?"
_YEAR, _LONG_YEAR = r"(?P<year>\d{4}|\d\d)", r"(?P<year>[12]\d{3})"
_TIME = (
    r"(?:(?:t|,? +(?:at |- )?|[:_])?(?P<early_half>오전|오후|上午|下午|午前|午後)? ?"
    r"(?P<hour>\d\d?)[:时時](?P<minute>\d\d)分?(?::?(?P<second>\d\d(?:[.,]\d+)?)秒?)?"
    r" ?(?P<half>[ap]\.? ?m\.?)? ?(?:z|utc|[a-z]{2,3}t)?"
    r" ?(?:(?P<offset>[-+]\d\d?):?(?P<offset_minutes>\d\d)?)?)?"
)
_QUARTER = r"(?P<quarter>[1-4])"
YEAR_POINT_MONTH = r"(?P<year>(?:19|20)\d\d)\.(?P<month>0[1-9]|1[0-2])"
_SPLIT_YEAR = r"((?:19|20)\d\d)[-/](\d\d|\d{4})"
_EITHER_ORDER = rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/]{_YEAR}\b{_TIME}"
_SPELLINGS = [
    rf"{_LONG_YEAR}[. ] ?{_QUARTER}/4",
    rf"(?P<year>\d{{4}}) ?[-/.年년] ?(?P<month>\d\d?|[a-z]{{3}}) ?[-/.月월] ?(?P<day>\d\d?)"
    rf"(?: ?[日号일.])?{_TIME}",
    _EITHER_ORDER,
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{{4}})\b{_TIME}",
    rf"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)\b{_TIME}",  # stricter, as 1.2.10 is a version
    rf"{_DAY}(?: de |\.? |[-/.])?{_NAME}(?: de |,? |[-/])?{_YEAR}\b{_TIME}",
    rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}\b{_TIME}",
    rf"{_NAME} +{_DAY} (?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d) (?:[a-z]{{3,4}} )?{_LONG_YEAR}",
    rf"{_LONG_YEAR}(?:[-/]| ?m|[年년] ?|\. )(?P<month>\d\d?)[月월.]?",
    YEAR_POINT_MONTH,
    rf"{_LONG_YEAR}[-/ ]?[qtk]{_QUARTER}",
    rf"{_LONG_YEAR}[- 年년] ?第?{_QUARTER}(?:q|季度|분기|四半期)",
    rf"[qt]{_QUARTER}(?:[-/ ]| ?'){_YEAR}",
    rf"{_QUARTER}(?:q ?'?|(?:st|nd|rd|th|\.) quart(?:er|al) ){_YEAR}",
    rf"{_LONG_YEAR}[- ]?w(?P<week>\d\d)",
    rf"{_LONG_YEAR}[- ]?(?P<month>[a-z]{{3,9}})",
    rf"(?P<month>\d\d?)[-/ ]{_LONG_YEAR}",
    rf"{_NAME}(?:,? |[-/]){_LONG_YEAR}",
    rf"{_NAME}-(?P<year>\d\d)",
]
_SWAPPABLE = _SPELLINGS[2:5]
_COMPILED = {spelling: re.compile(_WEEKDAY + spelling) for spelling in _SPELLINGS}


def looks_like_date(cell: str) -> bool:
    found = (pattern.fullmatch(cell.lower()) for pattern in _COMPILED.values())
    months = (parts.groupdict().get("month", "1") for parts in found if parts)
    return any(month.isdigit() or month in MONTH_NUMBERS for month in months)


def read_dates(distinct: Distinct, told_day_first: bool | None) -> Parsed:
    """One datetime for each distinct cell, NaT where it is not a date."""
    if (dates := _iso_dates(distinct.text)) is not None:
        return Parsed(dates, ColumnFormat("date", day_first=told_day_first))
    text = pc.utf8_lower(narrow(distinct.text))
    if _are_split_years(text):
        first_days = _both_readings(pc.replace_substring_regex(text, r"[-/]\d+$", "-01"))[0]
        return Parsed(
            first_days, ColumnFormat("date"), {"Years such as 2023/24 read as their first year": ""}
        )
    by_day, by_month = _both_readings(text)
    day_reads, month_reads = ~np.isnat(by_day), ~np.isnat(by_month)
    evidence = (day_reads & ~month_reads, month_reads & ~day_reads, distinct.counts)
    day_first = choose(*evidence, told_day_first)
    two_ways = day_reads & month_reads & (by_day != by_month)
    doubt = None
    if told_day_first is not None and two_ways.any() and choose(*evidence, None) is None:
        doubt = distinct.first(two_ways)
    if day_first is None and two_ways.any():
        day_first = _order_by_sequence(by_day[day_reads], by_month[month_reads])
        if day_first is None and "." in distinct.first(two_ways)[:3]:
            day_first = True  # nobody writes month.day.year
        if day_first is None:
            doubt = distinct.first(two_ways)
            day_first = _likelier_order(by_day[day_reads], by_month[month_reads])
    remarks = {IN_UTC: ""} if contains(text, r":\d\d.*[-+]\d\d?:?(?:\d\d)?$").any() else {}
    format = ColumnFormat("date", day_first=day_first, unit=UTC if remarks else None)
    return Parsed(by_day if day_first else by_month, format, remarks, doubt)


def dates_from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Years, 20240131, spreadsheet day numbers, or Unix seconds or milliseconds, by their usual size."""
    numbers = np.where(np.abs(numbers) < 1e14, numbers, np.nan)
    size = np.median(known) if len(known := numbers[~np.isnan(numbers)]) else 0
    if size < 3000:
        years = np.where(numbers >= 1000, numbers, np.nan)  # 12 is a month that lacks its year
        return _assemble(years, np.ones_like(numbers), np.ones_like(numbers), np.zeros_like(numbers))
    if 1e7 <= size < 3e7:
        return _assemble(numbers // 10000, numbers // 100 % 100, numbers % 100, np.zeros_like(numbers))
    seconds = (numbers - 25569) * 86400 if size < 1e5 else numbers if size < 1e11 else numbers / 1000
    seconds = np.where((seconds > -6e10) & (seconds < 2.5e11), seconds, np.nan)
    return np.datetime64(0, "us") + _span(seconds.round(3))


def _are_split_years(text: pa.Array) -> bool:
    """Financial or school years. Up to 2011/12 each one alone could be a month."""
    found = [re.fullmatch(_SPLIT_YEAR, cell) for cell in sample(text) if re.search(r"\d", cell)]
    ends = [int(years[2]) for years in found if years and (int(years[1]) + 1 - int(years[2])) % 100 == 0]
    return len(ends) == len(found) and (len(ends) > 1 or max(ends, default=0) > 12)


def _iso_dates(text: pa.Array) -> np.ndarray | None:
    """The fast way, for a column that holds nothing but ISO dates."""
    if not all(re.fullmatch(r"|[1-9]\d{3}-\d\d-\d\d(?:[T ][\d:.]+)?", cell) for cell in sample(text)):
        return None
    try:
        dates = pc.if_else(pc.equal(text, ""), None, text).cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None
    return within_calendar(dates.to_numpy(zero_copy_only=False))


def within_calendar(dates: np.ndarray) -> np.ndarray:
    """Databases write the years 1 and 9999 for "no date", and neither Python nor a chart can go past them."""
    days = dates.astype("datetime64[D]")
    inside = (days >= np.datetime64("0002-01-01")) & (days <= np.datetime64("9998-12-31"))
    kept = np.full(len(dates), _NO_DATE)
    kept[inside] = dates[inside]  # the others may not fit its unit
    return kept


def _both_readings(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The dates with the day first and with the month first. Most spellings read the same both ways."""
    by_day, by_month = np.full(len(text), _NO_DATE), np.full(len(text), _NO_DATE)
    left = np.flatnonzero(contains(text, r"\d"))
    while len(left):
        unread = text.take(left)
        seen = sample(unread)
        spelling = next((s for s, pattern in _COMPILED.items() if any(map(pattern.fullmatch, seen))), None)
        if spelling is None:
            break
        found = pc.extract_regex(unread, f"^{_WEEKDAY}{spelling}$")
        fits = found.is_valid().to_numpy(zero_copy_only=False)
        if not fits.any():  # Python takes digits of any script, and Arrow does not
            break
        year, month, day, seconds = _parts(found.filter(fits))
        by_day[left[fits]] = by_month[left[fits]] = _assemble(year, month, day, seconds)
        if spelling in _SWAPPABLE:
            month = digits_to_floats(found.filter(fits).field("month"))
            by_month[left[fits]] = _assemble(year, day, month, seconds)
        left = left[~fits]
    return by_day, by_month


def _parts(found: pa.StructArray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Year, month, day and seconds since midnight."""
    fields = zip(found.type.names, found.flatten(), strict=True)
    parts = {name: part for name, part in fields if pc.binary_length(part).to_numpy().any()}

    def number(name: str, default: float = 0) -> np.ndarray:
        if name not in parts:
            return np.full(len(found), float(default))
        digits = pc.replace_substring(parts[name], ",", ".")
        return np.nan_to_num(digits_to_floats(digits), nan=default)

    year, hour, minute, second = number("year"), number("hour"), number("minute"), number("second")
    short = pc.binary_length(parts["year"]).to_numpy() == 2
    year = np.where(short, year + np.where(year < 69, 2000, 1900), year)
    month, day = number("quarter", 1) * 3 - 2, number("day", 1)
    if "month" in parts:
        names = parts["month"].dictionary_encode()
        month = np.array([MONTH_NUMBERS.get(name, np.nan) for name in names.dictionary.to_pylist()])[
            names.indices
        ]
    possible = (hour <= 24) & (minute < 60) & (second < 61)
    for half in (parts[name] for name in ("half", "early_half") if name in parts):
        hour = np.where(contains(half, "."), hour % 12 + np.where(contains(half, "[p후下後]"), 12, 0), hour)
    offset = number("offset") * 60 + np.copysign(number("offset_minutes"), number("offset"))
    seconds = np.where(possible, hour * 3600 + (minute - offset) * 60 + second, np.nan)
    if "week" in parts:
        seconds = _seconds_to_week(year, number("week"))
    return year, month, day, seconds


def dates_from_weeks(years: np.ndarray, weeks: np.ndarray) -> np.ndarray:
    """Their Mondays."""
    first = np.ones(len(years))
    return _assemble(years, first, first, _seconds_to_week(years, weeks))


def _seconds_to_week(years: np.ndarray, weeks: np.ndarray) -> np.ndarray:
    """From New Year. These are ISO weeks: the first is the one with 4 January in it."""
    new_year = (
        np.nan_to_num(years - 1970).astype(int).astype("datetime64[Y]").astype("datetime64[D]").astype(int)
    )
    monday = 3 - (new_year + 6) % 7 + 7 * (weeks - 1)
    return np.where((weeks >= 1) & (weeks <= 53), monday * 86400, np.nan)


def _assemble(year: np.ndarray, month: np.ndarray, day: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    possible = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    months = np.where(possible, (year - 1970) * 12 + month - 1, 0).astype(int).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + np.where(possible, day - 1, 0).astype(int)
    possible &= days.astype("datetime64[M]") == months
    return within_calendar(np.where(possible, days + _span(seconds), _NO_DATE))


def _span(seconds: np.ndarray) -> np.ndarray:
    return (seconds * 1e6).round().astype("timedelta64[us]")


def _order_by_sequence(by_day: np.ndarray, by_month: np.ndarray) -> bool | None:
    """True or False when just one reading gives evenly spaced dates and the other has long jumps."""
    gaps = [np.diff(np.unique(dates)).astype(float) for dates in (by_day, by_month)]
    if min(map(len, gaps)) < 3:
        return None
    # Working days are even enough: their longest gap is three or four times the shortest.
    day_jump, month_jump = (gap.max() / gap.min() for gap in gaps)
    if min(day_jump, month_jump) <= 4 and max(day_jump, month_jump) >= 20:
        return bool(day_jump < month_jump)
    return None


def _likelier_order(by_day: np.ndarray, by_month: np.ndarray) -> bool:
    """A year of months is commoner than the first days of January. Otherwise dates tend to be close."""
    if _start_months(by_day) != _start_months(by_month):
        return _start_months(by_day)
    return bool(np.ptp(by_day) * 5 < np.ptp(by_month))


def _start_months(dates: np.ndarray) -> bool:
    return len(np.unique(dates)) > 2 and bool((dates == dates.astype("datetime64[M]")).all())
