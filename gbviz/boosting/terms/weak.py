"""What the loop and the model need from any kind of term."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from gbviz.boosting.problem import Column, Rows, Term
from gbviz.boosting.terms.conditions import Leaves


class Design(NamedTuple):
    """Basis functions at some points. Few are non-zero at any one: both arrays are (points, that few)."""

    functions: np.ndarray
    heights: np.ndarray


class Weak:
    """One fitted h_m. It never changes. Values are (outputs, rows). The defaults suit a single term."""

    kind: ClassVar[str]  # its name in a model file, and its presenter's key
    term: Term  # the entrant that it came from

    @property
    def mean(self) -> np.ndarray:
        """(outputs,) the mean of h over the training rows."""
        raise NotImplementedError

    def values(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def name(self, inputs: Sequence[str]) -> str:
        """Of its entrant, given the names of all inputs."""
        return " × ".join(inputs[j] for j in self.term)

    @property
    def knots(self) -> np.ndarray:
        """Where the pieces of a curve join."""
        return np.empty(0)

    def leaves(self, rows: Rows, questions: int) -> Leaves | None:
        """For a learner that sorts rows into groups: where they are after this many questions."""
        return None

    def shares(self) -> dict[Term, float]:
        """The terms that h is credited to, each with its share of what h explains."""
        return {self.term: 1.0}

    def effect(self, term: Term, grid: Rows) -> np.ndarray:
        """The centred part of h that belongs to one term in `shares`."""
        return self.values(grid) - self.mean[:, None]

    def credit(self, rows: Rows) -> dict[Term, np.ndarray]:
        """The parts of h - mean, by term."""
        return {term: self.effect(term, rows) for term in self.shares()}

    def without(self, hidden: np.ndarray, rows: Rows) -> np.ndarray:
        """h averaged over the `hidden` inputs, an (inputs,) mask that has at least one of its own."""
        return self.mean[:, None]

    @property
    def merges_by(self) -> object:
        """The same for learners that `merge` can take together."""
        return self.kind

    @staticmethod
    def merge(weighted: list[tuple[float, Any]]) -> list[tuple[float, Any]]:
        """The same weighted sum, in fewer learners if possible."""
        return weighted

    def record(self, shared: Callable[[Any], int]) -> dict[str, Any]:
        """As JSON values. `shared(basis)` stores a basis once for all rounds, and gives its number."""
        raise NotImplementedError

    @classmethod
    def from_record(cls, record: dict[str, Any], shape: Shape) -> Self:
        """Checks every index, since compiled code does not."""
        raise NotImplementedError


class Shape(NamedTuple):
    """What a saved learner must agree with."""

    columns: Sequence[Column]
    outputs: int
    bases: Sequence[Any]


class OnBasis(Weak):
    """A weighted sum of basis functions."""

    coefficients: np.ndarray  # (outputs, functions)

    def design(self, rows: Rows) -> Design:
        """For training rows."""
        raise NotImplementedError

    def with_coefficients(self, coefficients: np.ndarray) -> Self:
        raise NotImplementedError

    @staticmethod
    def merge(weighted: list[tuple[float, Any]]) -> list[tuple[float, Any]]:
        weights, learners = zip(*weighted, strict=True)
        total = np.einsum("m,mok->ok", weights, [weak.coefficients for weak in learners])
        return [(1.0, learners[0].with_coefficients(total))]


FRESH_SUMS_EVERY = 100  # rounds; shifted sums collect rounding error


class Shift(NamedTuple):
    """A promise that the residuals are those of the last contest, less `step` × `weak` on `rows`."""

    weak: Weak
    step: float
    rows: Rows
    h: np.ndarray  # `weak` on `rows`


class Contest(NamedTuple):
    terms: list[Term]
    gains: np.ndarray  # (entrants,) how far each candidate lowers the weighted squared error against g
    candidate: Callable[[int], Weak]
    # A candidate with its values on the training rows, where fitting it finds those at less cost.
    with_values: Callable[[int], tuple[Weak, np.ndarray]] | None = None

    def tried(self, entrant: int, rows: Rows) -> tuple[Weak, np.ndarray]:
        """A candidate, and h on the training `rows`."""
        if self.with_values:
            return self.with_values(entrant)
        weak = self.candidate(entrant)
        return weak, weak.values(rows)


type Follower = Callable[[np.ndarray, Shift | None], Contest]


class Entrants:
    """Terms of one kind, prepared once for a problem. A contest changes nothing in them."""

    def contest(self, g: np.ndarray) -> Contest:
        raise NotImplementedError

    def loosened(self, factor: float) -> Entrants:
        """The same entrants, with any automatic penalty divided by `factor`."""
        return self

    def follower(self, earlier: Follower | None) -> Follower:
        """Holds the contests of one run in order. It may keep running sums, and take over `earlier` ones."""
        return lambda g, shift: self.contest(g)
