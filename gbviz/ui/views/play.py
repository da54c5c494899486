"""The views that play in the browser: Watch and Compare."""

import streamlit as st

from gbviz.analysis.run import Run
from gbviz.player.dashboards import compare_dashboard, watch_dashboard
from gbviz.present.rounds import RUN_LETTERS
from gbviz.ui import boards
from gbviz.ui.state import State

MOST_PINS = len(RUN_LETTERS) - 1


def watch(state: State, run: Run) -> None:
    boards.player(state, "watch", (run.id, state.mark_every), lambda: watch_dashboard(run, state.mark_every))


def compare(state: State, run: Run) -> None:
    def pin() -> None:
        state.pins = [*state.pins, run][-MOST_PINS:]

    def unpin() -> None:
        state.pins = []

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Pin this run",
            on_click=pin,
            icon=":material/keep:",
            type="secondary" if state.pins else "primary",
            disabled=run in state.pins,
        )
        if state.pins:
            st.button("Clear pins", on_click=unpin)
        st.caption(
            "Pin a run, then change anything in the sidebar: the runs play side by side. Two can be pinned."
        )
    runs = [*state.pins, run]
    boards.player(state, "compare", [one.id for one in runs], lambda: compare_dashboard(runs))
