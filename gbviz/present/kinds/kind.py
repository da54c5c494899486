"""What Inside this round needs from a kind of term."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from gbviz.analysis.run import Run
from gbviz.boosting.ensemble import along
from gbviz.boosting.problem import Rows
from gbviz.present.panels import Panel, panel
from gbviz.present.pictures import Picture, picture_of
from gbviz.present.theme import LEARNER, Trace, axis, figure
from gbviz.present.words import number, subscript


class Kind(ABC):
    offer = "its own weak learner"  # what an entrant brings to the contest

    def __init__(self, weak: Any) -> None:
        self.weak = weak

    def entry(self, rows: Rows) -> np.ndarray:
        """(outputs, rows) the values that the contest scored."""
        return self.weak.values(rows)

    @abstractmethod
    def story(self, run: Run) -> str: ...

    @abstractmethod
    def formula(self, run: Run) -> str:
        """The right side of h(x) =, for the output in focus."""

    def parts(self, run: Run, picture: Picture) -> list[Trace]:
        """What to draw beneath the learner, to show how it is built."""
        return []

    def panel(self, run: Run, symbol: str) -> Panel:
        picture, name = picture_of(run, self.weak.term, 300, 300), f"Learner {symbol}"
        values = picture.flat(self.weak.values(along(picture.term, picture.grid)))
        whole = picture.traces(values, LEARNER, name, 4, float(np.abs(values).max()) or 1)
        key = picture.task.key if len(picture.outputs) > 1 else []
        chart = figure([*self.parts(run, picture), *whole, *key], *picture.axes(axis(name)))
        return panel("The learner", chart, picture.note, wide=True)


def weighted_sum(weights: np.ndarray, functions: str = "B{}(x)") -> str:
    terms = [f"{number(weight)} {functions.format(subscript(k))}" for k, weight in enumerate(weights, 1)]
    return " + ".join(terms if len(terms) <= 4 else [*terms[:3], "…", terms[-1]])
