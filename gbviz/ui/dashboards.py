"""The player and the charts on the page."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from gbviz.player import assets
from gbviz.player.serialize import Dashboard, serialize
from gbviz.present.panels import Panel
from gbviz.ui.cache import remember
from gbviz.ui.parcels import Parcel, message
from gbviz.ui.place import RESULT_VIEWS, Place

SCRIPT = assets.script("component")


def parcel(name: str, key: object, build: Callable[[], Dashboard]) -> Parcel:
    return remember(name, key, lambda: Parcel(serialize(build())))


def player(place: Place, parts: Sequence[Parcel], best: int = 0, subject: str = "") -> None:
    """The dashboard with the controls. There is one on the page, whichever the view.

    It is the last of `parts`, with the panels of them all. A zoom lasts as long as the `subject`, if any.
    """
    shows_result = place.view in RESULT_VIEWS
    # A cue with a new id moves the player. `position` is where the browser is known to be.
    position = round_wanted(place, best), dict(place.picks)
    if st.session_state.get("position") != position:
        cue = {"id": random.randrange(2**32), "round": position[0], "picks": position[1]}
        st.session_state.update(position=position, cue=cue)

    def moved() -> None:
        cue_id, m, picks = st.session_state["player"]["position"]
        if cue_id != st.session_state["cue"]["id"]:  # the player has yet to hear of a jump
            return
        st.session_state["position"], place.picks = (m, picks), dict(picks)
        if shows_result:
            place.result_round = None if m == best else m
        else:
            place.round = m

    data = message(parts, cue=st.session_state["cue"], subject=subject)
    _mount("player", data, on_position_change=moved)


def round_wanted(place: Place, best: int) -> int:
    if place.view not in RESULT_VIEWS:
        return place.round
    return best if place.result_round is None else place.result_round


def charts(name: str, key: object, build: Callable[[], list[Panel]], columns: int = 2) -> None:
    _mount(name, message([parcel(name, key, lambda: Dashboard(build(), columns))]))


def _mount(key: str, data: bytes, **callbacks: Any) -> None:
    # Plotly does not work inside a shadow root.
    component = st.components.v2.component("gbviz", js=SCRIPT, isolate_styles=False)
    component(key=key, data=data, **callbacks)
