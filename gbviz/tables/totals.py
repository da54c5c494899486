"""Rows that sum up the others, and would pass for huge outliers.

A total is found by its sums, whatever it is called. A label such as "Total" only lowers the bar.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from gbviz.tables.cells import Cells, contains, sample, trim
from gbviz.tables.parsed import Parsed
from gbviz.tables.sums import STRAYS, Addends, Group
from gbviz.tables.values import is_value

_WORDS = "(?:sub|grand)?-?total(?:s|e|t|es)?|totaal|sum|summe|summa|suma|gesamt|insgesamt|zwischensumme"
_SCRIPTS = "合 *[计計]|[总總総] *[计計]|小[计計]|总和|합 *계|총계|소계|[Ии]того|[Вв]сего"
_MEANS = "average|mean|平均值?"
TOTAL = (
    rf"(?i:(?:(?:grand|sub|overall) )?(?:{_WORDS}|{_MEANS}|{_SCRIPTS})(?: g.n.ral| \(.*\)| all\b.*)? ?[:：]?)"
)
_MENTIONS_TOTAL = rf"(?i:\b(?:{_WORDS}|{_MEANS})\b)|{_SCRIPTS}"

_BY_LUCK = 0.01  # the highest chance at which a sum is believed
_COLUMNS = 12  # of numbers: enough to find one that adds up


@dataclass(frozen=True)
class _Rows:
    """The rows still in question, in an order that puts totals before their members."""

    numbers: list[Addends]
    labels: list[np.ndarray]  # the other columns, as codes
    called: np.ndarray
    recurring: np.ndarray
    has_totals: bool  # whether some were found already

    def totals(self) -> list[int]:
        """A chain of them through the whole table, or else those that are called so and add up."""
        for chain in (chain for column in self.numbers for chain in column.chains()):
            if self._is_believed(chain):
                return [group.total for group in chain]
        return [row for row in np.flatnonzero(self.called)[:50].tolist() if self._adds_up(row)]

    def _adds_up(self, row: int) -> bool:
        groups = {group for column in self.numbers if (group := column.group_under(row))}
        filled = [column for column in self.numbers if not np.isnan(column.values[row])]
        return any(
            self._is_believed([group]) or (self.has_totals and all(column.luck(group) for column in filled))
            for group in groups
            if not self.called[group.start : group.stop].any()
        )

    def _is_believed(self, chain: list[Group]) -> bool:
        totals, looked_at = [group.total for group in chain], chain[:30]
        luck, agreeing, disagreeing = 1.0, 0, 0
        for column in self.numbers:
            filled = [group for group in looked_at if not np.isnan(column.values[group.total])]
            # A pattern that repeats, as 1, 2, 3, 1, 2, 3 does, is one piece of evidence.
            chances = {column.values[group.total]: column.luck(group) for group in filled}
            if None in chances.values():
                disagreeing += 1
            elif chances:
                luck *= math.prod(filter(None, chances.values()))
                agreeing += min(filter(None, chances.values())) < 1
        # Rates and prices do not add up, but each such column was another try.
        if self.called[totals].all() and (self.has_totals or not self.recurring[totals].any()):
            return agreeing > 0 and luck * 2**disagreeing < 0.5
        luck *= 5**disagreeing
        if self.labels and np.array_equal(np.flatnonzero(self.labels[0] == -1), totals):
            luck /= 30  # only the totals have no label
        strays = totals[0] + sum(after.total - before.stop for before, after in pairwise(looked_at))
        luck *= 10.0 ** min(strays + len(self.called) - chain[-1].stop, 3 * len(looked_at))
        has_few = all(len(column.members(group)) < 3 for group in looked_at for column in self.numbers)
        is_small = not any(abs(column.values[row]) >= 20 for row in totals[:30] for column in self.numbers)
        luck *= 10.0 ** (len(looked_at) + 1) if has_few or is_small else 1
        return luck < _BY_LUCK and (self._stand_apart(chain) or (not self.labels and not disagreeing))

    def _stand_apart(self, chain: list[Group]) -> bool:
        """Whether the totals have a label that their members do not, or a gap where those have numbers."""
        totals = [group.total for group in chain]
        members = np.concatenate([np.arange(group.start, group.stop) for group in chain])
        marks = [*self.labels, *(np.isnan(column.values) for column in self.numbers)]
        return bool(np.any([~np.isin(codes[totals], codes[members]) for codes in marks], axis=0).all())


def total_rows(cells: Sequence[Cells], columns: Sequence[Parsed]) -> np.ndarray:
    """The positions of the totals and subtotals."""
    count = len(cells[0].text)
    if count < 3:
        return np.arange(0)
    numbers = [np.asarray(column.values) for column in columns if column.format.kind == "number"][:_COLUMNS]
    labels = [_codes(column) for column in columns if column.format.kind != "number"][:_COLUMNS]
    called, recurring = _called_totals(cells[:3], columns[:3])
    is_total = np.zeros(count, dtype=bool)

    def find(order: np.ndarray | slice) -> bool:
        addends, codes = [Addends(column[order]) for column in numbers], [column[order] for column in labels]
        found = _Rows(addends, codes, called[order], recurring[order], bool(is_total.any())).totals()
        is_total[np.arange(count)[order][found]] = True
        return bool(found)

    with np.errstate(all="ignore"):
        is_total[_plain_totals(cells, numbers, called, recurring)] = True
        for _ in range(STRAYS + 1):  # a level of subtotals at a time, from below and then from above
            left = np.flatnonzero(~is_total)
            orders = (left[::-1], left) if is_total.any() else (slice(None, None, -1), slice(None))
            if not any(map(find, orders)):
                break
        if is_total.any():  # a mean is that of the rows without their totals
            is_total[_plain_totals(cells, numbers, called | is_total, recurring)] = True
    return np.flatnonzero(is_total)


def _codes(column: Parsed) -> np.ndarray:
    return column.values.codes if isinstance(column.values, pd.Categorical) else column.values.view(np.int64)


def _called_totals(cells: Sequence[Cells], columns: Sequence[Parsed]) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose label mentions a total, and those of them whose label recurs like a category's."""
    called, recurring = np.zeros((2, len(cells[0].text)), dtype=bool)
    for column, parsed in zip(cells, columns, strict=True):
        if isinstance(parsed.values, pd.Categorical):
            labels = pa.array(parsed.values.categories, pa.string())
            if not (mentions := contains(labels, _MENTIONS_TOTAL)).any():
                continue
            rows = np.flatnonzero(np.append(mentions, False)[parsed.values.codes])
        else:
            rows = np.flatnonzero(pd.isna(parsed.values))
            rows = rows[contains(column.take(rows).text, _MENTIONS_TOTAL)]
        labels = trim(column.take(rows).text)
        called[rows] = True
        repeated = labels.to_pandas().duplicated(keep=False).to_numpy()
        recurring[rows] |= repeated & ~contains(labels, "(?i:sub)|小|소")
    return called, recurring


def _plain_totals(
    cells: Sequence[Cells], numbers: list[np.ndarray], called: np.ndarray, recurring: np.ndarray
) -> list[int]:
    """First or last rows called just "Total" or "Mean" need not add up, if they cannot be ordinary rows."""
    count, found = len(called), []
    ends = sorted({0, *range(max(2, count - 3), count)})
    for row in [row for row in ends if called[row] and not recurring[row]]:
        for column in cells[:3]:
            label = column.text[row].as_py().strip()
            if not re.fullmatch(TOTAL, label):
                continue
            labels = [cell.strip() for cell in sample(column.take(np.flatnonzero(~called)).text)]
            pairs = [(v[row], v[~called & ~np.isnan(v)]) for v in numbers if not np.isnan(v[row])]
            if re.match(f"(?i:{_MEANS})", label):
                fits = [len(rest) > 3 and np.isclose(own, rest.mean(), rtol=0.005) for own, rest in pairs]
            else:  # the rows may be only the largest of those that it counts, or may overlap
                fits = [len(rest) > 2 and own > 1.25 * rest.max() for own, rest in pairs]
            is_among_values = any(labels) and all(map(is_value, filter(None, labels)))
            if is_among_values or sum(fits) >= max(len(fits) / 2, 1):
                found.append(row)
    return found
