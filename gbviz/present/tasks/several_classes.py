"""Predicting the chances of all classes at once."""

from typing import Any

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.assessment import Assessment
from gbviz.analysis.predictions import Predictions
from gbviz.present.effect_scales import Chance, EffectScale
from gbviz.present.ranges import jitter
from gbviz.present.tasks.classes import Classes
from gbviz.present.tasks.task import Agreement, Output, PredictionColumn, Shading
from gbviz.present.theme import (
    CLASSES,
    DATA,
    Limits,
    Trace,
    bands,
    coloured_dots,
    dots,
    guide,
)
from gbviz.present.words import listed, percent

MOST_CURVES = 6


class SeveralClasses(Classes):
    predicts_every_class = True
    fit_title = "Chance"
    residual_note = "Above 0, that class's chance is too low."

    @property
    def labels(self) -> list[str]:
        return list(self.target.classes)

    @property
    def _commonest_first(self) -> list[int]:
        return np.argsort(-self.model.ensemble.start, kind="stable").tolist()

    @property
    def class_colours(self) -> list[str]:
        """Colours repeat only among the rarest."""
        return [CLASSES[rank % len(CLASSES)] for rank in np.argsort(self._commonest_first)]

    @property
    def outputs(self) -> list[Output]:
        focus = self.model.focus
        drawn = sorted([focus, *(k for k in self._commonest_first if k != focus)][:MOST_CURVES])
        return [self.output(k) for k in drawn]

    def output(self, k: int) -> Output:
        return Output(k, self.class_of(k), self.class_colours[k])

    @property
    def key(self) -> list[Trace]:
        return [dots([], [], output.colour, output.name) for output in self.outputs]

    def colour(self, output: Output, usual: str) -> str:
        return output.colour

    @property
    def question(self) -> str:
        return f"{self.target.name}, one of {len(self.labels)} classes"

    def likeliest(self, predicted: np.ndarray) -> str:
        return f"The likeliest class is {self.labels[predicted.argmax()]}, at {percent(predicted.max())}."

    def first_guess(self, predictions: np.ndarray) -> str:
        order = np.argsort(-predictions, kind="stable")
        return listed([f"{self.class_of(k)} {self.amount(predictions[k], 2)}" for k in order], 4)

    @property
    def score_note(self) -> str:
        return f"Each class has its own F. These are for “{self.target.positive}”, whose rows have y = 1."

    @property
    def ranking_meaning(self) -> str:
        return f"Ranking of “{self.target.positive}”: 0.5 is a coin"

    def in_practice(self, result: Assessment, threshold: float) -> str:
        usual = self._commonest_first[0]
        if self.base[usual] <= 0.7:
            return super().in_practice(result, threshold)
        # Calling every row the usual class would be accurate too.
        found = measures.gains(
            1 - result.actual[usual], -result.predicted[usual], result.weights, np.array([0.1])
        )
        label, share = self.labels[usual], percent(found[0])
        return f"The 10% of rows least likely to be “{label}” hold {share} of those that are not."

    @property
    def explained(self) -> list[Output]:
        return self.outputs if len(self.labels) <= MOST_CURVES else [self.in_focus]

    @property
    def own_scale(self) -> EffectScale:
        return Chance(None)

    @property
    def effects_legend(self) -> str:
        return "the chance of each class" if len(self.explained) > 1 else self.subject

    @property
    def effects_note(self) -> str:
        return "The higher a class's line, the more it is favoured."

    def columns(self, predictions: Predictions, m: int) -> list[PredictionColumn]:
        likeliest = np.array(self.labels, object)[np.nan_to_num(predictions.chances).argmax(axis=0)]
        likeliest[predictions.by < 0] = ""
        chances = [
            PredictionColumn(f"Chance of {label}", f"Chance of {label}", own, "chance")
            for label, own in zip(self.labels, predictions.chances, strict=True)
        ]
        name = f"Likeliest {self.target.name} (round {m})"
        return [PredictionColumn(name, "Likeliest", likeliest, "label"), *chances]

    def heights(self, actual: np.ndarray) -> np.ndarray:
        return 1 + 0.025 * jitter(actual.shape[1])

    def row_marker(self, actual: np.ndarray) -> dict[str, Any]:
        return coloured_dots(actual.argmax(axis=0), self.class_colours)

    def own_predictions(self, predicted: np.ndarray, actual: np.ndarray) -> np.ndarray:
        return np.take_along_axis(predicted, actual.argmax(axis=0)[None, None], axis=0)[0]

    def agreement(self, actual: np.ndarray, limits: Limits) -> Agreement:
        x, x_axis = self._strips(actual.argmax(axis=0), list(self.target.classes))
        half, note = guide(x_axis["range"], [0.5, 0.5]), "A good model lifts every group towards 100%."
        return Agreement(x, x_axis, "Chance of the right class", half, note, "y")

    def shading(self, predicted: np.ndarray, actual: np.ndarray) -> Shading:
        even = 1 / len(predicted)
        sureness = (predicted.max(axis=0) - even) / (1 - even)
        heatmap = bands(self.class_colours, 0.05, 0.6) | {"hoverinfo": "skip"}
        marker = {"color": DATA} | self.row_marker(actual)
        values = predicted.argmax(axis=0) + 0.05 + 0.9 * sureness
        return Shading(values, heatmap, marker, "the likeliest class, stronger where surer")
