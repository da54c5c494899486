"""Step rules: how far round m moves along its learner."""

from collections.abc import Callable

import numpy as np

from gbviz.boosting.families.family import Family
from gbviz.boosting.kernels import weighted_products
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings

# (m, f, h, g) -> step_m, or 0 when h gives no real descent
type StepRule = Callable[[int, np.ndarray, np.ndarray, np.ndarray], float]


def step_rule(problem: Problem, family: Family, settings: Settings) -> StepRule:
    rate, shares = settings.learning_rate, problem.weights / problem.size
    # Judged by how far F would move: one huge outlier hides any change in the loss itself.
    least_move = family.least_move * family.score_unit(problem.y, shares)

    def line_search(m: int, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        r = family.line_search(problem.y, f, h, g, shares)
        # The first row alone nearly always shows that the move is large enough, and spares a pass.
        moves = r * abs(h[0, 0]) * shares[0] ** 0.5 > least_move
        return rate * r if moves or r * weighted_products(shares, h, h)[1] ** 0.5 > least_move else 0.0

    def constant(m: int, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return rate

    def two_stage(m: int, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return (0.9 if m <= 500 else 0.5) * 2 / len(shares)

    return {"line-search": line_search, "constant": constant, "two-stage": two_stage}[settings.step]
