"""The page: the sidebar, the row of views, and the chosen view."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from gbviz.analysis.run import Run
from gbviz.errors import InputError
from gbviz.examples.lessons import LESSONS
from gbviz.player import assets
from gbviz.player.dashboards import timeline
from gbviz.player.serialize import Dashboard
from gbviz.ui import boards, presets, sidebar
from gbviz.ui.command import FILE_VARIABLE
from gbviz.ui.fitting import fitted
from gbviz.ui.link import from_link, to_link
from gbviz.ui.state import VIEWS, File, State
from gbviz.ui.table import current_table, fit_options, target_facts
from gbviz.ui.text import say
from gbviz.ui.views import cautions, data, explain, inside, judge, play, predict, share
from gbviz.ui.widgets import bound, setter

STYLE = (Path(__file__).parent / "page.css").read_text(encoding="utf-8") + assets.STYLE
PLAYED: dict[str, Callable[[State, Run], None]] = {"Watch": play.watch, "Compare": play.compare}
AT_A_ROUND: dict[str, Callable[[State, Run, int], None]] = {
    "Inside this round": inside.draw,
    "Explain": explain.draw,
    "Judge": judge.draw,
    "Predict": predict.draw,
    "Share": share.draw,
}


def draw() -> None:
    st.set_page_config("gbviz: watch boosting learn", "📈", layout="wide")
    st.html(f"<style>{STYLE}</style>")
    if "state" not in st.session_state:
        st.session_state["state"] = _first_state()
    state: State = st.session_state["state"]
    _top_row(state)
    notices, body = st.container(key="notices"), st.container(key="body")
    table = target = run = None
    with notices, _problems_shown():
        with st.sidebar:
            st.html('<div class="gb-brand"><b>gbviz</b> watch boosting learn</div>')
            sidebar.choose_table(state)
        with st.spinner("Reading the table…"):
            table = current_table(state)
            target = target_facts(state, table)
        options = fit_options(state, table, target)
        with st.sidebar:
            sidebar.choose_target(state, table, target, options)
            sidebar.choose_settings(state, target, options)
        if state.view != "Data":
            while state.pins_to_fit:
                state.pins.append(fitted(state, table, options | state.pins_to_fit[0], "pin"))
                state.pins_to_fit.pop(0)
            run = fitted(state, table, options)
            cautions.draw(state, table, run)
    with body, _problems_shown():
        if state.view == "Data":
            data.draw(state, table, target)
        elif run:
            _view(state, run)
    _write_link(state)


@st.fragment
def _view(state: State, run: Run) -> None:
    """A fragment, so that moving the round redraws nothing else."""
    with _problems_shown():
        if state.view in PLAYED:
            PLAYED[state.view](state, run)
        elif state.view in AT_A_ROUND:
            boards.player(state, "controls", run.id, lambda: Dashboard([], timeline=timeline(run)))
            with st.container(key="hint", horizontal=True, vertical_alignment="center"):
                if state.round == 0 < run.model.best_round and state.view != "Inside this round":
                    say("This is round 0, where the model has learnt nothing yet.", "note")
                    label = f"Go to round {run.model.best_round:,}, the best"
                    st.button(label, on_click=state.go_to, args=[run.model.best_round], type="primary")
            with st.container(key=f"view-{VIEWS.index(state.view)}"):
                AT_A_ROUND[state.view](state, run, min(state.round, run.model.last_round))
    _write_link(state)


def _first_state() -> State:
    state = from_link(_read_link())
    if (path := os.environ.get(FILE_VARIABLE)) and Path(path).is_file():
        file = File(Path(path).name, Path(path).read_bytes())
        if "sample" in st.query_params:
            state.own = file
        else:
            state.open_own(file)
    return state


def _read_link() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _write_link(state: State) -> None:
    link = to_link(state)
    if link != _read_link():
        st.query_params.from_dict(link)


def _top_row(state: State) -> None:
    def start(name: str) -> None:
        presets.start_lesson(state, name)
        st.session_state["lessons"] = False

    with st.container(horizontal=True, vertical_alignment="center", key="top"):
        bound(
            st.segmented_control,
            "View",
            "view",
            state.view,
            setter(state, "view"),
            options=VIEWS,
            required=True,
            label_visibility="collapsed",
        )
        with st.popover("Lessons", icon=":material/school:", key="lessons", on_change="rerun"):
            for name, lesson in LESSONS.items():
                st.button(lesson.title, on_click=start, args=[name], width="stretch")


@contextmanager
def _problems_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        say(str(error), "problem")
    except Exception:
        logging.getLogger("gbviz").exception("Unexpected error")
        say("gbviz hit an error of its own; see its terminal. Your settings are kept.", "problem")
