"""How good a round's predictions are, beside those of round 0."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.modelling.dataset import Dataset
from gbviz.modelling.model import Model

STILL_IMPROVING = 0.002  # fall in held-out error over the last tenth of the run


class Scored(NamedTuple):
    held_out: bool  # False when nothing is held out, so these are training rows
    y: np.ndarray
    actual: np.ndarray
    f: np.ndarray
    predicted: np.ndarray


def score_rows(model: Model, data: Dataset, m: int) -> Scored:
    rows = slice(data.n_train if data.n_held_out else 0, None)
    f = model.score(data.x[:, rows], m)
    return Scored(bool(data.n_held_out), data.y[rows], data.actual[rows], f, model.family.predict(f))


def measures(model: Model, rows: Scored, threshold: float = 0.5) -> dict[str, float | None]:
    """None stands for a measure that these rows cannot give."""
    if model.positive is not None:
        return {
            "Accuracy": float(np.mean((rows.predicted >= threshold) == rows.actual)),
            "AUC": _area_under_curve(rows.actual, rows.f),
            "Log loss": model.family.error(rows.y, rows.f),
        }
    misses, variance = rows.actual - rows.predicted, rows.actual.var()
    return {
        "R²": float(1 - np.mean(misses**2) / variance) if variance > 0 else None,
        "RMSE": float(np.mean(misses**2) ** 0.5),
        "MAE": float(np.abs(misses).mean()),
    }


def _area_under_curve(actual: np.ndarray, f: np.ndarray) -> float | None:
    positives, negatives = actual.sum(), len(actual) - actual.sum()
    if not positives or not negatives:
        return None
    ranks = pd.Series(f).rank().to_numpy()
    return float((ranks[actual == 1].mean() - (positives + 1) / 2) / negatives)


def confusion(rows: Scored, threshold: float) -> np.ndarray:
    """[actual, called] counts, the positive class first."""
    cells = 2 * (rows.actual == 0) + (rows.predicted < threshold)
    return np.bincount(cells, minlength=4).reshape(2, 2)


def calibration(rows: Scored) -> pd.DataFrame:
    """By tenth of predicted chance: the mean chance, the share that was positive, and the rows."""
    table = pd.DataFrame({"predicted": rows.predicted, "actual": rows.actual})
    groups = table.groupby(np.minimum(rows.predicted * 10, 9).astype(int))
    return groups.mean().assign(rows=groups.size())


def overfit_level(model: Model) -> float:
    """Held-out error above this has really risen: by 1% of its low, and enough to see beside its start."""
    errors = model.validation_errors
    return 1.01 * errors[model.best_round] + 0.001 * errors[0]


def overfits(model: Model) -> bool:
    errors = model.validation_errors
    return bool(errors) and errors[-1] > overfit_level(model)


def still_improving(model: Model) -> bool:
    errors = model.validation_errors
    if not errors or model.stopped or overfits(model):
        return False
    earlier = errors[model.last_round * 9 // 10]
    return earlier - errors[-1] > STILL_IMPROVING * max(earlier, 0.1 * errors[0])
