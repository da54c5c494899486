"""What the views need from a task. `actual` is the target on the scale of predictions, (outputs, rows)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from gbviz.analysis.assessment import Assessment, Gain
from gbviz.analysis.measures import Measure
from gbviz.analysis.predictions import Predictions
from gbviz.modelling.model import Model
from gbviz.present.effect_scales import EffectScale
from gbviz.present.panels import Panel
from gbviz.present.theme import FIT, Limits, Trace, axis
from gbviz.present.words import name_and_unit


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


class Yardstick(NamedTuple):
    name: str
    meaning: str
    measure: Measure
    spell: Callable[[float], str]


class PredictionColumn(NamedTuple):
    name: str  # in a download
    heading: str  # on screen, where room is short
    values: np.ndarray
    kind: Literal["number", "chance", "label"]


class Task(ABC):
    has_threshold = False
    lists_misses = False
    predicts_every_class = False
    can_be_forecast = False
    can_be_set_beside_last_year = False
    hovers_data = True  # whether the data's `heights` are values worth reading
    residual_note = "Above 0, the guess is too low."

    def __init__(self, model: Model) -> None:
        self.model, self.target = model, model.target
        self.name, self.unit = name_and_unit(self.target.name, self.target.unit)
        self.base = model.family.predict(model.ensemble.start)  # (outputs,) the guess of round 0

    @property
    def is_year(self) -> bool:
        """Years are written without a comma."""
        return False

    @property
    def labels(self) -> list[str]:
        """The classes, in the order of the confusion matrix."""
        return []

    @property
    def outputs(self) -> list[Output]:
        """The one in focus is among them."""
        return [self.output(0)]

    def output(self, k: int) -> Output:
        return Output(k, "", FIT)

    @property
    def in_focus(self) -> Output:
        return self.output(self.model.focus)

    @property
    def key(self) -> list[Trace]:
        """Empty traces that name the outputs' colours."""
        return []

    def colour(self, output: Output, usual: str) -> str:
        return usual

    # Words

    @property
    def title(self) -> str:
        return f"What predicts {self.name}"

    @property
    @abstractmethod
    def question(self) -> str:
        """As in "a model of whether Churn is “yes”"."""

    @property
    @abstractmethod
    def subject(self) -> str:
        """What is predicted, as in "moves the chance of “yes”"."""

    @property
    def prediction_name(self) -> str:
        return self.target.prediction_name

    @property
    def modelled(self) -> str:
        """After a sentence about an average, as in "the model finds it higher"."""
        return "it"

    @property
    def prediction(self) -> str:
        """As in "raises the prediction"."""
        return "the prediction"

    @abstractmethod
    def amount(self, value: float, digits: int = 3) -> str:
        """A prediction."""

    def miss(self, size: float, digits: int = 3) -> str:
        """How far off a prediction is."""
        return self.amount(size, digits)

    @abstractmethod
    def step(self, before: float, after: float) -> str:
        """From one prediction to another, with its sign."""

    @abstractmethod
    def observed(self, output: int, value: str) -> str:
        """A mean of the target, in the middle of a sentence."""

    def likeliest(self, predicted: np.ndarray) -> str:
        """What one row's (outputs,) predictions say beyond the one in focus."""
        return ""

    @abstractmethod
    def change(self, size: float, digits: int = 2) -> str:
        """The size of a difference between two predictions."""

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

    # Scores

    @abstractmethod
    def yardsticks(self, threshold: float) -> list[Yardstick]: ...

    def headline(self, result: Assessment) -> tuple[str, Gain]:
        """The error that the verdict quotes, and the gain over one guess."""
        return self.model.family.error_name, result.loss_saved

    @abstractmethod
    def in_practice(self, result: Assessment, threshold: float) -> str:
        """What follows the verdict, in the data's own units."""

    @abstractmethod
    def score_panels(self, result: Assessment, aggregated: bool = False) -> list[Panel]:
        """With `aggregated`, no row can be read off them."""

    # Effects in Explain, which are mean predictions

    @property
    def explained(self) -> list[Output]:
        """The outputs that get a curve and a band."""
        return self.outputs

    @property
    @abstractmethod
    def own_scale(self) -> EffectScale:
        """On which the target's own averages can be read."""

    @property
    def shared_scale(self) -> EffectScale:
        """On which effects are set side by side."""
        return self.own_scale

    @property
    @abstractmethod
    def effects_legend(self) -> str:
        """What that scale shows."""

    # Effects in Watch, which are parts of F

    @property
    @abstractmethod
    def effects_note(self) -> str: ...

    @abstractmethod
    def effect_text(self, effect: float) -> str: ...

    @abstractmethod
    def effect_axis(self, title: str, limits: Limits) -> dict[str, Any]: ...

    # Predictions

    @abstractmethod
    def columns(self, predictions: Predictions, m: int) -> list[PredictionColumn]: ...

    def waterfall_axis(self, limits: Limits) -> dict[str, Any]:
        return axis(self.prediction_name, limits, zeroline=False)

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
