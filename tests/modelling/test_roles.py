import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.examples.samples import SAMPLES, sample_bytes
from gbviz.modelling.roles import gives_target_away, guess_target, why_unusable
from gbviz.modelling.training import Training
from gbviz.tables.columns import convert

RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", range(1, 61), "identifier"),
        ("CustomerID", RNG.permutation(5000)[:60], "identifier"),
        ("Invoice no", RNG.permutation(5000)[:60], "identifier"),
        ("学号", RNG.permutation(5000)[:60], "identifier"),
        ("Invoice #", RNG.integers(500, 510, 60), "identifier"),
        ("Customer ID", RNG.integers(500, 510, 60), "identifier"),
        ("OrderNumber", RNG.integers(500, 510, 60), "identifier"),
        ("Kundennummer", RNG.integers(500, 510, 60), "identifier"),
        ("# of rooms", RNG.integers(1, 9, 60), None),
        ("Paid", RNG.integers(1, 9, 60), None),
        ("Order", [f"A-{k}" for k in range(60)], "identifier"),
        ("Comment", [f"it was really rather good {k}" for k in range(60)], "free text"),
        ("Country", ["Peru"] * 60, "constant"),
        ("Blank", [np.nan] * 60, "empty"),
        ("Season", range(1960, 2020), None),
        ("Week", range(1, 53), None),
        ("Price", RNG.permutation(5000)[:60], None),
        ("Stamp", 1_700_000_000 + 60 * np.arange(60), None),
        ("Flag", ["x", None] * 30, None),
        ("When", pd.date_range("2020", periods=60), None),
    ],
)
def test_what_is_left_out(name, values, reason):
    assert why_unusable(name, convert(pd.Series(values))) == reason


@pytest.mark.parametrize("name", SAMPLES)
def test_a_samples_target_is_its_last_column(name):
    table = gbviz.read_table(sample_bytes(name))
    assert guess_target(table) == table.columns[-1]


@pytest.mark.parametrize(
    ("names", "target"),
    [(["Survived", "a", "b"], "Survived"), (["a", "b", "id", "Year"], "b"), (["Revenue", "a"], "Revenue")],
)
def test_guessing_the_target(names, target):
    special = {"id": np.arange(30), "Year": np.arange(1990, 2020)}
    assert (
        guess_target(pd.DataFrame({name: special.get(name, RNG.normal(size=30)) for name in names})) == target
    )


def test_an_event_of_two_classes_is_a_likelier_target_than_the_last_column():
    answers = pd.Categorical(["Yes", "No"] * 15)
    table = pd.DataFrame(
        {"Attrition": answers, "OverTime": answers, "YearsWithCurrManager": RNG.integers(0, 9, 30)}
    )
    assert guess_target(table) == "Attrition"
    once = pd.DataFrame({"Delinquent": np.arange(2000) // 1999, "Rate": RNG.random(2000)})
    assert guess_target(once) == "Rate"
    assert guess_target(table.set_axis(["Garage", "Furnished", "Rent"], axis=1)) == "Rent"


def test_a_feature_that_gives_the_target_away():
    y = RNG.normal(size=400)
    classes = np.sign(y)
    assert all(gives_target_away(*pair) for pair in [(np.exp(y), y), (y, classes), (classes, classes)])
    assert not gives_target_away(y + RNG.normal(0, 0.4, 400), y)
    assert not gives_target_away(np.zeros(400), np.sort(y))
    assert not gives_target_away(RNG.normal(size=400), np.where(np.arange(400) == 7, 1.0, -1.0))


@pytest.mark.parametrize(
    ("labels", "positive", "negative"),
    [
        (["No", "YES", "yes"], "yes", "No"),
        ([0, 1, 1], "1", "0"),
        ([True, True, False], "True", "False"),
        (["ok", "ok", "故障"], "故障", "ok"),
        (["a", "b", "b", "c"], "b", "not b"),
    ],
)
def test_the_default_class(labels, positive, negative):
    table = pd.DataFrame({"y": labels * 10}).assign(x=lambda t: RNG.normal(size=len(t)))
    target = gbviz.fit(table, "y", rounds=1).target
    assert (target.positive.lower(), target.negative) == (positive.lower(), negative)


def test_rows_without_a_target_are_left_out_and_classes_are_stratified():
    table = pd.DataFrame({"x": RNG.normal(size=110), "y": ["a"] * 90 + ["b"] * 10 + [None] * 10})
    training = Training(table, "y", validation=0.2)
    held = ~training.data.trained
    assert (len(held), held.sum(), (training.problem.y[0, held] > 0).sum()) == (100, 20, 2)
    last = Training(table, "y", holdout="last", validation=0.05).data
    assert list(last.positions[~last.trained]) == [95, 96, 97, 98, 99]


def test_rare_levels_of_a_large_category_are_pooled():
    levels = [f"common {k}" for k in range(20)] * 10 + [f"rare {k}" for k in range(40)]
    table = pd.DataFrame({"x": levels, "y": RNG.normal(size=240) + 5 * (np.arange(240) >= 200)})
    model = gbviz.fit(table, "y", validation=0)
    assert len(model.columns[0].levels) == 21
    np.testing.assert_allclose(model.predict(table[200:]), table.y[200:].mean(), atol=1e-3)
