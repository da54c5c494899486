"""The tree learner. Histograms are complex: each bin holds its sum of g + 1j × its count of rows."""

import numpy as np

from gbviz.boosting.kernels import kernel
from gbviz.boosting.learners.base import Contest, Shift
from gbviz.boosting.learners.bins import Binned, add_by_bin, equal_count_edges
from gbviz.boosting.learners.trees import NODE, Tree
from gbviz.boosting.settings import Settings
from gbviz.modelling.dataset import Dataset

MAX_BINS = 255
NEGLIGIBLE = 1e-13  # of a node's own score: rounding alone must not split a pure node


class TreeLearner:
    """Each feature's candidate is the tree with that feature at its root, scored by the root's split."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.depth = settings.depth
        self.binned = Binned(list(data.x[:, : data.n_train]), _edges)
        self.is_category = np.array([column.is_category for column in data.features])
        counts, _, self.lows, self.highs = map(np.concatenate, zip(*self.binned.bins, strict=True))
        self.counts = 1j * counts
        # Scratch space: one histogram for each level of the path being grown.
        self.histograms = np.empty((self.depth + 1, len(counts)), complex)

    def contest(self, g: np.ndarray, shift: Shift | None = None) -> Contest:
        binned = self.binned
        root = binned.sums(g) + self.counts

        def candidate(feature: int) -> Tree:
            nodes = np.zeros(2 ** (self.depth + 1) - 1, NODE)
            self.histograms[0] = root
            table = binned.codes, binned.offsets, self.is_category, self.lows, self.highs
            return Tree(nodes[: _grow(nodes, feature, self.histograms, g, *table)].copy())

        return Contest(_gains(root, binned.offsets, self.is_category), candidate)


def _edges(feature: int, values: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    if len(distinct) <= MAX_BINS:
        return distinct
    # Bins that a common value would use up go to the distinct values instead.
    by_rows = np.unique(equal_count_edges(values, MAX_BINS))
    return np.concatenate([by_rows, equal_count_edges(distinct, MAX_BINS - len(by_rows) + 1)])


@kernel
def _mean(total: complex) -> float:
    return total.real / total.imag


@kernel
def _best_split(bins: np.ndarray, is_category: bool, order: np.ndarray) -> tuple[float, int, int, bool]:
    """The gain, how many bins go left, how many are filled, and whether missing values go right.

    `order` receives the filled bins from left to right. A category's missing bin is ordered with the rest.
    """
    filled, total = 0, 0j
    missing = 0j if is_category else bins[-1]
    for b in range(len(bins) - (not is_category)):
        order[filled] = b
        filled += bins[b].imag > 0
        total += bins[b]
    total += missing
    for k in range(1, filled if is_category else 0):  # insertion sort by mean g
        while k > 0 and _mean(bins[order[k - 1]]) > _mean(bins[order[k]]):
            order[k - 1], order[k] = order[k], order[k - 1]
            k -= 1
    mean = _mean(total)
    best, cut, missing_right = NEGLIGIBLE * mean * mean, 0, True
    for right in range(2 if missing.imag > 0 else 1):
        left = missing if right else 0j
        for k in range(filled - (right or missing.imag == 0)):
            left += bins[order[k]]
            excess = left.real - mean * left.imag
            pairs = left.imag * (total.imag - left.imag)
            if excess * excess > best * pairs:
                best, cut, missing_right = excess * excess / pairs, k + 1, not right
    return (best * total.imag if cut else 0.0), cut, filled, missing_right


@kernel
def _gains(histogram: np.ndarray, offsets: np.ndarray, is_category: np.ndarray) -> np.ndarray:
    gains, order = np.empty(len(is_category)), np.empty(MAX_BINS + 3, np.uint16)
    for j in range(len(gains)):
        gains[j] = _best_split(histogram[offsets[j] : offsets[j + 1]], is_category[j], order)[0]
    return gains


@kernel
def _split(
    nodes: np.ndarray, at: int, bins: np.ndarray, lows: np.ndarray, highs: np.ndarray, is_right: np.ndarray
) -> None:
    """Fill in the node's question and its two leaves, and mark the bins that go right."""
    node, order = nodes[at], np.empty(MAX_BINS + 3, np.uint16)
    node.gain, cut, filled, missing_right = _best_split(bins, node.is_category, order)
    is_right[len(bins) - 1] = missing_right
    for k in range(filled):
        is_right[order[k]] = k >= cut
    left = right = 0j
    for b in range(len(bins)):
        left, right = left + bins[b] * (not is_right[b]), right + bins[b] * is_right[b]
    for child, total in ((node.left + 0, left), (node.left + 1, right)):
        leaf = nodes[child]
        leaf.left, leaf.threshold, leaf.value, leaf.rows = child, np.inf, _mean(total), total.imag
    right_is_larger = right.imag > left.imag  # where values go that this node never saw
    node.missing_right = is_right[len(bins) - 1] if bins[-1].imag > 0 else right_is_larger
    if node.is_category:
        for code in range(256):
            seen = code < len(bins) - 1 and bins[code].imag > 0
            node.right_levels[code >> 3] |= (is_right[code] if seen else right_is_larger) << (code & 7)
    elif cut < filled:
        below, above = highs[order[cut - 1]], lows[order[cut]]
        middle = (below + above) / 2
        node.threshold = middle if middle < above else below


@kernel
def _partition(rows: np.ndarray, codes: np.ndarray, is_right: np.ndarray, spare: np.ndarray) -> None:
    """Move the rows that go left to the front, keeping their order."""
    lefts = rights = 0
    for i in range(len(rows)):
        row = rows[i]
        rows[lefts] = spare[rights] = row
        rights += is_right[codes[row]]
        lefts = i + 1 - rights
    for i in range(rights):
        rows[lefts + i] = spare[i]


@kernel
def _grow(
    nodes: np.ndarray,
    root_feature: int,
    histograms: np.ndarray,
    g: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
    is_category: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
) -> int:
    """Grow depth first from the root's histogram in `histograms[0]`. Returns the number of nodes."""
    max_depth = len(histograms) - 1
    rows, spare = np.empty(len(g), np.uint32), np.empty(len(g), np.uint32)
    weights, is_right = np.empty(len(g), np.complex128), np.zeros(MAX_BINS + 3, np.bool_)
    total = 0.0
    for i in range(len(g)):
        rows[i] = i
        total += g[i]
    nodes[0].value, nodes[0].rows, nodes[0].threshold = total / len(g), len(g), np.inf
    stack = np.zeros((max_depth + 1, 3), np.int64)  # node, depth, first row; entry k owns histogram k
    top, count = 0, 1
    while top >= 0:
        at, depth, first = stack[top, 0], stack[top, 1], stack[top, 2]
        node, histogram, j = nodes[at], histograms[top], root_feature
        if at > 0:
            gains, j = _gains(histogram, offsets, is_category), 0
            for other in range(len(gains)):
                j = other if gains[other] > gains[j] else j
            if gains[j] == 0:
                top -= 1
                continue
        node.feature, node.is_category, node.left = j, is_category[j], count
        own = slice(offsets[j], offsets[j + 1])
        _split(nodes, at, histogram[own], lows[own], highs[own], is_right)
        count += 2
        if depth + 1 == max_depth:
            top -= 1
            continue
        _partition(rows[first : first + node.rows], codes[j], is_right, spare)
        # Only the smaller child's rows are read: the larger one's histogram is what remains.
        smaller = node.left + (nodes[node.left + 1].rows < nodes[node.left].rows)
        for entry, child in ((top, 2 * node.left + 1 - smaller), (top + 1, smaller)):
            stack[entry, 0], stack[entry, 1] = child, depth + 1
            stack[entry, 2] = first + (child - node.left) * nodes[node.left].rows
        top += 1
        few, part = rows[stack[top, 2] : stack[top, 2] + nodes[smaller].rows], histograms[top]
        for i in range(len(few)):
            weights[i] = complex(g[few[i]], 1.0)
        part[:] = 0
        add_by_bin(codes, offsets, weights[: len(few)], few, part)
        for b in range(len(part)):
            histogram[b] = histogram[b] - part[b] if histogram[b].imag > part[b].imag else 0j
    return count
