"""What all panels of a playing run share: a fixed sample of rows, and how fine each picture may be."""

from collections import Counter
from functools import cached_property

import numpy as np

from gbviz.analysis import history
from gbviz.analysis.effects import growth_from_baseline, leading_terms
from gbviz.analysis.run import Run
from gbviz.boosting.problem import Term
from gbviz.player.serialize import Frames
from gbviz.present.pictures import Picture, picture_of
from gbviz.present.tasks import task_of

BYTES = 19_000_000  # for frames and features; the sentences and run charts take up to 4 MB more
FULL_DETAIL = 9000  # numbers a round
MOST_ROWS = 1_050
FEWEST_ROWS = 50
MOST_EFFECTS = 60
FEWEST_EFFECTS = 2
MOST_SCORES = 20_000_000  # held at once: outputs × rounds × points


class Animation:
    def __init__(self, run: Run, share: float = 1) -> None:
        """`share` is this run's part of the bytes that a dashboard may take."""
        self.run, self.model, self.task = run, run.model, task_of(run.model)
        self.winners, self.chosen = history.winners(run.model)
        inputs, frames = run.data.inputs, run.planned_rounds + 1
        # What one round may cost, in int16s, decides how fine everything else is.
        self.allowance = share * BYTES / (2 * frames) / (1 + len(inputs) / 400)
        self.detail = min(self.allowance / FULL_DETAIL, 1)
        self.points = round(max(self.detail, 0.25) * (400 if len(inputs) == 1 else 96))
        self.most_points = max(MOST_SCORES // (frames * run.problem.outputs), FEWEST_ROWS)
        self._pictures: dict[Term, Picture] = {}

        # Half goes on the rows: their predictions, residuals and learners, and their places along each input.
        places = sum(48 if one.is_date or one.is_category or one.has_missing else 16 for one in inputs)
        size = int(share * BYTES / 2 / (2 * frames * 3 + places))
        size = min(max(size, FEWEST_ROWS), MOST_ROWS, self.most_points)
        sample = np.random.default_rng(0).permutation(len(run.data.trained))[:size]
        self.train, self.held = (sample[run.data.trained[sample] == side] for side in (True, False))
        if not len(self.train):
            self.train = np.flatnonzero(run.data.trained)[:1]
        self.rows = np.concatenate([self.train, self.held])
        self.x, self.y = (part.take(self.rows, axis=1) for part in (run.problem.x, run.problem.y))
        self.actual = self.model.family.observed(self.y)
        self.f = history.scores(self.model.ensemble, self.x)
        self._predicted = self.task.own_predictions(self.model.family.predict(self.f), self.actual)
        self.limits = self.task.limits(self.actual, self._predicted)

    @cached_property
    def predictions(self) -> Frames:
        return Frames(self._predicted, self.limits)

    @cached_property
    def means(self) -> np.ndarray:
        return history.means(self.model.ensemble)

    @cached_property
    def ranked(self) -> list[Term]:
        return leading_terms(self.model)

    @property
    def sample_note(self) -> str:
        everything = len(self.run.data.trained)
        return f" {len(self.rows):,} of {everything:,} rows drawn." if len(self.rows) < everything else ""

    def picture(self, term: Term) -> Picture:
        if term not in self._pictures:
            self._pictures[term] = picture_of(self.run, term, self.points, 2 * self.points)
        return self._pictures[term]

    @cached_property
    def growth(self) -> dict[Term, history.Growth]:
        """For the leading terms, as many as a fifth of the allowance pays for."""
        changes = Counter(term for weak in self.model.ensemble.learners for term in weak.shares())
        room, grids = self.allowance * (self.run.planned_rounds + 1) / 5, dict[Term, np.ndarray]()
        for term in self.ranked[:MOST_EFFECTS]:
            room -= (changes[term] + 1) * self.picture(term).width
            if room < 0 and len(grids) >= FEWEST_EFFECTS:
                break
            grids[term] = self.picture(term).grid
        return history.growth(self.model.ensemble, grids)

    @cached_property
    def effects(self) -> dict[Term, history.Growth]:
        return growth_from_baseline(self.model, self.growth, np.arange(len(self.means)), self.means)
