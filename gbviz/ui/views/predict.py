"""Predict: the table in hand, a file of new rows, or a series' next periods."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from gbviz.analysis.predictions import predict_new, predict_own
from gbviz.analysis.run import Run
from gbviz.errors import InputError
from gbviz.modelling.findings import Findings
from gbviz.modelling.model import Model, from_json
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.present.new_rows import new_rows, read_like_training
from gbviz.present.predictions import Listing, find_identifier, provenance
from gbviz.present.rounds import error_panel
from gbviz.present.tasks import task_of
from gbviz.present.verdict import NO_SKILL
from gbviz.present.words import listed
from gbviz.tables.read import Reading
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.state import Scoring, State
from gbviz.ui.table import table_of
from gbviz.ui.text import bullets, say
from gbviz.ui.views import forecast, ranking
from gbviz.ui.views.reading import ask, confirm_encoding, layout_controls
from gbviz.ui.views.results import assessment_of
from gbviz.ui.widgets import bound, setter, tabs, upload

AHEAD, IN_HAND = "Next periods", "This table"
FIRST_NOTES = 6  # the others go under the list


class Source(NamedTuple):
    """The model that predicts, and what is known of it at that round."""

    model: Model
    m: int
    findings: Findings | None
    id: str
    name: str


def draw(state: State, run: Run, m: int) -> None:
    scoring = state.scoring
    _uploads(scoring)
    at = assessment_of(run, m).at
    source = Source(run.model, m, at, run.id, "this run")
    if scoring.saved_model:
        source = _saved(scoring, scoring.saved_model)
    if not scoring.rows:
        features, anchors = source.model.features, table_of(state.setup).reading.anchors
        names = dict.fromkeys([*(anchors[name] for name in features if name in anchors), *features])
        say(f"New rows need {listed([f'“{name}”' for name in names], 8)}.", "muted")
    if source.findings and (verdict := source.findings.verdict) and not verdict.beats_baseline:
        say(NO_SKILL, "warning")
    if not scoring.saved_model:
        forecast.say_why_not(state, run)
    if scoring.rows:
        _new_rows(state, run, scoring.rows, source)
    elif scoring.saved_model:
        say(_heading(source))
        dashboards.charts("saved-errors", source.id, lambda: [error_panel(source.model)], 1)
    elif forecast.is_offered(run) and tabs("What to predict", [AHEAD, IN_HAND]) == AHEAD:
        forecast.draw(state, run, at)
    else:
        own = table_of(state.setup).reading
        cells = remember("own-cells", own, own.cells)
        listing = remember(
            "listing",
            (source.id, m),
            lambda: Listing(predict_own(run.table, at), own, cells, _identifier(own, run.model)),
        )
        say(f"{_heading(source)} {provenance(listing.predictions)}")
        ranking.draw(listing, state.setup.file, state.place)


def _heading(source: Source) -> str:
    return f"{task_of(source.model).prediction_name}, from {source.name} at round {source.m:,}."


def _identifier(reading: Reading, model: Model, known: str | None = None) -> str | None:
    return find_identifier(reading.table, [model.target.name, *model.features], known)


def _uploads(scoring: Scoring) -> None:
    def use_model(file: File | None) -> None:
        scoring.saved_model, scoring.saved_round = file, None

    left, right = st.columns(2, gap="medium")
    with left:
        label = "New rows: any column order, no target needed"
        upload(label, "new-rows", lambda file: setattr(scoring, "rows", Setup(file)))
        if scoring.rows:
            _in_use(scoring.rows.file, "Put these rows away", setter(scoring, "rows"))
    with right:
        upload("A saved model, to use instead of this run (optional)", "saved-model", use_model)
        if scoring.saved_model:
            _in_use(scoring.saved_model, "Use this run again", use_model)


def _in_use(file: File, label: str, store: Callable[[None], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        say(file.name, lead="In use:")
        st.button(label, on_click=store, args=[None])


def _saved(scoring: Scoring, file: File) -> Source:
    model = remember("saved", file, lambda: from_json(file.data))
    m = model.best_round if scoring.saved_round is None else scoring.saved_round
    limits = {"min_value": 0, "max_value": model.last_round, "width": 220}
    store = setter(scoring, "saved_round")
    bound(st.number_input, "Round of the saved model", f"round-of-{file.digest}", m, store, **limits)
    findings = model.findings if m == model.best_round else None
    return Source(model, m, findings, file.digest, f"the saved model {file.name}")


def _new_rows(state: State, run: Run, setup: Setup, source: Source) -> None:
    def read_as(spec: Spec) -> None:
        state.scoring.rows = Setup(setup.file, spec)

    model, spec = source.model, setup.spec
    training = table_of(state.setup).reading if model is run.model else None
    reading = None
    try:
        reading = remember(
            "new-reading",
            (setup, source.id),
            lambda: read_like_training(model, setup.file.data, spec.read_options(), training),
        )
        confirm_encoding("new", reading, spec, read_as)
        ask("new", reading, spec, read_as)
        rows = remember("new-rows", reading, lambda: new_rows(model, reading))
    except InputError as error:
        say(str(error), "problem", f"{setup.file.name}:")
        layout_controls("new", reading, spec, read_as)
        return

    def build() -> Listing:
        ranges = source.findings.ranges if source.findings else None
        predictions = predict_new(model, source.m, rows.encoded, ranges, reading.fillers)
        known = _identifier(training, model) if training else None
        return Listing(predictions, reading, rows.cells, _identifier(reading, model, known))

    listing = remember("listing", (reading, source.m), build)
    if reading.alerts:
        say(" ".join(reading.alerts), "warning")
    say(_heading(source))
    if rows.notes:
        bullets(rows.notes[:FIRST_NOTES])
    is_forecast = training is not None and forecast.is_ahead(run, listing.predictions)
    if is_forecast:
        forecast.chart(run, listing.predictions)
    ranking.draw(listing, setup.file, None, in_place=is_forecast)
    say(f"How {setup.file.name} was read", "heading")
    layout_controls("new", reading, spec, read_as)
    bullets(rows.notes[FIRST_NOTES:] + reading.notes or ["Nothing had to be skipped, converted or merged."])
