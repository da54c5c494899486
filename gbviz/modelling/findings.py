"""What testing showed of a model at one round. A model file keeps these, and no rows."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from gbviz.boosting.problem import Term
from gbviz.modelling.ranges import Ranges


class Verdict(NamedTuple):
    """The share of one guess's error that the model removes on rows that it did not train on."""

    gain: float
    standard_error: float
    beats_baseline: bool


class Importance(NamedTuple):
    """How much the error on such rows rises when the model is not told a feature, over one guess's error."""

    rises: np.ndarray  # (features,)
    standard_errors: np.ndarray
    real: np.ndarray  # False where that cannot be told from noise


class Band(NamedTuple):
    grid: np.ndarray  # (the term's inputs, points)
    half_widths: np.ndarray  # (points,) on the scale of F, for the output in focus


class Findings(Protocol):
    """Each is None if no row was tested. Ranges are None for classes too."""

    @property
    def verdict(self) -> Verdict | None: ...

    @property
    def importance(self) -> Importance | None: ...

    @property
    def ranges(self) -> Ranges | None: ...

    @property
    def bands(self) -> dict[Term, Band]:
        """For every input, and every pair in the model."""


@dataclass(frozen=True)
class SavedFindings:
    verdict: Verdict | None = None
    importance: Importance | None = None
    ranges: Ranges | None = None
    bands: dict[Term, Band] = field(default_factory=dict)
