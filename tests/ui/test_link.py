import random
from urllib.parse import parse_qs

import pytest

from gbviz.boosting.settings import SETTINGS, Settings
from gbviz.examples.lessons import LESSONS
from gbviz.examples.samples import example_file
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.tables.formats import ColumnFormat
from gbviz.ui.link import from_link, to_link
from gbviz.ui.place import Place
from gbviz.ui.state import State


def query_of(state):
    return parse_qs(to_link(state), keep_blank_values=True)


@pytest.mark.parametrize("format", [ColumnFormat("category"), ColumnFormat("date", day_first=True)])
@pytest.mark.parametrize("pairs", ["auto", 0, [("Age", "a&b=c")]])
def test_a_link_restores_the_work(format, pairs):
    settings = {"df": None, "knots": 7, "learning_rate": 0.3, "validation": 0.0}
    spec = Spec(
        {"formats": {"Age": format}},
        "Sex",
        "Male",
        ["Age", "a&b=c"],
        "W",
        "G",
        {"Age": "up"},
        pairs,
        settings,
    )
    pins = Setup(example_file("wave", 50, 0.75), Spec(features=[])), Setup(example_file("titanic"), spec)
    place = Place("Explain", 0, 12, 50, {"fit": "Age"}, "One row", "Age", 7, 35, "Q3 & Q4", 0.5, 12.0)
    restored = from_link(query_of(State(Setup(example_file("titanic"), spec), pins, place)))
    assert (restored.spec, restored.pins, restored.place) == (spec, pins, place)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_lasts_until_it_is_changed(name):
    state = from_link({"lesson": [name]})
    assert from_link(query_of(state)).lesson == LESSONS[name]
    state.set(seed=3)
    assert state.lesson is from_link(query_of(state)).lesson is None
    state.pins = ()
    assert from_link(query_of(state)).pins == ()


def test_a_link_does_not_lean_on_todays_defaults():
    link = query_of(State())
    for name, value in Spec().settings_in_effect().items():
        assert name == "loss" or link[name] == [str(value)]


def test_nothing_from_an_upload_is_in_the_link():
    own = Setup(File("secret.csv", b""), Spec(target="Salary"))
    assert to_link(State(own)) == ""
    assert to_link(State(pins=(own,), set_aside=(own,))) == to_link(State())


def test_a_mangled_link_keeps_the_defaults():
    rng = random.Random(0)
    junk = [
        "",
        "-1",
        "nan",
        "inf",
        "1e99",
        "9" * 5000,
        "../x",
        "own",
        "2.5",
        "None",
        "٣",
        "[[1]]",
        "[" * 5000,
    ]
    names = [*SETTINGS, *vars(Place()), "sample", "size", "lesson", "pin", "pairs", "reading"]
    for _ in range(200):
        state = from_link({name: [rng.choice(junk)] for name in names})
        assert (state.setup.file, state.place.view, state.place.round) == (State().setup.file, "Watch", 0)
        assert (state.spec.pairs, state.spec.reading) == ("auto", {})
        assert Settings.checked({**state.spec.settings, "loss": "squared"}).learner == "spline"
