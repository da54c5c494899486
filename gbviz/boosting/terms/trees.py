"""A fitted regression tree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from gbviz.boosting.compiling import inlined, kernel
from gbviz.boosting.problem import Rows, Term
from gbviz.boosting.terms.conditions import Condition, Leaves, merged
from gbviz.boosting.terms.records import index, number, numbers, require
from gbviz.boosting.terms.weak import Shape, Weak

TOP_LEVELS = 4  # of a tree, through which rows are routed node by node
# The right child follows the left. A leaf is its own left child and sends everything there.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # greater values go right
        ("gain", "f8"),
        ("weight", "f8"),  # of the node's training rows
        ("first_side", "u4"),  # where a category's levels start in the tree's `sides`
        ("levels", "u2"),  # how many it has, or 0 for a number
        ("input", "u2"),
        ("left", "u1"),
        ("missing_right", "?"),
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class Tree(Weak):
    nodes: np.ndarray
    means: np.ndarray  # (nodes, outputs) h at a leaf, and its mean over the rows of any other node
    sides: np.ndarray  # for each split on a category: whether each level goes right, then unseen ones
    kind = "tree"

    @property
    def term(self) -> Term:  # type: ignore[override]
        return (int(self.nodes["input"][0]),)

    @property
    def mean(self) -> np.ndarray:
        return self.means[0]

    def is_leaf(self, node: int) -> bool:
        return bool(self.nodes["left"][node] == node)

    def right_levels(self, node: int) -> np.ndarray:
        """(levels + 1,) whether each level code goes right, and last whether an unseen level does."""
        first = int(self.nodes["first_side"][node])
        return self.sides[first : first + int(self.nodes["levels"][node]) + 1]

    def route(self, rows: Rows, depth: int = 255) -> np.ndarray:
        """(rows,) the node that each row has reached after `depth` questions."""
        return _route(self.nodes, self.sides, rows.x, depth)

    def branch(self, node: int, right: bool) -> Condition:
        """What is true of the rows that take one side of a node."""
        split = self.nodes[node]
        j, threshold = int(split["input"]), float(split["threshold"])
        missing = bool(split["missing_right"] == right)
        if split["levels"]:
            levels = frozenset(np.flatnonzero(self.right_levels(node)[:-1] == right).tolist())
            return Condition(j, levels=levels, missing=missing)
        low, high = (threshold, np.inf) if right else (-np.inf, threshold)
        return Condition(j, low, high, missing=missing)

    def path(self, node: int) -> tuple[Condition, ...]:
        """What is true of the rows that reach a node."""
        lefts, conditions = self.nodes["left"].tolist(), []
        while node:
            parent = next(at for at, left in enumerate(lefts) if left != at and 0 <= node - left <= 1)
            conditions.append(self.branch(parent, node > lefts[parent]))
            node = parent
        return merged(reversed(conditions))

    def leaves(self, rows: Rows, questions: int) -> Leaves:
        return Leaves(self.route(rows, questions), len(self.nodes), self.path)

    def values(self, rows: Rows) -> np.ndarray:
        return means_at(self.means, self.route(rows))

    def shares(self) -> dict[Term, float]:
        return self._shares

    @cached_property
    def _shares(self) -> dict[Term, float]:
        gains: dict[Term, float] = {}
        for j, gain in zip(self.nodes["input"].tolist(), self.nodes["gain"].tolist(), strict=True):
            if gain > 0:
                gains[j,] = gains.get((j,), 0.0) + gain
        total = sum(gains.values())
        return {term: gain / total for term, gain in gains.items()}

    def effect(self, term: Term, grid: Rows) -> np.ndarray:
        """Partial dependence."""
        hidden = np.ones(int(self.nodes["input"].max()) + 1, bool)
        hidden[term[0]] = False
        return self.without(hidden, grid) - self.mean[:, None]

    def without(self, hidden: np.ndarray, rows: Rows) -> np.ndarray:
        return _averaged(self.nodes, self.sides, self.means, hidden, rows.x)

    def credit(self, rows: Rows) -> dict[Term, np.ndarray]:
        """Each split on a row's path is credited with the change in the node's mean."""
        leaves, parts = self.route(rows), _path_credits(self.nodes, self.means)
        return {
            term: parts[:, self.nodes["input"] == term[0]].sum(axis=1).T[:, leaves] for term in self.shares()
        }

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        return {"nodes": [self._node_record(at) for at in range(len(self.nodes))]}

    def _node_record(self, at: int) -> dict[str, Any]:
        threshold, gain, weight, _, levels, j, left, missing_right = self.nodes[at].item()
        record = {"value": self.means[at].tolist(), "weight": weight}
        if left == at:
            return record
        record |= {"input": j, "left": left, "gain": gain, "missing_right": missing_right}
        if levels:
            return record | {
                "right_levels": np.packbits(self.right_levels(at), bitorder="little").tobytes().hex()
            }
        return record | {"threshold": threshold if threshold < np.inf else None}

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        records = record["nodes"]
        require(3 <= len(records) < 128 and "left" in records[0])
        nodes, sides = [], list[bool]()
        for at, node in enumerate(records):
            require(1e-150 < node["weight"] < 1e150)
            if "left" not in node:
                nodes.append((np.inf, 0.0, node["weight"], 0, 0, 0, at, False))
                continue
            j, left = (
                index(node["input"], 0, len(shape.columns)),
                index(node["left"], at + 1, len(records) - 1),
            )
            threshold, first, levels = np.inf, len(sides), shape.columns[j].levels
            if levels:
                bits = np.unpackbits(
                    np.frombuffer(bytes.fromhex(node["right_levels"]), np.uint8), bitorder="little"
                )
                require(len(bits) > levels)
                sides += bits[: levels + 1].tolist()
            elif node["threshold"] is not None:
                threshold = number(node["threshold"])
            require(0 < node["gain"] < 1e300 and isinstance(node["missing_right"], bool))
            nodes.append(
                (threshold, node["gain"], node["weight"], first, levels, j, left, node["missing_right"])
            )
        means = numbers([node["value"] for node in records], (len(records), shape.outputs))
        return cls(np.array(nodes, NODE), means, np.array(sides, bool))


@inlined
def _is_above(x: float, threshold: float, missing_right: bool) -> bool:
    return (x > threshold) | ((x != x) & missing_right)


@inlined
def _goes_right(nodes: np.ndarray, sides: np.ndarray, at: int, x: float) -> bool:
    node = nodes[at]
    if node.levels and x == x:
        return sides[node.first_side + np.uint32(min(max(x, 0.0), node.levels))]
    return _is_above(x, node.threshold, node.missing_right)


@kernel
def _route(nodes: np.ndarray, sides: np.ndarray, x: np.ndarray, depth: int) -> np.ndarray:
    """No row waits on another, and no branch is mispredicted.

    Near the root there are few nodes, and SIMD makes a pass over all rows for each of them the faster way.
    Below that, there is a pass for each level.
    """
    reached, depths, deepest = np.zeros(x.shape[1], np.uint8), np.zeros(len(nodes), np.int64), 0
    for at in range(len(nodes)):
        node, here = nodes[at], np.uint8(at)
        if node.left == at or depths[at] >= depth:
            if node.left != at:
                depths[node.left : node.left + 2] = depth
            continue
        depths[node.left : node.left + 2] = depths[at] + 1
        deepest = max(deepest, depths[at] + 1)
        if depths[at] < TOP_LEVELS and node.levels:
            for i in range(len(reached)):
                goes_to = node.left + _goes_right(nodes, sides, at, x[node.input, i])
                reached[i] = goes_to if reached[i] == here else reached[i]
        elif depths[at] < TOP_LEVELS:
            values, threshold, missing_right = x[node.input], node.threshold, node.missing_right
            left, right = node.left, np.uint8(node.left + 1)
            for i in range(len(reached)):
                side = right if _is_above(values[i], threshold, missing_right) else left
                reached[i] = side if reached[i] == here else reached[i]
    for _ in range(deepest - TOP_LEVELS):
        for i in range(len(reached)):
            below = reached[i]
            reached[i] = nodes[below].left + _goes_right(nodes, sides, below, x[nodes[below].input, i])
    return reached


@kernel
def means_at(means: np.ndarray, reached: np.ndarray) -> np.ndarray:
    values = np.empty((means.shape[1], len(reached)))
    for output in range(len(values)):
        for i in range(len(reached)):
            values[output, i] = means[reached[i], output]
    return values


@kernel
def _averaged(
    nodes: np.ndarray, sides: np.ndarray, means: np.ndarray, hidden: np.ndarray, x: np.ndarray
) -> np.ndarray:
    """Friedman's weighted traversal: a split on a hidden input sends the training share each way."""
    values, reach = np.zeros((means.shape[1], x.shape[1])), np.zeros((len(nodes), x.shape[1]))
    reach[0] = 1
    for at in range(len(nodes)):
        node, left = nodes[at], nodes[at].left
        if left == at:
            for output in range(len(values)):
                for i in range(x.shape[1]):
                    values[output, i] += reach[at, i] * means[at, output]
            continue
        share = nodes[left + 1].weight / node.weight
        for i in range(x.shape[1]):
            right = share if hidden[node.input] else 1.0 * _goes_right(nodes, sides, at, x[node.input, i])
            reach[left, i], reach[left + 1, i] = reach[at, i] * (1 - right), reach[at, i] * right
    return values


@kernel
def _path_credits(nodes: np.ndarray, means: np.ndarray) -> np.ndarray:
    """[node reached, split on the way, output] the change in the mean at that split."""
    parts = np.zeros((len(nodes), len(nodes), means.shape[1]))
    for at in range(len(nodes)):
        for child in range(nodes[at].left, nodes[at].left + 2 if nodes[at].left != at else 0):
            for output in range(means.shape[1]):
                for split in range(at):
                    parts[child, split, output] = parts[at, split, output]
                parts[child, at, output] = means[child, output] - means[at, output]
    return parts
