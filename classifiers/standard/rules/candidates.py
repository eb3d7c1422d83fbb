"""Every test that divides some rows in two, with the class counts on each side."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.rules.decision_list import Condition
from workbench.filters.discretization.intervals import halfway
from workbench.filters.table.arrays import Array, blocks


class Candidates(NamedTuple):
    """One for each value that the rows have, by column. A missing cell is on neither side."""

    column: Array
    code: Array
    is_number: Array
    inside: Array  # (classes, tests): the rows with that label, or with at most that number
    outside: Array
    is_last: Array  # of its column, so that a number has nothing above it

    def condition(self, place: int, columns: Columns, *, inside: bool) -> Condition:
        j = int(self.column[place])
        if not self.is_number[place]:
            return Condition(j, "=" if inside else "!=", int(self.code[place]))
        low, high = columns.values[j][self.code[place : place + 2]]
        middle = float(halfway(low, high))
        # Without the float error of halving, so that the rule reads as it works.
        short = float(f"{middle:.12g}")
        return Condition(j, "<=" if inside else ">", short if low <= short < high else middle)


def _numbered(keys: Array, n_keys: int) -> tuple[Array, Array]:
    """As `np.unique` with `return_inverse`, but without a sort where `n_keys` is small."""
    if n_keys > 8 * len(keys) + 1024:
        return np.unique(keys, return_inverse=True)
    occurs = np.zeros(n_keys, dtype=bool)
    occurs[keys] = True
    distinct, places = np.flatnonzero(occurs), np.empty(n_keys, dtype=np.intp)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[keys]


def _run_starts(ordered: Array) -> Array:
    """Where each run of equal numbers begins."""
    is_start = np.ones(len(ordered), dtype=bool)
    is_start[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(is_start)


def candidates(
    columns: Columns, rows: Array, y: Array, weights: Array, n_classes: int
) -> Iterator[Candidates]:
    """A block of columns at a time. `y` and `weights` have an entry for each of the `rows`."""
    numeric = np.zeros(len(columns.sizes), dtype=bool)
    numeric[list(columns.values)] = True
    for block in blocks(len(numeric), len(rows) * n_classes, 1 << 20):
        codes, width = columns.codes[block].take(rows, axis=1), int(columns.sizes[block].max()) + 1
        keys = codes.clip(-1) + np.arange(len(codes))[:, None] * width + 1
        distinct, places = _numbered(keys.ravel(), len(codes) * width)
        cells = places.reshape(keys.shape) + y * len(distinct)
        counts = np.bincount(cells.ravel(), np.tile(weights, len(codes)), n_classes * len(distinct))
        known = np.flatnonzero(distinct % width)
        if not len(known):
            continue
        column, code = np.divmod(distinct[known] - 1, width)
        column += block.start
        counts, starts = counts.reshape(n_classes, -1).take(known, axis=1), _run_starts(column)
        lengths = np.diff(starts, append=len(column))
        totals = np.add.reduceat(counts, starts, axis=1)
        below = counts.cumsum(axis=1) - (totals.cumsum(axis=1) - totals).repeat(lengths, axis=1)
        inside = np.where(numeric[column], below.clip(0), counts)
        outside = (totals.repeat(lengths, axis=1) - inside).clip(0)
        is_last = np.diff(column, append=-1) != 0
        yield Candidates(column, code, numeric[column], inside, outside, is_last)
