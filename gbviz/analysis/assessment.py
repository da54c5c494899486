"""How good a judged run is at one round. Each part is worked out when it is first asked for."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gbviz.analysis.measures import Measure, mean
from gbviz.analysis.run import Run

RESAMPLES = 200
MOST_RESAMPLED_ROWS = 5000
LIKELY = 0.9  # how often an interval that is called likely should hold
RANGE_COVERAGE = 0.8


class Score(NamedTuple):
    value: float
    low: float
    high: float
    guess: float  # the same measure of one guess for all


class Gain(NamedTuple):
    """The share of an error that is saved, and its likely range."""

    share: float
    low: float
    high: float


class Assessment:
    """On rows that were not trained on or, if there are none, on the training rows."""

    def __init__(self, run: Run, m: int) -> None:
        assert run.evidence
        self.run, self.m, self.model, self.data = run, m, run.model, run.data
        self.at = run.evidence.at(m)
        self.is_tested = bool(len(run.evidence.tested))
        self.rows = run.evidence.tested if self.is_tested else np.arange(len(run.data.weights))
        self.weights = run.data.weights[self.rows]
        self.actual = self.model.family.observed(run.problem.y[:, self.rows])  # (outputs, rows)
        self.base = self.model.family.predict(self.model.ensemble.start)  # (outputs,) the guess of round 0

    @property
    def lacks_skill(self) -> bool:
        return self.at.verdict is not None and not self.at.verdict.beats_baseline

    @cached_property
    def predicted(self) -> np.ndarray:
        if self.m == 0:
            return self.guess
        return self.model.family.predict(
            self.at.scores if self.is_tested else self.model.score(self.data.x, self.m)
        )

    @cached_property
    def guess(self) -> np.ndarray:
        # Folds guess a little differently, which would seem to rank the rows. For later rows or new groups
        # that difference is a real part of the error.
        if self.data.tests_later_rows or (self.data.grouped_by and self.is_tested):
            return self.model.family.predict(self.at.baseline_scores)
        return np.repeat(self.base[:, None], len(self.rows), axis=1)

    def value(self, measure: Measure) -> tuple[float, float]:
        """For the model, and for one guess."""
        return measure(self.actual, self.predicted, self.weights), measure(
            self.actual, self.guess, self.weights
        )

    def score(self, measure: Measure) -> Score:
        value, guess = self.value(measure)
        below, above = self._reach(measure, self.actual, self.predicted)
        return Score(value, value + below, value + above, guess)

    def gain(self, ours: np.ndarray, theirs: np.ndarray) -> Gain:
        """Of one error over another, each (rows,). Rows where theirs is NaN are left out."""

        def share(ours: np.ndarray, theirs: np.ndarray, weights: np.ndarray) -> float:
            total = theirs @ weights
            return float(1 - ours @ weights / total) if total > 0 else np.nan

        errors = [np.where(np.isnan(theirs), 0, one) for one in (ours, theirs)]
        value, (below, above) = share(errors[0], errors[1], self.weights), self._reach(share, *errors)
        return Gain(value, value + below, min(value + above, 1))

    @property
    def loss_saved(self) -> Gain:
        """Over one guess for all."""
        found = self.at.verdict
        assert found
        reach = float(ndtri((1 + LIKELY) / 2)) * found.standard_error
        return Gain(found.gain, max(found.gain - reach, 0), min(found.gain + reach, 1))

    def misses_saved(self, rival: np.ndarray) -> Gain:
        """By how much the average miss is smaller than that of other predictions, which are (rows,)."""
        return self.gain(np.abs(self.actual - self.predicted)[0], np.abs(self.actual[0] - rival))

    def _reach(self, measure: Measure, *arrays: np.ndarray) -> np.ndarray:
        """How far a measure strays down and up in a bootstrap that draws the rows of one unit together."""
        sample, counts = self._resamples
        (first, second), weights = (one[..., sample] for one in arrays), self.weights[sample]
        draws = np.array([measure(first, second, weights * times) for times in counts])
        draws = draws[np.isfinite(draws)] - measure(first, second, weights)
        if len(draws) < RESAMPLES / 2:
            return np.full(2, np.nan)
        return (
            np.quantile(draws, [(1 - LIKELY) / 2, (1 + LIKELY) / 2]) * (len(sample) / len(self.rows)) ** 0.5
        )

    @cached_property
    def _resamples(self) -> tuple[np.ndarray, np.ndarray]:
        """Some of the rows, and (resamples, those rows) how often each is drawn."""
        random = np.random.default_rng(0)
        units = np.unique(self.data.units_in_time(self.rows), return_inverse=True)[1]
        kept = max(int((units.max() + 1) * MOST_RESAMPLED_ROWS / len(units)), 50)
        units = random.permutation(units.max() + 1)[units]
        sample = np.flatnonzero(units < kept)
        count = units[sample].max() + 1
        draws = random.multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(np.int8)
        return sample, draws[:, units[sample]]

    @cached_property
    def range_held(self) -> float | None:
        """How often the likely range held, for each half of the rows by a range learnt on the other half."""
        ranges, predicted, actual = self.at.ranges, self.predicted[0], self.actual[0]
        if ranges is None or len(actual) < 20:
            return None
        encoded = self.data.encoded[:, self.rows]
        if ranges.widening:  # it was learnt from forecasts, at their own distances ahead
            assert self.run.evidence
            date, last, _ = ranges.widening
            origins = [np.nanmax(self.data.encoded[date, fold.train]) for fold in self.data.folds]
            encoded[date] += last - np.repeat(origins, [len(rows) for rows in self.run.evidence.tests])
            low, high = ranges.around(predicted, encoded, RANGE_COVERAGE)
            return mean((low <= actual) & (actual <= high), self.weights)
        held, first = np.empty(len(actual)), np.arange(len(actual)) < len(actual) / 2
        for half in (first, ~first):
            learnt = self.at.ranges_from(predicted[~half], self.rows[~half])
            low, high = learnt.around(predicted[half], encoded[:, half], RANGE_COVERAGE)
            held[half] = (low <= actual[half]) & (actual[half] <= high)
        return mean(held, self.weights)

    @cached_property
    def last_year(self) -> np.ndarray | None:
        """(rows,) each series' own value a year before, or NaN. None unless most rows have one."""
        series = self.data.series
        if series is None or not self.data.tests_later_rows:
            return None
        stamps, keys = self.data.encoded[series.date], self.data.encoded[list(series.keys)]
        known = pd.Series(self.run.problem.y[0], pd.MultiIndex.from_arrays([stamps, *keys]))
        wanted = pd.MultiIndex.from_arrays([series.year_before(stamps[self.rows]), *keys[:, self.rows]])
        values = known[~known.index.duplicated()].reindex(wanted).to_numpy()
        return values if np.isfinite(values).mean() > 0.5 else None

    def beside_last_year(self, measure: Measure) -> tuple[float, float, int]:
        """For the model and for last year's values, on the rows that have one, and how many those are."""
        assert self.last_year is not None
        known = np.isfinite(self.last_year)
        actual, weights = self.actual[:, known], self.weights[known]
        ours, theirs = (
            measure(actual, one[:, known], weights) for one in (self.predicted, self.last_year[None])
        )
        return ours, theirs, int(known.sum())
