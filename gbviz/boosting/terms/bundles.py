"""Terms with few cells share one pass over the rows, which sums by their combinations of cells."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gbviz.boosting.compiling import kernel

ROWS_A_COMBINATION = 16  # at the least, or handing the sums on costs more than it saves
MOST_COMBINATIONS = 1024  # so that they stay in the processor's cache


class Bundles(NamedTuple):
    """Sums have room for every term's cells, and after those for the combinations."""

    codes: np.ndarray  # (bundles, rows) each row's combination, or its cell if a term is on its own
    offsets: np.ndarray  # where each bundle's sums start, and last their length
    links: np.ndarray  # (links, 2) a combination's place in the sums, and that of one of its cells


@dataclass
class _Bundle:
    terms: list[int]
    codes: np.ndarray
    size: int
    examples: np.ndarray | None = None  # a row for each combination


def bundled(codes: list[np.ndarray], offsets: np.ndarray) -> Bundles:
    """For terms with (rows,) `codes`, whose cells start at `offsets`."""
    sizes, most = np.diff(offsets), min(len(codes[0]) // ROWS_A_COMBINATION, MOST_COMBINATIONS)
    bundles: list[_Bundle] = []
    for k in np.argsort(sizes, kind="stable").tolist():
        if bundles and sizes[k] <= most:
            last = bundles[-1]
            joint, examples = _combinations(last.codes, last.size, codes[k], sizes[k], most)
            if len(examples):
                bundles[-1] = _Bundle([*last.terms, k], joint, len(examples), examples)
                continue
        bundles.append(_Bundle([k], codes[k], int(sizes[k])))

    starts, end, links = [], int(offsets[-1]), [np.empty((0, 2), int)]
    for bundle in bundles:
        if bundle.examples is None:
            starts.append(offsets[bundle.terms[0]])
            continue
        cells = np.column_stack([offsets[k] + codes[k][bundle.examples] for k in bundle.terms])
        places = np.repeat(np.arange(end, end + bundle.size), len(bundle.terms))
        links.append(np.column_stack([places, cells.ravel()]))
        starts.append(end)
        end += bundle.size
    return Bundles(
        np.array([bundle.codes for bundle in bundles]),
        np.array([*starts, end]),
        np.concatenate(links).astype(np.uint32),
    )


@kernel
def hand_on(links: np.ndarray, sums: np.ndarray) -> None:
    """From the combinations to the terms' own cells."""
    for k in range(len(links)):
        sums[links[k, 1]] += sums[links[k, 0]]


@kernel
def _combinations(
    first: np.ndarray, first_size: int, second: np.ndarray, second_size: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's combination of two codes, and a row for each. No rows if there are more than `most`."""
    numbers = np.full((first_size, second_size), -1, np.int16)
    codes, examples, count = np.empty(len(first), np.uint16), np.empty(most, np.int64), 0
    for row in range(len(first)):
        if numbers[first[row], second[row]] < 0:
            if count == most:
                return codes, examples[:0]
            numbers[first[row], second[row]], examples[count] = count, row
            count += 1
        codes[row] = numbers[first[row], second[row]]
    return codes, examples[:count]
