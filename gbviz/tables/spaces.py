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
        if below and below != {widths[first]}:
            # Where rows differ in their count of words, it takes two spaces to end a cell.
            aligned = _by_position(lines[first:last], _WORD if len(below) == 1 else _PHRASE)
            if aligned and len(aligned[0]) >= min(below) - 1:
                rows[first:last] = [separator.join(cells) for cells in aligned]
    return "\n".join(rows).encode()


def _by_position(lines: list[str], piece: re.Pattern[str]) -> list[list[str]] | None:
    """Cut where every row has a gap. That keeps "New York" whole, and an empty cell in its place."""
    header, *lines = (line.expandtabs() for line in lines)
    starts: list[int] = []
    ends: list[int] = []
    for start, end in sorted({found.span() for line in lines for found in piece.finditer(line)}):
        if not ends or start > ends[-1]:
            starts.append(start)
            ends.append(end)
        ends[-1] = max(ends[-1], end)
    check_room(len(lines), len(starts))
    rows = [_names(header, starts, ends)]
    for line in lines:
        cells = [""] * len(starts)
        for found in piece.finditer(line):
            column = bisect_right(starts, found.start()) - 1
            if cells[column]:
                return None
            cells[column] = found[0]
        rows.append(cells)
    return rows if all(rows[0][1:]) and len(starts) > 1 else None


def _names(header: str, starts: list[int], ends: list[int]) -> list[str]:
    """Each word goes to the column under it, or to the one that its name is aligned with."""
    names = [""] * len(starts)
    for phrase in _PHRASE.finditer(header):
        words = [word.span() for word in _WORD.finditer(header, *phrase.span())]
        # A phrase that overhangs its first column on the left is aligned on the right.
        on_the_right = phrase.start() not in starts
        last = bisect_right(starts, phrase.end() - 1) - 1
        for start, end in words:
            column = bisect_right(ends, start) if on_the_right else bisect_right(starts, end - 1) - 1
            names[max(min(column, last), 0)] += f" {header[start:end]}"
    return [name.strip() for name in names]
