"""The rows that a model of a number misses by most. They may show a slip in the file, or a missing cause."""

import numpy as np

from gbviz.analysis.assessment import Assessment
from gbviz.present.predictions import find_identifier
from gbviz.present.tasks import task_of
from gbviz.present.waterfall import digits_to_show
from gbviz.present.words import value_of
from gbviz.tables.labels import label_text

SHOWN = 6


def worst_misses(result: Assessment) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, the worst first."""
    task, actual, predicted = task_of(result.model), result.actual[0], result.predicted[0]
    # The cases of one row of counts would fill the list.
    once = np.unique(result.data.positions[result.rows], return_index=True)[1]
    worst = once[np.argsort(-np.abs(actual - predicted)[once], kind="stable")[:SHOWN]]
    names = _names(result, result.rows[worst])
    rows = []
    for *name, real, ours in zip(*names.values(), actual[worst], predicted[worst], strict=True):
        digits = min(digits_to_show(max(abs(real), abs(ours)), ours - real), 6)
        miss = (
            f"{task.miss(abs(ours - real))} too {'high' if ours > real else 'low'}" if ours != real else "–"
        )
        rows.append([*name, task.amount(real, digits), task.amount(ours, digits), miss])
    return [*names, "Actual", "Predicted", "Miss"], rows


def _names(result: Assessment, rows: np.ndarray) -> dict[str, list[str]]:
    """By heading, what tells these rows apart."""
    model, data, positions = result.model, result.data, result.data.positions[rows]
    if identifier := find_identifier(result.run.table, [model.target.name, *model.features]):
        labels = result.run.table[identifier].take(positions)
        if labels.notna().all():
            return {identifier: [label_text(label) for label in labels]}
    if data.series:
        own = [(data.features[j], data.encoded[j, rows]) for j in (data.series.date, *data.series.keys)]
        return {feature.name: [value_of(feature, x) for x in values] for feature, values in own}
    return {"Row in file": [f"{row:,}" for row in result.run.file_rows[positions]]}
