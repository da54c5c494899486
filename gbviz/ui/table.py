"""The table in use, and what the visitor's choices come to on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from gbviz.boosting.losses import LOSSES
from gbviz.boosting.settings import applies
from gbviz.examples.samples import sample_bytes
from gbviz.examples.toys import TOYS
from gbviz.modelling.features import kind_of
from gbviz.modelling.roles import guess_target, usable_features
from gbviz.modelling.target import MAX_CLASSES, classes_of, holds_classes
from gbviz.modelling.training import default_loss
from gbviz.tables.read import Reading, read
from gbviz.ui.state import OWN_TABLE, File, State


@dataclass(frozen=True)
class TargetFacts:
    name: str
    default_loss: str
    classes: list[str]  # empty unless it can be read as classes
    is_number: bool
    usable: list[str]  # the default features

    def suits(self, loss: str) -> bool:
        return bool(self.classes) if LOSSES[loss].for_classes else self.is_number


@dataclass(eq=False)
class Table:
    file: File
    reading: Reading

    @property
    def frame(self) -> pd.DataFrame:
        return self.reading.table

    @cached_property
    def guessed_target(self) -> str:
        return guess_target(self.frame)


def current_file(state: State) -> File:
    if state.source == OWN_TABLE and state.own:
        return state.own
    toy, name = TOYS.get(state.source), f"{state.source}.csv"
    key = state.source, toy and (state.size, state.noise)
    return state.remember(
        "file",
        key,
        lambda: File(name, toy.csv(state.size, state.noise) if toy else sample_bytes(state.source)),
    )


def read_options(state: State) -> dict[str, Any]:
    return {**state.choices.layout, "formats": dict(state.choices.formats)}


def current_table(state: State) -> Table:
    file, options = current_file(state), read_options(state)
    return state.remember("table", (file, options), lambda: Table(file, read(file.data, **options)))


def target_facts(state: State, table: Table) -> TargetFacts:
    chosen = state.choices.target
    name = chosen if chosen is not None and chosen in table.frame else table.guessed_target

    def find() -> TargetFacts:
        column, others = table.frame[name], {str(k): v for k, v in table.frame.items() if k != name}
        has_classes = holds_classes(column) and column.nunique() <= MAX_CLASSES
        classes = classes_of(column) if has_classes else []
        facts = TargetFacts(
            name, default_loss(column), classes, kind_of(column) == "number", usable_features(others)
        )
        _suit_settings(state, facts)
        return facts

    return state.remember("target", (table, name), find)


def _suit_settings(state: State, target: TargetFacts) -> None:
    """A new target keeps the settings, except a loss or step rule that cannot work for it."""
    settings = state.settings
    if settings["loss"] and not target.suits(settings["loss"]):
        settings["loss"] = None
    if settings["step"] == "two-stage" and (settings["loss"] or target.default_loss) != "squared":
        settings["step"] = "line-search"


def fit_options(state: State, table: Table, target: TargetFacts) -> dict[str, Any]:
    """The arguments of `gbviz.fit`, without settings that do not apply."""
    choices = state.choices
    settings = state.settings | {"loss": state.settings["loss"] or target.default_loss}
    features = target.usable
    if choices.features is not None:
        features = [name for name in table.frame if name in choices.features and name != target.name]
    options = {
        "target": target.name,
        "features": features if features or choices.features is not None else None,
    }
    if LOSSES[settings["loss"]].for_classes and target.classes:
        options["positive"] = choices.positive if choices.positive in target.classes else target.classes[0]
    return options | {name: value for name, value in settings.items() if applies(name, settings)}
