"""All the values of all the attributes in one numbering, and sums over a row's values."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from workbench.filters.table.arrays import BLOCK_CELLS, Array, blocks, gathered_sums, read_only

# From so many rows on, a call of NumPy for each column costs less than numbering all the slots.
LONG_COLUMN = 2000
_ONES = read_only(np.ones(2 * BLOCK_CELLS))


@dataclass(frozen=True, eq=False)
class Layout:
    """Value v of attribute i has slot `starts[i] + v`. Slot `n_slots` means no value."""

    n_values: Array

    @cached_property
    def starts(self) -> Array:
        return (self.n_values.cumsum() - self.n_values).astype(np.int32)

    @cached_property
    def n_slots(self) -> int:
        return int(self.n_values.sum())

    @cached_property
    def owner(self) -> Array:
        """Each slot's attribute."""
        return np.arange(len(self.n_values)).repeat(self.n_values)

    @cached_property
    def _spans(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([*self.starts.tolist(), self.n_slots])]

    def span(self, attribute: int) -> slice:
        return self._spans[attribute]

    def slots(self, codes: Array) -> Array:
        """Each cell's slot, as (attributes, rows): NumPy is quick along the long axis."""
        slots = np.add(codes.T, self.starts[:, None], order="C").astype(np.intp, copy=False)
        if codes.size and codes.min() < 0:
            slots[codes.T < 0] = self.n_slots
        return slots

    def by_attribute(self, per_slot: Array, axis: int = 0) -> Array:
        return np.add.reduceat(per_slot, self.starts, axis=axis)

    @cached_property
    def _slot_codes(self) -> Array:
        codes = np.arange(self.n_slots) - self.starts[self.owner]
        return codes.astype(np.min_scalar_type(-self.n_values.max(initial=1)))[:, None]

    def one_hot(self, codes: Array, dtype: type = float) -> Array:
        """Dense indicators, (slots, rows)."""
        narrow = codes.T.astype(self._slot_codes.dtype, order="C")
        return (narrow.take(self.owner, axis=0) == self._slot_codes).astype(dtype)

    def sum_rows(self, codes: Array, table: Array) -> Array:
        """For each row, the sum of its values' rows in `table`, which is (slots, classes)."""
        n_classes, nothing = table.shape[1], np.zeros((1, table.shape[1]))
        if len(codes) < LONG_COLUMN:
            return gathered_sums(np.concatenate([table, nothing]), codes, self.slots)
        parts = [np.concatenate([table[span], nothing]) for span in self._spans]
        sums = np.empty((len(codes), n_classes), order="F")
        for rows in blocks(len(codes), n_classes, 1 << 15):
            total, terms = np.zeros((2, rows.stop - rows.start, n_classes))
            for part, column in zip(parts, codes[rows].T, strict=True):
                total += part.take(column, axis=0, out=terms, mode="wrap")
            sums[rows] = total
        return sums


def indicator_matrix(columns: Array, width: int) -> sparse.csr_array:
    """A sparse matrix whose row r has ones at `columns[r]`. A product with it gathers and sums."""
    n_rows, per_row = columns.shape
    ones = _ONES[: columns.size] if columns.size <= len(_ONES) else np.ones(columns.size)
    pointers = np.arange(n_rows + 1, dtype=columns.dtype)
    pointers *= per_row
    matrix = sparse.csr_array((n_rows, width))
    # Set directly: the constructor would copy the shared ones.
    matrix.data, matrix.indices, matrix.indptr = ones, columns.ravel(), pointers
    return matrix
