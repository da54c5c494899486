"""Shops that open, close or keep their own days."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.analysis.future import Future
from gbviz.analysis.run import Run
from gbviz.analysis.suspects import unfinished_rows

MONTHS = pd.date_range("2020", periods=60, freq="MS")
WEEKS = pd.date_range("2021-01-04", periods=208, freq="7D")
FOUR = {"A": 5000, "B": 8000, "C": 9000, "D": 7000}


def chain(dates, levels, opening=None):
    """`True` is the mean of Sales. A shop is there from the start, or from its place in `opening`."""
    mean = (1 + (dates - dates[0]).days / 7300) * (1 + 0.2 * np.sin(dates.day_of_year / 58.1))
    table = pd.concat(
        pd.DataFrame({"Date": dates, "Shop": shop, "True": level * mean})[(opening or {}).get(shop, 0) :]
        for shop, level in levels.items()
    ).reset_index(drop=True)
    return table.assign(Sales=table["True"] * np.random.default_rng(0).normal(1, 0.04, len(table)))


def forecast_over_truth(table, until):
    model = gbviz.fit(table[table.Date < until], "Sales", ["Date", "Shop"], rounds=300)
    later = table[(table.Date >= until) & (table["True"] > 0)]
    return (model.predict(later) / later["True"]).groupby(later.Shop).mean()


def run_on(table):
    return Run(table.drop(columns="True"), {"target": "Sales", "rounds": 0})


@pytest.mark.parametrize("weeks", [1, 4, 10])
def test_a_new_shop_is_forecast_at_its_own_level(weeks):
    table = chain(WEEKS, FOUR | {"New": 2000}, {"New": 156 - weeks})
    np.testing.assert_allclose(forecast_over_truth(table, WEEKS[156]), 1, atol=0.08)


def test_new_shops_among_many_are_told_apart():
    new = {"Small": 3000, "Large": 15000, "Huge": 30000}
    table = chain(MONTHS, {f"S{k}": 5000 + 99 * k for k in range(30)} | new, dict.fromkeys(new, 44))
    np.testing.assert_allclose(forecast_over_truth(table, MONTHS[48]), 1, atol=0.12)


@pytest.mark.parametrize("idle", [MONTHS[47:], MONTHS[42:], MONTHS[:30]])
def test_the_zeros_of_a_shop_that_is_not_open_leave_the_forecasts_alone(idle):
    table = chain(MONTHS, FOUR)
    table.loc[(table.Shop == "C") & table.Date.isin(idle), ["True", "Sales"]] = 0
    np.testing.assert_allclose(forecast_over_truth(table, MONTHS[48]), 1, atol=0.06)
    assert run_on(table).data.idle == tuple(np.flatnonzero(table.Sales == 0))


@pytest.mark.parametrize("seed", range(5))
def test_the_zeros_of_slow_sellers_and_of_a_winter_count(seed):
    table = chain(MONTHS, FOUR)
    assert not run_on(table.assign(Sales=np.random.default_rng(seed).poisson(0.5, len(table)))).data.idle
    is_winter = (table.Shop == "C") & ~table.Date.dt.month.between(4, 9 + seed // 2)
    assert not run_on(table.assign(Sales=table.Sales.mask(is_winter, 0))).data.idle


def test_a_growing_chain_is_a_series_and_passing_cases_are_not():
    starts = dict(enumerate([0, 0, 12, 20, 26, 30, 32, 34, 36, 36, 38, 40]))
    table = chain(
        MONTHS, {f"S{k}": 3000 + 300 * k for k in starts}, {f"S{k}": at for k, at in starts.items()}
    )
    assert run_on(table[table.Date < MONTHS[48]]).data.series.keys == (1,)
    np.testing.assert_allclose(forecast_over_truth(table, MONTHS[48]), 1, atol=0.06)
    visits = chain(MONTHS, {f"S{k}": 1 for k in range(57)}, {f"S{k}": k for k in range(57)})
    assert run_on(visits.groupby("Shop").head(4)).data.series is None


def test_a_shop_is_forecast_only_on_its_own_weekdays():
    table = chain(pd.date_range("2024-01-01", periods=70), FOUR, {"D": 67})
    run = run_on(table[(table.Shop != "B") | (table.Date.dt.day_of_week < 5)])
    rows = Future(run).rows(14)
    assert rows.groupby("Shop").size().to_dict() == {"A": 14, "B": 10, "C": 14, "D": 14}
    assert rows[rows.Shop == "B"].Date.dt.day_of_week.max() == 4


def test_a_large_shop_that_has_not_reported_is_no_fall():
    table = chain(MONTHS, {"A": 5000, "B": 8000, "Flagship": 40000})
    assert not len(unfinished_rows(run_on(table[:-1])))


@pytest.mark.parametrize("shops", [1, 4])
def test_months_of_0_at_the_end_look_unfinished(shops):
    table = chain(MONTHS, dict(list(FOUR.items())[:shops]))
    table.loc[to_come := table.Date >= MONTHS[55], "Sales"] = 0
    assert list(unfinished_rows(run_on(table))) == list(np.flatnonzero(to_come))


def test_a_shop_keeps_its_present_hours_and_its_season():
    table = chain(pd.date_range("2024-01-01", periods=24 * 50, freq="h"), {"Always": 9, "By day": 9})
    rows = Future(run_on(table[(table.Shop == "Always") | table.Date.dt.hour.between(8, 17)])).rows(48)
    assert set(rows[rows.Shop == "By day"].Date.dt.hour) == set(range(8, 18))
    table = chain(pd.date_range("2024-01-01", periods=600), FOUR)
    is_shut = (table.Shop == "B") & (table.Date.dt.day_of_week == 6) & (table.Date > "2024-06")
    assert Future(run_on(table[~is_shut])).rows(14).Shop.value_counts()["B"] == 12
    table = chain(MONTHS[:56], FOUR)
    rows = Future(run_on(table[(table.Shop != "C") | table.Date.dt.month.between(4, 9)])).rows(12)
    assert set(rows[rows.Shop == "C"].Date.dt.month) == set(range(4, 10))


def test_one_season_is_no_opening_and_closing():
    table = chain(WEEKS[:60], FOUR)
    assert not run_on(
        table.assign(Sales=table.Sales * ((table.Shop != "C") | table.Date.dt.month.between(5, 8)))
    ).data.idle


@pytest.mark.parametrize(("zeros", "is_open"), [(WEEKS[-1:], True), (WEEKS[-5:], False), (WEEKS[:-3], True)])
def test_only_a_shop_that_ends_in_weeks_of_zeros_is_not_forecast(zeros, is_open):
    table = chain(WEEKS, FOUR)
    table.loc[(table.Shop == "C") & table.Date.isin(zeros), "Sales"] = 0
    assert ("C" in set(Future(run_on(table)).rows(4).Shop)) == is_open


def test_ranges_hold_for_slow_sellers_and_bestsellers_alike():
    table = chain(WEEKS, {f"Slow {k}": 3 for k in range(8)} | {"Best": 500, "Second": 400})
    table["Sales"] = np.random.default_rng(0).poisson(table["True"])
    model = gbviz.fit(table[table.Date < WEEKS[190]], "Sales", ["Date", "Shop"], rounds=300)
    later = table[table.Date >= WEEKS[190]]
    ranges, is_large = model.predict_range(later), later["True"] > 100
    assert later.Sales.between(ranges.low, ranges.high).groupby(is_large).mean().min() > 0.7
    by_chance = 2.56 * later["True"] ** 0.5  # the width of Poisson's own 80%
    assert ((ranges.high - ranges.low) / by_chance).max() < 1.8


def test_a_summer_outlet_is_forecast_for_next_summer():
    table = chain(pd.date_range("2022-01-01", "2024-04-19"), {"Town": 9, "Beach": 9, "Kiosk": 9})
    is_summer, is_weekend = table.Date.dt.month.between(5, 9), table.Date.dt.day_of_week > 4
    rows = Future(
        run_on(table[is_summer | (table.Shop == "Town") | (is_weekend & (table.Shop == "Beach"))])
    ).rows(72)
    assert rows[rows.Date.dt.month == 6].Shop.value_counts().to_dict() == {
        "Town": 30,
        "Beach": 30,
        "Kiosk": 30,
    }
    assert rows[rows.Date < "2024-04-29"].Shop.value_counts().to_dict() == {"Town": 9, "Beach": 4}


@pytest.mark.parametrize("seed", range(3))
def test_a_small_shop_beside_huge_ones_reaches_its_level(seed):
    random = np.random.default_rng(seed)
    table = chain(WEEKS[:117], {"Tiny": 50, "Small": 400, "Large": 3000, "Huge": 10_000})
    table["Sales"] *= np.tile(
        random.lognormal(0, 0.1, 117), 4
    )  # shocks that all share, so that early rounds test as well
    np.testing.assert_allclose(forecast_over_truth(table, WEEKS[104]), 1, atol=0.15)


@pytest.mark.parametrize("weeks", [1, 2, 9])
def test_recent_launches_that_were_padded_with_zeros(weeks):
    table = chain(WEEKS[:108], {f"P{k}": 100 + 10 * k for k in range(12)})
    table.loc[(table.Shop != "P0") & (table.Date < WEEKS[104 - weeks]), "Sales"] = 0
    assert len(Future(run_on(table[table.Date < WEEKS[104]])).rows(2)) == 24
    # The folds saw one product only, so the best round is early for the others.
    np.testing.assert_allclose(forecast_over_truth(table, WEEKS[104]), 1, atol=0.3 if weeks < 9 else 0.1)


def test_a_lost_row_or_a_blank_shop_leaves_no_hole_in_the_forecast():
    table = chain(MONTHS[:20], FOUR)
    assert len(Future(run_on(table.drop(10))).rows(10)) == 40
    assert len(Future(run_on(table[:20].drop(10).drop(columns="Shop"))).rows(10)) == 10
    table = chain(WEEKS, FOUR)
    rows = Future(run_on(table.assign(Shop=table.Shop.mask(table.index == 207)))).rows(1)
    assert list(rows.Shop) == list(FOUR)


@pytest.mark.parametrize("step", ["B", "bh"])
def test_nights_and_weekends_are_no_gaps(step):
    table = chain(
        pd.date_range("2024-01-01", periods=20 if step == "B" else 120, freq=step), {"A": 5, "B": 900}
    )
    assert list(Future(run_on(table)).filled) == [1, 1]


def test_plans_for_only_some_shops_are_not_the_forecast():
    table = chain(MONTHS[:38], FOUR).assign(Offer=np.arange(152) % 3)
    table.loc[table.Date >= MONTHS[36], "Sales"] = np.nan
    assert len(Future(run_on(table)).planned(["Offer"])) == 8
    assert Future(run_on(table[table.Sales.notna() | (table.Shop == "A")])).planned(["Offer"]).empty
    assert Future(run_on(table.assign(Offer=table.Offer[:-2]))).planned(["Offer"]).empty
