"""Columns that read two ways: settle them from the rest of the file, or ask."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from gbviz.tables.formats import ColumnFormat, DecimalMark
from gbviz.tables.notes import quoted
from gbviz.tables.parsed import Parsed

_DECIMALS: dict[DecimalMark, str] = {".": "Decimal point (1,234.5)", ",": "Decimal comma (1.234,5)"}
_ORDERS = {True: "Day first (31/01/2024)", False: "Month first (01/31/2024)"}


@dataclass(frozen=True)
class Question:
    """`options` maps a label to the format that it stands for. The one in use comes first."""

    column: str
    message: str
    options: dict[str, ColumnFormat]


def settle(
    columns: Mapping[str, Parsed], separator: str | None, reread: Callable[[str, ColumnFormat], Parsed]
) -> tuple[dict[str, Parsed], list[Question]]:
    """The columns, read again where the rest of the file says so, and the questions that are left."""
    sure = [column.format for column in columns.values() if column.doubt is None]
    decimals: set[DecimalMark] = {format.decimal for format in sure if format.decimal}
    orders = {format.day_first for format in sure if format.day_first is not None}
    if not orders and decimals == {","}:
        orders = {True}  # countries with a decimal comma put the day first
    if not decimals and orders == {False}:
        decimals = {"."}
    settled, questions = dict(columns), []
    for name, column in columns.items():
        if column.doubt is None:
            continue
        format = column.format
        if format.kind == "date":
            is_open = len(orders) != 1
            format = format if is_open else replace(format, day_first=min(orders))
        else:
            decimal = min(decimals) if len(decimals) == 1 else _decimal_by_separator(separator, column.doubt)
            is_open = decimal is None
            format = replace(format, decimal=decimal or ".")
        if format != column.format:
            settled[name] = reread(name, format)
        if is_open:
            questions.append(_question(name, column.doubt, format))
    return settled, questions


def _decimal_by_separator(separator: str | None, cell: str) -> DecimalMark | None:
    """Files with a decimal comma are not separated by commas, and mostly by semicolons."""
    if (
        separator == ","
        or cell.lstrip("-( ").startswith(("$", "£", "¥"))
        or (separator in (" ", "|") and "." in cell)
    ):
        return "."
    return "," if separator == ";" and "," in cell else None


def _question(name: str, cell: str, format: ColumnFormat) -> Question:
    if format.kind == "date":
        orders = (bool(format.day_first), not format.day_first)
        options = {_ORDERS[order]: replace(format, day_first=order) for order in orders}
        doubt = "may have the day or the month first"
        taken = f"with the {'day' if format.day_first else 'month'} first"
    else:
        options = {label: replace(format, decimal=mark) for mark, label in _DECIMALS.items()}
        doubt = f"may have a decimal {'comma' if ',' in cell else 'point'} or a thousands separator"
        taken = "as thousands" if "," in cell else "as a decimal"
    return Question(name, f"In {quoted(name)}, {quoted(cell)} {doubt}. It was read {taken}.", options)
