"""Compiled helpers that several modules share."""

import numba
import numpy as np

# Cached on disk so that only the first run compiles; without the GIL so that one visitor's fit does not
# hold up another's. Sums may be reordered for SIMD, but NaN and infinity keep their meaning.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


@kernel
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Unlike BLAS this starts no threads, so results do not depend on their number."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def add_multiple(a: np.ndarray, factor: float, b: np.ndarray) -> np.ndarray:
    """a + factor × b in one pass."""
    result = np.empty(len(a))
    for i in range(len(a)):
        result[i] = a[i] + factor * b[i]
    return result
