"""The dashboards that play: one run in four panels, or several runs side by side."""

from collections.abc import Sequence

from gbviz.analysis.run import Run
from gbviz.player.animation import Animation
from gbviz.player.fit_panel import fit_panel
from gbviz.player.serialize import Dashboard, Timeline
from gbviz.present.axes import union
from gbviz.present.narration import sentences
from gbviz.present.rounds import RUN_LETTERS, choices_panel, compared_errors_panel, error_panel
from gbviz.present.stages import round_stages
from gbviz.present.theme import LEARNER, RESIDUAL, Chart, Panel, dot_size, dots, figure
from gbviz.present.ticks import number_axis


def timeline(run: Run, narrated: bool = True) -> Timeline:
    model = run.model
    best = model.best_round if model.validation_errors else None
    hint = "With no held-out rows, the last round" if best is None else f"Best on held-out rows: round {best}"
    told = sentences(run) if narrated else [""] * (model.last_round + 1)
    return Timeline(best, hint, told, [weak.feature for weak in model.learners])


def watch_dashboard(run: Run, every: int = 100, lesson: str = "") -> Dashboard:
    animation = Animation(run)
    panels = [
        fit_panel(animation),
        _residual_panel(animation),
        choices_panel(run),
        error_panel(run.model, every),
    ]
    return Dashboard(panels, 2, timeline(run), lesson=lesson)


def inside_dashboard(run: Run, m: int) -> Dashboard:
    return Dashboard([], timeline=timeline(run, narrated=False), stages=round_stages(run, m))


def compare_dashboard(runs: Sequence[Run], titles: Sequence[str], lesson: str = "") -> Dashboard:
    """The last run is the live one; the others are pinned."""
    animations, panels = [Animation(run, 1 / len(runs)) for run in runs], []
    for letter, animation, settings in zip(RUN_LETTERS, animations, titles, strict=False):
        animation.limits = union(
            *(other.limits for other in animations if other.run.data.target == animation.run.data.target)
        )
        panel = fit_panel(
            animation, f"{letter} · {settings}" if len(runs) > 1 else "This run", switchable=False
        )
        status = "Follows the sidebar." if animation is animations[-1] else "Pinned."
        panel.charts[0].note = status + animation.sample_note
        panels.append(panel)
    controls, letter = timeline(runs[-1]), RUN_LETTERS[len(runs) - 1]
    ended = runs[-1].model.last_round
    controls.sentences = [f"{letter}, r{sentence[1:]}" for sentence in controls.sentences] + [
        f"Round {m}: {letter} ended at round {ended} and is shown as it was then."
        for m in range(ended + 1, max(run.model.last_round for run in runs) + 1)
    ]
    return Dashboard([*panels, compared_errors_panel(runs)], len(runs), controls, lesson=lesson)


def _residual_panel(animation: Animation) -> Panel:
    residuals, ranges = animation.residuals
    zooms = [(m, number_axis("Residual g", limits), "Zoomed in.") for m, limits in ranges[1:]]
    size, charts = dot_size(len(animation.train)), []
    note = "Above 0, the guess is too low. The learner is drawn rescaled to fit."
    for j in sorted({weak.feature for weak in animation.run.model.learners} or {0}):
        x, values = animation.axes[j], animation.run.data.x[j, animation.train]
        placed = x.place(values, spread=True)
        traces = [dots(placed, residuals.view(), RESIDUAL, "Residual g", size, 0.65, **x.hover(values))]
        if animation.additive:
            traces += x.function(animation.learners(j).view(), LEARNER, "Weak learner h")
        else:
            traces.append(
                dots(placed, animation.learners(j).view(), LEARNER, "Weak learner h", size - 1, hoverinfo="y")
            )
        chart = figure(traces, x.layout(), number_axis("Residual g", ranges[0][1]))
        charts.append(Chart(chart, note, x.feature.name, j, zooms=zooms))
    return Panel("What is still wrong", charts, follows=True)
