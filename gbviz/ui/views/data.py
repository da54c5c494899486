"""Data: how the file was read, and each column's type and role."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from gbviz.analysis.profile import Profile, profile
from gbviz.present.words import count
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import ENCODINGS, SEPARATORS, Question
from gbviz.ui.sidebar import set_target
from gbviz.ui.state import OWN_TABLE, Choices, State
from gbviz.ui.table import Table, TargetFacts, fit_options
from gbviz.ui.text import bars, bullets, preview, say
from gbviz.ui.widgets import page_of, pick

A_PAGE = 20
KINDS = {ColumnFormat("number"): "Number", ColumnFormat("date"): "Date", ColumnFormat("category"): "Category"}
ORDERS = {
    ColumnFormat("date", day_first=True): "Date, d/m",
    ColumnFormat("date", day_first=False): "Date, m/d",
}
ROLES = {role: role for role in ("Target", "Feature", "Left out")}
WIDTHS = [2.6, 1.5, 1.5, 2, 3.2, 1.1]


def draw(state: State, table: Table | None, target: TargetFacts | None) -> None:
    """Without a table or a target there was a problem, which the controls here may mend."""
    if table:
        rows, columns = table.frame.shape
        say(f"{table.file.name}: {count(rows, 'row')}, {count(columns, 'column')}", "heading")
    if state.source == OWN_TABLE:
        _layout_controls(state, table)
    if not table:
        return
    ask(table.reading.questions, state.choices, "own")
    bullets(table.reading.notes or ["Nothing had to be skipped, converted or merged."])
    if target:
        _columns(state, table, target)
    say("Preview", "heading")
    preview(table.frame)


def ask(questions: Sequence[Question], choices: Choices, name: str) -> None:
    for k, question in enumerate(questions[:A_PAGE]):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(question.message, "warning")
            for label, format in question.options.items():
                st.button(
                    label,
                    f"answer-{name}-{k}-{label}",
                    on_click=choices.formats.update,
                    args=[{question.column: format}],
                )


def _layout_controls(state: State, table: Table | None) -> None:
    layout, reading = state.choices.layout, table and table.reading

    def store(name: str, value: Any) -> None:
        # Other columns may come of it, to which the choices so far would not apply.
        state.choices = Choices(layout=({} if name == "sheet" else layout) | {name: value})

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


def _columns(state: State, table: Table, target: TargetFacts) -> None:
    say("Columns", "heading")
    names, features = list(table.frame.columns), fit_options(state, table, target)["features"] or []
    first = page_of("Show columns", len(names), A_PAGE) * A_PAGE
    shown = names[first : first + A_PAGE]
    profiles = state.remember(
        "profiles", (table, first), lambda: [profile(name, table.frame[name]) for name in shown]
    )
    for cell, title in zip(
        st.columns(WIDTHS, gap="xsmall"),
        ("Name", "Type", "Role", "Distribution", "Values", "Missing"),
        strict=True,
    ):
        cell.caption(title)
    for k, (name, facts) in enumerate(zip(shown, profiles, strict=True), first + 1):
        role = "Target" if name == target.name else "Feature" if name in features else "Left out"
        _column(state, k, name, facts, table.reading.formats[name], role, features)


def _column(
    state: State, k: int, name: str, facts: Profile, format: ColumnFormat, role: str, features: list[str]
) -> None:
    choices = state.choices

    def set_kind(kind: ColumnFormat) -> None:
        choices.formats[name] = kind

    def set_role(new: str) -> None:
        if new == "Target":
            set_target(state, name)
        elif role != "Target":
            choices.features = [other for other in features if other != name] + [name] * (new == "Feature")

    cells = st.columns(WIDTHS, vertical_alignment="center", gap="xsmall")
    with cells[0]:
        say(name)
        if role == "Left out":
            say(f"Left out: {facts.unusable or 'not selected'}", "muted")
    with cells[1]:
        kind = ColumnFormat(format.kind, day_first=format.day_first)
        kinds = KINDS | (ORDERS if kind in ORDERS else {})
        pick(f"Type of column {k}", f"kind-{k}", kinds, kind, set_kind, label_visibility="collapsed")
    with cells[2]:
        pick(
            f"Role of column {k}",
            f"role-{k}",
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
        say(f"{facts.missing:,}" + " rows left out" * (role == "Target" and facts.missing > 0))
