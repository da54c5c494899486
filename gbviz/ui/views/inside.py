"""Inside this round: four stages, beside five worked rows."""

import streamlit as st

from gbviz.analysis.round_detail import RoundDetail
from gbviz.analysis.run import Run
from gbviz.present import stages
from gbviz.present.learner_stage import learner_stage
from gbviz.present.words import number, subscript
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.text import grid, say
from gbviz.ui.widgets import page_of, tabs

STAGES = ("1 · The residuals", "2 · The contest", "3 · The learner", "4 · The step")


def draw(state: State, run: Run, m: int) -> None:
    chosen = tabs("Stage", STAGES, disabled=m == 0)
    if m == 0:
        _stage(state, (run.id, 0), stages.start_stage(run), m)
        return
    this = remember("round detail", (run.id, m), lambda: RoundDetail(run, m))
    main, side = st.columns([1.85, 1], gap="medium")
    with side:
        _worked_rows(this)
        page = (
            page_of("Candidates", len(run.data.features), stages.CANDIDATES_A_PAGE)
            if chosen == STAGES[1]
            else 0
        )
    builders = [
        stages.residuals_stage,
        lambda this: stages.contest_stage(this, page),
        learner_stage,
        stages.step_stage,
    ]
    key = run.id, m, chosen, page
    with main:
        _stage(state, key, remember("stage", key, lambda: builders[STAGES.index(chosen)](this)), m)


def _stage(state: State, key: object, stage: stages.Stage, m: int) -> None:
    say(stage.story, lead=f"Round {m:,}.")
    say(stage.formula, "formula")
    dashboards.charts("stage-charts", key, lambda: stage.panels, stage.columns)


def _worked_rows(this: RoundDetail) -> None:
    model, m, table = this.run.model, subscript(this.m), this.worked_table()
    say("Five real rows", "heading")
    header = [
        "Row",
        "Actual\ny",
        f"Before\nF{subscript(this.m - 1)}",
        f"Residual\ng{m}",
        f"Learner\nh{m}",
        f"After\nF{m}",
    ]
    grid(header, [[str(row), *map(_short, values)] for row, *values in table.itertuples()])
    say(f"In every row, after = before + {number(this.step, 4)} × learner.", "muted")
    if model.positive is not None:
        say(
            f"y is 1 for “{model.positive}” and −1 otherwise. F is a score: the chance is 1 / (1 + e^(−2F)).",
            "muted",
        )
    elif model.loss.raw_name:
        say(f"F is the {model.loss.raw_name}, not the prediction itself.", "muted")


def _short(value: float) -> str:
    """Narrow enough for five to fit side by side."""
    text = number(value, 4)
    return text if len(text) <= 9 else f"{value:.2e}".replace("e-0", "e-").replace("-", "−")
