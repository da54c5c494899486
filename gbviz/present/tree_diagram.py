"""A tree drawn from left to right."""

from collections.abc import Sequence

from gbviz.boosting.learners.trees import Tree
from gbviz.modelling.features import Feature
from gbviz.present.theme import DATA, LEARNER, Figure, feature_colour, figure, line, literal, tint
from gbviz.present.words import branch, count, signed


def tree_figure(tree: Tree, columns: Sequence[Feature]) -> tuple[Figure, int]:
    """The diagram and its number of leaves."""
    boxes, edge_x, edge_y = [], list[float | None](), list[float | None]()
    leaves = 0

    def visit(node: int, depth: int, condition: str, colour: str) -> float:
        nonlocal leaves
        detail = count(int(tree.nodes["rows"][node]), "row")
        if tree.is_leaf(node):
            y, leaves = float(leaves), leaves + 1
            detail, colour = f"{detail}: <b>h = {signed(tree.nodes['value'][node])}</b>", LEARNER
        else:
            left, asked = int(tree.nodes["left"][node]), feature_colour(int(tree.nodes["feature"][node]))
            a, b = (
                visit(left + side, depth + 1, branch(tree, columns, node, bool(side)), asked)
                for side in (0, 1)
            )
            y = (a + b) / 2
            edge_x.extend([depth + 1, depth + 0.5, depth + 0.5, depth + 1, None, depth, depth + 0.5, None])
            edge_y.extend([a, a, b, b, None, y, y, None])
        boxes.append((depth, y, condition, detail, colour))
        return y

    visit(0, 0, "All", DATA)
    deepest = max(box[0] for box in boxes)
    notes = [
        {
            "x": depth,
            "y": y,
            "text": f"{_shortened(condition, 18 if deepest < 4 else 12)}<br>{detail}",
            "hovertext": literal(condition, 200),
            "showarrow": False,
            "bgcolor": "paper",
            "bordercolor": colour,
            "borderwidth": 1.5,
            "borderpad": 2,
        }
        for depth, y, condition, detail, colour in boxes
    ]
    x = {"visible": False, "range": [-0.25 - 0.04 * deepest, deepest + 0.3 + 0.13 * deepest]}
    y = {"visible": False, "range": [leaves - 0.4, -0.6]}
    edges = line(edge_x, edge_y, tint(DATA, 0.8), width=1.3, hoverinfo="skip")
    return figure([edges], x, y, 4, annotations=notes), leaves


def _shortened(condition: str, name_width: int) -> str:
    """Cuts the feature's name first, since the answer is what tells two branches apart."""
    name, verb, answer = condition.rpartition(" is ")
    return literal(name, name_width) + verb + literal(answer, 26)
