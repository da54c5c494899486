"""What a visitor should know before trusting any view."""

from functools import partial

import numpy as np
import streamlit as st

from gbviz.analysis.run import Run
from gbviz.analysis.suspects import giveaways, stray_rows, unfinished_rows
from gbviz.present.caveats import about_aftermath, about_left_out, about_unfinished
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
    cautions += remember("left out", run.id, lambda: about_left_out(run, state.spec))
    key = table, run.model.target, run.model.features, run.data.grouped_by
    if leaks := remember("leaks", key, lambda: [f"“{name}”" for name in giveaways(run)]):
        cautions.append(
            f"The target can be read almost exactly from {listed(leaks, joint='or')} alone. "
            "Take it off the features if you would not know it in advance. "
            "If new rows will have new values of it, make it the Group in the Data view."
        )
    else:
        cautions += remember("aftermath", key, lambda: about_aftermath(run))
    if cautions:
        say(" ".join(cautions), "warning")
    key_of_rows = table, run.model.target, run.model.features, state.spec.weights
    strays, unfinished = remember("odd rows", key_of_rows, lambda: (stray_rows(run), unfinished_rows(run)))
    if len(unfinished):
        _offer_to_leave_out(state, table, unfinished, about_unfinished(run, unfinished))
    elif len(strays):
        _offer_to_leave_out(state, table, strays, _about_strays(table, run, strays))


def _about_strays(table: Table, run: Run, rows: np.ndarray) -> str:
    name, amount = run.model.target.name, task_of(run.model).amount
    places = zip(table.frame[name].iloc[rows], table.reading.rows[rows], strict=True)
    named = listed([f"{amount(value, 8)} in row {row}" for value, row in places], 4)
    return f"{name} is {named}, far from all other values. That sways every average."


def _offer_to_leave_out(state: State, table: Table, rows: np.ndarray, why: str) -> None:
    in_file = table.reading.rows[rows].tolist()
    spec = state.spec.with_reading(leave_out=sorted({*state.spec.reading.get("leave_out", ()), *in_file}))
    with st.container(horizontal=True, vertical_alignment="center"):
        say(why, "warning")
        st.button(f"Leave out {count(len(rows), 'row')}", on_click=read_again, args=[state, spec])
