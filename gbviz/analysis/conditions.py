"""Sets of rows, described by what is true of their features."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gbviz.boosting.terms.trees import Tree


class Condition(NamedTuple):
    """Feature j is in (low, high], or among `levels` if it has levels, or else is missing."""

    j: int
    low: float = -np.inf
    high: float = np.inf
    levels: frozenset[int] | None = None
    missing: bool = False

    def __and__(self, other: "Condition") -> "Condition":
        levels = self.levels & other.levels if self.levels is not None and other.levels is not None else None
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(self.j, low, high, levels, self.missing and other.missing)


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """All of them at once, as one condition for each feature."""
    by_feature: dict[int, Condition] = {}
    for one in conditions:
        by_feature[one.j] = by_feature[one.j] & one if one.j in by_feature else one
    return tuple(by_feature.values())


def branch(tree: Tree, node: int, right: bool) -> Condition:
    """What is true of the rows that take one side of a node."""
    split = tree.nodes[node]
    j, threshold, missing = int(split["feature"]), float(split["threshold"]), split["missing_right"] == right
    if split["is_category"]:
        levels = frozenset(np.flatnonzero(tree.right_levels(node) == right).tolist())
        return Condition(j, levels=levels, missing=bool(missing))
    low, high = (threshold, np.inf) if right else (-np.inf, threshold)
    return Condition(j, low, high, missing=bool(missing))


def path(tree: Tree, node: int) -> tuple[Condition, ...]:
    """What is true of the rows that reach a node."""
    lefts, conditions = tree.nodes["left"].tolist(), []
    while node:
        parent = next(at for at, left in enumerate(lefts) if left != at and 0 <= node - left <= 1)
        conditions.append(branch(tree, parent, node > lefts[parent]))
        node = parent
    return merged(reversed(conditions))
