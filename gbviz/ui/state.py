"""Everything one visitor has chosen. Results are in cache.py, and can always be made again from this."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gbviz.examples.lessons import LESSONS, Lesson
from gbviz.examples.samples import OPENING_SAMPLE, example_file
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.ui.place import Place

MOST_OWN_TABLES = 3


class Refusal(NamedTuple):
    """A file that was not opened, and why."""

    name: str
    reason: str
    mendable: File | None = None  # the file, if other reading options might open it


@dataclass
class Scoring:
    """What the Predict view has been given."""

    rows: Setup | None = None  # of its Spec, only the reading is used
    saved_model: File | None = None
    saved_round: int | None = None  # None is the saved model's best


@dataclass
class State:
    setup: Setup = field(default_factory=lambda: Setup(example_file(OPENING_SAMPLE)))
    pins: tuple[Setup, ...] = ()
    place: Place = field(default_factory=Place)
    set_aside: tuple[Setup, ...] = ()  # the visitor's own tables that are not open, the latest first
    pins_set_aside: tuple[Setup, ...] = ()  # the visitor's own, during a lesson
    scoring: Scoring = field(default_factory=Scoring)
    unfinished_pair: tuple[str, ...] = ()  # the first feature of a pair that is being named
    arrived: File | None = None  # uploaded or pasted, and yet to be looked at
    refusal: Refusal | None = None
    was_lost: bool = False  # this tab had a table of its own, which the server no longer has
    visit: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def spec(self) -> Spec:
        return self.setup.spec

    @spec.setter
    def spec(self, spec: Spec) -> None:
        self.setup = Setup(self.setup.file, spec)

    def edit(self, **roles: Any) -> None:
        self.spec = replace(self.spec, **roles)

    def set(self, **settings: Any) -> None:
        self.spec = self.spec.with_settings(**settings)

    @property
    def own_tables(self) -> tuple[Setup, ...]:
        return self.set_aside if self.setup.file.example else (self.setup, *self.set_aside)

    @property
    def lesson(self) -> Lesson | None:
        """The lesson that is on screen exactly as it was written."""
        for lesson in LESSONS.values():
            example = self.setup.file.example
            if (
                example
                and example.name == lesson.sample
                and (lesson.setup, lesson.pins) == (self.setup, self.pins)
            ):
                return lesson
        return None

    def open(self, setup: Setup) -> None:
        """Another table, to which nothing that was chosen for this one carries over."""
        view = "Watch" if self.lesson else self.place.view
        if not self.pins or any(self.pins == lesson.pins for lesson in LESSONS.values()):
            self.pins, self.pins_set_aside = self.pins_set_aside, ()
        self.replace_table(setup)
        self.place = Place(view)

    def replace_table(self, setup: Setup) -> None:
        is_own = setup.file.example is None
        others = [own for own in self.own_tables if not (is_own and own.file.name == setup.file.name)]
        self.set_aside = tuple(others[: MOST_OWN_TABLES - 1 if is_own else MOST_OWN_TABLES])
        self.setup, self.refusal, self.was_lost = setup, None, False

    def start_lesson(self, lesson: Lesson) -> None:
        self.open(lesson.setup)
        self.pins_set_aside = self.pins
        self.pins, self.place = lesson.pins, Place("Compare" if lesson.pins else "Watch")
