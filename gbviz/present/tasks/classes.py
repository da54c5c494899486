"""What predicting two classes and several have in common."""

from abc import abstractmethod
from functools import partial
from typing import Any

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.assessment import Assessment
from gbviz.present import scores
from gbviz.present.panels import Panel
from gbviz.present.ranges import jitter
from gbviz.present.tasks.task import Task, Yardstick
from gbviz.present.theme import (
    Limits,
    axis,
    literal,
)
from gbviz.present.ticks import by_halving, number_axis, ratio_axis, round_numbers
from gbviz.present.words import number, percent, score, signed, told_apart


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

    @property
    def prediction(self) -> str:
        return self.subject

    def amount(self, value: float, digits: int = 2) -> str:
        return percent(value, digits)

    def step(self, before: float, after: float) -> str:
        return f"{signed(round(100 * (after - before), 3), 2)} points"

    def observed(self, output: int, value: str) -> str:
        return f"{self.target.name} is “{self.class_of(output)}” in {value} of rows"

    def change(self, size: float, digits: int = 2) -> str:
        points = number(100 * size, digits)
        return "1 percentage point" if points == "1" else f"{points} percentage points"

    def correction(self, output: int, where: str, raised: bool) -> str:
        wrong, verb = ("low", "raised") if raised else ("high", "lowered")
        return f"put the chance of “{self.class_of(output)}” too {wrong} {where}, so it {verb} it"

    def negligible(self, actual: np.ndarray) -> float:
        rarest = min(actual.mean(axis=1).min(), 1 - actual.mean())
        return float(10 ** np.floor(np.log10(max(rarest, 1e-6) / 100)))

    def yardsticks(self, threshold: float) -> list[Yardstick]:
        label, focus, share = self.target.positive, self.model.focus, partial(percent, digits=3)
        accuracy = partial(measures.accuracy, threshold=threshold)
        precision = partial(measures.precision, threshold=threshold, of=focus)
        recall = partial(measures.recall, threshold=threshold, of=focus)
        return [
            Yardstick("Accuracy", "Rows called correctly", accuracy, share),
            Yardstick("Precision", f"Of rows called “{label}”, those that are", precision, share),
            Yardstick("Recall", f"Of rows that are “{label}”, those found", recall, share),
            Yardstick("AUC", self.ranking_meaning, partial(measures.area_under_curve, of=focus), score),
            Yardstick("Log loss", "Error of the chances: lower is better", measures.log_loss, score),
        ]

    @property
    def ranking_meaning(self) -> str:
        return "Ranking: 0.5 is a coin, 1 is perfect"

    def in_practice(self, result: Assessment, threshold: float) -> str:
        accuracy = result.value(partial(measures.accuracy, threshold=threshold))[0]
        ours, guess = told_apart(self.amount, accuracy, result.value(measures.accuracy)[1])
        return f"It calls {ours} of rows correctly, against {guess}."

    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        return [scores.gains_panel(result), scores.calibration_panel(result)]

    def effect_text(self, effect: float) -> str:
        return _times(float(np.exp(np.clip(self.log_odds * effect, -700, 700))))

    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]:
        return ratio_axis(title, limits, _times, self.log_odds)

    def waterfall_axis(self, limits: Limits) -> dict[str, Any]:
        ticks = [tick for tick in round_numbers(*limits) if 0 <= tick <= 1]
        return super().waterfall_axis(limits) | {"tickformat": ".3~%", "tickvals": ticks}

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


def _times(ratio: float) -> str:
    return f"×{number(ratio)}" if ratio > 0.51 else f"÷{number(1 / ratio)}"
