import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.modelling.calendars import next_dates
from gbviz.modelling.training import Training

RNG = np.random.default_rng(0)
DAYS = pd.date_range("2021-01-01", periods=1100)


def dated(dates, name="Date", **more):
    return pd.DataFrame({name: dates, **more, "y": RNG.normal(size=len(dates))})


def data_of(table, **options):
    return Training(table, "y", rounds=0, **options).data


@pytest.mark.parametrize(
    ("table", "parts", "is_series"),
    [
        (dated(DAYS), ["trend", "time of year", "weekday"], True),
        (dated(pd.bdate_range("2021", periods=100)), ["trend", "weekday"], True),
        (dated(pd.date_range("2021", periods=40, freq="ME")), ["trend", "month"], True),
        (dated(pd.date_range("2021", periods=120, freq="W")), ["trend", "time of year"], True),
        (dated(pd.date_range("2021", periods=500, freq="h")), ["trend", "weekday", "time of day"], True),
        (dated(pd.date_range("1990", periods=30, freq="YS")), ["trend"], True),
        (dated(DAYS[:60].repeat(3), Shop=list("abc") * 60), ["trend", "weekday"], True),
        (dated(pd.date_range("2019", periods=20, freq="QS")), ["trend", "quarter"], True),
        (dated(pd.date_range("2019", periods=20, freq="QE-JAN")), ["trend", "month"], True),
        (dated(DAYS[[*range(30), 20]]), ["trend", "weekday"], True),
        (
            dated(DAYS[:20].repeat(8), a=list("ab") * 80, b=list("aabb") * 40, c=list("aaaabbbb") * 20),
            ["trend", "weekday"],
            True,
        ),
        (dated(DAYS[:60].repeat(24), Hour=[*range(24)] * 60), ["trend", "weekday"], False),
        (dated(RNG.choice(DAYS, 3000)), ["trend", "time of year", "weekday"], False),
        (dated(RNG.choice(DAYS, 3000), "Date of birth"), [], False),
        (dated(RNG.choice(pd.date_range("1940", "2005"), 3000), "Since"), [], False),
    ],
)
def test_a_date_enters_as_the_parts_that_it_supports(table, parts, is_series):
    data = data_of(table)
    assert [one.part for one in data.inputs if one.part] == parts
    assert (data.series is not None) == data.tests_later_rows == is_series


def test_parts_agree_with_the_calendar():
    stamps = pd.date_range("1967-03-05", periods=4000, freq="7h")
    _, year, weekday, clock = data_of(dated(stamps)).x
    np.testing.assert_array_equal(year, stamps.day_of_year - 1 + (~stamps.is_leap_year & (stamps.month > 2)))
    np.testing.assert_array_equal(weekday, stamps.day_of_week)
    np.testing.assert_array_equal(clock, stamps.hour)


def test_a_series_is_tested_on_later_rows_and_trained_on_all():
    table = dated(DAYS[:300].repeat(2), Shop=["a", "b"] * 300).sample(frac=1, random_state=0)
    data = data_of(table)
    assert data.trained.all() and len(data.folds) == 5
    assert all(table.Date[fold.train].max() < table.Date[fold.test].min() for fold in data.folds)
    assert not data_of(table, holdout="random").tests_later_rows


def test_a_cycle_joins_up_and_the_trend_goes_on_cautiously():
    season = 10 * np.sin(2 * np.pi * DAYS.day_of_year / 365)
    table = pd.DataFrame({"Date": DAYS, "y": np.arange(1100) / 10 + season + RNG.normal(size=1100) - 50})
    model = gbviz.fit(table, "y", rounds=300)
    effect = model.effect("Date: time of year").effect
    assert effect.iloc[0] == pytest.approx(effect.iloc[-1])
    assert np.ptp(effect) == pytest.approx(20, abs=2)
    future = pd.DataFrame({"Date": DAYS[-1] + pd.to_timedelta([0, 100, 20_000], "D")})
    now, soon, far = model.contributions(future)["Date: trend"]
    assert soon - now == pytest.approx(10, abs=1)
    assert far - now < 250
    assert (np.diff(model.predict_range(future).diff(axis=1).high) > 0).all()


def test_swings_that_grow_with_the_level_multiply():
    months, wave = pd.date_range("2010", periods=120, freq="MS"), np.sin(np.arange(120) * np.pi / 6)
    level = np.linspace(100, 400, 120)
    tables = (pd.DataFrame({"Month": months, "y": y}) for y in (level * (1 + wave / 5), level + 30 * wave))
    assert [gbviz.fit(table, "y", rounds=0).settings.loss for table in tables] == ["poisson", "squared"]


@pytest.mark.parametrize(
    "frequency",
    [
        "D",
        "B",
        "W",
        "MS",
        "ME",
        "QS",
        "YS",
        "h",
        "2W",
        "4W",
        "30D",
        "QE",
        "BME",
        "BMS",
        "BQE",
        "SMS",
        "SME",
        "WOM-1MON",
    ],
)
def test_the_next_dates_keep_the_spacing(frequency):
    dates = pd.date_range("2000-01-03", periods=70, freq=frequency)
    assert list(next_dates(data_of(dated(dates[:60])).series.dates, 10)) == list(dates[60:])


@pytest.mark.parametrize(
    ("due", "following"),
    [
        (pd.date_range(end="2024-03-29", periods=30, freq="BME"), ["2024-04-30", "2024-05-31"]),
        (
            pd.date_range(end="2024-03-01", periods=30, freq="MS") + pd.Timedelta(days=24),
            ["2024-04-25", "2024-05-25"],
        ),
    ],
)
def test_a_last_date_that_a_holiday_moved_sets_no_pattern(due, following):
    dates = data_of(dated([*due[:-1], due[-1] - pd.Timedelta(days=1)])).series.dates
    assert list(next_dates(dates, 2)) == list(pd.to_datetime(following))


@pytest.mark.parametrize("learner", ["spline", "linear"])
def test_each_series_goes_on_in_its_own_direction(learner, tmp_path):
    rates, noise = {"North": 1.03, "South": 1.025, "West": 1.02, "East": 0.98}, np.random.default_rng(0)
    table = pd.DataFrame(
        [
            (month, region, 5000 * rate**k)
            for k, month in enumerate(pd.date_range("2022", periods=48, freq="MS"))
            for region, rate in rates.items()
        ],
        columns=["Month", "Region", "y"],
    )
    past, last = table[:144].assign(y=table.y[:144] * noise.normal(1, 0.02, 144)), table[-4:]
    gbviz.fit(past, "y", learner=learner).save(tmp_path / "m.json")
    model = gbviz.load(tmp_path / "m.json")
    np.testing.assert_allclose(model.predict(last), last.y, rtol=0.1)
    np.testing.assert_allclose(model.contributions(last).sum(axis=1), model.raw_score(last))


def test_a_slow_swell_is_not_called_predictable():
    def called_better(seed):
        rng = np.random.default_rng(seed)
        level = np.convolve(rng.normal(size=629), np.ones(30), "valid")
        table = pd.DataFrame({"Day": pd.date_range("2022-01-01", periods=600), "y": level})
        return gbviz.fit(table, "y", rounds=30).beats_baseline

    assert sum(map(called_better, range(20))) <= 1


@pytest.mark.parametrize(
    "dates",
    [
        [
            month + pd.Timedelta(days=day - 1)
            for month in pd.date_range("2020", periods=30, freq="MS")
            for day in (10, 25)
        ],
        [month for month in pd.date_range("2018", periods=72, freq="MS") if month.month not in (7, 8)],
        list(pd.Timestamp("2020-01-08") + pd.to_timedelta(np.cumsum([28, 28, 35] * 20), "D")),
    ],
    ids=["10th and 25th", "school", "4-4-5"],
)
def test_the_next_dates_keep_to_an_uneven_calendar(dates):
    assert list(next_dates(data_of(dated(dates[:-13])).series.dates, 13)) == dates[-13:]


def test_a_new_shops_slow_opening_is_no_trend():
    months, noise = pd.date_range("2021", periods=48, freq="MS"), np.random.default_rng(0)
    sales = {"A": 1000 + 10.0 * np.arange(48), "B": np.full(48, 1500), "C": 2000 - 10.0 * np.arange(48)}
    sales["New"] = np.array([300, 700, 700, 700, 700])
    table = pd.concat(
        pd.DataFrame({"Month": months[-len(y) :], "Shop": shop, "y": y * noise.normal(1, 0.02, len(y))})
        for shop, y in sales.items()
    )
    later = pd.DataFrame({"Month": [pd.Timestamp("2025-12")], "Shop": "New"})
    assert gbviz.fit(table, "y").predict(later)[0] == pytest.approx(700, rel=0.15)
