"""The dashboards that play: one run in four panels, one round taken apart, or runs side by side.

A run may still be fitting. Each shows it as far as it has got. The panels that play are nearly all of the
bytes and owe nothing to the folds, so they can be built apart from the rest, given the same snapshot.
"""

from collections.abc import Sequence
from dataclasses import replace

from gbviz.analysis.run import Run
from gbviz.player.animation import Animation
from gbviz.player.effect_tiles import effect_ranges, effect_tiles
from gbviz.player.fit_panel import fit_panel, overviews
from gbviz.player.residual_panel import residual_panel
from gbviz.player.serialize import Dashboard, Timeline
from gbviz.present.narration import sentences
from gbviz.present.panels import Panel
from gbviz.present.ranges import union
from gbviz.present.rounds import RUN_LETTERS, choices_panel, compared_errors_panel, error_panel
from gbviz.present.stages import round_stages


def timeline(run: Run, narrated: bool = True) -> Timeline:
    run = run.snapshot()
    model = run.model
    best = model.best_round if model.validation_errors else None
    hint = "With no held-out rows, the last round" if run.judged else "Still being tested on held-out rows"
    if best is not None:
        hint = f"The best on held-out rows: round {best:,}"
    told = sentences(run) if narrated else [""] * (model.last_round + 1)
    return Timeline(best, hint, told, run.planned_rounds, growing=not run.played, complete=run.judged)


def watch_dashboard(run: Run, every: int = 100) -> Dashboard:
    still = run.snapshot()
    rest = watch_errors(still, every, lesson="")
    return replace(rest, panels=[*watch_panels(still), *rest.panels])


def watch_panels(still: Run) -> list[Panel]:
    animation = Animation(still)
    return [fit_panel(animation), residual_panel(animation), choices_panel(still)]


def watch_errors(still: Run, every: int, lesson: str) -> Dashboard:
    testing = not still.judged and bool(still.data.folds)
    errors = error_panel(still.model, every, testing, still.planned_rounds)
    return Dashboard([errors], 2, timeline(still), lesson=lesson)


def inside_dashboard(run: Run, m: int) -> Dashboard:
    still = run.snapshot()
    stages = round_stages(still, min(m, still.model.last_round))
    return Dashboard([], timeline=timeline(still, narrated=False), stages=stages)


def compare_panels(runs: Sequence[Run], titles: Sequence[str]) -> list[Panel]:
    """The last run is the live one; the others are pinned."""
    animations, panels = [Animation(run, 1 / len(runs)) for run in runs], []
    longest, live = max(run.model.last_round for run in runs), animations[-1]
    order = [live.model.term_name(term) for term in live.ranked]
    for letter, animation, title in zip(RUN_LETTERS, animations, titles, strict=False):
        alike = [other for other in animations if other.model.target == animation.model.target]
        animation.limits = union(*(other.limits for other in alike))
        ranges = effect_ranges([other for other in alike if type(other.task) is type(animation.task)])
        charts = overviews(animation, effect_tiles(animation, ranges, order))
        status = "Follows the sidebar." if animation is live else "Pinned."
        if animation.run.played and (animation.model.stopped or animation.model.last_round < longest):
            status += f" Ended at round {animation.model.last_round:,}."
        for chart in charts:
            chart.note = f"{status} {chart.note}" if len(runs) < 3 else status
        panels.append(
            Panel(f"{letter} · {title}" if len(runs) > 1 else "This run", charts, chosen=animation.chosen)
        )
    return panels


def compare_errors(runs: Sequence[Run], lesson: str) -> Dashboard:
    controls, letter, ended = timeline(runs[-1]), RUN_LETTERS[len(runs) - 1], runs[-1].model.last_round
    longest = max(run.model.last_round for run in runs)
    controls.sentences = [f"{letter}, r{sentence[1:]}" for sentence in controls.sentences]
    if runs[-1].played:
        controls.sentences += [
            f"Round {m}: {letter} ended at round {ended} and is shown as it was then."
            for m in range(ended + 1, longest + 1)
        ]
    return Dashboard([compared_errors_panel(runs)], len(runs), controls, lesson=lesson)
