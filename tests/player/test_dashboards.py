import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from gbviz.analysis.effects import waterfall
from gbviz.analysis.run import Run
from gbviz.analysis.scores import score_rows
from gbviz.boosting.learners import LEARNERS
from gbviz.player.animation import Animation
from gbviz.player.dashboards import compare_dashboard, watch_dashboard
from gbviz.player.serialize import GAP, Frames, Moving, serialize
from gbviz.present import stages
from gbviz.present.effects import effect_panels, importance_panels, waterfall_panel
from gbviz.present.scores import agreement_panel


def finished(table, options):
    run = Run(table, options)
    run.advance()
    return run


def decoded(frames):
    return np.where(
        frames.codes == GAP, np.nan, frames.offsets[:, None] + frames.scales[:, None] * frames.codes
    )


def still(part):
    """A figure as the browser hands it to Plotly at the last round."""
    if isinstance(part, Moving):
        values = decoded(part.frames)[-1, part.start : part.stop]
        return values.reshape(-1, part.across) if part.across else values
    if isinstance(part, dict):
        return {key: still(value) for key, value in part.items()}
    if isinstance(part, list):
        return [still(item) for item in part]
    return "black" if isinstance(part, str) and part in ("ink", "paper") else part


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("loss", "features"), [("squared", ["Age", "Shop"]), ("logistic", ["Size", "Age", "Day"])]
)
def test_every_figure_is_valid_plotly(mixed, options_for, learner, loss, features):
    run = finished(mixed, options_for(loss, learner=learner, rounds=20, features=features))
    model, x = run.model, run.data.x[:, 0]
    told = [*stages.round_stages(run, 0), *stages.round_stages(run, 3)]
    panels = [
        *(
            panel
            for dashboard in (watch_dashboard(run), compare_dashboard([run, run], ["a", "b"]), *told)
            for panel in dashboard.panels
        ),
        *effect_panels(run, 9, [0, 1]),
        *importance_panels(model, 9, [0, 1]),
        waterfall_panel(model, 9, x, waterfall(model, 9, x)),
        agreement_panel(model, score_rows(model, run.data, 9)),
    ]
    for chart in (chart for panel in panels for chart in panel.charts if isinstance(chart.figure, dict)):
        for trace in go.Figure(still(chart.figure)).data:
            assert trace.type == "heatmap" or len(trace.x) == len(trace.y)


@pytest.mark.parametrize("learner", LEARNERS)
def test_frames_hold_the_engines_numbers(mixed, options_for, learner):
    run = finished(mixed, options_for("logistic", learner=learner, depth=1, rounds=20))
    animation, model = Animation(run), run.model
    rows = mixed.iloc[run.data.positions[animation.rows]]
    np.testing.assert_allclose(decoded(animation.predictions)[12], model.predict(rows, round=12), atol=1e-4)
    train = rows.iloc[: len(animation.train)]
    averaged = [
        model.raw_score(train.assign(Age=age), round=12).mean() for age in animation.axes[1].grid[::19]
    ]
    np.testing.assert_allclose(
        decoded(animation.curve(1))[12, ::19], model.loss.predict(np.array(averaged)), atol=1e-4
    )


def test_an_outlier_does_not_cost_the_other_rows_their_precision():
    frames = Frames(np.array([[0.25, 0.75, 1e12], [3.0, 3.0, 3.0]]), (0, 1))
    np.testing.assert_allclose(decoded(frames), [[0.25, 0.75, np.nan], [3, 3, 3]], atol=1e-4)


@pytest.mark.parametrize(
    ("features", "rounds", "learner"), [(2, 10_000, "tree"), (12, 10_000, "spline"), (1999, 300, "linear")]
)
def test_a_dashboard_is_at_most_25_mb(features, rounds, learner):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(1800, features + 1)).round(2)).add_prefix(
        "Some longer column name "
    )
    run = finished(
        table, {"target": table.columns[-1], "rounds": rounds, "learner": learner, "learning_rate": 0.01}
    )
    assert run.model.last_round == rounds
    assert len(serialize(watch_dashboard(run))) < 25e6
