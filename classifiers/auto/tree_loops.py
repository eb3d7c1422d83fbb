"""The inner loops of the boosted trees, which numba compiles. Import this module on first use.

A tree is a list of splits. Split s divides the node `parents[s]` into the nodes 2s + 1 and
2s + 2: a row goes to the second if its bin of `attributes[s]` is a set bit of `masks[s]`.
"""

import numpy as np

from workbench.classifiers.auto.binning import MISSING_BIN, N_BINS
from workbench.filters.common.errors import DataError
from workbench.filters.table.arrays import Array

try:
    from workbench.classifiers.compiling import compiled
except ImportError as error:
    raise DataError(
        "AutoBayes's trees need numba: pip install numba. If it has no release for this Python "
        "yet, use an earlier Python, or fit with trees=False."
    ) from error

MOST_SPLITS = 23
# Curvature that a leaf is imagined to have besides its rows', and the least that it must have.
RIDGE, _LEAST_CURVATURE = 2.0, 0.1
_LEAST_GAIN, _EMPTY = 0.01, 1e-9
# Many labels that are sorted by their effect seem to gain about this much each, even on noise.
_LUCK_A_LABEL, _FREE_LABELS = 0.5, 4


@compiled
def route(columns: Array, parents: Array, attributes: Array, masks: Array, nodes: Array) -> None:
    """Fill `nodes` with each row's last node. A row stops at a split where it has no bin."""
    for i in range(len(nodes)):
        nodes[i] = 0
    # Every row meets every split: without branches, the processor takes many rows at a time.
    for s in range(len(parents)):
        column, mask, parent, first = columns[attributes[s]], masks[s], parents[s], 2 * s + 1
        for i in range(len(nodes)):
            side = (mask >> np.uint64(column[i] & (N_BINS - 1))) & np.uint64(1)
            child = np.uint8(first + np.uint8(side))
            nodes[i] = child if (nodes[i] == parent) & (column[i] < N_BINS) else nodes[i]


@compiled
def add_trees(
    columns: Array, trees: tuple[Array, ...], nodes: Array, scores: Array, by_attribute: bool
) -> None:
    """Add to `scores`, which is (1, classes, rows), or (1 + attributes, classes, rows).

    By attribute, each step down a path goes to the attribute of its split, and the root's
    value comes first.
    """
    labels, sizes, parents, attributes, masks, values = trees
    for t in range(len(labels)):
        size, label, value = sizes[t], labels[t], values[t]
        route(columns, parents[t, :size], attributes[t, :size], masks[t, :size], nodes)
        for i in range(len(nodes)):
            node = nodes[i]
            while by_attribute and node:
                s = (node - 1) // 2
                scores[1 + attributes[t, s], label, i] += value[node] - value[parents[t, s]]
                node = parents[t, s]
            scores[0, label, i] += value[node]


@compiled
def sample_rows(
    chances: Array, members: Array, weights: Array, sure: float, start: float, slopes: Array,
    rows: Array,
) -> int:  # fmt: skip
    """Put a sample in `rows`, with its gradients and curvatures in `slopes`. Return its size.

    A row whose gradient is below `sure` is taken in proportion to it and weighs that much more,
    so sums are unbiased and rows that are already right cost little.
    """
    size, due = 0, start
    for i in range(len(chances)):
        residual = members[i] - chances[i]
        share = min(1.0, abs(residual) * weights[i] * (1 / sure))
        due += share
        if due >= size + 1 and share:
            weight = weights[i] / share
            slopes[i, 0], slopes[i, 1] = weight * residual, weight * chances[i] * (1 - chances[i])
            rows[size], size = i, size + 1
    return size


@compiled
def node_sums(
    nodes: Array, chances: Array, members: Array, weights: Array, parents: Array, sums: Array
) -> None:
    """Add to `sums` the gradient and the curvature of the rows at or under each node."""
    for i in range(len(nodes)):
        sums[nodes[i], 0] += weights[i] * (members[i] - chances[i])
        sums[nodes[i], 1] += weights[i] * chances[i] * (1 - chances[i])
    for s in range(len(parents) - 1, -1, -1):
        for part in range(2):
            sums[parents[s], part] += sums[2 * s + 1, part] + sums[2 * s + 2, part]


@compiled
def _best_bins(
    bins: Array, width: int, nominal: bool, total: Array, order: Array, keys: Array,
    first: int, stride: int,
) -> tuple[float, np.uint64, float, float]:  # fmt: skip
    """The gain of one attribute's best split, its mask, and the sums of the bins in the mask.

    It tries a cut after the bin `first`, after every `stride` more, and after the last.
    """
    size = 0
    for b in range(width):
        if not nominal:
            order[b], size = b, b + 1
        elif bins[b, 1] > _EMPTY:
            # Labels are sorted by their effect, and then cut as numbers are.
            key, place = (bins[b, 0] - bins[b, 1] * total[0] / total[1]) / (bins[b, 1] + 1), size
            while place and keys[place - 1] > key:
                keys[place], order[place] = keys[place - 1], order[place - 1]
                place -= 1
            keys[place], order[place], size = key, b, size + 1

    best, last, with_missing, best_slope, best_curvature = 0.0, -1, 0, 0.0, 0.0
    for missing in range(2 if bins[MISSING_BIN, 1] > _EMPTY else 1):
        slope, curvature = missing * bins[MISSING_BIN, 0], missing * bins[MISSING_BIN, 1]
        due = first
        for place in range(size):
            slope += bins[order[place], 0]
            curvature += bins[order[place], 1]
            if place < min(due, size - 1):
                continue
            due += stride
            if min(curvature, total[1] - curvature) >= _LEAST_CURVATURE:
                inside, outside = curvature + RIDGE, total[1] - curvature + RIDGE
                merit = (slope**2 * outside + (total[0] - slope) ** 2 * inside) / (inside * outside)
                if merit > best:
                    best, last, with_missing = merit, place, missing
                    best_slope, best_curvature = slope, curvature

    mask = np.uint64(with_missing) << np.uint64(MISSING_BIN)
    for place in range(last + 1):
        mask |= np.uint64(1) << np.uint64(order[place])
    if 2 * best_curvature > total[1]:
        # Labels without rows here, and missing cells if there are none, follow the majority.
        for b in range(0 if nominal else MISSING_BIN, N_BINS):
            mask |= np.uint64(bins[b, 1] <= _EMPTY) << np.uint64(b)
    luck = _LUCK_A_LABEL * max(0, size - _FREE_LABELS) * nominal
    return best - luck - total[0] ** 2 / (total[1] + RIDGE), mask, best_slope, best_curvature


@compiled
def _partition(rows: Array, column: Array, mask: np.uint64, spare: Array) -> int:
    """Move the rows whose bin is in the mask to the end, and count the others."""
    kept = moved = 0
    for r in range(len(rows)):
        row = rows[r]
        inside = int((mask >> np.uint64(column[row])) & np.uint64(1))
        rows[kept], spare[moved] = row, row
        kept, moved = kept + 1 - inside, moved + inside
    for r in range(moved):
        rows[kept + r] = spare[r]
    return kept


@compiled
def grow(
    binned: tuple[Array, ...], used: Array, favour: Array, rows: Array, slopes: Array,
    room: tuple[Array, ...], tree: tuple[Array, ...], n_cuts: int,
) -> int:  # fmt: skip
    """Grow a tree on `rows`, best split first, and return its number of splits.

    Only the `used` attributes are tried, with their gains multiplied by `favour`, and a number
    at about `n_cuts` places. `tree` is filled with the splits and with each node's gradient and
    curvature. `room` is scratch space.
    """
    by_row, columns, widths, nominal = binned
    histograms, spare, order, keys, spans, offers, offered_masks = room
    parents, attributes, masks, sums = tree
    # For each node, `spans` has its first row, its end and the place of its histogram, and
    # `offers` has its best split's gain, attribute, gradient and curvature.
    spans[0, 0], spans[0, 1], sums[0, 0], sums[0, 1] = 0, len(rows), 0, 0
    for row in rows:
        sums[0, 0] += slopes[row, 0]
        sums[0, 1] += slopes[row, 1]
    smaller = larger = 0
    for s in range(MOST_SPLITS):
        # The smaller child is counted, and the larger one is what remains of their parent.
        spans[smaller, 2] = s
        counted, rest = histograms[s], histograms[spans[larger, 2]].reshape(-1)
        cells = counted.reshape(-1)[: len(used) * N_BINS * 2]
        for cell in range(len(cells)):
            cells[cell] = 0
        for row in rows[spans[smaller, 0] : spans[smaller, 1]]:
            slope, curvature = slopes[row, 0], slopes[row, 1]
            for u in range(len(used)):
                b = by_row[row, used[u]]
                counted[u, b, 0] += slope
                counted[u, b, 1] += curvature
        for cell in range(len(cells) if s else 0):
            rest[cell] -= cells[cell]

        for node in range(max(0, 2 * s - 1), 2 * s + 1):
            offers[node, 0] = 0
            for u in range(len(used) if sums[node, 1] >= 2 * _LEAST_CURVATURE else 0):
                j, bins = used[u], histograms[spans[node, 2], u]
                stride = 1 if nominal[j] else max(1, widths[j] // n_cuts)
                # The late digits of a random number place the cuts anew in each node.
                start = int(favour[u] * 1e6 * (node + 1)) % stride
                gain, mask, slope, curvature = _best_bins(
                    bins, widths[j], nominal[j], sums[node], order, keys, start, stride
                )
                if gain * favour[u] > offers[node, 0]:
                    offers[node, 0], offers[node, 1] = gain * favour[u], j
                    offers[node, 2], offers[node, 3], offered_masks[node] = slope, curvature, mask

        best = 0
        for node in range(2 * s + 1):
            best = node if offers[node, 0] > offers[best, 0] else best
        if offers[best, 0] <= _LEAST_GAIN:
            return s
        offers[best, 0] = 0
        parents[s], attributes[s], masks[s] = best, offers[best, 1], offered_masks[best]
        first, second, start, end = 2 * s + 1, 2 * s + 2, spans[best, 0], spans[best, 1]
        for part in range(2):
            sums[second, part] = offers[best, 2 + part]
            sums[first, part] = sums[best, part] - sums[second, part]
        middle = start + _partition(rows[start:end], columns[attributes[s]], masks[s], spare)
        spans[first, 0], spans[first, 1] = start, middle
        spans[second, 0], spans[second, 1] = middle, end
        smaller, larger = (first, second) if middle - start < end - middle else (second, first)
        spans[larger, 2] = spans[best, 2]
    return MOST_SPLITS


@compiled
def best_stretch(
    values: Array, cuts: Array, slopes: Array, curvatures: Array, taken_away: float
) -> float:
    """The highest squared z-score of a class's gradients in a run of the intervals of `values`.

    That share of what the run explains is `taken_away` from `slopes`, which is (classes, rows).
    """
    bins, gap = np.empty(len(values), np.int64), len(cuts) + 1
    for i, value in enumerate(values):
        above = 0
        for c in range(len(cuts)):
            above += value > cuts[c]
        bins[i] = gap if np.isnan(value) else above
    best, label, start, end, step = 0.0, 0, 0, 0, 0.0
    for k in range(len(slopes)):
        # Of the bins before each: the gradients, their squares and the curvatures.
        sums = np.zeros((gap + 2, 3))
        for i, own in enumerate(bins):
            sums[own + 1, 0] += slopes[k, i]
            sums[own + 1, 1] += slopes[k, i] ** 2
            sums[own + 1, 2] += curvatures[k, i]
        for b in range(gap + 1):
            for part in range(3):
                sums[b + 1, part] += sums[b, part]
        for low in range(gap):
            for high in range(low + 1, gap + 1):
                squares, curvature = sums[high, 1] - sums[low, 1], sums[high, 2] - sums[low, 2]
                share = curvature / (sums[-1, 2] + _EMPTY)
                slope = sums[high, 0] - sums[low, 0] - share * sums[-1, 0]
                seen = squares * (1 - share) ** 2 + (sums[-1, 1] - squares) * share**2
                gain = slope**2 / (max(seen, curvature * (1 - share)) + 0.5)
                if gain > best:
                    best, label, start, end, step = gain, k, low, high, slope / (curvature + _EMPTY)
    for i in range(len(bins) if taken_away else 0):
        slopes[label, i] -= taken_away * step * curvatures[label, i] * (start <= bins[i] < end)
    return best
