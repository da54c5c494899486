"""One row's prediction, built up from the baseline."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from gbviz.analysis.effects import waterfall
from gbviz.modelling.model import Model
from gbviz.present.panels import Panel, panel
from gbviz.present.tasks import task_of
from gbviz.present.theme import DATA, FIT, INK, OTHER_CLASS, figure, line, literal
from gbviz.present.ticks import names_axis
from gbviz.present.words import count, number, value_of

MOST_BARS = 12
LABEL_DIGITS = 6  # more if the feature's values differ only after these
RAISES, LOWERS = FIT, OTHER_CLASS


def digits_to_show(size: float, change: float) -> int:
    """Significant figures with which a change of this size shows in a number of that one."""
    if not size or not change:
        return 3
    return int(np.clip(math.floor(math.log10(abs(size))) - math.floor(math.log10(abs(change))) + 2, 3, 12))


def waterfall_panel(model: Model, m: int, x: np.ndarray, labels: Mapping[int, str]) -> Panel:
    """`labels` has, by feature, the row's own label where the model knows it only as a rare or a new one."""
    fall = waterfall(model, m, x)
    task, shown = task_of(model), fall.terms[:MOST_BARS]

    def value(j: int) -> str:
        one = model.inputs[j]
        if one.is_category or one.is_date or one.part or np.isnan(x[j]):
            return labels.get(one.source) or value_of(one, x[j])
        return number(x[j], max(LABEL_DIGITS, digits_to_show(x[j], (one.high - one.low) / 100)))

    names = [
        f"{model.term_name(term)} = {value(term[0])}"
        if len(term) == 1
        else f"{model.term_name(term)} ({', '.join(map(value, term))})"
        for term in shown
    ]
    changes = list(fall.changes[: len(shown)])
    if rest := len(fall.terms) - len(shown):
        names.append(count(rest, "other"))
        changes.append(fall.changes[len(shown) :].sum())
    levels, steps = np.cumsum([fall.start, *changes]), np.arange(len(names) + 2)
    digits = digits_to_show(np.abs(levels).max(), np.ptp(levels))
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": levels[:-1],
        "x": np.array(changes),
        "y": steps[1:-1],
        "marker": {"color": [RAISES if change > 0 else LOWERS for change in changes]},
    }
    start, end = (task.amount(level, digits) for level in levels[[0, -1]])
    texts = [start, *(task.step(a, b) for a, b in pairwise(levels)), end]
    rights = np.concatenate([levels[:1], np.maximum(levels[:-1], levels[1:]), levels[-1:]])
    words = {"type": "scatter", "mode": "text", "x": rights, "y": steps, "textposition": "middle right"}
    ends = {"type": "scatter", "mode": "markers", "x": levels[[0, -1]], "y": steps[[0, -1]]}
    traces = [
        line(np.repeat(levels, 3), (steps[:-1, None] + [0.3, 0.7, np.nan]).ravel(), DATA, width=1),
        bars,
        ends | {"marker": {"color": INK, "size": 11, "symbol": "diamond"}},
        words | {"text": [f"   {literal(text)}" for text in texts]},
    ]
    along = task.waterfall_axis((levels.min(), levels.max() + 0.42 * np.ptp(levels)))
    chart = figure(traces, along, names_axis(["Baseline", *names, "Prediction"]), hovermode=False)
    note = "Blue raises the prediction and orange lowers it. The parts sum to the prediction."
    return panel(f"Prediction at round {m:,}: {end}", chart, note, height=max(8 + 1.8 * len(steps), 22))
