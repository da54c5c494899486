"""In Predict: all rows in order, with their reasons. A click on one opens its waterfall."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gbviz.analysis.predictions import COVERAGE, Predictions
from gbviz.modelling.spec import File
from gbviz.present.predictions import HIGHEST, IN_PLACE, Listing, prediction_columns
from gbviz.present.tasks import task_of
from gbviz.present.waterfall import waterfall_panel
from gbviz.present.words import count
from gbviz.tables.download import form_of
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.place import Place
from gbviz.ui.text import say
from gbviz.ui.widgets import page_of

A_PAGE = 500
REASON_WIDTH = 235  # pixels: three fit beside the prediction on a laptop
OWN_COLUMNS = 50
LIKELY = f"A likely range is meant to hold the actual value for {COVERAGE:.0%} of rows."
_CLICKED = "clicked row"


def draw(listing: Listing, file: File, place: Place | None, in_place: bool = False) -> None:
    """With a `place` these are the table's own rows: Explain knows them, and they download ranked."""
    orders, form = listing.orders, form_of(listing.reading)
    kept: dict[str, Any] = {"persist_state": "session", "width": 220}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = orders.index(IN_PLACE if in_place else HIGHEST)
        order = st.selectbox("Order", orders, first, key=f"order-{file.digest}", **kept)
        label = "Find by identifier" if listing.identifier else "Find by row number"
        search = st.text_input(label, key=f"find-{file.digest}", **kept)
        found = remember("found", (listing, order, search), lambda: listing.find(order, search))
        start = page_of("Rows", len(found), A_PAGE) * A_PAGE
        st.download_button(
            "Download predictions",
            lambda: form.write(listing.download(listing.find(HIGHEST if place else IN_PLACE))),
            f"predictions{form.suffix}",
            form.media_type,
            type="primary",
            on_click="ignore",
        )
    if len(found):
        _table(listing, found[start : start + A_PAGE])
    else:
        say(f"No row matches “{search}”.")
    raised, rows = task_of(listing.predictions.model).prediction, count(len(listing.cells), "row")
    notes = [
        f"Click a row to see how it adds up. ▲ raises {raised} and ▼ lowers it: associations, not causes.",
        f"The download has all {rows}, {'ranked' if place else 'each in its place'}.",
    ]
    if listing.predictions.bounds:
        notes.insert(0, LIKELY)
    if guarded := remember("guarded", listing.reading, lambda: form.guarded(listing.cells)):
        cells = count(guarded, "cell")
        notes.append(f"It puts an apostrophe in {cells} that a spreadsheet would take for a formula.")
    say(" ".join(notes), "muted")
    if (row := st.session_state.pop(_CLICKED, None)) is not None and listing.predictions.by[row] >= 0:
        _waterfall(listing, row, place)


def prediction_formats(predictions: Predictions) -> list[Any]:
    """How to show each of `prediction_columns`. Chances are to be given in percent."""
    spread = np.nanstd(predictions.predicted) or np.nanmax(np.abs(predictions.predicted)) or 1
    decimals = int(np.clip(2 - np.floor(np.log10(spread)), 0, 12))
    comma = "" if task_of(predictions.model).is_year else ","
    formats: dict[str, Callable[[str], Any]] = {
        "number": partial(st.column_config.NumberColumn, format=f"%{comma}.{decimals}f"),
        "chance": partial(st.column_config.ProgressColumn, format="%.1f%%", min_value=0, max_value=100),
        "label": st.column_config.TextColumn,
    }
    return [formats[column.kind](column.heading) for column in prediction_columns(predictions)]


def _table(listing: Listing, rows: np.ndarray) -> None:
    def clicked() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            st.session_state[_CLICKED] = int(rows[cells[0][0]])

    shown, formats = remember("page of rows", (listing, rows.tobytes()), lambda: _page(listing, rows))
    key = f"ranking-{id(shown)}"
    with st.container(key="ranking"):
        st.dataframe(
            shown,
            height=min(35 * len(shown) + 38, 423),
            hide_index=True,
            column_config=formats,
            placeholder="",
            key=key,
            on_select=clicked,
            selection_mode="single-cell",
        )


def _page(listing: Listing, rows: np.ndarray) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Columns go by position, since the user's may have the same names as ours."""
    predictions, cells, plain = listing.predictions, listing.cells.iloc[rows], st.column_config.Column
    columns: list[tuple[Any, Any]] = [(plain("Rank", width=56), pd.array(predictions.ranks[rows], "Int64"))]
    if listing.identifier:
        columns.append((plain(listing.identifier), cells[listing.identifier].array))
    else:
        columns.append((plain("Row in file"), listing.reading.rows[rows]))
    for format, added in zip(prediction_formats(predictions), prediction_columns(predictions), strict=True):
        columns.append((format, 100 * added.values[rows] if added.kind == "chance" else added.values[rows]))
    if listing.actual:
        columns.append((plain("Actual"), cells[listing.actual].array))
    if 0 < predictions.trained_on.sum() < len(predictions.by):
        columns.append((plain("Trained on"), np.where(predictions.trained_on[rows], "Yes", "")))
    for name, reasons in listing.reasons(rows).items():
        # The grid would size the column by its first rows alone, and push the last reason off the screen.
        width = min(24 + 7 * int(reasons.str.len().max()), REASON_WIDTH)
        columns.append((plain(name, width=width), reasons.array))
    others = [name for name in cells.columns if name not in (listing.identifier, listing.actual)]
    columns += [(plain(name), cells[name].array) for name in others[:OWN_COLUMNS]]
    table = pd.DataFrame({f"c{k}": values for k, (_, values) in enumerate(columns)})
    return table, {f"c{k}": format for k, (format, _) in enumerate(columns)}


@st.dialog("How this prediction adds up", width="large")
def _waterfall(listing: Listing, row: int, place: Place | None) -> None:
    predictions = listing.predictions
    model, m = predictions.predictors[predictions.by[row]]
    labels = {
        one.source: listing.values(np.array([row]), j)[0]
        for j, one in enumerate(model.inputs)
        if one.is_category and not one.part
    }
    say(listing.name_of(row), "heading")
    chart = waterfall_panel(model, m, predictions.x[:, row], labels)
    chart.title = "From the baseline to this row's prediction"  # a fold's round is not the one on the page
    dashboards.charts("clicked-waterfall", (listing, row), lambda: [chart], 1)
    if place:
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Ask “what if” in Explain"):
                place.view, place.part, place.row = "Explain", "One row", row + 1
                st.rerun()
            if model.ensemble is not predictions.model.ensemble:
                say(
                    "This run did not train on the row. The one in Explain did, so its numbers differ.",
                    "muted",
                )
