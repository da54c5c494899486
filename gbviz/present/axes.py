"""Axes that suit the data: numbers, dates or levels, a slot for missing values, and no wild outliers."""

from typing import Any

import numpy as np

from gbviz.analysis.run import Run
from gbviz.modelling.features import Feature
from gbviz.present.ranges import jitter, window
from gbviz.present.theme import INK, LEARNER, Trace, axis, dots, line, literal, tint
from gbviz.present.ticks import by_halving, cycle_ticks, round_dates, round_numbers, scale, tick_labels
from gbviz.present.words import part_of, value_of

MOST_LABELS = 40
PIXELS = 1000  # along a large chart
POINTS_A_PIECE = 6
FINE = 64  # points; on a coarser curve, pieces get none of their own


class FeatureAxis:
    """Encoded values become positions: levels sit at their codes, missing values at the far end."""

    note = ""

    def __init__(
        self,
        feature: Feature,
        values: np.ndarray,
        knots: np.ndarray | None = None,
        points: int = 96,
        most_levels: int | None = None,
    ) -> None:
        """With `most_levels`, a function is drawn only at that many of the commonest."""
        self.feature = feature
        self.has_missing = bool(np.isnan(values).any())
        self.is_whole = not (np.floor(values) < values).any()
        self.knots = np.empty(0) if knots is None else knots
        if feature.is_category:
            self.low, self.high, self.slot = 0.0, len(feature.levels) - 1.0, 1.0
            counts = np.bincount(values[values <= self.high].astype(int), minlength=len(feature.levels))
            commonest = np.argsort(-counts, kind="stable")[:most_levels]
            self.curve, levels = np.empty(0), np.sort(commonest).astype(float)
        else:
            self.low, self.high = (
                (feature.low, feature.high) if cycle_ticks(part_of(feature)) else window(values)
            )
            self.slot = 0.14 * (self.high - self.low) or 1.0
            self.knots = self.knots[(self.knots >= self.low) & (self.knots <= self.high)]
            self.curve, levels = _curve_points(self.low, self.high, self.knots, points), np.empty(0)
        self.marks = np.append(levels, [np.nan] if self.has_missing else [])
        self.grid = np.concatenate([self.curve, self.marks])  # where to evaluate a function of the feature
        margin = self.slot * (0.5 if feature.is_category else 0.25)
        self.limits = self.low - margin, self.high + (1.5 * self.slot if self.has_missing else margin)

    @property
    def slots(self) -> int:
        """For a category's levels and its missing values. A number has none."""
        return len(self.feature.levels) + self.has_missing if self.feature.is_category else 0

    def draw_only_at(self, values: np.ndarray) -> None:
        if len(shown := values[(values >= self.low) & (values <= self.high)]):
            self.curve, self.grid = shown, np.concatenate([shown, self.marks])

    def positions(self, values: np.ndarray, spread: bool = False) -> np.ndarray:
        """With `spread`, rows that share a level are fanned out."""
        missing = np.isnan(values)
        placed = np.where(missing, self.high + self.slot, values)
        if spread:
            fan = 0.3 * self.slot * jitter(len(values), sum(self.feature.name.encode()))
            placed += fan * (missing | self.feature.is_category)
        return placed

    def place(self, values: np.ndarray, spread: bool = False, aside: float = 0) -> Any:
        return self.plotted(self.positions(values, spread) + aside * self.slot)

    def plotted(self, positions: np.ndarray) -> Any:
        """As Plotly needs them. It would shift dates given as numbers by the viewer's time zone."""
        if self.feature.is_date:
            return np.datetime_as_string(positions.astype("datetime64[ms]")).tolist()
        return positions

    def cells(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The centres of equal cells that cover the axis, and the value that each stands for."""
        low, high = self.limits
        count = min(count, self.slots or count)
        centres = low + (np.arange(count) + 0.5) * (high - low) / count
        values = centres.round().clip(0, max(self.high, 0)) if self.feature.is_category else centres
        return centres, np.where(self.has_missing & (centres > self.high + self.slot / 2), np.nan, values)

    def hover(self, values: np.ndarray) -> dict[str, Any]:
        """Trace options that keep a fanned-out position from being read as a value."""
        if self.feature.is_category or self.has_missing or part_of(self.feature) not in (None, "trend"):
            spelt = {x: literal(value_of(self.feature, x), 30) for x in np.unique(values[~np.isnan(values)])}
            text = [spelt.get(x, "missing") for x in values.tolist()]
            return {"text": text, "hovertemplate": "%{text}: %{y:.4~g}<extra></extra>"}
        return {}

    def curve_hover(self) -> dict[str, Any]:
        """Trace options for a line over `curve`."""
        return {}

    def function(
        self, values: Any, colour: str, name: str = "", width: float = 3, aside: float = 0
    ) -> list[Trace]:
        """A function given on `grid`: a line, and a diamond for each level, a share of a slot `aside`."""
        cut, traces = len(self.curve), []
        if cut:
            traces.append(line(self.place(self.curve), values[:cut], colour, name, width))
        if len(self.marks):
            x, y = self.place(self.marks, aside=aside), values[cut : len(self.grid)]
            size, shape = max(width * (4 if len(self.marks) < 20 else 2) - 1, 4), {"symbol": "diamond"}
            traces.append(
                dots(x, y, colour, "" if cut else name, size, 1, marker=shape, **self.hover(self.marks))
            )
        return traces

    def change(self, before: Any, after: Any, colour: str, name: str = "", aside: float = 0) -> list[Trace]:
        """A function given on `grid`, with what the round changed in the learner's colour."""
        traces = [
            *self.function(before, LEARNER, "", 1, aside),
            *self.function(after, colour, name, 2.2, aside),
        ]
        if len(self.curve):
            traces.sort(key=lambda trace: trace["mode"])  # a fill reaches to the trace before it
            traces[1] |= {"fill": "tonexty", "fillcolor": tint(LEARNER, 0.55)}
        return traces

    def knot_marks(self, height: float) -> list[Trace]:
        y, shape = np.full(len(self.knots), height), {"symbol": "triangle-up"}
        return (
            [dots(self.place(self.knots), y, INK, "Knots", 7, 0.6, marker=shape, hoverinfo="x")]
            if len(y)
            else []
        )

    def layout(self, titled: bool = True) -> dict[str, Any]:
        limits = list(self.plotted(np.array(self.limits)))
        layout = axis(self.feature.name if titled else "", range=limits, zeroline=False)
        if self.feature.is_category:
            marks = self.marks[by_halving(range(len(self.marks)))[:MOST_LABELS]]
            labels = [literal(value_of(self.feature, x)) for x in marks]
            if part_of(self.feature):
                labels = [label if np.isnan(x) else label[:3] for x, label in zip(marks, labels, strict=True)]
            return layout | {"tickvals": self.place(marks).tolist(), "ticktext": labels}
        if cycle := cycle_ticks(part_of(self.feature)):
            ticks, labels = cycle
        elif self.feature.is_date:
            ticks, labels = round_dates(self.low, self.high)
            layout["type"] = "date"
        else:
            ticks = [tick for tick in round_numbers(self.low, self.high) if not (self.is_whole and tick % 1)]
            labels = tick_labels(ticks)
        if self.has_missing:
            ticks, labels = [np.nan, *ticks], ["missing", *labels]
        return layout | scale(
            self.place(np.array(ticks, float)), labels, plain=not (self.has_missing or cycle)
        )


def _curve_points(low: float, high: float, knots: np.ndarray, points: int) -> np.ndarray:
    """About evenly spread, but with enough between any two knots for a piece to show its shape."""
    edges = np.unique([low, *knots, high])
    if len(edges) < 2:
        return edges
    if points < FINE and 2 * len(knots) > points:
        return np.linspace(low, high, points)
    shares = np.diff(edges) / (high - low)
    counts = (
        np.maximum(
            shares * points, np.minimum(shares * PIXELS / 2, POINTS_A_PIECE if points >= FINE else 0)
        ).astype(int)
        + 1
    )
    pieces = [np.linspace(a, b, n, endpoint=False) for a, b, n in zip(edges, edges[1:], counts, strict=False)]
    # A point just before each knot keeps steps and corners sharp.
    return np.sort(np.concatenate([*pieces, [high], np.nextafter(edges[1:-1], -np.inf)]))


def feature_axis(
    run: Run, j: int, points: int = 96, knotted: bool = True, most_levels: int | None = None
) -> FeatureAxis:
    """For input j, with the knots of its learners."""
    return FeatureAxis(
        run.data.inputs[j], run.data.x[j], run.knots.get((j,)) if knotted else None, points, most_levels
    )
