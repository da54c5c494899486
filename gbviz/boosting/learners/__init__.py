"""Weak learners: each prepares once, then holds a contest between the features every round."""

from collections.abc import Callable

from gbviz.boosting.learners.base import Learner
from gbviz.boosting.learners.curves import line_learner, spline_learner
from gbviz.boosting.learners.sigmoids import SigmoidLearner
from gbviz.boosting.learners.tree_growth import TreeLearner
from gbviz.boosting.settings import Settings
from gbviz.modelling.dataset import Dataset

LEARNERS: dict[str, Callable[[Dataset, Settings], Learner]] = {
    "spline": spline_learner,
    "linear": line_learner,
    "logistic": SigmoidLearner,
    "tree": TreeLearner,
}
