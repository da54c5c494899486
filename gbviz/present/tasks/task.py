"""What the views need from a task. `actual` is the target on the scale of predictions, (outputs, rows)."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from gbviz.modelling.model import Model
from gbviz.present.theme import FIT, Limits, Trace


class Output(NamedTuple):
    """A line of F that is drawn."""

    k: int
    name: str
    colour: str


class Agreement(NamedTuple):
    """The still parts of a chart of predictions against the truth."""

    x: np.ndarray  # (rows,)
    x_axis: dict[str, Any]
    y_title: str
    guide: Trace
    note: str
    hover: str


class Shading(NamedTuple):
    """A map of the predictions over two inputs."""

    values: np.ndarray  # (rounds, cells)
    heatmap: dict[str, Any]  # its colours and hover
    marker: dict[str, Any]  # for the data's dots
    note: str


class Task(ABC):
    hovers_data = True  # whether the data's `heights` are values worth reading
    residual_note = "Above 0, the guess is too low."

    def __init__(self, model: Model) -> None:
        self.model, self.target = model, model.target

    @property
    def outputs(self) -> list[Output]:
        """The one in focus is among them."""
        return [Output(0, "", FIT)]

    @property
    def in_focus(self) -> Output:
        return next(output for output in self.outputs if output.k == self.model.focus)

    @property
    def key(self) -> list[Trace]:
        """Empty traces that name the outputs' colours."""
        return []

    def colour(self, output: Output, usual: str) -> str:
        return usual

    # Words

    @property
    @abstractmethod
    def subject(self) -> str:
        """What is predicted, as in "moves the chance of “yes”"."""

    @abstractmethod
    def amount(self, value: float, digits: int = 3) -> str:
        """A prediction."""

    @abstractmethod
    def change(self, size: float, digits: int = 2) -> str:
        """The difference between two predictions."""

    @abstractmethod
    def first_guess(self, predictions: np.ndarray) -> str:
        """From (outputs,) predictions."""

    @abstractmethod
    def correction(self, output: int, where: str, raised: bool) -> str:
        """What the model had wrong and did about it, up to the size of the change."""

    @abstractmethod
    def negligible(self, actual: np.ndarray) -> float:
        """A round change in a prediction below which nobody cares."""

    @property
    def score_note(self) -> str:
        """What y and F are, where that is not plain."""
        return ""

    # Effects, which are parts of F

    @property
    @abstractmethod
    def effects_note(self) -> str: ...

    @abstractmethod
    def effect_text(self, effect: float) -> str: ...

    @abstractmethod
    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]: ...

    # Predictions

    @abstractmethod
    def limits(self, actual: np.ndarray, predicted: np.ndarray) -> Limits:
        """One range for (rounds, rows) predictions and the data."""

    @abstractmethod
    def prediction_axis(self, title: str, limits: Limits) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def fit_title(self) -> str:
        """For the y axis of a chart with both the data and the predictions."""

    @abstractmethod
    def heights(self, actual: np.ndarray) -> np.ndarray:
        """(rows,) where the data goes on that axis."""

    def row_marker(self, actual: np.ndarray) -> dict[str, Any]:
        """Marker options that tell the rows' classes apart."""
        return {}

    def own_predictions(self, predicted: np.ndarray, actual: np.ndarray) -> np.ndarray:
        """(rounds, rows) from (outputs, rounds, rows): the one number that says how well a row is fitted."""
        return predicted[0]

    @abstractmethod
    def agreement(self, actual: np.ndarray, limits: Limits) -> Agreement: ...

    @abstractmethod
    def shading(self, predicted: np.ndarray, actual: np.ndarray) -> Shading:
        """From (outputs, rounds, cells) predictions."""
