import random

import pytest

from gbviz.boosting.settings import SETTINGS, Settings
from gbviz.examples.lessons import LESSONS
from gbviz.tables.formats import ColumnFormat
from gbviz.ui.link import from_link, to_link
from gbviz.ui.presets import start_lesson
from gbviz.ui.state import Choices, File, State


@pytest.mark.parametrize("lesson", [None, *LESSONS])
def test_a_link_restores_the_view(lesson):
    state = State(source="titanic")
    if lesson:
        start_lesson(state, lesson)
    state.settings |= {"df": None, "knots": 7, "learning_rate": 0.3, "validation": 0.0}
    state.choices = Choices("Sex", "Male", ["Age", "Class"], formats={"Age": ColumnFormat("category")})
    state.view, state.round, state.noise = "Judge", 12, 0.75
    restored = from_link(to_link(state))
    assert vars(restored) | {"cue": None} == vars(state) | {"cue": None}


def test_a_link_does_not_lean_on_todays_defaults():
    link = to_link(State())
    for name, value in Settings().in_effect().items():
        assert name == "loss" or link[name] == [str(value)]


def test_nothing_from_an_upload_is_in_the_link():
    state = State()
    state.open_own(File("secret.csv", b""))
    state.choices.target = "Salary"
    assert to_link(state) == {}


def test_a_mangled_link_keeps_the_defaults():
    rng, junk = (
        random.Random(0),
        ["", "-1", "nan", "inf", "1e99", "9" * 5000, "../x", "own", "2.5", "None", "٣"],
    )
    for _ in range(200):
        state = from_link(
            {name: [rng.choice(junk)] for name in [*SETTINGS, "sample", "round", "size", "view", "lesson"]}
        )
        assert (state.source, state.size, state.view) == (State.source, State.size, State.view)
        assert 0 <= state.round <= 10_000
        assert Settings.checked(state.settings | {"loss": "squared"}).learner == "spline"
