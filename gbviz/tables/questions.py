"""Columns that read two ways: settle them from the rest of the file, or ask."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from gbviz.tables.formats import ColumnFormat, DecimalMark
from gbviz.tables.notes import listed, quoted
from gbviz.tables.parsed import Parsed

_DECIMALS: dict[DecimalMark, str] = {".": "Decimal point (1,234.5)", ",": "Decimal comma (1.234,5)"}
_ORDERS = {True: "Day first (31/01/2024)", False: "Month first (01/31/2024)"}


@dataclass(frozen=True)
class Question:
    """`options` maps a label to the format that it stands for. The one in use comes first."""

    column: str
    message: str
    options: dict[str, ColumnFormat]
    field: str  # of ColumnFormat: the one that the options differ in


def settle(
    columns: Mapping[str, Parsed],
    told: Mapping[str, ColumnFormat],
    separator: str | None,
    reread: Callable[[str, ColumnFormat], Parsed],
) -> tuple[dict[str, Parsed], list[Question]]:
    """The columns, read again where the rest of the file says so, and the questions that are left."""
    doubtful = {name: column for name, column in columns.items() if column.doubt is not None}
    answered = {name for name, column in doubtful.items() if _answers(told[name], column.format)}
    # Where one column is plainly not written as we were told, neither are those that read both ways.
    changed = [
        (column.format, told[name])
        for name, column in columns.items()
        if name not in doubtful and told[name].kind
    ]
    new_decimals: set[DecimalMark] = {
        now.decimal for now, then in changed if now.decimal and now.decimal != then.decimal
    }
    new_orders = {bool(now.day_first) for now, then in changed if now.day_first not in (None, then.day_first)}
    for name in list(answered):
        format = columns[name].format
        if new_decimals - {format.decimal} if format.kind == "number" else new_orders - {format.day_first}:
            answered.remove(name)
    sure = [column.format for name, column in columns.items() if name not in doubtful or name in answered]
    decimals = new_decimals or {format.decimal for format in sure if format.decimal}
    orders = new_orders or {format.day_first for format in sure if format.day_first is not None}
    if not orders and decimals == {","}:
        orders = {True}  # countries with a decimal comma put the day first
    if not decimals and orders == {False}:
        decimals = {"."}
    settled, questions = dict(columns), []
    for name, column in columns.items():
        if column.doubt is None or name in answered:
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
            settled[name] = reread(
                name, replace(format, missing=told[name].missing, as_written=told[name].as_written)
            )
        if is_open:
            questions.append(_question(name, column.doubt, format))
    mixed = [name for name, column in settled.items() if len(column.units) > 1 and told[name].unit is None]
    return settled, questions + [_unit_question(name, settled[name]) for name in mixed]


def _answers(told: ColumnFormat, used: ColumnFormat) -> bool:
    return (told.day_first if used.kind == "date" else told.decimal) is not None


def _unit_question(name: str, column: Parsed) -> Question:
    options = {f"Only {unit}": replace(column.format, unit=unit) for unit in column.units[:4]}
    return Question(
        name,
        f"{quoted(name)} mixes {listed(column.units)}, which cannot be compared as they stand. "
        f"Only the cells in {column.units[0]} were read, and the others are missing.",
        options | {"Take the numbers as they stand": replace(column.format, unit="")},
        "unit",
    )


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
        field = "day_first"
        doubt = "may have the day or the month first"
        taken = f"with the {'day' if format.day_first else 'month'} first"
    else:
        options = {label: replace(format, decimal=mark) for mark, label in _DECIMALS.items()}
        field = "decimal"
        doubt = f"may have a decimal {'comma' if ',' in cell else 'point'} or a thousands separator"
        taken = "as thousands" if "," in cell else "as a decimal"
    return Question(name, f"In {quoted(name)}, {quoted(cell)} {doubt}. It was read {taken}.", options, field)
