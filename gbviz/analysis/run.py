"""A fit as the app needs it: resumable, and noting as it goes what only the rounds' rows can tell."""

import copy
import time
import uuid
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gbviz.analysis.regions import Region, Regions
from gbviz.boosting.kernels import weighted_products
from gbviz.boosting.loop import Round
from gbviz.boosting.problem import Term
from gbviz.errors import RowError
from gbviz.examples.toys import Truth
from gbviz.modelling.evidence import Evidence
from gbviz.modelling.training import Training


class Move(NamedTuple):
    """What a round did to the training rows."""

    region: Region | None
    largest: float  # change in any prediction
    rescale: float  # the multiple of h_m that fits g_m best


class Run:
    def __init__(
        self,
        table: pd.DataFrame,
        options: dict[str, Any],
        truth: Truth | None = None,
        file_rows: np.ndarray | None = None,
    ) -> None:
        """`options` are the arguments of `gbviz.fit`. `file_rows` are the table's rows in the file."""
        self.file_rows = np.arange(1, len(table) + 1) if file_rows is None else file_rows
        self.id = uuid.uuid4().hex
        self.table, self.truth = table, truth
        try:
            self.training = Training(table, **options)
        except RowError as error:
            before, row, after = error.args
            raise RowError(before, self.file_rows[row - 1], after) from None
        self.model, self.data, self.problem = self.training.model, self.training.data, self.training.problem
        self.trained = self.training.booster.problem  # the rows that the watched run learns from
        self.moves: list[Move] = []  # rounds 1..M
        self.knots: dict[Term, np.ndarray] = {}  # of the terms that have won
        self.played = self.judged = False
        self.share_judged = 0.0
        self.regions = Regions(self.data.inputs, self.trained)
        self._judging = self.training.judge()
        self._predicted = self.model.family.predict(self.model.ensemble.start_for(len(self.trained.weights)))

    @property
    def evidence(self) -> Evidence | None:
        return self.training.evidence

    @property
    def extent(self) -> tuple[str, int, bool]:
        """Changes whenever there is more of the watched run."""
        return self.id, len(self.moves), self.played

    @property
    def revision(self) -> tuple[object, ...]:
        """Changes whenever there is more to show."""
        return *self.extent, self.judged

    @property
    def planned_rounds(self) -> int:
        """As many as it has or, while it is playing, as many as it is heading for."""
        return len(self.moves) if self.played else self.model.settings.rounds

    def advance(self, seconds: float = np.inf, until: float = np.inf) -> bool:
        """Play the watched run for about this long, or to that round. Returns whether it has ended."""
        deadline = time.monotonic() + seconds
        for played in self.training.rounds():
            self.moves.append(self._move(played))
            is_last = len(self.moves) == self.model.settings.rounds
            if not is_last and (len(self.moves) >= until or time.monotonic() >= deadline):
                return False
        self.played = True
        return True

    def judge(self, seconds: float = np.inf) -> bool:
        """The same for the whole fit, with its folds."""
        if not self.advance(seconds):
            return False
        deadline = time.monotonic() + seconds
        for share in self._judging:
            self.share_judged = share
            if time.monotonic() >= deadline:
                return False
        self.judged = True
        return True

    def abandon(self) -> None:
        """Frees the cores that are playing its folds, if any are left."""
        self._judging.close()

    def snapshot(self) -> Run:
        """The run as it stands, to be read while another thread goes on fitting."""
        if self.judged:
            return self
        still, ensemble = copy.copy(self), self.model.ensemble
        still.moves = self.moves[:]
        m = len(still.moves)
        rounds = replace(
            ensemble,
            steps=ensemble.steps[:m],
            learners=ensemble.learners[:m],
            errors=ensemble.errors[: m + 1],
            stopped=ensemble.stopped if still.played else None,
        )
        if not still.judged:
            still.model = replace(
                self.model, ensemble=rounds, validation_errors=[], validation_spreads=[], picked_round=None
            )
        return still

    def _move(self, played: Round) -> Move:
        before, self._predicted = self._predicted, self.model.family.predict(played.f)
        self.knots[played.weak.term] = played.weak.knots
        along, size = weighted_products(self.trained.weights, played.g, played.h)
        return Move(
            *self.regions.busiest(played.weak, played.g, before, self._predicted), along / (size or 1)
        )

    def true_curve(self, j: int, values: np.ndarray) -> np.ndarray | None:
        """A toy table's true mean along one input, averaged over the others."""
        if self.truth is None or self.model.classes or self.data.inputs[j].is_date or self.data.series:
            return None
        rows = self.table.head(400)
        probes = pd.DataFrame(np.tile(rows.to_numpy(float), (len(values), 1)), columns=rows.columns)
        probes[self.data.inputs[j].name] = np.repeat(values, len(rows))
        return np.asarray(self.truth(probes)).reshape(len(values), -1).mean(axis=1)
