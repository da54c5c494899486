"""Give a column one of three types: number, date or category."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gbviz.tables.affixes import CURRENCY
from gbviz.tables.categories import RESPELT, read_category
from gbviz.tables.cells import Cells, Distinct, matches, narrow, sample, trim
from gbviz.tables.codes import AS_CODES, are_codes
from gbviz.tables.dates import (
    IN_UTC,
    UTC,
    YEAR_POINT_MONTH,
    dates_from_numbers,
    looks_like_date,
    read_dates,
    within_calendar,
)
from gbviz.tables.durations import IN_HOURS, IN_MINUTES, ON_A_CLOCK, are_durations, read_durations, unit_of
from gbviz.tables.formats import ColumnFormat, formats_of
from gbviz.tables.labels import label_text
from gbviz.tables.missing import MISSING, missing_codes, missing_labels
from gbviz.tables.notes import listed, quoted
from gbviz.tables.numbers import is_number, plain_numbers, read_numbers
from gbviz.tables.parsed import Parsed
from gbviz.tables.percentages import AS_SHOWN, as_shown
from gbviz.tables.sheet_repairs import SWAPPED, mend_half_converted_dates

OTHER_UNIT = "In another unit or currency, so read as missing"
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(?:date|datum|fecha)(?![a-z])|^day$|日期")


def convert(column: pd.Series, format: ColumnFormat = ColumnFormat()) -> pd.Series:  # noqa: B008
    """Any Series as float64 or int64, naive datetime64, or a category of text labels."""
    values = parse_series(column, format).values
    typed = pd.Series(values, index=column.index, name=column.name, copy=False)
    typed.attrs = column.attrs  # how it was read, for when it is converted again
    return typed


def parse_series(column: pd.Series, format: ColumnFormat) -> Parsed:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and not dtype.isnative:
        column = column.astype(dtype.newbyteorder("="))
    holds_labels = isinstance(dtype, pd.CategoricalDtype) or dtype.kind == "b"
    if holds_labels and format.kind in (None, "category"):
        return _from_labels(column, format)
    if dtype.kind in "biuf":
        return _from_numbers(column, format)
    if dtype.kind == "m":
        hours = _from_numbers(column / pd.Timedelta(hours=1), replace(format, unit="h"))
        return replace(hours, remarks={IN_HOURS: ""})
    if isinstance(dtype, pd.PeriodDtype):
        return _from_dates(column.dt.start_time, format)
    if dtype.kind == "M":
        return _from_dates(column, format)
    return parse_cells(cells_of(column), format, str(column.name))


def without_codes(parsed: Parsed, codes: tuple[float, ...] | None) -> Parsed:
    """Numbers that stand for no value become missing. If `codes` is None, they are looked for."""
    if parsed.format.kind != "number":
        return parsed
    values = np.asarray(parsed.values)
    codes = (missing_codes(values) or None) if codes is None else codes
    if codes is None:
        return parsed
    parsed = replace(parsed, format=replace(parsed.format, missing=codes))
    if not (coded := np.isin(values, codes)).any():
        return parsed
    found = zip(*np.unique(values[coded], return_counts=True), strict=True)
    remark = {"Codes read as missing": listed([f"{n:,} × {label_text(code)}" for code, n in found])}
    return replace(parsed, values=np.where(coded, np.nan, values), remarks=parsed.remarks | remark)


def cells_of(column: pd.Series) -> Cells:
    if isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "pyarrow":
        return Cells(pa.chunked_array(pa.array(column.fillna(""))).combine_chunks())
    return Cells.of(column.astype(object).where(column.notna(), None).tolist())


def parse_cells(cells: Cells, format: ColumnFormat, name: str = "") -> Parsed:
    """Read text as `format.kind`, or as the type that nearly all of its cells have."""
    if format.as_written:
        parsed = _parse_text(cells, format, name)
        return replace(parsed, format=replace(parsed.format, as_written=True))
    if mended := mend_half_converted_dates(cells):
        parsed = _parse_text(mended, format, name)
        return replace(parsed, remarks=parsed.remarks | {SWAPPED: ""})
    # A model that was trained on plain numbers gets the stored ones.
    if (format.kind is None or format.unit == "%") and (shown := as_shown(cells)):
        parsed = _parse_text(shown, format, name)
        if parsed.format.kind == "number":
            return replace(
                parsed, format=replace(parsed.format, unit="%"), remarks=parsed.remarks | {AS_SHOWN: ""}
            )
    return _parse_text(cells, format, name)


def _parse_text(cells: Cells, format: ColumnFormat, name: str) -> Parsed:
    if format.kind is None and _are_months(cells):
        format = replace(format, kind="date")
    if format.kind is None and are_codes(cells, name):
        codes = _parse_distinct(Distinct.of(cells), replace(format, kind="category"))
        return replace(codes, remarks={AS_CODES: ""} | codes.remarks)
    parsed = None
    if format.kind in (None, "number") and format.decimal != ",":
        parsed = plain_numbers(cells)
    parsed = parsed or _parse_distinct(Distinct.of(cells), format)
    if parsed.format.kind != "number":
        return parsed
    parsed = without_codes(parsed, format.missing)
    if format.unit is not None:
        parsed = replace(parsed, format=replace(parsed.format, unit=format.unit))
    numbers = np.asarray(parsed.values)
    if format.kind is None and _DATE_NAME.search(name) and _are_day_numbers(numbers):
        return Parsed(dates_from_numbers(numbers), ColumnFormat("date"), {"Numbers read as dates": ""})
    whole = all(
        (some == some.round()).all() and (np.abs(some) < 2**53).all() for some in (numbers[:50], numbers)
    )
    return replace(parsed, values=numbers.astype(np.int64)) if whole else parsed


def _parse_distinct(distinct: Distinct, format: ColumnFormat) -> Parsed:
    if format.kind == "number":
        return _spread(_numbers_at_any_rate(distinct, format), distinct)
    if format.kind == "date":
        return _spread(_dates_at_any_rate(distinct, format), distinct)
    remarks = {}
    seen = narrow(pa.array(sample(distinct.text), pa.string())).to_pylist() if format.kind is None else []
    if seen and are_durations(distinct.text) and _nearly_all_read(times := _durations(distinct), distinct):
        return _spread(times, distinct)
    if sum(map(is_number, seen)) > len(seen) // 12:
        numbers = read_numbers(distinct, format)
        huge = distinct.text.filter(np.asarray(numbers.values) >= 2**53)
        if len(huge) and matches(huge, r"\d+").any() and not numbers.format.decimal:
            remarks["Kept as labels, being too long for numbers"] = ""
        elif _nearly_all_read(numbers, distinct):
            return _spread(numbers, distinct)
    if any(map(looks_like_date, seen)):
        dates = read_dates(distinct, format.day_first)
        if _nearly_all_read(dates, distinct):
            return _spread(dates, distinct)
    missing = missing_labels(distinct.text)
    category = read_category(distinct.text, distinct.codes, missing, format)
    return replace(
        category, remarks=remarks | category.remarks | _count("Read as missing", distinct, missing)
    )


def _durations(distinct: Distinct, told: str | None = None) -> Parsed:
    unit = told if told in ("h", "min") else unit_of(distinct.text)
    remarks = {IN_MINUTES if unit == "min" else IN_HOURS: ""}
    return Parsed(read_durations(distinct.text, unit), ColumnFormat("number", unit=unit), remarks)


def _numbers_at_any_rate(distinct: Distinct, format: ColumnFormat) -> Parsed:
    parsed = read_numbers(distinct, format)
    values = np.asarray(parsed.values)
    unread = np.isnan(values).all() and not parsed.units
    is_timed = (
        are_durations(distinct.text) if format.unit in (None, "min") else format.unit in ("h", ON_A_CLOCK)
    )
    if unread or is_timed:
        times = _durations(distinct, format.unit)
        if not (other := np.isnan(times.values)).all():
            return replace(times, values=np.where(other, values, times.values))
    if unread:
        values[matches(distinct.text, "(?i:true|yes|y)")] = 1
        values[matches(distinct.text, "(?i:false|no|n)")] = 0
    return parsed


def _dates_at_any_rate(distinct: Distinct, format: ColumnFormat) -> Parsed:
    parsed = read_dates(distinct, format.day_first)
    if not pd.isna(parsed.values).all():
        return parsed
    return replace(
        parsed, values=dates_from_numbers(np.asarray(read_numbers(distinct, ColumnFormat("number")).values))
    )


def _nearly_all_read(parsed: Parsed, distinct: Distinct) -> bool:
    read = ~pd.isna(parsed.values)
    # Amounts in several units are still amounts, though a few sizes such as 5 kg and 3 lb are labels.
    if len(read) > 10 or all(re.fullmatch(CURRENCY, unit) for unit in parsed.units):
        read = read if parsed.foreign is None else read | parsed.foreign
    if read.all():
        return True
    strays = distinct.counts[~read & ~_markers(parsed, distinct)]
    good, bad = distinct.counts[read].sum(), strays.sum()
    if read.sum() <= 10:  # a repeated word among a few numbers is a level, as in 1, 2, 3+
        return bool(good and good >= 3 * bad and bad <= max(2, good / 10) and strays.max(initial=0) <= 2)
    return bool(bad <= max(2, good / 9) or (len(strays) <= 3 and bad <= good))


def _spread(parsed: Parsed, distinct: Distinct) -> Parsed:
    """From a value for each distinct cell to one for each row, with a count of the cells that gave none."""
    remarks = dict(parsed.remarks)
    if (unread := pd.isna(parsed.values)).any():
        marker = _markers(parsed, distinct)
        if parsed.foreign is not None:
            remarks |= _count(OTHER_UNIT, distinct, parsed.foreign)
            unread &= ~parsed.foreign
        remarks |= _count("Read as missing", distinct, unread & marker)
        remarks |= _count(f"Not a {parsed.format.kind}, so read as missing", distinct, unread & ~marker)
    return replace(parsed, values=parsed.values[distinct.codes], remarks=remarks)


def _markers(parsed: Parsed, distinct: Distinct) -> np.ndarray:
    no_date = "|.*(?:9999|0001).*|0000-00-00.*" if parsed.format.kind == "date" else ""
    return matches(distinct.text, MISSING + no_date)


def _count(remark: str, distinct: Distinct, where: np.ndarray) -> dict[str, str]:
    if not where.any() or not (where := where & ~matches(distinct.text, "")).any():
        return {}
    count, example = distinct.counts[where].sum(), quoted(distinct.first(where), 20)
    return {remark: f"{count:,} × {example}" if where.sum() == 1 else f"{count:,} cells such as {example}"}


def _are_months(cells: Cells) -> bool:
    """Such as 2024.01, which is a number too."""
    if not len(cells.text) or not re.fullmatch(YEAR_POINT_MONTH, cells.text[0].as_py()):
        return False
    return len(set(sample(cells.text))) > 2 and bool(matches(cells.text, f"|{YEAR_POINT_MONTH}").all())


def _are_day_numbers(numbers: np.ndarray) -> bool:
    """Whether all are like 20240131, or like a spreadsheet's count of days, from 1954 to 2064."""
    known = numbers[~np.isnan(numbers)]
    ranges = ((19000101, 21001231), (20000, 60000))
    in_range = len(known) and any(low <= known.min() and known.max() <= high for low, high in ranges)
    return bool(in_range and not np.isnat(dates_from_numbers(known)).any())


def _from_numbers(column: pd.Series, format: ColumnFormat) -> Parsed:
    if (
        column.dtype.kind in "iu"
        and not column.hasnans
        and (column.dtype.kind == "i" or column.max() < 2**63)
    ):
        values = column.to_numpy(np.int64)
    else:
        values = column.to_numpy(np.float64, na_value=np.nan)
    remarks = {}
    if (infinite := np.isinf(values)).any():
        values = np.where(infinite, np.nan, values)
        remarks["Read as missing"] = f"{infinite.sum():,} × infinity"
    if format.kind == "category":
        return _from_labels(column.mask(infinite) if remarks else column, format)
    if format.kind == "date":
        return Parsed(dates_from_numbers(values.astype(float)), ColumnFormat("date"), remarks)
    parsed = Parsed(values, ColumnFormat("number", unit=format.unit), remarks)
    return parsed if format.missing is None else without_codes(parsed, format.missing)


def _from_dates(column: pd.Series, format: ColumnFormat) -> Parsed:
    dates = pd.DatetimeIndex(column)
    values = within_calendar((dates.tz_convert(None) if dates.tz else dates).to_numpy())
    if format.kind == "category":
        return _from_labels(pd.Series(values), format)
    if format.kind == "number":
        days = (values - np.datetime64("1899-12-30")) / np.timedelta64(1, "D")  # as spreadsheets count
        return Parsed(days, ColumnFormat("number"))
    remarks = {IN_UTC: ""} if dates.tz else {}
    if endless := int(np.isnat(values).sum() - dates.isna().sum()):
        remarks["Read as missing"] = f"{endless:,} × a date at the very start or end of the calendar"
    return Parsed(values, ColumnFormat("date", unit=UTC if dates.tz else None), remarks)


def _from_labels(column: pd.Series, format: ColumnFormat) -> Parsed:
    """Values that are labels already: none of them is taken for a missing marker."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    labels = trim(cells_of(pd.Series(np.asarray(values) if values.dtype == "category" else values)).text)
    empty, format = matches(labels, ""), replace(format, kind="category")
    parsed = read_category(labels, codes, empty, format)
    if RESPELT in parsed.remarks and formats_of(column).get(str(column.name), format).as_written:
        return read_category(labels, codes, empty, replace(format, as_written=True))  # as it was read
    return parsed
