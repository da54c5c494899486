"""Checks on the JSON values of a saved model."""

from typing import Any

import numpy as np


def require(condition: Any) -> None:
    if not condition:
        raise ValueError("inconsistent model file")


def numbers(values: Any, shape: tuple[int, ...], largest: float = 1e150) -> np.ndarray:
    """A length of -1 in `shape` may be any."""
    array = np.array(values)
    require(array.dtype.kind in "if" and array.ndim == len(shape) and (np.abs(array) <= largest).all())
    require(all(wanted in (-1, length) for wanted, length in zip(shape, array.shape, strict=True)))
    return array.astype(float)


def number(value: Any) -> float:
    return float(numbers(value, ()))


def index(value: Any, low: int, high: int) -> int:
    require(type(value) is int and low <= value < high)
    return value
