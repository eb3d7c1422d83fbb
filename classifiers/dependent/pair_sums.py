"""For each row and parent attribute, the sum of a pair table over the row's other values."""

from collections.abc import Iterator

import numpy as np

from workbench.filters.table.arrays import Array, blocks
from workbench.filters.table.attribute_groups import group_attributes
from workbench.filters.table.layout import Layout

_FEWEST_ROWS_TO_GROUP = 5000
_MOST_GROUPED_CELLS = 1 << 24


def sums_by_parent(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    """Yield blocks of rows with sum_c table[x_p, x_c], as (parents, rows, classes).

    `table` is (slots, slots, classes). A skipped child adds nothing; a skipped parent's sum is
    arbitrary.
    """
    n_attributes, n_classes = len(layout.n_values), table.shape[2]
    if len(codes) >= _FEWEST_ROWS_TO_GROUP and _most_combinations(layout, n_classes) >= 32:
        return _by_groups(layout, table, codes)
    # Measured nanoseconds per pair of attributes. The product also pays for absent values.
    product_cost = (layout.n_slots / n_attributes) ** 2 * n_classes / 25
    gather_cost = 1 + n_classes / 3
    method = _by_product if product_cost < gather_cost and len(codes) > 16 else _by_gathering
    return method(layout, table, codes)


def _by_product(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    size, n_classes = layout.n_slots, table.shape[2]
    by_child = table.swapaxes(0, 1).reshape(size, -1)
    for rows in blocks(len(codes), size * n_classes, max(1 << 16, 128 * size * n_classes)):
        slots = layout.slots(codes[rows])
        sums = (layout.one_hot(codes[rows]).T @ by_child).reshape(-1, n_classes)
        yield rows, sums.take(slots + np.arange(0, len(sums), size), axis=0, mode="clip")


def _by_gathering(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    size, n_classes = layout.n_slots, table.shape[2]
    cells = table.reshape(-1, n_classes)
    for rows in blocks(len(codes), codes.shape[1] * n_classes, 1 << 15):
        slots = layout.slots(codes[rows])
        contexts, skipped = slots * size, slots == size
        sums, terms = np.zeros((2, *slots.shape, n_classes))
        for child, has_gaps in enumerate(skipped.any(axis=1).tolist()):
            cells.take(contexts + slots[child], axis=0, out=terms, mode="clip")
            if has_gaps:
                terms[:, skipped[child]] = 0
            sums += terms
        yield rows, sums


def _most_combinations(layout: Layout, n_classes: int) -> int:
    return min(256, _MOST_GROUPED_CELLS // (len(layout.n_values) * layout.n_slots * n_classes))


def _by_groups(layout: Layout, table: Array, codes: Array) -> Iterator[tuple[slice, Array]]:
    """Gathers once for each group of children, from a table of their sums."""
    size, n_classes = layout.n_slots, table.shape[2]
    groups = group_attributes(layout, codes, _most_combinations(layout, n_classes))
    summed = groups.members @ table.swapaxes(0, 1).reshape(size, -1)
    parts = [part.reshape(-1, n_classes) for part in np.split(summed, groups.starts[1:])]
    for rows in blocks(len(codes), codes.shape[1] * n_classes, 1 << 15):
        slots = layout.slots(codes[rows])
        sums, terms = np.zeros((2, *slots.shape, n_classes))
        for part, numbers in zip(parts, groups.numbers, strict=True):
            sums += part.take(slots + size * numbers[rows], axis=0, out=terms, mode="clip")
        yield rows, sums
