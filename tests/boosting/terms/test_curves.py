import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import BSpline

import gbviz
from gbviz.boosting.terms import bins, least_squares
from gbviz.boosting.terms.basis import Basis, place_knots
from gbviz.boosting.terms.penalties import penalty
from gbviz.boosting.terms.smoother import penalised
from gbviz.boosting.terms.smoothers import Smoothers

ONE_FULL_STEP = {"rounds": 1, "step": "constant", "learning_rate": 1, "validation": 0}
X = np.sort(np.random.default_rng(0).lognormal(size=300))


@pytest.mark.parametrize("placement", ["quantile", "uniform"])
@pytest.mark.parametrize("degree", range(6))
def test_basis_matches_scipy(degree, placement):
    knots = place_knots(X, 7, degree, placement)
    expected = BSpline.design_matrix(X, knots, degree).toarray().T
    np.testing.assert_allclose(Basis(0, knots, degree).dense(X), expected, atol=1e-12)


@pytest.mark.parametrize("df", [2.01, 4, 9.5, 19])
@pytest.mark.parametrize("degree", [0, 1, 3, 5])
def test_penalty_reaches_the_degrees_of_freedom(degree, df):
    basis = Basis(0, place_knots(X, 20, degree, "quantile"), degree)
    design = basis.dense(X)
    fitted = Smoothers.of([penalised(design @ design.T, penalty(basis, "quantile"), df)])
    hat = fitted.coefficients(0, fitted.gains(design.T.copy())[0]) @ design
    assert np.trace(2 * hat - hat.T @ hat) == pytest.approx(df)
    g = np.sin(X)
    assert fitted.gains((design @ g)[None])[1][0] == pytest.approx(g @ g - np.sum((g - hat @ g) ** 2))


def test_uneven_knots_keep_a_line_straight():
    table = pd.DataFrame({"x": np.linspace(1, 2, 300) ** 3}).assign(y=lambda t: 2 * t.x + 1)
    np.testing.assert_allclose(
        gbviz.fit(table, "y", df=3, **ONE_FULL_STEP).predict(table), table.y, atol=1e-6
    )


def test_unpenalised_rounds_repeat_one_shape_and_penalised_ones_do_not():
    table = pd.DataFrame({"x": X, "y": np.sin(3 * X)})

    def likeness(df):
        model = gbviz.fit(table, "y", df=df, rounds=30, validation=0)
        f = [model.raw_score(table, round=m) for m in (0, 1, 29, 30)]
        return np.corrcoef(f[1] - f[0], f[3] - f[2])[0, 1]

    assert likeness(None) == pytest.approx(1)
    assert likeness("auto") < 0.9


@pytest.mark.parametrize("placement", ["quantile", "uniform"])
@pytest.mark.parametrize("df", [None, "auto"])
def test_few_distinct_values_get_their_means(df, placement):
    table = pd.DataFrame({"x": [0.0] * 20 + [1, 1, 50, 50], "y": np.arange(24.0)})
    model = gbviz.fit(table, "y", df=df, knot_placement=placement, **ONE_FULL_STEP)
    np.testing.assert_allclose(model.predict(table), table.groupby("x").y.transform("mean"), atol=1e-7)


def test_a_spline_holds_its_boundary_value_and_a_line_goes_on():
    table, far = pd.DataFrame({"x": X, "y": 2 * X}), pd.DataFrame({"x": [-100, 100]})
    np.testing.assert_allclose(
        gbviz.fit(table, "y", df=None, **ONE_FULL_STEP).predict(far), 2 * X[[0, -1]], atol=1e-6
    )
    np.testing.assert_allclose(
        gbviz.fit(table, "y", learner="linear", **ONE_FULL_STEP).predict(far), [-200, 200]
    )


@pytest.mark.parametrize("learner", ["spline", "linear", "logistic"])
@pytest.mark.parametrize("feature", ["Age", "Shop"])
def test_missing_is_a_level_of_its_own(mixed, learner, feature):
    gaps = mixed[feature].isna()
    model = gbviz.fit(mixed, "Amount", [feature], learner=learner, **ONE_FULL_STEP)
    np.testing.assert_allclose(model.predict(mixed[gaps]), mixed.Amount[gaps].mean())


@pytest.mark.parametrize("learner", ["spline", "linear", "logistic"])
@pytest.mark.parametrize(("feature", "novel"), [("Shop", "West"), ("Size", np.nan)])
@pytest.mark.filterwarnings("ignore:In “")
def test_what_training_never_saw_gets_the_average_effect(mixed, learner, feature, novel):
    model = gbviz.fit(mixed, "Sold", [feature], learner=learner, rounds=20, validation=0)
    assert model.raw_score(pd.DataFrame({feature: [novel]}))[0] == pytest.approx(
        model.raw_score(mixed).mean()
    )


def test_cross_products_change_nothing(mixed, options_for, monkeypatch):
    options = options_for(step="constant", rounds=450, validation=0, pairs=[("Size", "Shop")])
    fast = gbviz.fit(mixed, **options).predict(mixed)
    monkeypatch.setattr(least_squares, "CROSS_PRODUCT_BYTES", 0)
    np.testing.assert_allclose(gbviz.fit(mixed, **options).predict(mixed), fast, atol=1e-10)


@pytest.mark.parametrize("degree", [0, 3])
def test_binning_moves_held_out_error_by_under_a_thousandth(monkeypatch, degree):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.lognormal(size=20_000), "b": rng.standard_t(3, 20_000)})
    table["y"] = np.sin(2 * table.a) + np.tanh(table.b) + rng.normal(0, 0.5, 20_000)
    binned = gbviz.fit(table, "y", degree=degree, rounds=300, validation=0.2).history.validation_error.min()
    monkeypatch.setattr(bins, "EXACT_VALUES", 60_000)
    exact = gbviz.fit(table, "y", degree=degree, rounds=300, validation=0.2).history.validation_error.min()
    assert binned != exact or degree == 0  # knots are bin edges, so steps lose nothing
    assert binned == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize(
    ("rows", "features", "df"), [(100, 1, 6), (100, 2, 3), (900, 8, 2.8), (5625, 8, 4), (22_500, 2, 6)]
)
def test_automatic_flexibility_follows_rows_and_rivals(rows, features, df):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, features))).add_prefix("x")
    table["y"] = np.sin(3 * table.x0)
    automatic, stated = (
        gbviz.fit(table, "y", knots=20, df=value, **ONE_FULL_STEP).raw_score(table) for value in ("auto", df)
    )
    np.testing.assert_allclose(automatic, stated, atol=1e-7)


@pytest.mark.parametrize(("loss", "follows"), [("logistic", "rank"), ("squared", "value")])
def test_the_stiffest_curve_is_straight_in_the_rank_for_classes_and_in_the_value_for_numbers(loss, follows):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.gamma(3, size=2000)})
    table["y"] = 1 * (table.x + rng.logistic(size=2000) > 3)
    scores = gbviz.fit(table, "y", loss=loss, df=2.01, rounds=5, validation=0).raw_score(table)
    likeness = pd.DataFrame({"rank": table.x.rank(), "value": table.x}).corrwith(pd.Series(scores))
    assert likeness.idxmax() == follows and likeness.max() > 0.98
