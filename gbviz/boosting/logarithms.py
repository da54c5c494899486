"""Exponentials and logarithms to 13 digits. Unlike the library's, they let a compiled loop use SIMD."""

import math

import numpy as np

from gbviz.boosting.compiling import inlined, kernel

_TAYLOR = tuple(1 / math.factorial(power) for power in range(12))
_ATANH = tuple(2 / power for power in range(1, 28, 2))
_ROOT_HALF = int(np.float64(0.5**0.5).view(np.int64))


@inlined
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """Of an even number of coefficients, lowest power first. Two halves need not wait for each other."""
    even, odd, square = coefficients[-2], coefficients[-1], x * x
    for k in range(len(coefficients) - 4, -1, -2):
        even, odd = even * square + coefficients[k], odd * square + coefficients[k + 1]
    return even + x * odd


@inlined
def exp(x: float) -> float:
    """x is held within ±300."""
    x = -300.0 if x < -300 else 300.0 if x > 300 else x
    doublings = np.floor(x * (1 / math.log(2)) + 0.5)
    series = _polynomial(_TAYLOR, x - doublings * math.log(2))
    return series * np.int64((np.int32(doublings) + 1023) << 52).view(np.float64)


@kernel
def exponentials(x: np.ndarray) -> np.ndarray:
    flat, result = x.ravel(), np.empty(x.size)
    for i in range(len(flat)):
        result[i] = exp(flat[i])
    return result.reshape(x.shape)


@inlined
def log1p(x: float) -> float:
    """log(1 + x) for x from -1/2 to 1, as 2 atanh(x / (2 + x))."""
    ratio = x / (2 + x)
    return ratio * _polynomial(_ATANH, ratio * ratio)


@inlined
def log(x: float) -> float:
    """For a finite x of at least 1e-300."""
    bits = np.float64(x).view(np.int64)
    doublings = (bits - _ROOT_HALF) >> 52
    return np.int32(doublings) * math.log(2) + log1p(np.int64(bits - (doublings << 52)).view(np.float64) - 1)
