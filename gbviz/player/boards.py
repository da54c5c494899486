"""The boards that play: one run in four panels, or several runs side by side."""

from collections.abc import Sequence

from gbviz.analysis.comparison import differences
from gbviz.analysis.run import Run
from gbviz.player.film import Film
from gbviz.player.fit_panel import fit_panel
from gbviz.player.packet import Board, Transport
from gbviz.present.axes import union
from gbviz.present.rounds import RUN_LETTERS, choices_panel, compared_errors_panel, error_panel
from gbviz.present.theme import LEARNER, RESIDUAL, Chart, Panel, axis, dot_size, dots, figure


def transport(run: Run) -> Transport:
    model = run.model
    best = model.best_round if model.validation_errors else None
    return Transport(best, run.sentences, [weak.feature for weak in model.learners])


def watch_board(run: Run, every: int = 100) -> Board:
    film = Film(run)
    panels = [fit_panel(film), _residual_panel(film), choices_panel(run.model), error_panel(run.model, every)]
    return Board(panels, 2, transport(run))


def compare_board(runs: Sequence[Run]) -> Board:
    """The last run is the live one; the others are pinned."""
    films, panels = [Film(run, 1 / len(runs)) for run in runs], []
    for letter, film, settings in zip(RUN_LETTERS, films, differences(runs), strict=False):
        film.limits = union(
            *(other.limits for other in films if other.run.data.target == film.run.data.target)
        )
        panel = fit_panel(film, f"{letter} · {settings}" if len(runs) > 1 else "This run", switchable=False)
        status = "Follows the sidebar." if film is films[-1] else "Pinned."
        panel.charts[0].note = status + film.sample_note
        panels.append(panel)
    controls, letter = transport(runs[-1]), RUN_LETTERS[len(runs) - 1]
    ended = runs[-1].model.last_round
    controls.sentences = [f"{letter}, r{sentence[1:]}" for sentence in controls.sentences] + [
        f"Round {m}: {letter} ended at round {ended} and is shown as it was then."
        for m in range(ended + 1, max(run.model.last_round for run in runs) + 1)
    ]
    return Board([*panels, compared_errors_panel(runs)], len(runs), controls)


def _residual_panel(film: Film) -> Panel:
    (residuals, ranges), learners = film.residuals, film.learners()
    size, charts = dot_size(len(film.train)), []
    note = "The learner is fitted to these, and drawn rescaled to fit them."
    for j in sorted({weak.feature for weak in film.run.model.learners} or {0}):
        x, values = film.axes[j], film.run.data.x[j, film.train]
        placed = x.place(values, spread=True)
        traces = [dots(placed, residuals.view(), RESIDUAL, "Residual g", size, 0.65, **x.hover(values))]
        if film.additive:
            traces += x.function(learners.view(feature=j), LEARNER, "Weak learner h")
        else:
            traces.append(
                dots(placed, learners.view(feature=j), LEARNER, "Weak learner h", size - 1, hoverinfo="y")
            )
        chart = figure(traces, x.layout(), axis("Residual (above 0: guess too low)", ranges[0][1]))
        charts.append(Chart(chart, note, x.feature.name, j))
    zooms = [(m, axis("", limits)["range"]) for m, limits in ranges[1:]]
    return Panel("What is still wrong", charts, follows=True, zooms=zooms)
