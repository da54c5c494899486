"""Cells as text, before they have a type. Arrow holds them, so that no loop in Python visits every row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gbviz import limits
from gbviz.tables.labels import PADDING, label_text

_SAMPLE = 24
_STORED_NUMBERS = (float, np.floating, Decimal)


@dataclass(frozen=True)
class Cells:
    """One column. `stored` marks the cells that were real numbers: in those a point is a decimal point."""

    text: pa.Array
    stored: np.ndarray | None = None
    values: np.ndarray | None = None  # the objects that the text was made from, if it was

    @classmethod
    def of(cls, values: Sequence[object]) -> Self:
        text = ["" if v is None else v if isinstance(v, str) else label_text(v) for v in values]
        stored = np.array([isinstance(v, _STORED_NUMBERS) for v in values], dtype=bool)
        # Arrow refuses lone surrogates, which Python's strings may hold.
        encoded = pa.array([cell.encode("utf-8", "replace") for cell in text], pa.string())
        return cls(encoded, stored, np.fromiter(values, object, len(values)))

    def take(self, rows: np.ndarray) -> Self:
        """`rows` must be increasing. A run without gaps is a view, not a copy."""
        unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
        text = self.text.slice(rows[0], len(rows)) if unbroken else self.text.take(rows)
        return type(self)(
            text, *(None if part is None else part[rows] for part in (self.stored, self.values))
        )

    def without(self, rows: np.ndarray) -> Self:
        """The same with empty cells where `rows` is True."""
        if not rows.any():
            return self
        if self.values is not None:
            return self.of(np.where(rows, "", self.values).tolist())
        return type(self)(pc.if_else(rows, "", self.text))


@dataclass(frozen=True)
class Grid:
    """Every row of a file or sheet, padded to a rectangle. `widths` counts each row's own cells."""

    columns: list[Cells]
    widths: np.ndarray
    notes: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)  # notes about what may have been misread

    def rows(self, positions: Iterable[int]) -> list[list[str]]:
        """The trimmed cells of a few rows."""
        wanted = pa.array(positions, pa.int64())
        columns = [column.text.take(wanted).to_pylist() for column in self.columns]
        return [[cell.strip(PADDING) for cell in row] for row in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Distinct:
    """A column's different cells in order of first appearance, trimmed. Row i holds text[codes[i]]."""

    text: pa.Array
    codes: np.ndarray
    counts: np.ndarray
    stored: np.ndarray

    @classmethod
    def of(cls, cells: Cells) -> Self:
        encoded = cells.text.dictionary_encode()
        codes, size = encoded.indices.to_numpy(), len(encoded.dictionary)
        stored = np.zeros(size, dtype=bool)
        if cells.stored is not None:
            stored[codes[cells.stored]] = True
        return cls(trim(encoded.dictionary), codes, np.bincount(codes, minlength=size), stored)

    def first(self, where: np.ndarray) -> str:
        return self.text[int(where.argmax())].as_py()


def check_room(rows: int, columns: int) -> None:
    """The limits on a table's shape, with room for the titles, footers and margins still around it."""
    limits.check_shape(max(rows - 1000, 0), max(columns - 10, 0))


def trim(text: pa.Array) -> pa.Array:
    return pc.utf8_trim(text, PADDING)


def is_blank(text: pa.Array) -> np.ndarray:
    return pc.binary_length(trim(text)).to_numpy() == 0


def contains(text: pa.Array, pattern: str) -> np.ndarray:
    """`pattern` must mean the same to Python and to Arrow."""
    if text.nbytes < 1000:  # Arrow compiles the pattern anew each time, which adds up on wide tables
        search = re.compile(pattern, re.ASCII).search
        return np.array([bool(search(cell)) for cell in text.to_pylist()], dtype=bool)
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    return contains(text, f"^(?:{pattern})$")


def sample(text: pa.Array) -> list[str]:
    """A few cells from all over the column, for a cheap first look."""
    if len(text) > _SAMPLE:
        text = text.take(np.arange(_SAMPLE) * (len(text) - 1) // (_SAMPLE - 1))
    return text.to_pylist()


def narrow(text: pa.Array) -> pa.Array:
    """Full-width digits, no-break spaces and typographic dashes as their ASCII forms."""
    if pc.all(pc.string_is_ascii(text), min_count=0).as_py() or not contains(text, "[^ -~€£¥]").any():
        return text
    text = pc.replace_substring_regex(text, "([⁰¹²³⁴-⁹])", r"^\1")  # or 10² would become 102
    text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "[−–‐]", "-")
    return pc.replace_substring(text, "’", "'")
