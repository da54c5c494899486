"""What drives a run's predictions at one round: which features and terms, how, and what the data says."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.contrasts import Column, Contrast, PairContrast, contrast, pair_contrast
from gbviz.analysis.effects import error_removed
from gbviz.analysis.trials import gap_between_arms
from gbviz.analysis.twins import smoother, twin_groups
from gbviz.boosting.ensemble import Ensemble
from gbviz.boosting.problem import Term
from gbviz.modelling.bands import rows_near

SAMPLED_CELLS = 2000  # rows × outputs over which an effect is averaged
LUCKY_FEATURES = 0.25  # how many useless ones may be expected to pass as real, at most
WORTH_SAYING = 0.1  # of the strongest term's effect
PAIR_WORTH = 0.6  # a pair takes longer to say
STRONG_PAIR = 0.5  # of the effect of one of its inputs
IN_FOCUS = 2  # how much larger another class's effect must be for a finding to speak of that class
LARGE_RISE = 0.5  # of the model's own error
MOST_VALUES = 2000  # of an input, at which its effect is worked out for a finding
MOST_FINDINGS = 5
MOST_PAIRS = 2  # among the findings
MAIN_PAIRS = 3


class Driver(NamedTuple):
    features: list[int]  # one, or near twins
    importance: float
    standard_error: float  # NaN if nothing was tested
    is_real: bool


class Finding(NamedTuple):
    term: Term
    output: int
    contrast: Contrast | PairContrast


class Effect(NamedTuple):
    """(outputs asked for, points) the mean prediction if every row had a point's values, and its band."""

    level: np.ndarray
    low: np.ndarray
    high: np.ndarray
    rows: np.ndarray  # (points,) how many are near


class Drivers:
    def __init__(self, assessment: Assessment) -> None:
        self.assessment, self.m = assessment, assessment.m
        self.run, self.model, self.data = assessment.run, assessment.model, assessment.data
        trained = np.flatnonzero(self.data.trained)
        most = max(SAMPLED_CELLS // len(assessment.base), 300)
        sample = np.random.default_rng(0).permutation(trained)[:most]
        self._x, self._shares = (
            self.data.x[:, sample],
            self.data.weights[sample] / self.data.weights[sample].sum(),
        )
        self._parts = self.model.ensemble.contributions(self._x, self.m)
        self._f = self.model.score(self._x, self.m)
        self.average = self.model.family.predict(self._f) @ self._shares  # (outputs,) of the predictions

    @cached_property
    def ranked(self) -> list[Driver]:
        """By importance. With no rows to test on, that is the training error that each has removed."""
        groups = twin_groups(self.data)
        if self.assessment.is_tested:
            found = self.assessment.at.importance_of(groups)
            # Among many features some would pass by luck, so the bar rises with their number.
            stands_out = found.rises > ndtri(1 - LUCKY_FEATURES / len(groups)) * found.standard_errors
            date = self.data.series.date if self.data.series else None
            has_peak = self._is_large(found.rises) & np.array([date in group for group in groups])
            matters = found.real & stands_out | has_peak | (len(groups) == 1)
            real = matters & (not self.assessment.lacks_skill)
            drivers = map(Driver, groups, found.rises, found.standard_errors, real, strict=True)
        else:
            shares = np.zeros(len(self.data.features))
            for term, removed in error_removed(self.model, np.array([self.m])).items():
                np.add.at(shares, self.sources(term), removed[0] / len(term))
            totals = [shares[group].sum() for group in groups]
            drivers = map(
                Driver, groups, totals, np.full(len(groups), np.nan), np.array(totals) > 0, strict=True
            )
        return sorted(drivers, key=lambda driver: (not driver.is_real, -driver.importance))

    @cached_property
    def _rank_of(self) -> dict[int, int]:
        return {j: rank for rank, driver in enumerate(self.ranked) for j in driver.features}

    def sources(self, term: Term) -> list[int]:
        return [self.data.inputs[j].source for j in term]

    def twins_of(self, feature: int) -> list[int]:
        return [j for j in self.driver_of(feature).features if j != feature]

    def driver_of(self, feature: int) -> Driver:
        return self.ranked[self._rank_of[feature]]

    def moving_with(self, term: Term) -> list[Term]:
        """The twins that an effect is shown together with. The model may split the credit in any way."""
        if len(term) > 1 or self.data.inputs[term[0]].part:
            return []
        twins = self.twins_of(self.sources(term)[0])
        return [(k,) for k, one in enumerate(self.data.inputs) if one.source in twins and not one.part]

    def strength(self, term: Term) -> float:
        """The root mean square of its part of F, with that of its twins."""
        parts = [self._parts[one] for one in (term, *self.moving_with(term)) if one in self._parts]
        return float((np.sum(parts, axis=0) ** 2 @ self._shares).sum() ** 0.5) if parts else 0.0

    def is_real(self, term: Term) -> bool:
        are_real = all(self.driver_of(j).is_real for j in self.sources(term))
        return self.strength(term) > 0 and are_real and self._doubtful_parts.isdisjoint(term)

    @cached_property
    def _doubtful_parts(self) -> set[int]:
        """A date may be real for its trend alone, while its seasons only follow the noise."""
        parts = [
            j for j, one in enumerate(self.data.inputs) if one.part and self.driver_of(one.source).is_real
        ]
        if len(parts) < 2 or not self.assessment.is_tested:
            return set()
        found = self.assessment.at.importance_of_parts(parts)
        return set(np.array(parts)[~(found.real | self._is_large(found.rises))].tolist())

    def _is_large(self, rises: np.ndarray) -> np.ndarray:
        """A peak at Christmas falls in few of the tested rows, so it can only pass by its size."""
        errors = self.model.validation_errors
        return rises * errors[0] > LARGE_RISE * errors[self.m]

    @cached_property
    def terms(self) -> list[Term]:
        """Every input and every pair in use, by importance. A pair follows the later of its features."""
        terms = dict.fromkeys([*((j,) for j in range(len(self.data.inputs))), *self._parts])
        return sorted(
            terms,
            key=lambda term: (max(map(self._rank_of.__getitem__, self.sources(term))), -self.strength(term)),
        )

    @cached_property
    def main_terms(self) -> list[Term]:
        """The real ones, less the slighter pairs and all but the first of twins."""
        real = [term for term in self.terms if self.is_real(term)]
        real = [term for k, term in enumerate(real) if not set(self.moving_with(term)) & set(real[:k])]
        real.sort(key=lambda term: -self.strength(term))
        pairs = [
            term
            for term in real
            if len(term) > 1 and self.strength(term) >= WORTH_SAYING * self.strength(real[0])
        ]
        return [
            term for term in self.terms if term in real and (len(term) == 1 or term in pairs[:MAIN_PAIRS])
        ]

    @cached_property
    def findings(self) -> list[Finding]:
        """For the strongest real terms, in the order of `terms`."""
        worth = {term: self.strength(term) * PAIR_WORTH ** (len(term) - 1) for term in self.main_terms}
        found: list[Finding] = []
        for term in sorted(worth, key=lambda term: -worth[term])[: 3 * MOST_FINDINGS]:
            has_room = len(found) < MOST_FINDINGS and (
                len(term) == 1 or sum(len(one.term) - 1 for one in found) < MOST_PAIRS
            )
            if (
                has_room
                and worth[term] >= WORTH_SAYING * max(worth.values())
                and (one := self._finding(term))
            ):
                found.append(one)
        return sorted(found, key=lambda finding: self.terms.index(finding.term))

    @cached_property
    def plain_gap(self) -> Contrast | None:
        """Where nothing predicts, the arms of a trial may still differ by more than chance."""
        return None if any(driver.is_real for driver in self.ranked) else gap_between_arms(self.run)

    def _finding(self, term: Term) -> Finding | None:
        x, inputs = self.run.trained.x[list(term)], [self.data.inputs[j] for j in term]
        effect = np.sum([self._on_all_rows(one) for one in (term, *self.moving_with(term))], axis=0)
        sizes = effect.std(axis=1)
        output = int(np.where(np.arange(len(sizes)) == self.model.focus, IN_FOCUS * sizes, sizes).argmax())
        y = self.model.family.observed(self.run.trained.y)[output]
        columns = {
            j: Column(j, values, not one.is_category, not one.is_date)
            for j, values, one in zip(term, x, inputs, strict=True)
        }
        found: Contrast | PairContrast | None
        if len(term) == 1:
            found = contrast(columns[term[0]], effect[output], y, self.run.trained.weights)
            if found and not found.is_clear and self._strong_pairs(term):
                return None  # it goes one way here and another there, which the pair's finding says
        else:
            first, second = self.read_as(term)
            found = pair_contrast(
                columns[first], columns[second], effect[output], y, self.run.trained.weights
            )
        return found and Finding(term, output, found)

    def _on_all_rows(self, term: Term) -> np.ndarray:
        """(outputs, training rows) an effect. Close values share one, since many trees are slow to ask."""
        x, ensemble = self.run.trained.x[list(term)], self.model.ensemble
        if len(term) > 1:
            return ensemble.effects({term: x}, self.m)[term]
        values, places = np.unique(x[0], return_inverse=True)
        stride = 1 if self.data.inputs[term[0]].is_category else len(values) // MOST_VALUES + 1
        points = np.append(values[::stride], np.nan)
        places = np.where(np.isnan(x[0]), -1, places // stride)
        return ensemble.effects({term: points[None]}, self.m)[term][:, places]

    def read_as(self, pair: Term) -> Term:
        """The input to read a pair along, then the one whose few values each get a curve."""

        def detail(j: int) -> tuple[bool, int]:
            values = len(np.unique(self._x[j]))
            return not self.data.inputs[j].is_category and values > 2, values

        return tuple(sorted(pair, key=detail, reverse=True))

    def effect(self, term: Term, grid: np.ndarray, outputs: list[int]) -> Effect:
        """`grid` is (the term's inputs, points). A pair comes with its two features' own effects."""
        grids = {term: grid} | {(j,): grid[[k]] for k, j in enumerate(term)}
        twins = {part: [one for one in self.moving_with(part) if one not in grids] for part in grids}
        at_rows = {one: self._x[list(one)] for part in grids for one in (part, *twins[part])}
        smoothers = {
            part: smoother(self._x[part[0]], grids[part][0], self.data.inputs[part[0]].is_category)
            for part in grids
            if twins[part]
        }

        def effects(ensemble: Ensemble) -> dict[Term, np.ndarray]:
            found = ensemble.effects(grids, self.m)
            for part, weights in smoothers.items():
                for theirs in ensemble.effects({one: at_rows[one] for one in twins[part]}, self.m).values():
                    found[part] += theirs @ weights.T
            return found

        total = sum(effects(self.model.ensemble).values())
        rest = self._f - sum(self.model.ensemble.effects(at_rows, self.m).values())
        width = np.sqrt(sum(half**2 for half in self.assessment.at.half_widths(grids, effects).values()))

        spreads = self._spreads(term, grid)

        def averaged(change: np.ndarray) -> np.ndarray:
            scores = (rest + at[:, None] + spread for at, spread in zip(change.T, spreads, strict=True))
            return np.array([self.model.family.predict(f) @ self._shares for f in scores]).T

        # Moving every class's score at once would cancel, so each is moved alone.
        level, alone = averaged(np.asarray(total))[outputs], np.eye(len(rest))[:, :, None]
        low, high = (
            np.array([averaged(total + side * width * alone[k])[k] for k in outputs]) for side in (-1, 1)
        )
        return Effect(level, low, high, rows_near(self.data, term, grid) * self._rows_a_weight)

    def _spreads(self, term: Term, grid: np.ndarray) -> np.ndarray:
        """(points, outputs, rows) how an input's strong pairs would part the rows at each of its values.

        That leaves the mean of F as it is, but not a mean of amounts: a large shop that halves takes
        more away than a small one that doubles adds.
        """
        points, spreads = grid.shape[1], np.zeros((grid.shape[1], 1, 1))
        if not self.model.family.multiplies or self.model.settings.learner == "tree":  # too slow to ask
            return spreads
        for pair in self._strong_pairs(term):
            at = np.tile(self._x[list(pair)], points)
            at[pair.index(term[0])] = np.repeat(grid[0], len(self._shares))
            own = self.model.ensemble.effects({pair: at}, self.m)[pair].reshape(points, 1, -1)
            spreads = spreads + own - (own @ self._shares)[..., None] - self._parts[pair]
        return spreads

    def _strong_pairs(self, term: Term) -> list[Term]:
        pairs = [pair for pair in self._parts if len(pair) > len(term) and term[0] in pair]
        return [pair for pair in pairs if self.strength(pair) > STRONG_PAIR * self.strength(term)]

    @property
    def _rows_a_weight(self) -> float:
        return len(self.data.weights) / self.data.weights.sum()
