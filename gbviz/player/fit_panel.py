"""The panel that shows the model against the data."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gbviz.player.film import Film
from gbviz.present.axes import jitter, prediction_axis, window
from gbviz.present.theme import (
    DATA,
    FIT,
    HELD_OUT,
    INK,
    OTHER_CLASS,
    Chart,
    Panel,
    Trace,
    axis,
    dot_size,
    dots,
    figure,
    guide,
    literal,
    tint,
)
from gbviz.present.words import count

HOLLOW = {"symbol": "circle-open", "line": {"width": 1.4}}


def fit_panel(film: Film, title: str = "The fit", switchable: bool = True) -> Panel:
    features = len(film.axes)
    charts = [_surface(film)] if features == 2 else []
    charts += [_against_actual(film)] if features > 1 else []
    if switchable or features == 1:
        charts += [_along_feature(film, j) for j in range(features)]
    return Panel(title, charts if switchable else charts[:1])


def _rows(film: Film, x: Any, y: Any, colour: str, name: str) -> list[Trace]:
    """Training rows as dots and held-out rows as rings."""
    n, size = len(film.train), dot_size(len(film.rows))
    traces = [dots(x[:n], y[:n], colour, name, size, 0.6)]
    if len(film.held):
        traces.append(dots(x[n:], y[n:], HELD_OUT, "Held out", size, 0.85, marker=HOLLOW))
    return traces


def _along_feature(film: Film, j: int) -> Chart:
    run, x, model = film.run, film.axes[j], film.run.model
    values, actual = run.data.x[j, film.rows], run.data.actual[film.rows]
    if model.positive is not None:
        actual = actual + 0.025 * jitter(len(actual))
    placed = x.place(values, spread=True)
    traces = _rows(film, placed, actual, DATA, "Data")
    for trace, own in zip(traces, np.split(values, [len(film.train)]), strict=False):
        trace |= {"hoverinfo": "skip"} if model.positive else x.hover(own)
    if (truth := run.true_curve(j, x.curve) if j in film.curved else None) is not None:
        traces.append(guide(x.curve, truth, "Truth"))
    note = "Each round bends the line a little closer to the data."
    if j in film.curved:
        curve = film.curve(j)
        traces += x.function(curve.view(lag=1), FIT, "Round before", 2, opacity=0.3)
        traces += x.function(curve.view(), FIT, "Model F")
        note = "The model along this feature, averaged over the others." if len(film.axes) > 1 else note
    else:
        traces.append(dots(placed, film.predictions.view(), FIT, "Model F", dot_size(len(values))))
        note = "The model's prediction for each row."
    y = prediction_axis(
        model, model.target.prediction_name if model.positive else model.target.name, film.limits
    )
    traces += x.knot_marks(y["range"][0] + 0.015 * np.ptp(y["range"]))
    off = (
        (values < x.limits[0]) | (values > x.limits[1]) | (actual < y["range"][0]) | (actual > y["range"][1])
    ).sum()
    note += f" {count(int(off), 'row')} off the chart." * bool(off)
    return Chart(figure(traces, x.layout(), y), note + film.sample_note, x.feature.name, j)


def _against_actual(film: Film) -> Chart:
    model, actual = film.run.model, film.run.data.actual[film.rows]
    predicted = film.predictions.view()
    if model.positive is None:
        traces = [
            guide(list(film.limits), list(film.limits), "Perfect"),
            *_rows(film, actual, predicted, FIT, "Training"),
        ]
        x = axis(f"Actual {model.target.name}", window(film.run.data.y), zeroline=False)
        note = "The closer to the dashed line, the better the prediction."
    else:
        traces = _rows(film, actual + 0.35 * jitter(len(actual)), predicted, FIT, "Training")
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
    y = prediction_axis(model, model.target.prediction_name, film.limits)
    return Chart(figure(traces, x, y), note + film.sample_note, "Predicted against actual")


def _surface(film: Film) -> Chart:
    run, (x, y), model = film.run, film.axes, film.run.model
    (x_centres, across), (y_centres, up) = x.cells(film.cells), y.cells(film.cells)
    low, high = (0, 1) if model.positive else window(run.data.y)
    solid = [[0, OTHER_CLASS], [0.5, "#b9bec7"], [1, FIT]]
    surface = {
        "type": "heatmap",
        "x": x.place(x_centres),
        "y": y.place(y_centres),
        "z": replace(film.surface(across, up).view(), across=len(across)),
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
        "color": run.data.actual[film.rows],
        "colorscale": solid,
        "cmin": low,
        "cmax": high,
        "colorbar": bar,
    }
    places = (
        along.place(values[film.rows], spread=True)
        for along, values in zip(film.axes, run.data.x, strict=True)
    )
    marker = colours | {"line": {"color": "paper", "width": 0.7}}
    traces = [
        surface,
        dots(
            next(places),
            next(places),
            DATA,
            "",
            dot_size(len(film.rows)) + 1,
            1,
            marker=marker,
            hoverinfo="skip",
        ),
    ]
    if run.truth and model.positive and set(model.features) == set(run.table.columns[:-1]):
        traces.append(_true_boundary(film))
    what = f"blue is “{model.positive}”" if model.positive else f"blue is a high {model.target.name}"
    chart = figure(
        traces,
        x.layout() | {"showgrid": False},
        y.layout(room=60) | {"showgrid": False},
        110 if len(y.marks) else 66,
    )
    chart["layout"]["margin"]["r"] = 60
    return Chart(chart, f"Shading is the model, dots are the data: {what}.{film.sample_note}", "Surface")


def _true_boundary(film: Film) -> Trace:
    assert film.run.truth
    x, y = (along.cells(90)[0] for along in film.axes)
    grid = pd.DataFrame(
        dict(zip(film.run.model.features, (part.ravel() for part in np.meshgrid(x, y)), strict=True))
    )
    return {
        "type": "contour",
        "x": x,
        "y": y,
        "z": np.asarray(film.run.truth(grid)).reshape(len(y), len(x)),
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": INK, "width": 1.2, "dash": "dash"},
        "name": "Truth",
        "hoverinfo": "skip",
    }
