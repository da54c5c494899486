"""The work in the address bar. Nothing from a visitor's own table goes there."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import parse_qs, urlencode

from gbviz.boosting.settings import SETTINGS
from gbviz.examples.lessons import LESSONS
from gbviz.examples.samples import EXAMPLE_LABELS, OPENING_SAMPLE, TOY_NOISES, TOY_SIZES, example_file
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import DEFAULT_SETTINGS, Setup, Spec
from gbviz.tables.formats import ColumnFormat
from gbviz.ui.place import RESULT_VIEWS, Place
from gbviz.ui.state import State

type Query = Mapping[str, list[str]]
KINDS: tuple[Any, ...] = ("number", "date", "category")
PICK = "pick."
PLAIN_ROLES = ("target", "positive", "weights", "groups")


def to_link(state: State) -> str:
    if state.setup.file.example is None:
        return ""
    place, fresh = asdict(state.place), asdict(Place())
    result_round = place.pop("result_round")
    if state.place.view in RESULT_VIEWS:
        place["round"], fresh["round"] = result_round, None
    query = _spelt(state.setup) | {name: value for name, value in place.items() if value != fresh[name]}
    query |= {PICK + name: label for name, label in query.pop("picks", {}).items()}
    query["pin"] = [urlencode(_spelt(pin), doseq=True) for pin in state.pins if pin.file.example]
    return urlencode(query, doseq=True)


def from_link(query: Query) -> State:
    """Whatever is mangled keeps its default."""
    state, last = State(), _last_values(query)
    if last.get("lesson") in LESSONS:
        state.start_lesson(LESSONS[last["lesson"]])
        state.setup = _setup_in(query, state.setup)
    else:
        state.setup = _setup_in(query)
        pins = query.get("pin", [])[:MOST_PINS]
        state.pins = tuple(_setup_in(parse_qs(pin, keep_blank_values=True)) for pin in pins)
    if last.get("view") in RESULT_VIEWS:
        last["result_round"] = last.pop("round", "")
    picks = {name.removeprefix(PICK): label for name, label in last.items() if name.startswith(PICK)}
    state.place = Place.read({"view": state.place.view, **last, "picks": picks})
    return state


def _spelt(setup: Setup) -> dict[str, Any]:
    spec, example = setup.spec, setup.file.example
    assert example
    query: dict[str, Any] = {"sample": example.name, "size": example.size, "noise": example.noise}
    query |= {role: getattr(spec, role) for role in PLAIN_ROLES}
    query = {name: value for name, value in query.items() if value is not None}
    # Settings in effect are spelt out even at their defaults, which a later release may move.
    in_effect = spec.settings_in_effect()
    query |= {
        name: str(value)
        for name, value in spec.settings.items()
        if value != DEFAULT_SETTINGS[name] or (value is not None and name in in_effect)
    }
    if spec.features is not None:
        query["feature"] = spec.features or [""]
    for name, way in spec.monotone.items():
        query.setdefault(way, []).append(name)
    if spec.pairs != "auto":
        query["pairs"] = json.dumps(spec.pairs)
    # A plain type has a short spelling, and any other way of reading goes as JSON.
    plain = {
        name: format.kind for name, format in spec.formats.items() if format == ColumnFormat(format.kind)
    }
    if spec.reading.keys() == {"formats"} and plain.keys() == spec.formats.keys():
        for name, kind in plain.items():
            query.setdefault(str(kind), []).append(name)
    elif spec.reading:
        query["reading"] = json.dumps(spec.to_record()["reading"])
    return query


def _setup_in(query: Query, lesson: Setup | None = None) -> Setup:
    last = _last_values(query)
    name = last["sample"] if last.get("sample") in EXAMPLE_LABELS else OPENING_SAMPLE
    toy: dict[str, Any] = {
        option: value
        for option, allowed in (("size", TOY_SIZES), ("noise", TOY_NOISES))
        for value in allowed
        if str(value) == last.get(option)
    }
    setup, settings = lesson or Setup(example_file(name, **toy)), {}
    for name in SETTINGS.keys() & last.keys():
        with suppress(ValueError):
            settings[name] = SETTINGS[name].parse(name, last[name])
    roles: dict[str, Any] = {role: last[role] for role in PLAIN_ROLES if role in last}
    if "feature" in query:
        roles["features"] = [name for name in query["feature"] if name]
    roles["monotone"] = {name: way for way in ("up", "down") for name in query.get(way, [])}
    roles["reading"] = {
        "formats": {name: ColumnFormat(kind) for kind in KINDS for name in query.get(kind, [])}
    }
    for part in ("pairs", "reading"):
        with suppress(KeyError, RecursionError, ValueError):
            roles[part] = getattr(Spec.from_record({part: json.loads(last[part])}), part)
    return Setup(setup.file, replace(setup.spec, **roles).with_settings(**settings))


def _last_values(query: Query) -> dict[str, str]:
    return {name: values[-1] for name, values in query.items() if values}
