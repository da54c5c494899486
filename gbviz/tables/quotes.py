"""Loose quoting rewritten as strict quoting, so that no stray mark swallows the rows below it."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.values import is_value

DITTO = "〃"
ESCAPED = "\x1e"
QUOTED = rb'"(?:[^"]|"")*+"'
_LINE_END = re.compile(rb"[\r\n]")


def mend_quotes(text: bytes, delimiter: str) -> bytes:
    """A quote left open becomes part of its cell, and a quote that is a whole cell becomes DITTO."""
    mark = delimiter.encode()
    if b'"' not in text:
        return text
    usual = _usual_row(text, mark)
    if _is_strict(text, delimiter, len(usual)):
        return text
    ends = rf"\x{ord(delimiter):02x}\r\n"
    closed, start = rf" *(?=[{ends}])", rf"(?<![^{ends}]) *"
    quoted = re.compile(
        rf'{start}(?:({QUOTED.decode()}){closed}|("(?:[^"\\]|\\.)*+"){closed}|(?="))'.encode()
    )
    bare = re.compile(rf" *([^{ends}]*)".encode())
    pieces, done = [], 0
    while found := quoted.search(text, done):
        cell = found[1] or (found[2] and found[2][:-1].replace(b'\\"', b'""') + b'"')
        pieces.append(text[done : found.start()])
        if not cell or (mark in cell and _swallows(text, found, mark, usual)):
            found = bare.match(text, found.start()) or found
            cell = DITTO.encode() if found[1].rstrip() == b'"' else _quote(found[1])
        pieces.append(cell)
        done = found.end()
    return b"".join([*pieces, text[done:]])


def _is_strict(text: bytes, delimiter: str, width: int) -> bool:
    """Whether every quote is closed, and none of the quoted cells could as well be several rows."""
    mark = rf"\x{ord(delimiter):02x}"
    on_one_line = rf'(?:[^"\r\n]|"")*(?:[^"\r\n{mark}]|"")(?:[^"\r\n]|"")*'
    plain = rf'(?:[^"{mark}]|"")'
    less_than_a_row = rf"{plain}+(?:{mark}{plain}*){{0,{min(max(width - 2, 0), 8)}}}"
    cell = rf'"(?:{less_than_a_row}|{on_one_line})?"| *(?:[^" {mark}\r\n][^{mark}\r\n]*)?'
    whole = pa.array([text], pa.large_binary())
    return pc.match_substring_regex(whole, rf"^(?:(?:{cell})[{mark}\r\n])*$")[0].as_py()


def _usual_row(text: bytes, mark: bytes) -> tuple[bool, ...]:
    """For each cell of a typical row, whether it is a number or a date."""
    lines = [line for line in text[: 2**16].splitlines()[:30] if line]
    plain = [_without_quoted(line, mark).split(mark) for line in lines]
    if not plain:
        return ()
    width = Counter(map(len, plain)).most_common(1)[0][0]
    columns = zip(*(row for row in plain[1:] or plain if len(row) == width), strict=True)
    return (
        tuple(sum(map(_is_value, column[:9])) > len(column[:9]) / 2 for column in columns) or (False,) * width
    )


def _swallows(text: bytes, found: re.Match[bytes], mark: bytes, usual: tuple[bool, ...]) -> bool:
    """Whether the lines of a quoted cell would all be ordinary rows if its quotes were just text."""
    if not _LINE_END.search(found[0]) and found[0].strip(b'" ' + mark):
        return False
    start = text.rfind(b"\n", 0, found.start()) + 1
    start = text.rfind(b"\r", start, found.start()) + 1 or start
    stop = _LINE_END.search(text, found.end())
    lines = _without_quoted(text[start : stop.start() if stop else None], mark).splitlines()
    rows = [line.split(mark) for line in lines if line]
    if any(len(row) != len(usual) for row in rows):
        return False
    if found[0].strip()[1:2] in mark + b"\r\n" and found[0].strip()[-2:-1] in mark + b"\r\n":
        return True  # ditto marks
    cells = [cell for row in rows for cell, typed in zip(row, usual, strict=True) if typed and cell.strip()]
    return sum(map(_is_value, cells)) >= max(len(rows), 0.9 * len(cells))


def hide_escaped(text: bytes, delimiter: str) -> bytes:
    """Put ESCAPED for each separator after a backslash, if that is what makes the rows fit."""
    mark = delimiter.encode()
    escaped = b"\\" + mark
    if b"\\" not in text or escaped not in text:
        return text
    first = text.rfind(b"\n", 0, text.index(escaped)) + 1
    seen = text[: min(first, 2**14)] + b"\n" + text[first : first + 2**14]
    lines = _without_quoted(seen, mark).splitlines()
    widths = Counter(line.count(mark) for line in lines if line and escaped not in line)
    with_escapes = [line for line in lines if escaped in line]
    fit = sum(
        widths[line.count(mark) - line.count(escaped)] - widths[line.count(mark)] for line in with_escapes
    )
    if fit <= 0:
        return text
    return b"\\".join(piece.replace(escaped, ESCAPED.encode()) for piece in text.split(b"\\\\"))


def _without_quoted(text: bytes, mark: bytes) -> bytes:
    """Empty the cells that are plainly quoted, within one line."""
    ends = rb"\r\n" + re.escape(mark)
    return re.sub(rb'(?<![^%s])"[^"%s](?:[^"\r\n]|"")*+"(?![^%s])' % (ends, ends, ends), b"", text)


def _quote(cell: bytes) -> bytes:
    return b'"' + cell.replace(b'"', b'""') + b'"'


def _is_value(cell: bytes) -> bool:
    return is_value(cell.decode(errors="ignore").strip(' "'))
