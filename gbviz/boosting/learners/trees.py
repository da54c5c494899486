"""A fitted regression tree."""

import numpy as np

from gbviz.boosting.kernels import kernel
from gbviz.boosting.learners.base import Rows, Weak

# The right child follows the left. A leaf is its own left child and sends everything there.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # greater values go right
        ("value", "f8"),  # the mean of g over the node's training rows
        ("gain", "f8"),
        ("rows", "u4"),
        ("feature", "u2"),
        ("left", "u1"),
        ("missing_right", "?"),
        ("is_category", "?"),
        ("right_levels", "u1", 32),  # one bit for each level code
    ],
    align=True,
)


class Tree(Weak):
    def __init__(self, nodes: np.ndarray) -> None:
        self.nodes = nodes
        self.feature = int(nodes["feature"][0])

    @property
    def mean(self) -> float:
        return float(self.nodes["value"][0])

    def is_leaf(self, node: int) -> bool:
        return bool(self.nodes["left"][node] == node)

    def right_levels(self, node: int) -> np.ndarray:
        """(256,) whether each level code goes right."""
        return np.unpackbits(self.nodes["right_levels"][node], bitorder="little").astype(bool)

    def route(self, rows: Rows, depth: int = 255) -> np.ndarray:
        """(rows,) the node that each row has reached after `depth` questions."""
        return _route(self.nodes, rows.x, depth)

    def values(self, rows: Rows) -> np.ndarray:
        return _leaf_values(self.nodes, rows.x)

    def shares(self) -> dict[int, float]:
        gains: dict[int, float] = {}
        for feature, gain in zip(self.nodes["feature"].tolist(), self.nodes["gain"].tolist(), strict=True):
            if gain > 0:
                gains[feature] = gains.get(feature, 0.0) + gain
        total = sum(gains.values())
        return {feature: gain / total for feature, gain in gains.items()}

    def effect(self, feature: int, grid: Rows) -> np.ndarray:
        return _partial_dependence(self.nodes, feature, grid.x[feature])

    def credit(self, rows: Rows) -> dict[int, np.ndarray]:
        """Each split on a row's path is credited with the change in the node's value."""
        parts = {feature: np.zeros(rows.x.shape[1]) for feature in self.shares()}
        here = self.route(rows, 0)
        for depth in range(1, _depth(self.nodes) + 1):
            below = self.route(rows, depth)
            change, asked = (
                self.nodes["value"][below] - self.nodes["value"][here],
                self.nodes["feature"][here],
            )
            for feature, part in parts.items():
                part += change * (asked == feature)
            here = below
        return parts


@kernel
def goes_right(nodes: np.ndarray, at: int, x: float) -> bool:
    node = nodes[at]
    if node.is_category and x == x:
        return (node.right_levels[int(x) >> 3] >> (int(x) & 7)) & 1 == 1
    return (x > node.threshold) | ((x != x) & node.missing_right)


@kernel
def _depth(nodes: np.ndarray) -> int:
    depths = np.zeros(len(nodes), np.int64)
    deepest = 0
    for at in range(len(nodes)):
        left = nodes[at].left
        if left != at:
            depths[left] = depths[left + 1] = depths[at] + 1
            deepest = max(deepest, depths[left])
    return deepest


@kernel
def _route(nodes: np.ndarray, x: np.ndarray, depth: int) -> np.ndarray:
    """Level by level, so that no row waits on another and no branch is mispredicted."""
    reached = np.zeros(x.shape[1], np.uint8)
    for _ in range(min(depth, _depth(nodes))):
        for i in range(len(reached)):
            at = reached[i]
            reached[i] = nodes[at].left + goes_right(nodes, at, x[nodes[at].feature, i])
    return reached


@kernel
def _leaf_values(nodes: np.ndarray, x: np.ndarray) -> np.ndarray:
    reached, values = _route(nodes, x, len(nodes)), np.empty(x.shape[1])
    for i in range(len(values)):
        values[i] = nodes[reached[i]].value
    return values


@kernel
def _partial_dependence(nodes: np.ndarray, feature: int, grid: np.ndarray) -> np.ndarray:
    """Friedman's weighted traversal: a split on another feature sends the training share each way."""
    result, means = np.empty(len(grid)), np.empty(len(nodes))
    for i in range(len(grid)):
        for at in range(len(nodes) - 1, -1, -1):
            node, left = nodes[at], nodes[at].left
            if left == at:
                means[at] = node.value
            elif node.feature == feature:
                means[at] = means[left + goes_right(nodes, at, grid[i])]
            else:
                means[at] = means[left + 1] + nodes[left].rows / node.rows * (means[left] - means[left + 1])
        result[i] = means[0]
    return result
