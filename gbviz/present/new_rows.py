"""A file of new rows, read as the training rows were."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gbviz.boosting.problem import UNSEEN
from gbviz.errors import InputError
from gbviz.modelling.features import check_kind, find_columns
from gbviz.modelling.model import Model
from gbviz.present.words import count
from gbviz.tables.percentages import scale_warning
from gbviz.tables.read import Reading, read


class NewRows(NamedTuple):
    reading: Reading
    cells: pd.DataFrame
    encoded: np.ndarray  # (features, rows)
    notes: list[str]


def read_like_training(
    model: Model, data: bytes, chosen: Mapping[str, Any] | None = None, training: Reading | None = None
) -> Reading:
    """`chosen` holds the user's options of `read`, which outrank those of `training`."""
    chosen = dict(chosen or {})
    answers = dict(chosen.pop("formats", {}))

    def attempt(formats: Mapping[str, Any], **inherited: Any) -> Reading:
        return read(data, **inherited | chosen, formats={**formats, **answers}, keep_all=True)

    reading = attempt(formats := model.formats)
    for name, is_daily in _calendars(model, reading).items():
        column = find_columns(reading.table, [name])[0]
        used = reading.formats[column.name]
        is_asked = any(question.column == column.name for question in reading.questions)
        if used.day_first is not None and _are_days(column) != is_daily and (is_asked or not is_daily):
            other = attempt(swapped := formats | {name: replace(used, day_first=not used.day_first)})
            if _are_days(dates := other.table[column.name]) == is_daily and dates.count() >= column.count():
                reading, formats = other, swapped
    if training is None:
        return reading
    inherited: dict[str, Any] = {}
    if reading.assumption and not (training.encoding or "utf").startswith("utf"):
        inherited["encoding"] = training.encoding
    if training.sheet in reading.sheets and training.sheet != reading.sheet:
        inherited["sheet"] = training.sheet
    told = formats
    if training.separator and reading.separator not in (None, training.separator):
        # Another program wrote this file, so its numbers speak for themselves.
        formats = {name: replace(format, decimal=None) for name, format in formats.items()}
    if inherited or formats != told:
        with suppress(InputError):
            reading = attempt(formats, **inherited)
    if not _has_features(model, reading):
        with suppress(InputError):
            alike = attempt(
                model.formats, **inherited, separator=training.separator, header_row=training.header_row
            )
            return alike if _has_features(model, alike) else reading
    return reading


def new_rows(model: Model, reading: Reading) -> NewRows:
    cells = reading.cells()
    columns = zip(
        model.columns, *(find_columns(part, model.features) for part in (reading.table, cells)), strict=True
    )
    encoded = np.empty((len(model.columns), len(cells)))
    for j, (feature, typed, text) in enumerate(columns):
        encoded[j] = np.where(reading.fillers, np.nan, feature.encode(text if feature.is_category else typed))
        if feature.is_date:
            check_kind(feature, text[~reading.fillers & (text != "")], encoded[j])
    notes = [
        note for j, values in enumerate(encoded[:, ~reading.fillers]) for note in _novelties(model, j, values)
    ]
    if fillers := int(reading.fillers.sum()):
        notes.insert(
            0, f"No prediction for {count(fillers, 'row')} of totals or without data, kept in place."
        )
    return NewRows(reading, cells, encoded, notes)


def _calendars(model: Model, reading: Reading) -> dict[str, bool]:
    """For the dates that went by days or by months in training, whether by days. That settles 1/2 and 1/3."""
    parts = [one for one in model.inputs if one.part in ("weekday", "month", "quarter")]
    found = {model.features[one.source]: one.part == "weekday" for one in parts}
    return found if _has_features(model, reading) else {}


def _are_days(column: pd.Series) -> bool:
    dates = np.unique(column.dropna())
    return len(dates) > 2 and bool(np.median(np.diff(dates)) < np.timedelta64(4, "D"))


def _has_features(model: Model, reading: Reading) -> bool:
    try:
        return bool(find_columns(reading.table, model.features))
    except InputError:
        return False


def _novelties(model: Model, j: int, values: np.ndarray) -> list[str]:
    feature, learner = model.columns[j], model.settings.learner
    fallback = (
        "Trees send them the way most training rows went."
        if learner == "tree"
        else "They get its average effect."
    )
    found = {f"no value, as no training row had. {fallback}": np.isnan(values) & (not feature.has_missing)}
    if feature.is_category:
        found[f"a level that training never saw. {fallback}"] = values == UNSEEN
    elif any(one.source == j and one.part == "trend" for one in model.inputs):
        found["a date outside the training dates, where the trend is less sure."] = (values < feature.low) | (
            values > feature.high
        )
    else:
        beyond = (
            "Its curve is continued."
            if learner in ("linear", "logistic")
            else "They count as its nearest end."
        )
        found[f"a value outside the training range. {beyond}"] = (values < feature.low) | (
            values > feature.high
        )
    notes = [
        f"“{feature.name}”: {count(int(rows.sum()), 'row')} with {what}"
        for what, rows in found.items()
        if rows.any()
    ]
    off_scale = scale_warning(feature.name, feature.format.unit, feature.low, feature.high, values)
    return [off_scale, *notes] if off_scale else notes
