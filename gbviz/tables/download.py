"""A table handed back in the form in which its file came, so that the same spreadsheet opens it."""

from typing import NamedTuple

import pandas as pd

from gbviz.tables.export import SHEET_ROWS, count_guarded, to_csv, to_xlsx
from gbviz.tables.read import Reading

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class FileForm(NamedTuple):
    sheet: str | None = None  # None for CSV
    separator: str = ","
    decimal: str = "."

    @property
    def suffix(self) -> str:
        return ".csv" if self.sheet is None else ".xlsx"

    @property
    def media_type(self) -> str:
        return "text/csv" if self.sheet is None else _XLSX

    def write(self, table: pd.DataFrame) -> bytes:
        return (
            to_csv(table, self.separator, self.decimal) if self.sheet is None else to_xlsx(table, self.sheet)
        )

    def guarded(self, table: pd.DataFrame) -> int:
        """How many cells get an apostrophe, so as not to be taken for formulas."""
        return count_guarded(table, self.separator) if self.sheet is None else 0


def form_of(reading: Reading) -> FileForm:
    if reading.sheet is not None and len(reading.table) <= SHEET_ROWS:
        return FileForm(reading.sheet)
    if reading.separator == ",":
        return FileForm()
    decimal = reading.decimal or ("," if reading.separator == ";" else ".")
    if reading.separator in (None, " "):
        return FileForm(None, ";" if decimal == "," else ",", decimal)
    return FileForm(None, str(reading.separator), decimal)
