"""A table as a CSV file that is safe to open in a spreadsheet."""

import pandas as pd

# A spreadsheet takes a cell that starts with one of these for a formula, even after spaces.
_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_HARMLESS = r" *(?:-+|[-+] ?[$€£¥]?(?:\d[\d,.' \xa0]*|[.,]\d+)(?:[eE][-+]?\d+)? ?[%$€£¥]?|\+) *"


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs, and an apostrophe before any would-be formula."""
    columns = [column if column.dtype.kind in "biufM" else _defused(column) for _, column in table.items()]
    safe = pd.DataFrame({position: column.array for position, column in enumerate(columns)})
    header = _defused(pd.Series([str(name) for name in table.columns], dtype="str")).tolist()
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig", "replace")


def _defused(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    text = text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_HARMLESS), "'" + text)
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    return text.str.replace(r";([=@]|[-+][^\d\s;])", r";'\1", regex=True)
