import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence

import gbviz
from gbviz.boosting.terms import tree_contest

STUMP = {"loss": "squared", "learner": "tree", "depth": 1, "rounds": 1, "learning_rate": 1, "validation": 0}


def fit_both(depth, seed=0):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.integers(0, 12, (600, 5)).astype(float), columns=list("abcde"))
    y = np.sin(x.a) * x.b + x.c + rng.normal(size=600)
    peer = GradientBoostingRegressor(max_depth=depth, n_estimators=40, learning_rate=0.2, random_state=0).fit(
        x, y
    )
    return (
        x,
        peer,
        gbviz.fit(x.assign(y=y), "y", loss="squared", learner="tree", depth=depth, rounds=40, validation=0),
    )


@pytest.mark.parametrize("depth", range(1, 7))
def test_matches_scikit_learn(depth):
    x, peer, model = fit_both(depth, seed=depth)
    for m, expected in enumerate(peer.staged_predict(x), 1):
        np.testing.assert_allclose(model.raw_score(x, round=m), expected, atol=1e-9)


def test_thresholds_and_partial_dependence_match_scikit_learn():
    x, peer, model = fit_both(2)
    np.testing.assert_allclose(model.raw_score(x + 0.4), peer.predict(x + 0.4), atol=1e-9)
    expected = partial_dependence(peer, x, ["a"], method="recursion")
    ours = model.ensemble.effects({(0,): np.array(expected["grid_values"])}, 40)[0,][0]
    np.testing.assert_allclose(ours, expected["average"][0], atol=1e-9)


@pytest.mark.parametrize("depth", [1, 3])
def test_shifted_sums_change_nothing(mixed, options_for, monkeypatch, depth):
    table = mixed.assign(Weight=np.arange(len(mixed)) % 4 + 0.5)
    options = options_for(learner="tree", depth=depth, rounds=250, validation=0, weights="Weight")
    fast = gbviz.fit(table, **options).predict(table)
    monkeypatch.setattr(tree_contest, "FRESH_SUMS_EVERY", 1)
    np.testing.assert_allclose(gbviz.fit(table, **options).predict(table), fast, atol=1e-10)


def test_levels_are_split_in_order_of_their_mean():
    table = pd.DataFrame({"x": ["a", "b", "c", "d", None, "a"] * 3, "y": [0.0, 9, 1, 8, 10, 2] * 3})
    model = gbviz.fit(table, "y", **STUMP)
    np.testing.assert_allclose(model.predict(table[:6]), [1, 9, 1, 9, 9, 1])


@pytest.mark.parametrize("y", [[0, 0, 5, 5, 0, 0], [0, 0, 5, 5, 5, 5], [0, 0, 0, 0, 5, 5]])
def test_missing_values_take_the_better_side(y):
    table = pd.DataFrame({"x": [1, 2, 3, 4, np.nan, np.nan], "y": y})
    np.testing.assert_allclose(gbviz.fit(table, "y", **STUMP).predict(table), y, atol=1e-12)


@pytest.mark.filterwarnings("ignore:In “")
def test_what_training_never_saw_takes_the_larger_side():
    table = pd.DataFrame({"x": list("abbbb"), "y": [0.0, 4, 5, 5, 6]})
    model = gbviz.fit(table, "y", **STUMP)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"x": ["new", None]})), 5)
