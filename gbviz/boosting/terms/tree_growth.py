"""Growing one tree. A histogram has a line for each bin: its weight, then each output's sum of g."""

from typing import NamedTuple

import numpy as np

from gbviz.boosting.compiling import kernel
from gbviz.boosting.terms.bins import add_by_bin

WEIGHT, SUMS = 0, 1  # a histogram's fields
MANY_LEVELS = 8
NEGLIGIBLE = 1e-13  # of a node's own score: rounding alone must not split a pure node


class Layout(NamedTuple):
    """The bins of all inputs, end to end, and the rules for splitting them."""

    codes: np.ndarray  # (inputs, rows)
    offsets: np.ndarray  # (inputs + 1,) where each input's bins start
    lows: np.ndarray  # each bin's least value, which for a category is its level's code
    highs: np.ndarray
    levels: np.ndarray  # (inputs,) 0 for a number
    directions: np.ndarray  # (inputs, outputs)
    least_leaf: float
    no_weight: float  # below this, a bin's weight is what subtraction left of nothing


@kernel
def _best_split(
    histogram: np.ndarray, j: int, layout: Layout, noise: float, order: np.ndarray, scores: np.ndarray
) -> tuple[float, int, int, bool]:
    """The gain, how many bins go left, how many are filled, and whether missing values go right.

    `order` receives the filled bins from left to right. A category's missing bin is ordered with the rest.
    """
    bins, is_category = histogram[layout.offsets[j] : layout.offsets[j + 1]], layout.levels[j] > 0
    filled, total = 0, 0.0
    for b in range(len(bins) - (not is_category)):
        order[filled] = b
        filled += bins[b, WEIGHT] > layout.no_weight
        total += bins[b, WEIGHT]
    missing = 0.0 if is_category or bins[-1, WEIGHT] <= layout.no_weight else bins[-1, WEIGHT]
    total += missing
    if is_category:
        _order_levels(bins, order[:filled], scores)
    best, cut, missing_right = 0.0, 0, True
    for missing_left in range(2 if missing else 1):
        cuts, floor = filled - (missing_left or not missing), 0.0
        scores[: max(cuts, 0)] = 0
        for field in range(SUMS, bins.shape[1]):
            mean, direction = 0.0, layout.directions[j, field - SUMS]
            for b in range(len(bins)):
                mean += bins[b, field]
            mean /= total
            floor += NEGLIGIBLE * mean * mean
            excess = (
                bins[-1, field] - mean * missing if missing_left else 0.0
            )  # of the left side over the mean
            for k in range(cuts):
                excess += bins[order[k], field] - mean * bins[order[k], WEIGHT]
                scores[k] += -np.inf if excess * direction > 0 else excess * excess
        best, left, least = (
            max(best, floor),
            missing if missing_left else 0.0,
            layout.least_leaf - layout.no_weight,
        )
        for k in range(cuts):
            left += bins[order[k], WEIGHT]
            if scores[k] > best * left * (total - left) and min(left, total - left) > max(
                least, layout.no_weight
            ):
                best, cut, missing_right = scores[k] / (left * (total - left)), k + 1, not missing_left
    # The best split of many levels explains 2/π of their noise, so it must do clearly better than that.
    if is_category and filled > MANY_LEVELS and best * total < (0.64 * filled + 3 * filled**0.5) * noise:
        cut = 0
    return (best * total if cut else 0.0), cut, filled, missing_right


@kernel
def noise_of(pulls: np.ndarray, weights: np.ndarray, rows: np.ndarray | None, layout: Layout) -> float:
    """The mean of g² over `rows`, or all rows. Only a category of many levels needs it."""
    if layout.levels.max() <= MANY_LEVELS:
        return 0.0
    squares = total = 0.0
    for i in range(len(weights) if rows is None else len(rows)):
        row = i if rows is None else rows[i]
        total += weights[row]
        for output in range(len(pulls)):
            squares += pulls[output, row] ** 2 / weights[row]
    return squares / total


@kernel
def _order_levels(bins: np.ndarray, order: np.ndarray, keys: np.ndarray) -> None:
    """By their mean g, in the output on which they differ most. A Shell sort compiles quickly."""
    widest, chosen = -1.0, SUMS
    for field in range(SUMS, bins.shape[1]):
        spread = 0.0
        for b in order:
            spread += bins[b, field] ** 2 / bins[b, WEIGHT]
        if spread > widest:
            widest, chosen = spread, field
    for b in order:
        keys[b] = bins[b, chosen] / bins[b, WEIGHT]
    for gap in (701, 301, 132, 57, 23, 10, 4, 1):
        for k in range(gap, len(order)):
            while k >= gap and keys[order[k - gap]] > keys[order[k]]:
                order[k - gap], order[k] = order[k], order[k - gap]
                k -= gap


@kernel
def split_gains(histogram: np.ndarray, layout: Layout, noise: float) -> np.ndarray:
    gains, order, scores = (
        np.empty(len(layout.levels)),
        np.empty(len(histogram), np.uint32),
        np.empty(len(histogram)),
    )
    for j in range(len(gains)):
        gains[j] = _best_split(histogram, j, layout, noise, order, scores)[0]
    return gains


@kernel
def _split(
    nodes: np.ndarray, at: int, histogram: np.ndarray, layout: Layout, means: np.ndarray, sides: np.ndarray
) -> np.ndarray:
    """Fill in the node's question and its two leaves. Returns whether each of its input's bins goes right."""
    node, order, scores = nodes[at], np.empty(len(histogram), np.uint32), np.empty(len(histogram))
    first, j = layout.offsets[node.input], int(node.input)
    bins = histogram[first : layout.offsets[j + 1]]
    node.gain, cut, filled, missing_right = _best_split(histogram, j, layout, 0.0, order, scores)
    is_right = np.zeros(len(bins), np.bool_)
    is_right[-1] = missing_right
    for k in range(filled):
        is_right[order[k]] = k >= cut
    for b in range(len(bins)):
        child = node.left + is_right[b]
        nodes[child].weight += bins[b, WEIGHT]
        for output in range(means.shape[1]):
            means[child, output] += bins[b, SUMS + output]
    for child in range(node.left, node.left + 2):
        nodes[child].left, nodes[child].threshold = child, np.inf
        for output in range(means.shape[1]):
            means[child, output] /= nodes[child].weight
    right_is_larger = nodes[node.left + 1].weight > nodes[node.left].weight * (
        1 + 1e-9
    )  # for what it never saw
    node.missing_right = is_right[-1] if bins[-1, WEIGHT] > layout.no_weight else right_is_larger
    if node.levels:
        sides[node.first_side : node.first_side + node.levels + 1] = right_is_larger
        for b in order[:filled]:
            if b < len(bins) - 1:
                sides[node.first_side + int(layout.lows[first + b])] = is_right[b]
    elif cut < filled:
        below, above = layout.highs[first + order[cut - 1]], layout.lows[first + order[cut]]
        middle = (below + above) / 2
        node.threshold = middle if middle < above else below
    return is_right


@kernel
def _partition(rows: np.ndarray, codes: np.ndarray, is_right: np.ndarray, spare: np.ndarray) -> int:
    """Move the rows that go left to the front, keeping their order. Returns how many they are."""
    lefts = rights = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[lefts] = spare[rights] = row
        side = np.uint64(is_right[codes[row]])
        lefts, rights = lefts + np.uint64(1) - side, rights + side
    for i in range(rights):
        rows[lefts + i] = spare[i]
    return len(rows) - int(np.int64(rights))


@kernel
def _fill(
    histogram: np.ndarray, rows: np.ndarray, pulls: np.ndarray, weights: np.ndarray, layout: Layout
) -> None:
    histogram[:] = 0
    if len(pulls) == 1:
        # Seen as one complex number, a bin's two fields are added to in a single instruction.
        both = np.empty(len(rows), np.complex128)
        for i in range(len(rows)):
            both[i] = complex(weights[rows[i]], pulls[0, rows[i]])
        add_by_bin(layout.codes, layout.offsets, both, rows, histogram.reshape(-1).view(np.complex128))
        return
    amounts = np.empty(len(rows))
    for field in range(histogram.shape[1]):
        source, sums = weights if field == WEIGHT else pulls[field - SUMS], np.zeros(len(histogram))
        for i in range(len(rows)):
            amounts[i] = source[rows[i]]
        add_by_bin(layout.codes, layout.offsets, amounts, rows, sums)
        for b in range(len(sums)):
            histogram[b, field] = sums[b]


@kernel
def _keep_order(nodes: np.ndarray, means: np.ndarray, directions: np.ndarray) -> None:
    """Hold all leaves left of a monotone split on one side of those right of it, then average upwards."""
    for output in range(means.shape[1]):
        lows, highs = np.full(len(nodes), -np.inf), np.full(len(nodes), np.inf)
        for at in range(len(nodes)):
            left = np.int64(nodes[at].left)
            if left != at:
                for child in range(left, left + 2):
                    lows[child], highs[child] = lows[at], highs[at]
                    means[child, output] = min(max(means[child, output], lows[at]), highs[at])
                direction = directions[nodes[at].input, output]
                if direction:
                    middle = (means[left, output] + means[left + 1, output]) / 2
                    lower, upper = (left, left + 1) if direction > 0 else (left + 1, left)
                    highs[lower] = lows[upper] = middle
        for at in range(len(nodes) - 1, -1, -1):
            left = np.int64(nodes[at].left)
            if left != at:
                share = nodes[left + 1].weight / nodes[at].weight
                means[at, output] = means[left, output] + share * (
                    means[left + 1, output] - means[left, output]
                )


@kernel
def grow(
    nodes: np.ndarray,
    root_input: int,
    max_depth: int,
    root: np.ndarray,
    pulls: np.ndarray,
    weights: np.ndarray,
    layout: Layout,
    leaves: np.ndarray,
) -> tuple[int, np.ndarray, np.ndarray]:
    """Grow depth first from the root's histogram. Returns the number of nodes, their means and the sides.

    `leaves` receives each row's leaf, unless it is empty.
    """
    means, sides = (
        np.zeros((len(nodes), len(pulls))),
        np.zeros(len(nodes) // 2 * (layout.levels.max() + 1), np.bool_),
    )
    rows, spare = (
        np.arange(len(weights) if max_depth > 1 else 0, dtype=np.uint32),
        np.empty(len(weights), np.uint32),
    )
    histograms = np.empty((max_depth + 1, len(root), root.shape[1]))
    for b in range(len(root)):
        for field in range(root.shape[1]):
            histograms[0, b, field] = root[b, field]
    nodes[0].weight, nodes[0].threshold = root[: layout.offsets[1], WEIGHT].sum(), np.inf
    stack = np.zeros(
        (max_depth + 1, 4), np.int64
    )  # node, depth, first row, end row; entry k owns histogram k
    stack[0, 3], top, count, sides_used = len(rows), 0, 1, 0
    while top >= 0:
        at, depth, first, end = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
        node, histogram, j = nodes[at], histograms[top], root_input
        if at > 0:
            noise = noise_of(pulls, weights, rows[first:end], layout)
            gains = split_gains(histogram, layout, noise)
            j = int(gains.argmax())
            if gains[j] == 0:
                for row in rows[first : end if len(leaves) else first]:
                    leaves[row] = at
                top -= 1
                continue
        node.input, node.levels, node.first_side, node.left = j, layout.levels[j], sides_used, count
        is_right = _split(nodes, at, histogram, layout, means, sides)
        count, sides_used = count + 2, sides_used + (layout.levels[j] + 1 if node.levels else 0)
        if depth + 1 == max_depth:
            codes, left = layout.codes[j], node.left
            for row in rows[first : end if len(leaves) else first]:
                leaves[row] = left + is_right[codes[row]]
            top -= 1
            continue
        bounds = first, first + _partition(rows[first:end], layout.codes[j], is_right, spare), end
        # Only the smaller child's rows are read: the larger one's histogram is what remains.
        smaller = np.int64(end - bounds[1] < bounds[1] - first)
        for entry, side in ((top, 1 - smaller), (top + 1, smaller)):
            stack[entry, 0], stack[entry, 1] = node.left + side, depth + 1
            stack[entry, 2], stack[entry, 3] = bounds[side], bounds[side + 1]
        top += 1
        _fill(histograms[top], rows[bounds[smaller] : bounds[smaller + 1]], pulls, weights, layout)
        whole, part = histogram.reshape(-1), histograms[top].reshape(-1)
        for k in range(len(whole)):
            whole[k] -= part[k]
    _keep_order(nodes[:count], means, layout.directions)
    return count, means, sides[:sides_used]
