"""What Predict says beside its list, and its way out when a file is misread."""

import numpy as np
import pandas as pd
import pytest

from gbviz.present.verdict import NO_SKILL
from tests.ui.app import button, choose, in_view, start, state_of, text_of, upload

RNG = np.random.default_rng(0)


def predicting(table):
    app = upload(start(), table.to_csv(index=False).encode())
    state_of(app).set(rounds=30)
    state_of(app).place.view = "Predict"
    return app.run()


def test_it_says_when_there_is_no_evidence_of_skill():
    x = RNG.normal(size=80)
    assert NO_SKILL in text_of(predicting(pd.DataFrame({"x": x, "y": RNG.normal(size=80)})))
    assert NO_SKILL not in text_of(predicting(pd.DataFrame({"x": x, "y": x + RNG.normal(0, 0.3, 80)})))


def test_new_rows_have_the_reading_controls_and_guarded_cells_are_counted():
    app = predicting(pd.DataFrame({"Город": ["Омск", "Тула"] * 20, "y": [1, 9] * 20 + RNG.normal(size=40)}))
    data = "Город;Note\nТула;=1+1\nОмск;x\n".encode("cp1251")
    app.main.file_uploader[0].set_value(("new.csv", data, "text/csv")).run()
    assert "no column named “Город”" in text_of(app)
    choose(app, "Encoding", "Cyrillic")
    assert "an apostrophe in 1 cell " in text_of(app)
    assert app.dataframe[0].value.iloc[:, 2].round(-1).tolist() == [10, 0]


def test_a_forecast_can_do_without_the_features_that_it_would_need():
    days, price = pd.date_range("2024-01-01", periods=90), RNG.uniform(1, 5, 180)
    table = pd.DataFrame({"Day": days.repeat(2), "Shop": ["A", "B"] * 90, "Price": price})
    app = predicting(table.assign(Sales=[60, 90] * 90 - 5 * price))
    button(app, "Forecast from the dates alone").click().run()
    means = app.dataframe[0].value.groupby("Shop").mean(numeric_only=True).iloc[:, 0]
    np.testing.assert_allclose(means, [45, 75], rtol=0.1)


@pytest.mark.parametrize("columns", [["Year"], ["Year", "Month"], ["Year", "Quarter"], ["Year", "Week"]])
def test_years_and_their_months_become_a_forecast_at_one_click(columns):
    steps = {"Year": "YS", "Month": "MS", "Quarter": "QS", "Week": "W-MON"}
    dates = pd.date_range("1992-10", periods=31, freq=steps[columns[-1]])
    parts = pd.DataFrame({"Year": dates.year, "Month": dates.strftime("%b"), "Quarter": dates.quarter})
    if "Week" in columns:  # 1992 has a week 53
        parts = dates.isocalendar().rename(columns=str.title)
    sales = 100 + 10 * np.arange(31) + np.random.default_rng(0).normal(0, 2, 31)
    app = predicting(parts[columns].assign(Sales=sales)[:30])
    first = button(app, "Read as dates and forecast").click().run().dataframe[0].value.iloc[0]
    assert first.iloc[0] == dates[30]
    assert first.iloc[1] == pytest.approx(400, abs=10)


def test_it_says_why_dated_orders_have_no_forecast():
    days = np.random.default_rng(0).choice(pd.date_range("2024", periods=60), 300)
    assert "no forecast of next periods" in text_of(
        predicting(pd.DataFrame({"Day": days, "y": np.arange(300) % 7}))
    )


def test_an_unfinished_last_month_is_pointed_out_and_can_be_left_out():
    sales = 1000 + 20 * np.arange(36) + np.random.default_rng(0).normal(0, 20, 36)
    table = pd.DataFrame({"Month": pd.date_range("2022", periods=36, freq="MS"), "Sales": sales})
    assert "not yet over" not in text_of(predicting(table))
    app = predicting(table.assign(Sales=sales * np.append(np.ones(35), 0.4)))
    assert "On the last date, 2024-12-01, Sales falls" in text_of(app)
    first = button(app, "Leave out 1 row").click().run().dataframe[0].value.iloc[0]
    assert (first.iloc[0], first.iloc[1]) == (pd.Timestamp("2024-12"), pytest.approx(1700, abs=50))


def test_a_smooth_series_date_is_no_leak():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"Month": pd.date_range("2022", periods=36, freq="MS"), "Ads": random.uniform(1, 2, 36)}
    )
    assert "almost exactly" not in text_of(predicting(table.assign(y=np.cumsum(random.uniform(80, 120, 36)))))


def monthly(start, **more):
    dates = pd.date_range(start, periods=36, freq="MS")
    sales = 1000 + 10 * np.arange(36) + np.random.default_rng(0).normal(0, 5, 36)
    return pd.DataFrame({"Year": dates.year, "Month": dates.month, "Sales": sales}).assign(**more)


@pytest.mark.parametrize("name", ["Year", "Fiscal Year"])
def test_fiscal_years_are_not_taken_for_the_calendars(name):
    app = predicting(
        monthly("2021-04", Year=np.repeat([2022, 2023, 2024], 12)).rename(columns={"Year": name})
    )
    assert "months of fiscal years" in text_of(app)
    assert "Read as dates and forecast" not in [one.label for one in app.button]


def test_new_rows_need_the_year_beside_their_month():
    app = button(predicting(monthly("2021")), "Read as dates and forecast").click().run()
    assert "New rows need “Year” and “Month”" in text_of(app)
    app.main.file_uploader[0].set_value(("new.csv", b"Month,Note\n1,a\n2,b\n12,c\n", "text/csv")).run()
    assert "has its year beside it" in text_of(app)


def test_a_shop_that_closed_ten_months_ago_is_not_forecast():
    table = pd.DataFrame(
        {"Month": pd.date_range("2015", periods=120, freq="MS").repeat(2), "Shop": ["A", "B"] * 120}
    )
    table["y"] = [100, 200] * 120 + np.random.default_rng(0).normal(size=240)
    app = predicting(table[(table.Shop == "A") | (table.Month < "2024-03")])
    assert set(app.dataframe[0].value.Shop) == {"A"}


@pytest.mark.parametrize(
    ("values", "is_warned"),
    [([*np.arange(4000, 400, -105), 280], False), ([*(5000 + np.arange(35) % 3), 900], True)],
)
def test_only_a_fall_that_is_large_both_ways_looks_unfinished(values, is_warned):
    table = pd.DataFrame({"Month": pd.date_range("2022", periods=36, freq="MS"), "Profit": values})
    assert ("not yet over" in text_of(predicting(table))) == is_warned


def test_many_years_of_months_are_one_series_and_not_twelve():
    dates = pd.date_range("2000", periods=180, freq="MS")
    app = predicting(
        pd.DataFrame({"Year": dates.year, "Month": dates.strftime("%b"), "y": np.arange(180) ** 0.5})
    )
    assert "“Year” and “Month” must be read as dates" in text_of(app)


def test_the_year_is_a_feature_again_once_it_dates_nothing():
    app = button(predicting(monthly("2021")), "Read as dates and forecast").click().run()
    assert app.sidebar.multiselect[0].value == ["Month"]
    choose(in_view(app, "Data"), "Type of column 2", "Number")
    assert app.sidebar.multiselect[0].value == ["Year", "Month"]


def shops(codes, months=36):
    table = pd.DataFrame(
        {"Month": pd.date_range("2022", periods=months, freq="MS").repeat(3), "Unit": codes * months}
    )
    return table.assign(Sales=[100, 200, 300] * months + np.random.default_rng(0).normal(size=len(table)))


def test_a_forecast_keeps_the_zeros_of_a_code():
    assert set(predicting(shops(["001", "002", "010"])).dataframe[0].value.Unit) == {"001", "002", "010"}


def test_a_closed_shop_and_its_zeros_are_accounted_for():
    table = shops(["A", "B", "C"])
    table.loc[(table.Unit == "C") & (table.Month >= "2024-07"), "Sales"] = 0
    said = text_of(predicting(table))
    assert "Sales is 0 for “C” from 2024-07-01 on. Left out: 6 rows" in said and "No forecast for “C”" in said
    assert "with no Sales" not in said


def test_what_never_changes_within_a_shop_is_not_asked_for():
    table = shops(["A", "B", "C"])
    table.insert(2, "Area", [10.5, 20.5, 30.5] * 36)
    means = predicting(table).dataframe[0].value.groupby("Unit").mean(numeric_only=True).iloc[:, 0]
    np.testing.assert_allclose(means, [100, 200, 300], atol=3)


def test_rows_that_are_planned_in_the_file_are_the_forecast():
    table = shops(["A", "B", "C"], 38)
    table.insert(2, "Offer", np.random.default_rng(0).integers(0, 2, len(table)))
    table["Sales"] += 90 * table.Offer
    app = predicting(table.assign(Sales=table.Sales[:-6]))
    assert "the file’s later rows that have “Offer”, but no Sales yet" in text_of(app)
    np.testing.assert_allclose(app.dataframe[0].value.iloc[:, 2], table.Sales[-6:], rtol=0.2)


def test_a_planned_row_without_its_feature_is_not_forecast():
    table = shops(["A", "B", "C"], 38)
    table.insert(2, "Offer", pd.Series(np.random.default_rng(0).integers(0, 2, len(table) - 3)))
    app = predicting(table.assign(Sales=(table.Sales + 90 * table.Offer)[:-6]))
    assert list(app.dataframe[0].value.Month) == [pd.Timestamp("2025-01")] * 3


def test_a_pivot_without_its_zeros_gets_totals_that_add_up():
    rates = {"Sofa": 0.4, "Table": 1, "Chair": 5}
    table = pd.DataFrame({"Day": pd.date_range("2024", periods=300).repeat(3), "Product": [*rates] * 300})
    table["Units"] = np.random.default_rng(0).poisson(table.Product.map(rates))
    assert "has a row on only" not in text_of(predicting(table))
    app = predicting(table[table.Units > 0])
    assert "“Sofa” has a row on only" in text_of(app)
    expected = app.dataframe[0].value.groupby("Product")["Expected, if no row means 0"].mean()
    np.testing.assert_allclose(expected[[*rates]], [*rates.values()], rtol=0.25)


@pytest.mark.parametrize("spelling", ["%H", "%H:%M", "%H:%M:%S", "%I %p", "%H:00-%H:59"])
def test_days_and_their_hours_become_a_forecast_at_one_click(spelling):
    stamps = pd.date_range("2024-03-04", periods=24 * 20, freq="h")
    calls = (
        5 + 30 * ((stamps.hour >= 8) & (stamps.hour < 18)) + np.random.default_rng(0).poisson(2, len(stamps))
    )
    app = predicting(pd.DataFrame({"Date": stamps.date, "Time": stamps.strftime(spelling), "Calls": calls}))
    ahead = button(app, "Read as dates and forecast").click().run().dataframe[0].value
    assert list(ahead.Time[:2]) == list(pd.date_range("2024-03-24", periods=2, freq="h"))
    np.testing.assert_allclose(ahead.iloc[[3, 12], 1], [7, 37], atol=3)


def test_round_0_gives_no_row_a_reason():
    for seed in range(4):
        random = np.random.default_rng(seed)
        app = predicting(pd.DataFrame({"x": random.random(200), "y": random.normal(size=200)}))
        if "at round 0." in text_of(app):
            assert not app.dataframe[0].value.astype(str).stack().str.contains("[▲▼]").any()
            return
    pytest.fail("no run was best at round 0")


@pytest.mark.parametrize(("blank", "others"), [(np.nan, 0), (0, 0), (np.nan, 0.2)])
def test_a_column_filled_in_for_one_class_only_is_pointed_out(blank, others):
    random = np.random.default_rng(0)
    left = random.random(400) < 0.3
    fee = np.where(random.random(400) < np.where(left, 0.7, others), random.uniform(5, 50, 400), blank)
    app = predicting(
        pd.DataFrame({"Age": random.random(400), "Fee": fee, "Churn": np.where(left, "Yes", "No")})
    )
    assert ("“Fee” is nearly always empty or 0 unless Churn is Yes" in text_of(app)) == (not others)
