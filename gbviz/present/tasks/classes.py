"""Predicting the chances of classes."""

from abc import abstractmethod
from typing import Any

import numpy as np

from gbviz.present.ranges import jitter
from gbviz.present.tasks.task import Agreement, Output, Shading, Task
from gbviz.present.theme import (
    CLASSES,
    DATA,
    FIT,
    OTHER_CLASS,
    Limits,
    Trace,
    axis,
    bands,
    coloured_dots,
    dots,
    guide,
    literal,
    two_colour_dots,
    two_colour_map,
)
from gbviz.present.ticks import by_halving, number_axis, ratio_axis
from gbviz.present.words import listed, name_and_unit, number

MOST_CURVES = 6


class Classes(Task):
    hovers_data = False
    log_odds = 1.0  # in one unit of F

    @property
    @abstractmethod
    def class_colours(self) -> list[str]:
        """In the order of the model's classes."""

    def class_of(self, output: int) -> str:
        return self.target.classes[output]

    @property
    def subject(self) -> str:
        return f"the chance of “{self.target.positive}”"

    def amount(self, value: float, digits: int = 3) -> str:
        return f"{number(100 * value, digits)}%"

    def change(self, size: float, digits: int = 2) -> str:
        points = number(100 * size, digits)
        return "1 percentage point" if points == "1" else f"{points} percentage points"

    def correction(self, output: int, where: str, raised: bool) -> str:
        wrong, verb = ("low", "raised") if raised else ("high", "lowered")
        return f"put the chance of “{self.class_of(output)}” too {wrong} {where}, so it {verb} it"

    def negligible(self, actual: np.ndarray) -> float:
        rarest = min(actual.mean(axis=1).min(), 1 - actual.mean())
        return float(10 ** np.floor(np.log10(max(rarest, 1e-6) / 100)))

    def effect_text(self, effect: float) -> str:
        return _times(float(np.exp(np.clip(self.log_odds * effect, -700, 700))))

    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return ratio_axis(title, limits, _times, self.log_odds)

    def limits(self, actual: np.ndarray, predicted: np.ndarray) -> Limits:
        return 0.0, 1.0

    def prediction_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        formats = {"tickformat": ".0%", "hoverformat": ".1%", "zeroline": False}
        return number_axis(title, (0, 1), lambda tick: f"{tick:.0%}", **formats)

    def _strips(self, codes: np.ndarray, labels: list[str]) -> tuple[np.ndarray, dict[str, Any]]:
        """A strip of rows for each class."""
        order = by_halving(range(len(labels)))
        ticks: dict[str, Any] = {"tickvals": order, "ticktext": [literal(labels[k]) for k in order]}
        limits = [-0.5, len(labels) - 0.5]
        x = axis(f"Actual {self.target.name}", range=limits, zeroline=False, showgrid=False, **ticks)
        return codes + 0.35 * jitter(len(codes)), x


class TwoClasses(Classes):
    log_odds = 2.0

    @property
    def class_colours(self) -> list[str]:
        return [FIT if label == self.target.positive else OTHER_CLASS for label in self.target.classes]

    def class_of(self, output: int) -> str:
        return str(self.target.positive)

    def first_guess(self, predictions: np.ndarray) -> str:
        name = name_and_unit(self.target.name)[0]
        return f"a {self.amount(predictions[0])} chance that {name} is {self.target.positive}"

    @property
    def score_note(self) -> str:
        return f"y is 1 for “{self.target.positive}” and −1 otherwise. The chance is 1 / (1 + e^(−2F))."

    @property
    def effects_note(self) -> str:
        return f"How each multiplies the odds of “{self.target.positive}”."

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


class SeveralClasses(Classes):
    fit_title = "Chance"
    residual_note = "Above 0, that class's chance is too low."

    @property
    def _commonest_first(self) -> list[int]:
        return np.argsort(-self.model.ensemble.start, kind="stable").tolist()

    @property
    def class_colours(self) -> list[str]:
        """Colours repeat only among the rarest."""
        return [CLASSES[rank % len(CLASSES)] for rank in np.argsort(self._commonest_first)]

    @property
    def outputs(self) -> list[Output]:
        focus, colours = self.model.focus, self.class_colours
        drawn = sorted([focus, *(k for k in self._commonest_first if k != focus)][:MOST_CURVES])
        return [Output(k, self.class_of(k), colours[k]) for k in drawn]

    @property
    def key(self) -> list[Trace]:
        return [dots([], [], output.colour, output.name) for output in self.outputs]

    def colour(self, output: Output, usual: str) -> str:
        return output.colour

    def first_guess(self, predictions: np.ndarray) -> str:
        order = np.argsort(-predictions, kind="stable")
        return listed([f"{self.class_of(k)} {self.amount(predictions[k], 2)}" for k in order], 4)

    @property
    def score_note(self) -> str:
        return f"Each class has its own F. These are for “{self.target.positive}”, whose rows have y = 1."

    @property
    def effects_note(self) -> str:
        return "The higher a class's line, the more it is favoured."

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


def _times(ratio: float) -> str:
    return f"×{number(ratio)}" if ratio > 0.51 else f"÷{number(1 / ratio)}"
