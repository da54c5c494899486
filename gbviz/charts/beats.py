"""The four beats of one round: for each, what happens, its formula with this round's numbers, and pictures."""

from typing import NamedTuple

import numpy as np

from gbviz.boosting.learners.base import Weak
from gbviz.boosting.learners.curves import Curve
from gbviz.boosting.learners.sigmoids import Sigmoid
from gbviz.boosting.learners.trees import Tree
from gbviz.charts.axes import feature_axis, window
from gbviz.charts.effects import ranking_figure
from gbviz.charts.theme import (
    DATA,
    FIT,
    INK,
    LEARNER,
    RESIDUAL,
    Figure,
    Panel,
    Trace,
    axis,
    dot_size,
    dots,
    feature_colour,
    figure,
    line,
    panel,
)
from gbviz.charts.tree_diagram import tree_figure
from gbviz.explain.anatomy import Anatomy, constant_search
from gbviz.explain.effects import along, baseline, effects
from gbviz.explain.run import Run
from gbviz.explain.words import count, number, subscript

MOST_DOTS = 600
CANDIDATES_A_PAGE = 8


class Beat(NamedTuple):
    story: str
    formula: str
    panels: list[Panel]
    columns: int = 2


def start_beat(run: Run) -> Beat:
    model = run.model
    best = dots([model.start], model.train_errors[:1], FIT, "Best constant r₀", 13, 1)
    chart = figure([line(*constant_search(run), DATA), best], axis("Constant r"), axis(model.loss.error_name))
    return Beat(
        "Round 0 has no learner. It tries every constant guess and keeps the one with the least loss. "
        "Step to round 1 to see the four beats that every later round repeats.",
        f"F₀ = r₀ = argmin Σ L(y, r) = {number(model.start, 4)},  where L = {model.loss.formula}",
        [panel("Error against the constant", chart, height=24)],
        1,
    )


def residuals_beat(this: Anatomy) -> Beat:
    model, shown = this.run.model, _shown(this)
    misses = this.run.data.actual[: len(this.g)] - model.loss.predict(this.before)
    worked = dots(
        misses[this.worked],
        this.g[this.worked],
        INK,
        "The worked rows",
        12,
        1,
        marker={"symbol": "circle-open"},
    )
    pulls = [dots(misses[shown], this.g[shown], RESIDUAL, size=dot_size(len(shown))), worked]
    i, parameters = this.worked[-1], "".join(f",  {k} = {number(v)}" for k, v in vars(model.loss).items())
    return Beat(
        f"First, measure what is still wrong. The loss turns each row's miss into a residual g: which way, "
        f"and how hard, that row pulls on the model. {model.loss.gradient_words}",
        f"g{subscript(this.m)} = −∂L/∂F = {model.loss.gradient_formula}{parameters.replace('delta', 'δ')}\n"
        f"Row {this.run.data.positions[i] + 1}:  y = {number(this.y[i], 4)} and F = {number(this.before[i], 4)} "
        f"give g = {number(this.g[i], 4)}",
        [
            panel(
                "From miss to residual",
                figure(
                    pulls,
                    axis("Miss: actual − predicted", window(misses)),
                    axis("Residual g", window(this.g)),
                ),
                height=23,
            ),
            panel("The residuals", _over_residuals(this, this.weak.feature, []), height=23),
        ],
    )


def contest_beat(this: Anatomy, page: int) -> Beat:
    names, scores, winner = this.run.model.features, this.scores, this.weak.feature
    # Rounding may reorder a dead heat, which must not unseat the feature that really won.
    ranked = sorted(range(len(names)), key=lambda j: -scores[j] * (1 + 1e-6 * (j == winner)))
    if ranked[0] != winner:
        why = f"“{names[ranked[0]]}” scores best but cannot lower the loss, so “{names[winner]}” takes the round."
    elif len(ranked) > 1:
        why = f"“{names[winner]}” wins: it explains {_share(scores[winner])} of them, against {_share(scores[ranked[1]])} for “{names[ranked[1]]}”."
    else:
        why = (
            f"“{names[winner]}” is the only feature, so it wins, explaining {_share(scores[winner])} of them."
        )
    shown = ranked[page * CANDIDATES_A_PAGE :][:CANDIDATES_A_PAGE]
    bars = ranking_figure(
        [names[j] for j in shown], [feature_colour(j) for j in shown], scores[shown], "Share explained"
    )
    panels = [panel("Scores", bars, height=5 + 1.3 * max(len(shown), 4), wide=True)] * (len(ranked) > 1)
    for j in shown:
        candidate = this.candidate(j)
        chart = _over_residuals(
            this, j, _candidate_traces(this, j, candidate) if candidate else [], small=True
        )
        note = f"{'Winner, explains' if j == winner else 'Explains'} {_share(scores[j])}"
        panels.append(
            panel(names[j], chart, note, swatch=feature_colour(j), height=12 if len(ranked) > 1 else 22)
        )
    what = "its best single split" if isinstance(this.weak, Tree) else "its own weak learner"
    total = float(this.g @ this.g)
    return Beat(
        f"Then each feature offers {what} to match the residuals. {why}",
        f"score = 1 − Σ(g − h)² / Σg² = 1 − {number(total * (1 - scores[winner]), 6)} / {number(total, 6)} = {_share(scores[winner])}",
        panels,
        min(len(shown), 2 if len(shown) == 4 else 3),
    )


def learner_beat(this: Anatomy) -> Beat:
    weak, model, h = this.weak, this.run.model, f"h{subscript(this.m)}"
    if isinstance(weak, Tree):
        chart, leaves = tree_figure(weak, model.columns)
        story = f"The winner starts a tree, which sorts the rows into {leaves} groups by asking questions."
        formula = f"{h}(x) = the mean of g in the row's group, from {number(this.h.min())} to {number(this.h.max())}"
        return Beat(story, formula, [panel("The tree", chart, height=max(5 + 3 * leaves, 16))], 1)
    x = feature_axis(this.run, weak.feature, 300)
    traces = x.function(weak.values(along(weak.feature, x.grid)), LEARNER, f"Learner {h}", 4)
    if isinstance(weak, Sigmoid):
        story = "The winner is an S-curve: a logistic regression of which residuals are positive, scaled to fit them."
        score = f"{number(weak.intercept)} + {number(weak.slope)} z"
        formula = f"{h}(x) = {number(weak.height)} × (2p − 1),  p = 1 / (1 + e^−({score})),  z = (x − {number(weak.centre, 4)}) / {number(weak.scale)}"
    else:
        assert isinstance(weak, Curve)
        weights = weak.coefficients
        terms = " + ".join(f"{number(weight)} B{subscript(k)}(x)" for k, weight in enumerate(weights[:3], 1))
        formula = f"{h}(x) = {terms}{' + …' * (len(weights) > 3)}"
        if x.feature.is_category:
            story = (
                "The winner gives each level one number. Each B is 1 for its own level and 0 for the others."
            )
        elif weak.basis.extrapolates:
            story = (
                "The winner is a straight line: a falling ramp B₁ and a rising ramp B₂, each times a weight."
            )
        else:
            story = (
                f"The winner is a spline of degree {weak.basis.degree} with {count(len(weak.basis.breaks) - 2, 'knot')}: "
                f"the sum of {count(len(weights), 'small bump')} B, each times a weight chosen to match the residuals."
            )
        for k, bump in enumerate(weak.basis.design(x.curve) * weights[:, None] if len(x.curve) else []):
            name = "Weighted basis functions" * (k == 0)
            traces.insert(k, line(x.place(x.curve), bump, LEARNER, name, 1.2, opacity=0.45, hoverinfo="skip"))
    chart = figure([*traces, *x.knot_marks(0)], x.layout(), axis(f"Learner {h}"))
    return Beat(story, formula.replace("+ −", "− "), [panel("The learner", chart, height=24)], 1)


def step_beat(this: Anatomy) -> Beat:
    model, m, j = this.run.model, this.m, this.weak.feature
    rs = np.linspace(0, 1, 41) * max(2 * this.r, 1.2 * this.step)
    search = [
        line(rs, np.array([this.error_at(r) for r in rs]), DATA),
        dots(
            [this.r],
            [this.error_at(this.r)],
            LEARNER,
            f"Best multiple r{subscript(m)}",
            13,
            1,
            marker={"symbol": "diamond"},
        ),
        dots([this.step], [model.train_errors[m]], FIT, "Step taken", 12, 1),
    ]
    x = feature_axis(this.run, j, 200)
    before, after = (
        model.loss.predict(baseline(model, k) + effects(model, k, {j: x.grid})[j]) for k in (m - 1, m)
    )
    update = [
        *x.function(before, DATA, f"Before: F{subscript(m - 1)}", 2),
        *x.function(after, FIT, f"After: F{subscript(m)}", 2),
    ]
    searched = model.settings.step == "line-search"
    how = (
        "The line search finds the multiple of the learner with the least loss, and the learning rate takes part of it."
        if searched
        else "This step rule takes a set step; a line search would have found the marked multiple."
    )
    step = f"{number(model.settings.learning_rate)} × {number(this.r, 4)} = " * searched + number(
        this.step, 4
    )
    y = axis(
        model.target.prediction_name, tickformat="" if model.positive is None else ".3~%", zeroline=False
    )
    return Beat(
        f"Last, decide how far to go. {how} The learner times the step is added to the model.",
        f"r{subscript(m)} = argmin Σ L(y, F{subscript(m - 1)} + r h{subscript(m)}) = {number(this.r, 4)},  step = {step}\n"
        f"F{subscript(m)} = F{subscript(m - 1)} + {number(this.step, 4)} × h{subscript(m)}",
        [
            panel(
                "Error against the multiple",
                figure(search, axis("Multiple r"), axis(model.loss.error_name), 72),
                height=23,
            ),
            panel(
                "The update",
                figure(update, x.layout(room=44), y),
                "Averaged over the other features." * (len(model.columns) > 1),
                height=23,
            ),
        ],
    )


def _share(score: float) -> str:
    return f"{number(100 * score)}%"


def _shown(this: Anatomy) -> np.ndarray:
    return np.random.default_rng(0).choice(len(this.g), min(len(this.g), MOST_DOTS), replace=False)


def _candidate_traces(this: Anatomy, j: int, candidate: Weak) -> list[Trace]:
    x = feature_axis(this.run, j)
    rows = along(j, x.grid)
    if isinstance(candidate, Tree):
        return x.function(candidate.nodes["value"][candidate.route(rows, 1)], LEARNER)
    return x.function(candidate.values(rows), LEARNER)


def _over_residuals(this: Anatomy, j: int, traces: list[Trace], small: bool = False) -> Figure:
    x, shown = feature_axis(this.run, j), _shown(this)[: MOST_DOTS // (1 + small)]
    values = this.run.data.x[j, shown]
    points = dots(
        x.place(values, spread=True),
        this.g[shown],
        RESIDUAL,
        size=dot_size(len(shown)) - 1.5 * small,
        **x.hover(values),
    )
    return figure(
        [points, *traces], x.layout(not small, 32 if small else 44), axis("Residual g", window(this.g)), 52
    )
