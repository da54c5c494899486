"""Compiled helpers that several modules share."""

import numpy as np

from gbviz.boosting.compiling import kernel


@kernel
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Unlike BLAS this starts no threads, so results do not depend on their number."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def weighted_products(w: np.ndarray, g: np.ndarray, h: np.ndarray) -> tuple[float, float]:
    """Σ w g h and Σ w h² over (outputs, rows) arrays."""
    along = size = 0.0
    for k in range(len(h)):
        for i in range(len(w)):
            along += w[i] * g[k, i] * h[k, i]
            size += w[i] * h[k, i] * h[k, i]
    return along, size


@kernel
def add_multiple(f: np.ndarray, step: float, h: np.ndarray) -> np.ndarray:
    """F + step × h, in one pass over (outputs, rows) arrays."""
    result = np.empty(f.shape)
    for k in range(len(f)):
        for i in range(f.shape[1]):
            result[k, i] = f[k, i] + step * h[k, i]
    return result


@kernel
def edges_passed(edges: np.ndarray, x: np.ndarray) -> np.ndarray:
    """How many edges are at or below each x. With few, counting beats a binary search's unsure branches."""
    passed = np.zeros(len(x), np.uint16)
    for start in range(0, len(x), 1024):
        block, counts = x[start : start + 1024], passed[start : start + 1024]
        for edge in edges:
            for i in range(len(block)):
                counts[i] += block[i] >= edge
    return passed
