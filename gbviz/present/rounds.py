"""Charts of a whole run, with the round along x."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gbviz.analysis.comparison import common_errors
from gbviz.analysis.run import Run
from gbviz.modelling.model import Model
from gbviz.present.theme import (
    DATA,
    FIT,
    HELD_OUT,
    LEARNER,
    Chart,
    Figure,
    Panel,
    Readings,
    Table,
    Trace,
    axis,
    dots,
    feature_colour,
    figure,
    line,
    literal,
    tint,
)
from gbviz.present.ticks import round_numbers, scale
from gbviz.present.words import compact, count, number

LANES = 8
LANES_ENLARGED = 24
STRIPES = 160  # more than there are pixels would show false stripes
LOG_SCALE_FROM = 8  # when the values differ by this factor, a linear axis flattens the late rounds
RUN_LETTERS = "ABC"


def round_axis(last: int, title: str = "Round") -> dict[str, Any]:
    """For `place(rounds)`. Like the slider, it gives room to the early rounds, where most happens."""
    landmarks = [10_000, 1000, 100, 10, 5000, 500, 50, 2500, 250, 25]
    rounds = [0, last, *landmarks, 1, 5, 2, *(int(m) for m in round_numbers(0, last))]
    rounds = [m for m in dict.fromkeys(rounds) if m <= last]
    end = max(last + 0.5, 1) ** 0.5
    limits = [-0.015 * end, 1.015 * end]
    ticks = scale(place(rounds), [f"{m:,}" for m in rounds], plain=False)
    return axis(title, range=limits, zeroline=False, **ticks)


def place(rounds: Any) -> np.ndarray:
    return np.sqrt(rounds)


def _over_rounds(traces: list[Trace], last: int, y: dict[str, Any]) -> Figure:
    """The player reads these out by round, in place of Plotly's hover."""
    chart = figure(traces, round_axis(last, ""), y, hovermode=False)
    chart["layout"]["margin"]["r"] = 20
    return chart


def choices_panel(run: Run) -> Panel:
    model = run.model
    if len(model.columns) == 1:
        return _moves_panel(run)
    chosen = np.array([weak.feature for weak in model.learners], int)
    readings = Readings(len(chosen), {"Winner": ["", *(model.features[j] for j in chosen)]})
    note = "Who won each round. The stronger a stripe, the more wins."
    chart = Chart(_lanes(model, chosen, LANES), note, readings=readings)
    chart.enlarged = _lanes(model, chosen, LANES_ENLARGED)
    return Panel("The contest, by round", [chart])


def _lanes(model: Model, chosen: np.ndarray, most: int) -> Figure:
    # Early rounds matter most, so they count for more in deciding who gets a lane.
    merit = np.bincount(chosen, 1 / np.arange(1, len(chosen) + 1), len(model.columns))
    shown = np.argsort(-merit, kind="stable")[: most if len(merit) <= most else most - 1]
    names, colours = [model.columns[j].name for j in shown], [feature_colour(j) for j in shown]
    lane = np.full(len(merit), len(shown))
    lane[shown] = np.arange(len(shown))
    if len(shown) < len(merit):
        names, colours = [*names, count(len(merit) - len(shown), "other")], [*colours, DATA]

    edges = np.unique(np.rint(np.linspace(0, 1, STRIPES + 1) ** 2 * max(len(chosen), 1)))
    tally = np.zeros((len(names), len(edges) - 1))
    np.add.at(tally, (lane[chosen], np.searchsorted(edges, np.arange(len(chosen)), "right") - 1), 1)
    # One heatmap serves all lanes: each owns a band of the colour scale, from faint to full.
    bands = np.arange(len(names))[:, None] + 0.01 + 0.98 * tally / np.diff(edges)
    heatmap = {
        "type": "heatmap",
        "x": place(edges + 0.5),
        "y": list(range(len(names))),
        "z": np.where(tally > 0, bands, np.nan),
        "zmin": 0,
        "zmax": len(names),
        "colorscale": [
            [(k + end) / len(names), tint(colour, 0.35 + 0.65 * end)]
            for k, colour in enumerate(colours)
            for end in (0, 1)
        ],
        "showscale": False,
    }
    y = axis(
        range=[len(names) - 0.5, -0.5],
        tickvals=list(range(len(names))),
        ticktext=[literal(name) for name in names],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    return _over_rounds([heatmap], len(chosen), y)


def _moves_panel(run: Run) -> Panel:
    """With one feature there is no contest to show."""
    moves = np.array(run.largest_changes)
    y, how = _fitting_axis("Change", [moves if len(moves) else np.ones(1)])
    rounds = place(np.arange(1, len(moves) + 1))
    traces = [line(rounds, moves, LEARNER, width=1.6), dots(rounds[:30], moves[:30], LEARNER, opacity=1)]
    values = {"Largest change": np.append(0, moves), "Step": np.array([0, *run.model.steps])}
    note = f"The most that each round moved a prediction{how}."
    chart = Chart(_over_rounds(traces, len(moves), y), note, readings=Readings(len(moves), values))
    return Panel("The step, by round", [chart])


def error_panel(model: Model, every: int = 100) -> Panel:
    train, held_out = np.array(model.train_errors), np.array(model.validation_errors)
    rounds = np.arange(len(train))
    marked = np.union1d(rounds[::every], rounds[-1:])
    size = 7 if len(marked) < 60 else 4
    traces = [
        line(place(rounds), train, FIT, width=1.3),
        dots(place(marked), train[marked], FIT, "Training", size, 1),
    ]
    values = {"Training": train}
    if len(held_out):
        best, values["Held out"] = model.best_round, held_out[: len(train)]
        marked = np.union1d(marked, [best])
        traces += [
            line(place(rounds), values["Held out"], HELD_OUT, "Held out", 2),
            dots(
                place([best]), [held_out[best]], HELD_OUT, f"Best: {best:,}", 13, 1, marker={"symbol": "star"}
            ),
        ]
    y, how = _fitting_axis("", [train, held_out])
    measure = model.family.error_name
    note = f"Stopped, as {model.stopped}." if model.stopped else f"A dot every {every:,} rounds."
    readings = Readings(model.last_round, values, marked.tolist())
    chart = Chart(
        _over_rounds(traces, model.last_round, y), f"{measure}{how}. {note}", "Chart", readings=readings
    )
    return Panel("Error, by round", [chart, _listed(readings, f"{measure}. Click a round to go there.")])


def compared_errors_panel(runs: Sequence[Run], every: int = 100) -> Panel:
    measure, curves = common_errors(runs)
    traces, values = [], {}
    dashes = ["dot", "dash", "solid"][-len(runs) :]
    for letter, dash, pair in zip(RUN_LETTERS, dashes, curves, strict=False):
        for errors, colour, rows in zip(pair, (FIT, HELD_OUT), ("training", "held out"), strict=True):
            if len(errors):
                values[f"{letter} {rows}"] = errors
                traces.append(
                    line(place(np.arange(len(errors))), errors, colour, f"{letter} {rows}", 2.2, dash)
                )
    note = "Lower is better."
    if len({run.model.family for run in runs}) > 1:
        note = "The losses differ, so this one measure serves for all runs."
    ends = [run.model.last_round for run in runs]
    y, how = _fitting_axis("", list(values.values()))
    readings = Readings(max(ends), values, sorted({*range(0, max(ends), every), *ends}))
    chart = Chart(_over_rounds(traces, max(ends), y), f"{measure}{how}. {note}", "Chart", readings=readings)
    return Panel("Error, by round", [chart, _listed(readings, f"{measure}. {note}")], wide=True)


def _listed(readings: Readings, note: str) -> Chart:
    rows = [
        [f"{m:,}", *(number(errors[m], 6) if m < len(errors) else "" for errors in readings.values.values())]
        for m in readings.marked
    ]
    return Chart(Table(["Round", *readings.values], rows, readings.marked), note, "Values")


def _fitting_axis(title: str, curves: list[np.ndarray]) -> tuple[dict[str, Any], str]:
    """The axis, and words to add if it is a log scale. A curve that runs away leaves by the top."""
    drawn = [values for values in curves if len(values)]
    top = float(min(max(values.max() for values in drawn), 4 * max(values[:10].max() for values in drawn)))
    bottom = float(max(min(values.min() for values in drawn), top / 1e9))
    if top <= LOG_SCALE_FROM * bottom:
        ticks = round_numbers(bottom, top)
        return axis(title, (bottom, top), zeroline=False, **scale(ticks, [compact(t) for t in ticks])), ""
    low, high = np.log10([bottom, top])
    decades = np.arange(low // 1, high, 1 + (high - low) // 5)
    ticks = np.outer([1, 5, 2] if high - low < 2 else [1], 10**decades).ravel().tolist()
    labels = scale(ticks, [compact(tick) for tick in ticks])
    return axis(title, (low, high), type="log", **labels), ", on a log scale"
