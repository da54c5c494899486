"""Predictions for a file of new rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.boosting.model import Model
from gbviz.explain.words import count
from gbviz.tables.features import UNSEEN, Feature, encode_table, find_columns
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key
from gbviz.tables.read import Reading, read


class NewRows(NamedTuple):
    reading: Reading
    cells: pd.DataFrame
    x: np.ndarray  # (features, rows)
    notes: list[str]


def read_new_rows(
    model: Model, data: bytes, sheet: str | None = None, answers: dict[str, ColumnFormat] | None = None
) -> NewRows:
    """Columns are read as in training, unless the file's own spelling makes sense of more cells."""

    def attempt(formats: dict[str, ColumnFormat]) -> tuple[Reading, list[int]]:
        reading = read(data, sheet=sheet, formats=formats | (answers or {}), keep_all=True)
        return reading, [column.count() for column in find_columns(reading.table, model.features)]

    reading, as_trained = attempt(model.formats)
    if min(as_trained) < len(reading.table):
        own = {name: ColumnFormat(format.kind) for name, format in model.formats.items()}
        better = {name for name, a, b in zip(own, attempt(own)[1], as_trained, strict=True) if a > b}
        if better:
            reading, _ = attempt(model.formats | {name: own[name] for name in better})
    x = encode_table(model.columns, reading.table)
    notes = [
        note
        for feature, values in zip(model.columns, x, strict=True)
        for note in _novelties(model, feature, values)
    ]
    return NewRows(reading, reading.cells(), x, notes)


def _novelties(model: Model, feature: Feature, values: np.ndarray) -> list[str]:
    trees = model.settings.learner == "tree"
    fallback = "Trees send them the way most training rows went." if trees else "They get its average effect."
    beyond = (
        "Its curve is continued."
        if model.settings.learner in ("linear", "logistic")
        else "They count as its nearest end."
    )
    found = {
        f"a level that training never saw. {fallback}": (values == UNSEEN) & feature.is_category,
        f"a value outside the training range. {beyond}": (
            ((values < feature.low) | (values > feature.high)) & (not feature.is_category)
        ),
        f"no value, as no training row had. {fallback}": np.isnan(values) & (not feature.has_missing),
    }
    return [
        f"“{feature.name}”: {count(int(rows.sum()), 'row')} with {what}"
        for what, rows in found.items()
        if rows.any()
    ]


def with_predictions(model: Model, rows: NewRows, m: int) -> pd.DataFrame:
    """The file's own cells, then the predictions of round m under a name that the file does not use."""
    taken = {label_key(name) for name in rows.cells.columns}
    name = f"{model.target.prediction_name} (round {m})"
    while label_key(name) in taken:
        name += " new"
    return pd.concat([rows.cells, pd.Series(model.loss.predict(model.score(rows.x, m)), name=name)], axis=1)
