"""Rows that hold the sum of the rows after them. Numbers also add up by luck, so each find has its odds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

STRAYS = 3  # rows that may stand between groups: totals of a higher level, or a mean
_LONGEST = 4096  # of a group that does not run to the end of the table


class Group(NamedTuple):
    """A total and its members, which are the rows from `start` up to `stop`."""

    total: int
    start: int
    stop: int


@dataclass(frozen=True)
class Addends:
    """A column of numbers, in an order that puts totals before their members."""

    values: np.ndarray

    def chains(self) -> Iterator[list[Group]]:
        """Groups that follow one another from one end of the table to the other."""
        count = len(self.values)
        for first in range(min(STRAYS + 1, count)):
            chain: list[Group] = []
            groups, trivial = map(self.group_under, [first]), 0
            while group := next(filter(None, groups), None):
                chain.append(group)
                # Repeated values and small counts add up all the time, and would lead us through every row.
                trivial += group.stop - group.start == 1 or abs(self.values[group.total]) < 5 * self._step
                if trivial > 2 + len(chain) / 2:
                    break
                groups = map(self.group_under, range(group.stop, min(group.stop + STRAYS + 1, count)))
            members = sum(group.stop - group.start for group in chain)
            if (
                chain
                and chain[-1].stop >= count - STRAYS
                and members > max(len(chain), (count - len(chain)) * 0.6)
            ):
                yield chain

    def group_under(self, row: int) -> Group | None:
        """The rows after `row` that add up to it."""
        claimed, length = float(self.values[row]), 16
        if not abs(claimed) > 0 or row + 1 == len(self.values):
            return None
        if self._is_positive and self.values[row + 1] > 1.01 * claimed:
            return None
        while length <= _LONGEST:
            members = self.values[row + 1 : row + 1 + length]
            sums = np.where(np.isnan(members), 0, members).cumsum()
            group, is_last = self._closest_group(row, sums), row + 1 + length >= len(self.values)
            if group and (group.stop - group.start < length or is_last):
                return group
            if is_last or (self._is_positive and sums[-1] > claimed):
                return None
            length *= 16
        # A pass over the whole column is worth it only for a value that stands far out.
        rest = self.values[row + 1 :]
        if abs(claimed) < 10 * np.abs(np.nan_to_num(rest[:100])).mean():
            return None
        return self._closest_group(row, np.nancumsum(rest))

    def members(self, group: Group) -> np.ndarray:
        values = self.values[group.start : group.stop]
        return values[np.abs(values) > 0]

    def luck(self, group: Group) -> float | None:
        """Roughly the chance that the group adds up by accident, or None if it does not add up."""
        claimed, members = self.values[group.total], self.members(group)
        error = abs(members.sum() - claimed)
        if not error <= self._allowance(claimed, len(members)):
            return None
        if len(members) < 2 or not claimed or (members == claimed).any():
            return 1
        if len(members) > 2 and abs(2 * members.max() - claimed) <= self._allowance(claimed, len(members)):
            return 0.4  # a series that doubles
        # Amounts of one sign seldom reach the sum of their neighbours. Mixed ones wander past any value.
        is_outlier = abs(claimed) > 0.8 * np.abs(members).sum()
        odds = 0.5 ** min(len(members), 8) if is_outlier else 4 * math.sqrt(len(self.values))
        return min(1, odds * (2 * error + self._step) / abs(claimed))

    def _closest_group(self, row: int, sums: np.ndarray) -> Group | None:
        """`sums` are the running sums of the rows after `row`."""
        errors = np.abs(sums - self.values[row])
        count = len(errors) - int(errors[::-1].argmin())  # with any zeros that follow
        adds_up = errors[count - 1] <= self._allowance(self.values[row], count)
        return Group(row, row + 1, row + 1 + count) if adds_up else None

    def _allowance(self, claimed: float, count: int) -> float:
        """Rounded figures do not add up exactly."""
        return min(min(self._step, 1) * (count + 1) / 2, 0.002 * abs(claimed)) + 1e-9 * abs(claimed)

    @cached_property
    def _is_positive(self) -> bool:
        return not (self.values < 0).any()

    @cached_property
    def _step(self) -> float:
        """The values are multiples of this, so a sum of them is as well."""
        some = self.values[:1000]
        some = np.abs(some[np.abs(some) < 1e12])
        return max(int(np.gcd.reduce((some * 1e6).round().astype(np.int64), initial=0)), 1) / 1e6
