"""The panel that shows the model against the data."""

from typing import Any

import numpy as np
import pandas as pd

from gbviz.analysis import history
from gbviz.player.animation import Animation
from gbviz.player.effect_tiles import effect_ranges, effect_tiles, steady_order
from gbviz.player.serialize import Frames
from gbviz.player.series_charts import series_charts
from gbviz.present.panels import Chart, Panel
from gbviz.present.pictures import Surface, surface_of
from gbviz.present.theme import DATA, FIT, HELD_OUT, INK, Trace, dot_size, dots, figure, guide
from gbviz.present.words import count

HOLLOW = {"symbol": "circle-open", "line": {"width": 1.4}}
MOST_CURVES = 12
STILL = 2e-5  # of a curve's range: a smaller move of the whole curve needs no new frame


def fit_panel(animation: Animation) -> Panel:
    charts = overviews(
        animation, effect_tiles(animation, effect_ranges([animation]), steady_order(animation))
    )
    if len(animation.model.inputs) > 1:
        curved = _affordable_curves(animation)
        charts += [along_input(animation, j, j in curved) for j in range(len(animation.model.inputs))]
    return Panel("The fit", charts, chosen=animation.chosen)


def overviews(animation: Animation, effects: Chart) -> list[Chart]:
    """The charts of the whole model, the most telling first."""
    inputs = len(animation.model.inputs)
    if inputs == 1:
        return [along_input(animation, 0, True)]
    first = series_charts(animation) or ([_surface(animation)] if inputs == 2 else [])
    return [*first, effects, _against_actual(animation)]


def _affordable_curves(animation: Animation) -> list[int]:
    """The leading inputs, as many as a fifth of the allowance pays for even if every round moves them."""
    singles = [term for term in animation.growth if len(term) == 1][:MOST_CURVES]
    costs = np.cumsum([animation.picture(term).width for term in singles])
    return [term[0] for term in singles[: max(int(np.searchsorted(costs, animation.allowance / 5)), 1)]]


def _rows(animation: Animation, x: Any, y: Any, colour: str, name: str) -> list[Trace]:
    """Training rows as dots and held-out rows as rings."""
    n, size, task = len(animation.train), dot_size(len(animation.rows)), animation.task
    trained, held = (task.row_marker(part) for part in np.split(animation.actual, [n], axis=1))
    traces = [dots(x[:n], y[:n], colour, "" if trained else name, size, 0.6, marker=trained)]
    if len(animation.held):
        traces.append(
            dots(x[n:], y[n:], HELD_OUT, "" if held else "Held out", size, 0.85, marker=HOLLOW | held)
        )
    return traces


def _curves(animation: Animation, j: int) -> Frames:
    """The prediction along input j, with every other term at its average."""
    (changed, effects), means = animation.growth[j,], animation.means
    steps = np.rint(means / (STILL * np.ptp(effects[-1]) or 1e-12 * np.abs(means).max() or 1))
    rounds = np.union1d(changed, np.flatnonzero(np.diff(steps, axis=0).any(axis=1)) + 1)
    f = effects[np.searchsorted(changed, rounds, "right") - 1] + means[rounds, :, None]
    predicted = animation.model.family.predict(np.ascontiguousarray(f.swapaxes(0, 1))).swapaxes(0, 1)
    return Frames(animation.picture((j,)).flat(predicted), animation.limits, rounds.tolist())


def along_input(animation: Animation, j: int, as_curve: bool) -> Chart:
    task, picture = animation.task, animation.picture((j,))
    x, values, heights = picture.x, animation.x[j], task.heights(animation.actual)
    placed = x.place(values, spread=True)
    traces = _rows(animation, placed, heights, DATA, "Data")
    for trace, own in zip(traces, np.split(values, [len(animation.train)]), strict=False):
        trace |= x.hover(own) if task.hovers_data else {"hoverinfo": "skip"}
    if as_curve:
        if (truth := animation.run.true_curve(j, x.curve)) is not None:
            traces.append(guide(x.curve, truth, "Truth"))
        curves = _curves(animation, j)
        traces += [
            one | {"opacity": 0.3} for one in picture.traces(curves.view(lag=1), FIT, "Round before", 2)
        ]
        traces += picture.traces(curves.view(), FIT, "Model F")
        alone = len(animation.model.inputs) == 1
        note = (
            "Each round bends the fit a little closer to the data."
            if alone
            else "With all else at its average."
        )
    else:
        marker, size = task.row_marker(animation.actual), dot_size(len(values))
        traces.append(
            dots(placed, animation.predictions.view(), FIT, "" if marker else "Model F", size, marker=marker)
        )
        note = "The model's prediction for each row."
    y = task.prediction_axis(task.fit_title, animation.limits)
    low, high = y["range"]
    traces += [*x.knot_marks(low + 0.015 * (high - low)), *task.key]
    if off := int(
        ((values < x.limits[0]) | (values > x.limits[1]) | (heights < low) | (heights > high)).sum()
    ):
        note += f" {count(off, 'row')} off the chart."
    return Chart(figure(traces, x.layout(), y), note + animation.sample_note, x.feature.name)


def _against_actual(animation: Animation) -> Chart:
    still = animation.task.agreement(animation.actual, animation.limits)
    rows = _rows(animation, still.x, animation.predictions.view(), FIT, "Training")
    traces = [still.guide, *(trace | {"hoverinfo": still.hover} for trace in rows)]
    y = animation.task.prediction_axis(still.y_title, animation.limits)
    return Chart(
        figure(traces, still.x_axis, y), still.note + animation.sample_note, "Predicted against actual"
    )


def _surface(animation: Animation) -> Chart:
    run, model = animation.run, animation.model
    cells = min(56**2 * animation.detail, animation.most_points) ** 0.5
    picture = surface_of(run, (0, 1), max(round(cells), 8))
    predicted = model.family.predict(history.scores(model.ensemble, picture.grid))
    shading = animation.task.shading(predicted, animation.actual)
    frames = Frames(shading.values, (shading.heatmap["zmin"], shading.heatmap["zmax"]))
    marker = shading.marker | {"line": {"color": "paper", "width": 0.7}, "opacity": 1}
    traces = [
        picture.heatmap(frames.view()) | shading.heatmap,
        picture.dots(animation.x, marker, dot_size(len(animation.rows)) + 1),
        *animation.task.key,
    ]
    if run.truth and len(model.classes or ()) == 2 and set(model.features) == set(run.table.columns[:-1]):
        traces.append(_true_boundary(animation, picture))
    chart = figure(traces, *picture.axes({}))
    chart["layout"]["margin"]["r"] = 60 if "colorbar" in marker else 12
    note = f"Dots are the data, shading the model: {shading.note}.{picture.caveat}{animation.sample_note}"
    return Chart(chart, note, "Surface")


def _true_boundary(animation: Animation, picture: Surface) -> Trace:
    assert animation.run.truth
    x, y = (along.cells(90)[0] for along in (picture.x, picture.y))
    grid = dict(zip(animation.model.features, (part.ravel() for part in np.meshgrid(x, y)), strict=True))
    return {
        "type": "contour",
        "x": x,
        "y": y,
        "z": np.asarray(animation.run.truth(pd.DataFrame(grid))).reshape(len(y), len(x)),
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": INK, "width": 1.2, "dash": "dash"},
        "name": "Truth",
        "hoverinfo": "skip",
    }
