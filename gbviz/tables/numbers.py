"""Numbers as people write them: 1,234.5 and 1.234,5, currency, percent, brackets and units."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.cells import Cells, Distinct, contains, matches, narrow, sample
from gbviz.tables.formats import ColumnFormat, DecimalMark
from gbviz.tables.parsed import Parsed, choose

_SYMBOLS = "$€£¥₹₩₽₺₪₫฿₱₦元"
_CODES = "USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|CAD|AUD|BRL|kr|zł|Kč"
_CURRENCY = rf"(?:(?:US|HK|NZ|[RAC])\$|[{_SYMBOLS}]|{_CODES})"
_DECORATION = f" ()+-%HKNZ{_SYMBOLS}{_CODES}"
_SHORT_UNITS = r"[kmcµμn]?m(?:\^?[23])?|[kmµμ]?g|m?[lL]|m?s|min|h|lbs?|oz|ft|k?Wh?|[KMGT]B|°[CF]?|km/h|mph"
_WITH_UNIT = re.compile(
    rf"[-+]?[\d.,' ]*\d( ?(?:{_SHORT_UNITS}|[岁年天人个件次米]|[万亿]元)| [^\W\d][^ ]{{0,9}})"
)
_PLAIN_WITH_POINT = re.compile(r"-?(?:0?\.\d+|\d{4,}\.\d*|\d+\.(?:\d{0,2}|\d{4,}))(?:[eE].*)?")
_GROUP: dict[DecimalMark, str] = {".": ",", ",": "."}
_TO_NINES = bytes.maketrans(b"12345678", b"99999999")


def _pattern(decimal: str, group: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    before, after = f"(?:{_CURRENCY} *)?", f"(?: *(?:%|{_CURRENCY}))?"
    signed = rf"(?:[-+] ?)?{before}{digits}{after}|{before}[-+]{digits}{after}|{before}{digits}-{after}"
    return rf"{signed}|{before}\( *{before}{digits}{after} *\){after}"


_PATTERNS: dict[DecimalMark, str] = {decimal: _pattern(decimal, group) for decimal, group in _GROUP.items()}
_ACCOUNTING_ZERO = f"{_CURRENCY} *-+|- *{_CURRENCY}"
NUMBER = re.compile("|".join([*_PATTERNS.values(), _ACCOUNTING_ZERO, _WITH_UNIT.pattern]))


def plain_numbers(cells: Cells) -> Parsed | None:
    """The fast way, for a column that holds nothing but numbers as a program writes them."""
    filled = pc.binary_length(cells.text).to_numpy() > 0
    text = cells.text if filled.all() else cells.text.filter(filled)
    looked_at = sample(text)
    stored = cells.stored is not None and bool(cells.stored[filled].all())
    has_point = any(map(_PLAIN_WITH_POINT.fullmatch, looked_at))
    if not looked_at or not all(re.fullmatch(r"-?(?!0\d)[\d.]+(?:[eE][-+]?\d+)?", c) for c in looked_at):
        return None
    if not (stored or has_point) and pc.any(pc.match_substring(text, ".")).as_py():
        return None
    values = np.full(len(filled), np.nan)
    try:
        # Slice by slice, because Arrow goes on to the end of an array after a cell it cannot cast.
        slices = pa.chunked_array([text.slice(start, 2**16) for start in range(0, len(text), 2**16)])
        values[filled] = slices.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    if not (np.abs(values[filled]) < 2**53).all():
        return None
    return Parsed(values, ColumnFormat("number", "." if has_point and not stored else None))


def read_numbers(distinct: Distinct, told: DecimalMark | None) -> Parsed:
    """One float for each distinct cell, NaN where it is not a number."""
    text, unit = _without_unit(narrow(distinct.text))
    shapes, shape = _shapes(text)
    fits = {mark: matches(shapes, pattern) for mark, pattern in _PATTERNS.items()}
    point, comma = (fits[mark][shape] & ~distinct.stored for mark in _PATTERNS)
    use_point = choose(point & ~comma, comma & ~point, distinct.counts, None if told is None else told == ".")
    marked = (point | comma) & contains(shapes, "[.,]")[shape]
    decimal: DecimalMark = "," if use_point is False else "."
    readable, readable_shapes = comma if decimal == "," else point, shapes.filter(fits[decimal])

    values = np.where(matches(shapes, _ACCOUNTING_ZERO), 0, np.nan)[shape]
    values[readable] = _magnitudes(text.filter(readable), readable_shapes, decimal)
    values[contains(shapes, r"^\D*[-(]\D*\d|\d-")[shape]] *= -1
    values[distinct.stored] = text.filter(distinct.stored).cast(pa.float64()).to_numpy()
    values[np.isinf(values)] = np.nan
    remarks = _decorations(readable_shapes, decimal) | ({"Unit removed": unit} if unit else {})
    doubt = distinct.first(marked) if use_point is None and marked.any() else None
    return Parsed(values, ColumnFormat("number", decimal if marked.any() else told), remarks, doubt)


def clock_hours(text: pa.Array) -> np.ndarray:
    """Times of day and durations such as 18:30 in hours, NaN for other cells."""
    parts = pc.extract_regex(text, r"^(?P<h>\d{1,6}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))?$")
    hours, minutes, seconds = (digits_to_floats(part) for part in parts.flatten())
    return hours + minutes / 60 + np.nan_to_num(seconds) / 3600


def digits_to_floats(text: pa.Array) -> np.ndarray:
    """NaN for empty cells."""
    return pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64()).to_numpy(zero_copy_only=False)


def _without_unit(text: pa.Array) -> tuple[pa.Array, str]:
    """Take off the unit that most cells end in. Cells in another unit stay as they are, and unreadable."""
    with_digits = [cell for cell in sample(text) if re.search(r"\d", cell)]
    units = Counter(found[1].strip() for cell in with_digits if (found := _WITH_UNIT.fullmatch(cell)))
    for unit, count in units.most_common(1):
        if count > len(with_digits) / 2 and not re.fullmatch(_CURRENCY, unit):
            bare = pc.utf8_rtrim(pc.utf8_slice_codeunits(text, 0, -len(unit)), " ")
            return pc.if_else(pc.ends_with(text, unit), bare, text), unit
    return text, ""


def _shapes(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Cell i has the shape shapes[shape[i]], as $1,250 has $9,990. Many cells, few shapes to check."""
    nulls, offsets, letters = text.buffers()
    letters = pa.py_buffer(letters.to_pybytes().translate(_TO_NINES))
    encoded = pa.Array.from_buffers(text.type, len(text), [nulls, offsets, letters], offset=text.offset)
    encoded = encoded.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _magnitudes(text: pa.Array, shapes: pa.Array, decimal: DecimalMark) -> np.ndarray:
    digits = pc.utf8_trim(text, _DECORATION)
    for old, new in ((" ", ""), ("'", ""), (_GROUP[decimal], ""), (",", ".")):
        if contains(shapes, re.escape(old)).any():
            digits = pc.replace_substring(digits, old, new)
    return digits.cast(pa.float64()).to_numpy()


def _decorations(shapes: pa.Array, decimal: DecimalMark) -> dict[str, str]:
    signs = {
        "Read with a decimal comma": "," if decimal == "," else None,
        "Thousands separators removed": rf"\d[{_GROUP[decimal]}' ]\d",
        "Currency signs removed": _CURRENCY,
        "Percent signs removed, so that 45% is 45": "%",
        "Brackets or a final minus read as negative": r"\(|\d-",
        "Leading zeros dropped (make the column a category to keep them)": r"^0\d+$",
    }
    return {remark: "" for remark, sign in signs.items() if sign and contains(shapes, sign).any()}
