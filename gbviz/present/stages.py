"""The four stages of a round: what happens, its formula with this round's numbers, and its pictures."""

import numpy as np

from gbviz.analysis.effects import growth_from_baseline
from gbviz.analysis.history import Growth
from gbviz.analysis.round_detail import RoundDetail, constant_search
from gbviz.analysis.run import Run
from gbviz.present.contest_stage import MOST_DOTS, contest_stage, residual_chart, sample_of
from gbviz.present.kinds import kind_of
from gbviz.present.panels import Panel, Stage, Table, panel
from gbviz.present.pictures import picture_of
from gbviz.present.ranges import union, window
from gbviz.present.tasks import task_of
from gbviz.present.theme import (
    DATA,
    FIT,
    INK,
    LEARNER,
    RESIDUAL,
    axis,
    dot_size,
    dots,
    figure,
    line,
)
from gbviz.present.ticks import number_axis
from gbviz.present.words import number, subscript


def round_stages(run: Run, m: int) -> list[Stage]:
    if m == 0:
        return [_start(run)]
    this = RoundDetail(run, m)
    stages, rows = [_residuals(this), contest_stage(this), _learner(this), _step(this)], _worked_rows(this)
    for stage in stages:
        stage.story = f"Round {m:,}. {stage.story}"
    for stage in (stages[0], stages[2], stages[3]):
        stage.panels.append(rows)
    return stages


def _start(run: Run) -> Stage:
    model, start = run.model, run.model.ensemble.start[run.model.focus]
    best = dots([start], model.ensemble.errors[:1], FIT, "Best constant r₀", 13, 1)
    chart = figure(
        [line(*constant_search(run), DATA), best], axis("Constant r"), axis(model.family.error_name)
    )
    return Stage(
        "The start",
        "Round 0 has no learner. It tries every constant guess and keeps the one with the least loss. "
        "Step to round 1 to see the four stages that every later round repeats.",
        f"F₀ = r₀ = argmin Σ L(y, r) = {number(start, 4)},  where L = {model.family.formula}",
        [panel("Error against the constant", chart, task_of(model).score_note)],
        1,
    )


def _residuals(this: RoundDetail) -> Stage:
    family, k, shown = this.family, this.run.model.focus, sample_of(this, MOST_DOTS)
    misses, g = (family.observed(this.y) - family.predict(this.before))[k], this.g[k]
    pulls = [
        dots(misses[shown], g[shown], RESIDUAL, size=dot_size(len(shown))),
        dots(
            misses[this.worked], g[this.worked], INK, "The five rows", 12, 1, marker={"symbol": "circle-open"}
        ),
    ]
    chart = figure(
        pulls, axis("Miss: actual − predicted", window(misses)), number_axis("Residual g", window(g))
    )
    parameters = "".join(
        f",  {name} = {number(value)}"
        for name, value in vars(family).items()
        if name in family.gradient_formula
    )
    if corner := vars(family).get("corner"):
        parameters += f",  in a straight line between the two for a miss under {number(corner)}"
    note = f"{len(shown):,} of {len(g):,} training rows drawn." if len(shown) < len(g) else ""
    row, y, f, pull, *_ = list(this.worked_table().itertuples())[-1]
    score = (
        f"p = {number(y - pull, 4)}"
        if family.every_class
        else f"F = {number(f, 7 if family.multiplies else 4)}"
    )
    return Stage(
        "1 · The residuals",
        "First, measure what is still wrong. The loss turns each row's miss into a residual g: which way, "
        f"and how hard, that row pulls on the model. {family.gradient_words}",
        f"g{subscript(this.m)} = −∂L/∂F = {family.gradient_formula}{parameters}\n"
        f"Row {row}:  y = {number(y, 4)} and {score} give g = {number(pull, 4)}",
        [
            panel("From miss to residual", chart, note),
            Panel("The residuals", [residual_chart(this, this.weak.term)]),
        ],
    )


def _learner(this: RoundDetail) -> Stage:
    kind, h, run = kind_of(this.weak), f"h{subscript(this.m)}", this.run
    whose = task_of(run.model).in_focus.name
    formula = f"{h}(x) = {kind.formula(run)}".replace("+ −", "− ")
    story = kind.story(run) + (" Each class gets its own values." if whose else "")
    return Stage(
        "3 · The learner", story, f"For “{whose}”:  {formula}" if whose else formula, [kind.panel(run, h)]
    )


def _step(this: RoundDetail) -> Stage:
    model, m = this.run.model, this.m
    now, last, best, step = subscript(m), subscript(m - 1), number(this.r, 4), number(this.step, 4)
    rs = np.linspace(0, 1, 41) * max(2 * this.r, 1.2 * this.step)
    search = [
        line(rs, np.array([this.error_at(r) for r in rs]), DATA),
        dots([this.r], [this.error_at(this.r)], LEARNER, f"Best r{now}", 13, 1, marker={"symbol": "diamond"}),
        dots([this.step], [model.ensemble.errors[m]], FIT, "Step taken", 12, 1),
    ]
    how, worked = "This step rule takes a set step, and skips the search for the best multiple.", step
    if model.settings.step == "line-search":
        how = "A line search finds the learner's best multiple, and the learning rate takes part of it."
        rate = number(model.settings.learning_rate)
        if this.easing < 1:
            share = number(this.easing, 4)
            how += f" Few rows are in doubt, so the step is cut further (× {share}) to avoid overconfidence."
            rate += f" × {share}"
        worked = f"{rate} × {best} = {step}"
    chart = figure(search, number_axis("Multiple r", (0, rs[-1])), axis(model.family.error_name), 78)
    return Stage(
        "4 · The step",
        f"Last, decide how far to go. {how} The learner times the step is added to the model.",
        f"r{now} = argmin Σ L(y, F{last} + r h{now}) = {best},  step = {worked}\n"
        f"F{now} = F{last} + {step} × h{now}",
        [panel("Error against the multiple", chart), _update(this)],
    )


def _update(this: RoundDetail) -> Panel:
    model, shares = this.run.model, this.weak.shares()
    term = this.weak.term if this.weak.term in shares else next(iter(shares))
    picture = picture_of(this.run, term, 200, 300)
    rounds, ensemble = [this.m - 1, this.m], model.ensemble
    growth = {
        term: Growth(rounds, np.array([ensemble.effects({term: picture.grid}, m)[term] for m in rounds]))
    }
    means = np.array([ensemble.mean(m) for m in rounds])
    before, after = picture.flat(growth_from_baseline(model, growth, np.array(rounds), means)[term].effects)
    limits = union((before.min(), before.max()), (after.min(), after.max()))
    traces = picture.change(before, after, FIT, float(np.abs(limits).max()) or 1)
    key = picture.task.key if len(picture.outputs) > 1 else []
    chart = figure([*traces, *key], *picture.axes(picture.task.effect_axis("Effect", limits)))
    earlier = "The thin line is" if len(picture.x.curve) else "The small dots are"
    seen = "The effect after this round." if picture.shades else f"{earlier} the effect before this round."
    return panel("The update", chart, f"{seen} {picture.note}")


def _worked_rows(this: RoundDetail) -> Panel:
    m, before = subscript(this.m), subscript(this.m - 1)
    header = ["Row", "Actual\ny", f"Before\nF{before}", f"Residual\ng{m}", f"Learner\nh{m}", f"After\nF{m}"]
    note = f"In every row, after = before + {number(this.step, 4)} × learner. "
    note += task_of(this.run.model).score_note
    digits = 6 if this.family.multiplies else 4  # a logarithm moves in its later figures
    rows = [
        [str(row), _short(y), _short(f, digits), _short(g), _short(h), _short(after, digits)]
        for row, y, f, g, h, after in this.worked_table().itertuples()
    ]
    return panel("Five real rows", Table(header, rows), note)


def _short(value: float, digits: int = 4) -> str:
    """Narrow enough for five to fit side by side."""
    text = number(value, digits if abs(value) >= 0.1 else 2)
    if len(text) <= 8:
        return text
    return f"{value:.1e}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")
