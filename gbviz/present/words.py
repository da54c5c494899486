"""Numbers, values and conditions as people say them."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta

import numpy as np

from gbviz.modelling.features import Feature
from gbviz.modelling.inputs import MONTHS
from gbviz.tables.affixes import CURRENCY
from gbviz.tables.durations import ON_A_CLOCK

_UNIT = re.compile(r"(.+?)(?:\s+|(?<=[^\x00-\x7f]))[(（\[]([^()（）\[\]]{1,12})[)）\]]")


def name_and_unit(name: str, in_cells: str | None = None) -> tuple[str, str]:
    """Splits "Age (days)" into "Age" and "days". Failing that, the cells' currency, % or time unit serves."""
    if match := _UNIT.fullmatch(name):
        return match[1], match[2]
    return name, in_cells if in_cells and re.fullmatch(f"%|h|min|{CURRENCY}", in_cells) else ""


def in_unit(text: str, unit: str) -> str:
    """Such as "between $5m and $9m", "5 or 9%", or "5 or 9 days"."""
    if money := re.fullmatch(r"([A-Z]{0,2}\$|[€£¥₹₩]) ?([kKmMB]|bn|)", unit):
        return re.sub(r"([+−]?)(\d\S*)", lambda part: part[1] + money[1] + part[2] + money[2], text)
    return text + unit if unit in ("", "%") else f"{text} {unit}"


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant figures, without an exponent where that is readable."""
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits}g}".replace("-", "−")
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:{',' if abs(value) >= 1e4 else ''}.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace("-", "−")


def signed(value: float, digits: int = 3) -> str:
    return f"+{number(value, digits)}" if value > 0 else number(value, digits)


def compact(value: float) -> str:
    """A round number on an axis."""
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if max(size, 1e5) <= abs(value) < 1000 * size and len(text := number(value / size, 12)) <= 5:
            return text + letter
    return number(value, 12 if abs(value) >= 1e-5 else 3).replace("e−0", "e−")


def subscript(m: int) -> str:
    return str(m).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def count(n: int, noun: str) -> str:
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def listed(names: Sequence[str], most: int = 3, joint: str = "and") -> str:
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def part_of(feature: Feature) -> str | None:
    """Which part of a date it is, if it is an input that comes from one."""
    return getattr(feature, "part", None)


def is_on_a_clock(feature: Feature) -> bool:
    return part_of(feature) == "time of day" or feature.format.unit == ON_A_CLOCK


def value_of(feature: Feature, x: float) -> str:
    """An encoded value as it would stand in the table."""
    if math.isnan(x):
        return "missing"
    if feature.is_category:
        return feature.levels[int(x)] if x < len(feature.levels) else "a new level"
    if feature.is_date:
        text = str(np.datetime64(int(x), "ms").astype("datetime64[s]"))
        return text.replace("T", " ").removesuffix(" 00:00:00")
    if part_of(feature) == "time of year":
        day = date(2000, 1, 1) + timedelta(min(int(x), 365))
        return f"{day.day} {MONTHS[day.month - 1]}"
    if is_on_a_clock(feature) and x >= 0:
        minutes, seconds = divmod(round(3600 * x), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return number(x, 12)


def percent(share: float, digits: int = 2) -> str:
    """With enough figures that a share short of all does not read as 100%."""
    while digits < 5 and share < 1 and number(100 * share, digits) == "100":
        digits += 1
    if share < 1 and number(100 * share, digits) == "100":
        return "over 99.999%"
    return f"{number(100 * share, digits)}%" if abs(share) >= 1e-4 or not share else "0.0%"


def told_apart(spell: Callable[..., str], one: float, other: float) -> tuple[str, str]:
    """With enough figures to differ if they do. `spell` takes a value and, optionally, its digits."""
    texts = spell(one), spell(other)
    for digits in range(4, 9):
        if texts[0] == texts[1] and one != other:
            texts = spell(one, digits), spell(other, digits)
    return texts


def score(value: float) -> str:
    """Such as R², which short of 1 does not read as 1."""
    return f"{value:z.{4 if 0.9995 <= value < 1 else 3}f}".replace("-", "−")


def capitalised(text: str) -> str:
    """Only our own "the" gets a capital: a user's name stays as it was typed."""
    return f"T{text[1:]}" if text.startswith("the ") else text
