"""Which rows belong together, and how many independent observations a table is worth."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

COINCIDENCE = 0.1  # the twins that a row may expect by chance and still be taken for a copy
LONGEST_CHAIN = 0.05  # of the rows


def find_copies(columns: list[np.ndarray], weights: np.ndarray, are_counts: bool) -> tuple[np.ndarray, float]:
    """(rows,) numbers that copies of one row share, and the effective number of rows.

    In a table of a few categories rows are identical by chance. Those are separate observations: holding
    out all of them together would hide, say, every survivor of one class from a fold.

    Unless the weights `are_counts` of cases, their size says nothing of how many observations there are.
    """
    hashes = np.zeros(len(weights), np.uint64)
    for column in columns:
        hashes = pd.util.hash_array(hashes + (column + 0.0).view(np.uint64))
    copies = pd.factorize(hashes)[0]
    if copies.max() + 1 == len(copies) and np.ptp(weights) == 0 and weights[0] <= 1:
        return copies, float(len(copies))
    expected = np.full(len(weights), float(weights.sum() if are_counts else len(weights)))
    for column in columns:
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        expected *= (np.bincount(codes, weights) / weights.sum())[codes]
    by_chance = expected > COINCIDENCE
    copies = pd.factorize(np.where(by_chance, -1 - np.arange(len(copies)), copies))[0]
    # Kish's count. A copied row is one heavy observation; a common row that counts 3 is three light ones.
    light = by_chance & are_counts
    squares = np.sum(np.bincount(copies, weights * ~light) ** 2) + weights @ light
    return copies, float(weights.sum() ** 2 / squares)


def join_groups(copies: np.ndarray, groups: pd.Series) -> np.ndarray:
    """(rows,) numbers shared by copies and by the rows of a group. A row without a group stands alone.

    Large groups have look-alikes by chance, which would chain them all into one. They are then left apart.
    """
    codes = pd.factorize(groups)[0]
    links = copies[codes >= 0], copies.max() + 1 + codes[codes >= 0]
    size = copies.max() + codes.max() + 2
    labels = connected_components(coo_array((np.ones(len(links[0])), links), (size, size)), directed=False)[1]
    joined, apart = (
        pd.factorize(one)[0] for one in (labels[copies], np.where(codes >= 0, -1 - codes, copies))
    )
    longest, largest = (int(np.bincount(units).max()) for units in (joined, apart))
    return apart if longest > max(largest, LONGEST_CHAIN * len(codes)) else joined
