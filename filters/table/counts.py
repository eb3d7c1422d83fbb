"""Weighted counts of classes, values, pairs of values and triples of values."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.filters.common.errors import DataError
from workbench.filters.table.arrays import Array, blocks
from workbench.filters.table.layout import LONG_COLUMN, Layout

DEFAULT_MEMORY_MB = 4096


def count_values(layout: Layout, codes: Array, y: Array, weights: Array, n_classes: int) -> Array:
    """N(value, class), as (slots, classes)."""
    method = _values_together if len(y) < LONG_COLUMN else _values_by_column
    return method(layout, codes, y, None if (weights == 1).all() else weights, n_classes)


def _values_together(
    layout: Layout, codes: Array, y: Array, weights: Array | None, n_classes: int
) -> Array:
    size = (layout.n_slots + 1) * n_classes
    counts = np.zeros(size)
    for rows in blocks(len(y), codes.shape[1], max(1 << 16, size)):
        cells = layout.slots(codes[rows])
        cells += y[rows] * (layout.n_slots + 1)
        repeated = None if weights is None else np.tile(weights[rows], len(cells))
        counts += np.bincount(cells.ravel(), repeated, size)
    return counts.reshape(n_classes, -1).T[:-1].copy()


def _values_by_column(
    layout: Layout, codes: Array, y: Array, weights: Array | None, n_classes: int
) -> Array:
    counts = np.empty((layout.n_slots, n_classes))
    shifted = np.add(y, n_classes, dtype=np.int32)  # Skipped cells get a first line.
    for j, size in enumerate(layout.n_values.tolist()):
        cells = np.multiply(codes[:, j], n_classes, dtype=np.int32) + shifted
        found = np.bincount(cells, weights, (size + 1) * n_classes)
        counts[layout.span(j)] = found.reshape(-1, n_classes)[1:]
    return counts


def count_pairs(layout: Layout, codes: Array, y: Array, weights: Array, n_classes: int) -> Array:
    """N(value, value, class), as (slots, slots, classes)."""
    size, n_attributes = layout.n_slots, len(layout.n_values)
    # In nanoseconds. The product works on every value, and indexing on those that a row has.
    product_cost = len(y) * (1.5 * size + size**2 / 100) + 3 * n_classes * size**2
    index_cost = len(y) * 1.5 * n_attributes**2 + 15_000 * n_attributes
    method = _pairs_by_product if product_cost < index_cost else _pairs_by_index
    return method(layout, codes, y, None if (weights == 1).all() else weights, n_classes)


def _pairs_by_product(
    layout: Layout, codes: Array, y: Array, weights: Array | None, n_classes: int
) -> Array:
    size = layout.n_slots
    counts = np.zeros((n_classes, size, size))
    by_class = np.argsort(y.astype(np.min_scalar_type(n_classes)), kind="stable")
    for block in blocks(len(y), size, max(1 << 18, 1024 * size)):
        rows = by_class[block]
        # Single precision is exact for the whole-number counts of one block.
        hot = layout.one_hot(codes.T.take(rows, 1).T, np.float32 if weights is None else float)
        weighted = hot if weights is None else hot * weights[rows]
        ends = y[rows].searchsorted(np.arange(n_classes + 1)).tolist()
        for label, (start, stop) in enumerate(pairwise(ends)):
            if start < stop:
                counts[label] += hot[:, start:stop] @ weighted[:, start:stop].T
    return counts.transpose(1, 2, 0).copy()


def _pairs_by_index(
    layout: Layout, codes: Array, y: Array, weights: Array | None, n_classes: int
) -> Array:
    size, width = layout.n_slots, (layout.n_slots + 1) * n_classes
    counts = np.zeros((size, size, n_classes))
    for rows in blocks(len(y), codes.shape[1], 1 << 21):
        children = layout.slots(codes[rows]) * n_classes
        children += y[rows]
        for parent, n_values in enumerate(layout.n_values):
            span, later = layout.span(parent), children[parent:]
            first = span.start * n_classes
            cells = later + ((codes[rows, parent].astype(np.intp) + 1) * (width - first) - first)
            repeated = None if weights is None else np.tile(weights[rows], len(later))
            found = np.bincount(cells.ravel(), repeated, (n_values + 1) * (width - first))
            counts[span, span.start :] += found.reshape(n_values + 1, -1, n_classes)[1:, :-1]
    for parent in range(len(layout.n_values)):
        span = layout.span(parent)
        counts[span.stop :, span] = counts[span, span.stop :].transpose(1, 0, 2)
    return counts


def count_triples(layout: Layout, codes: Array, y: Array, weights: Array, n_classes: int) -> Array:
    """N(value, value, value, class): for each value, the pair counts of the rows that have it."""
    counts = np.zeros((layout.n_slots,) * 3 + (n_classes,))
    for slot, attribute in enumerate(layout.owner):
        rows = np.flatnonzero(codes[:, attribute] == slot - layout.starts[attribute])
        if len(rows):
            counts[slot] = count_pairs(layout, codes[rows], y[rows], weights[rows], n_classes)
    return counts


def check_memory(cells: float, limit_mb: float, what: str, remedy: str) -> None:
    """Refuse, before anything is allocated, tables of doubles that would pass the limit."""
    needed_mb = cells * 8 / 2**20
    if needed_mb > limit_mb:
        raise DataError(
            f"{what} would need {needed_mb:,.0f} MB of memory, over the limit of "
            f"{limit_mb:,.0f} MB. {remedy}"
        )


@dataclass(frozen=True, eq=False)
class Counts:
    """`tables[k]` counts k values with the class: its shape is (slots,) * k + (classes,)."""

    layout: Layout
    tables: tuple[Array, ...]

    @property
    def classes(self) -> Array:
        return self.tables[0]

    @property
    def values(self) -> Array:
        return self.tables[1]

    @property
    def pairs(self) -> Array:
        return self.tables[2]

    def plus(self, later: "Counts") -> "Counts":
        """Add the counts of further rows, whose attributes may have gained a last value."""
        old = self.layout
        moved = np.arange(old.n_slots) + (later.layout.starts - old.starts)[old.owner]
        sums = [table.copy() for table in later.tables]
        for order, table in enumerate(self.tables):
            sums[order][np.ix_(*[moved] * order)] += table
        return Counts(later.layout, tuple(sums))
