"""The panel of residuals, with each round's learner over them."""

import numpy as np

from gbviz.analysis.history import Winner
from gbviz.boosting.ensemble import along
from gbviz.boosting.problem import Rows
from gbviz.player.animation import Animation
from gbviz.player.serialize import Frames
from gbviz.present.panels import Chart, Panel
from gbviz.present.ranges import over_rounds
from gbviz.present.theme import LEARNER, Limits, Trace, dot_size, dots, figure
from gbviz.present.ticks import number_axis

ZOOM = 8
TITLE = "Residual g"


def residual_panel(animation: Animation) -> Panel:
    residuals = _Residuals(animation)
    winners = animation.winners or [Winner(animation.model.term_name((0,)), (0,), [])]
    charts = [residuals.chart(k, winner) for k, winner in enumerate(winners)]
    return Panel("What is still wrong", charts, follows=True, chosen=animation.chosen)


class _Residuals:
    """g_m on a sample of the training rows, for each output that is drawn. Round 0 shows g_1."""

    def __init__(self, animation: Animation) -> None:
        self.animation, model = animation, animation.model
        outputs = [output.k for output in animation.task.outputs]
        size = min(
            len(animation.train), max(len(animation.rows), 900 * int(animation.detail)) // len(outputs) + 1
        )
        self.rows = Rows(animation.x[:, :size])
        before = animation.f[:, np.maximum(np.arange(model.last_round + 1) - 1, 0), :size]
        y = np.tile(animation.y[:, :size], model.last_round + 1)
        g = model.family.gradient(y, np.ascontiguousarray(before).reshape(y.shape)).reshape(before.shape)
        self.g = np.hstack([g[k] for k in outputs])
        self.ranges = _ranges(self.g)
        view = Frames(self.g, self.ranges[0][1]).view()
        self.by_output = {k: view[at * size :][:size] for at, k in enumerate(outputs)}
        self.y_axis = number_axis(TITLE, self.ranges[0][1])
        self.zooms = [(m, number_axis(TITLE, limits), "Zoomed in.") for m, limits in self.ranges[1:]]

    def chart(self, k: int, winner: Winner) -> Chart:
        picture = self.animation.picture(winner.term)
        usual = 2 * float(self.g[winner.rounds[len(winner.rounds) // 2] if winner.rounds else 0].std())
        points = picture.residuals(self.rows.x, self.by_output, usual or 1)
        traces = picture.over_residuals(self._learners(winner) if winner.rounds else [], points)
        note = f"{self.animation.task.residual_note} The learner is rescaled to fit."
        if picture.shades:
            note = f"Dots are residuals and shading the learner. {picture.note}"
        elif picture.note:
            note = f"The residuals and the learner. {picture.note}"
        chart = figure(traces, *picture.axes(self.y_axis))
        return Chart(chart, note, winner.name, [k], zooms=[] if picture.shades else self.zooms)

    def _learners(self, winner: Winner) -> list[Trace]:
        """h_m rescaled to fit g_m: on the term's grid, or row by row if it reads other inputs too."""
        picture, run, name = self.animation.picture(winner.term), self.animation.run, "Weak learner h"
        learners = [run.model.ensemble.learners[m - 1] for m in winner.rounds]
        on_grid = all(j in winner.term for weak in learners for term in weak.shares() for j in term)
        rows = along(winner.term, picture.grid) if on_grid else self.rows
        h = picture.flat(np.array([weak.values(rows) for weak in learners]))
        if picture.shades:
            h /= np.maximum(np.abs(h).max(axis=1, keepdims=True), 1e-300)
            return picture.traces(Frames(h, (-1, 1), winner.rounds).view(), LEARNER)
        h *= np.array([run.moves[m - 1].rescale for m in winner.rounds])[:, None]
        view = Frames(h, self.ranges[0][1], winner.rounds).view()
        if on_grid:
            return picture.traces(view, LEARNER, name)
        placed, size = picture.x.place(rows.x[winner.term[0]], spread=True), len(rows)
        marker = {"symbol": "diamond"} if len(picture.outputs) > 1 else {}
        return [
            dots(
                placed,
                view[at * size :][:size],
                picture.task.colour(output, LEARNER),
                "" if output.name else name,
                dot_size(size) - 1,
                marker=marker,
                hoverinfo="y",
            )
            for at, output in enumerate(picture.outputs)
        ]


def _ranges(g: np.ndarray) -> list[tuple[int, Limits]]:
    """The axis stands still until the residuals are too small to see, and then closes in."""
    ranges = [(0, over_rounds(g))]
    reach = np.maximum.accumulate(np.maximum(g.max(axis=1), -g.min(axis=1))[::-1])[::-1]
    while len(small := np.flatnonzero((reach > 0) & (reach < np.abs(ranges[-1][1]).max() / ZOOM))):
        ranges.append((int(small[0]), (-reach[small[0]], reach[small[0]])))
    return ranges
