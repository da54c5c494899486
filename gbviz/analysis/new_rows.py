"""Predictions for a file of new rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gbviz.modelling.features import UNSEEN, Feature, find_columns
from gbviz.modelling.model import Model
from gbviz.present.words import count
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
    """Columns are read as in training. `answers` settle what training gave no evidence about."""
    reading = read(data, sheet=sheet, formats=model.formats | (answers or {}), keep_all=True)
    cells = reading.cells()
    columns = (find_columns(table, model.features) for table in (reading.table, cells))
    pairs = zip(model.columns, *columns, strict=True)
    x = np.array([feature.encode(text if feature.is_category else typed) for feature, typed, text in pairs])
    notes = [
        note
        for feature, values in zip(model.columns, x, strict=True)
        for note in _novelties(model, feature, values)
    ]
    return NewRows(reading, cells, x, notes)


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
    return pd.concat([rows.cells, pd.Series(model.family.predict(model.score(rows.x, m)), name=name)], axis=1)
