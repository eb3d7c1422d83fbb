"""Training rows as integers, for trees and rules."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.filters.table.arrays import Array
from workbench.filters.table.coded import CodedData
from workbench.filters.table.table import Examples


@dataclass(frozen=True, eq=False)
class Columns:
    """Training rows as integers: a label's number, a number's rank, or a negative if missing."""

    codes: Array  # (attributes, rows)
    sizes: Array  # the number of labels or ranks of each attribute
    values: dict[int, Array]  # by numeric attribute, the number that each rank stands for
    y: Array
    n_classes: int

    @classmethod
    def of_examples(cls, examples: Examples) -> Self:
        table, values = examples.table, {}
        codes = np.empty((len(table.columns), table.n_rows), dtype=np.int32)
        sizes = np.array([len(attribute.labels) for attribute in table.attributes])
        for j, column in enumerate(table.columns):
            if table.attributes[j].is_nominal:
                codes[j] = column
                continue
            # A fold's ranks are its whole table's, but a test row must not supply a threshold.
            distinct, places = table.ranks(j)
            occurs = np.bincount(places, minlength=len(distinct) + 1) > 0
            ranks, values[j] = occurs.cumsum(dtype=np.int32) - 1, distinct[occurs[:-1]]
            ranks[-1], sizes[j] = -1, len(values[j])
            codes[j] = ranks.take(places)
        return cls(codes, sizes, values, examples.y, len(examples.classes))

    @classmethod
    def of_codes(cls, data: CodedData) -> Self:
        return cls(
            data.codes.T.astype(np.int32, order="C"), data.n_values, {}, data.y, data.n_classes
        )
