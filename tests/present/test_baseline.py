"""Every view measures effects from the same baseline: the average."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from gbviz.analysis.effects import waterfall
from gbviz.analysis.predictions import predict_new
from gbviz.player.animation import Animation
from tests.present.results import assessed

SIZES = {"Small": 1000, "Medium": 10_000, "Large": 60_000}  # Medium is above the geometric mean


@pytest.fixture(scope="module")
def deals():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "Segment": random.choice([*SIZES], 1500, p=[0.45, 0.35, 0.2]),
            "Demo": random.choice(["Yes", "No"], 1500),
        }
    )
    table["Size"] = (
        table.Segment.map(SIZES) * np.where(table.Demo == "Yes", 1.3, 1) * random.gamma(50, 1 / 50, 1500)
    )
    return assessed(table, "Size", pairs=0, loss="poisson")


def truth(result, name):
    """Each row's level's average over that of all rows."""
    table = result.run.table
    return (table.groupby(name).Size.transform("mean") / table.Size.mean()).to_numpy()


def test_a_waterfall_and_the_reasons_point_the_way_of_the_data(deals):
    rows = np.arange(40)
    is_higher = {(0,): truth(deals, "Segment") > 1, (1,): (deals.run.table.Demo == "Yes").to_numpy()}
    reasons = predict_new(deals.model, deals.m, deals.data.encoded, None).reasons(rows)
    for row in rows:
        fall = waterfall(deals.model, deals.m, deals.data.x[:, row])
        assert list(fall.changes > 0) == [is_higher[term][row] for term in fall.terms]
        assert reasons.raises[0, row] == is_higher[reasons.terms[reasons.picks[0, row]]][row]


def test_a_tile_in_watch_shows_the_share_of_the_average(deals):
    [shown] = np.exp(Animation(deals.run).effects[0,].effects[-1])
    np.testing.assert_allclose(np.sort(shown), np.unique(truth(deals, "Segment")), rtol=0.04)


def test_a_tile_of_a_rare_class_shows_odds_over_those_of_all_rows():
    random = np.random.default_rng(0)
    plan = np.repeat(["A", "B", "C"], 3000)
    table = pd.DataFrame({"Plan": plan, "y": random.random(9000) < np.repeat([0.003, 0.03, 0.11], 3000)})
    rates, [shown] = (
        table.groupby("Plan").y.mean(),
        Animation(assessed(table, "y").run).effects[0,].effects[-1],
    )
    np.testing.assert_allclose(2 * np.sort(shown), logit(rates) - logit(table.y.mean()), atol=0.1)


@pytest.mark.parametrize("loss", ["quantile", "huber", "absolute"])
def test_under_other_losses_a_waterfall_starts_at_the_average_prediction(deals, loss):
    result = assessed(deals.run.table, "Size", pairs=0, loss=loss, rounds=30)
    fall, parts = (
        waterfall(result.model, 30, result.data.x[:, 0]),
        result.model.contributions(deals.run.table, round=30),
    )
    assert fall.start == pytest.approx(result.model.raw_score(deals.run.table, 30).mean(), rel=1e-3)
    np.testing.assert_allclose(fall.changes, [parts[result.model.term_name(term)][0] for term in fall.terms])
