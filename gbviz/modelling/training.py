"""From a table and settings to a model."""

import os
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from gbviz import limits
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.families.family import UnsuitedTarget
from gbviz.boosting.loop import Booster, Round
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings
from gbviz.errors import InputError
from gbviz.modelling.constraints import directions_of, pairs_of
from gbviz.modelling.dataset import feature_columns, make_dataset, row_weights
from gbviz.modelling.defaults import loss_for_numbers
from gbviz.modelling.evidence import Evidence
from gbviz.modelling.features import find_columns, kind_of
from gbviz.modelling.model import Model
from gbviz.modelling.target import (
    MAX_CLASSES,
    Target,
    check_target,
    encode_classes,
    holds_classes,
    number_target,
)
from gbviz.tables.columns import convert
from gbviz.tables.labels import label_text

THREADS_FROM = 30_000  # rows × inputs × outputs; in smaller runs, threads mostly wait for Python's lock
ROUNDS_A_SLICE = 25


def fit(
    table: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    loss: str | None = None,
    positive: object = None,
    **options: Any,
) -> Model:
    """Boost `target` on `features`. docs/api.md lists the options."""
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
        [column] = find_columns(table, [target])
        limits.check_shape(*table.shape)
        name, column, roles = label_text(column.name), convert(column), {label_text(column.name): "target"}
        counts, grouping = column.notna().to_numpy(float), None
        if weights is not None:
            [given] = find_columns(table, [weights])
            counts, roles[label_text(given.name)] = row_weights(given, counts > 0), "weights"
        positions = np.flatnonzero(counts)
        if groups is not None:
            [given] = find_columns(table, [groups])
            grouping, roles[label_text(given.name)] = convert(given).take(positions), "groups"
        column = column.take(positions)
        check_target(name, column)
        if loss is None and (positive is not None or holds_classes(column)):
            loss = "multinomial" if kind_of(column) == "category" and column.nunique() > 2 else "logistic"
        settings = Settings.checked({"loss": "squared" if loss is None else loss, **options})
        described, values = _encode_target(name, column, settings.loss, positive)
        columns = feature_columns(table, roles, features)
        focus = described.classes.index(described.positive) if described.positive is not None else 0
        encode = partial(FAMILIES[settings.loss].encode, focus=focus, classes=len(described.classes))
        outputs = len(encode(values[:1]))
        limits.check_work(len(values), len(columns.typed), outputs, settings.rounds)

        data = self.data = make_dataset(columns, values, positions, counts[positions], grouping, settings)
        limits.check_stored(outputs * max(200, *(len(one.levels) for one in data.inputs)), settings.rounds)
        if np.ptp(values[data.trained]) == 0:
            raise InputError(
                f"“{name}” has the same value in every training row. Hold out fewer rows, or other ones."
            )
        searched = settings.step == "line-search"  # the other step rules are there to repeat other programs
        if loss is None and searched:
            settings = Settings.checked({"loss": loss_for_numbers(values, data), **options})
        directions = directions_of(monotone, data, np.where(np.arange(outputs) == focus % outputs, 1, -1))
        span = data.series.trend_span if data.series else 0.0
        described_columns = tuple(
            one.column(span if data.series and one.source == data.series.date else 0.0, directions.get(j, ()))
            for j, one in enumerate(data.inputs)
        )
        named = pairs_of(pairs, data)
        in_contest = () if named is None and not searched else named
        self.problem = Problem(described_columns, data.x, encode(values), data.weights, in_contest)
        watched = self.problem.reweighted(data.trained)
        try:
            family = FAMILIES[settings.loss].for_target(watched.y, watched.weights, settings)
        except UnsuitedTarget as error:
            raise InputError(str(error).format(f"“{name}”")) from None
        if searched and named != () and values.min() >= 0:
            family = family.never_negative()
        self.booster = Booster(watched, family, settings)
        self.model = Model(described, data.features, data.inputs, settings, family, self.booster.ensemble)
        self.evidence: Evidence | None = None  # once judged
        self._rounds = self.booster.rounds()

    def rounds(self) -> Iterator[Round]:
        """`model` grows by a round for each item taken. A second call goes on where the first left off."""
        return self._rounds

    def judge(self) -> Iterator[float]:
        """Finish the watched run and run the folds, in short slices. Each item is the share that is done."""
        model, data = self.model, self.data
        folds = data.folds if data.trained.all() else []
        runs: list[_Slices] = [_Slices(self, fold.train) for fold in folds]
        work = [*runs, _Slices(self, None)]
        threads = (
            min(len(work), _cores()) if self.problem.x.size * self.problem.outputs >= THREADS_FROM else 1
        )
        with ThreadPoolExecutor(threads) as pool:
            waiting, slices = work, 0
            while waiting:
                # Only as many at a time as there are threads, since each holds its own copy of the rows.
                active = waiting[:threads]
                going = list((pool.map if threads > 1 else map)(_Slices.advance, active))
                waiting = [run for run, goes in zip(active, going, strict=True) if goes] + waiting[
                    len(active) :
                ]
                slices += len(active)
                yield min(slices / len(work) / (model.settings.rounds // ROUNDS_A_SLICE + 1), 1.0)
        ensembles = [run.ensemble for run in runs] or [model.ensemble] * len(data.folds)
        self.evidence = Evidence(model, data, self.problem, ensembles)
        model.adopt(
            self.evidence.errors, self.evidence.spreads, self.evidence.best_round, self.evidence.at(None)
        )


class _Slices:
    """A fold's run, or with None the watched one, a few rounds at a time."""

    def __init__(self, training: Training, train: np.ndarray | None) -> None:
        self.ensemble = training.model.ensemble
        self._rounds = training.rounds() if train is None else self._fold(training, train)

    def _fold(self, training: Training, train: np.ndarray) -> Iterator[Round]:
        booster = Booster(training.problem.reweighted(train), training.model.family, training.model.settings)
        self.ensemble = booster.ensemble
        yield from booster.rounds()

    def advance(self) -> bool:
        """Whether there may be more to do."""
        return sum(1 for _ in islice(self._rounds, ROUNDS_A_SLICE)) == ROUNDS_A_SLICE


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
