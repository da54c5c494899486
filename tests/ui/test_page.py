"""The page without a browser, through Streamlit's test runner."""

import gc
import re
import weakref

import numpy as np
import pandas as pd
import pytest

from gbviz.boosting.settings import Settings
from gbviz.ui import table as table_module
from gbviz.ui.place import VIEWS
from tests.ui.app import box, button, choose, start, state_of, text_of, upload

RNG = np.random.default_rng(0)
X = RNG.normal(size=40)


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
