"""The live runs: progress for a long fit, and no refit unless its Setup changed."""

import streamlit as st

from gbviz.analysis.run import Run
from gbviz.examples.toys import TOYS
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import Setup
from gbviz.present.rounds import error_panel
from gbviz.ui import cache
from gbviz.ui.dashboards import passing_chart
from gbviz.ui.state import State
from gbviz.ui.table import completed, table_of

SLICE_SECONDS = 0.1
SLICES_A_CHART = 4  # so a fit that ends sooner shows no progress


def run_key(setup: Setup) -> object:
    """Equal for Setups that give the same run."""
    return setup.file, setup.spec.reading, completed(setup).spec.fit_options()


def run_of(setup: Setup) -> Run:
    """The run, however far it has got."""
    spec, example = completed(setup).spec, setup.file.example
    toy = TOYS.get(example.name) if example else None
    truth = toy.truth if toy and spec.target == "y" and not spec.reading else None
    return cache.remember(
        "runs", run_key(setup), lambda: Run(table_of(setup).frame, spec.fit_options(), truth), MOST_PINS + 1
    )


def forget_other_runs(state: State) -> None:
    cache.keep_only("runs", [run_key(setup) for setup in (state.setup, *state.pins)])


def fitted(setup: Setup, mark_every: int) -> Run:
    """A fit that a click interrupts goes on where it was."""
    slot = st.empty()
    with slot, st.spinner("Preparing the model…"):
        run = run_of(setup)
        done = run.judge(SLICE_SECONDS)
    slices = 0
    while not done:
        slices += 1
        if slices % SLICES_A_CHART == 0:
            with slot.container():
                _progress(run, mark_every)
        st.session_state.get("state")  # any use of the session lets Streamlit cancel this page
        done = run.judge(SLICE_SECONDS)
    slot.empty()
    return run


def _progress(run: Run, every: int) -> None:
    done, wanted = run.model.last_round, run.model.settings.rounds
    st.progress(done / wanted, f"Fitting round {done:,} of {wanted:,}. Changing a setting starts again.")
    passing_chart(error_panel(run.snapshot().model, every))
