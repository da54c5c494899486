"""Judge: is the model any good, and what would improve it?"""

import streamlit as st

from gbviz import limits
from gbviz.analysis.run import Run
from gbviz.analysis.scores import Scored, confusion, measures, overfits, score_rows, still_improving
from gbviz.modelling.model import Model
from gbviz.present.scores import agreement_panel
from gbviz.present.words import count, number
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.text import grid, say
from gbviz.ui.widgets import bound, setter

MEANINGS = {
    "R²": "Share of the variation explained",
    "RMSE": "Typical miss, large ones counting more",
    "MAE": "Average miss",
    "Accuracy": "Share of rows called correctly",
    "AUC": "Ranking: 0.5 is a coin, 1 is perfect",
    "Log loss": "Error of the chances: lower is better",
}


def draw(state: State, run: Run, m: int) -> None:
    model = run.model
    rows, start = remember("scored", (run.id, m), lambda: [score_rows(model, run.data, k) for k in (m, 0)])
    _verdict(state, model, m)
    left, right = st.columns(2, gap="medium")
    with left:
        which = count(len(rows.y), "held-out row" if rows.held_out else "training row")
        say(f"Round {m:,}, scored on {which}", "heading")
        table, threshold = st.container(), 0.5
        if rows.held_out and m == model.best_round:
            say(
                "This round was picked as best on these same rows, so its scores are a little optimistic.",
                "muted",
            )
        if model.positive is not None:
            help = "A row is called for the class being predicted when its chance is at least this."
            store, limits = setter(state.place, "threshold"), {"min_value": 0, "max_value": 100}
            bound(
                st.slider,
                "Threshold",
                "threshold",
                state.place.threshold,
                store,
                format="%d%%",
                help=help,
                **limits,
            )
            threshold = state.place.threshold / 100
            _confusion(model, rows, threshold)
        with table:
            ours, constant = (measures(model, scored, threshold) for scored in (rows, start))
            cells = [
                [
                    f"{MEANINGS[name]} ({name})",
                    _spell(model, name, ours[name]),
                    _spell(model, name, constant[name]),
                ]
                for name in ours
            ]
            grid(["", "The model", "One guess for all"], cells, "numbers gb-scores")
    with right:
        dashboards.charts("agreement", (run.id, m), lambda: [agreement_panel(model, rows)], 1)


def _spell(model: Model, name: str, value: float | None) -> str:
    if value is None:
        return "too few rows"
    if name in ("RMSE", "MAE"):
        return amount(model, value)
    return f"{value:.1%}" if name == "Accuracy" else number(round(value, 3))


def _confusion(model: Model, rows: Scored, threshold: float) -> None:
    labels = model.positive, model.target.negative
    counts = zip(labels, confusion(rows, threshold), strict=True)
    grid(
        ["", *(f"Called {label}" for label in labels)],
        [[f"Really {label}", f"{a:,}", f"{b:,}"] for label, (a, b) in counts],
    )


def _verdict(state: State, model: Model, m: int) -> None:
    errors, best = model.validation_errors, model.best_round
    more = min(2 * model.last_round, limits.ROUNDS)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not errors:
            say("No rows are held out, so these are training scores. They flatter the model.", "warning")
            _fix(state, "Hold out 20% of the rows", validation=0.2)
        elif overfits(model):
            say(
                f"This run overfits: held-out error is lowest at round {best:,}, and higher by the last.",
                "warning",
            )
            if m != best:
                st.button(
                    "Go to the best round",
                    on_click=setter(state.place, "result_round"),
                    args=[None],
                    type="primary",
                )
            _fix(state, f"Stop at round {best:,}", rounds=best)
        elif still_improving(model):
            say("Held-out error was still falling at the last round.", "note")
            if more > model.last_round:
                _fix(state, f"Run {more:,} rounds", rounds=more)
            elif model.settings.step != "two-stage" and model.settings.learning_rate <= 0.5:
                _fix(state, "Double the learning rate", learning_rate=2 * model.settings.learning_rate)
        else:
            say(f"Held-out error is lowest at round {best:,}, and the run does not overfit after it.", "note")


def _fix(state: State, label: str, **settings: float) -> None:
    if st.button(label):
        state.set(**settings)
        st.rerun()
