"""From a table and settings to a model."""

from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from gbviz import limits
from gbviz.boosting.compiling import interruptible
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.families.family import UnsuitedTarget
from gbviz.boosting.loop import Booster, Round
from gbviz.boosting.problem import Column, Problem
from gbviz.boosting.settings import Settings
from gbviz.boosting.tested import Tested
from gbviz.boosting.threads import one_blas_thread
from gbviz.errors import InputError
from gbviz.modelling.constraints import directions_of, pairs_of
from gbviz.modelling.counts import spelt_out
from gbviz.modelling.dataset import Dataset, feature_columns, make_dataset
from gbviz.modelling.defaults import loss_for_numbers
from gbviz.modelling.evidence import Evidence
from gbviz.modelling.features import kind_of
from gbviz.modelling.judging import play_all
from gbviz.modelling.members import idle_rows
from gbviz.modelling.model import Model
from gbviz.modelling.observations import observe
from gbviz.modelling.target import (
    MAX_CLASSES,
    Target,
    check_target,
    encode_classes,
    holds_classes,
    number_target,
)


def fit(
    table: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    loss: str | None = None,
    positive: object = None,
    **options: Any,
) -> Model:
    """Boost `target` on `features`. docs/api.md lists the options."""
    with one_blas_thread, interruptible():
        training = Training(table, target, features, loss, positive, **options)
        deque(training.judge(), 0)
    return training.model


class Training:
    """A fit under way. `rounds()` plays the watched run, and `judge()` does all that is left."""

    def __init__(
        self,
        table: pd.DataFrame,
        target: str,
        features: Sequence[str] | None = None,
        loss: str | None = None,
        positive: object = None,
        *,
        weights: str | None = None,
        groups: str | None = None,
        monotone: Mapping[str, str] | None = None,
        pairs: object = "auto",
        **options: Any,
    ) -> None:
        names: Any = (
            features if features is None else list(features) if is_list_like(features) else [features]
        )
        rows = observe(table, target, weights, groups, names)
        check_target(name := str(rows.target.name), rows.target)
        columns = feature_columns(table, rows.roles, names)
        rows = spelt_out(rows, table, columns.typed)
        column = rows.target
        if loss is None and (positive is not None or holds_classes(column)):
            loss = "multinomial" if kind_of(column) == "category" and column.nunique() > 2 else "logistic"
        settings = Settings.checked({"loss": "squared" if loss is None else loss, **options})
        described, values = _encode_target(name, column, settings.loss, positive)
        focus = described.classes.index(described.positive) if described.positive is not None else 0
        encode = partial(FAMILIES[settings.loss].encode, focus=focus, classes=len(described.classes))
        outputs = len(encode(values[:1]))
        limits.check_work(len(values), len(columns.typed), outputs, settings.rounds)

        data = make_dataset(columns, values, rows, settings)
        series = data.series if data.tests_later_rows and not described.classes else None
        if series and (idle := idle_rows(series, data.encoded, values)).any():
            values, left_out = values[~idle], tuple(np.unique(rows.positions[idle]).tolist())
            data = replace(make_dataset(columns, values, rows.only(~idle), settings, series), idle=left_out)
        self.data = data
        limits.check_stored(outputs * max(200, *(len(one.levels) for one in data.inputs)), settings.rounds)
        if np.ptp(values[data.trained]) == 0:
            raise InputError(
                f"“{name}” has the same value in every training row. Hold out fewer rows, or other ones."
            )
        searched = settings.step == "line-search"  # the other step rules are there to repeat other programs
        if loss is None and searched:
            settings = Settings.checked({"loss": loss_for_numbers(values, data), **options})
        directions = directions_of(monotone, data, np.where(np.arange(outputs) == focus % outputs, 1, -1))
        named = pairs_of(pairs, data)
        in_contest = () if named is None and not searched else named
        self.problem = Problem(
            _engine_columns(data, directions), data.x, encode(values), data.weights, in_contest
        )
        watched = self.problem.reweighted(data.trained)
        try:
            family = FAMILIES[settings.loss].for_target(watched.y, watched.weights, settings)
        except UnsuitedTarget as error:
            raise InputError(str(error).format(f"“{name}”")) from None
        if searched and named != ():
            family = family.within(*data.bounds)
        self.booster = Booster(watched, family, settings)
        self.model = Model(described, data.features, data.inputs, settings, family, self.booster.ensemble)
        self.evidence: Evidence | None = None  # once judged
        self._rounds = self.booster.rounds()

    def rounds(self) -> Iterator[Round]:
        """`model` grows by a round for each item taken. A second call goes on where the first left off."""
        return self._rounds

    def judge(self) -> Generator[float]:
        """Finish the watched run and run the folds, in short slices. Each item is the share that is done."""
        model, data = self.model, self.data
        folds = data.folds if data.trained.all() else []
        tested = yield from play_all(self._rounds, folds, self.problem, model.family, model.settings)
        if not folds:  # the watched run left rows out for its own test
            tested = [Tested.on(test, model.ensemble, self.problem, model.family) for _, test in data.folds]
        self.evidence = Evidence(model, data, self.problem, tested)
        model.adopt(
            self.evidence.errors, self.evidence.spreads, self.evidence.best_round, self.evidence.at(None)
        )


def _engine_columns(data: Dataset, directions: Mapping[int, tuple[int, ...]]) -> tuple[Column, ...]:
    series = data.series
    date, span, keys = (series.date, series.trend_span, series.keys) if series else (None, 0.0, ())
    return tuple(
        one.column(span if one.source == date else 0.0, directions.get(j, ()), one.source in keys)
        for j, one in enumerate(data.inputs)
    )


def _encode_target(name: str, column: pd.Series, loss: str, positive: object) -> tuple[Target, np.ndarray]:
    """The target, and (rows,) its numbers or class codes."""
    family = FAMILIES[loss]
    if family.for_classes:
        if not holds_classes(column) and (
            (positive is None and not family.every_class) or column.nunique() > MAX_CLASSES
        ):
            raise InputError(
                f"The {loss} loss is for classes, but “{name}” holds {column.nunique():,} different numbers. "
                "Pick the squared loss, or a target with classes."
            )
        described, codes = encode_classes(name, column, positive, family.every_class)
        return described, codes.astype(float)
    if kind_of(column) == "category":
        raise InputError(
            f"The {loss} loss is for numbers, but “{name}” holds classes. "
            "Pick the logistic loss, or a target with numbers."
        )
    if positive is not None:
        raise InputError(f"The {loss} loss predicts a number, not a class. Leave `positive` out.")
    return number_target(name, column), column.to_numpy(float)
