"""What enters the contest: each feature as it is, or a date as its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gbviz.boosting.problem import Column, Term
from gbviz.errors import InputError
from gbviz.modelling.features import Feature
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key, label_text

DAY = 86_400_000  # in milliseconds, as dates are encoded
WEEK = 7 * DAY
YEAR = 365.25 * DAY
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
_LEVELS = {"weekday": WEEKDAYS, "month": MONTHS, "quarter": ("Q1", "Q2", "Q3", "Q4")}
_PERIODS = {"time of year": 366.0, "time of day": 24.0}
YEARLY = ("time of year", "month", "quarter")
PARTS = ("trend", *_LEVELS, *_PERIODS)


@dataclass(frozen=True)
class Input(Feature):
    """One line of x. Time of year is in days since 1 January of a leap year, and time of day in hours."""

    source: int = 0  # the feature that it comes from
    part: str | None = None  # which of the PARTS of a date it is

    def column(
        self, trend_span: float = 0.0, direction: tuple[int, ...] = (), is_key: bool = False
    ) -> Column:
        span = trend_span if self.part == "trend" else 0.0
        return Column(len(self.levels), _PERIODS.get(self.part or "", 0.0), span, direction, is_key)


def make_inputs(features: Sequence[Feature], parts: Sequence[Sequence[str]]) -> tuple[Input, ...]:
    """`parts` has those of each feature, or none for one that enters whole."""
    inputs = []
    for source, (feature, own) in enumerate(zip(features, parts, strict=True)):
        if not own:
            inputs.append(Input(**vars(feature), source=source))
        for part in own:
            values: dict[str, Any] = vars(feature) | {
                "name": f"{feature.name}: {part}" if len(own) > 1 else feature.name
            }
            if part in _LEVELS:
                values |= {
                    "format": ColumnFormat("category"),
                    "levels": _LEVELS[part],
                    "low": 0.0,
                    "high": 0.0,
                }
            elif part in _PERIODS:
                values |= {"format": ColumnFormat("number"), "low": 0.0, "high": _PERIODS[part]}
            inputs.append(Input(**values, source=source, part=part))
    return tuple(inputs)


def expand(inputs: Sequence[Input], encoded: np.ndarray) -> np.ndarray:
    """(inputs, rows) from (features, rows)."""
    if all(one.part is None for one in inputs):
        return encoded
    return np.array([part_of(encoded[one.source], one.part) for one in inputs])


def part_of(stamps: np.ndarray, part: str | None) -> np.ndarray:
    if part in (None, "trend"):
        return stamps
    if part == "weekday":
        return (stamps // DAY + 3) % 7  # 1970 began on a Thursday
    if part == "time of day":
        return stamps % DAY / (DAY / 24)
    days = np.nan_to_num(stamps // DAY).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    values = months.astype(int) % 12 // (3 if part == "quarter" else 1)
    if part == "time of year":
        values = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30])[values] + (days - months).astype(
            int
        )
    return np.where(np.isnan(stamps), np.nan, values)


def term_name(inputs: Sequence[Input], term: Term) -> str:
    return " × ".join(inputs[j].name for j in term)


def find_inputs(inputs: Sequence[Input], name: object, features: Sequence[Feature]) -> list[int]:
    """The input of that name, or else all those of the feature of that name."""
    text = label_text(name)
    for spell in (str, label_key):
        if found := [j for j, one in enumerate(inputs) if spell(one.name) == spell(text)]:
            return found[:1]
        if found := [j for j, one in enumerate(inputs) if spell(features[one.source].name) == spell(text)]:
            return found
    raise InputError(f"“{name}” is not a feature. Pick from: {', '.join(one.name for one in inputs[:20])}.")
