"""Training rows in a short form, so that the optimiser's many passes over them are cheap.

Neighbouring attributes are grouped, and each combination of values that occurs in a group gets
one number. A row's score is then a sum over a few groups, not over all its attributes. Rows that
are alike in every group and in class are merged into one, with their summed weight.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from filters.data.arrays import Array
from filters.data.coded import CodedData

_MOST_COMBINATIONS = 4096
# With fewer rows, grouping costs more than it saves.
_FEWEST_ROWS = 400


@dataclass(frozen=True, eq=False)
class PackedRows:
    combinations: Array  # (rows, groups): row numbers of `members`
    members: sparse.csr_array  # (combinations, slots): the values that each one stands for
    y: Array
    weights: Array


def pack(data: CodedData, merge_rows: bool) -> PackedRows:
    n_slots = data.layout.n_slots
    if data.n_rows < _FEWEST_ROWS:
        members = sparse.eye_array(n_slots + 1, n_slots, format="csr")
        singles = data.layout.slots(data.codes).T.astype(np.int32, order="C")
        return PackedRows(singles, members, data.y, data.sample_weight)
    columns, sizes, slots = [], [], []
    start = 0
    while start < data.n_attributes:
        stop, numbers, size = _next_group(data, start)
        example = np.empty(size, dtype=np.intp)
        example[numbers] = np.arange(data.n_rows)
        codes = data.codes[example, start:stop]
        slots.append(np.where(codes < 0, n_slots, codes + data.layout.starts[start:stop]))
        columns.append(numbers.astype(np.int32))
        sizes.append(size)
        start = stop
    pointers = np.cumsum([0, *np.repeat([group.shape[1] for group in slots], sizes)])
    indices = np.concatenate([group.ravel() for group in slots])
    members = sparse.csr_array(
        (np.ones(len(indices)), indices, pointers), shape=(sum(sizes), n_slots + 1)
    )[:, :n_slots]
    rows, weights = (
        _distinct_rows(data, columns, sizes) if merge_rows else (slice(None), data.sample_weight)
    )
    combinations = np.empty((len(weights), len(columns)), dtype=np.int32)
    for group, offset in enumerate(np.cumsum([0, *sizes[:-1]])):
        combinations[:, group] = columns[group][rows] + offset
    return PackedRows(combinations, members, data.y[rows], weights)


def _next_group(data: CodedData, start: int) -> tuple[int, Array, int]:
    """Take attributes while listing their combinations stays cheaper than a pass over the rows."""
    numbers, size = np.zeros(data.n_rows, dtype=np.intp), 1
    for attribute in range(start, data.n_attributes):
        radix = int(data.n_values[attribute]) + 1
        joint = numbers * radix + data.codes[:, attribute] + 1
        occurs = np.zeros(size * radix, dtype=bool)
        occurs[joint] = True
        found = int(np.count_nonzero(occurs))
        too_many = found > _MOST_COMBINATIONS or found * (attribute - start + 1) > data.n_rows / 2
        if too_many and attribute > start:
            return attribute, numbers, size
        numbers, size = (np.cumsum(occurs) - 1).take(joint), found
    return data.n_attributes, numbers, size


def _distinct_rows(data: CodedData, columns: list[Array], sizes: list[int]) -> tuple[Array, Array]:
    key, n_keys = data.y.astype(np.int64), data.n_classes
    for column, size in zip(columns, sizes, strict=True):
        if n_keys * size >= 2**62:
            key, distinct = pd.factorize(key)
            n_keys = len(distinct)
            if n_keys > 0.95 * data.n_rows:
                return np.arange(data.n_rows), data.sample_weight
        key, n_keys = key * size + column, n_keys * size
    key, distinct = pd.factorize(key)
    example = np.empty(len(distinct), dtype=np.intp)
    example[key] = np.arange(data.n_rows)
    return example, np.bincount(key, data.sample_weight)
