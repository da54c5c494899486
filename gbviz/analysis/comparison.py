"""Several runs side by side."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from gbviz.analysis.run import Run
from gbviz.boosting.ensemble import Ensemble


def share_a_loss(runs: Sequence[Run]) -> bool:
    """Holding predictions within bounds leaves the loss itself as it is."""
    return len({run.model.family.within(None, None) for run in runs}) == 1


def common_errors(runs: Sequence[Run]) -> tuple[str, list[tuple[np.ndarray, np.ndarray]]]:
    """One measure's name, and each run's training and held-out curve in it. The latter may be empty."""
    if share_a_loss(runs):
        name = runs[0].model.family.error_name
        curves = [
            (np.array(run.model.ensemble.errors), np.array(run.model.validation_errors)) for run in runs
        ]
    else:
        name, curves = "Mean absolute error", [_absolute_errors(run) for run in runs]
    if len({run.model.target.name for run in runs}) > 1:
        name += " as a share of its start, since the targets differ"
        curves = [(train / (train[0] or 1), held_out / (train[0] or 1)) for train, held_out in curves]
    return name, curves


def _absolute_errors(run: Run) -> tuple[np.ndarray, np.ndarray]:
    train = _misses(run, run.model.ensemble, np.flatnonzero(run.data.trained)) / run.trained.size
    if not (run.model.validation_errors and run.evidence):
        return train, np.empty(0)
    folds = zip(run.evidence.ensembles, run.evidence.tests, strict=True)
    return train, sum(_misses(run, *fold) for fold in folds) / run.data.weights[run.evidence.tested].sum()


def _misses(run: Run, ensemble: Ensemble, rows: np.ndarray) -> np.ndarray:
    """(rounds + 1,) weighted sums, for the output in focus. A fold that stopped early stays as it ended."""
    family, k, length = run.model.family, run.model.focus, run.model.last_round + 1
    actual, weights = family.observed(run.problem.y[:, rows])[k], run.data.weights[rows]
    stages = islice(ensemble.stages(run.problem.x[:, rows]), length)
    sums = [np.abs(actual - family.predict(f)[k]) @ weights for f in stages]
    return np.pad(sums, (0, length - len(sums)), "edge")
