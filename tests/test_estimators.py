import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

import gbviz
from gbviz import BoostingClassifier, BoostingRegressor
from gbviz.boosting.settings import SETTINGS

FEATURES = ["Size", "Age", "Shop", "Day"]


@parametrize_with_checks([BoostingRegressor(rounds=30), BoostingClassifier(rounds=30)])
def test_scikit_learns_own_checks(estimator, check):
    if "sample_weight_equivalence" in check.func.__name__:
        # It shuffles the rows too, which deals them into other folds and so may pick another best round.
        estimator = clone(estimator).set_params(validation=0)
    check(estimator)


@pytest.mark.parametrize("kind", [BoostingRegressor, BoostingClassifier])
def test_scikit_learns_check_of_column_names(kind):
    check_dataframe_column_names_consistency(kind.__name__, kind(rounds=5))


def test_every_setting_is_a_parameter():
    assert set(inspect.signature(BoostingRegressor).parameters) == {*SETTINGS, "pairs", "monotone"}


def test_the_regressor_is_gbviz_fit(mixed):
    rng = np.random.default_rng(1)
    table = mixed.assign(w=rng.integers(0, 4, len(mixed)), g=rng.integers(0, 30, len(mixed)))
    options = {"rounds": 30, "knots": 5, "monotone": {"Size": "up"}, "pairs": [("Size", "Age")]}
    model = gbviz.fit(table, "Visits", FEATURES, weights="w", groups="g", **options)
    X = table[FEATURES]
    regressor = BoostingRegressor(**options).fit(X, table["Visits"], table["w"], table["g"])
    assert np.array_equal(regressor.predict(X), model.predict(table))
    assert list(X.columns) == FEATURES


@pytest.mark.parametrize(("target", "positive"), [("Sold", "yes"), ("Sold", "no"), ("Grade", "low")])
def test_the_classifier_is_gbviz_fit(mixed, target, positive):
    options = {"rounds": 30, "validation": 0, "positive": positive, "monotone": {"Size": "up"}}
    classifier = BoostingClassifier(**options).fit(mixed[FEATURES], mixed[target])
    expected = gbviz.fit(mixed, target, FEATURES, **options).predict_proba(mixed)[classifier.classes_]
    assert classifier.predict_proba(mixed[FEATURES]) == pytest.approx(expected.to_numpy())


def test_labels_come_back_as_given_and_a_weightless_class_has_no_chance():
    labels = np.array(["a", "A", "NA", " a"] * 20)
    X = pd.DataFrame({"y": np.arange(80) % 4}, index=np.arange(80)[::-1])
    classifier = BoostingClassifier(rounds=30, learner="tree")
    assert list(classifier.fit(X, pd.Series(labels)).predict(X)) == list(labels)
    chances = classifier.fit(X, labels, 1 * (labels != "a")).predict_proba(X)
    assert not chances[:, list(classifier.classes_).index("a")].any()
    assert chances.sum(axis=1) == pytest.approx(1)


def test_two_distinct_numbers_are_still_numbers():
    X = np.arange(40.0)[:, None]
    regressor = BoostingRegressor(rounds=50, learner="tree").fit(X, np.where(X[:, 0] < 20, 10, 30))
    assert regressor.predict([[0], [39]]) == pytest.approx([10, 30], abs=0.5)


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_pipelines_and_searches(mixed, output):
    scale = make_column_transformer((StandardScaler(), ["Size", "Age"]), remainder="passthrough")
    X, scale = mixed[["Size", "Age", "Shop"]], scale.set_output(transform=output)
    pipeline = make_pipeline(scale, BoostingRegressor(validation=0))
    search = GridSearchCV(pipeline, {"boostingregressor__rounds": [1, 40]}, cv=2, error_score="raise")
    assert search.fit(X, mixed["Amount"]).best_params_ == {"boostingregressor__rounds": 40}
    assert search.best_score_ > 0.75
    pipeline = make_pipeline(scale, BoostingClassifier(rounds=30, validation=0))
    assert cross_val_score(pipeline, X, mixed["Sold"], cv=2, scoring="roc_auc").min() > 0.8


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (BoostingRegressor(loss="logistic"), "or BoostingClassifier"),
        (BoostingRegressor(knots=-1), "knots cannot be -1"),
        (BoostingClassifier(positive=7), "no class 7"),
    ],
)
def test_a_wrong_parameter_is_named(estimator, message):
    with pytest.raises(gbviz.InputError, match=message):
        estimator.fit(np.arange(20.0)[:, None], np.arange(20) % 2)


def test_gbviz_imports_lightly_and_says_when_scikit_learn_is_missing():
    code = """
import sys, gbviz
gbviz.fit
print(sorted({"streamlit", "plotly", "sklearn"} & set(sys.modules)))
sys.modules["sklearn"] = None
from gbviz import *
gbviz.BoostingRegressor
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "[]\n"
    assert 'pip install "scikit-learn>=1.6"' in done.stderr.splitlines()[-1]
