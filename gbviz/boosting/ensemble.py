"""The rounds of a run, and the one place where they are summed into F."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from gbviz.boosting.kernels import add_multiple
from gbviz.boosting.problem import Rows, Term
from gbviz.boosting.terms.weak import Weak

BLOCK_ROWS = 32_768  # rows scored at once, so that they stay in the processor's cache


@dataclass(eq=False)
class Ensemble:
    """x is (inputs, rows), and every score is (outputs, rows). A round m past the last means the last."""

    start: np.ndarray  # (outputs,) F_0
    steps: list[float] = field(default_factory=list)  # rounds 1..M
    learners: list[Weak] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)  # on the training rows, rounds 0..M
    stopped: str | None = None  # why there are fewer rounds than were asked for

    def add(self, weak: Weak, step: float, error: float) -> None:
        self.learners.append(weak)
        self.errors.append(error)
        self.steps.append(step)  # last, since a reader in another thread counts the rounds by these

    def start_for(self, rows: int) -> np.ndarray:
        return np.repeat(self.start[:, None], rows, axis=1)

    def stages(self, x: np.ndarray) -> Iterator[np.ndarray]:
        """F_0, F_1 and so on."""
        return self._sums(Rows(x), zip(self.steps, self.learners, strict=False))

    def score(self, x: np.ndarray, m: int) -> np.ndarray:
        """F_m."""
        merged, f = self.merged(m), np.empty((len(self.start), x.shape[1]))
        for first in range(0, x.shape[1], BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            for total in self._sums(Rows(x[:, block]), merged):  # noqa: B007
                pass
            f[:, block] = total
        return f

    def _sums(self, rows: Rows, weighted: Iterable[tuple[float, Weak]]) -> Iterator[np.ndarray]:
        yield (f := self.start_for(len(rows)))
        for weight, weak in weighted:
            yield (f := add_multiple(f, weight, weak.values(rows)))

    def merged(self, m: int) -> list[tuple[float, Weak]]:
        """F_m - F_0 as a weighted sum of as few learners as possible."""
        groups: dict[object, list[tuple[float, Weak]]] = {}
        for step, weak in zip(self.steps[:m], self.learners, strict=False):
            groups.setdefault(weak.merges_by, []).append((step, weak))
        return [part for group in groups.values() for part in group[0][1].merge(group)]

    def mean(self, m: int) -> np.ndarray:
        """(outputs,) the mean of F_m over the training rows."""
        return self.start + sum(weight * weak.mean for weight, weak in self.merged(m))

    def terms(self, m: int) -> list[Term]:
        """The terms that have a part in F_m: single inputs in order, then pairs."""
        found = {term for weak in self.learners[:m] for term in weak.shares()}
        return sorted(found, key=lambda term: (len(term), term))

    def effects(self, grids: dict[Term, np.ndarray], m: int) -> dict[Term, np.ndarray]:
        """Each term's centred part of F_m on its grid, which is (the term's inputs, points)."""
        rows = {term: along(term, grid) for term, grid in grids.items()}
        totals = {term: np.zeros((len(self.start), len(grid))) for term, grid in rows.items()}
        for weight, weak in self.merged(m):
            for term in weak.shares().keys() & rows.keys():
                totals[term] += weight * weak.effect(term, rows[term])
        return totals

    def contributions(self, x: np.ndarray, m: int) -> dict[Term, np.ndarray]:
        """Each term's part of each row's F_m. With `mean` they add up to it."""
        rows = Rows(x)
        parts = {term: np.zeros((len(self.start), len(rows))) for term in self.terms(m)}
        for weight, weak in self.merged(m):
            for term, part in weak.credit(rows).items():
                parts[term] += weight * part
        return parts

    def changes_without(self, x: np.ndarray, m: int, groups: list[Collection[int]]) -> Iterator[np.ndarray]:
        """For each group of inputs, how F_m would change if the model were not told them."""
        rows, readers = Rows(x), dict[int, list[int]]()
        merged = self.merged(m)
        for at, (_, weak) in enumerate(merged):
            for j in {j for term in weak.shares() for j in term}:
                readers.setdefault(j, []).append(at)
        for group in groups:
            change, hidden = np.zeros((len(self.start), len(rows))), np.isin(np.arange(len(x)), list(group))
            for weight, weak in (
                merged[at] for at in sorted({at for j in group for at in readers.get(j, ())})
            ):
                change += weight * (weak.without(hidden, rows) - weak.values(rows))
            yield change


def along(term: Term, grid: np.ndarray) -> Rows:
    """Rows for learners that read only a term's inputs, from (the term's inputs, points) values."""
    x = np.zeros((max(term) + 1, np.shape(grid)[-1]))
    x[list(term)] = grid
    return Rows(x)
