"""Predicting a number."""

from functools import partial
from typing import Any

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.assessment import Assessment, Gain
from gbviz.analysis.predictions import COVERAGE, Predictions
from gbviz.boosting.problem import weighted_quantile
from gbviz.present import scores
from gbviz.present.effect_scales import Change, EffectScale, PercentChange
from gbviz.present.panels import Panel
from gbviz.present.ranges import over_rounds, union, window
from gbviz.present.tasks.task import Agreement, PredictionColumn, Shading, Task, Yardstick
from gbviz.present.theme import Limits, axis, guide, two_colour_dots, two_colour_map
from gbviz.present.ticks import number_axis, ratio_axis
from gbviz.present.words import in_unit, number, percent, score, signed, told_apart
from gbviz.tables.periods import are_years, is_named_as_year

LOW, HIGH = (f"{end} of {COVERAGE:.0%} range" for end in ("Low", "High"))
ENDINGS = {"1": "st", "2": "nd", "3": "rd"}


class Number(Task):
    lists_misses = True
    can_be_forecast = True
    can_be_set_beside_last_year = True

    @property
    def question(self) -> str:
        return self.target.name

    @property
    def subject(self) -> str:
        return self.name

    def amount(self, value: float, digits: int = 3) -> str:
        return in_unit((number if self.is_year else _grouped)(value, digits), self.unit)

    @property
    def is_year(self) -> bool:
        return is_named_as_year(self.target.name) and are_years(self.base.round())

    @property
    def unit_of_change(self) -> str:
        """A change of 2% would read as a share of the value."""
        return "points" if self.unit == "%" else self.unit

    def miss(self, size: float, digits: int = 3) -> str:
        return in_unit(_grouped(size, digits), self.unit_of_change)

    def step(self, before: float, after: float) -> str:
        return f"{'+' if after > before else ''}{self.miss(after - before)}"

    def observed(self, output: int, value: str) -> str:
        return f"{self.name} averages {value}"

    def change(self, size: float, digits: int = 2) -> str:
        return in_unit(number(size, digits), "percentage points" if self.unit == "%" else self.unit)

    def first_guess(self, predictions: np.ndarray) -> str:
        return f"{self.subject} is {self.amount(predictions[0])}"

    def correction(self, output: int, where: str, raised: bool) -> str:
        wrong, verb = ("low", "raised") if raised else ("high", "lowered")
        return f"was guessing too {wrong} {where}, so it {verb} those predictions"

    def negligible(self, actual: np.ndarray) -> float:
        usual = np.ptp(np.quantile(actual[0, :: actual.size // 20_000 + 1], [0.1, 0.9])) or np.ptp(actual)
        return float(10 ** np.floor(np.log10(max(usual, 1e-290) / 1000)))

    def yardsticks(self, threshold: float) -> list[Yardstick]:
        typical = "Typical miss, large ones counting more"
        return [
            Yardstick("MAE", "Average miss", measures.mean_absolute, self.miss),
            Yardstick("RMSE", typical, measures.root_mean_square, self.miss),
            Yardstick("R²", "Share of the variation explained", measures.r_squared, score),
        ]

    def headline(self, result: Assessment) -> tuple[str, Gain]:
        """A fall in a squared error would flatter."""
        saved = result.misses_saved(result.guess[0])
        return (
            ("Average miss", saved)
            if saved.low > 0 and _beats_the_median(result)
            else super().headline(result)
        )

    def in_practice(self, result: Assessment, threshold: float) -> str:
        if not _beats_the_median(result):
            actual, weights = result.actual[0], result.weights
            usual = measures.mean(actual, weights)
            top = measures.mean_of_highest(actual, result.predicted[0], weights, 0.1)
            high, usual_text = told_apart(self.amount, top, usual)
            return (
                f"The tenth of rows that it rates highest average {high}, against {usual_text} for all rows."
            )
        ours, guess = told_apart(self.miss, *result.value(measures.mean_absolute))
        return f"It misses by {ours} on average, against {guess}."

    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        if aggregated:
            return [scores.grouped_agreement_panel(result)]
        if result.data.series and result.data.tests_later_rows:
            return [scores.forecasts_panel(result), scores.agreement_panel(result)]
        return [scores.agreement_panel(result)]

    @property
    def own_scale(self) -> EffectScale:
        return EffectScale(float(self.base[0]), self.unit)

    @property
    def shared_scale(self) -> EffectScale:
        return Change(0.0, self.unit_of_change)

    @property
    def effects_legend(self) -> str:
        # Under other losses the guess of round 0 is not the average.
        is_average = self.model.family.linear_residuals
        middle = f"baseline of {self.amount(self.base[0])}" if is_average else "average"
        return f"how far predicted {self.name} moves from its {middle}"

    @property
    def effects_note(self) -> str:
        return f"What each adds to {self.target.name}."

    def effect_text(self, effect: float) -> str:
        return in_unit(signed(effect), self.unit_of_change)

    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return number_axis(title, limits)

    def columns(self, predictions: Predictions, m: int) -> list[PredictionColumn]:
        unit = f" in {self.unit}" if self.unit and self.name == self.target.name else ""  # the cells had it
        names = f"{self.prediction_name}{unit} (round {m})", LOW, HIGH
        values = predictions.predicted, *(predictions.bounds or ())
        parts = zip(names, ("Predicted", "Likely from", "Likely to"), values, strict=False)
        return [PredictionColumn(*part, "number") for part in parts]

    def limits(self, actual: np.ndarray, predicted: np.ndarray) -> Limits:
        return union(window(actual[0]), over_rounds(predicted))

    def prediction_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return number_axis(title, limits, zeroline=False)

    @property
    def fit_title(self) -> str:
        return self.target.name

    def heights(self, actual: np.ndarray) -> np.ndarray:
        return actual[0]

    def agreement(self, actual: np.ndarray, limits: Limits) -> Agreement:
        x = axis(f"Actual {self.target.name}", window(actual[0]), zeroline=False)
        note = "The closer to the dashed line, the better the prediction."
        return Agreement(actual[0], x, "Predicted", guide(list(limits), list(limits), "Perfect"), note, "x+y")

    def shading(self, predicted: np.ndarray, actual: np.ndarray) -> Shading:
        limits = window(actual[0])
        heatmap = two_colour_map(limits) | {"hovertemplate": "Predicted %{z:.4~g}<extra></extra>"}
        marker = two_colour_dots(actual[0], limits, bar="")
        return Shading(predicted[0], heatmap, marker, f"blue is a high {self.subject}")


class Amount(Number):
    """F is the prediction's logarithm, so effects multiply."""

    @property
    def score_note(self) -> str:
        return f"F is the {self.model.family.score_name}."

    def step(self, before: float, after: float) -> str:
        return f"{super().step(before, after)} ({signed(100 * (after / before - 1), 2)}%)" if before else ""

    def yardsticks(self, threshold: float) -> list[Yardstick]:
        meaning, spell = "Misses as a share of the amounts", partial(percent, digits=3)
        return [Yardstick("WAPE", meaning, measures.percentage_error, spell), *super().yardsticks(threshold)]

    @property
    def shared_scale(self) -> EffectScale:
        return PercentChange(0.0)

    @property
    def effects_legend(self) -> str:
        baseline = self.amount(self.base[0])
        return f"by what percentage predicted {self.name} differs from its baseline of {baseline}"

    @property
    def effects_note(self) -> str:
        return f"How much each raises or lowers {self.subject}."

    def effect_text(self, effect: float) -> str:
        return _percent(float(np.exp(min(effect, 700))))

    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return ratio_axis(title, limits, _percent)


class Percentile(Number):
    lists_misses = False  # it is meant to miss on one side
    can_be_set_beside_last_year = False

    @property
    def level(self) -> float:
        return self.model.settings.quantile

    @property
    def modelled(self) -> str:
        rank = number(100 * self.level)
        ending = "th" if "." in rank or rank in ("11", "12", "13") else ENDINGS.get(rank[-1], "th")
        return f"the {rank}{ending} percentile"

    @property
    def prediction_name(self) -> str:
        return f"Predicted {self.modelled.removeprefix('the ')} of {self.target.name}"

    @property
    def effects_legend(self) -> str:
        return f"how far {self.modelled} of {self.name} moves from its average over the rows"

    @property
    def question(self) -> str:
        return f"the level of {self.name} that {percent(self.level, 3)} of rows stay under"

    def yardsticks(self, threshold: float) -> list[Yardstick]:
        meaning = f"Rows at or under the prediction: {percent(self.level, 3)} is the aim"
        pinball = partial(measures.pinball, level=self.level)
        return [
            Yardstick("Coverage", meaning, measures.coverage, partial(percent, digits=3)),
            Yardstick("Pinball loss", "Misses, weighed by their side", pinball, self.miss),
        ]

    def headline(self, result: Assessment) -> tuple[str, Gain]:
        return self.model.family.error_name, result.loss_saved

    def in_practice(self, result: Assessment, threshold: float) -> str:
        covered, aim = percent(result.value(measures.coverage)[0]), percent(self.level, 3)
        return f"{covered} of rows are at or under its prediction, and the aim is {aim}."

    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        return [scores.coverage_panel(result, self.level)]


def _beats_the_median(result: Assessment) -> bool:
    """Where most rows are 0, guessing 0 has the smallest average miss, and that says nothing of skill."""
    median = np.full_like(result.actual, weighted_quantile(result.actual[0], result.weights, 0.5))
    return result.value(measures.mean_absolute)[0] < measures.mean_absolute(
        result.actual, median, result.weights
    )


def _grouped(value: float, digits: int = 3) -> str:
    """With a comma in the thousands too, to match larger amounts in the same sentence."""
    is_thousands = 1000 <= abs(value) < 10_000 and digits <= 4
    return f"{value:,.0f}".replace("-", "−") if is_thousands else number(value, digits)


def _percent(ratio: float) -> str:
    digits = 2 if ratio > 0.01 else 4
    return f"{signed(round(100 * (ratio - 1), 9), digits)}%" if ratio < 11 else f"×{number(ratio, 2)}"
