"""The page: the sidebar, the row of views, and the chosen view."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import streamlit as st

from gbviz.analysis.run import Run
from gbviz.errors import InputError
from gbviz.examples.lessons import LESSONS
from gbviz.modelling.saved_work import is_saved_work
from gbviz.modelling.spec import File, Setup
from gbviz.player import assets
from gbviz.player.dashboards import timeline
from gbviz.player.serialize import Dashboard
from gbviz.ui import browser_tab, dashboards, sessions, sidebar
from gbviz.ui.command import FILE_VARIABLE
from gbviz.ui.files import open_file
from gbviz.ui.fitting import follow, forget_other_runs, held_back, rivals_of, run_of, wait_for
from gbviz.ui.link import from_link
from gbviz.ui.place import VIEWS
from gbviz.ui.state import State
from gbviz.ui.table import forget_other_tables, table_of
from gbviz.ui.text import say
from gbviz.ui.views import cautions, data, explain, judge, play, predict, share
from gbviz.ui.widgets import setter, switch

STYLE = (Path(__file__).parent / "page.css").read_text(encoding="utf-8") + assets.STYLE
PLAYED: dict[str, Callable[[State, Run], None]] = {
    "Watch": play.watch,
    "Inside this round": play.inside,
    "Compare": play.compare,
}
AT_A_ROUND: dict[str, Callable[[State, Run, int], None]] = {
    "Explain": explain.draw,
    "Judge": judge.draw,
    "Predict": predict.draw,
    "Share": share.draw,
}
LOST = (
    "The table that you uploaded in this tab is gone: the page was reloaded, gbviz was restarted, or the "
    "connection was away for too long. Upload it again. “Save this work”, in Share, keeps it for another day."
)


def draw() -> None:
    st.set_page_config("gbviz: watch boosting learn", "📈", layout="wide")
    st.html(f"<style>{STYLE}</style>")
    if "state" not in st.session_state:
        st.session_state["state"] = _first_state()
    state: State = st.session_state["state"]
    top, notices, body = (st.container(key=name) for name in ("top", "notices", "body"))
    with notices, _problems_shown(), st.spinner("Reading the table…"):
        if state.arrived:
            open_file(state, state.arrived)
    state.arrived = None
    row = top.container(horizontal=True, vertical_alignment="center")
    with row:
        _views_and_lessons(state)
    table = spec = run = None
    with notices, _problems_shown():
        _news_of_files(state)
        with st.sidebar:
            st.html('<div class="gb-brand"><b>gbviz</b> watch boosting learn</div>')
            sidebar.choose_table(state)
        with st.spinner("Reading the table…"):
            forget_other_tables(state)
            table = table_of(state.setup)
            spec = table.guesses.complete(state.spec)
            forget_other_runs(state)
        with st.sidebar:
            target = table.guesses.about(str(spec.target))
            sidebar.choose_roles(state, table, spec, target)
            sidebar.choose_settings(state, spec, target)
        if state.place.view != "Data":
            with st.spinner("Preparing the model…"):
                shown = [state.setup, *(state.pins if state.place.view == "Compare" else ())]
                wait_for(shown)
                run = run_of(state.setup)
                with row:
                    follow([*shown, *(rivals_of(state.setup, run) if state.place.view == "Judge" else ())])
                with held_back():
                    cautions.draw(state, table, run)
    with body:
        if state.place.view == "Data":
            with _problems_shown(), _working():
                data.draw(state, table, spec)
        _view(state.setup, has_run=run is not None)


@st.fragment
def _view(drawn: Setup, has_run: bool) -> None:
    """A fragment, so that moving the round redraws nothing else."""
    state: State = st.session_state["state"]
    if state.setup is not drawn:  # a button in the view has changed the run, which the whole page follows
        st.rerun()
    with _problems_shown():
        if has_run:
            run = run_of(state.setup)
            with held_back(), _working():
                _draw_run(state, run)
    with st.container(key="browser-tab"):
        browser_tab.update(state)


def _draw_run(state: State, run: Run) -> None:
    place, model = state.place, run.model
    if place.view in PLAYED:
        PLAYED[place.view](state, run)
    elif not run.judged:
        say(
            f"{place.view} opens once the model has been fitted and tested. Watch can play meanwhile.", "note"
        )
    else:
        controls = dashboards.parcel(
            "controls", run.id, lambda: Dashboard([], timeline=timeline(run, narrated=False))
        )
        dashboards.player(place, [controls], model.best_round)
        with st.container(key=f"view-{VIEWS.index(place.view)}"):
            m = dashboards.round_wanted(place, model.best_round)
            AT_A_ROUND[place.view](state, run, min(m, model.last_round))


def _first_state() -> State:
    state = from_link({name: st.query_params.get_all(name) for name in st.query_params})
    if (path := os.environ.get(FILE_VARIABLE)) and Path(path).is_file():
        file = File(Path(path).name, Path(path).read_bytes())
        if "sample" not in st.query_params:
            state.arrived = file
        elif not is_saved_work(file):
            state.set_aside = (Setup(file),)
    sessions.note_visit(state.visit)
    return state


def _views_and_lessons(state: State) -> None:
    lessons = {lesson.title: lesson for lesson in LESSONS.values()}
    switch("View", VIEWS, state.place.view, lambda view: setattr(state.place, "view", view))
    st.menu_button(
        "Lessons",
        list(lessons),
        icon=":material/school:",
        key="lessons",
        on_click=lambda: state.start_lesson(lessons[st.session_state["lessons"]]),
    )


def _news_of_files(state: State) -> None:
    def open_anyway(file: File) -> None:
        state.open(Setup(file))
        state.place.view = "Data"

    if state.was_lost:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(LOST, "warning")
            st.button("Dismiss", "dismiss-loss", on_click=setter(state, "was_lost"), args=[False])
    if refusal := state.refusal:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(f"{refusal.reason} Your work is as it was.", "problem", f"{refusal.name} was not opened.")
            if refusal.mendable:
                st.button("Choose how to read it", on_click=open_anyway, args=[refusal.mendable])
            st.button("Dismiss", on_click=setter(state, "refusal"), args=[None])


def _working() -> AbstractContextManager[None]:
    """It shows after half a second."""
    return st.spinner("Working on it…", show_time=True)


@contextmanager
def _problems_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        say(str(error), "problem")
    except Exception:
        logging.getLogger("gbviz").exception("Unexpected error")
        say("gbviz hit an error of its own; see its terminal. Your settings are kept.", "problem")
