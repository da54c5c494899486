"""What a number to predict cannot go below or above."""

import re

import numpy as np
import pandas as pd

from gbviz.modelling.roles import words_of
from gbviz.modelling.target import number_target

SCALE_TOPS = (1, 5, 7, 10, 100)
# These can fall below 0, even if they have not so far.
SIGNED = re.compile(
    r"\b(?:profits?|earnings|ebit|ebitda|margin|surplus|balance|cash ?flow|pnl|gewinn|利润|"
    r"(?:net|operating) (?:income|result)|change|growth|difference|roi|inflation|temperature)\b"
)
type Bounds = tuple[float | None, float | None]


def bounds_of(typed: pd.Series, values: np.ndarray, weights: np.ndarray, is_series: bool) -> Bounds:
    """An amount is never negative. A percentage says what it is, and a rating piles up at its top."""

    def piles_at(end: float) -> bool:
        return bool(weights[values == end].sum() >= max(0.01 * weights.sum(), 5))

    low, high = float(values.min()), float(values.max())
    name = str(typed.name)
    if low < 0 or (SIGNED.search(" ".join(words_of(name))) and not piles_at(0)):
        return None, None
    if 50 < high <= 100 and (number_target(name, typed).unit == "%" or re.search(r"(?i)%|percent|pct", name)):
        return 0.0, 100.0
    # A series that stands at 10 may be a count that is still growing.
    is_top = high == 1 or (high in SCALE_TOPS and not is_series)
    if is_top and piles_at(high):
        return (1.0 if low == 1 and high < 100 else 0.0), high
    return 0.0, None
