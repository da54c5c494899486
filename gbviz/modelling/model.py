"""A fitted model: r_0, and every round's step and learner."""

import os
from dataclasses import dataclass, field
from itertools import groupby
from numbers import Integral

import numpy as np
import pandas as pd

from gbviz.boosting.learners.base import Rows, Weak
from gbviz.boosting.losses import Loss
from gbviz.boosting.settings import Settings
from gbviz.errors import InputError
from gbviz.modelling.features import Feature, encode_table
from gbviz.modelling.target import Target
from gbviz.tables.formats import ColumnFormat

BLOCK_ROWS = 32_768  # rows scored at once, so that they stay in the processor's cache


@dataclass(eq=False, repr=False)
class Model:
    target: Target
    columns: tuple[Feature, ...]
    settings: Settings
    loss: Loss
    start: float  # r_0
    steps: list[float] = field(default_factory=list)  # rounds 1..M
    learners: list[Weak] = field(default_factory=list)
    train_errors: list[float] = field(default_factory=list)  # rounds 0..M
    validation_errors: list[float] = field(default_factory=list)  # empty when nothing is held out
    stopped: str | None = None  # why there are fewer rounds than were asked for

    def __repr__(self) -> str:
        early = f"; stopped because {self.stopped}" if self.stopped else ""
        return f"<gbviz.Model: {self.target.prediction_name}, {self.last_round} rounds{early}>"

    @property
    def features(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def positive(self) -> str | None:
        return self.target.positive

    @property
    def formats(self) -> dict[str, ColumnFormat]:
        """For `read_table`, to read new rows as the training rows were read."""
        return {column.name: column.format for column in self.columns}

    @property
    def last_round(self) -> int:
        return len(self.steps)

    @property
    def best_round(self) -> int:
        return int(np.argmin(self.validation_errors)) if self.validation_errors else self.last_round

    @property
    def history(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "feature": [None, *(self.columns[weak.feature].name for weak in self.learners)],
                "step": [np.nan, *self.steps],
                "train_error": self.train_errors,
                "validation_error": self.validation_errors or np.nan,
            }
        ).rename_axis("round")

    def raw_score(self, table: pd.DataFrame, round: int | None = None) -> np.ndarray:
        """(rows,) F_m."""
        return self.score(encode_table(self.columns, table), round)

    def predict(self, table: pd.DataFrame, round: int | None = None) -> np.ndarray:
        """(rows,) in the target's units, or the probability of the positive class."""
        return self.loss.predict(self.raw_score(table, round))

    def score(self, x: np.ndarray, round: int | None = None) -> np.ndarray:
        """(rows,) F_m for encoded rows x of shape (features, rows)."""
        terms = self.terms(round)
        f = np.full(x.shape[1], self.start)
        for first in range(0, len(f), BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            rows = Rows(np.ascontiguousarray(x[:, block]))
            for weight, weak in terms:
                f[block] += weight * weak.values(rows)
        return f

    def terms(self, round: int | None = None) -> list[tuple[float, Weak]]:
        """F_m - r_0 as a weighted sum of as few learners as possible."""
        m = self.best_round if round is None else round
        if isinstance(m, bool) or not isinstance(m, Integral) or not 0 <= m <= self.last_round:
            raise InputError(f"There is no round {m!r}. Use a whole number from 0 to {self.last_round}.")
        terms = sorted(zip(self.steps[:m], self.learners, strict=False), key=lambda term: term[1].feature)
        groups = (list(group) for _, group in groupby(terms, key=lambda term: term[1].feature))
        return [term for group in groups for term in group[0][1].merge(group)]

    def save(self, path: str | os.PathLike[str]) -> None:
        from gbviz.modelling.model_file import save  # that module needs this class

        save(self, path)
