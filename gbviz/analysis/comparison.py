"""Several runs side by side."""

from collections.abc import Sequence

import numpy as np

from gbviz.analysis.run import Run
from gbviz.boosting.terms.weak import Rows


def common_errors(runs: Sequence[Run]) -> tuple[str, list[tuple[np.ndarray, np.ndarray]]]:
    """One measure's name, and each run's training and held-out curve in it. The latter may be empty."""
    if len({run.model.family for run in runs}) == 1:
        name = runs[0].model.family.error_name
        curves = [(np.array(run.model.train_errors), np.array(run.model.validation_errors)) for run in runs]
    else:
        name, curves = "Mean absolute error", [_absolute_errors(run) for run in runs]
    if len({run.model.target.name for run in runs}) > 1:
        name += " as a share of its start, since the targets differ"
        curves = [(train / (train[0] or 1), held_out / (train[0] or 1)) for train, held_out in curves]
    return name, curves


def _absolute_errors(run: Run) -> tuple[np.ndarray, np.ndarray]:
    model, data = run.model, run.data
    rows, actual, f = Rows(data.x), data.actual, np.full(len(data.y), model.start)
    sums = np.empty((model.last_round + 1, 2))
    for m in range(len(sums)):
        if m:
            f += model.steps[m - 1] * model.learners[m - 1].values(rows)
        misses = np.abs(actual - model.family.predict(f))
        sums[m] = misses[: data.n_train].sum(), misses[data.n_train :].sum()
    return sums[:, 0] / data.n_train, sums[:, 1] / data.n_held_out if data.n_held_out else np.empty(0)
