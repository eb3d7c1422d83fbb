"""For each row and parent attribute, the sum of a pair table over the row's other values."""

from collections.abc import Iterator

import numpy as np

from filters.data.arrays import Array, blocks
from filters.data.layout import Layout, indicator_matrix


def sums_by_parent(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    """Yield blocks of rows with sum_c table[x_p, x_c], as (classes, parents, rows).

    `table` is (slots, slots, classes). A skipped child adds nothing; a skipped parent's sum is
    arbitrary.
    """
    n_attributes, n_classes = len(layout.n_values), table.shape[2]
    # Nanoseconds for a pair of attributes: the product also sums for values that a row lacks.
    product_cost = (layout.n_slots / n_attributes) ** 2 * n_classes / 40
    gather_cost = 2 + n_classes / 2
    method = _by_product if product_cost < gather_cost and len(codes) > 16 else _by_gathering
    return method(layout, table, codes)


def _by_product(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    size, n_classes = layout.n_slots, table.shape[2]
    by_class = np.ascontiguousarray(table.transpose(2, 0, 1)).reshape(-1, size)
    for rows in blocks(len(codes), size * n_classes, max(1 << 17, 128 * size * n_classes)):
        sums = (by_class @ layout.one_hot(codes[rows])[:, :size].T).reshape(n_classes, -1)
        n_rows = rows.stop - rows.start
        own = (codes[rows].T.clip(0) + layout.starts[:, None]) * np.intp(n_rows) + np.arange(n_rows)
        yield rows, sums.take(own, axis=1)


def _by_gathering(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    size, n_classes, n_attributes = layout.n_slots, table.shape[2], len(layout.n_values)
    index_type = np.int32 if size * size < 2**31 else np.int64
    for rows in blocks(len(codes), max(n_attributes, n_attributes * n_classes // 8)):
        known = codes[rows] >= 0
        slots = np.add(codes[rows].clip(0), layout.starts, order="C")
        present = None if known.all() else known.astype(float, order="C").ravel()
        sums = np.empty((n_classes, n_attributes, len(slots)))
        # A few parents at a time, so that their part of the table stays in the cache.
        for parents in blocks(n_attributes, slots.size):
            cells = slots.T[parents, :, None].astype(index_type) * size + slots
            gather = indicator_matrix(cells.reshape(-1, n_attributes), size * size)
            if present is not None:
                gather.data = np.tile(present, len(cells))
            found = gather @ table.reshape(-1, n_classes)
            sums[:, parents] = found.T.reshape(n_classes, len(cells), -1)
        yield rows, sums
