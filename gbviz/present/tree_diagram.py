"""A tree as boxes from left to right."""

from gbviz.analysis.conditions import branch
from gbviz.boosting.terms.trees import Tree
from gbviz.present.conditions import ConditionWriter
from gbviz.present.theme import DATA, LEARNER, Branch, feature_colour
from gbviz.present.words import count, signed


def tree_diagram(tree: Tree, writer: ConditionWriter) -> Branch:
    def visit(node: int, condition: str, colour: str) -> Branch:
        rows = count(int(tree.nodes["rows"][node]), "row")
        if tree.is_leaf(node):
            return Branch(condition, rows, f"h = {signed(tree.nodes['value'][node])}", LEARNER, [])
        left, asked = int(tree.nodes["left"][node]), feature_colour(int(tree.nodes["feature"][node]))
        sides = [visit(left + side, writer.say(branch(tree, node, bool(side))), asked) for side in (0, 1)]
        return Branch(condition, rows, "", colour, sides)

    return visit(0, "All", DATA)
