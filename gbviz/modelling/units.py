"""Which rows belong together, and how many independent observations a table is worth."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

COINCIDENCE = 0.1  # the twins that a row may expect by chance and still be taken for a copy


def find_copies(columns: list[np.ndarray], weights: np.ndarray) -> tuple[np.ndarray, float]:
    """(rows,) numbers that copies of one row share, and the effective number of rows.

    In a table of a few categories rows are identical by chance. Those are separate observations: holding
    out all of them together would hide, say, every survivor of one class from a fold.
    """
    hashes = np.zeros(len(weights), np.uint64)
    for column in columns:
        hashes = pd.util.hash_array(hashes + (column + 0.0).view(np.uint64))
    copies = pd.factorize(hashes)[0]
    if copies.max() + 1 == len(copies) and np.ptp(weights) == 0 and weights[0] <= 1:
        return copies, float(len(copies))
    expected = np.full(len(weights), float(max(weights.sum(), len(weights))))
    for column in columns:
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        expected *= (np.bincount(codes, weights) / weights.sum())[codes]
    by_chance = expected > COINCIDENCE
    copies = pd.factorize(np.where(by_chance, -1 - np.arange(len(copies)), copies))[0]
    # Kish's count. A copied row is one heavy observation; a common row of weight 3 is three light ones.
    squares = (
        np.sum(np.bincount(copies, weights * ~by_chance) ** 2) + (weights * weights.clip(0, 1)) @ by_chance
    )
    return copies, float(weights.sum() ** 2 / squares)


def join_groups(copies: np.ndarray, groups: pd.Series) -> np.ndarray:
    """(rows,) numbers shared by copies and by the rows of a group. A row without a group stands alone."""
    codes = pd.factorize(groups)[0]
    links = copies[codes >= 0], copies.max() + 1 + codes[codes >= 0]
    size = copies.max() + codes.max() + 2
    labels = connected_components(coo_array((np.ones(len(links[0])), links), (size, size)), directed=False)[1]
    return pd.factorize(labels[copies])[0]
