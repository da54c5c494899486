"""Explain: each feature's effect, its importance, and one row's prediction."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gbviz.analysis.effects import ranked_terms, waterfall
from gbviz.analysis.run import Run
from gbviz.modelling.features import LARGEST, Feature, encode_table
from gbviz.present.effects import effect_panels, effects_caption, importance_panels, waterfall_panel
from gbviz.present.theme import columns_for
from gbviz.present.words import value_of
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.place import EXPLAIN_PARTS
from gbviz.ui.state import State
from gbviz.ui.text import say
from gbviz.ui.widgets import bound, page_of, pick, setter, switch

A_PAGE = 12


def draw(state: State, run: Run, m: int) -> None:
    part = state.place.part
    switch("Part", EXPLAIN_PARTS, part, setter(state.place, "part"))
    ranked = remember("ranked", (run.id, m), lambda: ranked_terms(run.model, m))
    if part == "Effects":
        say(effects_caption(run.model, m))
        first = page_of("Features, by importance", len(ranked), A_PAGE) * A_PAGE
        shown = ranked[first : first + A_PAGE]
        columns = columns_for(len(shown))
        dashboards.charts("effects", (run.id, m, first), lambda: effect_panels(run, m, shown), columns)
    elif part == "Importance":
        dashboards.charts("importance", (run.id, m), lambda: importance_panels(run.model, m, ranked))
    else:
        _one_row(state, run, m)


def _one_row(state: State, run: Run, m: int) -> None:
    model, table = run.model, run.table
    side, main = st.columns([1, 2.1], gap="medium")
    with side:
        row, store = min(state.place.row, len(table)) - 1, setter(state.place, "row")
        bound(st.number_input, "Row of the table", "row", row + 1, store, min_value=1, max_value=len(table))
        identity = id(table), row, model.columns
        own = remember("row", identity, lambda: encode_table(model.columns, table.iloc[[row]])[:, 0])
        x = remember("what-if", identity, own.copy)
        actual = table[model.target.name].iloc[row]
        actual = "missing" if pd.isna(actual) else actual
        say(f"Its actual {model.target.name} is {actual}. Change a value to ask “what if”.", "muted")
        first = page_of("Values", len(x), A_PAGE) * A_PAGE
        for j in range(first, min(first + A_PAGE, len(x))):
            name, field = st.columns(2, vertical_alignment="center", gap="xsmall")
            with name:
                say(model.features[j])
            with field:
                _value_field(model.columns[j], j, x)
        edited = not np.array_equal(x, own, equal_nan=True)
        st.button("Back to the row's own values", on_click=np.copyto, args=[x, own], disabled=not edited)
    with main:
        key = run.id, m, x.tobytes()
        dashboards.charts("waterfall", key, lambda: [waterfall_panel(model, m, x, waterfall(model, m, x))], 1)


def _value_field(feature: Feature, j: int, x: np.ndarray) -> None:
    def store(value: Any) -> None:
        x[j] = np.nan if value is None else value

    label, key = f"Value of feature {j + 1}", f"value-{feature.name}-{feature.format.kind}"
    value, hidden = None if np.isnan(x[j]) else float(x[j]), {"label_visibility": "collapsed"}
    if feature.is_category:
        codes = dict.fromkeys([*range(len(feature.levels)), value, None])
        labels = {code: "(missing)" if code is None else value_of(feature, code) for code in codes}
        pick(label, key, labels, value, store, False, **hidden)
    elif feature.is_date:

        def store_date(text: str) -> None:
            store(feature.encode(pd.Series([text]))[0])

        text = "" if value is None else value_of(feature, value)
        bound(st.text_input, label, key, text, store_date, placeholder="missing", **hidden)
    else:
        options = {
            "min_value": -LARGEST,
            "max_value": LARGEST,
            "step": 1.0,
            "format": "%.10g",
            "placeholder": "missing",
        }
        bound(st.number_input, label, key, value, store, **options, **hidden)
