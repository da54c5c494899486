import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from gbviz.analysis import measures
from gbviz.analysis.assessment import Assessment
from gbviz.analysis.drivers import Drivers
from gbviz.present import verdict
from gbviz.present.effects import effect_panels
from gbviz.present.scores import forecasts_panel
from gbviz.present.tasks import task_of
from tests.present.results import assessed


def rows(seed, n=400):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"])
    return table.assign(y=np.sin(2 * table.a) + rng.normal(0, 0.5, n), noise=rng.normal(size=n))


def scores(result):
    return {re.search(r"\((.*)\)$", row[0])[1]: row[1:] for row in verdict.score_table(result)[1]}


def test_the_verdict_and_scores_hold_on_fresh_rows():
    result, fresh = assessed(rows(0, 1500), "y", features=["a", "b"]), rows(1, 20_000)
    predicted = result.model.predict(fresh)
    low, high = map(float, re.search(r"likely (\d+)% to (\d+)%", verdict.verdict(result)).groups())
    saved = 1 - (fresh.y - predicted).abs().mean() / (fresh.y - result.base[0]).abs().mean()
    assert "average miss" in verdict.verdict(result)
    assert low - 1 < 100 * saved < high + 1
    assert result.loss_saved.low - 0.01 < metrics.r2_score(fresh.y, predicted) < result.loss_saved.high + 0.01
    low, high = map(float, scores(result)["MAE"][1].split(" to "))
    assert 0.98 * low < metrics.mean_absolute_error(fresh.y, predicted) < 1.02 * high
    assert 0.75 < result.range_held < 0.85


def test_an_interval_is_as_wide_as_theory_says():
    for n in (400, 12_000):  # the larger is resampled in part
        result = assessed(rows(2, n), "y", features=["a"], rounds=20)
        misses, score = np.abs(result.actual - result.predicted)[0], result.score(measures.mean_absolute)
        assert score.high - score.low == pytest.approx(2 * 1.645 * misses.std() / n**0.5, rel=0.2)


def test_noise_gets_no_credit():
    result = assessed(rows(3, 50), "noise")
    assert re.match("There is no evidence|No round beats", verdict.verdict(result))
    assert verdict.in_practice(result) == ""


def test_training_scores_are_called_that():
    result = assessed(rows(0), "y", validation=0)
    assert verdict.verdict(result) == verdict.UNTESTED
    assert "flatter" in verdict.how_tested(result)[0]


def test_scores_fit_the_question(mixed, options_for):
    def named(loss, **more):
        return scores(assessed(mixed, **options_for(loss, rounds=40, **more)))

    assert 83 < float(named("quantile", quantile=0.9)["Coverage"][0].rstrip("%")) < 95
    assert "WAPE" in named("poisson")
    assert {"Precision", "Recall"} <= named("logistic").keys()


def test_a_series_is_set_beside_last_year_and_an_interpolation_is_no_forecast():
    rng, months = np.random.default_rng(0), pd.date_range("2010", periods=120, freq="MS")
    table = pd.DataFrame(
        {"Month": months, "Sales": 9 * np.sin(months.month) + np.arange(120) + rng.normal(size=120)}
    )
    result = assessed(table, "Sales")
    tested = table.index[result.rows]
    expected = table.Sales.diff(12).abs()[tested].mean()
    assert float(scores(result)["MAE"][-1]) == pytest.approx(expected, rel=0.01)
    assert verdict.in_practice(result).endswith("for the same period last year.")
    assert not verdict.is_doubtful(result)
    assert f"up to {len(tested) // len(result.data.folds)} periods ahead" in verdict.how_tested(result)[0]
    assert "not the score of a forecast" in " ".join(
        verdict.how_tested(assessed(table, "Sales", holdout="random"))
    )


def test_a_forecast_that_loses_to_last_year_says_so_first():
    rng, days = np.random.default_rng(0), pd.date_range("2020", periods=1200)
    visits = np.resize(rng.normal(0, 3, 364), 1200) + 20 * (days.day_of_week > 4) + rng.normal(0, 0.5, 1200)
    result = assessed(pd.DataFrame({"Day": days, "Visits": visits}), "Visits", rounds=60)
    theirs = pd.Series(visits).diff(364).abs()[result.rows].mean()
    assert verdict.is_doubtful(result)
    for text in (verdict.verdict(result), verdict.forecast_warning(result)):
        assert "worse than simply repeating last year’s values" in text
        assert f"against {theirs:.3g} for" in text


def test_compare_names_the_better_run_or_says_it_cannot():
    table = rows(0)
    spline, again, line = (assessed(table, "y", **one) for one in ({}, {"knots": 39}, {"learner": "linear"}))
    assert verdict.better_run([line, spline]).startswith("At its best round B is better than A")
    assert "A and B cannot be told apart" in verdict.better_run([spline, again])
    assert "not ranked" in verdict.better_run([spline, assessed(table, "b")])
    assert "not ranked" in verdict.better_run([spline, assessed(rows(1), "y")])


def test_at_round_0_the_model_scores_as_one_guess_does(mixed):
    table = scores(Assessment(assessed(mixed, "Shop", rounds=5).run, 0))
    assert [row[0] for row in table.values()] == [row[2] for row in table.values()]


def test_a_miss_of_a_percentage_is_in_points():
    result = assessed(rows(0).rename(columns={"y": "Margin (%)"}), "Margin (%)", rounds=30)
    assert re.fullmatch(
        r"It misses by [\d.]+ points on average, against [\d.]+ points\.", verdict.in_practice(result)
    )


def test_years_drawn_at_random_are_no_forecast_either():
    result = assessed(rows(0, 40).assign(Year=range(1985, 2025)), "y", rounds=5)
    assert "not the score of a forecast" in " ".join(verdict.how_tested(result))


def test_an_average_miss_that_guessing_0_would_beat_is_not_the_headline():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Age": rng.uniform(18, 80, 4000)})
    table["Claim"] = rng.gamma(4, 500, 4000) * (rng.random(4000) < np.where(table.Age < 25, 0.3, 0.05))
    result = assessed(table, "Claim")
    assert "its mean Poisson loss is" in verdict.verdict(result)
    top = result.actual[0, np.argsort(-result.predicted[0])[:400]].mean()
    assert f"average {top:.0f}, against {table.Claim.mean():.0f} for all rows" in verdict.in_practice(result)


def test_a_small_shop_that_opens_is_no_fall_in_the_chart():
    months = pd.date_range("2021", periods=60, freq="MS")
    shops = {"Leeds": (200, 0), "York": (180, 0), "Ely": (40, 57)}
    table = pd.concat(
        pd.DataFrame({"Month": months[first:], "Shop": shop, "Sales": size})
        for shop, (size, first) in shops.items()
    )
    table["Sales"] += np.random.default_rng(0).normal(size=len(table))
    [chart] = forecasts_panel(assessed(table, "Sales")).charts
    assert np.ptp(chart.figure["data"][0]["y"]) < 5
    assert "leaving out 1 with a late start" in chart.note


def test_effects_name_points_and_only_the_weekdays_that_occur():
    days = pd.date_range("2024", periods=400)
    days = days[days.day_of_week < 6]
    share = 50 + 20 * (days.day_of_week == 5) + np.random.default_rng(0).normal(size=len(days))
    result = assessed(pd.DataFrame({"Day": days, "Full (%)": share}), "Full (%)", loss="squared")
    [weekday] = [j for j, one in enumerate(result.data.inputs) if one.part == "weekday"]
    [chart] = effect_panels(Drivers(result), [(weekday,)])[0].charts
    axis = chart.figure["layout"]["xaxis"]
    assert (chart.note, axis["title"]["text"]) == ("", "Change (points)")
    assert max(axis["tickvals"][:3]) > 0


def test_all_rows_hold_exactly_the_whole_class():
    for is_class, chances, weights in np.random.default_rng(0).random((20, 3, 300)):
        assert measures.gains(is_class.round(), chances, weights, np.ones(1)) == 1


def test_a_year_is_written_without_a_comma():
    table = rows(0).assign(y=lambda t: (1970 + 20 * t.y).round())
    for name, text in (("Year built", "1971"), ("Rent per year", "1,971"), ("Price", "1,971")):
        assert task_of(assessed(table.rename(columns={"y": name}), name, rounds=1).model).amount(1971) == text


def test_guessing_nothing_is_not_ranked_above_a_model_of_the_mean():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"Age": random.uniform(18, 80, 2000)})
    table["y"] = (random.random(2000) < np.where(table.Age < 30, 0.4, 0.03)) * random.uniform(500, 900, 2000)
    runs = [assessed(table, "y", loss=loss, rounds=40) for loss in ("poisson", "absolute")]
    assert "not ranked" in verdict.better_run(runs)


@pytest.mark.parametrize(
    ("level", "name"), [(0.95, "95th"), (0.01, "1st"), (0.12, "12th"), (0.975, "97.5th")]
)
def test_a_percentile_is_named(level, name):
    model = assessed(rows(0), "y", loss="quantile", quantile=level, rounds=1).model
    assert task_of(model).prediction_name == f"Predicted {name} percentile of y"


def test_a_low_threshold_leaves_one_guess_its_accuracy():
    table = rows(0).assign(y=lambda t: np.where(t.y > 0.8, "yes", "no"))
    accuracy = verdict.score_table(assessed(table, "y"), 0.05)[1][0]
    assert float(accuracy[-1].rstrip("%")) == pytest.approx(100 * (table.y == "no").mean(), abs=0.06)


def test_beside_one_usual_class_the_others_are_what_counts():
    table = rows(0, 2000)
    table["y"] = np.select([table.a > 1.9, table.a > 1.5], ["Default", "Late"], "Current")
    said = verdict.in_practice(assessed(table, "y", rounds=40))
    assert said == "The 10% of rows least likely to be “Current” hold 100% of those that are not."


def test_grades_are_confused_in_their_own_order():
    x = np.repeat([0, 1, 2], [30, 40, 50])
    table = pd.DataFrame({"x": x + np.arange(120) / 1000, "Grade": np.array(["Low", "Medium", "High"])[x]})
    header, rows = verdict.confusion_table(assessed(table, "Grade"))
    assert header[1:] == ["Called Low", "Called Medium", "Called High"]
    assert [row[k + 1] for k, row in enumerate(rows)] == ["30", "40", "50"]
