"""A run judged by its folds: the error curve, the best round, and predictions for rows not trained on."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from gbviz.boosting.ensemble import Ensemble
from gbviz.boosting.problem import Problem, Term
from gbviz.boosting.tested import Tested
from gbviz.modelling.bands import half_widths, term_grid
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.findings import Band, Importance, Verdict
from gbviz.modelling.inputs import YEARLY
from gbviz.modelling.members import are_known
from gbviz.modelling.model import Model
from gbviz.modelling.ranges import Ranges

NEIGHBOURS = 0.2  # of a round's number, on either side
SURE = 0.975
SHARED_ROWS = 2**0.5  # folds train on each other's test rows, which can double a mean's variance
IMPORTANCE_ROWS = 4000  # a fold, or as many more as
IMPORTANCE_WORK = 1_000_000  # rows × learners × outputs allows
STRETCHES = 10  # of a series, when the parts of its date are tested


class Evidence:
    """`runs` has one for each of `data.folds`. Without folds, nothing is tested."""

    def __init__(self, model: Model, data: Dataset, problem: Problem, runs: list[Tested]) -> None:
        self.model, self.data, self.problem = model, data, problem
        ensembles = self.ensembles = [run.ensemble for run in runs]
        self.tests = [run.rows for run in runs]
        self.tested = np.concatenate([np.empty(0, int), *self.tests])  # the rows, in the order of every score
        self._sizes = np.array([data.weights[rows].sum() for rows in self.tests])
        self.curves = np.array([run.curve(model.last_round) for run in runs])
        self.errors: list[float] = np.average(self.curves, 0, self._sizes).tolist() if ensembles else []
        several = len(ensembles) > 1
        self.spreads: list[float] = _standard_errors(self.curves).tolist() if several else []
        self.best_round = self._pick(np.arange(len(ensembles))) if ensembles else model.last_round
        # Each fold at the round that the others would pick, so that no row has a say in its own score.
        self.fair_rounds = [
            self._pick(np.delete(np.arange(len(ensembles)), k))
            if several and self.best_round
            else self.best_round
            for k in range(len(ensembles))
        ]

    def at(self, m: int | None) -> AtRound:
        """None is the best round."""
        return AtRound(self, self.best_round if m is None else m)

    def _pick(self, folds: np.ndarray) -> int:
        """The earliest round that these folds cannot tell from their best."""
        least = int(np.average(self.curves[folds], 0, self._sizes[folds]).argmin())
        if len(folds) < 2:
            return least
        curves = _smoothed(self.curves[folds])
        errors = np.average(curves, 0, self._sizes[folds])
        best = int(errors.argmin())
        noise = _standard_errors(curves - curves[:, best, None])
        return min(int(np.argmax(errors <= errors[best] + self.model.family.as_good * noise)), least)


class AtRound:
    """The findings at round m, each worked out when it is first asked for."""

    def __init__(self, evidence: Evidence, m: int) -> None:
        self.evidence, self.m = evidence, m
        self._model, self._data, self._problem = evidence.model, evidence.data, evidence.problem
        self._y, self._weights = (
            self._problem.y.take(evidence.tested, axis=1),
            self._data.weights[evidence.tested],
        )

    @cached_property
    def scores(self) -> np.ndarray:
        """(outputs, tested rows) F, each from a run that did not train on the row.

        At the best round they allow for its having been picked on these same rows.
        """
        evidence = self.evidence
        return self._scores(
            evidence.fair_rounds if self.m == evidence.best_round else [self.m] * len(evidence.tests)
        )

    @cached_property
    def baseline_scores(self) -> np.ndarray:
        """The same for one guess for all."""
        return self._scores([0] * len(self.evidence.tests))

    @cached_property
    def verdict(self) -> Verdict | None:
        if not self.evidence.ensembles:
            return None
        ours, guess = (self._model.family.row_errors(self._y, f) for f in (self.scores, self.baseline_scores))
        base = np.average(guess, weights=self._weights) or 1.0
        gain = 1 - np.average(ours, weights=self._weights) / base
        # The standard error of a ratio, which wild rows move far less than they move either mean.
        rows, departures = self.evidence.tested, ((1 - gain) * guess - ours) / base
        units = self._data.units_in_time(rows)
        _, error, surely = self.mean_and_error(departures, rows, units)
        # A wild row that both miss alike leaves the size of the gain in doubt, but not that there is one.
        surely = min(surely, self.mean_and_error((guess - ours) / base, rows, units)[2])
        pulls = self._pulls(self._y, self.baseline_scores, self.scores)
        return Verdict(float(gain), error, self.m > 0 and self._is_real(gain, error, surely, pulls, rows))

    def _pulls(self, y: np.ndarray, without: np.ndarray, f: np.ndarray) -> np.ndarray:
        """(rows,) how far the residuals of a poorer score point the way that f differs from it."""
        return np.sum(self._model.family.gradient(y, np.ascontiguousarray(without)) * (f - without), axis=0)

    def _is_real(self, fall: float, error: float, surely: float, pulls: np.ndarray, rows: np.ndarray) -> bool:
        """A fall in error alone needs twice the evidence that an A/B test does, so Clark and West's helps.

        A forecast gets no such help, since a trend often points the right way and still overshoots.
        """
        if fall > surely:
            return True
        if self._data.tests_later_rows or not fall > error:
            return False
        mean, _, by_chance = self.mean_and_error(pulls, rows)
        return mean > SHARED_ROWS * by_chance

    @cached_property
    def importance(self) -> Importance | None:
        if not self.evidence.ensembles:
            return None
        return self.importance_of([[j] for j in range(len(self._data.features))])

    def importance_of(self, groups: list[list[int]]) -> Importance:
        """For groups of features that are hidden together, such as near twins."""
        inputs = list(enumerate(self._data.inputs))
        return self._importance([[j for j, one in inputs if one.source in group] for group in groups])

    def importance_of_parts(self, parts: list[int]) -> Importance:
        """For the inputs that are parts of dates.

        Trend and seasons are fitted to meet the newest rows together, so even a false season is missed
        when it is hidden. It is held at its newest level instead, and must foresee what comes after.
        """
        data = self._data
        date = data.series.date if data.series and data.tests_later_rows else None
        held = [data.inputs[j].source == date and data.inputs[j].part in YEARLY for j in parts]
        return self._importance([[j] for j in parts], STRETCHES, held)

    def _importance(
        self, hidden: list[Collection[int]], stretches: int | None = None, held: Sequence[bool] = ()
    ) -> Importance:
        family = self._model.family
        passes = max(len(self._model.ensemble.merged(self.m)), len(hidden)) * self._problem.outputs
        most = max(IMPORTANCE_ROWS, IMPORTANCE_WORK // passes)
        samples = [rows[:: len(rows) // most + 1] for rows in self.evidence.tests]
        rises, pulls = [], []
        for ensemble, fold, rows in zip(self.evidence.ensembles, self._data.folds, samples, strict=True):
            x, y = (part.take(rows, axis=1) for part in (self._problem.x, self._problem.y))
            f, changes = ensemble.score(x, self.m), ensemble.changes_without(x, self.m, hidden)
            if any(held):
                newest = ensemble.changes_without(
                    self._problem.x[:, self._data.newest(fold.train)], self.m, hidden
                )
                changes = (
                    change - before.mean(axis=1, keepdims=True) if is_held else change
                    for change, before, is_held in zip(changes, newest, held, strict=True)
                )
            told, poorer = family.row_errors(y, f), (f + change for change in changes)
            both = np.array([(family.row_errors(y, own) - told, self._pulls(y, own, f)) for own in poorer])
            rises.append(both[:, 0])
            pulls.append(both[:, 1])
        base, rows = self.evidence.errors[0] or 1, np.concatenate(samples)
        units = self._data.units_in_time(rows, stretches) if stretches else None
        means, errors, surely = np.array(
            [self.mean_and_error(own / base, rows, units) for own in np.hstack(rises)]
        ).T
        tests = zip(means, errors, surely, np.hstack(pulls), strict=True)
        return Importance(means, errors, np.array([self._is_real(*test, rows) for test in tests]))

    def mean_and_error(
        self, values: np.ndarray, rows: np.ndarray, units: np.ndarray | None = None
    ) -> tuple[float, float, float]:
        """The weighted mean of a value for each row, its standard error, and what chance could give.

        The rows of one unit count as one observation.
        """
        shares = self._data.weights[rows] / self._data.weights[rows].sum()
        units = np.unique(self._data.units[rows] if units is None else units, return_inverse=True)[1]
        mean, freedom = float(values @ shares), max(int(units.max()), 1)
        error = float(np.sqrt(np.sum(np.bincount(units, shares * (values - mean)) ** 2) * (1 + 1 / freedom)))
        return mean, error, float(stdtrit(freedom, SURE)) * error + 1e-12 if units.max() else np.inf

    @cached_property
    def ranges(self) -> Ranges | None:
        family, data, evidence = self._model.family, self._data, self.evidence
        if family.for_classes or not evidence.ensembles:
            return None
        if not (data.series and data.tests_later_rows):
            return self.ranges_from(family.predict(self.scores)[0], evidence.tested)
        # A fold can be judged on all later rows, not only its own, which shows how misses grow with time.
        stamps, forecasts = data.encoded[data.series.date], []
        for ensemble, fold in zip(evidence.ensembles, data.folds, strict=True):
            ahead = stamps - np.nanmax(stamps[fold.train])
            is_known = fold.test | are_known(fold, data.members)
            rows = np.flatnonzero(is_known & (ahead > 0) & (ahead <= 2 * np.nanmax(ahead[fold.test])))
            predicted = family.predict(ensemble.score(self._problem.x[:, rows], self.m))[0]
            forecasts.append([predicted, self._problem.y[0, rows], data.weights[rows], ahead[rows]])
        predicted, actual, weights, ahead = np.hstack(forecasts)
        last = data.features[data.series.date].high
        return Ranges.learn_ahead(
            predicted, actual, weights, family.multiplies, data.bounds, ahead, data.series.date, last
        )

    def ranges_from(self, predicted: np.ndarray, rows: np.ndarray) -> Ranges:
        data, actual = self._data, self._problem.y[0, rows]
        features = data.encoded[:, rows], [len(one.levels) for one in data.features]
        return Ranges.learn(
            predicted, actual, data.weights[rows], self._model.family.multiplies, data.bounds, *features
        )

    @cached_property
    def bands(self) -> dict[Term, Band]:
        singles = [(j,) for j in range(len(self._data.inputs))]
        terms = dict.fromkeys([*singles, *self._model.ensemble.terms(self.m)])
        grids = {term: term_grid(self._data.inputs, term, self._problem.x) for term in terms}
        return {
            term: Band(grids[term], widths[self._model.focus])
            for term, widths in self.half_widths(grids).items()
        }

    def half_widths(
        self,
        grids: dict[Term, np.ndarray],
        effects: Callable[[Ensemble], dict[Term, np.ndarray]] | None = None,
    ) -> dict[Term, np.ndarray]:
        """(outputs, points) for the band around each term's effect, on a grid of (its inputs, points).

        `effects` gives what is drawn, if that is more than each term's own effect.
        """
        data, family = self._data, self._model.family
        if self.evidence.ensembles:
            noise = family.score_noise(self._y, self.scores, self._weights)
        else:
            noise = family.score_noise(
                self._problem.y, self._model.ensemble.score(data.x, self.m), data.weights
            )
        # Folds that nest in time share their rows unevenly, so their differences are no jackknife.
        folds = [] if data.tests_later_rows else self.evidence.ensembles
        by_fold = [effects(fold) if effects else fold.effects(grids, self.m) for fold in folds]
        return half_widths(grids, by_fold, data, noise, family.most_doubt)

    def _scores(self, rounds: list[int]) -> np.ndarray:
        folds = zip(self.evidence.ensembles, self.evidence.tests, rounds, strict=True)
        scores = [ensemble.score(self._problem.x[:, rows], m) for ensemble, rows, m in folds]
        return np.hstack([np.empty((self._problem.outputs, 0)), *scores])


def _smoothed(curves: np.ndarray) -> np.ndarray:
    """Each round's error averaged with its neighbours', so that luck does not decide between them."""
    m, last = np.arange(curves.shape[1]), curves.shape[1] - 1
    reach = np.minimum(NEIGHBOURS * m, last - m).astype(int)
    totals = np.pad(np.cumsum(curves, axis=1), ((0, 0), (1, 0)))
    return (totals[:, m + reach + 1] - totals[:, m - reach]) / (2 * reach + 1)


def _standard_errors(by_fold: np.ndarray) -> np.ndarray:
    return by_fold.std(axis=0, ddof=1) / len(by_fold) ** 0.5
