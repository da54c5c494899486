"""What each feature does to the predictions at a round, and how much it matters."""

from typing import NamedTuple

import numpy as np

from gbviz.boosting.learners.base import Rows
from gbviz.modelling.model import Model


def is_additive(model: Model) -> bool:
    return model.settings.learner != "tree" or model.settings.depth == 1 or len(model.columns) == 1


def baseline(model: Model, m: int) -> float:
    """The mean of F_m over the training rows."""
    return model.start + sum(weight * weak.mean for weight, weak in model.terms(m))


def along(j: int, values: np.ndarray) -> Rows:
    """Rows for learners that read feature j alone."""
    return Rows(np.tile(values, (j + 1, 1)))


def effects(model: Model, m: int, grids: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
    """By feature, the centred effect on F_m at its grid's values: partial dependence for deep trees."""
    rows = {j: along(j, values) for j, values in grids.items()}
    totals = {j: np.zeros(len(values)) for j, values in grids.items()}
    for weight, weak in model.terms(m):
        for j in weak.shares().keys() & rows.keys():
            totals[j] += weight * (weak.effect(j, rows[j]) - weak.mean)
    return totals


def importance(model: Model, rounds: np.ndarray) -> np.ndarray:
    """(rounds, features) the share of the starting training error that each feature has removed.

    `rounds` must rise. A tree's round is shared between its splits by their gains.
    """
    falls = -np.diff(model.train_errors) / (model.train_errors[0] or 1)
    credited = np.zeros((len(rounds) + 1, len(model.columns)))
    slots = np.searchsorted(rounds, np.arange(1, rounds[-1] + 1))
    for slot, fall, weak in zip(slots, falls, model.learners, strict=False):
        for j, share in weak.shares().items():
            credited[slot, j] += fall * share
    return credited.cumsum(axis=0)[:-1]


def ranked_features(model: Model, m: int) -> list[int]:
    return np.argsort(-importance(model, np.array([m]))[0], kind="stable").tolist()


class Waterfall(NamedTuple):
    """On the scale of predictions: `start` plus all `changes` is the row's prediction."""

    start: float
    features: list[int]  # largest first
    changes: np.ndarray

    @property
    def prediction(self) -> float:
        return float(self.start + self.changes.sum())


def waterfall(model: Model, m: int, x: np.ndarray) -> Waterfall:
    """For one encoded row x of shape (features,)."""
    parts, row = np.zeros(len(x)), Rows(np.ascontiguousarray(x[:, None]))
    for weight, weak in model.terms(m):
        for j, part in weak.credit(row).items():
            parts[j] += weight * part[0]
    order = np.argsort(-np.abs(parts), kind="stable")
    levels = model.loss.predict(np.cumsum([baseline(model, m), *parts[order]]))
    return Waterfall(float(levels[0]), order.tolist(), np.diff(levels))
