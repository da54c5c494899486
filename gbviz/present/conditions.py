"""Conditions as a person would say them, and still exactly true of the training rows."""

import math

import numpy as np

from gbviz.analysis.run import Run
from gbviz.boosting.terms.conditions import Condition
from gbviz.modelling.inputs import DAY, MONTHS, Input
from gbviz.present.level_order import natural_order
from gbviz.present.words import in_unit, is_on_a_clock, listed, name_and_unit, value_of

TIME_UNITS = (DAY, 3_600_000, 60_000, 1000, 1)
CYCLE_UNITS = {"time of year": (1,), "time of day": (1, 1 / 4, 1 / 60, 1 / 3600)}


class ConditionWriter:
    def __init__(self, run: Run) -> None:
        self.run, self.features = run, run.data.inputs
        self._said: dict[Condition, str] = {}

    def say(self, *conditions: Condition) -> str:
        for one in conditions:
            if one not in self._said:
                self._said[one] = self._say(one)
        return " and ".join(self._said[one] for one in conditions)

    def name(self, one: Input) -> tuple[str, str]:
        """As it stands in a sentence, and its unit."""
        source = self.run.data.features[one.source]
        if one.part in (None, "trend"):
            is_number = not (one.is_date or one.is_category)
            return name_and_unit(source.name, source.format.unit) if is_number else (source.name, "")
        only_date = sum(feature.is_date for feature in self.run.data.features) == 1
        zone = (
            f" in {source.format.unit}"
            if source.format.unit and one.part in ("time of day", "weekday")
            else ""
        )
        return (f"the {one.part}" if only_date else f"the {one.part} of {source.name}") + zone, ""

    def _say(self, condition: Condition) -> str:
        feature = self.features[condition.j]
        name, unit = self.name(feature)
        missing = ["missing"] if condition.missing and feature.has_missing else []
        if condition.levels is not None:
            codes = natural_order(feature.levels) or range(len(feature.levels))
            inside = [feature.levels[code] for code in codes if code in condition.levels]
            outside = [feature.levels[code] for code in codes if code not in condition.levels]
            if len(inside) > 3 >= len(outside) > 0 and bool(missing) == feature.has_missing:
                return f"{name} is not {listed(outside, joint='or')}"
            return f"{name} is {listed(inside + missing, joint='or')}"
        known = _stretch(feature, self.run.regions.distinct(condition.j), condition, unit)
        return f"{name} is {' or '.join([*missing, known] if known else missing)}"


def _stretch(feature: Input, distinct: np.ndarray, condition: Condition, unit: str) -> str:
    """Any bound in the gap between a value inside and one outside is true, so the roundest is said."""
    first, end = np.searchsorted(distinct, [condition.low, condition.high], "right")
    if end <= first:
        return ""
    inside = distinct[first:end]
    if len(inside) <= 2 and len(inside) < len(distinct) and all(_is_short(feature, x) for x in inside):
        return in_unit(" or ".join(_spoken(feature, x) for x in inside), unit)
    low = _spoken(feature, _roundest(feature, distinct[first], distinct[first - 1])) if first else ""
    high = (
        _spoken(feature, _roundest(feature, distinct[end - 1], distinct[end])) if end < len(distinct) else ""
    )
    if low and high:
        return in_unit(f"between {low} and {high}", unit)
    if (feature.is_date or feature.part) and (low or high):
        return f"{low} or later" if low else f"{high} or earlier"
    if low:
        below = _spoken(feature, _roundest(feature, distinct[first - 1], distinct[first]))
        return in_unit(f"above {below}" if len(below) < len(low) or below == low else f"at least {low}", unit)
    if high:
        above = _spoken(feature, _roundest(feature, distinct[end], distinct[end - 1]))
        return in_unit(f"under {above}" if len(above) < len(high) else f"at most {high}", unit)
    return "not missing"


def _spoken(feature: Input, x: float) -> str:
    if not feature.is_date:
        return value_of(feature, x)
    moment = np.datetime64(int(x), "ms").item()
    time = f" at {moment:%H:%M:%S}".removesuffix(":00") if x % DAY else ""
    return f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}{time}"


def _is_short(feature: Input, x: float) -> bool:
    tells_time = feature.is_date or bool(feature.part) or is_on_a_clock(feature)
    return tells_time or x % 1 == 0 or float(f"{x:.6g}") == x


def _roundest(feature: Input, inside: float, outside: float) -> float:
    """The roundest value from `inside` up to, but not at, `outside`."""
    outwards = math.ceil if outside > inside else math.floor
    top = math.floor(math.log10(max(abs(inside), abs(outside))))
    cycle = "time of day" if is_on_a_clock(feature) else feature.part or ""
    units = TIME_UNITS if feature.is_date else CYCLE_UNITS.get(cycle)
    for unit in units or (10.0**power for power in range(top + 1, top - 12, -1)):
        value = float(f"{outwards(round(inside / unit, 9)) * unit:.15g}")
        if min(inside, outside) <= value <= max(inside, outside) and value != outside:
            return value
    return inside
