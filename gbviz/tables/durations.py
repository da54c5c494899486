"""Lengths of time and times of day, as numbers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.cells import contains, matches, sample
from gbviz.tables.numbers import digits_to_floats

IN_HOURS = "Durations read as hours, and times as numbers (1:30 is 1.5)"
IN_MINUTES = "Durations read as minutes (1:30 is 1.5, and 1:01:30 is 61.5)"
ON_A_CLOCK = "h:mm"  # the unit of cells that may as well be m:ss
_AMOUNT = r"\d{1,9}(?:\.\d+)?"
_CLOCK = (
    r"<?(?:(?P<d>-?\d{1,9}) days?,? \+?|(?P<minus>-))?"
    r"(?P<h>\d{1,6}):(?P<m>[0-5]\d(?:\.\d+)?)(?::(?P<s>[0-5]\d(?:\.\d+)?))?"
)
_IN_WORDS = (
    rf"(?P<minus>-)?p?(?:(?P<d>{_AMOUNT}) ?(?:d|days?),? ?)?t?(?:(?P<h>{_AMOUNT}) ?(?:h|hrs?|hours?),? ?)?"
    rf"(?:(?P<m>{_AMOUNT}) ?(?:m|mins?|minutes?),? ?)?(?:(?P<s>{_AMOUNT}) ?(?:s|secs?|seconds?))?"
)
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_MANY_TIMES = 12


def are_durations(text: pa.Array) -> bool:
    """Of a column's distinct cells. A few times of day are labels, and 5 min, 8 min are minutes."""
    seen = text.to_pylist() if len(text) <= _MANY_TIMES else sample(text)
    cells = [cell.lower() for cell in seen if re.search(r"\d", cell)]
    clocks = [found for cell in cells if (found := re.fullmatch(_CLOCK, cell))]
    worded = [found for cell in cells if (found := re.fullmatch(_IN_WORDS, cell))]
    if len(clocks) + len(worded) <= len(cells) / 2:
        return False
    is_past_a_day = any(found["d"] or (int(found["h"]), found["m"]) > (24, "00") for found in clocks)
    units = {unit for found in worded for unit in _SECONDS if found[unit]}
    is_measured = len(text) > _MANY_TIMES or sum(float(found["s"] or 0) > 0 for found in clocks) > 5
    return is_past_a_day or len(units) > 1 or (is_measured and len(clocks) > len(worded))


def unit_of(text: pa.Array) -> str:
    """2:10 is 2.17 in hours or in minutes, and does not say which. Beside 1:01:50, 57:52 is minutes."""
    is_short, is_long = matches(text, r"\d+:\d\d"), matches(text, r"\d+:\d\d:\d\d(?:\.\d+)?")
    if (is_short == contains(text, r"\d")).all():
        return ON_A_CLOCK
    short, long = (_read_hours(text.filter(kind)) for kind in (is_short, is_long))
    if not (len(short) and len(long) and long.min() >= 1):
        return "h"
    # Times of day that leave out seconds of 0 would be few, and no longer than a day.
    return (
        "min"
        if short.max() < 60 and (short.max() > 24 or (np.median(long) < 4 and len(short) > len(long)))
        else "h"
    )


def read_durations(text: pa.Array, unit: str | None) -> np.ndarray:
    """In minutes if that is the unit, and otherwise in hours. NaN for other cells."""
    hours = _read_hours(text)
    return hours * np.where(matches(text, r"\d+:[\d.]+"), 1, 60) if unit == "min" else hours


def _read_hours(text: pa.Array) -> np.ndarray:
    """NaN for other cells."""
    text, hours = pc.utf8_lower(text), np.full(len(text), np.nan)
    for spelling in (_CLOCK, _IN_WORDS):
        found = pc.extract_regex(text, f"^{spelling}$")
        parts = dict(zip(found.type.names, found.flatten(), strict=True))
        amounts = np.array([digits_to_floats(parts[unit]) * size for unit, size in _SECONDS.items()])
        read = ~np.isnan(amounts).all(axis=0)
        negative = pc.equal(parts["minus"], "-").fill_null(False).to_numpy(zero_copy_only=False)
        hours[read] = (np.nansum(amounts, axis=0) * np.where(negative, -1, 1))[read] / 3600
    return hours
