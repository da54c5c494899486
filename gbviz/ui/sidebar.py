"""The sidebar: the table, what to predict, and the settings."""

from functools import partial
from typing import Any

import streamlit as st

from gbviz.boosting.settings import SETTINGS, spell
from gbviz.examples.samples import SAMPLES
from gbviz.examples.toys import TOYS
from gbviz.ui import presets
from gbviz.ui.state import MARK_INTERVALS, OWN_TABLE, TOY_NOISES, TOY_SIZES, File, State
from gbviz.ui.table import Table, TargetFacts
from gbviz.ui.widgets import bound, pick, setter, upload

PASTED = "pasted.tsv"


def choose_table(state: State) -> None:
    def uploaded(file: File | None) -> None:
        if file or (state.own and state.own.name != PASTED):
            state.open_own(file)

    sources = {OWN_TABLE: f"Yours: {state.own.name}"} if state.own else {}
    sources |= SAMPLES | {name: toy.label for name, toy in TOYS.items()}
    pick("Table", "source", sources, state.source, state.open, help="A sample, a made-up table or your own.")
    if state.source in TOYS:
        left, right = st.columns(2)
        with left:
            sizes = {size: f"{size:,}" for size in TOY_SIZES}
            pick(
                "Rows",
                "size",
                sizes,
                state.size,
                setter(state, "size"),
                True,
                help="How many rows to make up.",
            )
        with right:
            noises = {noise: f"{noise:g}" for noise in TOY_NOISES}
            pick(
                "Noise",
                "noise",
                noises,
                state.noise,
                setter(state, "noise"),
                True,
                help="How far rows stray from the truth.",
            )
    help = "CSV, text, Excel, OpenDocument or Parquet, as it is. It is kept in memory only."
    upload("Or upload your own", "upload", uploaded, help=help)
    with st.popover("Paste cells instead", type="tertiary"):
        _paste_cells(state)


def _paste_cells(state: State) -> None:
    def pasted() -> None:
        if cells := st.session_state["pasted"]:
            state.open_own(File(PASTED, cells.encode(errors="replace")))

    st.text_area(
        "Cells copied from a spreadsheet", key="pasted", placeholder="Paste here, header row included"
    )
    st.button("Use these cells", on_click=pasted)


def choose_target(state: State, table: Table, target: TargetFacts, options: dict[str, Any]) -> None:
    columns = {name: name for name in table.frame}
    pick("Target", "target", columns, target.name, partial(set_target, state), help="The column to predict.")
    if "positive" in options:
        rest = " against the rest" * (len(target.classes) > 2)
        classes = {label: label + rest for label in target.classes}
        help = "The model gives the chance of this class."
        pick(
            "Class to predict",
            "positive",
            classes,
            options["positive"],
            setter(state.choices, "positive"),
            help=help,
        )
    features, others = options["features"] or [], [name for name in columns if name != target.name]
    with st.expander(f"Features: {len(features)} of {len(others)}", key="features-fold"):
        help = "The columns to predict from. The Data view says why any are left out."
        bound(
            st.multiselect,
            "Features",
            "features",
            features,
            setter(state.choices, "features"),
            options=others,
            help=help,
        )


def set_target(state: State, name: str) -> None:
    state.choices.target, state.choices.positive = name, None


def choose_settings(state: State, target: TargetFacts, options: dict[str, Any]) -> None:
    shown = [name for name in SETTINGS if name in options]
    for name in shown:
        if not SETTINGS[name].rare:
            _setting(state, name, options[name])
    with st.expander("More settings"):
        for name in shown:
            if SETTINGS[name].rare:
                _setting(state, name, options[name])
        intervals = {every: f"{every:,}" for every in MARK_INTERVALS}
        help = "How many rounds apart the dots on the training error are."
        pick(
            "Mark the error every",
            "mark_every",
            intervals,
            state.mark_every,
            setter(state, "mark_every"),
            True,
            help=help,
        )
    with st.container(horizontal=True):
        if target.is_number:
            help = "Squared loss, unpenalised splines, the two-stage step, 5,000 rounds and no held-out rows."
            st.button("Classic demo", on_click=presets.classic_demo, args=[state], help=help)
        st.button("Reset settings", on_click=presets.reset_settings, args=[state])


def _setting(state: State, name: str, value: Any) -> None:
    setting, key = SETTINGS[name], f"setting-{name}"

    def store(new: Any) -> None:
        state.settings[name] = new

    if setting.choices or setting.stops:
        # A link may hold a number that the app does not offer.
        numbers = sorted({*setting.stops, value} - setting.choices.keys())
        labels = {option: spell(name, option) for option in (*setting.choices, *numbers)}
        pick(setting.label, key, labels, value, store, slider=not setting.choices, help=setting.help)
    elif setting.bounds:
        low, high = setting.bounds
        widget, step = (st.slider, 1) if high <= 100 else (st.number_input, 100 if name == "rounds" else 1)
        bound(
            widget,
            setting.label,
            key,
            value,
            store,
            min_value=low,
            max_value=high,
            step=step,
            help=setting.help,
        )
