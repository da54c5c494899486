"""Trees."""

import numpy as np

from gbviz.analysis.run import Run
from gbviz.boosting.problem import Rows
from gbviz.boosting.terms.trees import Tree
from gbviz.present.conditions import ConditionWriter
from gbviz.present.kinds.kind import Kind
from gbviz.present.panels import Branch, Panel, panel
from gbviz.present.theme import DATA, LEARNER, term_colour
from gbviz.present.words import count, number, signed


class TreeKind(Kind):
    weak: Tree
    offer = "its best single split"

    def entry(self, rows: Rows) -> np.ndarray:
        return self.weak.means[self.weak.route(rows, 1)].T

    def _leaves(self) -> list[int]:
        return [node for node in range(len(self.weak.nodes)) if self.weak.is_leaf(node)]

    def story(self, run: Run) -> str:
        groups = len(self._leaves())
        return f"The winner starts a tree, which sorts the rows into {groups} groups by asking questions."

    def formula(self, run: Run) -> str:
        values = self.weak.means[self._leaves(), run.model.focus]
        return f"the value of the row's group, from {number(values.min())} to {number(values.max())}"

    def panel(self, run: Run, symbol: str) -> Panel:
        tree, writer = self.weak, ConditionWriter(run)
        sizes = np.bincount(tree.route(Rows(run.trained.x)), minlength=len(tree.nodes))
        for node in range(len(sizes))[::-1]:
            if not tree.is_leaf(node):
                sizes[node] = sizes[tree.nodes["left"][node] :][:2].sum()

        def visit(node: int, condition: str, colour: str) -> Branch:
            rows = count(int(sizes[node]), "row")
            if tree.is_leaf(node):
                return Branch(
                    condition, rows, f"h = {signed(tree.means[node, run.model.focus])}", LEARNER, []
                )
            left, j = int(tree.nodes["left"][node]), int(tree.nodes["input"][node])
            # With what earlier questions said of this input, or a box would name levels that it cannot hold.
            answers = {child: one for child in (left, left + 1) for one in tree.path(child) if one.j == j}
            sides = [visit(child, writer.say(one), term_colour((j,))) for child, one in answers.items()]
            return Branch(condition, rows, "", colour, sides)

        return panel("The tree", visit(0, "All", DATA), wide=True)
