"""Keeps the browser's tab in step with the state, through browser_tab.js."""

from pathlib import Path

import streamlit as st

from gbviz.ui.link import to_link
from gbviz.ui.state import State

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def update(state: State) -> None:
    data = {
        "visit": state.visit,
        "link": to_link(state),
        "hasOwnTable": bool(state.own_tables),
        "answered": st.session_state.get("tab", {}).get("call") or 0,
    }
    component = st.components.v2.component("gbviz_tab", js=SCRIPT)
    if component(key="tab", data=data, on_lost_change=lambda: None, on_call_change=lambda: None).lost:
        state.was_lost = True
        st.rerun()
