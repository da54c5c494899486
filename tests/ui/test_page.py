"""The page without a browser, through Streamlit's test runner."""

import json
import os
import random
import re
import struct

import numpy as np
import pandas as pd
import psutil
import pytest
from streamlit.testing.v1 import AppTest

from gbviz.analysis.run import Run
from gbviz.examples.samples import SAMPLES
from gbviz.examples.toys import TOYS
from gbviz.ui import table as table_module
from gbviz.ui.server import return_free_memory
from gbviz.ui.state import VIEWS

RNG = np.random.default_rng(0)
X = RNG.normal(size=40)
AWKWARD = {
    "empty": b"",
    "header only": b"a,b\n",
    "one column": b"a\n1\n2\n3\n",
    "two rows": b"a,b\n1,2\n3,5\n",
    "no usable column": b"id,same,y\n" + b"".join(b"r%d,1,%d.5\n" % (k, k % 7) for k in range(20)),
} | {
    name: pd.DataFrame(columns).to_csv(index=False).encode()
    for name, columns in {
        "ten rows": {"a": X[:10], "b": list("xy" * 5), "y": X[10:20]},
        "huge values": {"a": np.append(X[1:], 1e12), "b": 1.7e9 + X, "y": np.append(1e12, X[1:])},
        "gaps": {
            "a": np.where(X > 1, 3, np.nan),
            "d": pd.date_range("2020", periods=40).where(X < 1),
            "y": X > 0,
        },
        "one of a class": {"a": X, "b": ["k"] * 39 + [None], "y": ["no"] * 39 + ["yes"]},
        "wide": {f"c{k}": RNG.normal(size=8) for k in range(30)},
    }.items()
}


def start(**query):
    app = AppTest.from_string("from gbviz.ui.page import draw; draw()", default_timeout=120)
    app.query_params.update({"rounds": "30"} | query)
    return app.run()


def upload(app, data):
    return app.file_uploader(key="upload").set_value(("table.csv", data, "text/csv")).run()


def text_of(app):
    return "\n".join(element.proto.body for element in app.get("html") if "<style>" not in element.proto.body)


def boards_of(app):
    """The JSON header of every board on the page."""
    packets = [element.proto.bytes[24:] for element in app.get("bidi_component")]
    return [json.loads(packet[4 : 4 + struct.unpack_from("<I", packet)[0]]) for packet in packets]


def act(app, rng):
    state = app.session_state["state"]
    move = rng.choice(
        ["view", "view", "round", "selectbox", "selectbox", "slider", "button", "features", "file"]
    )
    if move == "view":
        group = rng.choice([group for group in app.button_group if not group.disabled])
        group.set_value(rng.choice(group.options))
    elif move == "round":
        state.go_to(rng.choice([0, 1, 7, 10_000]))
    elif move == "selectbox":
        box = rng.choice(
            [box for box in app.selectbox if not box.disabled and box.label != "Table"] or app.selectbox
        )
        box.set_value(rng.choice(box.options[:12]))
    elif move == "slider" and (sliders := [*app.slider, *app.select_slider]):
        slider = rng.choice(sliders)
        slider.set_value(
            rng.choice(
                getattr(slider, "options", None) or [int(slider.min), int(slider.min) + 2, int(slider.max)]
            )
        )
    elif move == "button":
        rng.choice([button for button in app.button if not button.disabled]).click()
    elif move == "features" and app.multiselect:
        options = app.multiselect[0].options
        app.multiselect[0].set_value(rng.sample(options, min(rng.choice([0, 1, 2, 2, 5]), len(options))))
    elif move == "file" and rng.random() < 0.3:
        upload(app, rng.choice(list(AWKWARD.values())))


@pytest.mark.parametrize("source", [*SAMPLES, *TOYS, *AWKWARD])
def test_a_random_walk_never_breaks_the_page(source, caplog):
    rng = random.Random(source + os.environ.get("WALK_SEED", ""))
    app = upload(start(), AWKWARD[source]) if source in AWKWARD else start(sample=source)
    for _ in range(int(os.environ.get("WALK_STEPS", 25))):
        act(app, rng)
        state = app.run().session_state["state"]
        assert not app.exception
        assert not [record for record in caplog.records if record.name == "gbviz"], caplog.text
        boards = boards_of(app)
        assert not re.search(r"\b(nan|NaN|inf)\b", text_of(app) + json.dumps(boards))
        if "gb-problem" in text_of(app) or state.view == "Data":
            assert not boards
        else:
            run = state.kept["run"][1]
            assert run.table is state.kept["table"][1].frame
            used = run.model.settings.in_effect() | {"loss": state.settings["loss"]}
            assert used == {name: state.settings[name] for name in used}
            assert boards[0]["transport"]["sentences"][run.model.last_round].endswith(run.sentences[-1][1:])


@pytest.mark.parametrize(
    ("name", "message"),
    [("empty", "is empty"), ("one column", "only one column"), ("no usable column", "No column can help")],
)
def test_bad_input_gets_a_sentence_and_the_settings_survive(name, message):
    app = start()
    app.slider(key="setting-knots").set_value(7).run()
    assert message in text_of(upload(app, AWKWARD[name]))
    assert upload(app, AWKWARD["ten rows"]).slider(key="setting-knots").value == 7


def test_a_loss_that_does_not_suit_the_target_says_so():
    app = start(sample="titanic")
    assert "Pick the logistic loss" in text_of(
        app.selectbox(key="setting-loss").set_value("Squared: aims at the mean").run()
    )


def test_only_settings_that_apply_are_shown_and_hidden_ones_are_kept():
    app = start()
    app.slider(key="setting-knots").set_value(7).run()
    app.selectbox(key="setting-learner").set_value("Decision tree").run()
    assert [slider.label for slider in app.slider] == ["Tree depth"]
    assert (
        app.selectbox(key="setting-learner").set_value("Spline").run().slider(key="setting-knots").value == 7
    )


def test_the_classic_demo_is_for_numeric_targets():
    assert "Classic demo" not in [button.label for button in start(sample="titanic").button]
    app = start()
    next(button for button in app.button if button.label == "Classic demo").click().run()
    model = app.session_state["state"].kept["run"][1].model
    assert (model.settings.df, model.last_round, model.validation_errors) == (None, 5000, [])
    assert model.steps[499:501] == pytest.approx([0.9 * 2 / 139, 0.5 * 2 / 139])


def test_views_and_rounds_never_refit_or_reread(monkeypatch):
    app = start(sample="titanic")
    run = app.session_state["state"].kept["run"][1]
    monkeypatch.setattr(table_module, "read", None)
    monkeypatch.setattr(Run, "__init__", None)
    for m, view in enumerate(VIEWS * 2):
        app.session_state["state"].go_to(m)
        assert "gb-problem" not in text_of(app.button_group(key="view").set_value(view).run())
    assert app.session_state["state"].kept["run"][1] is run


def test_a_feature_that_gives_the_target_away_is_pointed_out():
    table = pd.DataFrame({"Net": X * 0.8, "Other": X[::-1], "Gross": X})
    assert "from “Net” alone" in text_of(upload(start(), table.to_csv(index=False).encode()))


def test_memory_levels_off_over_200_refits():
    app, sizes = start(sample="concrete_strength", rounds="100"), []
    for k in range(200):
        app.slider(key="setting-knots").set_value(10 + k % 20).run()
        if k in (39, 199):
            return_free_memory()  # free pages that allocators keep vary by tens of MB
            sizes.append(psutil.Process().memory_info().rss)
    assert sizes[1] - sizes[0] < 30e6


def test_a_lessons_settings_stay_with_the_lesson():
    state = upload(start(lesson="degree"), AWKWARD["ten rows"]).session_state["state"]
    assert (state.settings["knots"], state.settings["df"]) == (40, "auto")
    assert (state.pins, state.view) == ([], "Watch")


def test_choices_for_an_upload_outlast_a_look_at_a_sample():
    def box(label):
        return next(box for box in app.selectbox if box.label == label)

    app = upload(start(), AWKWARD["ten rows"])
    for label, option in (("Target", "a"), ("Table", "Penguins"), ("Table", "Yours: table.csv")):
        box(label).set_value(option).run()
    assert box("Target").value == "a"


def test_a_target_of_two_dates_gets_a_sentence():
    app = upload(start(), b"When,Size\n" + b"2020-01-05,1\n2020-02-07,2\n2020-01-05,4\n" * 3)
    assert "holds dates" in text_of(
        next(box for box in app.selectbox if box.label == "Target").set_value("When").run()
    )
