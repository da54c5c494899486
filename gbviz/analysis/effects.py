"""What each term has done to the training error, and to one row's prediction."""

from typing import NamedTuple

import numpy as np

from gbviz.analysis.history import Growth
from gbviz.boosting.problem import Term
from gbviz.modelling.model import Model

EARLY_ROUNDS = 50
LATE_CREDIT = 0.05


def error_removed(model: Model, rounds: np.ndarray) -> dict[Term, np.ndarray]:
    """By term, at each of the rising `rounds`: the share of the starting training error that it has removed.

    A tree's round is shared between its splits by their gains. Noise earns this too, unlike importance.
    """
    ensemble = model.ensemble
    falls = -np.diff(ensemble.errors) / (ensemble.errors[0] or 1)
    credited = {term: np.zeros(len(rounds)) for term in ensemble.terms(int(rounds[-1]))}
    slots = np.searchsorted(rounds, np.arange(1, rounds[-1] + 1))
    for slot, fall, weak in zip(slots, falls, ensemble.learners, strict=False):
        for term, share in weak.shares().items():
            credited[term][slot] += fall * share
    return {term: own.cumsum() for term, own in credited.items()}


def is_logarithm(model: Model) -> bool:
    """Whether F is. The baseline is then F_0, which gives the average. Otherwise it is the mean of F_m."""
    return model.family.multiplies or model.family.for_classes


def baseline_shifts(model: Model, rounds: np.ndarray, means: np.ndarray) -> dict[Term, np.ndarray]:
    """By term, (rounds, outputs) to add to its centred part, so that the parts lead from F_0 to F_m.

    `means` are those of F at these rounds. A mean of logarithms is below that of the amounts, by as much
    as the terms spread them. So the strong terms take the gap, and a weak one keeps its sign.
    """
    credits = {term: own.clip(1e-300) for term, own in error_removed(model, rounds).items()}
    total, gaps = np.sum([*credits.values()], axis=0), means - model.ensemble.start
    return {term: (own / total)[:, None] * gaps for term, own in credits.items()}


def parts_from_baseline(model: Model, m: int, x: np.ndarray) -> dict[Term, np.ndarray]:
    """Each term's (outputs, rows) part of the way from the baseline to F_m."""
    parts = model.ensemble.contributions(x, m)
    if not is_logarithm(model):
        return parts
    shifts = baseline_shifts(model, np.array([m]), model.ensemble.mean(m)[None])
    return {term: part + shifts[term].T for term, part in parts.items()}


def growth_from_baseline(
    model: Model, growth: dict[Term, Growth], rounds: np.ndarray, means: np.ndarray
) -> dict[Term, Growth]:
    """So that a ratio is to the baseline, as in Explain. `means` are those of F at all these `rounds`."""
    if not is_logarithm(model):
        return growth
    moved = dict(growth)
    for term, shifts in baseline_shifts(model, rounds, means).items():
        if len(term) == 1 and (own := growth.get(term)):
            moved[term] = Growth(
                own.rounds, own.effects + shifts[np.searchsorted(rounds, own.rounds), :, None]
            )
    return moved


def ranked_terms(model: Model, m: int) -> list[Term]:
    """The terms in F_m by the training error that they removed, then the inputs that have no part yet."""
    return _by_credit(model, {term: own[0] for term, own in error_removed(model, np.array([m])).items()})


def leading_terms(model: Model) -> list[Term]:
    """As `ranked_terms` for the whole run, but late rounds count little, since noise wins most of them."""
    last = model.last_round
    removed = error_removed(model, np.array([min(EARLY_ROUNDS, last), last]))
    credit = {term: early + LATE_CREDIT * (whole - early) for term, (early, whole) in removed.items()}
    return _by_credit(model, credit)


def _by_credit(model: Model, credit: dict[Term, float]) -> list[Term]:
    unused = [(j,) for j in range(len(model.inputs)) if (j,) not in credit]
    return sorted(credit, key=lambda term: -credit[term]) + unused


class Waterfall(NamedTuple):
    """On the scale of predictions: `start` plus all `changes` is the row's prediction."""

    start: float
    terms: list[Term]  # largest first
    changes: np.ndarray

    @property
    def prediction(self) -> float:
        return float(self.start + self.changes.sum())


def waterfall(model: Model, m: int, x: np.ndarray) -> Waterfall:
    """For one row x of shape (inputs,), from the baseline."""
    by_term = parts_from_baseline(model, m, x[:, None])
    terms = sorted(by_term, key=lambda term: -np.abs(by_term[term]).max())
    start = model.ensemble.start if is_logarithm(model) else model.ensemble.mean(m)
    scores = np.cumsum([start, *(by_term[term][:, 0] for term in terms)], axis=0)
    levels = model.family.predict(scores.T)[model.focus]
    return Waterfall(float(levels[0]), terms, np.diff(levels))
