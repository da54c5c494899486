"""The views that play in the browser: Watch, Inside this round and Compare."""

import streamlit as st

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.run import Run
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import Setup
from gbviz.player.dashboards import (
    compare_errors,
    compare_panels,
    inside_dashboard,
    watch_errors,
    watch_panels,
)
from gbviz.player.serialize import Dashboard
from gbviz.present.differences import differences
from gbviz.present.verdict import better_run
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.fitting import run_of
from gbviz.ui.state import State
from gbviz.ui.table import completed
from gbviz.ui.text import say

HOW_TO_PIN = "Pin a run, then change anything in the sidebar: the runs play side by side. Two can be pinned."


def watch(state: State, run: Run) -> None:
    still, every, lesson = run.snapshot(), state.place.mark_every, _lesson_text(state)
    frames = dashboards.parcel("watch frames", still.extent, lambda: Dashboard(watch_panels(still)))
    rest = dashboards.parcel(
        "watch", (still.revision, every, lesson), lambda: watch_errors(still, every, lesson)
    )
    dashboards.player(state.place, [frames, rest], subject=run.id)


def inside(state: State, run: Run) -> None:
    m = min(state.place.round, len(run.moves))
    stages = dashboards.parcel("inside", (run.revision, m), lambda: inside_dashboard(run, m))
    dashboards.player(state.place, [stages])


def _lesson_text(state: State) -> str:
    return f"{state.lesson.title}. {state.lesson.watch}" if state.lesson else ""


def _standing(runs: list[Run]) -> str:
    if not all(run.judged for run in runs):
        return "The runs will be ranked once they have been tested."
    if runs[-1] in runs[:-1] and len(runs) == 2:
        return "Now change anything in the sidebar."
    key = [run.id for run in runs]
    return remember(
        "standing", key, lambda: better_run([Assessment(run, run.model.best_round) for run in runs])
    )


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
        say(_standing([*pinned, run]) if pinned else HOW_TO_PIN, "plain" if pinned else "muted")
    _side_by_side(state, [one.snapshot() for one in (*pinned, run)])


def _side_by_side(state: State, stills: list[Run]) -> None:
    titles = differences([completed(setup) for setup in (*state.pins, state.setup)])
    extents, revisions = [one.extent for one in stills], [one.revision for one in stills]
    frames = dashboards.parcel(
        "compare frames", (extents, titles), lambda: Dashboard(compare_panels(stills, titles))
    )
    lesson = _lesson_text(state)
    rest = dashboards.parcel("compare", (revisions, lesson), lambda: compare_errors(stills, lesson))
    dashboards.player(state.place, [frames, rest], subject=" ".join(one.id for one in stills))
