"""Predicting the chance of one class."""

import numpy as np

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.predictions import Predictions
from gbviz.present import scores
from gbviz.present.effect_scales import Chance, EffectScale
from gbviz.present.ranges import jitter
from gbviz.present.tasks.classes import Classes
from gbviz.present.tasks.task import Agreement, PredictionColumn, Shading
from gbviz.present.theme import (
    FIT,
    OTHER_CLASS,
    Limits,
    guide,
    two_colour_dots,
    two_colour_map,
)
from gbviz.present.words import percent


class TwoClasses(Classes):
    has_threshold = True
    log_odds = 2.0

    @property
    def labels(self) -> list[str]:
        return [str(self.target.positive), str(self.target.negative)]

    @property
    def class_colours(self) -> list[str]:
        return [FIT if label == self.target.positive else OTHER_CLASS for label in self.target.classes]

    def class_of(self, output: int) -> str:
        return str(self.target.positive)

    @property
    def question(self) -> str:
        return f"whether {self.target.name} is “{self.target.positive}”"

    def first_guess(self, predictions: np.ndarray) -> str:
        return f"a {self.amount(predictions[0], 3)} chance that {self.name} is {self.target.positive}"

    @property
    def score_note(self) -> str:
        return f"y is 1 for “{self.target.positive}” and −1 otherwise. The chance is 1 / (1 + e^(−2F))."

    def in_practice(self, result: Assessment, threshold: float) -> str:
        if self.base[0] >= 0.3:
            return super().in_practice(result, threshold)
        # Calling every row "no" would be accurate too.
        found, label = percent(scores.found_in_top(result, 0.1)), self.target.positive
        return f"The 10% of rows that it rates highest hold {found} of those that are “{label}”."

    @property
    def own_scale(self) -> EffectScale:
        return Chance(float(self.base[0]))

    @property
    def effects_legend(self) -> str:
        return f"{self.subject}, beside its base rate of {percent(self.base[0], 3)}"

    @property
    def effects_note(self) -> str:
        return f"How each multiplies the odds of “{self.target.positive}”."

    def columns(self, predictions: Predictions, m: int) -> list[PredictionColumn]:
        name = f"{self.target.prediction_name} (round {m})"
        return [PredictionColumn(name, self.fit_title, predictions.predicted, "chance")]

    @property
    def fit_title(self) -> str:
        return f"Chance of {self.target.positive}"

    def heights(self, actual: np.ndarray) -> np.ndarray:
        return actual[0] + 0.025 * jitter(actual.size)

    def agreement(self, actual: np.ndarray, limits: Limits) -> Agreement:
        x, x_axis = self._strips(actual[0], [str(self.target.negative), str(self.target.positive)])
        note = "A good model lifts the right-hand group and lowers the left."
        return Agreement(x, x_axis, self.fit_title, guide([-0.5, 1.5], [0.5, 0.5]), note, "y")

    def shading(self, predicted: np.ndarray, actual: np.ndarray) -> Shading:
        heatmap = two_colour_map((0, 1)) | {"hovertemplate": "Predicted %{z:.0%}<extra></extra>"}
        marker = two_colour_dots(actual[0], (0, 1), bar=".0%")
        return Shading(predicted[0], heatmap, marker, f"blue is “{self.target.positive}”")
