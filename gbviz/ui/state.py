"""Everything one visitor has chosen, and the results worth keeping between clicks."""

import random
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from gbviz.analysis.run import Run
from gbviz.boosting.settings import Settings
from gbviz.examples.samples import SAMPLES
from gbviz.tables.formats import ColumnFormat

T = TypeVar("T")
OWN_TABLE = "own"
VIEWS = ("Watch", "Inside this round", "Compare", "Explain", "Judge", "Predict", "Share", "Data")
TOY_SIZES = (20, 50, 80, 120, 200, 300, 500, 1000, 2000, 5000)
TOY_NOISES = (0.0, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)
MARK_INTERVALS = (1, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False, compare=False)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)  # a new file may have an old name


@dataclass
class Choices:
    """What the visitor has said about one table. None leaves it to gbviz."""

    target: str | None = None
    positive: str | None = None
    features: list[str] | None = None
    layout: dict[str, Any] = field(default_factory=dict)  # sheet, separator, header_row, encoding
    formats: dict[str, ColumnFormat] = field(default_factory=dict)


@dataclass
class State:
    source: str = next(iter(SAMPLES))  # a sample, a toy or OWN_TABLE
    own: File | None = None
    own_choices: Choices = field(default_factory=Choices)  # kept while a sample is open
    size: int = 300
    noise: float = 0.3
    sample_choices: Choices = field(default_factory=Choices)
    settings: dict[str, Any] = field(default_factory=lambda: asdict(Settings()) | {"loss": None})
    mark_every: int = 100
    view: str = VIEWS[0]
    round: int = 0
    cue: tuple[int, int] = (0, 0)  # an id and a round: the player jumps when the id changes
    lesson: str | None = None
    pins: list[Run] = field(default_factory=list)
    pins_to_fit: list[dict[str, Any]] = field(default_factory=list)  # a lesson's changes to the settings
    new_rows: File | None = None
    new_choices: Choices = field(default_factory=Choices)
    saved_model: File | None = None
    kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def choices(self) -> Choices:
        return self.own_choices if self.source == OWN_TABLE else self.sample_choices

    @choices.setter
    def choices(self, choices: Choices) -> None:
        if self.source == OWN_TABLE:
            self.own_choices = choices
        else:
            self.sample_choices = choices

    def remember(self, name: str, key: object, build: Callable[[], T]) -> T:
        """The result of `build`, made again only when `key` changes. One result is kept for each name."""
        entry = self.kept.get(name)
        if entry is None or entry[0] != key:
            del entry
            self.kept.pop(name, None)  # free the old one first
            self.kept[name] = entry = key, build()
        return entry[1]

    def go_to(self, m: int) -> None:
        self.round, self.cue = m, (random.randrange(1, 2**32), m)

    def open(self, source: str) -> None:
        if self.lesson:  # its settings were picked to show a fault, not for use on another table
            self.settings, self.pins, self.pins_to_fit, self.view = State().settings, [], [], VIEWS[0]
        self.source, self.sample_choices, self.lesson = source, Choices(), None
        self.kept.clear()

    def open_own(self, file: File | None) -> None:
        """None takes the visitor's table away."""
        self.own, self.own_choices = file, Choices()
        if file or self.source == OWN_TABLE:
            self.open(OWN_TABLE if file else State.source)
