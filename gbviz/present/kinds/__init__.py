"""One presenter for each kind of term, by the name that it has in a model file."""

from gbviz.boosting.terms.weak import Weak
from gbviz.present.kinds.curves import CurveKind, LevelsKind, LineKind, SigmoidKind
from gbviz.present.kinds.kind import Kind
from gbviz.present.kinds.pairs import GapKind, PairKind
from gbviz.present.kinds.trees import TreeKind

KINDS: dict[str, type[Kind]] = {
    "curve": CurveKind,
    "levels": LevelsKind,
    "line": LineKind,
    "sigmoid": SigmoidKind,
    "pair": PairKind,
    "gap": GapKind,
    "tree": TreeKind,
}


def kind_of(weak: Weak) -> Kind:
    return KINDS[weak.kind](weak)
