"""Space-aligned text, rewritten with a separator of one character."""

import re
from bisect import bisect_right
from collections import Counter

from gbviz.tables.cells import check_room

_WORD = re.compile(r'"(?:[^"\\]|""|\\.)*+"(?!\S)|^# +[^ \t]+|[^ \t]+')
_PHRASE = re.compile(r"[^ ]+(?: [^ ]+)*")


def separate(text: bytes, separator: str) -> bytes:
    """Split at runs of whitespace or, where that gives rows of different widths, by position on the line."""
    lines = [line.decode() for line in text.splitlines()]
    rows, widths = [], []
    for line in lines:
        words = _WORD.findall(line)
        rows.append(separator.join(words))
        widths.append(len(words))
    check_room(len(rows), 0)
    counts = Counter(width for width in widths if width > 1)
    if counts:
        usual = counts.most_common(1)[0][0]
        first, last = widths.index(usual), len(widths) - widths[::-1].index(usual)
        while first and "  " in lines[first - 1].strip():
            first -= 1
        while last < len(lines) and "  " in lines[last].strip():
            last += 1
        below = set(widths[first + 1 : last]) - {0}
        if len(below) > 1 or widths[first] != usual:
            aligned = _by_position(lines[first:last], separator)
            # Phrases set apart by one space run together: do not give up many columns for that.
            if aligned and aligned[0].count(separator) + 1 >= min(widths[first], *below) - (len(below) > 1):
                rows[first:last] = aligned
    return "\n".join(rows).encode()


def _by_position(lines: list[str], separator: str) -> list[str] | None:
    """Cut where every line has a gap. That keeps "New York" whole, and an empty cell in its place."""
    lines = [line.expandtabs() for line in lines]
    starts: list[int] = []
    reach = -1
    for start, end in sorted({phrase.span() for line in lines for phrase in _PHRASE.finditer(line)}):
        if start > reach:
            starts.append(start)
        reach = max(reach, end)
    if len(starts) < 2:
        return None
    check_room(len(lines), len(starts))
    rows = []
    for line in lines:
        cells = [""] * len(starts)
        for phrase in _PHRASE.finditer(line):
            column = bisect_right(starts, phrase.start()) - 1
            if cells[column]:
                return None
            cells[column] = phrase[0]
        rows.append(separator.join(cells))
    return rows
