"""The player component on the page."""

import struct
from collections.abc import Callable
from typing import Any

import streamlit as st

from gbviz.player import assets
from gbviz.player.serialize import Dashboard, serialize
from gbviz.present.theme import Panel
from gbviz.ui.state import State

SCRIPT = assets.script("component")


def _mount(key: str | None, cue: tuple[int, int], payload: bytes, **callbacks: Any) -> None:
    # Plotly does not work inside a shadow root.
    component = st.components.v2.component("gbviz", js=SCRIPT, isolate_styles=False)
    component(key=key, data=struct.pack("<II", *cue) + payload, **callbacks)


def player(state: State, name: str, key: object, build: Callable[[], Dashboard]) -> None:
    """The board with the controls. There is one on the page, whichever the view."""

    def moved() -> None:
        cue, m = st.session_state["player"]["round"]
        if cue == state.cue[0]:  # otherwise the player has yet to hear of a jump
            state.round = m

    _mount("player", state.cue, state.remember(name, key, lambda: serialize(build())), on_round_change=moved)


def charts(state: State, name: str, key: object, build: Callable[[], list[Panel]], columns: int = 2) -> None:
    _mount(name, (0, 0), state.remember(name, key, lambda: serialize(Dashboard(build(), columns))))


def passing_chart(panel: Panel) -> None:
    """A chart that the same page may draw many times over, which rules out a key."""
    _mount(None, (0, 0), serialize(Dashboard([panel], 1)))
