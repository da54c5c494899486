"""Charts of what each term does to the predictions, with bands."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.drivers import Drivers
from gbviz.boosting.problem import UNSEEN, Term
from gbviz.modelling.features import Feature
from gbviz.modelling.inputs import MONTHS, WEEKDAYS, Input
from gbviz.present.axes import FeatureAxis, feature_axis
from gbviz.present.findings import twins_note
from gbviz.present.reporters import Reporter, reporter_of
from gbviz.present.tasks import task_of
from gbviz.present.theme import (
    CLASSES,
    DATA,
    INK,
    LEVELS,
    TALL,
    Figure,
    Panel,
    Trace,
    axis,
    columns_for,
    dots,
    figure,
    guide,
    line,
    literal,
    panel,
    term_colour,
    tint,
)
from gbviz.present.words import count, value_of

FEW_ROWS = 10  # nearby; with fewer, an effect is drawn faded
LEAST_OBSERVED = 5  # rows in an observed average
MOST_LEVELS = {False: 8, True: 30}  # by whether the chart is large
CURVES_OF_A_PAIR = 4
_SEQUENCES = (
    WEEKDAYS,
    WEEKDAYS[6:] + WEEKDAYS[:6],
    MONTHS,
    ("Spring", "Summer", "Autumn", "Fall", "Winter"),
    ("Low", "Medium", "High"),
)


class Curve(NamedTuple):
    """Arrays over the points of an axis, in the units of the effect axis."""

    name: str
    colour: str
    level: np.ndarray
    low: np.ndarray
    high: np.ndarray
    rows: np.ndarray


class Sketch(NamedTuple):
    """A term's effect before it is given a scale."""

    term: Term
    along: FeatureAxis
    points: np.ndarray
    curves: list[Curve]

    def heights(self) -> np.ndarray:
        """What the scale must hold. A band over few rows may run off the chart."""
        return np.concatenate(
            [
                [*one.level, *one.low[one.rows >= FEW_ROWS], *one.high[one.rows >= FEW_ROWS]]
                for one in self.curves
            ]
        )


def effects_caption(drivers: Drivers) -> str:
    legend = reporter_of(drivers.model).effects_legend(drivers.assessment.base)
    return (
        f"Effects at round {drivers.m:,}: {legend}, with the other features as they are. "
        "Bands are 90% ones, and a faded stretch rests on few rows."
    )


def effect_panels(
    drivers: Drivers, terms: Sequence[Term], large: bool = False, height: float = 0
) -> list[Panel]:
    """Single features share one scale. A `large` chart has the observed averages too."""
    reporter = reporter_of(drivers.model)
    sketches = [_sketch(drivers, reporter, term, large) for term in terms]
    shared = [sketch.heights() for sketch in sketches if len(sketch.term) == 1]
    height = height or (
        TALL - 5 if large else max((TALL - 7) / -(-len(terms) // columns_for(len(terms))), 16)
    )
    panels = []
    for sketch in sketches:
        is_single = len(sketch.term) == 1
        observed = _observed(drivers, reporter, sketch) if large and is_single else []
        reference = reporter.effect_reference(drivers.assessment.base)
        heights = np.concatenate(
            [reference, *(shared if is_single else [sketch.heights()]), *(one.y for one in observed)]
        )
        scale = reporter.effect_axis((np.nanmin(heights), np.nanmax(heights)))
        draw = _levels_figure if sketch.along.feature.is_category else _curves_figure
        chart = draw(drivers, sketch, observed, scale, reference)
        lines = 7 + 1.25 * len(sketch.points) if sketch.along.feature.is_category else 0
        name, note = drivers.model.term_name(sketch.term), _note(drivers, sketch)
        panels.append(panel(name, chart, note, swatch=term_colour(sketch.term), height=max(height, lines)))
    return panels


def _note(drivers: Drivers, sketch: Sketch) -> str:
    one, term = sketch.along.feature, sketch.term
    notes = [] if drivers.strength(term) else ["Not used by the model."]
    if len(term) > 1:
        notes.append(f"Both features together, by {drivers.data.inputs[drivers.read_as(term)[1]].name}.")
        notes += [f"For “{drivers.model.positive}”."] if len(drivers.average) > 1 else []
    elif twins := twins_note(drivers, drivers.sources(term)[0]):
        notes.append(twins)
    if one.is_category and (shown := np.isfinite(sketch.points).sum()) < len(one.levels):
        notes.append(f"The commonest {shown} of {count(len(one.levels), 'level')}.")
    return " ".join(notes)


def _sketch(drivers: Drivers, reporter: Reporter, term: Term, large: bool) -> Sketch:
    j, *other = drivers.read_as(term)
    along = feature_axis(drivers.run, j, 120)
    points = _commonest(drivers.data.x[j], MOST_LEVELS[large]) if along.feature.is_category else along.grid
    if other:
        by = drivers.data.inputs[other[0]]
        values = _typical_values(by, drivers.data.x[other[0]])
        sides = {j: np.tile(points, len(values)), other[0]: np.repeat(values, len(points))}
        outputs, grid = [drivers.model.focus], np.array([sides[k] for k in term])
        looks = [
            (value_of(by, value), colour) for value, colour in zip(values, (*LEVELS, *CLASSES), strict=False)
        ]
    else:
        outputs, grid = reporter.drawn_outputs, points[None]
        by_output = {k: (name, colour) for k, name, colour in task_of(drivers.model).outputs}
        looks = [by_output[k] for k in outputs] if len(outputs) > 1 else [("", term_colour(term))]
    effect = drivers.effect(term, grid, outputs)
    parts = [reporter.on_effect_axis(part, drivers.average[outputs, None]) for part in effect[:3]]
    level, low, high, rows = (
        np.reshape(part, (len(looks), -1)) for part in (*parts, np.tile(effect.rows, len(outputs)))
    )
    if other:  # where the two values never meet, the model has nothing to go on
        level, low, high = (np.where(rows >= 1, part, np.nan) for part in (level, low, high))
    order = _level_order(along.feature, points, level[0]) if along.feature.is_category else slice(None)
    curves = [
        Curve(*look, level[k, order], low[k, order], high[k, order], rows[k, order])
        for k, look in enumerate(looks)
    ]
    return Sketch(term, along, points[order], curves)


def _commonest(values: np.ndarray, most: int) -> np.ndarray:
    """A few more than `most` are let in, so that the months stay whole."""
    distinct, rows = np.unique(values[values != UNSEEN], return_counts=True)
    return (
        distinct if len(distinct) <= most + 4 else np.sort(distinct[np.argsort(-rows, kind="stable")[:most]])
    )


def _typical_values(one: Input, values: np.ndarray) -> np.ndarray:
    known = values[np.isfinite(values)]
    if one.is_category or len(np.unique(known)) <= CURVES_OF_A_PAIR:
        return _commonest(known, CURVES_OF_A_PAIR)
    return np.unique(np.quantile(known, [0.1, 0.5, 0.9], method="nearest"))


def natural_order(labels: Sequence[str]) -> list[int] | None:
    """For days, months, seasons, sizes, and labels that differ in their numbers."""
    words = [label.casefold().rstrip(".") for label in labels]
    for sequence in _SEQUENCES:
        places = [
            next(
                (k for k, name in enumerate(sequence) if len(word) > 1 and name.casefold().startswith(word)),
                None,
            )
            for word in words
        ]
        if None not in places:
            return np.argsort(np.array(places), kind="stable").tolist()
    numbers = [re.search(r"\d+(?:\.\d+)?", word) for word in words]
    starts = {
        word[: found.start()].strip("<>≤≥= $€£") for word, found in zip(words, numbers, strict=True) if found
    }
    if all(numbers) and len(starts) == 1:
        keys = [
            (float(found[0]), word[0] not in "<≤")
            for word, found in zip(words, numbers, strict=True)
            if found
        ]
        return sorted(range(len(keys)), key=keys.__getitem__)
    return None


def _level_order(one: Feature, points: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Their natural order, or else by effect. The missing value comes last."""
    known = np.flatnonzero(np.isfinite(points))
    order = natural_order([value_of(one, points[k]) for k in known]) or np.argsort(
        -level[known], kind="stable"
    )
    return np.append(known[order], np.flatnonzero(np.isnan(points)))


def _observed(drivers: Drivers, reporter: Reporter, sketch: Sketch) -> list[measures.Groups]:
    """For each curve, the target's averages along the feature."""
    values, weights = drivers.data.x[sketch.term[0]], drivers.data.weights
    missing = np.isnan(values)
    if sketch.along.feature.is_category:
        places = np.full(len(values), -1.0)
        for k, point in enumerate(sketch.points):
            places[missing if np.isnan(point) else values == point] = k
        labels = places.astype(int) + 1
    else:
        places, labels = sketch.along.positions(values), np.zeros(len(values), int)
        labels[~missing] = 1 + measures.equal_groups(values[~missing], int(np.clip(len(values) // 25, 4, 24)))
    groups = []
    for y in drivers.model.family.observed(drivers.run.problem.y)[reporter.drawn_outputs]:
        found = measures.grouped(labels, places, y, weights, LEAST_OBSERVED)
        groups.append(found._replace(y=reporter.on_effect_axis(found.y, measures.mean(y, weights))))
    return groups


def _observed_marks(x: Any, y: Any, rows: np.ndarray, colour: str, is_first: bool, value: str) -> Trace:
    hover = {"customdata": rows, "hovertemplate": f"%{{customdata}} rows: %{{{value}}}<extra></extra>"}
    shape = {"symbol": "circle-open", "line": {"width": 1.6}}
    return dots(x, y, colour, "Observed average" if is_first else "", 9, 0.9, marker=shape, **hover)


def _whiskers(curve: Curve, at: Any) -> dict[str, Any]:
    above, below = (curve.high - curve.level)[at], (curve.level - curve.low)[at]
    return {"type": "data", "array": above, "arrayminus": below, "thickness": 1.3, "width": 3, "color": INK}


def _curves_figure(
    drivers: Drivers,
    sketch: Sketch,
    observed: list[measures.Groups],
    scale: dict[str, Any],
    reference: list[float],
) -> Figure:
    along, cut = sketch.along, len(sketch.along.curve)
    x, ends = along.place(along.curve), along.place(np.array(along.limits))
    traces = [_density(along, drivers.data.x[drivers.read_as(sketch.term)[0]])]
    traces += [guide(ends, [height, height]) for height in reference if height]
    for curve in sketch.curves:
        level, is_sound = curve.level[:cut], curve.rows[:cut] >= FEW_ROWS
        # Each unbroken stretch has its own band, since Plotly would fill across a gap.
        for stretch in np.ma.clump_unmasked(np.ma.masked_invalid(level)):
            outline = np.concatenate([curve.low[:cut][stretch], curve.high[:cut][stretch][::-1]])
            around = along.place(np.concatenate([along.curve[stretch], along.curve[stretch][::-1]]))
            traces.append(
                line(
                    around,
                    outline,
                    curve.colour,
                    width=0,
                    fill="toself",
                    fillcolor=tint(curve.colour, 0.16),
                    hoverinfo="skip",
                )
            )
        traces.append(line(x, level, tint(curve.colour, 0.35), width=2))
        traces.append(line(x, np.where(is_sound, level, np.nan), curve.colour, curve.name, 2.6))
        if len(along.marks):
            missing = slice(cut, None)
            traces.append(
                dots(
                    along.place(along.marks),
                    curve.level[missing],
                    curve.colour,
                    size=9,
                    opacity=1,
                    error_y=_whiskers(curve, missing),
                    hoverinfo="y",
                )
            )
    if len(sketch.term) == 1 and (truth := drivers.run.true_curve(sketch.term[0], along.curve)) is not None:
        traces.append(guide(x, reporter_of(drivers.model).on_effect_axis(truth, drivers.average[0]), "Truth"))
    for k, (curve, found) in enumerate(zip(sketch.curves, observed, strict=False)):
        traces.append(
            _observed_marks(
                along.place(found.x), found.y, found.rows, curve.colour if curve.name else INK, k == 0, "y"
            )
        )
    rows_axis = {"overlaying": "y", "range": [0, 9], "visible": False, "fixedrange": True}
    return figure(traces, along.layout(titled=len(sketch.term) > 1), scale, 56, yaxis2=rows_axis)


def _density(along: FeatureAxis, values: np.ndarray) -> Trace:
    """Where the rows are, in bins, so that no row's own value is given away."""
    positions, (low, high) = along.positions(values), along.limits
    centres, rows = np.unique(positions, return_counts=True)
    if len(centres) > 40 or rows.min() < LEAST_OBSERVED:
        centres, rows = along.cells(36)[0], np.histogram(positions, 36, along.limits)[0]
    bars = {"type": "bar", "x": along.place(centres), "y": rows / max(rows.max(), 1), "yaxis": "y2"}
    return bars | {"width": (high - low) / 40, "marker": {"color": tint(DATA, 0.3)}, "hoverinfo": "skip"}


def _levels_figure(
    drivers: Drivers,
    sketch: Sketch,
    observed: list[measures.Groups],
    scale: dict[str, Any],
    reference: list[float],
) -> Figure:
    places, room = np.arange(len(sketch.points)), 0.76 / len(sketch.curves)
    base = reference[0] if reference else 0.0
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
    return figure(traces, scale | {"nticks": 5}, names_axis(labels))


def names_axis(names: Sequence[str]) -> dict[str, Any]:
    """Whole labels down the side, the first at the top."""
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name) for name in names],
    }
    spare = max(3 - len(names), 0) / 2
    return axis(
        range=[len(names) - 0.5 + spare, -0.5 - spare],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
        **ticks,
    )
