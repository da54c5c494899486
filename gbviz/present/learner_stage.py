"""The stage that shows a round's weak learner, whichever kind it is."""

from gbviz.analysis.effects import along
from gbviz.analysis.round_detail import RoundDetail
from gbviz.boosting.terms.curves import Curve
from gbviz.boosting.terms.sigmoids import Sigmoid
from gbviz.boosting.terms.trees import Tree
from gbviz.present.axes import feature_axis
from gbviz.present.conditions import ConditionWriter
from gbviz.present.theme import LEARNER, Stage, axis, figure, line, panel, tint
from gbviz.present.tree_diagram import tree_diagram
from gbviz.present.words import count, number, subscript


def learner_stage(this: RoundDetail) -> Stage:
    weak, h = this.weak, f"h{subscript(this.m)}"
    if isinstance(weak, Tree):
        data = this.run.data
        chart, leaves = (
            tree_diagram(weak, ConditionWriter(data.features, data.x[:, : data.n_train])),
            (len(weak.nodes) + 1) // 2,
        )
        return Stage(
            "3 · The learner",
            f"The winner starts a tree, which sorts the rows into {leaves} groups by asking questions.",
            f"{h}(x) = mean g in the row's group, from {number(this.h.min())} to {number(this.h.max())}",
            [panel("The tree", chart, wide=True)],
        )
    x, bumps = feature_axis(this.run, weak.feature, 300), []
    if isinstance(weak, Curve) and len(x.curve):
        for k, bump in enumerate(weak.basis.design(x.curve) * weak.coefficients[:, None]):
            name = "Weighted basis functions" * (k == 0)
            bumps.append(line(x.place(x.curve), bump, LEARNER, name, 1.2, opacity=0.45, hoverinfo="skip"))
    values = weak.values(along(weak.feature, x.grid))
    stems = {"type": "bar", "x": x.place(x.marks), "y": values[len(x.curve) :], "width": x.slot / 4}
    whole = [stems | {"marker": {"color": tint(LEARNER, 0.3)}, "hoverinfo": "skip"}] * bool(len(x.marks))
    whole += x.function(values, LEARNER, f"Learner {h}", 4)
    chart = figure([*bumps, *whole, *x.knot_marks(0)], x.layout(), axis(f"Learner {h}"))
    assert isinstance(weak, Curve | Sigmoid)
    story, formula = _about_curve(weak) if isinstance(weak, Curve) else _about_sigmoid(weak)
    return Stage(
        "3 · The learner",
        story,
        f"{h}(x) = {formula}".replace("+ −", "− "),
        [panel("The learner", chart, wide=True)],
    )


def _about_curve(curve: Curve) -> tuple[str, str]:
    basis, weights = curve.basis, curve.coefficients
    if basis.column.is_category:
        story = "The winner gives each level one number. Each B is 1 for its own level and 0 for the others."
    elif basis.extrapolates:
        story = "The winner is a straight line: a falling ramp B₁ and a rising ramp B₂, each times a weight."
    else:
        story = (
            f"The winner is a degree {basis.degree} spline with {count(len(basis.breaks) - 2, 'knot')}: "
            "a sum of small bumps B, each times a weight chosen to match the residuals."
        )
    terms = [f"{number(weight)} B{subscript(k)}(x)" for k, weight in enumerate(weights, 1)]
    return story, " + ".join(terms if len(terms) <= 4 else [*terms[:3], "…", terms[-1]])


def _about_sigmoid(curve: Sigmoid) -> tuple[str, str]:
    return (
        "The winner is an S-curve: a logistic regression of the residuals' signs, scaled to fit them.",
        f"{number(curve.height)} × (2p − 1),  p = 1 / (1 + e^−({number(curve.intercept)} + "
        f"{number(curve.slope)} z)),  z = (x − {number(curve.centre, 4)}) / {number(curve.scale)}",
    )
