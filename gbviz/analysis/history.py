"""A run round by round: who won, and how F and each term's effect grew."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gbviz.boosting.ensemble import Ensemble, along
from gbviz.boosting.problem import Term
from gbviz.modelling.model import Model


class Winner(NamedTuple):
    """An entrant that won at least one round."""

    name: str
    term: Term
    rounds: list[int]


def winners(model: Model) -> tuple[list[Winner], list[int]]:
    """In the order of their first wins, and for rounds 1..M which of them won."""
    names, places = [one.name for one in model.inputs], dict[tuple[str, Term], int]()
    found, chosen = list[Winner](), []
    for m, weak in enumerate(model.ensemble.learners, 1):
        chosen.append(places.setdefault((weak.kind, weak.term), len(found)))
        if chosen[-1] == len(found):
            found.append(Winner(weak.name(names), weak.term, []))
        found[chosen[-1]].rounds.append(m)
    return found, chosen


class Growth(NamedTuple):
    """An effect at round 0 and after each round that changed it."""

    rounds: list[int]
    effects: np.ndarray  # (those rounds, outputs, points)


def growth(ensemble: Ensemble, grids: dict[Term, np.ndarray]) -> dict[Term, Growth]:
    """For each term on its grid, which is (the term's inputs, points)."""
    rows = {term: along(term, grid) for term, grid in grids.items()}
    changes = defaultdict[Term, dict[int, np.ndarray]](dict)
    for m, (step, weak) in enumerate(zip(ensemble.steps, ensemble.learners, strict=True), 1):
        for term in weak.shares().keys() & rows.keys():
            changes[term][m] = step * weak.effect(term, rows[term])
    flat = {term: np.zeros((len(ensemble.start), len(grid))) for term, grid in rows.items()}
    return {
        term: Growth([0, *changes[term]], np.cumsum([flat[term], *changes[term].values()], axis=0))
        for term in grids
    }


def means(ensemble: Ensemble) -> np.ndarray:
    """(rounds + 1, outputs) the mean of F over the training rows."""
    moves = (step * weak.mean for step, weak in zip(ensemble.steps, ensemble.learners, strict=True))
    return np.cumsum([ensemble.start, *moves], axis=0)


def scores(ensemble: Ensemble, x: np.ndarray) -> np.ndarray:
    """(outputs, rounds + 1, rows) F at every round."""
    f = np.empty((len(ensemble.start), len(ensemble.steps) + 1, x.shape[1]))
    for m, stage in enumerate(ensemble.stages(x)):
        f[:, m] = stage
    return f
