"""An axis for an amount with a long tail, on which a plain one would crowd most rows into a corner."""

from typing import Any

import numpy as np

from gbviz.present.axes import FeatureAxis
from gbviz.present.theme import axis
from gbviz.present.ticks import scale, tick_labels
from gbviz.present.words import number, part_of

CROWDED = 0.8  # of the rows, in the first fifth of a plain axis
POINTS = 120


def is_crowded(plain: FeatureAxis, values: np.ndarray) -> bool:
    feature = plain.feature
    if feature.is_category or feature.is_date or part_of(feature) or not 0 <= plain.low < plain.high / 20:
        return False
    return bool(np.quantile(values[values > 0], CROWDED) < plain.high / 5)


class LogAxis(FeatureAxis):
    """Straight near 0, so that 0 has a place."""

    note = "Log scale."

    def __init__(self, plain: FeatureAxis, values: np.ndarray) -> None:
        super().__init__(plain.feature, values, plain.knots, POINTS)
        self.bend = float(np.quantile(values[values > 0], 0.1))
        first, self.last = np.arcsinh(np.array([self.low, self.high]) / self.bend)
        self.slot = 0.14 * (self.last - first)
        self.limits = first - self.slot / 4, self.last + self.slot * (1.5 if self.has_missing else 0.25)
        self.draw_only_at(np.union1d(self.curve, self.bend * np.sinh(np.linspace(first, self.last, POINTS))))

    def positions(self, values: np.ndarray, spread: bool = False) -> np.ndarray:
        return np.where(np.isnan(values), self.last + self.slot, np.arcsinh(values / self.bend))

    def curve_hover(self) -> dict[str, Any]:
        return {"text": [number(x) for x in self.curve], "hovertemplate": "%{text}: %{y}<extra></extra>"}

    def layout(self, titled: bool = True) -> dict[str, Any]:
        powers = 10.0 ** np.arange(np.floor(np.log10(self.bend)), np.log10(self.high) + 1)
        rounds = np.outer([1, 3] if len(powers) > 4 else [1, 5, 2], powers).ravel()
        ticks = [tick for tick in rounds.tolist() if max(self.low, self.bend / 2) <= tick <= self.high]
        ticks = [0.0, *ticks] if self.low == 0 else ticks
        labels = tick_labels(ticks)
        if self.has_missing:
            ticks, labels = [np.nan, *ticks], ["missing", *labels]
        layout = axis(self.feature.name if titled else "", range=list(self.limits), zeroline=False)
        return layout | scale(self.place(np.array(ticks)), labels, plain=False)
