"""The four stages of a round: what happens, its formula with this round's numbers, and its pictures."""

from typing import NamedTuple

import numpy as np

from gbviz.analysis.effects import along, baseline, effects
from gbviz.analysis.round_detail import RoundDetail, constant_search
from gbviz.analysis.run import Run
from gbviz.boosting.learners.base import Rows, Weak
from gbviz.boosting.learners.trees import Tree
from gbviz.present.axes import feature_axis, window
from gbviz.present.effects import ranking_figure
from gbviz.present.theme import (
    DATA,
    FIT,
    INK,
    LEARNER,
    RESIDUAL,
    TALL,
    Figure,
    Panel,
    axis,
    columns_for,
    dot_size,
    dots,
    feature_colour,
    figure,
    line,
    panel,
)
from gbviz.present.words import number, subscript

MOST_DOTS = 600
CANDIDATES_A_PAGE = 9


class Stage(NamedTuple):
    story: str
    formula: str
    panels: list[Panel]
    columns: int = 2


def start_stage(run: Run) -> Stage:
    model = run.model
    best = dots([model.start], model.train_errors[:1], FIT, "Best constant r₀", 13, 1)
    chart = figure([line(*constant_search(run), DATA), best], axis("Constant r"), axis(model.loss.error_name))
    return Stage(
        "Round 0 has no learner. It tries every constant guess and keeps the one with the least loss. "
        "Step to round 1 to see the four stages that every later round repeats.",
        f"F₀ = r₀ = argmin Σ L(y, r) = {number(model.start, 4)},  where L = {model.loss.formula}",
        [panel("Error against the constant", chart)],
        1,
    )


def residuals_stage(this: RoundDetail) -> Stage:
    loss, data, shown = this.run.model.loss, this.run.data, _shown(this)
    misses = data.actual[: len(this.g)] - loss.predict(this.before)
    ring = {"symbol": "circle-open"}
    pulls = [
        dots(misses[shown], this.g[shown], RESIDUAL, size=dot_size(len(shown))),
        dots(misses[this.worked], this.g[this.worked], INK, "The five rows", 12, 1, marker=ring),
    ]
    chart = figure(
        pulls, axis("Miss: actual − predicted", window(misses)), axis("Residual g", window(this.g))
    )
    parameters = "".join(f",  {name} = {number(value)}" for name, value in vars(loss).items())
    note = f"{len(shown):,} of {len(this.g):,} training rows drawn." * (len(shown) < len(this.g))
    i = this.worked[-1]
    y, f, g = (number(values[i], 4) for values in (this.y, this.before, this.g))
    return Stage(
        "First, measure what is still wrong. The loss turns each row's miss into a residual g: which way, "
        f"and how hard, that row pulls on the model. {loss.gradient_words}",
        f"g{subscript(this.m)} = −∂L/∂F = {loss.gradient_formula}{parameters}\n"
        f"Row {data.positions[i] + 1}:  y = {y} and F = {f} give g = {g}",
        [
            panel("From miss to residual", chart, note),
            panel("The residuals", _over_residuals(this, this.weak.feature), note),
        ],
    )


def contest_stage(this: RoundDetail, page: int) -> Stage:
    names, scores, winner = this.run.model.features, this.scores, this.weak.feature
    # Rounding may reorder a dead heat, which must not unseat the feature that really won.
    ranked = sorted(range(len(names)), key=lambda j: -scores[j] * (1 + 1e-6 * (j == winner)))
    why = f"“{names[winner]}” wins, explaining {_share(scores[winner])} of them"
    if ranked[0] != winner:
        why += f": “{names[ranked[0]]}” scores higher, but cannot lower the loss"
    elif len(ranked) > 1:
        why += f" against {_share(scores[ranked[1]])} for “{names[ranked[1]]}”"
    shown = ranked[page * CANDIDATES_A_PAGE :][:CANDIDATES_A_PAGE]
    bars = ranking_figure(this.run.model, shown, scores, "Share explained")
    sampled = "Scores use every training row; the dots below are a sample." * (len(this.g) > MOST_DOTS // 2)
    panels = [panel("Scores", bars, sampled, height=6 + 1.3 * max(len(shown), 4), wide=True)] * (
        len(ranked) > 1
    )
    height = TALL if len(ranked) == 1 else 20 if len(shown) <= 3 else 12
    for j in shown:
        chart = _over_residuals(this, j, this.candidate(j), small=len(ranked) > 1)
        note = f"{'Winner, explains' if j == winner else 'Explains'} {_share(scores[j])}"
        panels.append(panel(names[j], chart, note, swatch=feature_colour(j), height=height))
    what = "its best single split" if isinstance(this.weak, Tree) else "its own weak learner"
    total = float(this.g @ this.g)
    left = number(total * (1 - scores[winner]), 6)
    return Stage(
        f"Then each feature offers {what} to match the residuals. {why}.",
        f"score = 1 − Σ(g − h)² / Σg² = 1 − {left} / {number(total, 6)} = {_share(scores[winner])}",
        panels,
        columns_for(len(shown)),
    )


def step_stage(this: RoundDetail) -> Stage:
    model, m, j = this.run.model, this.m, this.weak.feature
    now, last, best = subscript(m), subscript(m - 1), number(this.r, 4)
    rs = np.linspace(0, 1, 41) * max(2 * this.r, 1.2 * this.step)
    diamond = {"symbol": "diamond"}
    search = [
        line(rs, np.array([this.error_at(r) for r in rs]), DATA),
        dots([this.r], [this.error_at(this.r)], LEARNER, f"Best multiple r{now}", 13, 1, marker=diamond),
        dots([this.step], [model.train_errors[m]], FIT, "Step taken", 12, 1),
    ]
    x = feature_axis(this.run, j, 200)
    before, after = (
        model.loss.predict(baseline(model, k) + effects(model, k, {j: x.grid})[j]) for k in (m - 1, m)
    )
    update = [*x.function(before, DATA, f"Before: F{last}", 2), *x.function(after, FIT, f"After: F{now}", 2)]
    step = number(this.step, 4)
    how, worked = "This step rule takes a set step, and skips the search for the best multiple.", step
    if model.settings.step == "line-search":
        how = "A line search finds the learner's best multiple, and the learning rate takes part of it."
        worked = f"{number(model.settings.learning_rate)} × {best} = {step}"
    y = axis(model.target.prediction_name, tickformat=".3~%" if model.positive else "", zeroline=False)
    note = "Averaged over the other features." * (len(model.columns) > 1)
    return Stage(
        f"Last, decide how far to go. {how} The learner times the step is added to the model.",
        f"r{now} = argmin Σ L(y, F{last} + r h{now}) = {best},  step = {worked}\n"
        f"F{now} = F{last} + {step} × h{now}",
        [
            panel(
                "Error against the multiple",
                figure(search, axis("Multiple r"), axis(model.loss.error_name), 78),
            ),
            panel("The update", figure(update, x.layout(room=34), y), note),
        ],
    )


def _share(score: float) -> str:
    return f"{number(100 * score)}%"


def _shown(this: RoundDetail) -> np.ndarray:
    return np.random.default_rng(0).choice(len(this.g), min(len(this.g), MOST_DOTS), replace=False)


def _candidate_values(candidate: Weak, rows: Rows) -> np.ndarray:
    """A tree competes with its first split alone."""
    if isinstance(candidate, Tree):
        return candidate.nodes["value"][candidate.route(rows, 1)]
    return candidate.values(rows)


def _over_residuals(this: RoundDetail, j: int, candidate: Weak | None = None, small: bool = False) -> Figure:
    x, shown = feature_axis(this.run, j), _shown(this)[: MOST_DOTS // (1 + small)]
    values = this.run.data.x[j, shown]
    points = dots(
        x.place(values, spread=True),
        this.g[shown],
        RESIDUAL,
        size=dot_size(len(shown)) - 1.5 * small,
        **x.hover(values),
    )
    traces = x.function(_candidate_values(candidate, along(j, x.grid)), LEARNER) if candidate else []
    return figure(
        [points, *traces], x.layout(not small, 22 if small else 36), axis("Residual g", window(this.g)), 52
    )
