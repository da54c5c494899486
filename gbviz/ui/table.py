"""A Setup's table, and what its Spec comes to on it."""

from dataclasses import dataclass, replace

import pandas as pd

from gbviz.errors import InputError
from gbviz.modelling.open_choices import Guesses
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.tables.read import Reading, read
from gbviz.ui import cache
from gbviz.ui.state import State


@dataclass(frozen=True, eq=False)
class Table:
    file: File
    reading: Reading
    guesses: Guesses

    @property
    def frame(self) -> pd.DataFrame:
        return self.reading.table


def table_of(setup: Setup) -> Table:
    def build() -> Table:
        reading = read(setup.file.data, **setup.spec.read_options())
        return Table(setup.file, reading, Guesses(reading.table))

    return cache.remember("tables", (setup.file, setup.spec.reading), build, MOST_PINS + 2)


def completed(setup: Setup) -> Setup:
    """With the target, the features and the rest filled in."""
    return Setup(setup.file, table_of(setup).guesses.complete(setup.spec))


def forget_other_tables(state: State) -> None:
    in_use = [(setup.file, setup.spec.reading) for setup in (state.setup, *state.pins)]
    cache.keep_only("tables", lambda key, _: key in in_use)


def read_again(state: State, spec: Spec) -> None:
    """Take on a Spec that reads the file another way, keeping the target and the other choices."""
    before = columns_of(state.setup)
    if len(before) > 1:
        spec = replace(spec, target=completed(state.setup).spec.target)
    if spec.reading.get("encoding") != state.spec.reading.get("encoding"):
        after = columns_of(Setup(state.setup.file, spec))
        if len(after) == len(before):  # the same columns, in other letters
            spec = spec.renamed(dict(zip(before, after, strict=True)))
    state.spec = _without_anchors(state.setup, spec)


def _without_anchors(before: Setup, spec: Spec) -> Spec:
    """A column is no feature while it dates another, as Year may Month, and is one again afterwards."""
    try:
        then, now = (
            set(table_of(one).reading.anchors.values()) for one in (before, Setup(before.file, spec))
        )
    except InputError:
        return spec
    if then == now:
        return spec
    features = [*(name for name in completed(before).spec.features or () if name not in now), *(then - now)]
    return table_of(before).guesses.with_features(spec, features)


def columns_of(setup: Setup) -> list[str]:
    """Empty if the file cannot be read this way."""
    try:
        return list(table_of(setup).frame.columns)
    except InputError:
        return []
