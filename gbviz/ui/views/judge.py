"""Judge: is the model any good, and what would improve it?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.measures import cheapest_threshold
from gbviz.analysis.run import Run
from gbviz.present import verdict
from gbviz.present.advice import advise
from gbviz.present.caveats import about_groups, about_weights
from gbviz.present.misses import worst_misses
from gbviz.present.panels import Panel
from gbviz.present.tasks import task_of
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.fitting import rivals_of, run_of
from gbviz.ui.place import COSTS, LEAST_COST, MOST_COST, Place
from gbviz.ui.state import State
from gbviz.ui.text import grid, say
from gbviz.ui.views.results import assessment_of
from gbviz.ui.widgets import bound, setter

PANEL_ROOM = 38  # lines of text, shared by the charts


def draw(state: State, run: Run, m: int) -> None:
    result, task, key = assessment_of(run, m), task_of(run.model), (run.id, m)
    threshold = state.place.threshold / 100
    say(
        verdict.in_practice(result, threshold),
        "warning gb-verdict" if verdict.is_doubtful(result) else "good gb-verdict",
        verdict.verdict(result),
    )
    with st.container(horizontal=True, vertical_alignment="center", key="advice"):
        _advise(state, result)
    left, right = st.columns([1.15, 1], gap="medium")
    with left:
        grid(
            *remember("scores", (key, threshold), lambda: verdict.score_table(result, threshold)),
            "numbers gb-scores",
        )
        say(
            " ".join(
                verdict.how_tested(result)
                + about_groups(result, state.spec)
                + about_weights(result, state.spec)
            ),
            "muted",
        )
        if task.has_threshold:
            _threshold(state.place)
        if task.labels:
            grid(*verdict.confusion_table(result, threshold))
        if task.lists_misses:
            say("The worst misses", "heading")
            grid(*remember("misses", key, lambda: worst_misses(result)))
    with right:

        def panels() -> list[Panel]:
            made = task.score_panels(result)
            return [replace(one, height=PANEL_ROOM / len(made)) for one in made]

        dashboards.charts("score charts", key, panels, 1)


def _advise(state: State, result: Assessment) -> None:
    rivals = [run_of(setup) for setup in rivals_of(state.setup, result.run)]
    key = result.run.id, result.m, [rival.judged for rival in rivals]
    advice = remember("advice", key, lambda: advise(result, rivals))
    say(advice.text)
    if advice.button and st.button(advice.button, type="primary"):
        state.set(**advice.changes or {})
        state.place.result_round = None
        st.rerun()


def _threshold(place: Place) -> None:
    def set_cost(name: str, cost: float) -> None:
        setattr(place, name, cost)
        place.threshold = min(max(round(100 * cheapest_threshold(place.alarm_cost, place.miss_cost)), 1), 99)

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        help = "A row is called for the class being predicted when its chance is at least this."
        limits = {"min_value": 0, "max_value": 100, "format": "%d%%"}
        bound(
            st.slider,
            "Threshold",
            "threshold",
            place.threshold,
            setter(place, "threshold"),
            help=help,
            **limits,
        )
        with st.popover("Set from costs"):
            for mistake, name in COSTS.items():
                amounts = {"min_value": LEAST_COST, "max_value": MOST_COST, "step": 1.0, "format": "%g"}
                bound(
                    st.number_input,
                    f"Cost of {mistake}",
                    mistake,
                    getattr(place, name),
                    partial(set_cost, name),
                    **amounts,
                )
