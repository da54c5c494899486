"""Data: how the file was read, and each column's type and role."""

from functools import partial

import numpy as np
import streamlit as st

from gbviz.modelling.spec import Spec
from gbviz.present.profile import Profile, profile
from gbviz.present.words import count
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import Reading
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.table import Table, read_again, table_of
from gbviz.ui.text import PREVIEW_COLUMNS, PREVIEW_ROWS, bars, bullets, say
from gbviz.ui.views import corrections
from gbviz.ui.views.reading import ask, confirm_encoding, layout_controls
from gbviz.ui.widgets import page_of, pick

A_PAGE = 20
LAST_ROWS = 10  # where totals and notes hide
KINDS = {ColumnFormat("number"): "Number", ColumnFormat("date"): "Date", ColumnFormat("category"): "Category"}
ORDERS = {
    ColumnFormat("date", day_first=True): "Date, d/m",
    ColumnFormat("date", day_first=False): "Date, m/d",
}
ROLES = {
    "target": "Target",
    "feature": "Feature",
    "up": "Only rises",
    "down": "Only falls",
    "weights": "Weight",
    "groups": "Group",
    "none": "Left out",
}
FOR_NUMBERS = ("up", "down", "weights")
MEANINGS = {
    "up": "A feature: more of it never lowers the prediction",
    "down": "A feature: more of it never raises the prediction",
    "weights": "A weight of 2 counts the row twice",
    "groups": "Rows that share it are tested together",
}
WIDTHS = [2.3, 2.2, 2.2, 1.4, 2.7, 1.1]


def draw(state: State, table: Table | None, spec: Spec | None) -> None:
    """`spec` is the state's, completed. Without it there was a problem, which the controls here may mend."""
    read_as = partial(read_again, state)
    if table:
        rows, columns = table.frame.shape
        say(f"{table.file.name}: {count(rows, 'row')}, {count(columns, 'column')}", "heading")
    if state.setup.file.example is None:
        layout_controls("layout", table.reading if table else None, state.spec, read_as)
    if not table:
        corrections.undo_rows(state.spec, read_as)
        return
    confirm_encoding("own", table.reading, state.spec, read_as)
    ask("own", table.reading, state.spec, read_as)
    bullets(table.reading.notes or ["Nothing had to be skipped, converted or merged."])
    with st.expander("Leave out rows, merge labels, or undo a change"):
        corrections.draw(table.reading, state.spec, read_as)
    if spec:
        _columns(state, table, spec)
    say("Preview", "heading")
    _preview(table.reading)


def _preview(reading: Reading) -> None:
    total = len(reading.table)
    rows = np.union1d(np.arange(min(PREVIEW_ROWS, total)), np.arange(max(total - LAST_ROWS, 0), total))
    shown = reading.table.iloc[rows, :PREVIEW_COLUMNS]
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str"))
    st.dataframe(shown.set_axis(reading.rows[rows]), height=min(35 * len(shown) + 38, 360), placeholder="")
    which = f"The first {PREVIEW_ROWS} rows and the last {LAST_ROWS}" if len(rows) < total else "All rows"
    columns = (
        f" Only {PREVIEW_COLUMNS} columns are shown." if reading.table.shape[1] > PREVIEW_COLUMNS else ""
    )
    say(f"{which}, numbered as in the file.{columns}", "muted")


def _role_of(spec: Spec, name: str) -> str:
    for role in ("target", "weights", "groups"):
        if getattr(spec, role) == name:
            return role
    return spec.monotone.get(name, "feature") if name in (spec.features or ()) else "none"


def _set_role(state: State, spec: Spec, name: str, role: str) -> None:
    """`spec` is the state's, completed."""
    if role == "target":
        state.spec = state.spec.with_target(name)
        return
    if name == spec.target:
        return
    features = [other for other in spec.features or () if other != name]
    monotone = {other: way for other, way in spec.monotone.items() if other != name}
    features += [name] if role in ("feature", "up", "down") else []
    state.spec = table_of(state.setup).guesses.with_features(state.spec, features)
    state.edit(
        monotone=monotone | {name: role} if role in ("up", "down") else monotone,
        **{
            single: name if role == single else None
            for single in ("weights", "groups")
            if role == single or getattr(spec, single) == name
        },
    )


def _columns(state: State, table: Table, spec: Spec) -> None:
    say("Columns", "heading")
    names = list(table.frame.columns)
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
    entity = table.guesses.about(str(spec.target)).entity
    for k, (name, facts) in enumerate(zip(shown, profiles, strict=True), first + 1):
        if name == entity:
            facts = facts._replace(unusable="identifier")
        _column(state, spec, k, name, facts, table.reading.formats[name])


def _column(state: State, spec: Spec, k: int, name: str, facts: Profile, format: ColumnFormat) -> None:
    role = _role_of(spec, name)
    cells = st.columns(WIDTHS, vertical_alignment="center", gap="xsmall")
    with cells[0]:
        say(name)
        if role == "none":
            say(f"Left out: {facts.unusable or 'not selected'}", "muted")
        elif role in MEANINGS:
            say(MEANINGS[role], "muted")
    with cells[1]:
        kind = ColumnFormat(format.kind, day_first=format.day_first)
        pick(
            f"Type of column {k}",
            f"kind-{name}",
            KINDS | (ORDERS if kind in ORDERS else {}),
            kind,
            lambda new: read_again(state, state.spec.with_format(name, new)),
            label_visibility="collapsed",
        )
    with cells[2]:
        is_number = format.kind == "number"
        pick(
            f"Role of column {k}",
            f"role-{name}",
            {
                one: label
                for one, label in ROLES.items()
                if is_number or one == role or one not in FOR_NUMBERS
            },
            role,
            partial(_set_role, state, spec, name),
            label_visibility="collapsed",
            disabled=role == "target",
        )
    with cells[3]:
        bars(facts.bars)
    with cells[4]:
        say(facts.summary, "muted")
    with cells[5]:
        say(
            f"{count(facts.missing, 'row')} left out"
            if role == "target" and facts.missing
            else f"{facts.missing:,}"
        )
