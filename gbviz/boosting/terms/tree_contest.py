"""The tree learner in the contest."""

from functools import partial
from itertools import count
from typing import cast

import numpy as np

from gbviz.boosting.compiling import kernel
from gbviz.boosting.families.family import Family
from gbviz.boosting.problem import Problem, Term
from gbviz.boosting.settings import Settings
from gbviz.boosting.terms.bins import Bins, Sorted, add_by_bin, make_bins, sums_by_bin
from gbviz.boosting.terms.tree_growth import Layout, grow, noise_of, split_gains
from gbviz.boosting.terms.trees import NODE, TOP_LEVELS, Tree, means_at
from gbviz.boosting.terms.weak import FRESH_SUMS_EVERY, Contest, Entrants, Follower, Shift
from gbviz.boosting.threads import for_each_input

MAX_BINS = 255
LARGEST_LEAST_LEAF = 0.1  # of all rows, so that a small table can still be split


def tree_entrants(problem: Problem, family: Family, settings: Settings) -> list[Entrants]:
    return [Trees(problem, family, settings.depth)]


class Trees(Entrants):
    """Each input's candidate is the tree with that input at its root, scored by the root's split."""

    def __init__(self, problem: Problem, family: Family, depth: int) -> None:
        self.problem, self.depth, self.weights = problem, depth, problem.weights
        self.terms: list[Term] = [(j,) for j in range(len(problem.columns))]
        bins = for_each_input(partial(_bins, problem), range(len(problem.columns)), len(self.weights))
        self.bin_weights = np.concatenate([own.weights for own in bins])
        self.layout = Layout(
            np.array([own.codes for own in bins]),
            np.cumsum([0, *(len(own.weights) for own in bins)]),
            np.concatenate([own.lows for own in bins]),
            np.concatenate([own.highs for own in bins]),
            np.array([column.levels for column in problem.columns]),
            np.array([column.direction or (0,) * problem.outputs for column in problem.columns]),
            float(min(family.least_leaf(problem.y, problem.weights), LARGEST_LEAST_LEAF * problem.size)),
            float(max(problem.weights.min() / 2, 1e-12 * problem.size)),
        )

    def contest(self, g: np.ndarray) -> Contest:
        return self.follower(None)(g, None)

    def follower(self, earlier: Follower | None) -> Follower:
        layout, sums, rounds = self.layout, np.empty((0, 0)), count()

        def follow(g: np.ndarray, shift: Shift | None) -> Contest:
            nonlocal sums
            pulls = self.problem.weighted(g)
            if not (next(rounds) % FRESH_SUMS_EVERY and shift and self._shift(sums[0], shift)):
                sums = sums_by_bin(layout.codes, layout.offsets, pulls)
            return self._contest_from(sums, pulls)

        return follow

    def _shift(self, sums: np.ndarray, shift: Shift) -> bool:
        """Where one leaf holds most rows, all sums move by its value, and only the other rows are read."""
        tree = cast(Tree, shift.weak)
        sizes = tree.nodes["weight"] * (tree.nodes["left"] == np.arange(len(tree.nodes)))
        if sizes[largest := sizes.argmax()] < self.problem.size / 2:
            return False
        usual = tree.means[largest, 0]
        sums -= shift.step * usual * self.bin_weights
        _take_off_others(sums, shift.h[0], usual, shift.step, self.weights, self.layout)
        return True

    def _contest_from(self, sums: np.ndarray, pulls: np.ndarray) -> Contest:
        layout, root = self.layout, np.column_stack([self.bin_weights, *sums])

        def grown(j: int, leaves: np.ndarray) -> Tree:
            nodes = np.zeros(2 ** (self.depth + 1) - 1, NODE)
            used, means, sides = grow(nodes, j, self.depth, root, pulls, self.weights, layout, leaves)
            return Tree(nodes[:used].copy(), means[:used].copy(), sides.copy())

        def with_values(j: int) -> tuple[Tree, np.ndarray]:
            tree = grown(j, leaves := np.zeros(len(self.weights), np.uint8))
            return tree, means_at(tree.means, leaves)

        gains = split_gains(root, layout, noise_of(pulls, self.weights, None, layout))
        is_deep = self.depth > TOP_LEVELS
        return Contest(
            self.terms, gains, lambda j: grown(j, np.empty(0, np.uint8)), with_values if is_deep else None
        )


def _bins(problem: Problem, j: int) -> Bins:
    column = Sorted.of(problem.x[j], problem.weights)

    def edges() -> np.ndarray:
        # Bins that a common value would use up go to the distinct values instead.
        by_rows = np.unique(column.at_shares(np.arange(MAX_BINS) / MAX_BINS))
        spare = MAX_BINS - len(by_rows) + 1
        return np.concatenate([by_rows, column.values[np.arange(spare) * len(column.values) // spare]])

    return make_bins(column, problem.weights, problem.columns[j].levels or MAX_BINS, edges)


@kernel
def _take_off_others(
    sums: np.ndarray, h: np.ndarray, usual: float, step: float, weights: np.ndarray, layout: Layout
) -> None:
    rows, others = np.empty(len(h), np.uint32), np.uint64(0)
    for i in range(len(h)):
        rows[others] = i
        others += np.uint64(h[i] != usual)
    amounts = np.empty(others)
    for i in range(others):
        amounts[i] = step * (usual - h[rows[i]]) * weights[rows[i]]
    add_by_bin(layout.codes, layout.offsets, amounts, rows, sums)
