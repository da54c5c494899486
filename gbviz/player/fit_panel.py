"""The panel that shows the model against the data."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gbviz.player.animation import Animation
from gbviz.player.serialize import Frames
from gbviz.present.axes import jitter, prediction_axis, union, window
from gbviz.present.theme import (
    DATA,
    FIT,
    HELD_OUT,
    INK,
    OTHER_CLASS,
    Chart,
    Panel,
    Tiles,
    Trace,
    axis,
    dot_size,
    dots,
    feature_colour,
    figure,
    guide,
    literal,
    tile,
    tint,
)
from gbviz.present.ticks import number_axis
from gbviz.present.words import count

HOLLOW = {"symbol": "circle-open", "line": {"width": 1.4}}


def fit_panel(animation: Animation, title: str = "The fit", switchable: bool = True) -> Panel:
    features = len(animation.axes)
    charts = [_surface(animation)] if features == 2 else []
    charts += [_leading_effects(animation)] if features > 1 else []
    charts += [_against_actual(animation)] if features > 1 else []
    if switchable or features == 1:
        charts += [_along_feature(animation, j) for j in range(features)]
    return Panel(title, charts if switchable else charts[:1])


def _leading_effects(animation: Animation) -> Chart:
    effects = {j: animation.effect(j) for j in animation.curved}
    limits = union(*((effect.min(), effect.max()) for effect in effects.values()))
    tiles = []
    for j, effect in effects.items():
        x, frames = animation.axes[j], Frames(effect, limits)
        traces = x.change(frames.view(lag=1), frames.view(), feature_colour(j))
        tiles.append(
            Chart(tile(traces, x.layout(titled=False), number_axis("", limits)), label=x.feature.name, term=j)
        )
    note = "How each feature moves the prediction. The round’s winner is lit."
    return Chart(Tiles(tiles), note, "Leading effects")


def _rows(animation: Animation, x: Any, y: Any, colour: str, name: str) -> list[Trace]:
    """Training rows as dots and held-out rows as rings."""
    n, size = len(animation.train), dot_size(len(animation.rows))
    traces = [dots(x[:n], y[:n], colour, name, size, 0.6)]
    if len(animation.held):
        traces.append(dots(x[n:], y[n:], HELD_OUT, "Held out", size, 0.85, marker=HOLLOW))
    return traces


def _along_feature(animation: Animation, j: int) -> Chart:
    run, x, model = animation.run, animation.axes[j], animation.run.model
    values, actual = run.data.x[j, animation.rows], run.data.actual[animation.rows]
    if model.positive is not None:
        actual = actual + 0.025 * jitter(len(actual))
    placed = x.place(values, spread=True)
    traces = _rows(animation, placed, actual, DATA, "Data")
    for trace, own in zip(traces, np.split(values, [len(animation.train)]), strict=False):
        trace |= {"hoverinfo": "skip"} if model.positive else x.hover(own)
    if (truth := run.true_curve(j, x.curve) if j in animation.curved else None) is not None:
        traces.append(guide(x.curve, truth, "Truth"))
    note = "Each round bends the line a little closer to the data."
    if j in animation.curved:
        curve = animation.curve(j)
        traces += x.function(curve.view(lag=1), FIT, "Round before", 2, opacity=0.3)
        traces += x.function(curve.view(), FIT, "Model F")
        note = "The model along this feature, averaged over the others." if len(animation.axes) > 1 else note
    else:
        traces.append(dots(placed, animation.predictions.view(), FIT, "Model F", dot_size(len(values))))
        note = "The model's prediction for each row."
    y = prediction_axis(
        model, model.target.prediction_name if model.positive else model.target.name, animation.limits
    )
    traces += x.knot_marks(y["range"][0] + 0.015 * np.ptp(y["range"]))
    off = (
        (values < x.limits[0]) | (values > x.limits[1]) | (actual < y["range"][0]) | (actual > y["range"][1])
    ).sum()
    note += f" {count(int(off), 'row')} off the chart." * bool(off)
    return Chart(figure(traces, x.layout(), y), note + animation.sample_note, x.feature.name, j)


def _against_actual(animation: Animation) -> Chart:
    model, actual = animation.run.model, animation.run.data.actual[animation.rows]
    predicted = animation.predictions.view()
    if model.positive is None:
        traces = [
            guide(list(animation.limits), list(animation.limits), "Perfect"),
            *_rows(animation, actual, predicted, FIT, "Training"),
        ]
        x = axis(f"Actual {model.target.name}", window(animation.run.data.y), zeroline=False)
        note = "The closer to the dashed line, the better the prediction."
    else:
        traces = _rows(animation, actual + 0.35 * jitter(len(actual)), predicted, FIT, "Training")
        traces = [guide([-0.5, 1.5], [0.5, 0.5]), *(trace | {"hoverinfo": "y"} for trace in traces)]
        labels = [literal(str(label), 30) for label in (model.target.negative, model.positive)]
        x = axis(
            f"Actual {model.target.name}",
            range=[-0.5, 1.5],
            tickvals=[0, 1],
            ticktext=labels,
            zeroline=False,
            showgrid=False,
        )
        note = "A good model lifts the right-hand group and lowers the left."
    y = prediction_axis(model, model.target.prediction_name, animation.limits)
    return Chart(figure(traces, x, y), note + animation.sample_note, "Predicted against actual")


def _surface(animation: Animation) -> Chart:
    run, (x, y), model = animation.run, animation.axes, animation.run.model
    (x_centres, across), (y_centres, up) = x.cells(animation.cells), y.cells(animation.cells)
    low, high = (0, 1) if model.positive else window(run.data.y)
    solid = [[0, OTHER_CLASS], [0.5, "#b9bec7"], [1, FIT]]
    surface = {
        "type": "heatmap",
        "x": x.place(x_centres),
        "y": y.place(y_centres),
        "z": replace(animation.surface(across, up).view(), across=len(across)),
        "zmin": low,
        "zmax": high,
        "zsmooth": False if len(x.marks) or len(y.marks) else "fast",
        "colorscale": [
            [0, tint(OTHER_CLASS, 0.6)],
            [0.5, tint(OTHER_CLASS, 0)],
            [0.5, tint(FIT, 0)],
            [1, tint(FIT, 0.6)],
        ],
        "showscale": False,
        "hovertemplate": f"Predicted %{{z:{'.0%' if model.positive else '.4~g'}}}<extra></extra>",
    }
    bar = {
        "thickness": 9,
        "outlinewidth": 0,
        "xpad": 4,
        "ypad": 0,
        "tickformat": ".0%" if model.positive else "",
    }
    colours = {
        "color": run.data.actual[animation.rows],
        "colorscale": solid,
        "cmin": low,
        "cmax": high,
        "colorbar": bar,
    }
    places = (
        along.place(values[animation.rows], spread=True)
        for along, values in zip(animation.axes, run.data.x, strict=True)
    )
    marker = colours | {"line": {"color": "paper", "width": 0.7}}
    traces = [
        surface,
        dots(
            next(places),
            next(places),
            DATA,
            "",
            dot_size(len(animation.rows)) + 1,
            1,
            marker=marker,
            hoverinfo="skip",
        ),
    ]
    if run.truth and model.positive and set(model.features) == set(run.table.columns[:-1]):
        traces.append(_true_boundary(animation))
    what = f"blue is “{model.positive}”" if model.positive else f"blue is a high {model.target.name}"
    chart = figure(
        traces,
        x.layout() | {"showgrid": False},
        y.layout() | {"showgrid": False},
        110 if len(y.marks) else 66,
    )
    chart["layout"]["margin"]["r"] = 60
    return Chart(chart, f"Shading is the model, dots are the data: {what}.{animation.sample_note}", "Surface")


def _true_boundary(animation: Animation) -> Trace:
    assert animation.run.truth
    x, y = (along.cells(90)[0] for along in animation.axes)
    grid = pd.DataFrame(
        dict(zip(animation.run.model.features, (part.ravel() for part in np.meshgrid(x, y)), strict=True))
    )
    return {
        "type": "contour",
        "x": x,
        "y": y,
        "z": np.asarray(animation.run.truth(grid)).reshape(len(y), len(x)),
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": INK, "width": 1.2, "dash": "dash"},
        "name": "Truth",
        "hoverinfo": "skip",
    }
