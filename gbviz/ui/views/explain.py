"""Explain: the findings, each term's effect, importance, and one row's prediction."""

from collections.abc import Sequence

import streamlit as st

from gbviz.analysis.drivers import Drivers
from gbviz.analysis.run import Run
from gbviz.boosting.problem import Term
from gbviz.present.caveats import about_entity, about_weights
from gbviz.present.effects import effect_panels, effects_caption, large_effect_panel
from gbviz.present.findings import ASSOCIATION, finding_sentences, noise_note, plain_gap_sentence
from gbviz.present.importance import importance_panel
from gbviz.present.panels import columns_for
from gbviz.present.verdict import NO_SKILL, UNTESTED
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.place import EXPLAIN_PARTS
from gbviz.ui.state import State
from gbviz.ui.text import bullets, say
from gbviz.ui.views import one_row
from gbviz.ui.views.results import drivers_of
from gbviz.ui.widgets import page_of, pick, setter, switch

OBSERVED = "Observed averages include whatever else goes with the feature, so they may stray from its effect."
EFFECTS_A_PAGE = 12
BARS_A_PAGE = 20


def draw(state: State, run: Run, m: int) -> None:
    place, drivers = state.place, drivers_of(run, m)
    if drivers.assessment.lacks_skill or not drivers.assessment.is_tested:
        say(NO_SKILL if drivers.assessment.is_tested else UNTESTED, "warning")
        if entity := about_entity(drivers.assessment, state.spec):
            say(entity, "note")
    with st.container(horizontal=True, vertical_alignment="center"):
        switch("Part", EXPLAIN_PARTS, place.part, setter(place, "part"))
        if place.part == "Effects":
            names = map(drivers.model.term_name, drivers.terms)
            labels = {"": "All effects (or pick one to open)"} | {name: name for name in names}
            value, store = place.effect if place.effect in labels else "", setter(place, "effect")
            pick("Effect", "effect", labels, value, store, label_visibility="collapsed", width=320)
    if place.part == "Effects":
        _effects(state, drivers)
    elif place.part == "Importance":
        _importance(drivers)
    else:
        one_row.draw(place, drivers)


def _effects(state: State, drivers: Drivers) -> None:
    key = drivers.run.id, drivers.m
    opened = {drivers.model.term_name(term): term for term in drivers.terms}.get(state.place.effect)
    if (sentences := remember("findings", key, lambda: finding_sentences(drivers))) and not opened:
        with st.container(key="findings"):
            bullets(sentences)
            say(" ".join([ASSOCIATION, *about_weights(drivers.assessment, state.spec)]), "muted")
    if gap := plain_gap_sentence(drivers):
        say(gap, "note")
    real = drivers.main_terms
    if (arms := drivers.plain_gap) and drivers.strength(term := (arms.condition.j,)):
        real = [term]
    if opened or real:
        say(effects_caption(drivers), "muted")
    if opened:
        dashboards.charts("large effect", (key, opened), lambda: [large_effect_panel(drivers, opened)], 1)
        if len(opened) == 1:
            say(OBSERVED, "muted")
        return
    _tiles(drivers, real, "effects")
    if len(real) < len(drivers.terms) and _wants_the_rest(drivers):
        if not real:
            say(effects_caption(drivers), "muted")
        _tiles(drivers, [term for term in drivers.terms if term not in real], "other effects")


def _tiles(drivers: Drivers, terms: Sequence[Term], name: str) -> None:
    charts = st.container()
    first = page_of(f"Page of {name}", len(terms), EFFECTS_A_PAGE) * EFFECTS_A_PAGE
    if shown := terms[first : first + EFFECTS_A_PAGE]:
        key = drivers.run.id, drivers.m, shown
        with charts:
            dashboards.charts(name, key, lambda: effect_panels(drivers, shown), columns_for(len(shown)))


def _importance(drivers: Drivers) -> None:
    chart, real = st.container(), [driver for driver in drivers.ranked if driver.is_real]
    ranked = drivers.ranked if len(real) < len(drivers.ranked) and _wants_the_rest(drivers) else real
    with chart:
        first = page_of("Features", len(ranked), BARS_A_PAGE) * BARS_A_PAGE
        if shown := ranked[first : first + BARS_A_PAGE]:
            key = drivers.run.id, drivers.m, first, len(shown)
            dashboards.charts("importance", key, lambda: [importance_panel(drivers, shown)], 1)


def _wants_the_rest(drivers: Drivers) -> bool:
    """What cannot be told from noise is folded away."""
    with st.container(horizontal=True, vertical_alignment="center"):
        say(noise_note(drivers) or "The rest add little to these.", "muted")
        return st.toggle("Show the rest", key="show the rest", persist_state="session")
