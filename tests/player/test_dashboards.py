import re
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import gbviz
from gbviz.analysis.effects import error_removed, is_logarithm
from gbviz.analysis.round_detail import RoundDetail
from gbviz.analysis.run import Run
from gbviz.boosting.lineup import LEARNERS
from gbviz.boosting.terms import KINDS
from gbviz.examples.samples import sample_bytes
from gbviz.player.dashboards import compare_errors, compare_panels, inside_dashboard, watch_dashboard
from gbviz.player.effect_tiles import SETTLED_BY
from gbviz.player.replay import replay_html
from gbviz.player.serialize import GAP, Frames, Moving, serialize
from gbviz.present import kinds
from gbviz.present.panels import Tiles

RNG = np.random.default_rng(0)
SHOPS = pd.DataFrame(
    {"a": RNG.uniform(-1, 1, 400), "b": RNG.uniform(-1, 1, 400), "Shop": RNG.choice(["N", "S"], 400)}
)
SHOPS["y"] = SHOPS.a + 3 * SHOPS.a * SHOPS.b + 2 * SHOPS.b * (SHOPS.Shop == "N") + RNG.normal(0, 0.1, 400)
SHOPS["Grade"] = pd.qcut(SHOPS.y, 3, ["low", "fair", "good"]).astype(str)
SHOPS["Sold"] = np.where(SHOPS.y > 0, "yes", "no")
SHOPS["Visits"] = RNG.poisson(np.exp(SHOPS.y / 2 + 1))
PAIRED = {"features": ["a", "b", "Shop"], "pairs": [("a", "b"), ("b", "Shop")], "rounds": 12}
TASKS = {"y": "squared", "Visits": "poisson", "Sold": "logistic", "Grade": "multinomial"}


def compare_dashboard(runs, titles):
    stills = [run.snapshot() for run in runs]
    rest = compare_errors(stills, "")
    return replace(rest, panels=[*compare_panels(stills, titles), *rest.panels])


def judged(table, **options):
    run = Run(table, options)
    run.judge()
    return run


def at_round(part, m):
    """A figure as the browser has it at round m, or before it has any numbers, at its first."""
    if isinstance(part, Moving):
        frames, m = part.frames, max(m - part.lag, 0)
        k = max(np.searchsorted(frames.rounds, m, "right") - 1, 0) if frames.rounds else m
        codes = frames.codes[k, part.start : part.stop]
        values = np.where(codes == GAP, np.nan, frames.offsets[k] + frames.scales[k] * codes)
        return values.reshape(-1, part.across) if part.across else values
    if isinstance(part, dict):
        return {key: at_round(value, m) for key, value in part.items()}
    if isinstance(part, list):
        return [at_round(item, m) for item in part]
    return "black" if isinstance(part, str) and part in ("ink", "paper") else part


def chart_named(charts, label):
    return next(chart for chart in charts if chart.label == label)


def traces_of(chart, m):
    return {trace.get("name", trace["type"]): trace for trace in at_round(chart.figure, m)["data"]}


def figures_of(dashboard):
    for panel in [*dashboard.panels, *(panel for stage in dashboard.stages for panel in stage.panels)]:
        for chart in panel.charts:
            inner = chart.figure.tiles if isinstance(chart.figure, Tiles) else [chart]
            yield from (one.figure for one in inner if isinstance(one.figure, dict))


def test_every_kind_of_term_has_a_presenter():
    assert kinds.KINDS.keys() == KINDS.keys()


@pytest.mark.parametrize(("target", "learner"), [*zip(TASKS, LEARNERS, strict=True), ("Grade", "spline")])
def test_every_figure_is_valid_plotly(target, learner):
    run = judged(SHOPS, target=target, loss=TASKS[target], learner=learner, **PAIRED)
    firsts = [0, *run.model.history.feature.dropna().drop_duplicates().index]
    for dashboard in (watch_dashboard(run), *(inside_dashboard(run, m) for m in firsts[:3])):
        for figure in figures_of(dashboard):
            for trace in go.Figure(at_round(figure, 5)).data:
                assert trace.type == "heatmap" or len(trace.x) == len(trace.y)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("target", ["Amount", "Visits", "Sold", "Shop"])
def test_awkward_columns_give_finite_dashboards_at_every_stage_of_a_fit(mixed, target, learner):
    table = mixed.assign(Same=1.0, Twin=mixed.Size + RNG.normal(0, 0.01, len(mixed)), Blank=np.nan)
    run = Run(
        table, {"target": target, "features": [*table.columns.drop(target)], "learner": learner, "rounds": 25}
    )
    for step in (lambda: None, lambda: run.advance(0), run.advance, run.judge):
        step()
        for dashboard in (
            watch_dashboard(run),
            inside_dashboard(run, 25),
            compare_dashboard([run, run], "AB"),
        ):
            assert not re.search(
                rb'"[^"]{0,200}\b(nan|inf)\b[^"]{0,200}"', serialize(dashboard).split(b"lesson")[0]
            )


def test_a_run_stops_at_the_round_asked_for_and_knows_when_that_is_its_last():
    run = Run(SHOPS, {"target": "y", **PAIRED})
    assert (run.advance(until=5), len(run.moves)) == (False, 5)
    assert (run.advance(until=12), len(run.moves), run.played) == (True, 12, True)


def test_the_rows_and_the_leading_tiles_stay_put_as_rounds_arrive():
    table = gbviz.read_table(sample_bytes("concrete_strength"))
    run, seen = Run(table, {"target": "Strength (MPa)", "rounds": 3000, "pairs": 0}), []
    for m in (SETTLED_BY, 3000):
        run.advance(until=m)
        fit, residuals, *_ = watch_dashboard(run).panels
        rows = traces_of(residuals.charts[0], 1)["Residual g"]["x"].tolist()
        tiles = fit.charts[0].figure.tiles
        seen.append((rows, [tile.label for tile in tiles[:5]], tiles[0].figure["layout"]["yaxis"]["range"]))
    assert seen[0] == seen[1]


def test_a_run_is_shown_as_far_as_it_has_got():
    run = Run(SHOPS, {"target": "y", **PAIRED})
    for _ in range(3):
        run.advance(0)
    early = watch_dashboard(run).timeline
    assert (len(early.sentences), early.growing, early.complete, early.best) == (4, True, False, None)
    run.advance()
    played = watch_dashboard(run)
    assert (played.timeline.growing, played.timeline.complete, run.evidence) == (False, False, None)
    assert played.timeline.sentences[:4] == early.sentences
    assert list(played.panels[3].charts[0].readings.values) == ["Training"]
    run.judge()
    done, model = watch_dashboard(run), gbviz.fit(SHOPS, "y", **PAIRED)
    assert (done.timeline.complete, done.timeline.best) == (True, model.best_round)
    readings = done.panels[3].charts[0].readings.values
    np.testing.assert_allclose(readings["Held out"], model.history.validation_error)
    np.testing.assert_allclose(readings["± standard error"], model.history.validation_spread)


@pytest.mark.parametrize("target", TASKS)
def test_the_effects_that_grow_are_the_models(target):
    run = judged(SHOPS, target=target, loss=TASKS[target], **PAIRED | {"rounds": 30})
    tiles = watch_dashboard(run).panels[0].charts[0].figure.tiles
    model = run.model
    for m in (0, 22):
        lines = [one for one in at_round(chart_named(tiles, "a").figure, m)["data"] if "fill" in one]
        rows = pd.DataFrame({"a": lines[0]["x"], "b": 0.0, "Shop": "N"})
        part = model.contributions(rows, round=m)["a"]
        if m and is_logarithm(model):  # plus its share of the way to the baseline, when it last changed
            last = max(k for k, weak in enumerate(model.ensemble.learners[:m], 1) if (0,) in weak.shares())
            removed = error_removed(model, np.array([last]))
            gap = (model.ensemble.mean(last) - model.ensemble.start)[model.focus]
            part += gap * removed[0,][0] / sum(removed.values())[0]
        np.testing.assert_allclose(lines[model.focus]["y"], part, atol=1e-3)
    for shop, trace in traces_of(chart_named(tiles, "b × Shop"), m).items():
        if shop:
            rows = pd.DataFrame({"a": 0.0, "b": trace["x"], "Shop": shop})
            np.testing.assert_allclose(trace["y"], model.contributions(rows, round=m)["b × Shop"], atol=1e-3)
    surface = traces_of(chart_named(tiles, "a × b"), m)["heatmap"]
    rows = pd.DataFrame([(a, b, "N") for b in surface["y"] for a in surface["x"]], columns=PAIRED["features"])
    assert np.ptp(surface["z"]) > 0.1
    np.testing.assert_allclose(surface["z"].ravel(), model.contributions(rows, round=m)["a × b"], atol=1e-3)


def test_a_curve_along_one_feature_is_the_model_averaged_over_the_others():
    run = judged(SHOPS, target="Sold", **PAIRED | {"pairs": 0})
    curve = traces_of(chart_named(watch_dashboard(run).panels[0].charts, "a"), 9)["Model F"]
    scores = np.array([run.model.raw_score(SHOPS.assign(a=a), round=9).mean() for a in curve["x"][::40]])
    np.testing.assert_allclose(curve["y"][::40], 1 / (1 + np.exp(-2 * scores)), atol=1e-4)


def test_each_class_has_its_residuals_and_its_part_of_the_map():
    run = judged(SHOPS, target="Grade", features=["a", "b"], learner="tree", rounds=8)
    fit, residuals, *_ = watch_dashboard(run).panels
    surface = traces_of(fit.charts[0], 8)["heatmap"]
    grid = pd.DataFrame([(a, b) for b in surface["y"] for a in surface["x"]], columns=["a", "b"])
    likeliest = run.model.predict_proba(grid, round=8).to_numpy().argmax(axis=1)
    np.testing.assert_array_equal(surface["z"].ravel() // 1, likeliest)
    chart = residuals.charts[residuals.chosen[4]]
    for label in run.model.classes:
        dots = traces_of(chart, 5)[label]
        rows = SHOPS.set_index(chart.label, drop=False).loc[dots["x"]]
        g = (rows.Grade == label) - run.model.predict_proba(rows, round=4)[label]
        np.testing.assert_allclose(dots["y"], g, atol=1e-4)


def test_a_series_opens_on_the_fit_over_time_and_has_calendar_axes():
    days = pd.date_range("2020-01-01", periods=800)
    one = pd.DataFrame({"Day": days, "Sales": 5 * np.sin(days.day_of_year / 58) + 4 * (days.day_of_week > 4)})
    table = pd.concat([one.assign(Shop="North"), one.assign(Shop="South", Sales=one.Sales + 9)]).sample(
        frac=1, random_state=0
    )
    run = judged(table, target="Sales", rounds=20, validation=0)
    charts = watch_dashboard(run).panels[0].charts
    assert charts[0].label.startswith("Over time")
    fit = traces_of(chart_named(charts, "Over time: Shop South"), 15)["Model F"]
    assert pd.to_datetime(fit["x"]).equals(days)
    np.testing.assert_allclose(fit["y"], run.model.predict(one.assign(Shop="South"), round=15), atol=1e-3)
    for part, labels in (("weekday", "Mon Tue Wed Thu Fri Sat Sun"), ("time of year", "Jan Feb Mar Apr")):
        x = chart_named(charts, f"Day: {part}").figure["layout"]["xaxis"]
        assert " ".join(
            text for _, text in sorted(zip(x["tickvals"], x["ticktext"], strict=True))
        ).startswith(labels)


@pytest.mark.parametrize("target", ["y", "Grade"])
def test_a_contests_score_on_grouped_values_is_near_its_formula(target):
    run = judged(SHOPS.assign(w=RNG.integers(1, 4, 400)), target=target, weights="w", **PAIRED)
    for m in range(1, 13):
        this, w = RoundDetail(run, m), run.trained.weights
        assert this.scores[this.winner] == pytest.approx(
            1 - ((this.g - this.h) ** 2 @ w).sum() / (this.g**2 @ w).sum(), rel=0.05
        )


def test_a_cubic_learner_is_drawn_smoothly_between_close_knots():
    table = gbviz.read_table(sample_bytes("concrete_strength"))
    run = judged(
        table,
        target="Strength (MPa)",
        features=["Age (days)", table.columns[0]],
        df=None,
        knots=20,
        rounds=2,
        validation=0,
    )
    chart = watch_dashboard(run).panels[1].charts[0]
    curve, model = traces_of(chart, 1)["Weak learner h"], run.model
    fine = table.iloc[[0] * 2000].assign(**{chart.label: np.linspace(curve["x"][0], curve["x"][-1], 2000)})
    exact = (model.raw_score(fine, round=1) - model.raw_score(fine, round=0)) / model.history.step[1]
    misses = np.abs(np.interp(fine[chart.label], curve["x"], curve["y"]) - exact)
    assert np.quantile(misses, 0.99) < 0.02 * np.ptp(exact)


def test_a_pinned_run_that_ended_early_is_marked():
    short, long = (judged(SHOPS, target="y", features=["a"], rounds=rounds) for rounds in (5, 9))
    pinned, live, _ = compare_dashboard([short, long], "AB").panels
    assert "Ended at round 5" in pinned.charts[0].note
    assert "Ended" not in live.charts[0].note


def test_an_outlier_does_not_cost_the_other_rows_their_precision():
    view = Frames(np.array([[0.25, 0.75, 1e12], [3.0, 3.0, 3.0]]), (0, 1)).view()
    np.testing.assert_allclose(
        [at_round(view, 0), at_round(view, 1)], [[0.25, 0.75, np.nan], [3, 3, 3]], atol=1e-4
    )


@pytest.mark.parametrize(
    ("features", "rounds", "learner", "classes"),
    [(2, 10_000, "tree", 0), (12, 10_000, "spline", 0), (1999, 300, "linear", 0), (9, 1500, "tree", 12)],
)
def test_a_dashboard_is_at_most_25_mb(features, rounds, learner, classes):
    table = pd.DataFrame(RNG.normal(size=(1300, features)).round(2)).add_prefix("Some longer column name ")
    table["y"] = (
        RNG.integers(0, classes, len(table)).astype(str).astype(object) + "th"
        if classes
        else RNG.normal(size=len(table))
    )
    run = Run(table, {"target": "y", "rounds": rounds, "learner": learner, "learning_rate": 0.01, "pairs": 0})
    run.advance()
    assert run.model.last_round == rounds
    assert len(serialize(watch_dashboard(run))) < 25e6


def test_dashboards_are_whole_while_another_thread_fits():
    options = {"target": "y", **PAIRED, "rounds": 300}
    run, seen = Run(SHOPS, options), set()
    with ThreadPoolExecutor(1) as pool:
        fitting = pool.submit(lambda: [*iter(lambda: run.judge(0.002), True)])
        while not fitting.done():
            dashboard = watch_dashboard(run)
            errors = dashboard.panels[3].charts[0].readings.values
            seen |= {len(values) - len(dashboard.timeline.sentences) for values in errors.values()}
            seen.add(len(dashboard.panels[0].chosen) + 1 - len(dashboard.timeline.sentences))
            wait([fitting], 0.02)
    assert seen <= {0}
    assert (fitting.exception(), run.model.history.equals(gbviz.fit(SHOPS, **options).history)) == (
        None,
        True,
    )


def test_thousands_of_levels_stay_within_the_budget():
    codes = np.tile(np.arange(4000), 6)
    table = pd.DataFrame({"Shop": pd.Categorical(codes.astype(str)), "x": RNG.normal(size=len(codes))})
    table["y"] = RNG.normal(size=4000)[codes] + RNG.normal(size=len(codes))
    run = Run(
        table, {"target": "y", "features": ["Shop", "x"], "rounds": 1000, "learning_rate": 0.01, "pairs": 0}
    )
    run.advance()
    assert (run.model.history.feature == "Shop").sum() > 500
    assert len(serialize(watch_dashboard(run))) < 25e6


def test_the_same_fit_gives_the_same_replay():
    first, second = (replay_html(judged(SHOPS, target="y", **PAIRED), 9) for _ in range(2))
    assert first == second
