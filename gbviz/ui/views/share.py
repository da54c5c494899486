"""Share: the summary, the replay, the saved work, the model and the code."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import streamlit as st

from gbviz import limits
from gbviz.analysis.drivers import Drivers
from gbviz.analysis.run import Run
from gbviz.modelling import saved_work
from gbviz.modelling.model_file import to_json
from gbviz.player.replay import replay_html
from gbviz.player.summary import summary_html
from gbviz.present.snippet import snippet
from gbviz.present.tasks import task_of
from gbviz.tables.export import to_csv
from gbviz.ui.files import work_of
from gbviz.ui.place import TEXT_LENGTH
from gbviz.ui.state import State
from gbviz.ui.table import table_of
from gbviz.ui.text import say
from gbviz.ui.views.results import assessment_of
from gbviz.ui.widgets import bound, setter


def draw(state: State, run: Run, m: int) -> None:
    model, file, place, work = run.model, state.setup.file, state.place, work_of(state)
    result, reading = assessment_of(run, m), table_of(state.setup).reading
    usual_title = task_of(model).title
    title, threshold = place.title.strip() or usual_title, place.threshold / 100
    left, right = st.columns(2, gap="large")
    with left:
        say("Send it to someone", "heading")
        bound(
            st.text_input,
            "Title",
            "title",
            place.title,
            setter(place, "title"),
            placeholder=usual_title,
            max_chars=TEXT_LENGTH,
        )
        _offer(
            "Download summary",
            "summary.html",
            lambda: summary_html(Drivers(result), work.setup, reading, title, threshold),
            f"The verdict, the main drivers and the caveats at round {m:,}, to read offline or print. "
            "It holds averages and none of the rows.",
            "primary",
        )
        _offer(
            "Download replay (has your data inside)",
            "replay.html",
            lambda: replay_html(run, m, place.mark_every, title),
            f"One file that plays offline in any browser, with the narration and the effects at round {m:,}. "
            "It holds the plotted rows of the target and the features, and no other columns.",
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
    with right:
        say("Come back to it", "heading")
        _offer(
            "Save this work (has your data inside)",
            Path(file.name).stem + saved_work.SUFFIX,
            lambda: saved_work.to_bytes(work),
            "The whole file that you opened, with your choices, pins, view and round. "
            "Upload it here, or start with gbviz FILE, to bring it all back.",
        )
        if (
            sum(len(one.data) for one in {setup.file for setup in (work.setup, *work.pins)})
            > limits.FILE_BYTES
        ):
            say(
                "With the pinned runs’ tables this may be too large to open again. Clear the pins first.",
                "warning",
            )
        if file.example:
            say("For a sample, the address bar holds the same. Copy it to come back here.", "muted")
        say("Reproduce it in Python", "heading")
        st.code(snippet(work.setup), "python", wrap_lines=True)
        if file.example:
            _offer("Download the table", file.name, lambda: file.data, "Run the code in the same folder.")
        else:
            say(f"Run it in a folder that holds your table as {file.name}.", "muted")


def _offer(
    label: str,
    name: str,
    build: Callable[[], bytes | str],
    about: str,
    kind: Literal["primary", "secondary"] = "secondary",
) -> None:
    st.download_button(label, build, name, on_click="ignore", type=kind)
    say(about, "muted")
