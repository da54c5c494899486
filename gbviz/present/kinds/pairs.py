"""Terms of two inputs."""

from gbviz.analysis.run import Run
from gbviz.boosting.terms.pairs import Surface
from gbviz.boosting.terms.twins import Gap
from gbviz.present.kinds.kind import Kind, weighted_sum
from gbviz.present.words import number


class PairKind(Kind):
    weak: Surface

    def story(self, run: Run) -> str:
        first, second = (run.data.inputs[j].name for j in self.weak.term)
        return (
            f"The winner is a pair: “{first}” and “{second}” together, "
            "so that what one does can depend on the other. "
            "Each B is a bump or a level of one, times a bump or a level of the other."
        )

    def formula(self, run: Run) -> str:
        return weighted_sum(self.weak.coefficients[run.model.focus])


class GapKind(Kind):
    weak: Gap

    def story(self, run: Run) -> str:
        first, second = (run.data.inputs[j].name for j in self.weak.term)
        return (
            f"“{first}” (x₁) and “{second}” (x₂) nearly repeat each other. "
            "The winner is a straight line in the gap between them, which each alone would take ages to find."
        )

    def formula(self, run: Run) -> str:
        weight = number(self.weak.coefficients[run.model.focus, 0])
        return f"{weight} × (x₂ + {number(-self.weak.slope)} x₁), less its mean"
