"""The page without a browser, through Streamlit's test runner."""

import gc
import json
import os
import random
import re
import weakref
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from gbviz.boosting.settings import Settings
from gbviz.examples.samples import SAMPLES
from gbviz.examples.toys import TOYS
from gbviz.ui import table as table_module
from gbviz.ui.link import from_link, to_link
from gbviz.ui.place import VIEWS
from tests.ui.app import box, button, choose, dashboards_of, start, state_of, text_of, upload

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


def act(app, rng):
    state = app.session_state["state"]
    move = rng.choice(
        ["view", "view", "round", "selectbox", "selectbox", "slider", "button", "features", "file"]
    )
    if move == "view":
        group = rng.choice([group for group in app.button_group if not group.disabled])
        group.set_value(rng.choice(group.options))
    elif move == "round":
        state.place.round = state.place.result_round = rng.choice([0, 1, 7, 10_000])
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
    for _ in range(int(os.environ.get("WALK_STEPS", 20))):
        act(app, rng)
        state = state_of(app)
        state.set(rounds=min(state.spec.settings["rounds"], 30))
        assert not app.run().exception
        assert not [record for record in caplog.records if record.name == "gbviz"], caplog.text
        dashboards = dashboards_of(app)
        assert not re.search(r"\b(nan|NaN|inf)\b", text_of(app) + json.dumps(dashboards))
        assert dashboards or "gb-problem" in text_of(app) or state.place.view == "Data"
        if state.setup.file.example:
            assert from_link(parse_qs(to_link(state), keep_blank_values=True)).setup == state.setup


def test_a_loss_that_does_not_suit_the_target_is_not_offered():
    assert not [label for label in box(start(sample="titanic"), "Loss").options if "Squared" in label]


def test_only_settings_that_apply_are_shown_and_hidden_ones_are_kept():
    app = start()
    app.slider(key="setting-knots").set_value(7).run()
    assert [slider.label for slider in choose(app, "Weak learner", "Decision tree").slider] == ["Tree depth"]
    assert choose(app, "Weak learner", "Spline").slider(key="setting-knots").value == 7


def test_the_classic_demo_is_for_numeric_targets(fits):
    assert "Classic demo" not in [button.label for button in start(sample="titanic").button]
    button(start(sample="global_temperature"), "Classic demo").click().run()
    model = fits[-1].model
    assert (model.settings.df, model.last_round, model.validation_errors) == (None, 5000, [])
    assert model.ensemble.steps[499:501] == pytest.approx([0.9 * 2 / 139, 0.5 * 2 / 139])


def test_views_and_rounds_never_refit_or_reread(monkeypatch, fits):
    app = start(sample="titanic")
    monkeypatch.setattr(table_module, "read", None)
    for m, view in enumerate(VIEWS * 2):
        state_of(app).place.round = m
        assert "gb-problem" not in text_of(app.button_group(key="view").set_value(view).run())
    assert [run.model.settings.learner for run in fits] == ["spline", "tree"]  # Judge tries the second


def test_a_feature_that_gives_the_target_away_is_pointed_out():
    table = pd.DataFrame({"Net": X * 0.8, "Other": X[::-1], "Gross": X})
    assert "from “Net” alone" in text_of(upload(start(), table.to_csv(index=False).encode()))


def test_runs_that_are_neither_open_nor_pinned_are_freed(fits):
    app = button(start(view="Compare"), "Pin this run").click().run()
    for knots in range(10, 16):
        app.slider(key="setting-knots").set_value(knots).run()
    runs = [weakref.ref(fits.pop(0)) for _ in range(len(fits))]
    gc.collect()
    assert [run().model.settings.knots for run in runs if run()] == [Settings().knots, 15]


def test_pairs_can_be_named_or_turned_off(fits):
    app = choose(start(sample="titanic"), "Pairs", "Only those")
    for names in (["Sex"], ["Sex", "Class"]):
        next(box for box in app.multiselect if box.label == "Pair 1").set_value(names).run()
    assert fits[-1].model.pairs == [("Class", "Sex")]
    choose(app, "Pairs", "Off")
    assert fits[-1].model.pairs == []


def test_what_if_leads_with_what_matters_and_refuses_an_impossible_date():
    days = pd.date_range("2020", periods=40).strftime("%Y-%m-%d")
    table = pd.DataFrame({"Joined": RNG.choice(days, 40), "Size": X, "y": 3 * X + RNG.normal(size=40)})
    app = upload(start(view="Explain"), table.to_csv(index=False).encode())
    app.button_group(key="part").set_value("One row").run()
    assert text_of(app).index(">Size<") < text_of(app).index(">Joined<")
    next(box for box in app.number_input if box.label == "Value of feature 2").set_value(1.0).run()
    assert re.search("before .+, after .+, likely .+ to ", text_of(app))
    assert "“2020-02-31” is not a date" in text_of(app.text_input[0].set_value("2020-02-31").run())


def test_without_skill_explain_says_so():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(80, 6)))
    assert "no evidence" in text_of(
        upload(start(view="Explain"), table.add_prefix("c").to_csv(index=False).encode())
    )


def test_a_target_of_two_dates_gets_a_sentence():
    app = upload(start(), b"When,Size\n" + b"2020-01-05,1\n2020-02-07,2\n2020-01-05,4\n" * 3)
    assert "holds dates" in text_of(choose(app, "Target", "When"))
