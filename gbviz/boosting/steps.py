"""Step rules: how far round m moves along its learner."""

from collections.abc import Callable

import numpy as np

from gbviz.boosting.kernels import dot
from gbviz.boosting.losses import Loss, spread
from gbviz.boosting.settings import Settings

# (m, f, h, g) on the training rows -> step_m, or 0 when h gives no real descent
StepRule = Callable[[int, np.ndarray, np.ndarray, np.ndarray], float]


def step_rule(settings: Settings, loss: Loss, y: np.ndarray) -> StepRule:
    rate = settings.learning_rate
    # Judged by how far F would move: one huge outlier hides any change in the loss itself.
    least_move = loss.least_move * (1.0 if loss.raw_name else spread(y))

    def line_search(m: int, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        r = loss.line_search(y, f, h, g)
        return rate * r if r * (dot(h, h) / len(y)) ** 0.5 > least_move else 0.0

    def constant(m: int, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return rate

    def two_stage(m: int, f: np.ndarray, h: np.ndarray, g: np.ndarray) -> float:
        return (0.9 if m <= 500 else 0.5) * 2 / len(y)

    return {"line-search": line_search, "constant": constant, "two-stage": two_stage}[settings.step]
