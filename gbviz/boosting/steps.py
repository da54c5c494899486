"""Step rules: how far round m moves along its learner."""

from collections.abc import Callable, Sequence

import numpy as np

from gbviz.boosting.families.family import Family
from gbviz.boosting.kernels import weighted_products
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings

# (the training errors so far, f, h, g) -> the next step, or 0 when h gives no real descent
type StepRule = Callable[[Sequence[float], np.ndarray, np.ndarray, np.ndarray], float]
LITTLE_DOUBT = 20.0  # log loss, summed over the rows


def easing(problem: Problem, family: Family, rate: float, errors: Sequence[float]) -> float:
    """The share of the learning rate that the round after these errors takes.

    Once the classes are nearly parted, full steps would make every row a certainty, new ones too.
    """
    if not family.for_classes or rate >= 1:
        return 1.0
    return min(errors[-1] / min(LITTLE_DOUBT / problem.size, errors[0]), 1.0)


def step_rule(problem: Problem, family: Family, settings: Settings) -> StepRule:
    rate, shares = settings.learning_rate, problem.weights / problem.size
    # Judged by how far F would move: one huge outlier hides any change in the loss itself.
    least_move = family.least_move * family.score_unit(problem.y, shares)

    def line_search(errors: Sequence[float], f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        r = family.line_search(problem.y, f, h, g, shares)
        # The first row alone nearly always shows that the move is large enough, and spares a pass.
        moves = r * abs(h[0, 0]) * shares[0] ** 0.5 > least_move
        if moves or r * weighted_products(shares, h, h)[1] ** 0.5 > least_move:
            return rate * easing(problem, family, rate, errors) * r
        return 0.0

    def constant(errors: Sequence[float], f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return rate

    def two_stage(errors: Sequence[float], f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return (0.9 if len(errors) <= 500 else 0.5) * 2 / len(shares)

    return {"line-search": line_search, "constant": constant, "two-stage": two_stage}[settings.step]
