"""Which row names the columns, and where the data starts."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from gbviz.tables.dates import looks_like_date
from gbviz.tables.group_names import under_groups
from gbviz.tables.labels import name_key
from gbviz.tables.missing import MISSING
from gbviz.tables.rows import NOTE
from gbviz.tables.values import is_value

_MISSING = re.compile(MISSING)
_UNIT = re.compile(
    r"(?i)[(\[（].*[)\]）]|[%‰$€£¥°℃].{0,2}|[kmcµμn]?(?:m[23²³]?|g|l|s|pa|wh?|v|hz|j|mol)|\w{1,4}/\w{1,4}"
    r"|units?|deg ?\w?|pp[mb]|hpa|m?bar|min|hrs?|h|lbs?|ft|usd|eur|years|days|count|[万亿]?元|单位|吨|人"
)
_PROBED = 60  # columns: enough to tell words from data


@dataclass(frozen=True)
class Head:
    """The first rows of a file that are neither empty nor comments."""

    rows: list[list[str]]
    remarks: Collection[int] = ()  # rows that an empty one follows, or that are spaced like a sentence

    def find_header(self, expected: Collection[str]) -> int | None:
        """The index of the row of names. `expected` holds the keys of names known to be in it."""
        start = self._data_start
        for index in range(min(start + 1, len(self.rows)) if expected else 0):
            keys = {name_key(cell) for cell in self.rows[index] if cell}
            if len(keys.intersection(expected)) > len(keys) / 2:
                return index
        if not self._typed:
            return None if _recurs(self.rows[start], self.rows[start + 1 :]) else start
        if self._names_are_values(start):
            return start
        if self._properties:
            return self._properties.start - 1
        named = [index for index in range(start) if self._is_words(index) and not self._is_sparse(index)]
        if start and start - 1 not in named and self._names_the_numbers(start - 1):
            named.append(start - 1)
        if not named:
            # A header may leave most names out, but one cell at the start of a row is a title.
            return (
                start - 1 if start and self._is_words(start - 1) and any(self.rows[start - 1][1:]) else None
            )
        named = [index for index in named if not self._tally(index)[0]] or named  # words alone come first
        plain = [index for index in named if not self.rows[index][0].startswith("# ")] or named
        header = plain[-1]
        while header - 1 in plain and header > plain[-1] - 2 and self._describes(header, header - 1):
            header -= 1
        # A short row of words just above the data is a heading within the table, or is data.
        fullest = max(reversed(plain[-3:]), key=self._filled)
        is_partial = self._filled(header) < self._filled(fullest) and not self._names_the_numbers(header)
        return fullest if is_partial and fullest < header and not self._completes(header, fullest) else header

    def titles(self) -> int:
        """How many rows of words stand above a table that has no header."""
        titles = (self._is_sparse(index) and self._is_words(index) for index in range(len(self.rows)))
        return sum(takewhile(bool, titles))

    def extra_rows(self, header: int) -> int:
        """How many rows of units or descriptions follow the header."""
        if header + 1 in self._properties:
            return self._properties.stop - header - 1
        count = 0
        while count < 2 and header + count + 2 < len(self.rows) and self._typed:
            index = header + count + 1
            values, words, _ = self._tally(index)
            if self._is_odd_data(index):
                break
            if len(self.rows[index]) > 1 and set(self.rows[index]) <= {"", "-"}:
                count += 1  # dashes where there are no units
                continue
            if values or not (words > len(self._typed) / 2 or (words and self._is_units(index))):
                break
            if len(self._typed) == 1 and not self._is_units(index):
                break  # more likely a stray word in the first row of data
            count += 1
        return count

    def names(self, header: int) -> list[str]:
        """The header's cells, after the names of the groups that stand over them in the rows above."""
        names = [re.sub(r"^# +(?=\w)", "", self.rows[header][0]), *self.rows[header][1:]]
        for index in range(header - 1, max(header - 4, -1), -1):
            above = self.rows[index]
            if not any(above[1:]) or index in self.remarks:
                break
            names = under_groups(names, above)
        return names

    @cached_property
    def _lower_rows(self) -> list[list[str]]:
        """Rows well below any title, and so most likely data."""
        full = [row for index, row in enumerate(self.rows) if not self._is_sparse(index)]
        lower = full[len(full) // 2 :]
        return lower[:: len(lower) // 8 + 1]

    @cached_property
    def _width(self) -> int:
        counts = sorted(map(self._filled, range(len(self.rows))))
        return counts[-1] if len(counts) < 8 else counts[len(counts) * 3 // 4]

    @cached_property
    def _typed(self) -> list[int]:
        """The columns that hold numbers or dates."""
        typed = []
        for position, column in enumerate(zip(*self._lower_rows, strict=True)):
            cells = [cell for cell in column if not _MISSING.fullmatch(cell)]
            if sum(map(is_value, cells)) > len(cells) / 2:
                typed.append(position)
                if len(typed) == _PROBED:
                    break
        return typed

    @cached_property
    def _properties(self) -> range:
        """Rows such as "Unit,m" and "Notes," that stand between the names and a series."""
        first = start = self._data_start if 0 in self._typed else 0
        while (
            first
            and first - 1 not in self.remarks
            and self.rows[first - 1][0]
            and not is_value(self.rows[first - 1][0])
        ):
            first -= 1
        is_listed = (
            start - first > 3 and not self._is_sparse(first) and not self._names_the_numbers(start - 1)
        )
        return range(first + 1, start) if is_listed else range(0)

    def _filled(self, index: int) -> int:
        return len(self.rows[index]) - self.rows[index].count("")

    def _is_sparse(self, index: int) -> bool:
        return self._filled(index) <= self._width / 2

    def _tally(self, index: int) -> tuple[int, int, int]:
        """How many values, words and missing markers a row has where the data has numbers or dates."""
        cells = [cell for position in self._typed if (cell := self.rows[index][position])]
        values = sum(map(is_value, cells))
        markers = sum(bool(_MISSING.fullmatch(cell)) for cell in cells)
        return values, len(cells) - values - markers, markers

    def _is_data(self, index: int) -> bool:
        values, words, _ = self._tally(index)
        return values > words and not self._is_sparse(index)

    def _is_words(self, index: int) -> bool:
        values, words, markers = self._tally(index)
        return words >= values if words else not (values or markers)

    def _is_named(self, index: int) -> bool:
        """Whether the row has a word of its own for most of the typed columns."""
        words = {
            cell for position in self._typed if (cell := self.rows[index][position]) and not is_value(cell)
        }
        return len(words) > len(self._typed) / 2 and not self._is_sparse(index)

    def _is_units(self, index: int) -> bool:
        cells = [cell for cell in self.rows[index] if not _MISSING.fullmatch(cell)]
        return sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= max(len(cells) / 2, 1)

    def _names_the_numbers(self, index: int) -> bool:
        """Whether it has words over the numbers, though it may leave the columns of labels unnamed."""
        values, words, _ = self._tally(index)
        return not values and words > len(self._typed) / 2 and any(self.rows[index][1:])

    def _describes(self, lower: int, upper: int) -> bool:
        """Whether the lower of two rows of words gives units or descriptions of the names in the upper."""
        above, below = self.rows[upper], self.rows[lower]
        names = [cell for cell in above if cell]
        # Repeats mean that the lower row tells the columns of a group apart.
        if len(set(names)) < len(names):
            return False
        if self._completes(lower, upper):
            return len(set(below)) == len(below) and self._is_units(lower)
        is_wordier = sum(map(len, below)) > sum(map(len, above)) and self._width > 2
        return self._is_units(lower) or (is_wordier and not self._is_title(upper))

    def _is_title(self, index: int) -> bool:
        """Whether a row is a remark that separators happen to have cut into cells."""
        first = next(cell for cell in self.rows[index] if cell)
        return index in self.remarks or bool(NOTE.match(first)) or first.endswith(":")

    def _is_odd_data(self, index: int) -> bool:
        """Whether a row under a row of names is data, though it has words where numbers belong."""
        if not index or self._is_sparse(index - 1) or not self._is_words(index - 1) or self._is_units(index):
            return False
        row, below = self.rows[index], self.rows[index + 1 :]
        labels = [
            position for position, cell in enumerate(row[:_PROBED]) if cell and position not in self._typed
        ]
        alike = [
            _shape(row[position]) in {_shape(lower[position]) for lower in below if lower != row}
            for position in labels
        ]
        if alike and all(alike):
            return True
        values, words, _ = self._tally(index)
        is_under_names = index == 1 or self._is_sparse(index - 2) or index - 2 in self.remarks
        return (
            words == 1
            and is_under_names
            and not self._is_title(index - 1)
            and bool(values or labels)
            and self._tally(index - 1)[1] == len(self._typed)
        )

    def _completes(self, lower: int, upper: int) -> bool:
        return any(
            below and not above for above, below in zip(self.rows[upper], self.rows[lower], strict=True)
        )

    @cached_property
    def _data_start(self) -> int:
        """The first row of data or, in a table of words alone, the first full row."""
        indices = range(len(self.rows))
        if not self._typed:
            return next(index for index in indices if not self._is_sparse(index))
        data = (index for index in indices if self._is_data(index))
        start = next(data, len(self.rows) - 1)
        # A line such as "Exported,2024-01-31" passes for data in a narrow table, as do years over groups.
        is_under_names = start and self._is_words(start - 1) and self._tally(start - 1)[1] > 1
        are_years = (
            all(_is_period(cell) for cell in self.rows[start] if is_value(cell)) and len(self._typed) > 2
        )
        if (self._width <= 3 or are_years) and not is_under_names:
            for index in range(start + 1, min(start + 6, len(self.rows) - 2)):
                if (
                    self._tally(index)[1] == len(self._typed) > 1
                    and self.rows[index] not in self.rows[:index]
                ):
                    return index + 1
        return start - 1 if start > 1 and self._is_odd_data(start - 1) else start

    def _names_are_values(self, index: int) -> bool:
        """Whether a row that looks like data is a header of years, dates or a count such as 1, 2, 3."""
        if index + 1 == len(self.rows):
            return False
        row, below = self.rows[index], self.rows[index + 1 : index + 9]
        columns = [position for position in self._typed if is_value(row[position])]
        cells = [row[position] for position in columns]
        under = [lower[position] for lower in below for position in columns if is_value(lower[position])]
        if not cells or not under or (len(set(cells)) < len(cells) / 2 and not all(map(_is_period, cells))):
            return False
        if any(self._is_named(above) for above in range(index)):
            return False
        if all(map(_is_period, cells)):
            periods = sum(map(_is_period, under)) / len(under)
            return periods < 0.5 if len(cells) > 1 else not periods and row[0][:1].isalpha()
        if all(cell[-1].isalpha() for cell in cells):
            return len(cells) > 1 and not any(cell[-1].isalpha() for cell in under)
        if len(cells) < 3 or not all(re.fullmatch(r"[0-9]+", cell) for cell in cells):
            return False
        steps = {int(right) - int(left) for left, right in pairwise(cells)}
        labelled = len(cells) < len(self._typed) or not row[0]
        return len(steps) == 1 and min(steps) > 0 and (labelled or len(cells) > 4 or "." in "".join(under))


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)


def _recurs(row: list[str], below: list[list[str]]) -> bool:
    """Whether most of a row's words come again in their columns, as labels do and names do not."""
    columns = zip(*(lower for lower in below if lower != row), strict=True)
    again = sum(bool(cell) and cell in column for cell, column in zip(row, columns, strict=False))
    return again > max(1, 0.7 * len(row))


def _is_period(cell: str) -> bool:
    """A year or a date."""
    return bool(re.fullmatch(r"(?:1[89]|2[01])\d\d(?:\.0| ?年)?", cell)) or looks_like_date(cell)
