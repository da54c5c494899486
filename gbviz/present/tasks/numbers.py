"""Predicting a number."""

from typing import Any

import numpy as np

from gbviz.present.ranges import over_rounds, union, window
from gbviz.present.tasks.task import Agreement, Shading, Task
from gbviz.present.theme import Limits, axis, guide, two_colour_dots, two_colour_map
from gbviz.present.ticks import number_axis, ratio_axis
from gbviz.present.words import name_and_unit, number, signed


class Number(Task):
    @property
    def subject(self) -> str:
        return name_and_unit(self.target.name)[0]

    @property
    def unit(self) -> str:
        return name_and_unit(self.target.name)[1]

    def amount(self, value: float, digits: int = 3) -> str:
        return number(value, digits) + self.unit

    def change(self, size: float, digits: int = 2) -> str:
        return number(size, digits) + (" percentage points" if self.unit == "%" else self.unit)

    def first_guess(self, predictions: np.ndarray) -> str:
        return f"{self.subject} is {self.amount(predictions[0])}"

    def correction(self, output: int, where: str, raised: bool) -> str:
        wrong, verb = ("low", "raised") if raised else ("high", "lowered")
        return f"was guessing too {wrong} {where}, so it {verb} those predictions"

    def negligible(self, actual: np.ndarray) -> float:
        usual = np.ptp(np.quantile(actual[0, :: actual.size // 20_000 + 1], [0.1, 0.9])) or np.ptp(actual)
        return float(10 ** np.floor(np.log10(max(usual, 1e-290) / 1000)))

    @property
    def effects_note(self) -> str:
        return f"What each adds to {self.target.name}."

    def effect_text(self, effect: float) -> str:
        return signed(effect) + self.unit

    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return number_axis(title, limits)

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

    @property
    def effects_note(self) -> str:
        return f"How much each raises or lowers {self.subject}."

    def effect_text(self, effect: float) -> str:
        return _percent(float(np.exp(min(effect, 700))))

    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return ratio_axis(title, limits, _percent)


def _percent(ratio: float) -> str:
    digits = 2 if ratio > 0.01 else 4
    return f"{signed(round(100 * (ratio - 1), 9), digits)}%" if ratio < 11 else f"×{number(ratio, 2)}"
