"""Made-up tables whose true function is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

# The mean of a number, or a margin that is positive for "yes".
type Truth = Callable[[pd.DataFrame], pd.Series]


@dataclass(frozen=True)
class Toy:
    label: str
    features: tuple[str, ...]
    truth: Truth
    classes: bool = False
    outliers: float = 0.0

    def csv(self, size: int, noise: float) -> bytes:
        rng = np.random.default_rng(7)
        table = pd.DataFrame(rng.uniform(-1, 1, (size, len(self.features))).round(4), columns=self.features)
        y = self.truth(table) + rng.normal(0, noise / 2 if self.classes else noise, size)
        y += (rng.random(size) < self.outliers) * rng.uniform(4, 8, size)
        table["y"] = np.where(y > 0, "yes", "no") if self.classes else y.round(4)
        return table.to_csv(index=False).encode()


def _spiral(t: pd.DataFrame) -> pd.Series:
    return np.sin(np.arctan2(t.x2, t.x1) + 7 * np.hypot(t.x1, t.x2))


PLANE = ("x1", "x2")
TOYS = {
    "wave": Toy("Toy: a wave", ("x",), lambda t: np.sin(6 * t.x)),
    "step": Toy("Toy: a step", ("x",), lambda t: 2.0 * (t.x > 0.2) - 1),
    "outliers": Toy("Toy: a line with outliers", ("x",), lambda t: 2 * t.x, outliers=0.12),
    "circles": Toy("Toy: circles", PLANE, lambda t: 1.5 * (0.72 - np.hypot(t.x1, t.x2)), classes=True),
    "xor": Toy("Toy: XOR", PLANE, lambda t: 4 * t.x1 * t.x2, classes=True),
    "spiral": Toy("Toy: a spiral", PLANE, _spiral, classes=True),
    "sparse": Toy(
        "Toy: 3 of 20 features matter",
        tuple(f"x{k}" for k in range(1, 21)),
        lambda t: np.sin(4 * t.x3) + 2 * t.x8**2 - t.x15,
    ),
}
