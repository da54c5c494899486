"""The axes on which Explain and the summary draw an effect, which is a mean prediction."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gbviz.present.theme import Limits, axis
from gbviz.present.ticks import number_axis
from gbviz.present.words import signed


@dataclass(frozen=True)
class EffectScale:
    """The prediction itself."""

    no_effect: float | None  # where that lies on the axis, if in one place
    unit: str = ""

    def heights(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels

    def axis(self, limits: Limits) -> dict[str, Any]:
        return number_axis(self.unit, limits, zeroline=False)


class Chance(EffectScale):
    def axis(self, limits: Limits) -> dict[str, Any]:
        return axis("Chance", (0, min(limits[1], 1)), tickformat=".3~%", hoverformat=".1%", zeroline=False)


class Change(EffectScale):
    def heights(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels - average

    def axis(self, limits: Limits) -> dict[str, Any]:
        return number_axis(f"Change ({self.unit})" if self.unit else "Change", limits, hoverformat="+,.4~r")


class PercentChange(EffectScale):
    def heights(self, levels: np.ndarray, average: Any) -> np.ndarray:
        return levels / average - 1

    def axis(self, limits: Limits) -> dict[str, Any]:
        formats = {"tickformat": ".3~%", "hoverformat": "+.1%"}
        return number_axis("Change", limits, lambda share: f"{signed(100 * share)}%", **formats)
