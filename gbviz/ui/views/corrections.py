"""In Data: overrule the reader on rows, labels and missing codes."""

import math
from dataclasses import replace

import streamlit as st

from gbviz.errors import InputError
from gbviz.modelling.spec import Spec
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_text
from gbviz.tables.notes import quoted, row_ranges, rows_in
from gbviz.tables.read import Reading
from gbviz.tables.selection import BY_CHOICE
from gbviz.ui.text import say
from gbviz.ui.views.reading import ReadAs
from gbviz.ui.widgets import bound

MOST_LABELS = 1000
_MISTAKE = "mistake in corrections"


def draw(reading: Reading, spec: Spec, read_as: ReadAs) -> None:
    with st.container(horizontal=True):
        _leave_out(reading, spec, read_as)
        _bring_back(reading, spec, read_as)
    formats = reading.formats
    changed = [k for k, format in enumerate(formats.values()) if format.merged or format.missing]
    first = min(changed, default=0) if formats else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if name := st.selectbox("Column", list(formats), first, key="corrected-column", width=240):
            if formats[name].kind == "category":
                _merges(reading, name, spec, read_as)
            elif formats[name].kind == "number":
                _codes(reading, name, spec, read_as)
            if formats[name].kind == "category" or reading.sheets:
                _as_written(reading, name, spec, read_as)
            if name in spec.formats:
                others = {other: format for other, format in spec.formats.items() if other != name}
                st.button("Back to automatic", on_click=read_as, args=[spec.with_reading(formats=others)])
    if mistake := st.session_state.pop(_MISTAKE, None):
        say(mistake, "problem")


def undo_rows(spec: Spec, read_as: ReadAs) -> None:
    """For when the rows chosen are why there is no table."""
    if spec.reading.get("leave_out") or spec.reading.get("bring_back"):
        plain = spec.with_reading(leave_out=None, bring_back=None)
        st.button("Undo my choice of rows", on_click=read_as, args=[plain])


def _leave_out(reading: Reading, spec: Spec, read_as: ReadAs) -> None:
    chosen = spec.reading.get("leave_out", ())

    def store(typed: str) -> None:
        try:
            rows = rows_in(typed)
        except InputError as error:
            st.session_state[_MISTAKE] = str(error)
            return
        if rows and rows[-1] > (last := max([reading.rows[-1], *chosen])):
            st.session_state[_MISTAKE] = f"The table ends in row {last:,}, so nothing was left out."
        else:
            read_as(spec.with_reading(leave_out=rows))

    label, hint = "Rows to leave out", "Their numbers in the file, as in 5, 12-14"
    bound(st.text_input, label, "leave-out", row_ranges(chosen), store, placeholder=hint)


def _bring_back(reading: Reading, spec: Spec, read_as: ReadAs) -> None:
    back = {f"Row {row}": row for row in spec.reading.get("bring_back", ())}
    rows = back | {
        f"Row {one.row}: {one.text[:80]}": one.row for one in reading.skipped if one.why != BY_CHOICE
    }
    bound(
        st.multiselect,
        "Skipped rows to bring back",
        "bring-back",
        list(back),
        lambda labels: read_as(
            spec.with_reading(bring_back=sorted({rows[one] for one in labels if one in rows}))
        ),
        options=list(rows),
        placeholder="Choose rows" if rows else "No row was skipped",
    )


def _merges(reading: Reading, name: str, spec: Spec, read_as: ReadAs) -> None:
    merged = reading.formats[name].merged or ()

    def store(pairs: list[tuple[str, str]]) -> None:
        read_as(spec.with_format(name, replace(spec.formats.get(name, ColumnFormat()), merged=tuple(pairs))))

    def merge() -> None:
        into, *others = st.session_state[key]
        st.session_state[key] = []
        store([(a, into if b in others else b) for a, b in merged] + [(other, into) for other in others])

    key = f"to-merge-{name}"
    labels = reading.table[name].value_counts().index[:MOST_LABELS].tolist()
    chosen = st.multiselect("Labels to merge, the one to keep first", sorted(labels), key=key)
    st.button("Merge", on_click=merge, disabled=len(chosen) < 2)
    if done := {f"{label} → {into}": (label, into) for label, into in merged}:
        bound(
            st.multiselect,
            "Merged (remove one to undo it)",
            f"merged-{name}",
            list(done),
            lambda kept: store([done[one] for one in kept if one in done]),
            options=list(done),
        )


def _as_written(reading: Reading, name: str, spec: Spec, read_as: ReadAs) -> None:
    def store(on: bool) -> None:
        chosen = spec.formats.get(name, ColumnFormat())
        read_as(spec.with_format(name, replace(chosen, as_written=on or None)))

    format = reading.formats[name]
    label = "Keep spellings apart" if format.kind == "category" else "Keep the stored values"
    bound(st.checkbox, label, f"as-written-{name}", bool(format.as_written), store)


def _codes(reading: Reading, name: str, spec: Spec, read_as: ReadAs) -> None:
    def store(typed: str) -> None:
        codes = []
        for part in typed.replace("−", "-").replace(";", " ").replace(", ", " ").split():
            try:
                codes.append(float(part))
            except ValueError:
                codes.append(math.nan)
            if not abs(codes[-1]) < 1e300:
                st.session_state[_MISTAKE] = f"{quoted(part)} is not a number. Write codes as in -9999, 99.9."
                return
        read_as(spec.with_format(name, replace(spec.formats.get(name, ColumnFormat()), missing=tuple(codes))))

    shown = ", ".join(map(label_text, reading.formats[name].missing or ()))
    label = "Numbers that stand for a missing value"
    bound(st.text_input, label, f"codes-{name}", shown, store, placeholder="None")
