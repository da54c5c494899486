"""Compiled helpers that several modules share."""

import math

import numba
import numpy as np

# Cached on disk so that only the first run compiles; without the GIL so that one visitor's fit does not
# hold up another's. Sums may be reordered for SIMD, but NaN and infinity keep their meaning.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
inlined = numba.njit(inline="always", error_model="numpy")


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


_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@inlined
def exp(x: float) -> float:
    """e^x for x held within ±300, to 13 digits. Unlike the library's, it lets a loop use SIMD."""
    x = -300.0 if x < -300 else 300.0 if x > 300 else x
    doublings = np.floor(x * (1 / math.log(2)) + 0.5)
    rest, series = x - doublings * math.log(2), 0.0
    for k in range(len(_TAYLOR)):
        series = series * rest + _TAYLOR[k]
    return series * np.int64((np.int32(doublings) + 1023) << 52).view(np.float64)


@kernel
def exponentials(x: np.ndarray) -> np.ndarray:
    result = np.empty(len(x))
    for i in range(len(x)):
        result[i] = exp(x[i])
    return result
