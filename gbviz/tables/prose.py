"""Text that is not a table: a letter, a log, a README."""

import re
from itertools import groupby

from gbviz.tables.separators import first_lines
from gbviz.tables.values import is_value

_LOG_ENTRY = re.compile(
    r".{0,40}\d\d:\d\d:\d\d\S*(?: \S+){0,3} +\W?(?:INFO|DEBUG|WARN(?:ING)?|ERROR|TRACE|FATAL|CRITICAL)\W? +\S"
    r"|\S+ \S+ \S+ \[\d\d/\w{3}/\d{4}:|\w{3} +\d\d? \d\d:\d\d:\d\d \S+ \S+: |(?:INFO|DEBUG|WARNING|ERROR):"
)


def is_prose(text: bytes, separator: str | None) -> bool:
    """Whether the lines are log entries, or are sentences with no run of rows among them."""
    lines = first_lines(text)
    if not lines:
        return False
    if _LOG_ENTRY.match(lines[0]) and sum(bool(_LOG_ENTRY.match(line)) for line in lines) > len(lines) / 3:
        return True
    if sum(map(_has_sentence, lines)) < len(lines) / 4:
        return False
    for width, run in groupby(lines, lambda line: len(_cells(line, separator))):
        rows = list(run)
        if width > 1 and len(rows) >= min(3, max(len(lines), 2)) and _are_rows(rows, separator):
            return False
    return True


def _has_sentence(text: str) -> bool:
    if text.count(" ", 0, 300) < 4 and text.isascii():
        return False
    return bool(re.search(r"(?:\b[^\W\d]+[,.:]? ){4}[^\W\d]|[^\W\d]{6}[，。]", text[:300]))


def _cells(line: str, separator: str | None) -> list[str]:
    if separator == " ":
        return re.split(r"\s{2,}|\t" if "  " in line.strip() else " ", line.strip())
    return line.split(separator) if separator else [line]


def _are_rows(lines: list[str], separator: str | None) -> bool:
    """In a sentence a space follows each comma, and words are not lined up with numbers."""
    if (
        separator
        and separator != " "
        and any(re.search(rf"{re.escape(separator)}\S", line) for line in lines)
    ):
        return True
    columns = zip(*(_cells(line, separator) for line in lines[1:]), strict=True)
    has_values = any(all(is_value(cell.strip()) for cell in column) for column in columns)
    return has_values or separator in ("\t", "|") or (len(lines) > 4 and not _has_sentence(lines[0]))
