"""How a function of a term is drawn: as a curve, as a curve for each level, or as a surface.

`values` are flat, as `Picture.flat` makes them. They may be an array, or numbers that change with the round.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from gbviz.analysis.run import Run
from gbviz.boosting.problem import Term
from gbviz.boosting.terms.pairs import MOST_FUNCTIONS
from gbviz.present.axes import FeatureAxis, feature_axis
from gbviz.present.tasks import task_of
from gbviz.present.tasks.task import Task
from gbviz.present.theme import (
    LEVELS,
    RESIDUAL,
    Trace,
    coloured_dots,
    dot_size,
    dots,
    two_colour_dots,
    two_colour_map,
)
from gbviz.present.words import value_of

MOST_LEVEL_CURVES = 5
FEWEST_CELLS = 4  # along a number


class Picture(ABC):
    grid: np.ndarray  # (the term's inputs, points) where to evaluate the function
    note = ""  # how to read it
    shades = False  # whether values show as colours, and not on the y axis

    def __init__(self, task: Task, term: Term, x: FeatureAxis) -> None:
        self.task, self.term, self.x = task, term, x
        self.along = term[0]  # the input on the x axis
        # A pair has no colours left to tell classes apart.
        self.outputs = [out for out in task.outputs if len(term) == 1 or out.k == task.model.focus]

    @property
    def width(self) -> int:
        return len(self.outputs) * self.grid.shape[1]

    @property
    def whose(self) -> str:
        """Names the class, if only one of several is drawn."""
        return f" For “{self.outputs[0].name}”." if len(self.term) > 1 and self.outputs[0].name else ""

    def flat(self, values: np.ndarray) -> np.ndarray:
        """(..., width) from (..., outputs, points)."""
        drawn = values[..., [output.k for output in self.outputs], :]
        return drawn.reshape(*values.shape[:-2], -1)

    def bulk(self, rows: np.ndarray) -> np.ndarray:
        """(width,) False for the points past nearly all of these (inputs, rows) values."""
        values, inside = rows[self.along], np.ones(len(self.x.grid), bool)
        if len(self.x.curve) and len(known := np.sort(values[~np.isnan(values)])):
            first, last = np.searchsorted(self.x.curve, known[[len(known) // 100, -1 - len(known) // 100]])
            inside[: max(first - 1, 0)] = inside[last + 1 : len(self.x.curve)] = False
        return np.resize(inside, self.width)

    def axes(self, y: dict[str, Any], titled: bool = True) -> tuple[dict[str, Any], dict[str, Any]]:
        """`y` is the axis for the function's values."""
        return self.x.layout(titled), y

    @abstractmethod
    def traces(
        self, values: Any, colour: str, name: str = "", width: float = 3, reach: float = 1
    ) -> list[Trace]:
        """`colour` serves if there is one curve. On a surface, colours are full at ±`reach`."""

    def change(self, before: Any, after: Any, colour: str, reach: float) -> list[Trace]:
        """The function after a round, with what that round changed if there is room to show it."""
        return self.traces(after, colour, width=2, reach=reach)

    @abstractmethod
    def residuals(self, rows: np.ndarray, g: dict[int, Any], reach: float) -> list[Trace]:
        """For (inputs, rows) values, with their residuals by output."""

    def over_residuals(self, function: list[Trace], residuals: list[Trace]) -> list[Trace]:
        return [*function, *residuals] if self.shades else [*residuals, *function]


class Curves(Picture):
    """One or more curves along the x axis."""

    @abstractmethod
    def styles(self, colour: str, name: str) -> list[tuple[str, str]]:
        """The colour and name of each."""

    def _each(self, colour: str, name: str) -> Iterator[tuple[slice, str, str, float]]:
        """Its part of the values, its style, and how far aside its diamonds go to be seen."""
        size, styles = len(self.x.grid), self.styles(colour, name)
        for k, style in enumerate(styles):
            yield slice(k * size, (k + 1) * size), *style, 0.5 * ((k + 0.5) / len(styles) - 0.5)

    def traces(
        self, values: Any, colour: str, name: str = "", width: float = 3, reach: float = 1
    ) -> list[Trace]:
        return [
            trace
            for part, own_colour, own_name, aside in self._each(colour, name)
            for trace in self.x.function(values[part], own_colour, own_name, width, aside)
        ]

    def change(self, before: Any, after: Any, colour: str, reach: float) -> list[Trace]:
        return [
            trace
            for part, own_colour, name, aside in self._each(colour, "")
            for trace in self.x.change(before[part], after[part], own_colour, name, aside)
        ]


class Single(Curves):
    def __init__(self, task: Task, term: Term, x: FeatureAxis) -> None:
        super().__init__(task, term, x)
        self.grid = x.grid[None]

    def styles(self, colour: str, name: str) -> list[tuple[str, str]]:
        return [(self.task.colour(output, colour), "" if output.name else name) for output in self.outputs]

    def residuals(self, rows: np.ndarray, g: dict[int, Any], reach: float) -> list[Trace]:
        values, alone = rows[self.term[0]], len(self.outputs) == 1
        placed, hover = self.x.place(values, spread=True), self.x.hover(values)
        size, opacity = dot_size(len(values) * len(self.outputs)), 0.65 if alone else 0.4
        return [
            dots(
                placed,
                g[out.k],
                self.task.colour(out, RESIDUAL),
                out.name or "Residual g",
                size,
                opacity,
                **hover,
            )
            for out in self.outputs
        ]


class ByLevel(Curves):
    """A pair in which the input `by` has only a few `levels`."""

    def __init__(self, task: Task, term: Term, x: FeatureAxis, by: int, levels: np.ndarray) -> None:
        super().__init__(task, term, x)
        self.by, self.levels, self.along = by, levels, sum(term) - by
        self.names = [value_of(task.model.inputs[by], level) for level in levels]
        grids = {by: np.repeat(levels, len(x.grid)), self.along: np.tile(x.grid, len(levels))}
        self.grid = np.array([grids[j] for j in term])
        self.note = f"Coloured by {task.model.inputs[by].name}.{self.whose}"

    def styles(self, colour: str, name: str) -> list[tuple[str, str]]:
        return list(zip(LEVELS, self.names, strict=False))

    def residuals(self, rows: np.ndarray, g: dict[int, Any], reach: float) -> list[Trace]:
        values = rows[self.along]
        marker = coloured_dots(np.searchsorted(self.levels, rows[self.by]), LEVELS[: len(self.levels)])
        placed, size = self.x.place(values, spread=True), dot_size(len(values))
        return [
            dots(placed, g[self.outputs[0].k], RESIDUAL, "", size, 0.4, marker=marker, **self.x.hover(values))
        ]


class Surface(Picture):
    shades = True

    def __init__(self, task: Task, term: Term, x: FeatureAxis, y: FeatureAxis, cells: int) -> None:
        super().__init__(task, term, x)
        self.y = y
        wide, high = _cell_counts(x, y, cells)
        (self.x_centres, across), (self.y_centres, up) = x.cells(wide), y.cells(high)
        self.grid = np.array([part.ravel() for part in np.meshgrid(across, up)])
        self.caveat = " Each band shows one of its levels." if x.slots > wide or y.slots > high else ""
        self.note = f"Blue is up, orange is down.{self.whose}{self.caveat}"

    def axes(self, y: dict[str, Any], titled: bool = True) -> tuple[dict[str, Any], dict[str, Any]]:
        plain = {"showgrid": not titled, "showticklabels": True}  # an empty tile still looks like a chart
        return self.x.layout(titled) | plain, self.y.layout(titled) | plain

    def heatmap(self, values: Any) -> Trace:
        return {
            "type": "heatmap",
            "x": self.x.place(self.x_centres),
            "y": self.y.place(self.y_centres),
            "z": values.reshape(-1, len(self.x_centres)),
            "zsmooth": False if len(self.x.marks) or len(self.y.marks) else "fast",
            "showscale": False,
        }

    def dots(self, rows: np.ndarray, marker: dict[str, Any], size: float) -> Trace:
        x, y = (
            along.place(rows[j], spread=True) for along, j in zip((self.x, self.y), self.term, strict=True)
        )
        return dots(x, y, RESIDUAL, "", size, 0.9, marker=marker, hoverinfo="skip")

    def traces(
        self, values: Any, colour: str, name: str = "", width: float = 3, reach: float = 1
    ) -> list[Trace]:
        return [self.heatmap(values) | two_colour_map((-reach, reach), 0.8) | {"hoverinfo": "skip"}]

    def residuals(self, rows: np.ndarray, g: dict[int, Any], reach: float) -> list[Trace]:
        marker = two_colour_dots(g[self.outputs[0].k], (-reach, reach))
        return [self.dots(rows, marker, dot_size(rows.shape[1]) - 0.5)]


def _cell_counts(x: FeatureAxis, y: FeatureAxis, cells: int) -> tuple[int, int]:
    """A cell for each level if there is room, since neighbouring levels are not alike. A number gives way."""
    share = min(max(cells**2 // max(x.slots, y.slots, 1), FEWEST_CELLS), cells)
    wide, high = x.slots or share, y.slots or share
    return (wide, high) if wide * high <= max(cells**2, MOST_FUNCTIONS * FEWEST_CELLS) else (cells, cells)


def picture_of(run: Run, term: Term, points: int = 96, most_levels: int | None = None) -> Picture:
    """`points` is about how many there are along a curve."""
    task = task_of(run.model)
    if len(term) == 1:
        return Single(task, term, feature_axis(run, term[0], points, most_levels=most_levels))
    levels = {
        j: np.append(run.regions.distinct(j), [np.nan] if run.data.inputs[j].has_missing else [])
        for j in term
    }
    by = min(term, key=lambda j: len(levels[j]))
    if len(levels[by]) <= MOST_LEVEL_CURVES:
        return ByLevel(
            task, term, feature_axis(run, sum(term) - by, points // 2, False, most_levels), by, levels[by]
        )
    return surface_of(run, term, round(2.5 * points**0.5))


def surface_of(run: Run, term: Term, cells: int) -> Surface:
    x, y = (feature_axis(run, j, 2, knotted=False) for j in term)
    return Surface(task_of(run.model), term, x, y, cells)
