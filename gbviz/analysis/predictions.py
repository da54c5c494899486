"""What a model says of each row of a table: the prediction, its range, its rank and the main reasons."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from gbviz.analysis.effects import parts_from_baseline
from gbviz.boosting.ensemble import BLOCK_ROWS
from gbviz.boosting.problem import UNSEEN, Term
from gbviz.modelling.evidence import AtRound
from gbviz.modelling.features import encode_table
from gbviz.modelling.model import Model
from gbviz.modelling.ranges import Ranges
from gbviz.tables.columns import convert
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import match_labels

COVERAGE = 0.8
REASONS = 3
SLIGHT = 0.05  # of a row's largest reason; smaller ones are mostly noise


class Predictor(NamedTuple):
    model: Model
    m: int


class Reasons(NamedTuple):
    """Both arrays are (REASONS, rows), the largest first."""

    terms: list[Term]
    picks: np.ndarray  # into `terms`, or -1 where there are fewer reasons
    raises: np.ndarray  # whether it raises the prediction


@dataclass(frozen=True, eq=False)
class Predictions:
    predictors: list[Predictor]  # the model itself, then any that were trained without some of the rows
    encoded: np.ndarray  # (features, rows)
    by: np.ndarray  # (rows,) which predictor speaks for each, or -1 for a row that is no data
    trained_on: np.ndarray  # (rows,) whether its predictor was
    ranges: Ranges | None

    @property
    def model(self) -> Model:
        return self.predictors[0].model

    @cached_property
    def x(self) -> np.ndarray:
        return self.model.expand(self.encoded)

    @cached_property
    def scores(self) -> np.ndarray:
        """(outputs, rows) F."""
        f = np.zeros((len(self.model.ensemble.start), len(self.by)))
        for k, (model, m) in enumerate(self.predictors):
            f[:, self.by == k] = model.score(self.x[:, self.by == k], m)
        return f

    @cached_property
    def predicted(self) -> np.ndarray:
        """(rows,) the amount, or the chance of the class in focus."""
        return self._of_data(self.model.family.predict(self.scores)[self.model.focus])

    @cached_property
    def chances(self) -> np.ndarray:
        """(classes, rows)."""
        return self._of_data(self.model.chances(self.scores))

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray] | None:
        return self.ranges.around(self.predicted, self.encoded, COVERAGE) if self.ranges else None

    @cached_property
    def ranks(self) -> np.ndarray:
        """(rows,) 1 for the highest prediction. Equal ones go in the order of the rows."""
        return pd.Series(self.predicted).rank(method="first", ascending=False).to_numpy()

    def misses(self, actual: pd.Series) -> np.ndarray:
        """(rows,) how far off each is: for classes, the chance given to the wrong ones."""
        classes = self.model.classes
        if not classes:
            return np.abs(convert(actual, ColumnFormat("number")).to_numpy(float) - self.predicted)
        labels = convert(actual, ColumnFormat("category")).cat
        rest = self.model.target.rest or -1
        places = [rest if k is None else k for k in match_labels(labels.categories, classes)]
        own = np.array([*places, -1])[labels.codes.to_numpy()]
        return np.where(own < 0, np.nan, 1 - self.chances[own, np.arange(len(own))])

    def reasons(self, rows: np.ndarray) -> Reasons:
        """The terms that move each of these rows furthest from the baseline."""
        terms = list(dict.fromkeys(t for model, m in self.predictors for t in model.ensemble.terms(m)))
        picks, raises = np.full((REASONS, len(rows)), -1), np.zeros((REASONS, len(rows)), bool)
        for k, (model, m) in enumerate(self.predictors):
            own = np.flatnonzero(self.by[rows] == k)
            for block in (own[first : first + BLOCK_ROWS] for first in range(0, len(own), BLOCK_ROWS)):
                if not (parts := _pushes(model, m, self.x[:, rows[block]])):
                    continue
                unknown = self._unknown(rows[block])
                pushes = np.array(
                    [np.where(unknown[list(t)].any(axis=0), 0, part) for t, part in parts.items()]
                )
                order = np.argsort(-np.abs(pushes), axis=0, kind="stable")[:REASONS]
                largest = np.take_along_axis(pushes, order, axis=0)
                places = np.array([terms.index(term) for term in parts])[order]
                is_said = np.abs(largest) > SLIGHT * np.abs(largest[0])
                picks[: len(order), block] = np.where(is_said, places, -1)
                raises[: len(order), block] = largest > 0
        return Reasons(terms, picks, raises)

    def _unknown(self, rows: np.ndarray) -> np.ndarray:
        """(inputs, rows) values of which training saw nothing, and which are therefore no reason."""
        pairs = zip(self.model.inputs, self.x[:, rows], strict=True)
        return np.array(
            [(np.isnan(x) & (not one.has_missing)) | ((x == UNSEEN) & one.is_category) for one, x in pairs]
        )

    def _of_data(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.by < 0, np.nan, values)


def predict_new(
    model: Model, m: int, encoded: np.ndarray, ranges: Ranges | None, fillers: np.ndarray | None = None
) -> Predictions:
    none = np.zeros(encoded.shape[1], bool)
    by = np.where(none if fillers is None else fillers, -1, 0)
    return Predictions([Predictor(model, m)], encoded, by, none, ranges)


def predict_own(table: pd.DataFrame, at: AtRound) -> Predictions:
    """For the table in hand. Each tested row is predicted by the fold that did not train on it."""
    evidence = at.evidence
    model, data = evidence.model, evidence.data
    by, trained_on = np.zeros(len(table), int), np.zeros(len(table), bool)
    trained_on[data.positions[data.trained]] = True
    predictors = [Predictor(model, at.m)]
    folds = zip(evidence.ensembles, evidence.tests, evidence.fair_rounds, strict=True)
    # A row of counts has cases in every fold, so it is new to none.
    for ensemble, rows, fair in () if data.is_of_counts else folds:
        by[data.positions[rows]], trained_on[data.positions[rows]] = len(predictors), False
        m = min(fair if at.m == evidence.best_round else at.m, len(ensemble.steps))
        predictors.append(Predictor(replace(model, ensemble=ensemble), m))
    # A series' ranges are for dates after its last.
    ranges = None if data.series and data.tests_later_rows else at.ranges
    return Predictions(predictors, encode_table(model.columns, table), by, trained_on, ranges)


def _pushes(model: Model, m: int, x: np.ndarray) -> dict[Term, np.ndarray]:
    """Each term's part of F or, among several classes, of the log-odds of the one in focus."""
    parts = parts_from_baseline(model, m, x)
    if len(model.ensemble.start) == 1:
        return {term: part[0] for term, part in parts.items()}
    f, focus = model.score(x, m), model.focus
    chance = model.family.predict(f)[focus].clip(1e-12, 1 - 1e-12)
    without = {
        term: model.family.predict(f - part)[focus].clip(1e-12, 1 - 1e-12) for term, part in parts.items()
    }
    return {term: logit(chance) - logit(other) for term, other in without.items()}
