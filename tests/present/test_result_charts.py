import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from gbviz.analysis.drivers import Drivers
from gbviz.present.effects import effect_panels, effects_caption, finding_panel, large_effect_panel
from gbviz.present.importance import importance_panel
from gbviz.present.level_order import natural_order
from gbviz.present.pictures import picture_of
from gbviz.present.tasks import task_of
from gbviz.present.waterfall import LOWERS, RAISES, waterfall_panel
from tests.present.results import assessed


def plain(part):
    if isinstance(part, dict):
        return {key: plain(value) for key, value in part.items()}
    if isinstance(part, list):
        return [plain(item) for item in part]
    return "black" if isinstance(part, str) and part == "ink" else part


def traces(panel, **wanted):
    return [
        one
        for one in panel.charts[0].figure["data"]
        if all(one.get(key) == value for key, value in wanted.items())
    ]


@pytest.mark.parametrize("learner", ["spline", "tree"])
@pytest.mark.parametrize(
    ("target", "loss"),
    [("Amount", "squared"), ("Amount", "quantile"), ("Visits", None), ("Sold", None), ("Shop", None)],
)
def test_every_figure_is_valid_plotly(mixed, target, loss, learner):
    result = assessed(
        mixed, target, loss=loss, learner=learner, rounds=20, pairs=[("Age", "Size"), ("Day", "Age")]
    )
    drivers, task = Drivers(result), task_of(result.model)
    for panel in (
        *effect_panels(drivers, drivers.terms),
        *(large_effect_panel(drivers, term) for term in drivers.terms[:3]),
        *(finding_panel(drivers, finding) for finding in drivers.findings),
        *task.score_panels(result),
        *task.score_panels(result, aggregated=True),
        importance_panel(drivers, drivers.ranked),
        waterfall_panel(result.model, result.m, result.data.x[:, 0], {}),
    ):
        for trace in go.Figure(plain(panel.charts[0].figure)).data:
            assert len(trace.x) == len(trace.y)


def test_an_effect_is_the_mean_prediction_and_its_rings_the_observed_shares(mixed):
    table = mixed.dropna()
    result = assessed(table, "Sold", features=["Size", "Shop"], positive="yes", pairs=0)
    drivers = Drivers(result)
    panel = large_effect_panel(drivers, (1,))
    labels = panel.charts[0].figure["layout"]["yaxis"]["ticktext"]
    marks, rings = traces(panel, mode="markers")
    expected = [result.model.predict(table.assign(Shop=label)).mean() for label in labels]
    np.testing.assert_allclose(marks["x"], expected)
    assert expected == sorted(expected, reverse=True)
    np.testing.assert_allclose(rings["x"], (table.Sold == "yes").groupby(table.Shop).mean()[labels])
    base_rate = f"{(table.Sold == 'yes').mean():.1%}".replace(".0%", "%")
    assert base_rate in effects_caption(drivers)
    assert (
        base_rate
        in traces(waterfall_panel(result.model, result.m, result.data.x[:, 0], {}), mode="text")[0]["text"][0]
    )


def test_a_count_reads_in_percent_and_thin_tails_fade():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"Promo": rng.choice(["on", "off"], 2000), "Size": np.append(rng.random(1997), [2.8, 2.9, 3])}
    )
    table["Sales"] = rng.poisson(np.where(table.Promo == "on", 30, 10) * (1 + table.Size.clip(0, 1) / 5))
    drivers = Drivers(assessed(table, "Sales", loss="poisson"))
    promo, size = effect_panels(drivers, [(0,), (1,)])
    expected = table.groupby("Promo").Sales.mean()[["on", "off"]] / table.Sales.mean() - 1
    np.testing.assert_allclose(traces(promo, mode="markers")[0]["x"], expected, atol=0.01)
    solid = traces(size, mode="lines")[-1]
    assert 1 <= solid["x"][np.isfinite(solid["y"])].max() < 1.5


def test_a_waterfall_shows_direction_real_labels_and_small_changes():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Wind": rng.random(300), "Site": rng.choice(["a", "b"], 300)})
    table["Pressure"] = 1014 + table.Wind * 0.6 - 0.3 * (table.Site == "a") + rng.normal(0, 0.01, 300)
    model = assessed(table, "Pressure").model
    x = np.array([0.99, model.columns[1].levels.index("a")])
    panel = waterfall_panel(model, model.best_round, x, {1: "Aberdeen"})
    assert traces(panel, type="bar")[0]["marker"]["color"][:2] == [RAISES, LOWERS]
    assert "Site = Aberdeen" in panel.charts[0].figure["layout"]["yaxis"]["ticktext"]
    start, *_, end = traces(panel, mode="text")[0]["text"]
    assert (float(start), float(end)) == pytest.approx((table.Pressure.mean(), 1014.294), abs=0.02)


@pytest.mark.parametrize(
    "labels",
    [
        "Mon Tue Wed Thu Fri",
        "January Feb March Dec",
        "1st 2nd 3rd",
        "Q1 Q2 Q10",
        "<18 18-25 26-40 65+",
        "low medium high urgent",
        "Poor Fair Good Excellent",
    ],
)
def test_labels_with_a_natural_order_get_it(labels):
    backwards = labels.split()[::-1]
    assert [backwards[k] for k in natural_order(backwards)] == labels.split()


def test_other_labels_have_none():
    assert natural_order(["North", "Mo", "A1"]) is natural_order(["M", "F"]) is None


def test_twins_are_drawn_as_one_effect_with_a_band_that_says_something():
    rng = np.random.default_rng(0)
    minutes = rng.uniform(0, 300, 1500).round(1)
    table = pd.DataFrame({"Minutes": minutes, "Charge": (0.17 * minutes).round(2)})
    table["y"] = np.sin(minutes / 50) + rng.normal(0, 0.3, 1500)
    drivers, grid = Drivers(assessed(table, "y", rounds=300)), np.linspace(5, 295, 30)
    assert [term for term in drivers.main_terms if len(term) == 1] == [(0,)]
    for j, scale in enumerate((1, 0.17)):
        effect = drivers.effect((j,), scale * grid[None], [0])
        np.testing.assert_allclose(effect.level[0], np.sin(grid / 50), atol=0.12)
        assert (effect.high - effect.low).max() < 0.4


def test_a_number_with_few_values_is_drawn_and_labelled_at_those_alone():
    rng = np.random.default_rng(0)
    baths = rng.integers(1, 5, 300)
    drivers = Drivers(assessed(pd.DataFrame({"Baths": baths, "y": baths + rng.normal(size=300)}), "y"))
    chart = effect_panels(drivers, [(0,)])[0].charts[0].figure
    assert sorted(chart["layout"]["xaxis"]["tickvals"]) == [1, 2, 3, 4]
    assert {x for one in chart["data"] if one["type"] == "scatter" for x in one["x"]} == {1, 2, 3, 4}


def test_a_waterfall_label_has_the_figures_that_tell_rows_apart():
    share = np.random.default_rng(0).random(200)
    for values, label in ((share * 10, "x = 6.36962"), (52.5 + share / 1e4, "x = 52.5000637")):
        result = assessed(pd.DataFrame({"x": values, "y": share}), "y", rounds=5)
        chart = waterfall_panel(result.model, 5, values[:1], {}).charts[0].figure
        assert label in chart["layout"]["yaxis"]["ticktext"]


def test_a_long_tail_is_drawn_on_a_log_scale_with_true_ticks_and_hover():
    rng = np.random.default_rng(0)
    spend = np.where(rng.random(2000) < 0.05, 0, rng.lognormal(5, 1.3, 2000))
    table = pd.DataFrame({"Spend": spend, "y": np.log1p(spend) + rng.normal(0, 0.1, 2000)})
    table.loc[:50, "Spend"] = np.nan
    result = assessed(table, "y", loss="squared")
    panel = large_effect_panel(Drivers(result), (0,))
    along, curve = panel.charts[0].figure["layout"]["xaxis"], traces(panel, mode="lines")[-2]
    ticks = dict(zip(along["ticktext"], along["tickvals"], strict=True))
    assert "Log scale" in panel.charts[0].note
    assert ticks["0"] < ticks["100"] < ticks["1,000"] < ticks["missing"] < along["range"][1]
    assert 0.2 < (ticks["100"] - along["range"][0]) / np.ptp(along["range"]) < 0.5
    at = np.abs(curve["x"] - ticks["100"]).argmin()
    assert float(curve["text"][at]) == pytest.approx(100, rel=0.05)
    assert curve["y"][at] == pytest.approx(np.log(101) - table.y.mean(), abs=0.1)
    rings = traces(panel, name="Observed")[0]
    np.testing.assert_allclose(
        np.interp(rings["x"], curve["x"], curve["y"])[3:-1], rings["y"][3:-1], atol=0.15
    )


def test_a_feature_that_no_training_row_has_is_still_drawn(mixed):
    table = mixed.assign(Late=mixed.Size.where(mixed.index < 5), Amount=mixed.Amount.where(mixed.index >= 5))
    drivers = Drivers(assessed(table, "Amount", features=["Age", "Late"], pairs=[("Age", "Late")], rounds=20))
    late, _ = effect_panels(drivers, [(1,), (0, 1)])
    assert late.charts[0].note == "Not used by the model."


def many_shops(shops):
    rng = np.random.default_rng(0)
    shop, price = np.arange(1200) % shops, rng.uniform(-2, 2, 1200)
    table = pd.DataFrame({"Shop": [f"Shop {k}" for k in shop], "Price": price, "y": shop % 2 * price})
    return assessed(table, "y", pairs=[("Shop", "Price")], rounds=20)


def test_a_pair_says_when_it_shows_only_some_levels():
    [pair] = effect_panels(Drivers(many_shops(50)), [(0, 1)])
    assert "by Shop: the commonest 4 of 50." in pair.charts[0].note


@pytest.mark.parametrize(("shops", "points", "whole"), [(50, 96, True), (63, 24, True), (200, 24, False)])
def test_a_surface_shades_each_level_by_its_own_value_or_says_that_it_cannot(shops, points, whole):
    picture = picture_of(many_shops(shops).run, (0, 1), points)
    assert (len(np.unique(picture.grid[0])) == shops) == whole == ("one of its levels" not in picture.note)
    assert picture.width <= 13 * points


def test_of_many_equal_shops_the_highest_and_lowest_are_shown():
    shop = np.arange(1200) % 40
    table = pd.DataFrame({"Shop": [f"S{k}" for k in shop], "y": (7 * shop) % 40 + np.arange(1200) / 1e4})
    [chart] = effect_panels(Drivers(assessed(table, "y")), [(0,)])[0].charts
    assert chart.note == "The highest and lowest 8 of 40 levels."
    shown = [(7 * int(name[1:])) % 40 for name in chart.figure["layout"]["yaxis"]["ticktext"]]
    assert shown == [39, 38, 37, 36, 3, 2, 1, 0]
