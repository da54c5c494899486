"""The sidebar: the table, what to predict, and the settings."""

from typing import Any

import streamlit as st

from gbviz.boosting.lineup import LEARNERS
from gbviz.boosting.settings import CLASSIC_DEMO, SETTINGS, spell
from gbviz.examples.samples import EXAMPLE_LABELS, TOY_NOISES, TOY_SIZES, example_file
from gbviz.modelling.open_choices import TargetFacts
from gbviz.modelling.spec import Example, File, Setup, Spec
from gbviz.present.tasks import task_for
from gbviz.ui.place import MARK_INTERVALS
from gbviz.ui.state import State
from gbviz.ui.table import Table
from gbviz.ui.widgets import bound, pick, setter, upload

PASTED = "pasted.tsv"


def choose_table(state: State) -> None:
    def open_table(source: File | str) -> None:
        if isinstance(source, str):
            state.open(Setup(example_file(source)))
        for own in state.set_aside:
            if own.file == source:
                state.open(own)

    file = state.setup.file
    sources: dict[File | str, str] = {own.file: f"Yours: {own.file.name}" for own in state.own_tables}
    sources.update(EXAMPLE_LABELS.items())
    source = file.example.name if file.example else file
    pick("Table", "source", sources, source, open_table, help="A sample, a made-up table or your own.")
    if file.example and file.example.size:
        _shape_toy(state, file.example)
    help = "CSV, text, Excel, OpenDocument or Parquet, as it is, or saved work. It is kept in memory only."
    upload("Or upload your own", "upload", setter(state, "arrived"), help=help)
    with st.popover("Paste cells instead", type="tertiary"), st.container(key="paste"):
        _paste_cells(state)


def _shape_toy(state: State, toy: Example) -> None:
    def reshape(**change: Any) -> None:
        state.replace_table(Setup(example_file(*toy._replace(**change)), state.spec))

    left, right = st.columns(2)
    with left:
        sizes, help = {size: f"{size:,}" for size in TOY_SIZES}, "How many rows to make up."
        pick("Rows", "size", sizes, toy.size, lambda size: reshape(size=size), True, help=help)
    with right:
        noises, help = {noise: f"{noise:g}" for noise in TOY_NOISES}, "How far rows stray from the truth."
        pick("Noise", "noise", noises, toy.noise, lambda noise: reshape(noise=noise), True, help=help)


def _paste_cells(state: State) -> None:
    def pasted() -> None:
        if cells := st.session_state["pasted"]:
            state.arrived = File(PASTED, cells.encode(errors="replace"))

    st.text_area(
        "Cells copied from a spreadsheet", key="pasted", placeholder="Paste here, header row included"
    )
    st.button("Use these cells", on_click=pasted)


def choose_roles(state: State, table: Table, spec: Spec, target: TargetFacts) -> None:
    """`spec` is the state's, completed."""

    def set_target(name: str) -> None:
        state.spec = state.spec.with_target(name)

    def set_features(names: list[str]) -> None:
        state.spec = table.guesses.with_features(state.spec, names)

    columns = {name: name for name in table.frame}
    pick("Target", "target", columns, spec.target, set_target, help="The column to predict.")
    if spec.positive is not None:
        every_class = task_for(spec.settings["loss"]).predicts_every_class
        rest = " against the rest" if len(target.classes) > 2 and not every_class else ""
        pick(
            "Class in focus" if every_class else "Class to predict",
            "positive",
            {label: label + rest for label in target.classes},
            spec.positive,
            lambda label: state.edit(positive=label),
            help="Where there is room for one chance only, it is that of this class.",
        )
    features = list(spec.features or ())
    others = [name for name in columns if name not in (spec.target, spec.weights, spec.groups)]
    with st.expander(f"Features: {len(features)} of {len(others)}", key="features-fold"):
        bound(
            st.multiselect,
            "Features",
            "features",
            features,
            set_features,
            options=others,
            help="The columns to predict from. The Data view says why any are left out.",
        )


def choose_settings(state: State, spec: Spec, target: TargetFacts) -> None:
    shown = spec.settings_in_effect()
    for name, value in shown.items():
        if not SETTINGS[name].rare:
            _setting(state, spec, name, value, target)
    with st.expander("More settings"):
        if LEARNERS[spec.settings["learner"]].grain and len(spec.features or ()) > 1:
            _choose_pairs(state, spec)
        for name, value in shown.items():
            if SETTINGS[name].rare:
                _setting(state, spec, name, value, target)
        pick(
            "Mark the error every",
            "mark_every",
            {every: f"{every:,}" for every in MARK_INTERVALS},
            state.place.mark_every,
            setter(state.place, "mark_every"),
            True,
            help="How many rounds apart the dots on the training error are.",
        )
    with st.container(horizontal=True):
        if target.is_number:
            help = "Squared loss, unpenalised splines, the two-stage step, 5,000 rounds and no held-out rows."
            st.button("Classic demo", on_click=state.set, kwargs=CLASSIC_DEMO, help=help)
        st.button("Reset settings", on_click=state.edit, kwargs={"settings": {}, "pairs": "auto"})


def _choose_pairs(state: State, spec: Spec) -> None:
    named = spec.pairs if isinstance(spec.pairs, tuple) else ()
    mode = "named" if isinstance(spec.pairs, tuple) else spec.pairs
    pick(
        "Pairs",
        "pairs",
        {"auto": "Automatic", 0: "Off", "named": "Only those I name"},
        mode,
        lambda choice: state.edit(pairs=() if choice == "named" else choice),
        help="Two features may enter the contest together, when what one does depends on the other.",
    )
    if mode != "named":
        return
    # One box for each pair, and an empty one for the next.
    for k, pair in enumerate([*named, ()]):

        def store(names: list[str], k: int = k) -> None:
            state.unfinished_pair = tuple(names) if len(names) == 1 else ()
            state.edit(pairs=[*named[:k], *([names] if len(names) == 2 else []), *named[k + 1 :]])

        shown = pair or [name for name in state.unfinished_pair if name in (spec.features or ())]
        options = {"options": spec.features, "max_selections": 2, "placeholder": "Pick two features"}
        bound(st.multiselect, f"Pair {k + 1}", f"pair-{k}", list(shown), store, **options)


def _setting(state: State, spec: Spec, name: str, value: Any, target: TargetFacts) -> None:
    setting, key = SETTINGS[name], f"setting-{name}"

    def store(new: Any) -> None:
        state.set(**{name: new})

    def is_offered(choice: Any) -> bool:
        loss = spec.with_settings(**{name: choice}).settings["loss"]  # a step rule may bring its own
        return loss == spec.settings["loss"] or target.suits(loss)

    if setting.choices or setting.stops:
        # A link may hold a number that the app does not offer.
        numbers = sorted({*setting.stops, value} - setting.choices.keys())
        labels = {option: spell(name, option) for option in (*filter(is_offered, setting.choices), *numbers)}
        pick(setting.label, key, labels, value, store, slider=not setting.choices, help=setting.help)
    elif setting.bounds:
        low, high = setting.bounds
        widget, step = (st.slider, 1) if high <= 100 else (st.number_input, 100 if name == "rounds" else 1)
        limits = {"min_value": low, "max_value": high, "step": step}
        bound(widget, setting.label, key, value, store, help=setting.help, **limits)
