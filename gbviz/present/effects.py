"""Charts of what each term does to the predictions, with bands."""

from collections.abc import Sequence

import numpy as np

from gbviz.analysis import measures
from gbviz.analysis.contrasts import PairContrast
from gbviz.analysis.drivers import Drivers, Finding
from gbviz.boosting.problem import UNSEEN, Term
from gbviz.modelling.features import Feature
from gbviz.modelling.inputs import Input
from gbviz.present.axes import feature_axis
from gbviz.present.conditions import ConditionWriter
from gbviz.present.effect_figures import (
    LEAST_OBSERVED,
    Curve,
    Sketch,
    curves_figure,
    levels_figure,
)
from gbviz.present.effect_scales import EffectScale
from gbviz.present.findings import twins_note
from gbviz.present.level_order import natural_order
from gbviz.present.log_axis import LogAxis, is_crowded
from gbviz.present.panels import TALL, Panel, columns_for, panel
from gbviz.present.tasks import task_of
from gbviz.present.tasks.task import Output
from gbviz.present.theme import CLASSES, DATA, FIT, LEVELS, axis, figure, literal, term_colour
from gbviz.present.ticks import names_axis
from gbviz.present.words import capitalised, count, listed, value_of

FEW_LEVELS, MANY_LEVELS = 8, 30  # in a small chart and a large one
CURVES_OF_A_PAIR = 4
FEW_VALUES = 12  # between so few, there are no rows for an effect to be true of


def effects_caption(drivers: Drivers) -> str:
    legend = task_of(drivers.model).effects_legend
    return (
        f"Effects at round {drivers.m:,}: {legend}, with the other features as they are. "
        "Bands are 90% intervals, faded parts rest on few rows, and grey bars show where the rows are."
    )


def effect_panels(drivers: Drivers, terms: Sequence[Term]) -> list[Panel]:
    """Side by side, where single features share one scale."""
    task = task_of(drivers.model)
    sketches = [_sketch(drivers, task.shared_scale, term, task.explained, FEW_LEVELS) for term in terms]
    shared = [sketch.heights() for sketch in sketches if len(sketch.term) == 1]
    height = max((TALL - 7) / -(-len(terms) // columns_for(len(terms))), 17)
    return [
        _panel(drivers, sketch, [], shared if len(sketch.term) == 1 else [], height) for sketch in sketches
    ]


def large_effect_panel(drivers: Drivers, term: Term) -> Panel:
    task = task_of(drivers.model)
    sketch = _sketch(drivers, task.shared_scale, term, task.explained, MANY_LEVELS)
    observed = _observed(drivers, sketch, task.explained) if len(term) == 1 else []
    return _panel(drivers, sketch, observed, [], TALL - 2)


def finding_panel(drivers: Drivers, finding: Finding) -> Panel:
    """A chart on which the finding's own numbers can be seen."""
    if isinstance(finding.contrast, PairContrast):
        return _pair_averages(drivers, finding, finding.contrast)
    task = task_of(drivers.model)
    outputs = [task.output(finding.output)]
    sketch = _sketch(drivers, task.own_scale, finding.term, outputs, FEW_LEVELS)
    if not sketch.curves[0].name:
        sketch.curves[0] = sketch.curves[0]._replace(name="Model", colour=FIT)
    made = _panel(drivers, sketch, _observed(drivers, sketch, outputs), [], 13)
    made.charts[0].note, made.swatch = _axis_note(drivers, sketch), None
    return made


def _pair_averages(drivers: Drivers, finding: Finding, found: PairContrast) -> Panel:
    task, writer = task_of(drivers.model), ConditionWriter(drivers.run)
    sides, traces = (found.within, found.elsewhere), []
    looks = (
        (capitalised(writer.say(found.within.condition)), FIT, -0.2, [side.inside for side in sides]),
        ("Otherwise", DATA, 0.2, [side.outside for side in sides]),
    )
    for name, colour, offset, means in looks:
        places, texts = np.array([0, 1]) + offset, [f"  {literal(task.amount(mean))}" for mean in means]
        bars = {"type": "bar", "orientation": "h", "x": means, "y": places, "width": 0.36}
        traces.append(bars | {"name": name, "marker": {"color": colour}})
        words = {"type": "scatter", "mode": "text", "textposition": "middle right"}
        traces.append(words | {"x": np.maximum(means, 0), "y": places, "text": texts})
    every = [0, *looks[0][3], *looks[1][3]]
    along = axis(range=[min(every), max(every) + 0.35 * np.ptp(every)], visible=False)
    rows = names_axis([capitalised(writer.say(found.given)), "Other rows"]) | {"range": [1.5, -0.5]}
    chart = figure(traces, along, rows, hovermode=False)
    return panel(drivers.model.term_name(finding.term), chart, "The data’s own averages.", height=13)


def _panel(
    drivers: Drivers, sketch: Sketch, observed: list[measures.Groups], beside: list[np.ndarray], height: float
) -> Panel:
    """`beside` has the heights of other charts on the same scale."""
    scale, has_levels = sketch.scale, sketch.along.feature.is_category
    reference = [] if scale.no_effect is None else [scale.no_effect]
    heights = np.concatenate([reference, sketch.heights(), *beside, *(one.y for one in observed)])
    heights = heights[np.isfinite(heights)]
    effect_axis = scale.axis((heights.min(), heights.max()) if len(heights) else (0, 1))
    chart = (levels_figure if has_levels else curves_figure)(drivers, sketch, observed, effect_axis)
    lines = 7 + len(sketch.points) * max(1.25, 0.5 * len(sketch.curves)) if has_levels else 0
    name, note = drivers.model.term_name(sketch.term), _note(drivers, sketch)
    return panel(name, chart, note, swatch=term_colour(sketch.term), height=max(height, lines))


def _note(drivers: Drivers, sketch: Sketch) -> str:
    term = sketch.term
    notes = [] if drivers.strength(term) else ["Not used by the model."]
    if len(term) > 1:
        by, shown = drivers.data.inputs[j := drivers.read_as(term)[1]], len(sketch.curves)
        which = (
            f": the commonest {shown} of {levels:,}" if shown < (levels := _levels_seen(drivers, j)) else ""
        )
        notes.append(f"Both together, by {by.name}{which}.")
        if label := task_of(drivers.model).in_focus.name:
            notes.append(f"For “{label}”.")
    elif twins := drivers.moving_with(term):
        notes.append(
            f"Together with {listed([drivers.model.term_name(one) for one in twins])}, "
            "which it nearly repeats."
        )
    else:
        notes.append(twins_note(drivers, drivers.sources(term)[0]))
    return " ".join(filter(None, [*notes, _axis_note(drivers, sketch)]))


def _levels_seen(drivers: Drivers, j: int) -> int:
    """A weekday has seven levels, though the shop may never open on one."""
    if not drivers.data.inputs[j].is_category:
        return 0
    return int(np.count_nonzero(drivers.run.regions.distinct(j) != UNSEEN))


def _axis_note(drivers: Drivers, sketch: Sketch) -> str:
    j = drivers.read_as(sketch.term)[0]
    if (shown := np.isfinite(sketch.points).sum()) >= (levels := _levels_seen(drivers, j)):
        return sketch.along.note
    which = "highest and lowest" if _are_even(drivers.data.x[j]) else "commonest"
    return f"The {which} {shown} of {count(levels, 'level')}."


def _sketch(
    drivers: Drivers, scale: EffectScale, term: Term, outputs: list[Output], most_levels: int
) -> Sketch:
    j, *other = drivers.read_as(term)
    along = feature_axis(drivers.run, j, 120)
    if not along.feature.is_category and len(values := drivers.run.regions.distinct(j)) <= FEW_VALUES:
        along.draw_only_at(values)
    elif is_crowded(along, drivers.data.x[j]):
        along = LogAxis(along, drivers.data.x[j])
    points = _levels_to_show(drivers, j, most_levels) if along.feature.is_category else along.grid
    if other:
        by = drivers.data.inputs[other[0]]
        values = _typical_values(by, drivers.data.x[other[0]])
        sides = {j: np.tile(points, len(values)), other[0]: np.repeat(values, len(points))}
        drawn, grid = [drivers.model.focus], np.array([sides[k] for k in term])
        looks = [
            (value_of(by, value), colour) for value, colour in zip(values, (*LEVELS, *CLASSES), strict=False)
        ]
    else:
        drawn, grid = [output.k for output in outputs], points[None]
        looks = [(output.name, output.colour if output.name else term_colour(term)) for output in outputs]
    effect = drivers.effect(term, grid, drawn)
    parts = [scale.heights(part, drivers.average[drawn, None]) for part in effect[:3]]
    level, low, high, rows = (
        np.reshape(part, (len(looks), -1)) for part in (*parts, np.tile(effect.rows, len(drawn)))
    )
    if other:  # where the two values never meet, the model has nothing to go on
        level, low, high = (np.where(rows >= 1, part, np.nan) for part in (level, low, high))
    are_all = np.isfinite(points).sum() >= _levels_seen(drivers, j)
    order = (
        _level_order(along.feature, points, level[0], are_all) if along.feature.is_category else slice(None)
    )
    curves = [
        Curve(*look, level[k, order], low[k, order], high[k, order], rows[k, order])
        for k, look in enumerate(looks)
    ]
    return Sketch(term, along, points[order], curves, scale)


def _levels_to_show(drivers: Drivers, j: int, most: int) -> np.ndarray:
    """Where none is commoner than the rest, as among the shops of a series, both ends of the effect."""
    values = drivers.data.x[j]
    commonest, every = _commonest(values, most), _commonest(values, len(values))
    if len(commonest) == len(every) or not _are_even(values):
        return commonest
    effect = drivers.model.ensemble.effects({(j,): every[None]}, drivers.m)[j,][drivers.model.focus]
    ranked = every[np.argsort(effect, kind="stable")]
    return np.sort(np.append(ranked[: most // 2], ranked[-most // 2 :]))


def _are_even(values: np.ndarray) -> bool:
    rows = np.unique(values[values != UNSEEN], return_counts=True)[1]
    return bool(rows.max() <= 1.25 * np.median(rows))


def _commonest(values: np.ndarray, most: int) -> np.ndarray:
    """A few more than `most` are let in, so that the months stay whole."""
    distinct, rows = np.unique(values[values != UNSEEN], return_counts=True)
    return (
        distinct if len(distinct) <= most + 4 else np.sort(distinct[np.argsort(-rows, kind="stable")[:most]])
    )


def _typical_values(one: Input, values: np.ndarray) -> np.ndarray:
    known = values[np.isfinite(values)]
    if not len(known):
        return np.array([np.nan])
    if one.is_category or len(np.unique(known)) <= CURVES_OF_A_PAIR:
        return _commonest(known, CURVES_OF_A_PAIR)
    return np.unique(np.quantile(known, [0.1, 0.5, 0.9], method="nearest"))


def _level_order(one: Feature, points: np.ndarray, level: np.ndarray, are_all: bool) -> np.ndarray:
    """Their natural order if none is left out, or else by effect. The missing value comes last."""
    known = np.flatnonzero(np.isfinite(points))
    labels = [value_of(one, points[k]) for k in known]
    order = (are_all and natural_order(labels)) or np.argsort(-level[known], kind="stable")
    return np.append(known[order], np.flatnonzero(np.isnan(points)))


def _observed(drivers: Drivers, sketch: Sketch, outputs: list[Output]) -> list[measures.Groups]:
    """For each curve, the target's averages along the feature."""
    values, weights = drivers.run.trained.x[sketch.term[0]], drivers.run.trained.weights
    missing = np.isnan(values)
    if sketch.along.feature.is_category:
        places = np.full(len(values), -1.0)
        for k, point in enumerate(sketch.points):
            places[missing if np.isnan(point) else values == point] = k
        labels = places.astype(int) + 1
    else:
        places, labels = sketch.along.positions(values), np.zeros(len(values), int)
        known = values[~missing]
        few = len(np.unique(known)) <= 31
        groups_wanted = 31 if few else int(np.clip(len(known) // 25, 4, 20))
        labels[~missing] = 1 + measures.equal_groups(known, groups_wanted) if len(known) else 0
    groups = []
    for y in drivers.model.family.observed(drivers.run.trained.y)[[output.k for output in outputs]]:
        found = measures.grouped(labels, places, y, weights, LEAST_OBSERVED)
        groups.append(found._replace(y=sketch.scale.heights(found.y, measures.mean(y, weights))))
    return groups
