"""What a visitor should know before trusting any view."""

from functools import partial

import numpy as np
import streamlit as st

from gbviz.analysis.run import Run
from gbviz.present.caveats import giveaways, stray_rows
from gbviz.present.tasks import task_of
from gbviz.present.words import count, listed
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.table import Table, read_again
from gbviz.ui.text import say
from gbviz.ui.views.reading import confirm_encoding


def draw(state: State, table: Table, run: Run) -> None:
    if (lesson := state.lesson) and state.place.view in ("Watch", "Compare"):
        say(lesson.watch, "note", f"{lesson.title}.")
    confirm_encoding("own", table.reading, state.spec, partial(read_again, state))
    cautions = [question.message for question in table.reading.questions[:1]]
    if cautions:
        cautions.append("You can choose in the Data view.")
    cautions += table.reading.alerts
    if totals := table.reading.totals:
        cautions.append(f"Left out: {count(totals, 'row')} of totals, listed in the Data view.")
    if skipped := len(table.frame) - run.data.table_rows:
        lacking = "a target or a weight" if state.spec.weights else "a target"
        cautions.append(f"Left out: {count(skipped, 'row')} without {lacking}.")
    key = table, run.model.target, run.model.features, run.data.grouped_by
    if leaks := remember("leaks", key, lambda: [f"“{name}”" for name in giveaways(run)]):
        cautions.append(
            f"The target can be read almost exactly from {listed(leaks, joint='or')} alone. "
            "Take it off the features if you would not know it in advance. "
            "If new rows will have new values of it, make it the Group in the Data view."
        )
    if cautions:
        say(" ".join(cautions), "warning")
    if len(
        rows := remember("strays", (table, run.model.target, state.spec.weights), lambda: stray_rows(run))
    ):
        _offer_to_leave_out(state, table, run, rows)


def _offer_to_leave_out(state: State, table: Table, run: Run, rows: np.ndarray) -> None:
    in_file, amount = table.reading.rows[rows].tolist(), task_of(run.model).amount
    values = table.frame[run.model.target.name].iloc[rows]
    named = listed(
        [f"{amount(value, 8)} in row {row}" for value, row in zip(values, in_file, strict=True)], 4
    )
    spec = state.spec.with_reading(leave_out=sorted({*state.spec.reading.get("leave_out", ()), *in_file}))
    with st.container(horizontal=True, vertical_alignment="center"):
        say(
            f"{run.model.target.name} is {named}, far from all other values. That sways every average.",
            "warning",
        )
        st.button(f"Leave out {count(len(rows), 'row')}", on_click=read_again, args=[state, spec])
