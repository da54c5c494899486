"""The views that play in the browser: Watch, Inside this round and Compare."""

import streamlit as st

from gbviz.analysis.differences import differences
from gbviz.analysis.run import Run
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import Setup
from gbviz.player.dashboards import compare_dashboard, inside_dashboard, watch_dashboard
from gbviz.ui import dashboards
from gbviz.ui.fitting import run_of
from gbviz.ui.state import State
from gbviz.ui.table import completed


def watch(state: State, run: Run) -> None:
    every, lesson = state.place.mark_every, _lesson_text(state)
    dashboards.player(
        state.place, "watch", (run.id, every, lesson), lambda: watch_dashboard(run, every, lesson)
    )


def inside(state: State, run: Run) -> None:
    m = min(state.place.round, run.model.last_round)
    dashboards.player(state.place, "inside", (run.id, m), lambda: inside_dashboard(run, m))


def _lesson_text(state: State) -> str:
    return f"{state.lesson.title}. {state.lesson.watch}" if state.lesson else ""


def compare(state: State, run: Run) -> None:
    def set_pins(*pins: Setup) -> None:
        state.pins = pins[-MOST_PINS:]
        st.rerun()  # the whole page, as a lesson's banner may have to go

    pinned = [run_of(setup) for setup in state.pins]
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Pin this run",
            icon=":material/keep:",
            type="secondary" if pinned else "primary",
            disabled=run in pinned,
        ):
            set_pins(*state.pins, state.setup)
        if pinned and st.button("Clear pins"):
            set_pins()
        st.caption(
            "Pin a run, then change anything in the sidebar: the runs play side by side. Two can be pinned."
        )
    runs, titles = [*pinned, run], differences([completed(setup) for setup in (*state.pins, state.setup)])
    lesson = _lesson_text(state)
    key = [one.id for one in runs], titles, lesson
    dashboards.player(state.place, "compare", key, lambda: compare_dashboard(runs, titles, lesson))
