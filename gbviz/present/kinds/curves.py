"""Terms of one input."""

from gbviz.analysis.run import Run
from gbviz.boosting.terms.curves import Curve
from gbviz.boosting.terms.sigmoids import Sigmoid
from gbviz.present.kinds.kind import Kind, weighted_sum
from gbviz.present.pictures import Picture
from gbviz.present.theme import LEARNER, Trace, line, tint
from gbviz.present.words import count, number


class CurveKind(Kind):
    weak: Curve

    def story(self, run: Run) -> str:
        basis = self.weak.basis
        ends = " Its two ends join up." if basis.period else ""
        return (
            f"The winner is a degree {basis.degree} spline with {count(len(self.weak.knots), 'knot')}: "
            f"a sum of small bumps B, each times a weight chosen to match the residuals.{ends}"
        )

    def formula(self, run: Run) -> str:
        return weighted_sum(self.weak.coefficients[run.model.focus])

    def parts(self, run: Run, picture: Picture) -> list[Trace]:
        x, weights = picture.x, self.weak.coefficients[run.model.focus]
        placed, colour = x.place(x.curve), picture.task.colour(picture.task.in_focus, LEARNER)
        bumps = [
            line(placed, bump, colour, width=1.2, opacity=0.45, hoverinfo="skip")
            for bump in self.weak.basis.dense(x.curve) * weights[:, None]
        ]
        bumps[0]["name"] = "Weighted basis functions"
        return [*bumps, *x.knot_marks(0)]


class LineKind(CurveKind):
    def story(self, run: Run) -> str:
        return "The winner is a straight line: a falling ramp B₁ and a rising ramp B₂, each times a weight."


class LevelsKind(CurveKind):
    def story(self, run: Run) -> str:
        return "The winner gives each level one number. Each B is 1 for its own level and 0 for the others."

    def parts(self, run: Run, picture: Picture) -> list[Trace]:
        x = picture.x
        heights = self.weak.coefficients[run.model.focus] @ self.weak.basis.dense(x.marks)
        colour = tint(picture.task.colour(picture.task.in_focus, LEARNER), 0.3)
        stems = {"type": "bar", "x": x.place(x.marks), "y": heights, "width": 0.25, "hoverinfo": "skip"}
        return [stems | {"marker": {"color": colour}}]


class SigmoidKind(Kind):
    weak: Sigmoid

    def story(self, run: Run) -> str:
        return "The winner is an S-curve: a logistic regression of the residuals' signs, scaled to fit them."

    def formula(self, run: Run) -> str:
        curve, k = self.weak, run.model.focus
        return (
            f"{number(curve.height[k])} × (2p − 1),  p = 1 / (1 + e^−({number(curve.intercept[k])} + "
            f"{number(curve.slope[k])} z)),  z = (x − {number(curve.centre, 4)}) / {number(curve.scale)}"
        )
