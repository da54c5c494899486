"""An effect drawn as curves or as bars, with its band."""

from typing import Any, NamedTuple

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.drivers import Drivers
from gbviz.boosting.problem import Term
from gbviz.present.axes import FeatureAxis
from gbviz.present.effect_scales import EffectScale
from gbviz.present.theme import (
    DATA,
    INK,
    Figure,
    Trace,
    dots,
    figure,
    guide,
    line,
    tint,
)
from gbviz.present.ticks import names_axis
from gbviz.present.words import value_of

FEW_ROWS = 10  # nearby; with fewer, an effect is drawn faded
LEAST_OBSERVED = 5  # rows in an observed average


class Curve(NamedTuple):
    """Arrays over the points of an axis, in the units of the effect axis."""

    name: str
    colour: str
    level: np.ndarray
    low: np.ndarray
    high: np.ndarray
    rows: np.ndarray


class Sketch(NamedTuple):
    """A term's effect before its axis is given a range."""

    term: Term
    along: FeatureAxis
    points: np.ndarray
    curves: list[Curve]
    scale: EffectScale

    def heights(self) -> np.ndarray:
        """What the scale must hold. A band over few rows may run off the chart."""
        return np.concatenate(
            [
                [*one.level, *one.low[one.rows >= FEW_ROWS], *one.high[one.rows >= FEW_ROWS]]
                for one in self.curves
            ]
        )


def _observed_marks(x: Any, y: Any, rows: np.ndarray, colour: str, is_first: bool, value: str) -> Trace:
    hover = {"customdata": rows, "hovertemplate": f"%{{customdata}} rows: %{{{value}}}<extra></extra>"}
    shape = {"symbol": "circle-open", "line": {"width": 1.6}}
    return dots(x, y, colour, "Observed" if is_first else "", 7.5, 0.9, marker=shape, **hover)


def _whiskers(curve: Curve, at: Any) -> dict[str, Any]:
    above, below = (curve.high - curve.level)[at], (curve.level - curve.low)[at]
    return {"type": "data", "array": above, "arrayminus": below, "thickness": 1.3, "width": 3, "color": DATA}


def curves_figure(
    drivers: Drivers,
    sketch: Sketch,
    observed: list[measures.Groups],
    effect_axis: dict[str, Any],
) -> Figure:
    along, cut = sketch.along, len(sketch.along.curve)
    x, ends = along.place(along.curve), along.plotted(np.array(along.limits))
    traces = [_density(along, drivers.data.x[drivers.read_as(sketch.term)[0]])]
    if no_effect := sketch.scale.no_effect:
        traces.append(guide(ends, [no_effect, no_effect]))
    hover = along.curve_hover()
    for curve in sketch.curves:
        level, is_sound = curve.level[:cut], curve.rows[:cut] >= FEW_ROWS
        traces += _band(along, curve, np.isfinite(level), 0.06) + _band(along, curve, is_sound, 0.13)
        traces.append(line(x, level, tint(curve.colour, 0.35), width=2, **hover))
        traces.append(line(x, np.where(is_sound, level, np.nan), curve.colour, curve.name, 2.6, **hover))
        if len(along.marks):
            missing = slice(cut, None)
            traces.append(
                dots(
                    along.place(along.marks),
                    curve.level[missing],
                    curve.colour,
                    size=9,
                    opacity=1 if curve.rows[cut] >= FEW_ROWS else 0.35,
                    error_y=_whiskers(curve, missing),
                    hoverinfo="y",
                )
            )
    if len(sketch.term) == 1 and (truth := drivers.run.true_curve(sketch.term[0], along.curve)) is not None:
        traces.append(guide(x, sketch.scale.heights(truth, drivers.average[0]), "Truth"))
    for k, (curve, found) in enumerate(zip(sketch.curves, observed, strict=False)):
        traces.append(
            _observed_marks(
                along.plotted(found.x),
                found.y,
                found.rows,
                curve.colour if len(observed) > 1 else INK,
                k == 0,
                "y",
            )
        )
    rows_axis = {"overlaying": "y", "range": [0, 9], "visible": False, "fixedrange": True}
    return figure(traces, along.layout(titled=len(sketch.term) > 1), effect_axis, 56, yaxis2=rows_axis)


def _band(along: FeatureAxis, curve: Curve, where: np.ndarray, opacity: float) -> list[Trace]:
    """One shape for each unbroken stretch, since Plotly would fill across a gap."""
    shapes, look = [], {"fill": "toself", "fillcolor": tint(curve.colour, opacity), "hoverinfo": "skip"}
    for stretch in np.ma.clump_unmasked(np.ma.masked_array(along.curve, ~where)):
        outline = np.concatenate([curve.low[stretch], curve.high[stretch][::-1]])
        around = along.place(np.concatenate([along.curve[stretch], along.curve[stretch][::-1]]))
        shapes.append(line(around, outline, curve.colour, width=0) | look)
    return shapes


def _density(along: FeatureAxis, values: np.ndarray) -> Trace:
    """Where the rows are, in bins, so that no row's own value is given away."""
    positions, (low, high) = along.positions(values), along.limits
    centres, rows = np.unique(positions, return_counts=True)
    if len(centres) > 40 or rows.min() < LEAST_OBSERVED:
        centres, rows = along.cells(36)[0], np.histogram(positions, 36, along.limits)[0]
    bars = {"type": "bar", "x": along.plotted(centres), "y": rows / rows.max(initial=1), "yaxis": "y2"}
    return bars | {"width": (high - low) / 40, "marker": {"color": tint(DATA, 0.3)}, "hoverinfo": "skip"}


def levels_figure(
    drivers: Drivers,
    sketch: Sketch,
    observed: list[measures.Groups],
    effect_axis: dict[str, Any],
) -> Figure:
    places, room = np.arange(len(sketch.points)), 0.76 / len(sketch.curves)
    base = sketch.scale.no_effect or 0.0
    traces = [guide([base, base], [-0.5, len(places) - 0.5])] if base else []
    for k, curve in enumerate(sketch.curves):
        offset = (k + 0.5) * room - 0.38
        colours = [tint(curve.colour, 0.9 if rows >= FEW_ROWS else 0.3) for rows in curve.rows]
        bars = {
            "type": "bar",
            "orientation": "h",
            "base": base,
            "x": curve.level - base,
            "y": places + offset,
            "width": room * 0.92,
        }
        traces.append(bars | {"marker": {"color": colours}, "hoverinfo": "skip"})
        traces.append(
            dots(
                curve.level,
                places + offset,
                curve.colour,
                curve.name,
                3,
                1,
                error_x=_whiskers(curve, slice(None)),
                hoverinfo="x",
            )
        )
        for found in observed[k : k + 1]:
            shown = found.x >= 0
            traces.append(
                _observed_marks(found.y[shown], found.x[shown] + offset, found.rows[shown], INK, k == 0, "x")
            )
    labels = [value_of(sketch.along.feature, point) for point in sketch.points]
    return figure(traces, effect_axis | {"nticks": 5}, names_axis(labels))
