import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.boosting.interactions import interactions
from gbviz.boosting.problem import Rows
from gbviz.modelling.training import Training

WITH_PAIRS = ["spline", "linear", "logistic"]
QUICK = {"rounds": 250, "validation": 0.2}


def table_of(seed, rows=2000, related=False, pair=0.0, target="number"):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 5))
    table = pd.DataFrame(0.6 * x + 0.8 * rng.normal(size=(rows, 1)) if related else x).add_prefix("x")
    table["shop"] = rng.choice(list("abcd"), rows)
    f = np.sin(2 * table.x0) + table.x1**2 / 2 + table.x2 + (table.shop == "a") + pair * table.x3 * table.x4
    scores = np.column_stack([2 * f - 2, table.x2, 0 * f]) + rng.gumbel(size=(rows, 3))
    targets = {
        "number": f + rng.normal(size=rows),
        "two classes": scores[:, 0] > scores[:, 2],
        "three classes": np.array(list("pqr"))[scores.argmax(axis=1)],
    }
    return table.assign(y=targets[target])


@pytest.mark.parametrize("target", ["number", "two classes", "three classes"])
@pytest.mark.parametrize("related", [False, True])
def test_a_planted_absence_is_respected(target, related):
    tables = [table_of(seed, related=related, target=target) for seed in range(4)]
    assert [gbviz.fit(table, "y", **QUICK).pairs for table in tables] == [[]] * 4


@pytest.mark.parametrize("learner", WITH_PAIRS)
@pytest.mark.parametrize("target", ["number", "two classes", "three classes"])
def test_a_planted_pair_is_found_though_neither_input_matters_alone(learner, target):
    assert gbviz.fit(table_of(0, pair=1, target=target), "y", learner=learner, **QUICK).pairs == [
        ("x3", "x4")
    ]


def test_pairs_can_be_turned_off_or_named():
    table = table_of(0, pair=1)
    assert not gbviz.fit(table, "y", pairs=0, **QUICK).pairs
    named = gbviz.fit(table, "y", pairs=[("X4", "x3"), ("shop", "x0")], **QUICK)
    assert "x3 × x4" in set(named.history.feature[:10])
    assert set(named.pairs) <= {("x3", "x4"), ("x0", "shop")}


@pytest.mark.parametrize("learner", WITH_PAIRS)
def test_what_an_input_does_alone_is_not_credited_to_its_pair(learner):
    table = table_of(1).assign(y=lambda t: (t.x0 + 2) * t.x1)
    model = gbviz.fit(
        table, "y", ["x0", "x1"], learner=learner, pairs=[("x0", "x1")], rounds=200, validation=0
    )
    parts, bulk = model.contributions(table), (table[["x0", "x1"]].abs() < 2).all(axis=1)
    np.testing.assert_allclose(parts.sum(axis=1), model.raw_score(table))
    for name, truth in {"x0": 0, "x1": 2 * table.x1}.items():
        assert (parts[name] - truth)[bulk].std() < 0.12, "left in the pair, x1's own effect would be off by 2"


def test_a_pair_keeps_the_linear_learners_effects_straight():
    effect = gbviz.fit(table_of(0, pair=1), "y", learner="linear", pairs=[("x0", "x1")], **QUICK).effect("x1")
    np.testing.assert_allclose(
        np.polyval(np.polyfit(effect.value, effect.effect, 1), effect.value), effect.effect, atol=1e-9
    )


@pytest.mark.filterwarnings("ignore:In “")
def test_a_value_that_training_never_saw_has_no_part_in_a_pair():
    table = table_of(0).assign(y=lambda t: t.x0 * (t.shop == "a"))
    parts = gbviz.fit(table, "y", **QUICK).contributions(table.head(9).assign(shop="new"))
    np.testing.assert_allclose(parts[["shop", "x0 × shop"]], 0, atol=1e-12)
    np.testing.assert_allclose(parts.x0, table.x0.head(9) / 4, atol=0.1)


def test_close_columns_are_two_lines_and_no_pair():
    rng = np.random.default_rng(0)
    start, length = rng.integers(0, 1000, 1000), rng.integers(1, 30, 1000)
    table = pd.DataFrame({"start": start, "end": start + length, "y": length})
    model = gbviz.fit(table, "y", **QUICK)
    assert "end against start" in set(model.history.feature)
    assert not model.pairs
    np.testing.assert_allclose(model.predict(table), length, atol=0.5)
    np.testing.assert_allclose(model.contributions(table).sum(axis=1), model.raw_score(table))


@pytest.mark.parametrize("learner", [*WITH_PAIRS, "tree"])
def test_inspecting_rounds_cannot_change_a_fit(learner):
    table, options = table_of(0, 600, pair=1), {"learner": learner, "rounds": 220, "validation": 0}
    training, rows = Training(table, "y", **options), None
    for m, played in enumerate(training.rounds(), 1):
        rows = rows or Rows(training.booster.problem.x)
        contest = training.booster.contest(m, played.g)
        np.testing.assert_allclose(
            contest.candidate(int(contest.gains.argmax())).values(rows), played.h, atol=1e-8
        )
        training.booster.contest(max(m - 7, 1), -3 * played.g).candidate(0)
    np.testing.assert_array_equal(
        training.model.raw_score(table), gbviz.fit(table, "y", **options).raw_score(table)
    )


def test_one_odd_gap_cannot_multiply_a_count_without_bound(tmp_path):
    rng = np.random.default_rng(0)
    near, extra = rng.uniform(0, 300, 800), rng.normal(0, 4, 800)
    table = pd.DataFrame({"near": near, "far": near + extra, "y": rng.poisson(np.exp(extra / 5))})
    model = gbviz.fit(table, "y", loss="poisson", **QUICK)
    assert "far against near" in set(model.history.feature)
    odd = pd.DataFrame({"near": [20.0, 100.0], "far": [200.0, 105.0]})
    assert model.predict(odd)[0] < table.y.max()
    assert model.predict(odd)[1] == pytest.approx(np.e, rel=0.2)
    np.testing.assert_allclose(model.contributions(odd).sum(axis=1), model.raw_score(odd))
    model.save(tmp_path / "model.json")
    np.testing.assert_array_equal(gbviz.load(tmp_path / "model.json").predict(odd), model.predict(odd))


def test_a_pair_is_found_in_ratings_though_no_single_rating_shows_it():
    def found(seed):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.normal(size=(1500, 5))).add_prefix("x")
        liking = table.x0 + table.x1 + 0.35 * table.x1 * table.x2 + rng.logistic(size=1500)
        table["y"] = pd.qcut(liking, 7, labels=list("abcdefg")).astype(str)
        return gbviz.fit(table, "y", rounds=45, validation=0).pairs == [("x1", "x2")]

    assert sum(map(found, range(6))) >= 5


def test_one_surprise_among_certain_rows_is_no_interaction():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 8, (2, 4000)).astype(np.uint8)
    certain = (groups >= 6).all(axis=0)
    chances = np.where(certain, 1e-4, 0.5)
    y = 1.0 * (rng.random(4000) < chances)
    y[np.flatnonzero(certain)[0]] = 1
    g, curvature = (y - chances)[None], (chances * (1 - chances))[None]
    assert interactions(groups, g, curvature, np.ones(4000), 0.0)[0][0] > 0.01


@pytest.mark.parametrize("shops", [40, 70])
def test_each_of_many_shops_gets_its_own_slope(shops, tmp_path):
    rng = np.random.default_rng(0)
    shop, price, slopes = rng.integers(0, shops, 3000), rng.uniform(-2, 2, 3000), rng.normal(size=shops)
    names = np.array([f"Shop {k}" for k in range(shops)], object)
    table = pd.DataFrame({"Shop": names[shop], "Price": price})
    table["y"] = slopes[shop] * price + rng.normal(0, 0.5, 3000)
    table.loc[:9, "Shop"] = None
    gbviz.fit(table, "y", rounds=100).save(tmp_path / "model.json")
    model = gbviz.load(tmp_path / "model.json")
    low, high = (model.predict(pd.DataFrame({"Shop": names, "Price": at})) for at in (-1.5, 1.5))
    assert (np.abs((high - low) / 3 - slopes) < 0.3).sum() >= 0.9 * min(shops, 62)
