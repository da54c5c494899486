"""The boosting loop."""

from collections.abc import Generator, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from gbviz.boosting.kernels import add_multiple
from gbviz.boosting.learners.base import Learner, Rows, Shift, Weak
from gbviz.boosting.losses import Loss
from gbviz.boosting.steps import StepRule
from gbviz.modelling.dataset import Dataset

DIVERGED = 1e6  # times the starting error
NO_DESCENT = "no learner could lower the training error any further"
OVERSHOT = "the steps were so large that the error ran away; lower the learning rate"


class Round(NamedTuple):
    weak: Weak
    step: float
    train_error: float
    g: np.ndarray  # (training rows,) g_m
    h: np.ndarray  # (training rows,) h_m
    f: np.ndarray  # (rows,) F_m, on held-out rows too


def boost(
    data: Dataset, loss: Loss, learner: Learner, step_along: StepRule, start: float
) -> Generator[Round, None, str]:
    """Yield rounds 1, 2, ... for as long as the caller asks. If boosting must stop, return why."""
    rows, n, y = Rows(data.x), data.n_train, data.y[: data.n_train]
    f = np.full(len(data.y), start)
    start_error = loss.error(y, f[:n])
    shift = None
    for m in count(1):
        g = loss.gradient(y, f[:n])
        contest = learner.contest(g, shift)
        for feature in _best_first(contest.gains):
            weak = contest.candidate(feature)
            h = weak.values(rows)
            if step := step_along(m, f[:n], h[:n], g):
                break
        else:
            break
        f = add_multiple(f, step, h)
        error = loss.error(y, f[:n])
        if not error <= DIVERGED * start_error:
            return OVERSHOT
        shift = Shift(weak, step * loss.fixed_curvature) if loss.fixed_curvature else None
        yield Round(weak, step, error, g, h[:n], f)
    return NO_DESCENT


def _best_first(gains: np.ndarray) -> Iterator[int]:
    """The features whose candidates explain anything. Runners-up are ranked only if asked for."""
    if gains[winner := int(gains.argmax())] > 0:
        yield winner
        yield from (int(j) for j in np.argsort(-gains, kind="stable")[1:] if gains[j] > 0)
