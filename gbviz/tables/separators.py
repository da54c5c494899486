"""Which character sets the cells of a text file apart."""

import re
from collections import Counter

from gbviz.tables.values import is_value

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}

_NUMBERS_ABREAST = r"\d +[-.\d]"
# In order of preference, each with what its cells would not hold if it were the real separator.
_LEFTOVERS = {
    "\t": r"[\d.] {2,}[-.\d]",
    ";": rf"\t|{_NUMBERS_ABREAST}",
    "|": rf"[\t;]|,\S|{_NUMBERS_ABREAST}",
    ",": rf"\t|;\S|\d; \d|{_NUMBERS_ABREAST}",
    " ": r"[;|,]",
}
_QUOTED = re.compile(r'(?<![^,;\t| \r\n])"(?:[^"]|"")*+"')
_LINES = 200


def find_separator(text: bytes) -> str | None:
    """The separator that gives the most rows of one width, with tidy cells. None for a single column."""
    lines = first_lines(text)
    scores = {separator: _score(lines, separator) for separator in _LEFTOVERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def first_lines(text: bytes) -> list[str]:
    text = text[: 2**20]
    comments = re.match(rb"(?:#[^\r\n]*[\r\n]+(?=#))*+", text)
    text = text[comments.end() :] if comments else text
    start = text[: 2**14] if text.count(b"\n", 0, 2**14) > 100 else text
    decoded = start.decode(errors="ignore")
    unquoted = _QUOTED.sub("q", decoded) if '"' in decoded else decoded
    lines = list(filter(None, unquoted.replace("\r", "\n").split("\n")))[: 2 * _LINES + 1]
    if len(lines) > 20:
        lines.pop()  # it may be cut short
    lines = [line for line in lines if line.strip() and not line.startswith("```")]
    uncommented = [line for line in lines if not line.startswith("#")]
    return (uncommented if len(uncommented) > 1 else lines)[:_LINES]


def _score(lines: list[str], separator: str) -> float:
    widths = [len(line.split()) if separator == " " else line.count(separator) + 1 for line in lines]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0
    width = max(split, key=lambda width: (split[width], width))
    usual = [line for line, its_width in zip(lines, widths, strict=True) if its_width == width]
    cells = [cell.strip() for line in usual[-5:] for cell in line.split(separator.strip(" ") or None)[:40]]
    if separator in ", " and widths[0] == 1 and _is_one_column(widths, usual, cells):
        return 0
    if separator == " " and not _spaces_separate(lines, widths, width, cells):
        return 0
    untidy = _count_untidy(cells, _LEFTOVERS[separator])
    agreement = (split[width] + split.total()) / 2 / len(lines)
    weight = (0.8 if separator == " " else 1) * (1.1 if widths[0] == width else 1)
    return weight * agreement * (1 - 0.8 * untidy / len(cells))


def _count_untidy(cells: list[str], leftovers: str) -> int:
    return sum(bool(re.search(leftovers, cell)) and not is_value(cell) for cell in cells)


def _is_one_column(widths: list[int], usual: list[str], cells: list[str]) -> bool:
    """Under a first line of one cell, commas and spaces may belong to cells: 1,5 or Lee, Ann."""
    if all(is_value(line.strip()) for line in usual[:20]):
        return True
    if len(usual) > 1 and sum(map(is_value, cells)) and len(usual) > len(widths) / 4:
        return False
    return len(usual) < 0.5 * len(widths) or (widths[1] == 2 and all(", " in line for line in usual))


def _spaces_separate(lines: list[str], widths: list[int], width: int, cells: list[str]) -> bool:
    """Spaces also stand between words, so it takes more to believe that they stand between cells."""
    if _tabs_suffice(lines) or (len(lines) > 1 and all(is_value(line.strip()) for line in lines[1:20])):
        return False
    aligned = sum("  " in line.strip() for line in lines) > len(lines) / 2
    even = len(lines) > 2 and set(widths) == {width}
    return aligned or even or (widths.count(width) > len(lines) / 2 and any(map(is_value, cells)))


def _tabs_suffice(lines: list[str]) -> bool:
    """Whether the lines that have tabs agree on their number, and leave no numbers side by side."""
    rows = [line.split("\t") for line in lines if "\t" in line]
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and not _count_untidy(rows[-1], _NUMBERS_ABREAST)
