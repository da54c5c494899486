"""Data: how the file was read, and each column's type and role."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from gbviz.analysis.profile import Profile, profile
from gbviz.modelling.spec import Spec
from gbviz.present.words import count
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import ENCODINGS, SEPARATORS, Question
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.table import Table, read_again
from gbviz.ui.text import bars, bullets, preview, say
from gbviz.ui.widgets import page_of, pick

A_PAGE = 20
KINDS = {ColumnFormat("number"): "Number", ColumnFormat("date"): "Date", ColumnFormat("category"): "Category"}
ORDERS = {
    ColumnFormat("date", day_first=True): "Date, d/m",
    ColumnFormat("date", day_first=False): "Date, m/d",
}
ROLES = {role: role for role in ("Target", "Feature", "Left out")}
WIDTHS = [2.3, 2.2, 2, 1.4, 2.9, 1.1]


def draw(state: State, table: Table | None, spec: Spec | None) -> None:
    """`spec` is the state's, completed. Without it there was a problem, which the controls here may mend."""
    if table:
        rows, columns = table.frame.shape
        say(f"{table.file.name}: {count(rows, 'row')}, {count(columns, 'column')}", "heading")
    if state.setup.file.example is None:
        _layout_controls(state, table)
    if not table:
        return
    ask(table.reading.questions, partial(_set_format, state), "own")
    bullets(table.reading.notes or ["Nothing had to be skipped, converted or merged."])
    if spec:
        _columns(state, table, spec)
    say("Preview", "heading")
    preview(table.frame)


def _set_format(state: State, column: str, format: ColumnFormat) -> None:
    read_again(state, state.spec.with_format(column, format))


def ask(questions: Sequence[Question], answer: Callable[[str, ColumnFormat], None], name: str) -> None:
    for question in questions[:A_PAGE]:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(question.message, "warning")
            for label, format in question.options.items():
                st.button(
                    label,
                    f"answer-{name}-{question.column}-{label}",
                    on_click=answer,
                    args=[question.column, format],
                )


def _layout_controls(state: State, table: Table | None) -> None:
    layout, reading = state.spec.reading, table and table.reading

    def store(name: str, value: Any) -> None:
        # A header row found on one sheet says nothing of another.
        spec = state.spec.with_reading(header_row=None) if name == "sheet" else state.spec
        read_again(state, spec.with_reading(**{name: value}))

    def choose(label: str, name: str, options: dict[Any, str]) -> None:
        used = options.get(getattr(reading, name, None)) if layout.get(name) is None else None
        automatic = {None: f"Automatic: {used}" if used else "Automatic"}
        pick(label, f"layout-{name}", automatic | options, layout.get(name), partial(store, name))

    with st.container(horizontal=True):
        sheets = reading.sheets if reading else list(filter(None, [layout.get("sheet")]))
        if sheets:
            choose("Sheet", "sheet", {sheet: sheet for sheet in sheets})
        if not reading or reading.encoding:
            choose("Separator", "separator", SEPARATORS)
            choose("Encoding", "encoding", ENCODINGS)
        if not reading or reading.header_row is not None:
            choose("Header row", "header_row", {0: "No header"} | {k: f"Row {k}" for k in range(1, 201)})


def _columns(state: State, table: Table, spec: Spec) -> None:
    say("Columns", "heading")
    names, features = list(table.frame.columns), list(spec.features or ())
    first = page_of("Show columns", len(names), A_PAGE) * A_PAGE
    shown = names[first : first + A_PAGE]
    profiles = remember(
        "profiles", (table, first), lambda: [profile(name, table.frame[name]) for name in shown]
    )
    for cell, title in zip(
        st.columns(WIDTHS, gap="xsmall"),
        ("Name", "Type", "Role", "Distribution", "Values", "Missing"),
        strict=True,
    ):
        cell.caption(title)
    for k, (name, facts) in enumerate(zip(shown, profiles, strict=True), first + 1):
        role = "Target" if name == spec.target else "Feature" if name in features else "Left out"
        _column(state, k, name, facts, table.reading.formats[name], role, features)


def _column(
    state: State, k: int, name: str, facts: Profile, format: ColumnFormat, role: str, features: list[str]
) -> None:
    def set_role(new: str) -> None:
        if new == "Target":
            state.spec = state.spec.with_target(name)
        elif role != "Target":
            others = [other for other in features if other != name]
            state.edit(features=[*others, name] if new == "Feature" else others)

    cells = st.columns(WIDTHS, vertical_alignment="center", gap="xsmall")
    with cells[0]:
        say(name)
        if role == "Left out":
            say(f"Left out: {facts.unusable or 'not selected'}", "muted")
    with cells[1]:
        kind = ColumnFormat(format.kind, day_first=format.day_first)
        kinds = KINDS | (ORDERS if kind in ORDERS else {})
        pick(
            f"Type of column {k}",
            f"kind-{name}",
            kinds,
            kind,
            partial(_set_format, state, name),
            label_visibility="collapsed",
        )
    with cells[2]:
        pick(
            f"Role of column {k}",
            f"role-{name}",
            ROLES,
            role,
            set_role,
            label_visibility="collapsed",
            disabled=role == "Target",
        )
    with cells[3]:
        bars(facts.bars)
    with cells[4]:
        say(facts.summary, "muted")
    with cells[5]:
        say(
            f"{facts.missing:,} rows left out" if role == "Target" and facts.missing else f"{facts.missing:,}"
        )
