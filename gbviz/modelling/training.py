"""From a table and settings to a model."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gbviz import limits
from gbviz.boosting.learners import LEARNERS
from gbviz.boosting.loop import Round, boost
from gbviz.boosting.losses import LOSSES
from gbviz.boosting.settings import Settings
from gbviz.boosting.steps import step_rule
from gbviz.errors import InputError
from gbviz.modelling.dataset import feature_columns, make_dataset, split_rows
from gbviz.modelling.features import find_columns, kind_of
from gbviz.modelling.model import Model
from gbviz.modelling.target import MAX_CLASSES, Target, check_target, encode_classes, holds_classes
from gbviz.tables.columns import convert
from gbviz.tables.labels import label_text


def fit(
    table: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    loss: str | None = None,
    positive: object = None,
    **settings: Any,
) -> Model:
    """Boost `target` on `features`. docs/api.md lists the settings."""
    training = Training(table, target, features, loss, positive, **settings)
    for _ in training.rounds():
        pass
    return training.model


def default_loss(target: pd.Series) -> str:
    return "logistic" if holds_classes(target) else "squared"


class Training:
    """A fit under way: `model` grows by a round for each item taken from `rounds()`."""

    def __init__(
        self,
        table: pd.DataFrame,
        target: str,
        features: Sequence[str] | None = None,
        loss: str | None = None,
        positive: object = None,
        **options: Any,
    ) -> None:
        [column] = find_columns(table, [target])
        limits.check_shape(*table.shape)
        name, column = label_text(column.name), convert(column)
        check_target(name, column)
        if loss is None:
            loss = default_loss(column) if positive is None else "logistic"
        settings = Settings.checked({"loss": loss, **options})
        positions = np.flatnonzero(column.notna())
        described, y = _encode_target(name, column.take(positions), loss, positive)
        columns = feature_columns(table, name, features)
        limits.check_work(len(y), len(columns.typed), settings.rounds)
        held = split_rows(y, settings.validation, settings.holdout == "last", settings.seed)

        self.data = make_dataset(columns, described, y, positions, held)
        y_train = self.data.y[: self.data.n_train]
        the_loss = LOSSES[loss].for_target(name, y_train, settings)
        self.learner = LEARNERS[settings.learner](self.data, settings)
        self.model = Model(described, self.data.features, settings, the_loss, the_loss.best_constant(y_train))
        start = np.full(len(y), self.model.start)
        self.model.train_errors.append(the_loss.error(y_train, start[: len(y_train)]))
        self._score_held_out(start)

    def rounds(self) -> Iterator[Round]:
        model, data = self.model, self.data
        rule = step_rule(model.settings, model.loss, data.y[: data.n_train])
        loop = boost(data, model.loss, self.learner, rule, model.start)
        try:
            while model.last_round < model.settings.rounds:
                played = next(loop)
                model.learners.append(played.weak)
                model.steps.append(played.step)
                model.train_errors.append(played.train_error)
                self._score_held_out(played.f)
                yield played
        except StopIteration as stop:
            model.stopped = stop.value

    def _score_held_out(self, f: np.ndarray) -> None:
        if self.data.n_held_out:
            n = self.data.n_train
            self.model.validation_errors.append(min(self.model.loss.error(self.data.y[n:], f[n:]), 1e300))


def _encode_target(name: str, column: pd.Series, loss: str, positive: object) -> tuple[Target, np.ndarray]:
    if LOSSES[loss].for_classes:
        if not holds_classes(column) and (positive is None or column.nunique() > MAX_CLASSES):
            raise InputError(
                f"The {loss} loss is for classes, but “{name}” holds {column.nunique():,} different numbers. "
                "Pick the squared loss, or a target with classes."
            )
        return encode_classes(name, column, positive)
    if kind_of(column) == "category":
        raise InputError(
            f"The {loss} loss is for numbers, but “{name}” holds classes. "
            "Pick the logistic loss, or a target with numbers."
        )
    if positive is not None:
        raise InputError(f"The {loss} loss predicts a number, not a class. Leave `positive` out.")
    return Target(name), column.to_numpy(float)
