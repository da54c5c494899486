"""Predict: score a file of new rows, with this run or a saved model."""

import streamlit as st

from gbviz.analysis.new_rows import read_new_rows, with_predictions
from gbviz.analysis.run import Run
from gbviz.errors import InputError
from gbviz.modelling.model import Model
from gbviz.modelling.model_file import from_json
from gbviz.present.rounds import error_panel
from gbviz.present.words import count, listed
from gbviz.tables.export import to_csv
from gbviz.tables.read import read
from gbviz.tables.source import file_type
from gbviz.ui import boards
from gbviz.ui.state import Choices, File, State
from gbviz.ui.text import bullets, preview, say
from gbviz.ui.views.data import ask
from gbviz.ui.widgets import pick, setter, upload


def draw(state: State, run: Run, m: int) -> None:
    def open_rows(file: File | None) -> None:
        state.new_rows, state.new_choices = file, Choices()

    left, right = st.columns(2, gap="medium")
    with left:
        upload("New rows: any column order, no target needed", "new-rows", open_rows)
        if state.new_rows:
            st.button("Put these rows away", on_click=open_rows, args=[None])
    with right:
        upload(
            "A saved model, to use instead of this run (optional)",
            "saved-model",
            setter(state, "saved_model"),
        )
        model, source = run.model, run.id
        if saved := state.saved_model:
            st.button("Use this run again", on_click=setter(state, "saved_model"), args=[None])
            model, source = state.remember("saved", saved, lambda: from_json(saved.data)), saved.id
            label = "Round of the saved model"
            m = st.number_input(label, 0, model.last_round, model.best_round, key=f"saved-round-{saved.id}")
    with left:
        whose = f"the saved model {saved.name}" if saved else "this run"
        needs = listed([f"“{name}”" for name in model.features], 12)
        say(f"{model.target.prediction_name}, from {whose} at round {m:,}. It needs {needs}.")
    if state.new_rows:
        try:
            _score(state, state.new_rows, model, source, m)
        except InputError as error:
            say(str(error), "problem", f"{state.new_rows.name}:")
    elif saved:
        boards.charts(state, "saved-errors", source, lambda: [error_panel(model, cursor=False)], 1)


def _score(state: State, file: File, model: Model, source: str, m: int) -> None:
    choices = state.new_choices
    sheets = state.remember(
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
            choices.layout.get("sheet"),
            lambda sheet: choices.layout.update(sheet=sheet),
        )
    sheet, answers = choices.layout.get("sheet"), dict(choices.formats)
    key = file, source, sheet, answers
    rows = state.remember("new-rows", key, lambda: read_new_rows(model, file.data, sheet, answers))
    ask(rows.reading.questions, choices, "new")
    scored = state.remember("predictions", (key, m), lambda: with_predictions(model, rows, m))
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
