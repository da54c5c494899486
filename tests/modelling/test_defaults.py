"""What a target's own numbers call for."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.modelling.defaults import strays


def houses(rows=600):
    random = np.random.default_rng(0)
    area = random.uniform(40, 200, rows)
    return pd.DataFrame({"Area": area, "Price": 2000 * area + random.normal(1e5, 2e4, rows)})


@pytest.mark.parametrize("slip", [15, 1000, -100])
def test_one_mistyped_price_leaves_the_model_standing(slip):
    table = houses()
    clean = gbviz.fit(table, "Price", rounds=200).predict(table)
    table.loc[17, "Price"] *= slip
    model = gbviz.fit(table, "Price", rounds=200)
    assert (model.settings.loss, model.beats_baseline) == ("huber", True)
    assert np.abs(model.predict(table) - clean).mean() < 5000
    assert strays(table.Price.to_numpy()).tolist() == [17]


def test_a_long_tail_has_no_strays():
    random = np.random.default_rng(0)
    tails = [random.lognormal(0, sigma, rows) for sigma in (1, 2) for rows in (100, 2000) for _ in range(50)]
    assert np.mean([len(strays(values)) > 0 for values in tails]) <= 0.02
    assert not len(strays(np.append(np.zeros(500), [3, 4, 900])))


@pytest.mark.parametrize(("low", "high"), [(1, 5), (0, 100)])
def test_a_rating_or_a_percentage_stays_on_its_scale(low, high, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(800, 3)), columns=list("abc"))
    table["y"] = (low + (high - low) * (0.6 + table.sum(axis=1) / 5)).round().clip(low, high)
    gbviz.fit(table, "y", rounds=150).save(tmp_path / "m.json")
    model = gbviz.load(tmp_path / "m.json")
    assert model.raw_score(table).max() > high
    for values in (model.predict(table), model.predict_range(table)[["low", "high"]].to_numpy()):
        assert (values.min(), values.max()) == (low, high)


@pytest.mark.parametrize("loss", ["poisson", "absolute", "quantile"])
def test_every_loss_keeps_to_a_scale(loss):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(800, 3)), columns=list("abc"))
    table["y"] = (50 + 25 * table.sum(axis=1)).round().clip(0, 100)
    model = gbviz.fit(table, "y", loss=loss, rounds=150)
    assert model.raw_score(table).max() > (np.log(100) if loss == "poisson" else 100)
    assert model.predict(table).min() >= 0
    assert model.predict(table).max() == 100


def test_ranges_hold_for_the_highest_predictions_too():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"Sales": random.lognormal(5, 1, 21_000)})
    table["Profit"] = table.Sales * random.normal(0.2, 0.1, len(table)) - 20
    model, fresh = gbviz.fit(table[:1000], "Profit", rounds=200), table[1000:]
    top = fresh[fresh.Sales > fresh.Sales.quantile(0.96)]
    ranges = model.predict_range(top)
    assert top.Profit.between(ranges.low.to_numpy(), ranges.high.to_numpy()).mean() > 0.65


def test_a_percentage_needs_no_row_at_100_and_a_growing_count_has_no_top():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(500, 3)), columns=list("abc"))
    table["Score %"] = 100 / (1 + np.exp(-2 - table.sum(axis=1)))
    assert gbviz.fit(table, "Score %", rounds=100).predict_range(table).high.max() == 100
    months = pd.date_range("2019", periods=84, freq="MS")
    model = gbviz.fit(pd.DataFrame({"Month": months[:60], "Stores": np.arange(60) // 6 + 1}), "Stores")
    assert model.predict(pd.DataFrame({"Month": months[-1:]}))[0] > 12


def test_a_falling_profit_becomes_a_loss_but_stock_ends_at_nothing():
    months = pd.date_range("2022", periods=48, freq="MS")
    values = np.linspace(90_000, 8000, 36) + np.random.default_rng(0).normal(0, 1000, 36)
    profit, stock = (
        gbviz.fit(pd.DataFrame({"Month": months[:36], name: values}), name).predict(
            pd.DataFrame({"Month": months[-1:]})
        )[0]
        for name in ("Net profit", "Stock")
    )
    assert profit == pytest.approx(-20_000, abs=4000)
    assert stock == 0


def test_a_short_series_that_compounds_multiplies():
    revenue = 100 * 1.08 ** np.arange(24) * np.random.default_rng(0).normal(1, 0.02, 24)
    table = pd.DataFrame({"Year": pd.date_range("2000", periods=24, freq="YS"), "y": revenue})
    assert gbviz.fit(table, "y", rounds=0).settings.loss == "poisson"


def test_the_range_of_a_claim_that_is_mostly_nothing_starts_at_nothing():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"Age": random.integers(18, 80, 23_000)})
    is_made = random.random(len(table)) < np.where(table.Age < 30, 0.25, 0.04)
    table["Claim"] = is_made * random.lognormal(7, 0.5, len(table))
    ranges, fresh = gbviz.fit(table[:3000], "Claim", rounds=100).predict_range(table[3000:]), table[3000:]
    assert (ranges.low == 0).all()
    assert (fresh.Claim <= ranges.high)[fresh.Age < 25].mean() > 0.8
