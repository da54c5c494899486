"""Explain's one row: its waterfall, and what if its values were others."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gbviz.analysis.assessment import RANGE_COVERAGE
from gbviz.analysis.drivers import Drivers
from gbviz.modelling.features import LARGEST, Feature
from gbviz.present.findings import twins_note
from gbviz.present.tasks import task_of
from gbviz.present.waterfall import digits_to_show, waterfall_panel
from gbviz.present.words import value_of
from gbviz.tables.labels import label_text
from gbviz.ui import dashboards
from gbviz.ui.place import Place
from gbviz.ui.text import say
from gbviz.ui.widgets import bound, page_of, pick

A_PAGE = 12
MOST_LABELS = 1000


def draw(place: Place, drivers: Drivers) -> None:
    model, table = drivers.model, drivers.run.table
    row = min(place.row, len(table)) - 1
    own = {feature.name: _typed(feature, table[feature.name].iloc[row]) for feature in model.columns}
    if st.session_state.get("what-if of") != (row, own):
        st.session_state.update({"what-if of": (row, own), "what-if": {}})
    edits: dict[str, Any] = st.session_state["what-if"]
    changed = [j for j, name in enumerate(own) if edits.get(name, own[name]) != own[name]]
    side, main = st.columns([1, 2.1], gap="medium")
    with side:
        _choose_row(place, drivers.run.file_rows, row)
        say("Change a value to ask “what if”. The most important come first.", "muted")
        ranked = [j for driver in drivers.ranked for j in driver.features]
        first = page_of("Values", len(ranked), A_PAGE) * A_PAGE
        for j in ranked[first : first + A_PAGE]:
            name, field = st.columns(2, vertical_alignment="center", gap="xsmall")
            with name:
                say(model.features[j])
            with field:
                _field(model.columns[j], j, own[model.features[j]], edits)
        st.button("Back to the row's own values", on_click=edits.clear, disabled=not changed)
    values = own | edits
    before, after = (
        np.array([feature.encode(pd.Series([one[feature.name]], dtype=object)) for feature in model.columns])
        for one in (own, values)
    )
    with main:
        for j, feature in enumerate(model.columns):
            if values[feature.name] is not None and np.isnan(after[j, 0]):
                return say(
                    f"“{values[feature.name]}” is not a date. Write {feature.name} like 2024-01-31.",
                    "problem",
                )
        say(_outcome(drivers, row, before, after, bool(changed)), "note")
        for j in changed:
            if note := twins_note(drivers, j):
                say(f"{note} Change them together, or the answer will mislead.", "warning")
        labels = {
            j: str(values[one.name])
            for j, one in enumerate(model.columns)
            if one.is_category and values[one.name]
        }
        key, x = (drivers.run.id, drivers.m, values), model.expand(after)[:, 0]
        dashboards.charts("waterfall", key, lambda: [waterfall_panel(model, drivers.m, x, labels)], 1)
    return None


def _choose_row(place: Place, file_rows: np.ndarray, row: int) -> None:
    def go_to(wanted: int) -> None:
        """A row that the table lacks is passed over, in the direction of travel."""
        is_later = wanted > file_rows[row]
        place.row = int(np.searchsorted(file_rows, wanted, "left" if is_later else "right")) + int(is_later)

    first, now, last = file_rows[[0, row, -1]].tolist()
    bound(st.number_input, "Row in file", "row", now, go_to, min_value=first, max_value=last)


def _typed(feature: Feature, cell: Any) -> str | float | None:
    """A cell as its field holds it."""
    if pd.isna(cell):
        return None
    if feature.is_category:
        return label_text(cell)
    encoded = float(feature.encode(pd.Series([cell]))[0])
    return value_of(feature, encoded) if feature.is_date else encoded


def _outcome(drivers: Drivers, row: int, before: np.ndarray, after: np.ndarray, is_changed: bool) -> str:
    model, result, task = drivers.model, drivers.assessment, task_of(drivers.model)
    first, second = (model.family.predict(model.score(model.expand(x), drivers.m)) for x in (before, after))
    was, now, likeliest = first[model.focus], second[model.focus], task.likeliest(second[:, 0])
    digits, likely = digits_to_show(now[0], now[0] - was[0]) if is_changed else 3, ""
    if ranges := result.at.ranges:
        low, high = (end[0] for end in ranges.around(now, after, RANGE_COVERAGE))
        digits = max(digits, digits_to_show(now[0], high - low))
        likely = f", likely {task.amount(low, digits)} to {task.amount(high, digits)}"
        if low == high != now[0]:  # as for claims, most of which are 0
            likely = f" on average, though most likely {task.amount(low, digits)}"
    digits, name = min(digits, 8), task.prediction_name
    if is_changed:
        amounts = task.amount(was[0], digits), task.amount(now[0], digits)
        return (
            f"{name}: before {amounts[0]}, after {amounts[1]}{likely}. "
            f"The change is {task.step(was[0], now[0])}. {likeliest}"
        ).strip()
    actual = drivers.run.table[model.target.name].iloc[row]
    notes = [f"{name}: {task.amount(now[0], digits)}{likely}."]
    tested = np.flatnonzero(result.data.positions[result.rows] == row)
    if result.is_tested and len(tested) and result.data.trained.all() and not result.data.is_of_counts:
        unseen = task.amount(result.predicted[model.focus, tested[0]], digits)
        notes.append(f"A run that did not train on this row gave {unseen}.")
    said = "missing" if pd.isna(actual) else label_text(actual) if model.classes else task.amount(actual, 8)
    notes += [likeliest, f"The actual value is {said}."]
    return " ".join(filter(None, notes))


def _field(feature: Feature, j: int, own: Any, edits: dict[str, Any]) -> None:
    def store(value: Any) -> None:
        edits[feature.name] = None if value == "" else value

    label, key, value = (
        f"Value of feature {j + 1}",
        f"value-{feature.format.kind}-{feature.name}",
        edits.get(feature.name, own),
    )
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    if feature.is_category:
        known = (*feature.levels[:-1], *feature.pooled) if feature.pooled else feature.levels
        labels = {level: level or "(missing)" for level in (*known[:MOST_LABELS], own, value, None)}
        pick(label, key, labels, value, store, **hidden)
    elif feature.is_date:
        bound(st.text_input, label, key, value or "", store, placeholder="missing", **hidden)
    else:
        limits = {"min_value": -LARGEST, "max_value": LARGEST, "step": 1.0, "format": "%.10g"}
        bound(st.number_input, label, key, value, store, placeholder="missing", **limits, **hidden)
