"""The shops, regions or products of a series, which need not all be open all the time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.modelling.calendars import has_season
from gbviz.modelling.folds import Fold
from gbviz.modelling.inputs import DAY, WEEK, part_of
from gbviz.modelling.series import Series

FEWEST_OPEN = 3  # rows, before a shop's zeros can be told from a quiet time,
SIZEABLE = 10  # unless it has just opened with as much as this
BY_CHANCE = 1e-4
SETTLED_WEEKS, HABIT_WEEKS = 6, 26  # before a shop's opening times count as known, and over which they are


class Dated(NamedTuple):
    """The shop and the date of some rows."""

    members: np.ndarray
    stamps: np.ndarray


def members_of(series: Series, encoded: np.ndarray) -> np.ndarray:
    """(rows,) a number for each shop, from 0."""
    if not series.keys:
        return np.zeros(encoded.shape[1], int)
    keys = pd.DataFrame(encoded[list(series.keys)].T)
    return keys.groupby(list(keys), dropna=False, sort=False).ngroup().to_numpy()


def idle_rows(series: Series, encoded: np.ndarray, values: np.ndarray) -> np.ndarray:
    """(rows,) True for the zeros of a shop before it opened or after it closed, while others were open.

    Every shop's trend would take a share of such a step, and carry it on.
    """
    stamps, idle = encoded[series.date], np.zeros(len(values), bool)
    if not series.keys or values.min() != 0:
        return idle
    members = members_of(series, encoded)
    order = np.lexsort([stamps, members])
    order = order[~np.isnan(stamps[order])]
    ends, quiet, within = [], 0, 0
    for own in np.split(order, np.flatnonzero(np.diff(members[order])) + 1):
        busy = np.flatnonzero(values[own])
        if len(busy) >= FEWEST_OPEN or (
            len(busy) and busy[-1] == len(own) - 1 and values[own[-1]] >= SIZEABLE
        ):
            longest_lull = np.diff(busy).max(initial=1) - 1
            runs = [run for run in (own[: busy[0]], own[busy[-1] + 1 :]) if len(run) > 2 * longest_lull]
            ends += runs if len(runs) == 1 else []  # between two may lie a season
            span = int(busy[-1] - busy[0]) + 1
            quiet, within = quiet + span - len(busy), within + span
    for run in ends:
        idle[run] = (quiet / within) ** len(run) < BY_CHANCE
    return idle & np.isin(stamps, stamps[values > 0])


def are_known(fold: Fold, members: np.ndarray) -> np.ndarray:
    """(rows,) True for a shop that the fold trains on. No other gets a forecast, so no other is tested."""
    return np.isin(members, members[fold.train])


def is_usual(series: Series, past: Dated, future: Dated) -> np.ndarray:
    """(future rows,) False at a time of the week, or in a month, at which that shop no longer has rows."""
    history = pd.Series(past.stamps).groupby(past.members)
    last, age = history.max().to_numpy(), (history.max() - history.min()).to_numpy()
    usual = np.ones(len(future.stamps), bool)
    if series.spacing <= DAY:
        lately = past.stamps > last[past.members] - HABIT_WEEKS * WEEK
        seen, wanted = (one.members * WEEK + one.stamps % WEEK // series.spacing for one in (past, future))
        year_before = np.isin(
            future.members + 1j * (future.stamps - 52 * WEEK), past.members + 1j * past.stamps
        )
        usual &= (age < SETTLED_WEEKS * WEEK)[future.members] | np.isin(wanted, seen[lately]) | year_before
    if series.spacing < 40 * DAY:
        seen, wanted = (12 * one.members + part_of(one.stamps, "month") for one in (past, future))
        months = pd.Series(seen).groupby(past.members).nunique().to_numpy()
        usual &= ~has_season(age, months)[future.members] | np.isin(wanted, seen)
    return usual
