"""Predict: score a file of new rows, with this run or a saved model."""

from collections.abc import Callable

import streamlit as st

from gbviz.analysis.new_rows import read_new_rows, with_predictions
from gbviz.analysis.run import Run
from gbviz.errors import InputError
from gbviz.modelling.model import Model, from_json
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.present.rounds import error_panel
from gbviz.present.words import count, listed
from gbviz.tables.export import to_csv
from gbviz.tables.read import read
from gbviz.tables.source import file_type
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.text import bullets, preview, say
from gbviz.ui.views.reading import ask
from gbviz.ui.widgets import bound, pick, setter, upload


def draw(state: State, run: Run, m: int) -> None:
    scoring = state.scoring

    def use_model(file: File | None) -> None:
        scoring.saved_model, scoring.saved_round = file, None

    left, right = st.columns(2, gap="medium")
    with left:
        label = "New rows: any column order, no target needed"
        upload(label, "new-rows", lambda file: setattr(scoring, "rows", Setup(file)))
        if scoring.rows:
            _in_use(scoring.rows.file, "Put these rows away", setter(scoring, "rows"))
    with right:
        upload("A saved model, to use instead of this run (optional)", "saved-model", use_model)
        model, source = run.model, run.id
        if saved := scoring.saved_model:
            _in_use(saved, "Use this run again", use_model)
            model, source = remember("saved", saved, lambda: from_json(saved.data)), saved.digest
            m = model.best_round if scoring.saved_round is None else scoring.saved_round
            label, store = "Round of the saved model", setter(scoring, "saved_round")
            bound(
                st.number_input,
                label,
                f"round-of-{source}",
                m,
                store,
                min_value=0,
                max_value=model.last_round,
            )
    with left:
        whose = f"the saved model {saved.name}" if saved else "this run"
        needs = listed([f"“{name}”" for name in model.features], 12)
        say(f"{model.target.prediction_name}, from {whose} at round {m:,}. It needs {needs}.")
    if scoring.rows:
        try:
            _score(state, scoring.rows, model, source, m)
        except InputError as error:
            say(str(error), "problem", f"{scoring.rows.file.name}:")
    elif saved:
        dashboards.charts("saved-errors", source, lambda: [error_panel(model)], 1)


def _in_use(file: File, label: str, store: Callable[[None], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        say(file.name, lead="In use:")
        st.button(label, on_click=store, args=[None])


def _score(state: State, setup: Setup, model: Model, source: str, m: int) -> None:
    def read_as(spec: Spec) -> None:
        state.scoring.rows = Setup(file, spec)

    file, spec = setup.file, setup.spec
    sheets = remember(
        "new-sheets",
        file,
        lambda: read(file.data, keep_all=True).sheets if file_type(file.data) == "workbook" else [],
    )
    if len(sheets) > 1:
        options = {None: "Automatic"} | {sheet: f"Sheet {sheet}" for sheet in sheets}
        pick(
            "Sheet",
            "new-sheet",
            options,
            spec.reading.get("sheet"),
            lambda sheet: read_as(spec.with_reading(sheet=sheet)),
        )
    sheet, answers = spec.reading.get("sheet"), dict(spec.formats)
    key = file, source, sheet, answers
    rows = remember("new-rows", key, lambda: read_new_rows(model, file.data, sheet, answers))
    ask("new", rows.reading, spec, read_as)
    scored = remember("predictions", (key, m), lambda: with_predictions(model, rows, m))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download predictions",
            lambda: to_csv(scored),
            "predictions.csv",
            "text/csv",
            type="primary",
            on_click="ignore",
        )
        say(f"{count(len(scored), 'row')} of {file.name}, scored at round {m:,}.")
    if notes := rows.notes + rows.reading.notes:
        bullets(notes)
    preview(scored[[scored.columns[-1], *scored.columns[:-1]]])
