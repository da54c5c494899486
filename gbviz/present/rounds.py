"""Charts of a whole run, with the round along x."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gbviz.analysis.comparison import common_errors, share_a_loss
from gbviz.analysis.effects import leading_terms
from gbviz.analysis.history import Winner, winners
from gbviz.analysis.run import Run
from gbviz.boosting.problem import Term
from gbviz.modelling.model import Model
from gbviz.present.panels import Chart, Panel, Readings, Table
from gbviz.present.theme import (
    DATA,
    FIT,
    HELD_OUT,
    LEARNER,
    Figure,
    Trace,
    axis,
    bands,
    dots,
    figure,
    line,
    term_colour,
    tint,
)
from gbviz.present.ticks import names_axis, round_numbers, scale, tick_labels
from gbviz.present.words import count, number

LANES = 8
PAIR_LANES = 2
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
    if len(run.model.inputs) == 1:
        return _moves_panel(run)
    found, chosen = winners(run.model)
    readings = Readings(len(chosen), {"Winner": ["", *(found[k].name for k in chosen)]})
    # An input that never wins has a lane too, if there is room.
    won = {winner.term for winner in found}
    found += [Winner(one.name, (j,), []) for j, one in enumerate(run.model.inputs) if (j,) not in won]
    pairs = [term for term in leading_terms(run.model) if len(term) > 1][:PAIR_LANES]  # which join late
    note = "Who won each round. The stronger a stripe, the more wins."
    lanes, more = (
        _lanes(found, np.array(chosen, int), pairs, most, run.planned_rounds)
        for most in (LANES, LANES_ENLARGED)
    )
    return Panel("The contest, by round", [Chart(lanes, note, enlarged=more, readings=readings)])


def _lanes(entrants: list[Winner], chosen: np.ndarray, pairs: list[Term], most: int, planned: int) -> Figure:
    # Early rounds matter most, so they count for more in deciding who gets a lane.
    merit = np.bincount(chosen, 1 / np.arange(1, len(chosen) + 1), len(entrants))
    order = np.argsort(-merit, kind="stable").tolist()
    room = most if len(order) <= most else most - 1
    leading_pairs = [k for k in order if entrants[k].term in pairs][:PAIR_LANES]
    kept = {*leading_pairs, *[k for k in order if k not in leading_pairs][: room - len(leading_pairs)]}
    shown = [k for k in order if k in kept]
    names, colours = [entrants[k].name for k in shown], [term_colour(entrants[k].term) for k in shown]
    lane = np.full(len(order), len(shown))
    lane[shown] = np.arange(len(shown))
    if len(shown) < len(order):
        names, colours = [*names, count(len(order) - len(shown), "other")], [*colours, DATA]

    edges = np.unique(np.rint(np.linspace(0, 1, STRIPES + 1) ** 2 * max(len(chosen), 1)))
    tally = np.zeros((len(names), len(edges) - 1))
    np.add.at(tally, (lane[chosen], np.searchsorted(edges, np.arange(len(chosen)), "right") - 1), 1)
    # One heatmap serves all lanes: each owns a band of the colour scale, from faint to full.
    shades = np.arange(len(names))[:, None] + 0.01 + 0.98 * tally / np.diff(edges)
    heatmap = {
        "type": "heatmap",
        "x": place(edges + 0.5),
        "y": list(range(len(names))),
        "z": np.where(tally > 0, shades, np.nan),
        **bands(colours, 0.35, 1),
        "showscale": False,
    }
    return _over_rounds([heatmap], planned, names_axis(names))


def _moves_panel(run: Run) -> Panel:
    """With one feature there is no contest to show."""
    moves = np.array([move.largest for move in run.moves])
    y, how = _fitting_axis("Change", [moves if len(moves) else np.ones(1)])
    rounds = place(np.arange(1, len(moves) + 1))
    traces = [line(rounds, moves, LEARNER, width=1.6), dots(rounds[:30], moves[:30], LEARNER, opacity=1)]
    values = {"Largest change": np.append(0, moves), "Step": np.array([0, *run.model.ensemble.steps])}
    note = f"The most that each round moved a prediction{how}."
    chart = Chart(_over_rounds(traces, run.planned_rounds, y), note, readings=Readings(len(moves), values))
    return Panel("The step, by round", [chart])


def error_panel(model: Model, every: int = 100, testing: bool = False, planned: int = 0) -> Panel:
    """With `testing`, the held-out errors are on their way. The axis has room for `planned` rounds."""
    train, held_out = np.array(model.ensemble.errors), np.array(model.validation_errors)
    rounds = np.arange(len(train))
    marked = np.union1d(rounds[::every], rounds[-1:])
    traces = [
        line(place(rounds), train, FIT, width=1.3),
        dots(place(marked), train[marked], FIT, "Training", 7 if len(marked) < 60 else 4, 1),
    ]
    values, (y, how) = (
        {"Training": train},
        _fitting_axis("", [train, held_out], min(held_out, default=0) / 1000),
    )
    note = f"A dot every {count(every, 'round')}."
    if len(held_out):
        best, values["Held out"] = model.best_round, held_out
        marked = np.union1d(marked, [best])
        star = dots(
            place([best]), [held_out[best]], HELD_OUT, f"Best: {best:,}", 13, 1, marker={"symbol": "star"}
        )
        traces += [line(place(rounds), held_out, HELD_OUT, "Held out", 2), star]
    if len(spreads := np.array(model.validation_spreads)):
        values["± standard error"], note = spreads, "The band is the folds' standard error."
        ends = np.maximum(held_out - spreads, held_out / 100), held_out + spreads
        low, high = (line(place(rounds), end, HELD_OUT, width=0) for end in ends)
        traces = [low, high | {"fill": "tonexty", "fillcolor": tint(HELD_OUT, 0.18)}, *traces]
    if testing:
        note = "Testing on held-out rows…"
    if model.stopped:
        note = f"Stopped, as {model.stopped}."
    measure, readings = model.family.error_name, Readings(model.last_round, values, marked.tolist())
    chart = Chart(
        _over_rounds(traces, max(model.last_round, planned), y),
        f"{measure}{how}. {note}",
        "Chart",
        readings=readings,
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
    if not share_a_loss(runs):
        note = "The losses differ, so this one measure serves for all runs."
    ends = [run.model.last_round for run in runs]
    # The held-out curves decide between the runs, so training errors that plunge may not squash them.
    lowest = min((held_out.min() for _, held_out in curves if len(held_out)), default=0)
    y, how = _fitting_axis("", list(values.values()), lowest / 3)
    readings = Readings(max(ends), values, sorted({*range(0, max(ends), every), *ends}))
    chart = Chart(_over_rounds(traces, max(ends), y), f"{measure}{how}. {note}", "Chart", readings=readings)
    return Panel("Error, by round", [chart, _listed(readings, f"{measure}. {note}")], wide=True)


def _listed(readings: Readings, note: str) -> Chart:
    rows = [
        [f"{m:,}", *(number(errors[m], 6) if m < len(errors) else "" for errors in readings.values.values())]
        for m in readings.marked
    ]
    return Chart(Table(["Round", *readings.values], rows, readings.marked), note, "Values")


def _fitting_axis(title: str, curves: list[np.ndarray], floor: float = 0) -> tuple[dict[str, Any], str]:
    """The axis, and words to add if it is a log scale. A curve that runs away leaves the chart."""
    drawn = [values for values in curves if len(values)]
    top = float(min(max(values.max() for values in drawn), 4 * max(values[:10].max() for values in drawn)))
    bottom = float(max(min(values.min() for values in drawn), top / 1e9, floor))
    if top <= LOG_SCALE_FROM * bottom:
        ticks = round_numbers(bottom, top)
        return axis(title, (bottom, top), zeroline=False, **scale(ticks, tick_labels(ticks))), ""
    low, high = np.log10([bottom, top])
    decades = np.arange(low // 1, high, 1 + (high - low) // 5)
    ticks = [float(f"{k}e{power:.0f}") for k in ([1, 5, 2] if high - low < 2 else [1]) for power in decades]
    labels = scale(ticks, tick_labels(ticks))
    return axis(title, (low, high), type="log", **labels), ", on a log scale"
