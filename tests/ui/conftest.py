import pytest
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager

from gbviz.analysis.run import Run
from gbviz.ui import fitting


@pytest.fixture(autouse=True)
def _fresh_cache_and_whole_fits(monkeypatch):
    """The test runner gives every app the same session, and never polls."""
    monkeypatch.setattr(fitting._Worker, "start", lambda worker, _: worker.work(None))
    # Each app would read every installed package's metadata, in search of components that we do not use.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
    st.cache_resource.clear()


@pytest.fixture
def fits(monkeypatch):
    """Every run that the page starts."""
    runs = []

    def noted(*arguments):
        runs.append(Run(*arguments))
        return runs[-1]

    monkeypatch.setattr(fitting, "Run", noted)
    return runs
