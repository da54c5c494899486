"""Share: the replay, the model, the rounds, the code and the link."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import streamlit as st

from gbviz.analysis.run import Run
from gbviz.modelling import saved_work
from gbviz.modelling.model_file import to_json
from gbviz.player.replay import replay_html
from gbviz.present.snippet import snippet
from gbviz.tables.export import to_csv
from gbviz.ui.files import work_of
from gbviz.ui.state import State
from gbviz.ui.text import say


def draw(state: State, run: Run, m: int) -> None:
    model, file, every = run.model, state.setup.file, state.place.mark_every
    work = work_of(state)
    left, right = st.columns(2, gap="large")
    with left:
        say("Send it to someone", "heading")
        _offer(
            "Download replay (has your data inside)",
            "replay.html",
            lambda: replay_html(run, m, every),
            f"One file that plays offline in any browser, with the narration and the effects at round {m:,}. "
            "It holds the plotted rows of the target and the features, and no other columns.",
            "primary",
        )
        _offer(
            "Download model",
            "model.json",
            lambda: to_json(model),
            "Every round's step and learner, for the Predict view or gbviz.load. It holds no rows, but it "
            "does name the columns, their ranges and their labels.",
        )
        _offer(
            "Download round table",
            "rounds.csv",
            lambda: to_csv(model.history.reset_index()),
            "The feature, step and errors of every round, for a spreadsheet.",
        )
        say("Link", "heading")
        if file.example is None:
            say("Nothing from your own table goes in the address bar, so send the replay instead.", "muted")
        else:
            say(
                "The address bar holds this sample, the settings and the round. Copy it to come back here.",
                "muted",
            )
    with right:
        say("Come back to it", "heading")
        _offer(
            "Save this work (has your data inside)",
            Path(file.name).stem + saved_work.SUFFIX,
            lambda: saved_work.to_bytes(work),
            "The whole file that you opened, with your choices, pins, view and round. "
            "Upload it here, or start with gbviz FILE, to bring it all back.",
        )
        say("Reproduce it in Python", "heading")
        st.code(snippet(work.setup), "python", wrap_lines=True)
        if file.example is None:
            say(f"Run it in a folder that holds your table as {file.name}.", "muted")
        else:
            _offer("Download the table", file.name, lambda: file.data, "Run the code in the same folder.")


def _offer(
    label: str,
    name: str,
    build: Callable[[], bytes | str],
    about: str,
    kind: Literal["primary", "secondary"] = "secondary",
) -> None:
    st.download_button(label, build, name, on_click="ignore", type=kind)
    say(about, "muted")
