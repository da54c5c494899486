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
    Panel,
    Trace,
    axis,
    dots,
    feature_colour,
    figure,
    line,
    literal,
    panel,
    tint,
)
from gbviz.present.words import count, number

STRIPS = 10  # features with a strip of their own
COLUMNS = 200  # more than there are pixels would show false stripes
LOG_SCALE_FROM = 8  # when the error falls by this factor, a linear axis flattens the late rounds
RUN_LETTERS = "ABC"
ROUND_HOVER = "Round %{x}: %{y:.4~g}<extra></extra>"


def round_axis(last: int) -> dict[str, Any]:
    air = max(0.015 * last, 0.5)
    return axis(
        "Round",
        ticks="",
        range=[-air, last + air],
        zeroline=False,
        tickformat=",d",
        dtick=1 if last < 8 else None,
    )


def choices_panel(model: Model) -> Panel:
    chosen = np.array([weak.feature for weak in model.learners], int)
    wins = np.bincount(chosen, minlength=len(model.columns))
    # Early rounds matter most, so they count for more in deciding which features get a strip.
    merit = np.bincount(chosen, 1 / np.arange(1, len(chosen) + 1), len(wins))
    shown = np.argsort(-merit, kind="stable")[: STRIPS if len(wins) <= STRIPS else STRIPS - 1]
    names, colours = [model.columns[j].name for j in shown], [feature_colour(j) for j in shown]
    strip = np.full(len(wins), len(shown))
    strip[shown] = np.arange(len(shown))
    if len(shown) < len(wins):
        names, colours = [*names, count(len(wins) - len(shown), "other")], [*colours, DATA]

    width = max(-(-len(chosen) // COLUMNS), 1)
    edges = np.append(np.arange(0, max(len(chosen), 1), width), max(len(chosen), 1))
    tally = np.zeros((len(names), len(edges) - 1))
    np.add.at(tally, (strip[chosen], np.arange(len(chosen)) // width), 1)
    # One heatmap serves all strips: each owns a band of the colour scale, from faint to full.
    bands = np.arange(len(names))[:, None] + 0.01 + 0.98 * tally / np.diff(edges)
    heatmap = {
        "type": "heatmap",
        "x": edges + 0.5,
        "y": list(range(len(names))),
        "z": np.where(tally > 0, bands, np.nan),
        "customdata": tally,
        "zmin": 0,
        "zmax": len(names),
        "colorscale": [
            [(k + end) / len(names), tint(colour, 0.42 + 0.58 * end)]
            for k, colour in enumerate(colours)
            for end in (0, 1)
        ],
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": "Round %{x:.0f}<extra></extra>"
        if width == 1
        else f"Won %{{customdata}} of the {width} rounds around %{{x:.0f}}<extra></extra>",
    }
    air = max(3 - len(names), 0) / 2
    y = axis(
        range=[len(names) - 0.5 + air, -0.5 - air],
        tickvals=list(range(len(names))),
        ticktext=[literal(name, 22) for name in names],
        showgrid=False,
        ticks="",
        zeroline=False,
        fixedrange=True,
    )
    left = 16 + round(6.2 * min(max(len(name.encode("gb18030")) for name in names), 22))
    note = "With one feature, it wins every round." if len(wins) == 1 else "Click to jump to a round."
    if len(wins) > 1 and width > 1:
        note = f"Each stripe is {width} rounds: the stronger, the more wins. Click to jump."
    return panel(
        "Chosen feature per round", figure([heatmap], round_axis(len(chosen)), y, left), note, cursor=True
    )


def error_panel(model: Model, every: int = 100, cursor: bool = True) -> Panel:
    train, held_out = np.array(model.train_errors), np.array(model.validation_errors)
    rounds = np.arange(len(train))
    marked = np.union1d(rounds[::every], rounds[-1:])
    traces = [
        line(rounds, train, FIT, width=1.3, hovertemplate=ROUND_HOVER),
        dots(
            marked,
            train[marked],
            FIT,
            f"Training, every {every:,}",
            7 if len(marked) < 60 else 4,
            1,
            hovertemplate=ROUND_HOVER,
        ),
    ]
    if len(held_out):
        best = model.best_round
        traces += [
            line(rounds, held_out[: len(train)], HELD_OUT, "Held out", 2, hovertemplate=ROUND_HOVER),
            dots(
                [best],
                [held_out[best]],
                HELD_OUT,
                f"Best: round {best:,}",
                13,
                1,
                marker={"symbol": "star"},
                hovertemplate=ROUND_HOVER,
            ),
        ]
    y, measure = _error_axis(model.loss.error_name, [train, held_out])
    note = f"Stopped, as {model.stopped}." if model.stopped else "Lower is better."
    last = model.last_round if cursor or model.stopped else model.settings.rounds
    return panel("Training error", figure(traces, round_axis(last), y), f"{measure} {note}", cursor=cursor)


def compared_errors_panel(runs: Sequence[Run]) -> Panel:
    name, curves = common_errors(runs)
    traces: list[Trace] = []
    dashes = ["dot", "dash", "solid"][-len(runs) :]
    for letter, dash, pair in zip(RUN_LETTERS, dashes, curves, strict=False):
        for errors, colour, rows in zip(pair, (FIT, HELD_OUT), ("training", "held out"), strict=True):
            if len(errors):
                traces.append(
                    line(
                        np.arange(len(errors)),
                        errors,
                        colour,
                        f"{letter} {rows}",
                        2.2,
                        dash,
                        hovertemplate=ROUND_HOVER,
                    )
                )
    note = "Lower is better."
    if len({run.model.loss for run in runs}) > 1:
        note = "The losses differ, so this one measure serves for all runs."
    x = round_axis(max(run.model.last_round for run in runs))
    y, measure = _error_axis(name, [errors for pair in curves for errors in pair])
    return panel("Error", figure(traces, x, y), f"{measure} {note}", cursor=True, wide=True)


def _error_axis(name: str, curves: list[np.ndarray]) -> tuple[dict[str, Any], str]:
    """The axis, and what it measures. An error that runs away leaves by the top."""
    drawn = [errors for errors in curves if len(errors)]
    top = float(min(max(errors.max() for errors in drawn), 4 * max(errors[0] for errors in drawn)))
    bottom = float(max(min(errors.min() for errors in drawn), top / 1e9))
    if top <= LOG_SCALE_FROM * bottom:
        return axis("Error", (bottom, top), zeroline=False), f"{name}."
    limits = np.log10([bottom, top])
    decades = np.arange(limits[0] // 1, limits[1], 1 + np.ptp(limits) // 5)
    ticks = np.outer(10**decades, [1, 2, 5] if np.ptp(limits) < 2 else [1]).ravel().tolist()
    labels = {
        "tickvals": ticks,
        "ticktext": list(map(_tick_label, ticks)),
    }
    return axis("Error", (limits[0], limits[1]), type="log", **labels), f"{name}, on a log scale."


def _tick_label(tick: float) -> str:
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"), (1, "")):
        if size <= tick < 1000 * size:
            return number(tick / size) + letter
    return number(tick) if 1e-3 <= tick < 1 else f"{tick:.0e}"
