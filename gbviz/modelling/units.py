"""Which rows belong together, and how many independent observations a table is worth."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

COINCIDENCE = 0.1  # the twins that a row may expect by chance and still be taken for a copy
ROWS_LOOKED_AT = 5000
FEWEST_ENTITIES = 20
MOST_COUNTED_ROWS = 100_000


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


def fixes_target(column: np.ndarray, target: np.ndarray) -> bool:
    """Whether many values repeat, and the rows that share one nearly always share the target too.

    Those are then rows about one thing, such as a customer's orders, and a model could learn it by heart.
    """
    codes, outcomes = (pd.factorize(values[:ROWS_LOOKED_AT])[0] for values in (column, target))
    known = (codes >= 0) & (outcomes >= 0)
    codes, outcomes = codes[known], outcomes[known]
    if (np.bincount(codes) > 1).sum() < FEWEST_ENTITIES:
        return False
    _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    by_chance = (len(codes) - len(firsts)) * (1 - np.sum((np.bincount(outcomes) / len(codes)) ** 2))
    return bool(by_chance >= 15 and np.sum(outcomes != outcomes[firsts][places]) <= 0.05 * by_chance)


def rows_counted(others: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    """(rows,) how many rows each is spelt out as: more than one only in a table of counts, as from a pivot.

    Held out whole, a row of such a table would take every case of its kind from a fold.
    """
    once = (weights > 0).astype(int)
    if (weights % 1).any():
        return once
    codes = [pd.factorize(column, use_na_sentinel=False)[0] for _, column in others.items()]
    few = [own for own in codes if own.max() < len(own) / 2]
    # Among so few combinations, rows that were single cases would repeat.
    if not few or np.log([own.max() + 1 for own in few]).sum() > np.log(4 * len(weights)):
        return once
    if pd.MultiIndex.from_arrays(few).has_duplicates:
        return once
    return np.ceil(weights / max(weights.sum() / MOST_COUNTED_ROWS, 1)).astype(int)
