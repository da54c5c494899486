"""How results are scored, worded and drawn, with one class for each kind of question."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.assessment import Assessment, Gain
from gbviz.boosting.families import FAMILIES
from gbviz.modelling.model import Model
from gbviz.present import scores
from gbviz.present.panels import Panel
from gbviz.present.theme import axis
from gbviz.present.ticks import number_axis, round_numbers
from gbviz.present.words import name_and_unit, number, percent, signed

MOST_CLASSES_DRAWN = 6


def _plain(value: float) -> str:
    return f"{value:z.{3 if not 0.9995 <= value < 1 else 4}f}".replace("-", "−")


class Yardstick(NamedTuple):
    name: str
    meaning: str
    measure: measures.Measure
    spell: Any


@dataclass
class Reporter:
    """For a number whose effects add."""

    model: Model
    has_threshold = False
    predicts_every_class = False
    can_be_set_beside_last_year = True

    def __post_init__(self) -> None:
        self.name, self.unit = name_and_unit(self.model.target.name)

    @property
    def title(self) -> str:
        return f"What predicts {self.name}"

    @property
    def question(self) -> str:
        """What was predicted."""
        return self.model.target.name

    @property
    def labels(self) -> list[str]:
        """The classes, in the order of the confusion matrix."""
        return []

    def amount(self, value: float, digits: int = 3) -> str:
        if 1000 <= abs(value) < 10_000 and digits <= 4:  # to match larger ones in the same sentence
            return f"{value:,.0f}{self.unit}".replace("-", "−", 1 if value < 0 else 0)
        return number(value, digits) + self.unit

    def told_apart(self, one: float, other: float) -> tuple[str, str]:
        """Two amounts, with enough figures to differ if they do."""
        texts = self.amount(one), self.amount(other)
        for digits in range(4, 9):
            if texts[0] == texts[1] and one != other:
                texts = self.amount(one, digits), self.amount(other, digits)
        return texts

    def step(self, before: float, after: float, digits: int = 3) -> str:
        """A change in a prediction."""
        return signed(after - before, digits) + self.unit

    def yardsticks(self, threshold: float = 0.5) -> list[Yardstick]:
        return [
            Yardstick("MAE", "Average miss", measures.mean_absolute, self.amount),
            Yardstick(
                "RMSE", "Typical miss, large ones counting more", measures.root_mean_square, self.amount
            ),
            Yardstick("R²", "Share of the variation explained", measures.r_squared, _plain),
        ]

    def headline(self, result: Assessment) -> tuple[str, Gain]:
        """The error that the verdict quotes, and the gain over one guess. A squared one would flatter."""
        saved = result.misses_saved(result.guess[0])
        return ("Average miss", saved) if saved.low > 0 else self._by_loss(result)

    def _by_loss(self, result: Assessment) -> tuple[str, Gain]:
        return self.model.family.error_name, result.loss_saved

    def in_practice(self, result: Assessment, threshold: float) -> str:
        ours, guess = self.told_apart(*result.value(measures.mean_absolute))
        return f"It misses by {ours} on average, against {guess}."

    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        """With `aggregated`, no row can be read off them."""
        if aggregated:
            return [scores.grouped_agreement_panel(result)]
        over_time = (
            [scores.forecasts_panel(result)] if result.data.series and result.data.tests_later_rows else []
        )
        return [*over_time, scores.agreement_panel(result)]

    def likeliest(self, predicted: np.ndarray) -> str:
        """What one row's (outputs,) predictions say beyond the one in focus."""
        return ""

    def observed(self, output: int, value: str) -> str:
        """A mean of the target, in the middle of a sentence."""
        return f"{self.name} averages {value}"

    @property
    def drawn_outputs(self) -> list[int]:
        return [0]

    def on_effect_axis(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels - average

    def effect_axis(self, limits: tuple[float, float]) -> dict[str, Any]:
        return axis(f"Change ({self.unit.strip()})" if self.unit else "Change", limits, hoverformat="+,.4~r")

    def effect_reference(self, base: np.ndarray) -> list[float]:
        """Where no effect lies on that axis."""
        return [0.0]

    def effects_legend(self, base: np.ndarray) -> str:
        return f"how far predicted {self.name} moves from its baseline of {self.amount(base[0])}"

    def in_own_units(self) -> "Reporter":
        return OwnUnitsReporter(self.model)

    def waterfall_axis(self, limits: tuple[float, float]) -> dict[str, Any]:
        return axis(self.model.target.prediction_name, limits, zeroline=False)


class OwnUnitsReporter(Reporter):
    """Draws an effect as the prediction itself, and not as a change in it."""

    def on_effect_axis(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels

    def effect_axis(self, limits: tuple[float, float]) -> dict[str, Any]:
        return axis(self.unit.strip(), limits, zeroline=False)

    def effect_reference(self, base: np.ndarray) -> list[float]:
        return [float(base[0])]


class AmountReporter(Reporter):
    """For a count or an amount whose effects multiply."""

    def step(self, before: float, after: float, digits: int = 3) -> str:
        return (
            f"{super().step(before, after, digits)} ({signed(100 * (after / before - 1), 2)}%)"
            if before
            else ""
        )

    def yardsticks(self, threshold: float = 0.5) -> list[Yardstick]:
        share = Yardstick(
            "WAPE", "Misses as a share of the amounts", measures.percentage_error, partial(percent, digits=3)
        )
        return [share, *super().yardsticks()]

    def on_effect_axis(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels / average - 1

    def effect_axis(self, limits: tuple[float, float]) -> dict[str, Any]:
        return number_axis(
            "Change", limits, lambda share: f"{signed(100 * share)}%", tickformat=".3~%", hoverformat="+.1%"
        )

    def effects_legend(self, base: np.ndarray) -> str:
        return f"by what percentage predicted {self.name} differs from its baseline of {self.amount(base[0])}"


class PercentileReporter(Reporter):
    can_be_set_beside_last_year = False

    @property
    def question(self) -> str:
        return f"the level of {self.name} that {percent(self.model.settings.quantile, 3)} of rows stay under"

    def yardsticks(self, threshold: float = 0.5) -> list[Yardstick]:
        level = self.model.settings.quantile
        meaning = f"Rows at or under the prediction: {percent(level, 3)} is the aim"
        return [
            Yardstick("Coverage", meaning, measures.coverage, partial(percent, digits=3)),
            Yardstick(
                "Pinball loss",
                "Misses, weighed by their side",
                partial(measures.pinball, level=level),
                self.amount,
            ),
        ]

    def headline(self, result: Assessment) -> tuple[str, Gain]:
        return self._by_loss(result)

    def in_practice(self, result: Assessment, threshold: float) -> str:
        covered, aim = result.value(measures.coverage)[0], self.model.settings.quantile
        return f"{percent(covered)} of rows are at or under its prediction, and the aim is {percent(aim, 3)}."

    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        return [scores.coverage_panel(result, self.model.settings.quantile)]


class TwoClassReporter(Reporter):
    has_threshold = True
    can_be_set_beside_last_year = False

    @property
    def question(self) -> str:
        return f"whether {self.model.target.name} is “{self.model.positive}”"

    @property
    def labels(self) -> list[str]:
        return [str(self.model.positive), str(self.model.target.negative)]

    def amount(self, value: float, digits: int = 2) -> str:
        return percent(value, digits)

    def step(self, before: float, after: float, digits: int = 2) -> str:
        return f"{signed(round(100 * (after - before), 3), digits)} points"

    def yardsticks(self, threshold: float = 0.5) -> list[Yardstick]:
        label, share = self.model.positive, partial(percent, digits=3)
        options: dict[str, Any] = {"threshold": threshold, "of": self.model.focus}
        return [
            Yardstick(
                "Accuracy", "Rows called correctly", partial(measures.accuracy, threshold=threshold), share
            ),
            Yardstick(
                "Precision",
                f"Of rows called “{label}”, those that are",
                partial(measures.precision, **options),
                share,
            ),
            Yardstick(
                "Recall",
                f"Of rows that are “{label}”, those found",
                partial(measures.recall, **options),
                share,
            ),
            Yardstick(
                "AUC",
                "Ranking: 0.5 is a coin, 1 is perfect",
                partial(measures.area_under_curve, of=self.model.focus),
                _plain,
            ),
            Yardstick("Log loss", "Error of the chances: lower is better", measures.log_loss, _plain),
        ]

    def headline(self, result: Assessment) -> tuple[str, Gain]:
        return self._by_loss(result)

    def in_practice(self, result: Assessment, threshold: float) -> str:
        if result.base[0] < 0.3:  # calling every row "no" would be accurate too
            found = percent(scores.found_in_top(result, 0.1))
            return (
                "The 10% of rows that it rates highest hold "
                f"{found} of those that are “{self.model.positive}”."
            )
        return self._accuracy(result, threshold)

    def _accuracy(self, result: Assessment, threshold: float) -> str:
        ours, guess = self.told_apart(*result.value(partial(measures.accuracy, threshold=threshold)))
        return f"It calls {ours} of rows correctly, against {guess}."

    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        return [scores.gains_panel(result), scores.calibration_panel(result)]

    def observed(self, output: int, value: str) -> str:
        return f"{self.model.target.name} is “{self.labels[output]}” in {value} of rows"

    def on_effect_axis(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels

    def effect_axis(self, limits: tuple[float, float]) -> dict[str, Any]:
        return axis("Chance", (0, min(limits[1], 1)), tickformat=".3~%", hoverformat=".1%", zeroline=False)

    def effect_reference(self, base: np.ndarray) -> list[float]:
        return [float(base[0])]

    def effects_legend(self, base: np.ndarray) -> str:
        return f"the chance of “{self.model.positive}”, beside its base rate of {percent(base[0], 3)}"

    def in_own_units(self) -> Reporter:
        return self

    def waterfall_axis(self, limits: tuple[float, float]) -> dict[str, Any]:
        ticks = [tick for tick in round_numbers(*limits) if 0 <= tick <= 1]
        return super().waterfall_axis(limits) | {"tickformat": ".3~%", "tickvals": ticks}


class SeveralClassReporter(TwoClassReporter):
    has_threshold = False
    predicts_every_class = True

    @property
    def question(self) -> str:
        return f"{self.model.target.name}, one of {len(self.labels)} classes"

    @property
    def labels(self) -> list[str]:
        return list(self.model.target.classes)

    def in_practice(self, result: Assessment, threshold: float) -> str:
        return self._accuracy(result, threshold)

    def likeliest(self, predicted: np.ndarray) -> str:
        return f"The likeliest class is {self.labels[predicted.argmax()]}, at {percent(predicted.max())}."

    def yardsticks(self, threshold: float = 0.5) -> list[Yardstick]:
        return [
            one._replace(meaning=f"Ranking of “{self.model.positive}”: 0.5 is a coin")
            if one.name == "AUC"
            else one
            for one in super().yardsticks()
        ]

    @property
    def drawn_outputs(self) -> list[int]:
        every = list(range(len(self.labels)))
        return every if len(every) <= MOST_CLASSES_DRAWN else [self.model.focus]

    def effect_reference(self, base: np.ndarray) -> list[float]:
        return []

    def effects_legend(self, base: np.ndarray) -> str:
        return (
            "the chance of each class"
            if len(self.drawn_outputs) > 1
            else f"the chance of “{self.model.positive}”"
        )


REPORTERS: dict[str, type[Reporter]] = {
    "number": Reporter,
    "amount": AmountReporter,
    "quantile": PercentileReporter,
    "two classes": TwoClassReporter,
    "several classes": SeveralClassReporter,
}


def reporter_for(loss: str) -> type[Reporter]:
    """A loss may have one of its own. Otherwise its task decides."""
    return REPORTERS.get(loss, REPORTERS[FAMILIES[loss].task])


def reporter_of(model: Model) -> Reporter:
    return reporter_for(model.settings.loss)(model)
