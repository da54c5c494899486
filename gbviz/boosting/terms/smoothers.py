"""Many terms' smoothers, end to end, so that one call scores a whole contest."""

from typing import NamedTuple, Self

import numpy as np

from gbviz.boosting.compiling import kernel
from gbviz.boosting.kernels import dot
from gbviz.boosting.terms.smoother import Smoother


class Smoothers(NamedTuple):
    directions: np.ndarray
    kept: np.ndarray
    # (terms + 1, 3) where each term starts in `directions`, in `kept` and z, and in the basis sums
    starts: np.ndarray

    @classmethod
    def of(cls, smoothers: list[Smoother]) -> Self:
        sizes = [(one.directions.size, len(one.kept), one.directions.shape[-1]) for one in smoothers]
        return cls(
            np.concatenate([one.directions.ravel() for one in smoothers]),
            np.concatenate([one.kept for one in smoothers]),
            np.cumsum([(0, 0, 0), *sizes], axis=0),
        )

    def loosened(self, factor: float) -> Smoothers:
        """With every penalty's weight divided by `factor`."""
        return self._replace(kept=factor * self.kept / (1 + (factor - 1) * self.kept))

    def kept_by_term(self) -> list[np.ndarray]:
        return np.split(self.kept, self.starts[1:-1, 1])

    def gains(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From (outputs, all sizes) basis sums: z, and how far each term lowers the squared error."""
        return _gains(*self, sums)

    def coefficients(self, term: int, z: np.ndarray) -> np.ndarray:
        """(outputs, the term's size)."""
        return _coefficients(*self, term, z)


@kernel
def _gains(
    directions: np.ndarray, kept: np.ndarray, starts: np.ndarray, sums: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    z, gains = np.empty((len(sums), len(kept))), np.zeros(len(starts) - 1)
    for term in range(len(gains)):
        first, last = starts[term], starts[term + 1]
        own, shares = directions[first[0] : last[0]], kept[first[1] : last[1]]
        for output in range(len(sums)):
            along, totals = z[output, first[1] : last[1]], sums[output, first[2] : last[2]]
            if len(own) < len(along) * len(totals):  # a diagonal
                for k in range(len(along)):
                    along[k] = own[k] * totals[k]
            else:
                _multiply(own.reshape(len(along), len(totals)), totals, along)
            for k in range(len(along)):
                gains[term] += shares[k] * (2 - shares[k]) * along[k] ** 2
    return z, gains


@kernel
def _coefficients(
    directions: np.ndarray, kept: np.ndarray, starts: np.ndarray, term: int, z: np.ndarray
) -> np.ndarray:
    first, last = starts[term], starts[term + 1]
    own, count, size = directions[first[0] : last[0]], last[1] - first[1], last[2] - first[2]
    coefficients = np.zeros((len(z), size))
    for k in range(count):
        for output in range(len(z)):
            amount = kept[first[1] + k] * z[output, first[1] + k]
            if len(own) < count * size:
                coefficients[output, k] = amount * own[k]
                continue
            line, total = own[k * size : (k + 1) * size], coefficients[output]
            for i in range(len(line)):
                total[i] += amount * line[i]
    return coefficients


@kernel
def _multiply(matrix: np.ndarray, vector: np.ndarray, product: np.ndarray) -> None:
    """Four rows at a time, which share the vector's loads and the cost of starting a short loop."""
    whole = len(matrix) // 4 * 4
    for k in range(0, whole, 4):
        a = b = c = d = 0.0
        for i in range(len(vector)):
            a, b = a + matrix[k, i] * vector[i], b + matrix[k + 1, i] * vector[i]
            c, d = c + matrix[k + 2, i] * vector[i], d + matrix[k + 3, i] * vector[i]
        product[k], product[k + 1], product[k + 2], product[k + 3] = a, b, c, d
    for k in range(whole, len(matrix)):
        product[k] = dot(matrix[k], vector)
