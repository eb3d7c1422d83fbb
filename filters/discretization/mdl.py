"""Fayyad and Irani's (1993) minimum-description-length discretization.

An interval of s rows is cut where the class entropy is least, if

    gain > (log2(C) + log2(3^k - 2) - (k H - k1 H1 - k2 H2)) / s

and both halves are then treated alike. C is s - 1, or with `better_encoding` the number of
candidate cuts. Many columns are laid end to end and all their intervals cut in one step.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from workbench.filters.discretization.intervals import midpoints
from workbench.filters.table.arrays import Array, blocks, xlogx
from workbench.filters.table.table import Examples

_BATCH_CELLS = 1 << 17


class _SortedColumn(NamedTuple):
    number: int
    values: Array
    counts: Array  # (classes, values)


def mdl_cut_points(examples: Examples, better_encoding: bool = False) -> dict[int, Array]:
    cuts = {}
    for batch in _batches(examples):
        cuts.update(_cut_columns(batch, better_encoding))
    return cuts


def _batches(examples: Examples) -> Iterator[list[_SortedColumn]]:
    n_classes = len(examples.classes)
    weights = None if (examples.weights == 1).all() else examples.weights
    batch, cells = [], 0
    for j in examples.table.numeric:
        values, places = examples.table.ranks(j)
        width = len(values) + 1
        counts = np.bincount(examples.y * width + places, weights, n_classes * width)
        batch.append(_SortedColumn(j, values, counts.reshape(n_classes, width)[:, :-1]))
        cells += counts.size
        # Running sums of fractions would carry one column's rounding into the next.
        if cells > _BATCH_CELLS or weights is not None:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


def _cut_columns(columns: list[_SortedColumn], better_encoding: bool) -> dict[int, Array]:
    counts = np.concatenate([column.counts for column in columns], axis=1)
    occurs = np.flatnonzero(counts.any(axis=0))
    counts = counts.take(occurs, axis=1)
    values = np.concatenate([column.values for column in columns])[occurs]
    ends = occurs.searchsorted(np.cumsum([0, *(len(column.values) for column in columns)]))

    edges = _class_boundaries(counts, ends)
    below = np.zeros((len(counts), len(values) + 1), counts.dtype)
    counts.cumsum(axis=1, out=below[:, 1:])
    chosen = _Edges(below.take(edges, 1), edges, edges.searchsorted(ends)).split(better_encoding)

    places = np.sort(edges[chosen])
    cuts = midpoints(values[places - 1], values[places])
    bounds = places.searchsorted(ends).tolist()
    return {column.number: cuts[bounds[i] : bounds[i + 1]] for i, column in enumerate(columns)}


def _class_boundaries(counts: Array, ends: Array) -> Array:
    """Places worth trying: the best cut never lies inside a run of one class."""
    present = counts > 0
    is_edge = np.ones(counts.shape[1] + 1, dtype=bool)
    is_edge[1:-1] = (present[:, 1:] | present[:, :-1]).sum(axis=0) > 1
    is_edge[ends] = True
    return is_edge.nonzero()[0]


class _Edges:
    """The places where columns may be cut. An interval runs from one, `low`, to a later, `high`."""

    def __init__(self, below: Array, places: Array, limits: Array) -> None:
        """`below` has each class's rows before each edge, and `limits` the columns' ends."""
        self.below, self.places = np.concatenate([below, below.sum(axis=0)[None]]), places
        self.low, self.high = limits[:-1], limits[1:]
        # n H = n ln n, less the same of each class's rows.
        self.signs = np.array([-1.0] * len(below) + [1.0])
        self.xlogx: Callable[[Array], Array] = xlogx
        if below.dtype.kind == "i":  # Looking up is twice as quick as the logarithm.
            most = (self.below[-1, self.high] - self.below[-1, self.low]).max()
            self.xlogx = xlogx(np.arange(most + 1.0)).take
        # For each edge, the scaled entropy of the rows in its interval before it, and after it.
        self.sides = np.zeros((2, len(places)))

    def _scaled_entropy(self, counts: Array) -> Array:
        """Rows times entropy, in nats, of each column of class counts and their sum."""
        return self.signs @ self.xlogx(counts)

    def split(self, better_encoding: bool) -> Array:
        """The edges at which the columns, and their parts, are cut."""
        low, high, chosen = self.low, self.high, [np.empty(0, dtype=np.intp)]
        self._measure(low, high, np.zeros_like(low))
        stale = np.ones_like(low)
        while (divisible := high - low > 1).any():
            low, high = low[divisible], high[divisible]
            best = self._least_entropy(low, high, stale[divisible])
            accepted = self._passes_mdl_test(low, best, high, better_encoding)
            chosen.append(best := best[accepted])
            low, high = (
                np.concatenate([low[accepted], best]),
                np.concatenate([best, high[accepted]]),
            )
            stale = np.array([1, 0]).repeat(len(best))
        return np.concatenate(chosen)

    def _measure(self, low: Array, high: Array, stale: Array) -> tuple[Array, Array, Array]:
        """Renew, for the edges inside each interval, the one of `sides` that is `stale` there.

        After a cut, the other side still holds: a left half's edges have the same rows before them.
        Gives those edges, each one's interval, and where each interval starts among them.
        """
        n_inner = np.maximum(high - low - 1, 0)
        first, interval = n_inner.cumsum() - n_inner, np.arange(len(low)).repeat(n_inner)
        inner = np.arange(len(interval)) + (low + 1 - first)[interval]
        ends, side = self.below.take(np.where(stale, high, low), 1), stale[interval]
        for part in blocks(len(inner), len(ends), 1 << 15):
            counts = self.below.take(inner[part], 1)
            counts -= ends.take(interval[part], 1)
            self.sides[side[part], inner[part]] = self._scaled_entropy(np.abs(counts, out=counts))
        return inner, interval, first

    def _least_entropy(self, low: Array, high: Array, stale: Array) -> Array:
        inner, interval, first = self._measure(low, high, stale)
        entropy, rows = self.sides[0][inner] + self.sides[1][inner], self.below[-1]
        # The lowest cut wins a tie, whatever the rounding.
        ceiling = np.minimum.reduceat(entropy, first) + 1e-12 * (rows[high] - rows[low])
        tied = (entropy <= ceiling[interval]).nonzero()[0]
        return inner[tied[tied.searchsorted(first)]]

    def _passes_mdl_test(self, low: Array, cut: Array, high: Array, better_encoding: bool) -> Array:
        parts = self.below.take(np.concatenate([high, cut, high]), 1)
        parts -= self.below.take(np.concatenate([low, low, cut]), 1)
        size, scaled = parts[-1].reshape(3, -1), self._scaled_entropy(parts).reshape(3, -1)
        k = (parts[:-1] > 0).sum(axis=0).reshape(3, -1)
        gain = scaled[0] - scaled[1] - scaled[2]
        k_entropy = k * scaled / np.maximum(size, 1e-300)
        class_sets = k[0] * np.log(3) + np.log1p(-2 * 3.0 ** -np.maximum(k[0], 1))
        n_cuts = (self.places[high] - self.places[low] if better_encoding else size[0]) - 1
        cost = np.log(np.maximum(n_cuts, 1)) + class_sets
        cost -= k_entropy[0] - k_entropy[1] - k_entropy[2]
        return gain > np.maximum(1e-12 * size[0], cost)
