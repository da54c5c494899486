"""The kinds of term. Each has a fitted form, a `Weak`, and entrants that fit one to the residuals."""

from gbviz.boosting.terms.curves import Curve, Levels, Line
from gbviz.boosting.terms.pairs import Surface
from gbviz.boosting.terms.sigmoids import Sigmoid
from gbviz.boosting.terms.trees import Tree
from gbviz.boosting.terms.twins import Gap
from gbviz.boosting.terms.weak import Weak

KINDS: dict[str, type[Weak]] = {
    weak.kind: weak for weak in (Curve, Levels, Line, Sigmoid, Surface, Gap, Tree)
}
