"""What a sheet's stored values do not tell: merged cells, percentages, missing results, swapped dates."""

import datetime as dt
import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from gbviz.tables.cells import Cells
from gbviz.tables.percentages import Percentage

type Range = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, each as (row, column)

SWAPPED = "Day and month swapped back, where a spreadsheet took days for months (check them)"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_FORMULA_CELL = re.compile(rb'<c r="(\w+)"([^<>]*)><f\b(?:[^<>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_TYPED_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")


def fill_merged(rows: list[list[Any]], ranges: Sequence[Range]) -> bool:
    """Copy each merged cell's value over its range. A title or a note across the table stays one cell."""
    margin = min(
        (next((k for k, cell in enumerate(row) if cell != ""), len(row)) for row in rows[:200]), default=0
    )
    budget, filled = sum(map(len, rows)), False  # ranges do not overlap, except in a damaged file
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]) or (value := rows[top][left]) == "":
            continue
        is_alone = rows[top].count("") == len(rows[top]) - 1
        if is_alone and right > left and (left == margin or len(str(value).split()) > 3):
            continue
        for row in rows[top : bottom + 1]:
            width = len(row[left : right + 1])
            if (budget := budget - width) >= 0:
                row[left : right + 1], filled = [value] * width, True
    return filled


def ods_marks(data: bytes, sheet: str) -> tuple[list[Range], list[Range]]:
    """The merged ranges, which calamine lists only for Excel's formats, and those shown as percentages."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read("content.xml")
    if b"-spanned" not in content and b'"percentage"' not in content:
        return [], []
    merged, percentages, row, is_ours = [], [], 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            is_ours = element.get(f"{_TABLE}name") == sheet
        if event == "end" and element.tag == f"{_TABLE}table-row":
            column, next_row = 0, row + _number(element, "rows-repeated")
            for cell in element if is_ours else ():
                height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
                next_column = column + _number(cell, "columns-repeated")
                if height * width > 1:
                    merged.append(((row, column), (row + height - 1, column + width - 1)))
                if cell.get(_VALUE_TYPE) == "percentage":
                    percentages.append(((row, column), (next_row - 1, next_column - 1)))
                column = next_column
            row = next_row if is_ours else row
            element.clear()
    return merged, percentages


def xlsx_percentages(data: bytes, xml: bytes) -> list[Range]:
    """The cells of a sheet's `xml` whose number format has a percent sign that is not just text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/styles.xml" not in archive.namelist():
            return []
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {"9": "0%", "10": "0.00%"}
    codes |= {e.get("numFmtId", ""): e.get("formatCode", "") for e in styles.iterfind("{*}numFmts/*")}
    shown = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*")]
    wanted = [b"%d" % k for k, code in enumerate(shown) if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)]
    if not wanted:
        return []
    found = re.findall(rb'c r="([A-Z]{1,3})(\d+)"[^<>]*? s="(?:%s)"' % b"|".join(wanted), xml)
    cells = ((int(row) - 1, column_number(letters) - 1) for letters, row in found)
    return [(cell, cell) for cell in cells]


def mark_percentages(rows: list[list[Any]], ranges: Sequence[Range]) -> None:
    for (top, left), (bottom, right) in ranges:
        for row in rows[top : bottom + 1]:
            span = slice(left, right + 1)
            row[span] = [Percentage(cell) if type(cell) in (float, int) else cell for cell in row[span]]


def column_number(letters: bytes) -> int:
    """A is 1."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def uncalculated_formulas(xml: bytes) -> list[str]:
    """Programs that write formulas store no result for them, or else 0 for every one."""
    formulas = _FORMULA_CELL.findall(xml) if b"><f" in xml else []
    empty = [cell for cell, attributes, value in formulas if not value and b't="str"' not in attributes]
    if empty:
        count, fate = len(empty), "no stored value, and are read as missing"
    elif len(formulas) > 2 and all(value == b"0" for _, _, value in formulas):
        count, fate = len(formulas), "all a stored value of 0, and may never have been calculated"
    else:
        return []
    first = (empty or formulas[0])[0].decode()
    return [
        f"Formulas ({count:,}, from cell {first}) have {fate}. "
        "Open the workbook in a spreadsheet program, recalculate it and save it."
    ]


def mend_half_converted_dates(cells: Cells) -> Cells | None:
    """Put back the day and month that a spreadsheet swapped. None if it did not.

    Given dates in the other order, it converts those that it can (10/03) and leaves the rest as text (13/03).
    """
    column = [] if cells.values is None else cells.values.tolist()
    if not (kinds := set(map(type, column))) & {dt.date, dt.datetime} or str not in kinds:
        return None
    stored = {row: cell for row, cell in enumerate(column) if isinstance(cell, dt.date)}
    typed = [found for cell in column if isinstance(cell, str) and (found := _TYPED_DATE.match(cell.strip()))]
    if len(typed) <= len(stored) / 3 or any(cell.day > 12 for cell in stored.values()):
        return None
    if any(max(int(found[1]), int(found[3])) <= 12 for found in typed):
        return None
    swapped = {row: cell.replace(month=cell.day, day=cell.month) for row, cell in stored.items()}
    months = {min(int(found[1]), int(found[3])) for found in typed}
    fit_before, fit_after = (sum(cell.month in months for cell in d.values()) for d in (stored, swapped))
    if fit_after < fit_before or swapped == stored:
        return None
    return Cells.of([swapped.get(row, cell) for row, cell in enumerate(column)])


def _number(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def sheet_xml(data: bytes, sheet: str) -> bytes:
    """Empty unless the workbook is an xlsx file."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
            link = next(value for key, value in entry.items() if key.endswith("}id"))
            target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
            return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        except KeyError, StopIteration, ElementTree.ParseError:
            return b""
