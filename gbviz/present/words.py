"""Numbers, values and conditions as people say them."""

import math
import re
from collections.abc import Sequence

import numpy as np

from gbviz.boosting.learners.trees import Tree
from gbviz.modelling.features import Feature

DAY_MS = 86_400_000
_UNIT = re.compile(r"(.+?)(?:\s+|(?<=[^\x00-\x7f]))[(（\[]([^()（）\[\]]{1,12})[)）\]]")


def name_and_unit(name: str) -> tuple[str, str]:
    """Splits "Age (days)" into "Age" and " days"."""
    match = _UNIT.fullmatch(name)
    if not match:
        return name, ""
    return match[1], match[2] if match[2] == "%" else f" {match[2]}"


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
    return "+" * bool(value > 0) + number(value, digits)


def subscript(m: int) -> str:
    return str(m).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def listed(names: Sequence[str], most: int = 3, joint: str = "and") -> str:
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def value_of(feature: Feature, x: float) -> str:
    """An encoded value as it would stand in the table."""
    if math.isnan(x):
        return "missing"
    if feature.is_category:
        return feature.levels[int(x)] if x < len(feature.levels) else "a new level"
    if feature.is_date:
        return (
            str(np.datetime64(int(x), "ms").astype("datetime64[s]"))
            .replace("T", " ")
            .removesuffix(" 00:00:00")
        )
    return number(x, 12)


def within(feature: Feature, low: float, high: float) -> str:
    """Says low < x <= high, where either may be infinite."""
    name, unit = (feature.name, "") if feature.is_date else name_and_unit(feature.name)
    parts = [f"{'after' if feature.is_date else 'above'} {value_of(feature, low)}"] if low > -np.inf else []
    parts += [f"up to {value_of(feature, high)}"] if high < np.inf else []
    return f"{name} is {' and '.join(parts)}{unit}" if parts else f"{name} is known"


def branch(tree: Tree, columns: Sequence[Feature], node: int, right: bool) -> str:
    """What is true of the rows that take one side of a node."""
    threshold, _, _, _, j, _, missing_right, *_ = tree.nodes[node].item()
    feature = columns[j]
    takes_missing = feature.has_missing and missing_right == right
    if feature.is_category:
        sides = tree.right_levels(node)
        levels = [level for code, level in enumerate(feature.levels) if sides[code] == right]
        return f"{feature.name} is {listed(levels + ['missing'] * takes_missing, joint='or')}"
    if right and threshold == np.inf:
        return f"{name_and_unit(feature.name)[0]} is missing"
    threshold = _sayable(feature, threshold) if threshold < np.inf else threshold
    low, high = (threshold, np.inf) if right else (-np.inf, threshold)
    return within(feature, low, high) + " or missing" * takes_missing


def _sayable(feature: Feature, threshold: float) -> float:
    """A split falls midway between two values, which seldom needs all its digits."""
    if feature.is_date:
        whole_days = threshold % (DAY_MS / 2) == feature.low % DAY_MS == feature.high % DAY_MS == 0
        return threshold - threshold % DAY_MS if whole_days else threshold
    scale = min(feature.high - feature.low, abs(threshold)) or 1
    return round(threshold, 5 - math.floor(math.log10(scale)))
