"""Which character sets the cells of a text file apart."""

import re
from collections import Counter

from gbviz.tables.dates import looks_like_date
from gbviz.tables.numbers import NUMBER

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}

# In order of preference, each with what its cells would not hold if it were the real separator.
_LEFTOVERS = {
    "\t": r"[\d.] {2,}[-.\d]",
    ";": r"\t|\d +[-.\d]",
    "|": r"[\t;]|,\S|\d +[-.\d]",
    ",": r"\t|;\S|\d; \d|\d +[-.\d]",
    " ": r"[;|,]",
}
_QUOTED = re.compile(r'(?<![^,;\t| \r\n])"(?:[^"]|"")*+"')
_LINES = 200


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date, as opposed to a word."""
    if len(cell) > 50 or not re.search(r"\d", cell):
        return False
    return bool(NUMBER.fullmatch(cell.replace("−", "-").replace("\xa0", " "))) or looks_like_date(cell)


def find_separator(text: bytes) -> str | None:
    """The separator that gives the most rows of one width, with tidy cells. None for a single column."""
    lines = _first_lines(text)
    scores = {separator: _score(lines, separator) for separator in _LEFTOVERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _first_lines(text: bytes) -> list[str]:
    start = text[: 2**16] if text.count(b"\n", 0, 2**16) > 20 else text[: 2**20]
    lines = re.split(r"[\r\n]+", _QUOTED.sub("q", start.decode(errors="ignore")))
    if len(start) < len(text) and len(lines) > 1:
        lines.pop()  # cut short
    lines = [line for line in lines if line.strip() and not line.startswith("```")]
    uncommented = [line for line in lines if not line.startswith("#")]
    return (uncommented if len(uncommented) > 1 else lines)[:_LINES]


def _score(lines: list[str], separator: str) -> float:
    widths = [len(line.split()) if separator == " " else line.count(separator) + 1 for line in lines]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0
    width = max(split, key=lambda width: (split[width], width))
    first = widths.index(width)
    usual = [line for line, its_width in zip(lines, widths, strict=True) if its_width == width]
    cells = [cell.strip() for line in usual[-5:] for cell in line.split(separator.strip(" ") or None)[:40]]

    # In a single column, commas and spaces belong to the cells.
    if separator in ", " and widths[0] == 1 and all(is_value(line.strip()) for line in usual[:20]):
        return 0
    if widths[0] == 1 and separator in ", " and split.total() < 0.7 * (len(lines) - first):
        return 0
    if separator == "," and widths[0] == 1 and first == 1 and all(", " in line for line in usual):
        return 0 if width == 2 and not any(map(is_value, cells)) else split[width] / len(lines)
    if separator == " " and not _spaces_separate(lines, widths, width, cells):
        return 0
    untidy = sum(bool(re.search(_LEFTOVERS[separator], cell)) and not is_value(cell) for cell in cells)
    agreement = (split[width] + split.total()) / 2 / len(lines)
    weight = (0.8 if separator == " " else 1) * (1.1 if widths[0] == width else 1)
    return weight * agreement * (1 - 0.8 * untidy / len(cells))


def _spaces_separate(lines: list[str], widths: list[int], width: int, cells: list[str]) -> bool:
    """Spaces also stand between words, so it takes more to believe that they stand between cells."""
    aligned = sum("  " in line.strip() for line in lines) > len(lines) / 2
    if aligned or (len(lines) > 2 and set(widths) == {width}):
        return aligned or not all(is_value(line.strip()) for line in lines[1:20])
    if len(lines) > 1 and all(is_value(line.strip()) for line in lines[1:20]):
        return False
    return widths.count(width) > len(lines) / 2 and any(map(is_value, cells))
