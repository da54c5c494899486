import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from sklearn.metrics import log_loss

import gbviz
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.lineup import LEARNERS
from gbviz.modelling.model import from_json
from gbviz.modelling.model_file import to_json
from gbviz.modelling.training import Training

every_learner = pytest.mark.parametrize("learner", LEARNERS)


@every_learner
@pytest.mark.parametrize("loss", FAMILIES)
def test_every_loss_works_with_every_learner(mixed, options_for, loss, learner):
    training = Training(mixed, **options_for(loss, learner=learner, rounds=60, validation=0.2))
    list(training.judge())
    model, trained, y = training.model, training.data.trained, training.problem.y
    errors = model.history.train_error
    assert (errors.diff()[1:] < 0).all()
    assert errors.iloc[-1] < 0.9 * errors[0]
    for m in (0, 1, model.last_round):
        f = np.atleast_2d(model.raw_score(mixed.drop(columns=model.target.name), round=m).T)
        by_row = model.family.row_errors(y, f)
        assert by_row[trained].mean() == pytest.approx(errors[m], rel=1e-10)
        assert by_row[~trained].mean() == pytest.approx(model.history.validation_error[m], rel=1e-10)


@every_learner
def test_history_is_that_of_raw_score_on_binned_features(learner):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.lognormal(size=(9000, 2)), columns=["a", "b"])
    table["y"] = np.sin(table.a) + table.b + rng.normal(size=9000)
    model = gbviz.fit(table, "y", loss="squared", learner=learner, rounds=40, validation=0)
    assert np.mean((table.y - model.raw_score(table)) ** 2) == pytest.approx(
        model.history.train_error.iloc[-1]
    )


def test_held_out_rows_teach_nothing(mixed, options_for):
    options = options_for(holdout="last", validation=0.2, rounds=30)
    changed = mixed.copy()
    changed.loc[240:, ["Size", "Amount"]] *= 50
    changed.loc[240:, "Shop"] = "West"
    first, second = (gbviz.fit(table, **options).raw_score(mixed, round=30) for table in (mixed, changed))
    np.testing.assert_array_equal(first, second)


@every_learner
def test_renaming_levels_changes_nothing(mixed, options_for, learner):
    renamed = mixed.assign(Shop=mixed.Shop.map({"North": "z", "South": "a", "East": "m"}))
    options = options_for(learner=learner, rounds=100)
    first, second = (gbviz.fit(table, **options).predict(table) for table in (mixed, renamed))
    np.testing.assert_array_equal(first, second)


@every_learner
@pytest.mark.parametrize("loss", ["squared", "absolute", "huber"])
def test_line_search_ignores_the_targets_units(mixed, options_for, loss, learner):
    options = options_for(loss, learner=learner, rounds=15)
    small = gbviz.fit(mixed, **options).predict(mixed)
    large = gbviz.fit(mixed.assign(Amount=mixed.Amount * 2.0**17), **options).predict(mixed)
    np.testing.assert_allclose(large / 2.0**17, small, atol=1e-8)


def test_probability_is_the_logistic_of_twice_the_score(mixed, options_for):
    model = gbviz.fit(mixed, **options_for("logistic", rounds=20, validation=0))
    np.testing.assert_allclose(model.predict(mixed), 1 / (1 + np.exp(-2 * model.raw_score(mixed))))
    np.testing.assert_allclose(model.predict(mixed, round=0), (mixed.Sold == "yes").mean())


def test_stops_and_says_so_when_nothing_descends():
    table = pd.DataFrame({"x": list("aabb") * 3, "y": [1.0, 2, 5, 7] * 3})
    model = gbviz.fit(table, "y", learning_rate=1, validation=0)
    assert list(model.history.index) == [0, 1]
    assert "any further" in model.stopped


def test_absolute_loss_goes_on_with_runners_up():
    table = pd.read_csv("sample_data/bike_rentals.csv", parse_dates=["Date"])
    errors = gbviz.fit(table, "Bikes rented", loss="absolute", rounds=600, validation=0).history.train_error
    assert errors.iloc[-1] < errors[400] * (1 - 1e-4)


@every_learner
def test_separable_classes_stay_finite(learner):
    table = pd.DataFrame({"x": np.arange(60.0) / 7, "y": np.arange(60) > 30})
    model = gbviz.fit(table, "y", learner=learner, learning_rate=1, validation=0)
    assert np.isfinite(model.history.train_error).all()
    assert ((model.predict(table) > 0.5) == table.y).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_nearly_parted_classes_do_not_become_certain(classes):
    """Full steps end at several times the loss of the best round."""
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=5200)
    table = pd.DataFrame(rng.normal(size=(len(labels), 4)) + 4 * np.eye(4)[labels], columns=list("abcd"))
    table["y"] = np.array(list("xyz"))[labels]
    model, new = gbviz.fit(table[:200], "y"), table[200:]
    best, last = (
        log_loss(new.y, model.predict_proba(new, m)[sorted(set(new.y))]) for m in (None, model.last_round)
    )
    assert last < 1.5 * best


def test_a_rate_of_one_takes_the_whole_step_however_little_error_is_left():
    table = pd.DataFrame({"x": list("aaaabbbbcccc"), "z": list("uuvvuvvvuuuv"), "y": list("nnnyyynynyny")})
    model = gbviz.fit(table, "y", learning_rate=1, rounds=2, pairs=0, validation=0)
    before, after = (model.raw_score(table, m) for m in (1, 2))
    signs = np.where(table.y == model.target.positive, 1, -1)
    search = minimize_scalar(lambda r: np.logaddexp(0, -2 * signs * (before + r * (after - before))).sum())
    assert search.x == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("loss", ["squared", "poisson"])
def test_a_diverging_step_stops(mixed, options_for, loss):
    model = gbviz.fit(mixed, **options_for(loss, step="constant", learning_rate=5))
    assert "learning rate" in model.stopped
    assert np.isfinite(model.history[["train_error", "validation_error"]]).all(axis=None)


def awkward_tables():
    rng = np.random.default_rng(1)
    x, noise = rng.normal(size=(2, 200))
    y = x + 0.3 * noise
    spike = np.arange(200) == 3
    yield "ten rows", pd.DataFrame({"x": x[:10], "y": y[:10]})
    yield "heavy ties", pd.DataFrame({"x": np.maximum(x, 1).round(), "y": y})
    yield "feature outlier", pd.DataFrame({"x": np.where(spike, 1e12, x), "y": y})
    yield "sentinel", pd.DataFrame({"x": np.where(spike, -1e300, x), "y": y})
    yield "timestamps", pd.DataFrame({"x": 1.7e9 + x, "y": y})
    yield "one value or missing", pd.DataFrame({"x": np.where(x > 0, 5, np.nan), "y": y})
    yield "infinities", pd.DataFrame({"x": np.where(spike, np.inf, x), "y": y})
    yield "wide", pd.DataFrame(rng.normal(size=(12, 40))).assign(y=y[:12])
    yield "one row of a class", pd.DataFrame({"x": x, "y": np.where(x == x.max(), "rare", "usual")})


@every_learner
@pytest.mark.parametrize(("name", "table"), list(awkward_tables()))
def test_awkward_tables_give_a_finite_model(name, table, learner):
    model = gbviz.fit(table, "y", learner=learner, rounds=100)
    errors = model.history.train_error
    assert np.isfinite(from_json(to_json(model)).predict(table)).all()
    assert errors.iloc[-1] < errors[0] * (1 if learner in ("linear", "logistic") else 0.9)


def test_absolute_loss_shrugs_off_a_target_of_1e12():
    x = np.linspace(0, 1, 200)
    table = pd.DataFrame({"x": x, "y": np.where(np.arange(200) == 50, 1e12, 3 * x + 0.1 * np.sin(999 * x))})
    model = gbviz.fit(table, "y", loss="absolute", validation=0)
    assert np.abs(model.predict(table) - 3 * x).max() < 0.3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "Nope"}, "no column named “Nope”"),
        ({"target": "Day"}, "holds dates"),
        ({"target": "Sold", "loss": "squared"}, "Pick the logistic loss"),
        ({"target": "Amount", "loss": "logistic"}, "is for classes"),
        ({"target": "Amount", "loss": "poisson"}, "negative values"),
        ({"target": "Sold", "positive": "maybe"}, "no class “maybe”"),
        ({"target": "Sold", "step": "two-stage"}, "needs the squared loss"),
        ({"target": "Amount", "features": []}, "No feature is selected"),
        ({"target": "Amount", "features": ["Amount"]}, "is the target"),
        ({"target": "Amount", "df": 2}, "df cannot be 2"),
        ({"target": "Amount", "knots": 101}, "from 0 to 100"),
        ({"target": "Amount", "rounds": 10_001}, "from 0 to 10,000"),
        ({"target": "Amount", "learning_rate": float("nan")}, "learning_rate"),
        ({"target": "Amount", "learner": ["tree"]}, "learner cannot be"),
        ({"target": "Amount", "knot": 3}, "no setting called"),
        ({"target": "Amount", "pairs": 3}, "pairs cannot be 3"),
        ({"target": "Amount", "pairs": [("Size", "Nope")]}, "“Nope” is not a feature"),
        ({"target": "Amount", "pairs": [("Size", "Size")]}, "with itself"),
        ({"target": "Amount", "monotone": {"Shop": "up"}}, "does not hold numbers"),
        ({"target": "Amount", "monotone": {"Size": 1}}, 'Use "up" or "down"'),
        ({"target": "Amount", "groups": "Nope"}, "no column named"),
    ],
)
def test_bad_input_names_the_cause(mixed, options, message):
    with pytest.raises(gbviz.InputError, match=message):
        gbviz.fit(mixed, **options)


@pytest.mark.parametrize("m", [-1, 6, 1.5, "2"])
def test_a_round_outside_the_run_is_refused(mixed, options_for, m):
    with pytest.raises(gbviz.InputError, match="from 0 to 5"):
        gbviz.fit(mixed, **options_for(rounds=5)).predict(mixed, round=m)


def test_importing_gbviz_loads_no_app_library():
    code = "import sys, gbviz; gbviz.fit; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_text_dates_in_new_rows_are_read_as_in_training():
    days = pd.date_range("2020-01-01", periods=360).strftime("%d/%m/%Y")
    table = pd.DataFrame({"Date": days, "y": np.arange(360.0)})
    assert gbviz.fit(table, "y").predict(table.iloc[[335]])[0] == pytest.approx(335, abs=0.1)


def test_true_and_one_are_the_same_label():
    table = pd.DataFrame({"x": [True, False] * 10, "y": [True, False] * 9 + [False, True]})
    model = gbviz.fit(table, "y", positive=1, validation=0)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"x": [1, 0]})), [0.9, 0.1], atol=1e-4)


def test_a_column_of_another_kind_is_refused_but_gaps_are_not(mixed):
    model = gbviz.fit(mixed, "Amount", ["Size"], rounds=5)
    for values in (mixed.Shop, mixed.Day):
        with pytest.raises(gbviz.InputError, match="held a number in training"):
            model.predict(mixed.assign(Size=values))
    assert np.isfinite(model.predict(pd.DataFrame({"Size": ["n/a", None]}))).all()


@every_learner
def test_a_feature_with_no_values_changes_nothing(mixed, learner):
    table, options = mixed.assign(Blank=np.nan), {"learner": learner, "rounds": 10}
    with_it, without = (
        gbviz.fit(table, "Amount", names, **options) for names in (["Size", "Blank"], ["Size"])
    )
    np.testing.assert_allclose(with_it.predict(table), without.predict(table))
