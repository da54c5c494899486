"""Rows that sum up the others, and would pass for huge outliers.

A total is found by its sums, whatever it is called. Numbers also add up by luck, so each find comes with a
rough chance of that, and a label such as "Total" only lowers the bar.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from gbviz.tables.cells import Cells, contains, sample, trim
from gbviz.tables.parsed import Parsed
from gbviz.tables.separators import is_value

_WORDS = "(?:sub|grand)?-?total(?:s|e|t|es)?|totaal|sum|summe|summa|suma|gesamt|insgesamt|zwischensumme"
_SCRIPTS = "合 *[计計]|[总總総] *[计計]|小[计計]|总和|합 *계|총계|소계|[Ии]того|[Вв]сего"
_MEANS = "average|mean|平均值?"
TOTAL = (
    rf"(?i:(?:(?:grand|sub|overall) )?(?:{_WORDS}|{_MEANS}|{_SCRIPTS})(?: g.n.ral| \(.*\)| all\b.*)? ?[:：]?)"
)
_MENTIONS_TOTAL = rf"(?i:\b(?:{_WORDS}|{_MEANS})\b)|{_SCRIPTS}"

_BY_LUCK = 0.01  # the highest chance at which a sum is believed
_COLUMNS = 12  # of numbers: enough to find one that adds up
_STRAYS = 3  # rows that may stand between groups: totals of a higher level, or a mean
_LONGEST = 2**16  # of a group that is not the whole table


class _Group(NamedTuple):
    """A total and its members, which are the rows from `start` up to `stop`."""

    total: int
    start: int
    stop: int


@dataclass(frozen=True)
class _Numbers:
    """A column, in an order that puts totals before their members."""

    values: np.ndarray

    @cached_property
    def _step(self) -> float:
        """The values are multiples of this, so a sum of them is as well."""
        some = self.values[:1000]
        some = np.abs(some[np.abs(some) < 1e12])
        return max(int(np.gcd.reduce((some * 1e6).round().astype(np.int64), initial=0)), 1) / 1e6

    @cached_property
    def _total(self) -> float:
        return float(np.nansum(self.values))

    def allowance(self, claimed: float, count: int) -> float:
        """Rounded figures do not add up exactly."""
        return min(min(self._step, 1) * (count + 1) / 2, 0.002 * abs(claimed)) + 1e-9 * abs(claimed)

    def group_under(self, row: int) -> _Group | None:
        """The rows after `row` that add up to it."""
        claimed, length = self.values[row], 16
        if not abs(claimed) > 0 or row + 1 == len(self.values):
            return None
        while True:
            members = np.nan_to_num(self.values[row + 1 : row + 1 + length])
            errors = np.abs((sums := np.cumsum(members)) - claimed)
            count = len(errors) - int(errors[::-1].argmin())  # with any zeros that follow
            is_last = row + 1 + length >= len(self.values)
            if errors[count - 1] <= self.allowance(claimed, count) and (count < length or is_last):
                return _Group(row, row + 1, row + 1 + count)
            if is_last or (members.min() >= 0 and sums[-1] > claimed):
                return None
            if length >= _LONGEST:
                is_whole = abs(self._total - np.nansum(self.values[: row + 1]) - claimed) < 0.002 * abs(
                    claimed
                )
                return _Group(row, row + 1, len(self.values)) if is_whole else None
            length *= 16

    def members(self, group: _Group) -> np.ndarray:
        values = self.values[group.start : group.stop]
        return values[np.abs(values) > 0]

    def luck(self, group: _Group) -> float | None:
        """The chance that the group adds up by accident, or None if it does not add up."""
        claimed, members = self.values[group.total], self.members(group)
        error = abs(members.sum() - claimed)
        if not error <= self.allowance(claimed, len(members)):
            return None
        if len(members) < 2 or not claimed:
            return 1
        # Amounts of one sign seldom reach the sum of their neighbours. Mixed ones wander past any value.
        is_outlier = abs(claimed) > 0.8 * np.abs(members).sum()
        odds = 0.5 ** min(len(members), 8) if is_outlier else 4 * math.sqrt(len(self.values))
        return min(1, odds * (2 * error + self._step) / abs(claimed))


def total_rows(cells: Sequence[Cells], columns: Sequence[Parsed]) -> np.ndarray:
    """The positions of the totals and subtotals."""
    numbers = [np.asarray(c.values, float) for c in columns if c.format.kind == "number"][:_COLUMNS]
    count = len(cells[0].text)
    if count < 3:
        return np.arange(0)
    called, recurring = _called_totals(cells[:3], columns[:3])
    is_total = np.zeros(count, dtype=bool)
    with np.errstate(all="ignore"):
        is_total[_plain_totals(cells, numbers, called, recurring)] = True
        for _ in range(_STRAYS + 1):  # a level of subtotals at a time
            left = np.flatnonzero(~is_total)
            orders = (left[::-1], left) if is_total.any() else (slice(None, None, -1), slice(None))
            for order in orders:
                ordered = [_Numbers(column[order]) for column in numbers]
                if found := _sums(ordered, called[order], recurring[order], bool(is_total.any())):
                    is_total[np.arange(count)[order][found]] = True
                    break
            else:
                break
    return np.flatnonzero(is_total)


def _sums(columns: list[_Numbers], called: np.ndarray, recurring: np.ndarray, has_totals: bool) -> list[int]:
    """The totals that stand before their members: a chain through the whole table, or those so called."""
    for chain in (chain for column in columns for chain in _chains(column)):
        totals = [group.total for group in chain]
        is_called = bool(called[totals].all()) and (has_totals or not recurring[totals].any())
        if _is_believed(chain, columns, is_called):
            return totals
    found = []
    for row in np.flatnonzero(called)[:200].tolist():
        groups = {group for column in columns if (group := column.group_under(row))}
        for group in groups:
            if called[group.start : group.stop].any():
                continue
            lone = has_totals and all(c.luck(group) for c in columns if not np.isnan(c.values[row]))
            if lone or _is_believed([group], columns, has_totals or not recurring[row]):
                found.append(row)
    return found


def _chains(column: _Numbers) -> Iterator[list[_Group]]:
    """Groups that follow one another from one end of the table to the other."""
    count = len(column.values)
    for first in range(min(_STRAYS + 1, count)):
        chain: list[_Group] = []
        groups = map(column.group_under, [first])
        while group := next(filter(None, groups), None):
            chain.append(group)
            # A constant column is a chain of lone members, with nothing to be learnt by following it.
            if len(chain) >= 20 and all(link.stop - link.start == 1 for link in chain[-20:]):
                break
            groups = map(column.group_under, range(group.stop, min(group.stop + _STRAYS + 1, count)))
        members = sum(group.stop - group.start for group in chain)
        if (
            chain
            and chain[-1].stop >= count - _STRAYS
            and members > max(len(chain), (count - len(chain)) * 0.6)
        ):
            yield chain


def _is_believed(chain: list[_Group], columns: list[_Numbers], is_called: bool) -> bool:
    looked_at = chain[:30]
    strays = chain[0].total + sum(after.total - before.stop for before, after in pairwise(looked_at))
    strays += len(columns[0].values) - chain[-1].stop if not is_called else 0
    luck, agreeing = 1.0, 0
    for column in columns:
        filled = [group for group in looked_at if not np.isnan(column.values[group.total])]
        # A pattern that repeats, as 1, 2, 3, 1, 2, 3 does, is one piece of evidence.
        chances = {column.values[group.total]: column.luck(group) for group in filled}
        if None in chances.values():
            luck *= 2  # rates and prices do not add up, but each column was another try
        elif chances:
            luck *= math.prod(filter(None, chances.values()))
            agreeing += min(filter(None, chances.values())) < 1
    if is_called:
        return agreeing > 0 and luck < 0.5
    is_tiny = all(len(column.members(group)) < 3 for group in looked_at for column in columns)
    is_small = all(abs(column.values[chain[0].total]) < 20 for column in columns) and len(chain) == 1
    return luck * 10.0 ** min(strays, 6) * (100 if is_tiny else 5 if is_small else 1) < _BY_LUCK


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
        recurring[rows] |= labels.to_pandas().duplicated(keep=False).to_numpy() & ~contains(
            labels, "(?i:sub)|小|소"
        )
    return called, recurring


def _plain_totals(
    cells: Sequence[Cells], numbers: list[np.ndarray], called: np.ndarray, recurring: np.ndarray
) -> list[int]:
    """First or last rows called just "Total" or "Mean" need not add up, if they cannot be ordinary rows."""
    count, found = len(called), []
    for row in (
        row for row in sorted({0, *range(max(2, count - 3), count)}) if called[row] and not recurring[row]
    ):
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
            if (any(labels) and all(map(is_value, filter(None, labels)))) or sum(fits) >= max(
                len(fits) / 2, 1
            ):
                found.append(row)
    return found
