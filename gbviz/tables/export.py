"""A table as a file that is safe to open in a spreadsheet."""

import datetime as dt
import io
import re

import pandas as pd
import xlsxwriter

from gbviz.errors import InputError
from gbviz.tables.percentages import Percentage

# A spreadsheet takes a cell that starts with one of these for a formula, even after spaces.
_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_HARMLESS = r" *(?:-+|[-+] ?[$€£¥]?(?:\d[\d,.' \xa0]*|[.,]\d+)(?:[eE][-+]?\d+)? ?[%$€£¥]?|\+) *"
SHEET_ROWS = 2**20 - 1  # under the header


def to_csv(table: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs, and an apostrophe before any would-be formula."""
    columns = [_defused(column, separator) if _is_text(column) else column for _, column in table.items()]
    safe = pd.DataFrame({position: column.array for position, column in enumerate(columns)})
    header = _defused(_names(table), separator).tolist()
    text = safe.to_csv(index=False, header=header, sep=separator, decimal=decimal, lineterminator="\r\n")
    return text.encode("utf-8-sig", "replace")


def count_guarded(table: pd.DataFrame, separator: str = ",") -> int:
    """How many cells `to_csv` gives an apostrophe."""
    texts = [
        _names(table),
        *(column.dropna().astype("str") for _, column in table.items() if _is_text(column)),
    ]
    return sum(int((_defused(text, separator) != text).sum()) for text in texts)


def to_xlsx(table: pd.DataFrame, sheet: str | None = None) -> bytes:
    """Each cell keeps its type, so text is never taken for a number, a date or a formula."""
    if len(table) > SHEET_ROWS:
        raise InputError(f"A sheet holds at most {SHEET_ROWS:,} rows. Save the table as CSV.")
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True, "remove_timezone": True}) as book:
        page = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", sheet or "")[:31].strip() or None)
        shown_as = {
            dt.datetime: "yyyy-mm-dd hh:mm:ss",
            dt.date: "yyyy-mm-dd",
            dt.time: "hh:mm:ss",
            dt.timedelta: "[h]:mm:ss",
        }
        styles = {kind: book.add_format({"num_format": shown}) for kind, shown in shown_as.items()}
        percent = book.add_format({"num_format": "0.00%"})
        heading = book.add_format({"bold": True})
        page.freeze_panes(1, 0)
        for position, (name, column) in enumerate(table.items()):
            page.write_string(0, position, str(name), heading)
            page.set_column(position, position, min(max(len(str(name)) + 2, 19), 50))
            for row, value in enumerate(column.astype(object).where(column.notna(), "").tolist(), 1):
                if isinstance(value, bool):
                    page.write_boolean(row, position, value)
                elif isinstance(value, int | float) and abs(value) < 1e308:
                    page.write_number(
                        row, position, value, percent if isinstance(value, Percentage) else None
                    )
                elif style := next(
                    (style for kind, style in styles.items() if isinstance(value, kind)), None
                ):
                    page.write_datetime(row, position, value, style)
                elif value != "":
                    page.write_string(row, position, str(value))
    return file.getvalue()


def _is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "biufM"


def _names(table: pd.DataFrame) -> pd.Series:
    return pd.Series([str(name) for name in table.columns], dtype="str")


def _defused(column: pd.Series, separator: str) -> pd.Series:
    text = column.astype("str")
    text = text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_HARMLESS), "'" + text)
    # An Excel that expects another separator starts a new cell after each one of those.
    others = ",;".replace(separator, "")
    if not text.str.contains(rf"[{others}][-+=@]").any():
        return text
    return text.str.replace(rf"([{others}])([=@]|[-+][^\d\s{others}])", r"\1'\2", regex=True)
