"""The view in the address bar. Nothing from a visitor's own table goes there."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from gbviz import limits
from gbviz.boosting.settings import SETTINGS, applies
from gbviz.examples.lessons import LESSONS
from gbviz.examples.samples import SAMPLES
from gbviz.examples.toys import TOYS
from gbviz.tables.formats import ColumnFormat
from gbviz.ui.presets import start_lesson
from gbviz.ui.state import MARK_INTERVALS, OWN_TABLE, TOY_NOISES, TOY_SIZES, VIEWS, State

PLAIN: dict[str, Iterable[Any]] = {
    "size": TOY_SIZES,
    "noise": TOY_NOISES,
    "mark_every": MARK_INTERVALS,
    "view": VIEWS,
}
KINDS: tuple[Any, ...] = ("number", "date", "category")


def to_link(state: State) -> dict[str, list[str]]:
    if state.source == OWN_TABLE:
        return {}
    fresh, choices = State(), state.choices
    link = {
        "sample": state.source,
        "lesson": state.lesson,
        "target": choices.target,
        "positive": choices.positive,
    }
    if state.lesson:
        start_lesson(fresh, state.lesson)
    single = {name: value for name, value in link.items() if value is not None}
    single |= {name: getattr(state, name) for name in PLAIN if getattr(state, name) != getattr(fresh, name)}
    # Settings in effect are spelt out even at their defaults, which a later release may move.
    single |= {
        name: value
        for name, value in state.settings.items()
        if value != fresh.settings[name] or (value is not None and applies(name, state.settings))
    }
    query = {name: [str(value)] for name, value in single.items()} | {"round": [str(state.round)]}
    if choices.features is not None:
        query["feature"] = choices.features or [""]
    for name, format in choices.formats.items():
        query.setdefault(str(format.kind), []).append(name)
    return query


def from_link(query: Mapping[str, list[str]]) -> State:
    """Whatever is mangled keeps its default."""
    state, last = State(), {name: values[-1] for name, values in query.items() if values}
    if last.get("lesson") in LESSONS:
        start_lesson(state, last["lesson"])
    elif last.get("sample") in SAMPLES | TOYS:
        state.source = last["sample"]
    for name, allowed in PLAIN.items():
        setattr(
            state,
            name,
            {str(value): value for value in allowed}.get(last.get(name, ""), getattr(state, name)),
        )
    for name in SETTINGS.keys() & last.keys():
        with suppress(ValueError):
            state.settings[name] = SETTINGS[name].parse(name, last[name])
    choices = state.choices
    choices.target, choices.positive, choices.features = (
        last.get("target"),
        last.get("positive"),
        query.get("feature"),
    )
    choices.formats = {name: ColumnFormat(kind) for kind in KINDS for name in query.get(kind, [])}
    with suppress(ValueError):
        state.round = min(max(int(last.get("round", 0)), 0), limits.ROUNDS)
    state.go_to(state.round)
    return state
