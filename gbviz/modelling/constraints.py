"""What the user says of the model's shape, from column names to inputs."""

from collections.abc import Mapping, Sequence

import numpy as np
from pandas.api.types import is_list_like

from gbviz import limits
from gbviz.boosting.problem import Term
from gbviz.errors import InputError
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.inputs import find_inputs

WAYS = {"up": 1, "down": -1}


def directions_of(monotone: object, data: Dataset, signs: np.ndarray) -> dict[int, tuple[int, ...]]:
    """By input, the way that each output must go. `signs` is how each output moves with the prediction."""
    if not isinstance(monotone, Mapping | None):
        raise InputError('monotone must map features to "up" or "down", as in {"Area": "up"}.')
    directions = {}
    for name, way in (monotone or {}).items():
        j, *others = find_inputs(data.inputs, name, data.features)
        if not isinstance(way, str) or way not in WAYS:
            raise InputError(f'“{name}” cannot go {way!r:.40}. Use "up" or "down".')
        if others or data.inputs[j].format.kind != "number" or data.inputs[j].part:
            raise InputError(f"“{name}” does not hold numbers, so it cannot be said only to rise or fall.")
        directions[j] = tuple((WAYS[way] * signs).tolist())
    return directions


def pairs_of(pairs: object, data: Dataset) -> tuple[Term, ...] | None:
    """None for "auto". A date stands for each of its parts."""
    if isinstance(pairs, str) and pairs == "auto":
        return None
    if isinstance(pairs, int) and pairs == 0:
        return ()
    if (
        not isinstance(pairs, Sequence)
        or not all(is_list_like(pair) and len(pair) == 2 for pair in pairs)
        or pairs == ""
    ):
        raise InputError(f'pairs cannot be {pairs!r:.40}. Use "auto", 0 or a list such as [("Hour", "Day")].')
    terms: dict[Term, None] = {}
    for pair in pairs:
        firsts, seconds = (find_inputs(data.inputs, name, data.features) for name in pair)
        if not (own := [tuple(sorted((a, b))) for a in firsts for b in seconds if a != b]):
            raise InputError(f"“{next(iter(pair))}” cannot pair with itself. Name two different features.")
        terms |= dict.fromkeys(own)
    if len(terms) > limits.PAIRS:
        raise InputError(f"There are {len(terms):,} pairs and the limit is {limits.PAIRS}. Name fewer.")
    return tuple(terms)
