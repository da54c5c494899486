"""Fitting on the page: progress for a long run, and no refit unless something changed."""

from typing import Any

import streamlit as st

from gbviz.analysis.run import Run
from gbviz.examples.toys import TOYS
from gbviz.present.rounds import error_panel
from gbviz.ui.boards import passing_chart
from gbviz.ui.state import State
from gbviz.ui.table import Table

SLICE_SECONDS = 0.1
SLICES_A_CHART = 4  # so a fit that ends sooner shows no progress


def fitted(state: State, table: Table, options: dict[str, Any], name: str = "run") -> Run:
    """A run that a click interrupts goes on where it was, if the options are still the same."""
    toy = TOYS.get(state.source)
    truth = toy.truth if toy and options["target"] == "y" and not state.choices.formats else None
    slot = st.empty()
    with slot, st.spinner("Preparing the model…"):
        run = state.remember(name, (table, options), lambda: Run(table.frame, options, truth))
        done = run.advance(SLICE_SECONDS)
    slices = 0
    while not done:
        slices += 1
        if slices % SLICES_A_CHART == 0:
            with slot.container():
                _progress(run, state.mark_every)
        st.session_state.get("state")  # any use of the session lets Streamlit cancel this page
        done = run.advance(SLICE_SECONDS)
    slot.empty()
    return run


def _progress(run: Run, every: int) -> None:
    done, wanted = run.model.last_round, run.model.settings.rounds
    st.progress(done / wanted, f"Fitting round {done:,} of {wanted:,}. Changing a setting starts again.")
    with run.lock:
        chart = error_panel(run.model, every, cursor=False)
    passing_chart(chart)
