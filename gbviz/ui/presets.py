"""Buttons that set many things at once."""

from gbviz.boosting.settings import CLASSIC_DEMO
from gbviz.examples.lessons import LESSONS
from gbviz.ui.state import State


def reset_settings(state: State) -> None:
    state.settings, state.lesson = State().settings, None


def classic_demo(state: State) -> None:
    state.settings |= CLASSIC_DEMO


def start_lesson(state: State, name: str) -> None:
    lesson = LESSONS[name]
    state.open(lesson.sample)
    state.settings = State().settings | lesson.settings
    state.size, state.noise, state.lesson = lesson.size, lesson.noise, name
    state.pins, state.pins_to_fit = [], list(lesson.pinned)
    state.view = "Compare" if lesson.pinned else "Watch"
    state.go_to(0)
