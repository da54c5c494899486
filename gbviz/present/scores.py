"""Charts that judge a round's predictions."""

import numpy as np
import pandas as pd

from gbviz.analysis import measures
from gbviz.analysis.assessment import Assessment
from gbviz.modelling.inputs import DAY
from gbviz.present.axes import FeatureAxis
from gbviz.present.panels import Panel, panel
from gbviz.present.ranges import union, window
from gbviz.present.theme import (
    DATA,
    FIT,
    HELD_OUT,
    RESIDUAL,
    Trace,
    axis,
    dot_size,
    dots,
    figure,
    guide,
    line,
)
from gbviz.present.words import count, listed, percent

MOST_DOTS = 2000
MOST_STEPS = 200
LEAST_IN_A_GROUP = 5
LASTING = 0.98  # of the tested stretch, which allows for a day closed at either end
SHARE = {"tickformat": ".3~%", "hoverformat": ".1%", "zeroline": False}


def _colour(result: Assessment) -> str:
    return HELD_OUT if result.is_tested else FIT


def agreement_panel(result: Assessment) -> Panel:
    actual, predicted = result.actual[0], result.predicted[0]
    shown = np.random.default_rng(0).permutation(len(actual))[:MOST_DOTS]
    limits = union(window(actual), window(predicted))
    traces = [
        guide(list(limits), list(limits)),
        dots(actual[shown], predicted[shown], _colour(result), size=dot_size(len(shown))),
    ]
    chart = figure(traces, axis(f"Actual {result.model.target.name}", limits), axis("Predicted", limits))
    sampled = f" {MOST_DOTS:,} rows are drawn." if len(actual) > MOST_DOTS else ""
    far = int(np.sum((actual < limits[0]) | (actual > limits[1])))
    off = f" The axes leave out {count(far, 'far row')}." if far else ""
    return panel(
        "Predicted against actual", chart, f"On the dashed line, the prediction is exact.{sampled}{off}"
    )


def _by_prediction(result: Assessment, outcome: np.ndarray) -> measures.Groups:
    predicted = result.predicted[result.model.focus]
    labels = measures.equal_groups(predicted, int(np.clip(len(predicted) // 20, 2, 10)))
    return measures.grouped(labels, predicted, outcome, result.weights, LEAST_IN_A_GROUP)


def _group_marks(result: Assessment, groups: measures.Groups) -> list[Trace]:
    sizes = (5 + 8 * (groups.rows / groups.rows.max(initial=1)) ** 0.5).tolist()
    hover: Trace = {
        "customdata": groups.rows,
        "hovertemplate": "%{customdata} rows: %{x}, %{y}<extra></extra>",
    }
    return [
        line(groups.x, groups.y, _colour(result), width=1.5, hoverinfo="skip"),
        dots(groups.x, groups.y, _colour(result), opacity=0.95, marker={"size": sizes}, **hover),
    ]


def grouped_agreement_panel(result: Assessment) -> Panel:
    groups = _by_prediction(result, result.actual[0])
    limits = window(np.concatenate([groups.x, groups.y]))
    traces = [guide(list(limits), list(limits)), *_group_marks(result, groups)]
    chart = figure(traces, axis("Average prediction", limits), axis("Actual average", limits))
    return panel(
        "Predicted against actual", chart, "Each dot is a group of rows. On the dashed line, it is exact."
    )


def coverage_panel(result: Assessment, aim: float) -> Panel:
    groups = _by_prediction(result, result.actual[0] <= result.predicted[0])
    limits = window(groups.x)
    traces = [guide(list(limits), [aim, aim]), *_group_marks(result, groups)]
    chart = figure(traces, axis("Prediction", limits), axis("Rows at or under it", (0, 1), **SHARE))
    return panel(
        "Coverage, from low predictions to high",
        chart,
        "Each dot is a group of rows. The dashed line is the aim.",
    )


def calibration_panel(result: Assessment) -> Panel:
    chances, outcome = result.predicted[result.model.focus], result.actual[result.model.focus]
    bins = int(np.clip(len(chances) // 40, 3, 10))
    labels = np.minimum(bins * chances / (chances.max() or 1), bins - 1).astype(int)
    groups = measures.grouped(labels, chances, outcome, result.weights, LEAST_IN_A_GROUP)
    top = float(max(groups.x.max(initial=0), groups.y.max(initial=0))) or 1
    traces = [guide([0, top], [0, top]), *_group_marks(result, groups)]
    chart = figure(
        traces, axis("Predicted chance", (0, top), **SHARE), axis("How often it was so", (0, top), **SHARE)
    )
    note = f"On the dashed line, chances of “{result.model.positive}” come true as often as they say."
    return panel("Can the chances be trusted?", chart, note)


def _gains(result: Assessment, shares: np.ndarray) -> np.ndarray:
    focus = result.model.focus
    return measures.gains(result.actual[focus], result.predicted[focus], result.weights, shares)


def found_in_top(result: Assessment, share: float) -> float:
    return float(_gains(result, np.array([share]))[0])


def gains_panel(result: Assessment) -> Panel:
    shares, found = np.linspace(0, 1, 101), found_in_top(result, 0.1)
    hover = "The top %{x} hold %{y}<extra></extra>"
    traces = [
        guide([0, 1], [0, 1], "At random"),
        line(shares, _gains(result, shares), _colour(result), "By the model", hovertemplate=hover),
        dots([0.1], [found], _colour(result), size=11, opacity=1, hovertemplate=hover),
    ]
    chart = figure(
        traces,
        axis("Rows taken, highest chance first", (0, 1), **SHARE),
        axis("Share found", (0, 1), **SHARE),
    )
    return panel(
        "Gains", chart, f"The top 10% hold {percent(found)} of the rows that are “{result.model.positive}”."
    )


def _lasting(stamps: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Which rows are of a series that lasts throughout, or all if none does.

    A small shop that opens would pull the average down, though nothing had fallen.
    """
    own = pd.Series(stamps).groupby(members)
    kept = (own.transform("max") - own.transform("min")).to_numpy() >= LASTING * np.ptp(stamps)
    return kept if kept.any() else ~kept


def forecasts_panel(result: Assessment) -> Panel:
    """The tested stretch of a series. Several series are averaged."""
    series = result.data.series
    assert series
    stamps, members = result.data.encoded[series.date, result.rows], result.data.members[result.rows]
    kept = _lasting(stamps, members)
    stamps, left_out = stamps[kept], result.data.members.max() + 1 - len(np.unique(members[kept]))
    along, steps = (
        FeatureAxis(result.data.features[series.date], stamps),
        np.unique(stamps, return_inverse=True)[1],
    )
    if steps.max() > MOST_STEPS:  # by whole days or weeks, so that those cycles do not blot the chart
        spans = (DAY * days for days in (1, 7, 28, 364) if np.ptp(stamps) / (DAY * days) <= MOST_STEPS)
        steps = ((stamps - stamps.min()) // next(spans, np.ptp(stamps) / MOST_STEPS)).astype(int)
    curves = [("Actual", DATA, result.actual[0]), ("Forecast", HELD_OUT, result.predicted[0])]
    if result.last_year is not None:
        curves.insert(1, ("A year before", RESIDUAL, result.last_year))
    traces, heights, least = [], [], int(0.9 * np.median(np.unique(steps, return_counts=True)[1]))
    for name, colour, values in curves:
        means = measures.grouped(steps, stamps, values[kept], result.weights[kept], least)
        traces.append(line(along.place(means.x), means.y, colour, name, 1 if colour == RESIDUAL else 1.6))
        heights.append(means.y)
    chart = figure(
        traces, along.layout(titled=False), axis(result.model.target.name, window(np.concatenate(heights)))
    )
    notes = [f"{count(len(result.data.folds), 'forecast')}, each from the rows before it."]
    if series.keys:
        but = f", leaving out {left_out:,} with a late start or an early end" if left_out else ""
        notes.append(f"Averaged over {listed([result.model.features[j] for j in series.keys])}{but}.")
    if len(np.unique(stamps)) > len(np.unique(steps)):
        notes.append("Neighbouring dates are averaged.")
    return panel("Forecasts of the latest rows", chart, " ".join(notes))
