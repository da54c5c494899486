"""The four stages of a round: what happens, its formula with this round's numbers, and its pictures."""

import numpy as np

from gbviz.analysis.round_detail import RoundDetail, constant_search
from gbviz.analysis.run import Run
from gbviz.boosting.ensemble import along
from gbviz.boosting.problem import Term
from gbviz.boosting.terms.weak import Weak
from gbviz.present.kinds import kind_of
from gbviz.present.pictures import picture_of
from gbviz.present.ranges import union, window
from gbviz.present.tasks import task_of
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
    literal,
    panel,
    term_colour,
    tile,
)
from gbviz.present.ticks import number_axis
from gbviz.present.words import number, subscript

MOST_DOTS = 600
MOST_CANDIDATES = 12


def round_stages(run: Run, m: int) -> list[Stage]:
    if m == 0:
        return [_start(run)]
    this = RoundDetail(run, m)
    stages, rows = [_residuals(this), _contest(this), _learner(this), _step(this)], _worked_rows(this)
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
    family, k, shown = this.family, this.run.model.focus, _shown(this, MOST_DOTS)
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
    return Stage(
        "1 · The residuals",
        "First, measure what is still wrong. The loss turns each row's miss into a residual g: which way, "
        f"and how hard, that row pulls on the model. {family.gradient_words}",
        f"g{subscript(this.m)} = −∂L/∂F = {family.gradient_formula}{parameters}\n"
        f"Row {row}:  y = {number(y, 4)} and F = {number(f, 4)} give g = {number(pull, 4)}",
        [
            panel("From miss to residual", chart, note),
            Panel("The residuals", [_over_residuals(this, this.weak.term)]),
        ],
    )


def _contest(this: RoundDetail) -> Stage:
    model, scores, terms, winner = this.run.model, this.scores, this.contest.terms, this.winner
    # Rounding may reorder a dead heat, which must not unseat the entrant that really won.
    ranked = sorted(range(len(terms)), key=lambda k: -scores[k] * (1 + 1e-6 * (k == winner)))
    shown = ranked[:MOST_CANDIDATES]
    candidates, inputs = {k: this.candidate(k) for k in {*shown, winner}}, [one.name for one in model.inputs]
    names = [model.term_name(term) for term in terms]
    for k, weak in candidates.items():
        names[k] = weak.name(inputs) if weak else names[k]

    why = f"“{names[winner]}” wins, explaining {_share(scores[winner])} of them"
    if ranked[0] != winner:
        why += f": “{names[ranked[0]]}” scores higher, but cannot lower the loss"
    elif len(ranked) > 1:
        why += f" against {_share(scores[ranked[1]])} for “{names[ranked[1]]}”"
    bars = _score_bars([names[k] for k in shown], scores[shown], [term_colour(terms[k]) for k in shown])
    everyone = Table(["Entrant", "Explains"], [[names[k], _share(scores[k])] for k in ranked])
    tiles = [
        Chart(
            _over_residuals(this, terms[k], candidates[k], small=True).figure,
            _share(scores[k]),
            names[k],
            [k],
        )
        for k in shown
    ]
    who = "each feature, and each pair that has joined," if max(map(len, terms)) > 1 else "each feature"
    left = number(this.squares * (1 - scores[winner]), 6)
    return Stage(
        "2 · The contest",
        f"Then {who} offers {kind_of(this.weak).offer} to match the residuals. {why}.",
        f"score = 1 − Σ(g − h)² / Σg² ≈ 1 − {left} / {number(this.squares, 6)} = {_share(scores[winner])}",
        [
            Panel(
                "Scores",
                [
                    Chart(bars, "On all training rows, with close values grouped.", "Chart"),
                    Chart(everyone, "", "Values"),
                ],
            ),
            panel(
                "The best candidates",
                Tiles(tiles, task_of(model).key, winner),
                "Each over a sample of the residuals.",
                wide=True,
            ),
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
        worked = f"{number(model.settings.learning_rate)} × {best} = {step}"
    chart = figure(search, axis("Multiple r"), axis(model.family.error_name), 78)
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
    picture = picture_of(this.run, term, 200)
    before, after = (
        picture.flat(model.ensemble.effects({term: picture.grid}, m)[term]) for m in (this.m - 1, this.m)
    )
    limits = union((before.min(), before.max()), (after.min(), after.max()))
    traces = picture.change(before, after, FIT, float(np.abs(limits).max()) or 1)
    key = picture.task.key if len(picture.outputs) > 1 else []
    chart = figure([*traces, *key], *picture.axes(picture.task.effect_axis("Effect", limits)))
    seen = (
        "The effect after this round." if picture.shades else "The thin line is the effect before this round."
    )
    return panel("The update", chart, f"{seen} {picture.note}")


def _worked_rows(this: RoundDetail) -> Panel:
    m, before = subscript(this.m), subscript(this.m - 1)
    header = ["Row", "Actual\ny", f"Before\nF{before}", f"Residual\ng{m}", f"Learner\nh{m}", f"After\nF{m}"]
    note = f"In every row, after = before + {number(this.step, 4)} × learner. "
    note += task_of(this.run.model).score_note
    rows = [[str(row), *map(_short, values)] for row, *values in this.worked_table().itertuples()]
    return panel("Five real rows", Table(header, rows), note)


def _short(value: float) -> str:
    """Narrow enough for five to fit side by side."""
    text = number(value, 4 if abs(value) >= 0.1 else 2)
    if len(text) <= 8:
        return text
    return f"{value:.1e}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def _share(score: float) -> str:
    return f"{number(100 * score)}%" if score >= 1e-7 or score <= 0 else "under 0.00001%"


def _score_bars(names: list[str], shares: np.ndarray, colours: list[str]) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "y": list(range(len(names))),
        "marker": {"color": colours},
        "text": [_share(share) for share in shares],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    x = axis(range=[0, 1.7 * float(shares.max()) or 1], visible=False, fixedrange=True)
    y = axis(
        range=[max(len(names), 6) - 0.5, -0.5],
        tickvals=bars["y"],
        ticktext=[literal(name) for name in names],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    return figure([bars], x, y, margin={"l": 0, "r": 4, "t": 4, "b": 4})


def _shown(this: RoundDetail, most: int) -> np.ndarray:
    rows = len(this.shares)
    return np.random.default_rng(0).choice(rows, min(rows, most), replace=False)


def _over_residuals(
    this: RoundDetail, term: Term, candidate: Weak | None = None, small: bool = False
) -> Chart:
    picture = picture_of(this.run, term)
    shown = _shown(this, (MOST_DOTS // 2 if small else MOST_DOTS) // len(picture.outputs))
    limits = window(this.g[:, _shown(this, MOST_DOTS // 2 if small else MOST_DOTS)].ravel())
    g = this.g[:, shown]
    points = picture.residuals(this.run.trained.x[:, shown], dict(enumerate(g)), 2 * float(g.std()) or 1)
    entry = []
    if candidate:
        values = picture.flat(kind_of(candidate).entry(along(term, picture.grid)))
        entry = picture.traces(values, LEARNER, width=2.4, reach=float(np.abs(values).max()) or 1)
    if small:
        points = [trace | {"name": "", "marker": trace["marker"] | {"size": 3.5}} for trace in points]
        return Chart(
            tile(picture.over_residuals(entry, points), *picture.axes(number_axis("", limits), False))
        )
    return Chart(figure(points, *picture.axes(number_axis("Residual g", limits))), picture.note)
