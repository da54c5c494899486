"""The controls for how a file is read, which Data and Predict share. `name` keeps their widgets apart."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from gbviz.modelling.spec import Spec
from gbviz.tables.read import ENCODINGS, SEPARATORS, Reading
from gbviz.ui.text import say
from gbviz.ui.widgets import pick

type ReadAs = Callable[[Spec], None]
MOST_QUESTIONS = 20
HEADER_ROWS = {0: "No header"} | {k: f"Row {k}" for k in range(1, 201)}


def layout_controls(name: str, reading: Reading | None, spec: Spec, read_as: ReadAs) -> None:
    """Without a reading the file could not be read, and any of these may mend that."""
    chosen = spec.reading

    def store(option: str, value: Any) -> None:
        # Rows found on one sheet say nothing of another.
        base = (
            spec.with_reading(header_row=None, leave_out=None, bring_back=None) if option == "sheet" else spec
        )
        read_as(base.with_reading(**{option: value}))

    def choose(label: str, option: str, labels: dict[Any, str]) -> None:
        value = chosen.get(option)
        used = labels.get(getattr(reading, option, None)) if value is None else None
        offered = {None: f"Automatic: {used}" if used else "Automatic"} | labels
        offered.setdefault(value, str(value))  # saved work may hold any
        pick(label, f"{name}-{option}", offered, value, partial(store, option))

    with st.container(horizontal=True):
        if sheets := reading.sheets if reading else list(filter(None, [chosen.get("sheet")])):
            choose("Sheet", "sheet", {sheet: sheet for sheet in sheets})
        if not reading or reading.encoding:
            choose("Separator", "separator", SEPARATORS)
            choose("Encoding", "encoding", ENCODINGS)
        if not reading or reading.header_row is not None:
            choose("Header row", "header_row", HEADER_ROWS)


def confirm_encoding(name: str, reading: Reading, spec: Spec, read_as: ReadAs) -> None:
    if not (assumed := reading.assumption):
        return

    def store(encoding: str) -> None:
        read_as(spec.with_reading(encoding=encoding))

    others = {other: f"{words}: {ENCODINGS[other]}" for other, words in assumed.readings.items()}
    del others[assumed.encoding]
    with st.container(horizontal=True, vertical_alignment="center"):
        say(assumed.message, "warning")
        with st.container(horizontal=True, width="content"):
            st.button("The letters are right", f"confirm-{name}", on_click=store, args=[assumed.encoding])
            pick(
                "Other readings of the letters",
                f"letters-{name}",
                {None: "No, they should read…"} | others,
                None,
                store,
                label_visibility="collapsed",
                width=440,
            )


def ask(name: str, reading: Reading, spec: Spec, read_as: ReadAs) -> None:
    for question in reading.questions[:MOST_QUESTIONS]:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(question.message, "warning")
            for label, format in question.options.items():
                st.button(
                    re.sub(r"[$*_`\[\]<>:~\\]", r"\\\g<0>", label),  # a unit is the user's text
                    f"answer-{name}-{question.column}-{label}",
                    on_click=read_as,
                    args=[spec.with_format(question.column, format)],
                )
