"""The four stages of a round: what happens, its formula with this round's numbers, and its pictures."""

import numpy as np

from gbviz.analysis.effects import along, baseline, effects
from gbviz.analysis.round_detail import RoundDetail, constant_search
from gbviz.analysis.run import Run
from gbviz.boosting.terms.trees import Tree
from gbviz.boosting.terms.weak import Rows, Weak
from gbviz.present.axes import feature_axis, window
from gbviz.present.effects import ranking_figure
from gbviz.present.learner_stage import learner_stage
from gbviz.present.theme import (
    DATA,
    FIT,
    INK,
    LEARNER,
    RESIDUAL,
    Chart,
    Figure,
    Panel,
    Stage,
    Table,
    Tiles,
    axis,
    dot_size,
    dots,
    figure,
    line,
    panel,
    tile,
)
from gbviz.present.ticks import number_axis
from gbviz.present.words import number, subscript

MOST_DOTS = 600
MOST_CANDIDATES = 12
MOST_BARS = 12


def round_stages(run: Run, m: int) -> list[Stage]:
    if m == 0:
        return [start_stage(run)]
    this = RoundDetail(run, m)
    stages, rows = (
        [residuals_stage(this), contest_stage(this), learner_stage(this), step_stage(this)],
        _worked_rows(this),
    )
    for stage in stages:
        stage.story = f"Round {m:,}. {stage.story}"
    for stage in (stages[0], stages[2], stages[3]):
        stage.panels.append(rows)
    return stages


def _worked_rows(this: RoundDetail) -> Panel:
    model, m, table = this.run.model, subscript(this.m), this.worked_table()
    header = [
        "Row",
        "Actual\ny",
        f"Before\nF{subscript(this.m - 1)}",
        f"Residual\ng{m}",
        f"Learner\nh{m}",
        f"After\nF{m}",
    ]
    note = f"In every row, after = before + {number(this.step, 4)} × learner."
    if model.positive is not None:
        note += (
            f" y is 1 for “{model.positive}” and −1 otherwise. F is a score: the chance is 1 / (1 + e^(−2F))."
        )
    elif model.family.raw_name:
        note += f" F is the {model.family.raw_name}, not the prediction itself."
    rows = [[str(row), *map(_short, values)] for row, *values in table.itertuples()]
    return panel("Five real rows", Table(header, rows), note)


def _short(value: float) -> str:
    """Narrow enough for five to fit side by side."""
    text = number(value, 4 if abs(value) >= 0.1 else 2)
    return (
        text if len(text) <= 7 else f"{value:.1e}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")
    )


def start_stage(run: Run) -> Stage:
    model = run.model
    best = dots([model.start], model.train_errors[:1], FIT, "Best constant r₀", 13, 1)
    chart = figure(
        [line(*constant_search(run), DATA), best], axis("Constant r"), axis(model.family.error_name)
    )
    return Stage(
        "The start",
        "Round 0 has no learner. It tries every constant guess and keeps the one with the least loss. "
        "Step to round 1 to see the four stages that every later round repeats.",
        f"F₀ = r₀ = argmin Σ L(y, r) = {number(model.start, 4)},  where L = {model.family.formula}",
        [panel("Error against the constant", chart)],
        1,
    )


def residuals_stage(this: RoundDetail) -> Stage:
    loss, data, shown = this.run.model.family, this.run.data, _shown(this)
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
        "1 · The residuals",
        "First, measure what is still wrong. The loss turns each row's miss into a residual g: which way, "
        f"and how hard, that row pulls on the model. {loss.gradient_words}",
        f"g{subscript(this.m)} = −∂L/∂F = {loss.gradient_formula}{parameters}\n"
        f"Row {data.positions[i] + 1}:  y = {y} and F = {f} give g = {g}",
        [
            panel("From miss to residual", chart, note),
            panel("The residuals", _over_residuals(this, this.weak.feature), note),
        ],
    )


def contest_stage(this: RoundDetail) -> Stage:
    names, scores, winner = this.run.model.features, this.scores, this.weak.feature
    # Rounding may reorder a dead heat, which must not unseat the feature that really won.
    ranked = sorted(range(len(names)), key=lambda j: -scores[j] * (1 + 1e-6 * (j == winner)))
    why = f"“{names[winner]}” wins, explaining {_share(scores[winner])} of them"
    if ranked[0] != winner:
        why += f": “{names[ranked[0]]}” scores higher, but cannot lower the loss"
    elif len(ranked) > 1:
        why += f" against {_share(scores[ranked[1]])} for “{names[ranked[1]]}”"
    bars = ranking_figure(this.run.model, ranked[:MOST_BARS], scores, "Share explained")
    everyone = Table(["Feature", "Explains"], [[names[j], _share(scores[j])] for j in ranked])
    tiles = [
        Chart(_over_residuals(this, j, this.candidate(j), small=True), _share(scores[j]), names[j], j)
        for j in ranked[:MOST_CANDIDATES]
    ]
    panels = [
        Panel("Scores", [Chart(bars, "On every training row.", "Chart"), Chart(everyone, "", "Values")]),
        panel(
            "The best candidates", Tiles(tiles, lit=winner), "Each over a sample of the residuals.", wide=True
        ),
    ]
    what = "its best single split" if isinstance(this.weak, Tree) else "its own weak learner"
    total = float(this.g @ this.g)
    left = number(total * (1 - scores[winner]), 6)
    return Stage(
        "2 · The contest",
        f"Then each feature offers {what} to match the residuals. {why}.",
        f"score = 1 − Σ(g − h)² / Σg² = 1 − {left} / {number(total, 6)} = {_share(scores[winner])}",
        panels,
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
        model.family.predict(baseline(model, k) + effects(model, k, {j: x.grid})[j]) for k in (m - 1, m)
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
        "4 · The step",
        f"Last, decide how far to go. {how} The learner times the step is added to the model.",
        f"r{now} = argmin Σ L(y, F{last} + r h{now}) = {best},  step = {worked}\n"
        f"F{now} = F{last} + {step} × h{now}",
        [
            panel(
                "Error against the multiple",
                figure(search, axis("Multiple r"), axis(model.family.error_name), 78),
            ),
            panel("The update", figure(update, x.layout(), y), note),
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
    if small:
        return tile([points, *traces], x.layout(titled=False), number_axis("", window(this.g)))
    return figure([points, *traces], x.layout(), number_axis("Residual g", window(this.g)))
