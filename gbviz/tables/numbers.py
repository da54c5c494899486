"""Numbers as people write them: 1,234.5 and 1.234,5, with whatever stands around the digits."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.affixes import CURRENCY, Affixes, read_affixes, split_number
from gbviz.tables.cells import Cells, Distinct, contains, matches, narrow, sample
from gbviz.tables.formats import ColumnFormat, DecimalMark
from gbviz.tables.notes import quoted
from gbviz.tables.parsed import Parsed, choose
from gbviz.tables.percentages import AS_SHOWN

_PLAIN = re.compile(r"-?(?!0\d)[\d.]+(?:[eE][-+]?\d+)?")
_PLAIN_WITH_POINT = re.compile(r"-?(?:0?\.\d+|\d{4,}\.\d*|\d+\.(?:\d{0,2}|\d{4,}))(?:[eE].*)?")
_ACCOUNTING_ZERO = re.compile(f"{CURRENCY} *-+|- *{CURRENCY}")
_GROUP: dict[DecimalMark, str] = {".": ",", ",": "."}
_TO_NINES = bytes.maketrans(b"12345678", b"99999999")
_MOST_STYLES = 200


def _digits(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
    return re.compile(rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_DIGITS = {decimal: _digits(decimal, group) for decimal, group in _GROUP.items()}


@dataclass(frozen=True)
class _Style:
    """The cells that have the same text around their digits."""

    before: str
    after: str
    affixes: Affixes
    shapes: dict[int, str]  # the digits of each
    rows: int


def is_number(cell: str) -> bool:
    """Of a cell in ASCII digits."""
    if not (parts := split_number(cell)):
        return bool(_ACCOUNTING_ZERO.fullmatch(cell))
    before, digits, after = parts
    return any(form.fullmatch(digits) for form in _DIGITS.values()) and bool(read_affixes(before, after))


def plain_numbers(cells: Cells) -> Parsed | None:
    """The fast way, for a column that holds nothing but numbers as a program writes them."""
    filled = pc.binary_length(cells.text).to_numpy() > 0
    text = cells.text if filled.all() else cells.text.filter(filled)
    looked_at = sample(text)
    stored = cells.stored is not None and bool(cells.stored[filled].all())
    has_point = any(map(_PLAIN_WITH_POINT.fullmatch, looked_at))
    if not has_point and any("." in cell for cell in looked_at):  # such as 1.234, so look further
        has_point = any(map(_PLAIN_WITH_POINT.fullmatch, text[:200].to_pylist()))
    if not looked_at or not all(map(_PLAIN.fullmatch, looked_at)):
        return None
    if not (stored or has_point) and pc.any(pc.match_substring(text, ".")).as_py():
        return None
    try:
        # Slice by slice, because Arrow goes on to the end of an array after a cell it cannot cast.
        slices = pa.chunked_array([text.slice(start, 2**16) for start in range(0, len(text), 2**16)])
        numbers = slices.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    if not (np.abs(numbers) < 2**53).all():
        return None
    values = np.full(len(filled), np.nan)
    values[filled] = numbers
    is_marked = has_point and not stored
    return Parsed(values, ColumnFormat("number", "." if is_marked else None), is_marked=is_marked)


def read_numbers(distinct: Distinct, told: ColumnFormat) -> Parsed:
    """One float for each distinct cell, NaN where it is not a number or is in another unit."""
    text = narrow(distinct.text)
    shapes, shape = _shapes(text)
    counts = np.bincount(shape, distinct.counts, len(shapes))
    styles = _styles(text, shapes, shape, counts)
    if told.kind is None and (_are_levels(styles, shape, distinct) or _are_lettered(text)):
        return Parsed(np.full(len(text), np.nan), told)

    def where(*tests: re.Pattern[str]) -> list[np.ndarray]:
        found = np.zeros((len(tests), len(shapes)), dtype=bool)
        for position, digits in (entry for style in styles for entry in style.shapes.items()):
            found[:, position] = [bool(test.fullmatch(digits)) for test in tests]
        return [row[shape] & ~distinct.stored for row in found]

    point, comma, marked = where(*_DIGITS.values(), re.compile(".*[.,].*"))
    evidence = (point & ~comma, comma & ~point, distinct.counts)
    use_point = choose(*evidence, None if told.decimal is None else told.decimal == ".")
    decimal: DecimalMark = "," if use_point is False else "."
    readable = comma if decimal == "," else point

    units = _units(styles)
    unit = told.unit if told.unit is not None else next(iter(units), None)
    zeros = contains(shapes, r"^\D*-\D*$")
    zeros[zeros] = [bool(_ACCOUNTING_ZERO.fullmatch(cell)) for cell in shapes.filter(zeros).to_pylist()]
    values, foreign = np.where(zeros, 0, np.nan)[shape], np.zeros(len(text), dtype=bool)
    remarks: dict[str, str] = {}
    for style in styles:
        own = np.zeros(len(shapes), dtype=bool)
        own[list(style.shapes)] = True
        cells = own[shape] & readable
        if unit and style.affixes.unit in units and style.affixes.unit != unit:
            foreign |= cells
        elif cells.any():
            values[cells] = _values(text.filter(cells), style, decimal)
            remarks = _remarks(style, decimal, distinct.first(cells), units) | remarks
    values[distinct.stored] = text.filter(distinct.stored).cast(pa.float64()).to_numpy()
    values[np.isinf(values)] = np.nan
    doubt = distinct.first(marked) if marked.any() and choose(*evidence, None) is None else None
    format = ColumnFormat("number", decimal if marked.any() else told.decimal, unit=unit)
    return Parsed(values, format, remarks, doubt, bool(marked.any()), tuple(units), foreign)


def digits_to_floats(text: pa.Array) -> np.ndarray:
    """NaN for empty cells."""
    return pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64()).to_numpy(zero_copy_only=False)


def _shapes(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Cell i has the shape shapes[shape[i]], as $1,250 has $9,990. Many cells, few shapes to check."""
    nulls, offsets, letters = text.buffers()
    letters = pa.py_buffer(letters.to_pybytes().translate(_TO_NINES))
    encoded = pa.Array.from_buffers(text.type, len(text), [nulls, offsets, letters], offset=text.offset)
    encoded = encoded.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _styles(text: pa.Array, shapes: pa.Array, shape: np.ndarray, counts: np.ndarray) -> list[_Style]:
    """The ways in which the column writes its numbers, the commonest first."""
    examples = np.empty(len(shapes), dtype=np.int64)
    examples[shape] = np.arange(len(shape))
    likely = np.flatnonzero(matches(shapes, r"\D{0,12}\d.{0,400}"))
    groups: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for position, cell in zip(likely.tolist(), text.take(examples[likely]).to_pylist(), strict=True):
        if (parts := split_number(cell)) and any(form.fullmatch(parts[1]) for form in _DIGITS.values()):
            groups[parts[0], parts[2]][position] = parts[1]
    styles = [
        _Style(before, after, affixes, members, int(counts[list(members)].sum()))
        for (before, after), members in groups.items()
        if (affixes := read_affixes(before, after))
    ]
    styles.sort(key=lambda style: -style.rows)
    # Any word passes for a unit when most of the numbers have it.
    shares = _rows_by_unit(styles)
    believed = [s for s in styles if not s.affixes.is_guess or shares[s.affixes.unit] > shares.total() / 2]
    return believed[:_MOST_STYLES]


def _rows_by_unit(styles: list[_Style]) -> Counter[str]:
    rows = Counter[str]()
    for style in styles:
        rows[style.affixes.unit] += style.rows
    return rows


def _units(styles: list[_Style]) -> list[str]:
    """The units and currencies in the column, the commonest first."""
    units = _rows_by_unit(styles)
    if units.pop("", 0) > units["s"]:
        del units["s"]  # among bare numbers it is a flag, and not seconds
    return [unit for unit, _ in units.most_common()]


def _are_levels(styles: list[_Style], shape: np.ndarray, distinct: Distinct) -> bool:
    """Whether the cells name a few classes, as do <=50K and >50K, or 1, 2 and >2, or 3M and 6M."""
    if not styles or len(distinct.text) > 12:
        return False
    limits = [position for style in styles if style.affixes.is_limit for position in style.shapes]
    exact = np.isin(shape, [position for style in styles for position in style.shapes])
    exact &= ~np.isin(shape, limits)
    if not limits:
        return bool(matches(distinct.text.filter(exact), r"\d\d?[MB]").all())
    are_small = matches(distinct.text.filter(exact), r"\d\d?").all()
    return bool(exact.sum() < 2 or (distinct.counts[exact].mean() > 2 and are_small))


def _are_lettered(text: pa.Array) -> bool:
    """Whether the cells are seats or flats, such as 12B and 14F, and not 12K and 3M."""
    found = [re.fullmatch(r"\d{1,3} ?([A-Z])", cell) for cell in sample(text) if cell]
    letters = {one[1] for one in found if one}
    return all(found) and len(letters) > 1 and not {"M"} <= letters <= set("KMBT")


def _values(text: pa.Array, style: _Style, decimal: DecimalMark) -> np.ndarray:
    digits = text
    if style.before or style.after:
        digits = pc.binary_slice(
            text.cast(pa.binary()), len(style.before.encode()), -len(style.after.encode()) or 1000
        ).view(pa.string())
    marks = "".join(style.shapes.values())
    for old, new in ((" ", ""), ("'", ""), (_GROUP[decimal], ""), (",", ".")):
        if old in marks:
            digits = pc.replace_substring(digits, old, new)
    power = style.affixes.power
    if power and "e" not in marks.lower():  # as an exponent, since 8.2 × 1000 is not quite 8200
        digits, power = pc.binary_join_element_wise(digits, f"e{power}", ""), 0
    with np.errstate(over="ignore"):
        return digits.cast(pa.float64()).to_numpy() * (-1 if style.affixes.negative else 1) * 10.0**power


def _remarks(style: _Style, decimal: DecimalMark, example: str, units: list[str]) -> dict[str, str]:
    affixes, digits = style.affixes, "\n".join(style.shapes.values())
    has_unit = affixes.unit in units
    plain = {
        "Read with a decimal comma": decimal == "," and "," in digits,
        "Thousands separators removed": re.search(rf"\d[{_GROUP[decimal]}' ]\d", digits),
        "Currency signs removed": affixes.is_money,
        AS_SHOWN: affixes.unit == "%",
        "Brackets, a final minus or Dr read as negative": affixes.negative and "-" not in style.before,
        "Leading zeros dropped (make the column a category to keep them)": re.search(r"(?m)^0\d+$", digits),
    }
    shown = {
        "Unit removed": has_unit and not affixes.is_money and affixes.unit != "%",
        "Scaled amounts written out": affixes.power,
        "Limits read as the limit itself": affixes.is_limit,
        "Flags after numbers removed": affixes.is_flagged or (affixes.unit and not has_unit),
    }
    remarks = {remark: "" for remark, applies in plain.items() if applies}
    return remarks | {remark: f"as in {quoted(example, 20)}" for remark, applies in shown.items() if applies}
