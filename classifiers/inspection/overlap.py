"""Noticing test rows, or groups, that a model was trained on, by their hashes."""

from functools import reduce
from operator import iadd

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from workbench.filters.common.errors import counted, warn
from workbench.filters.table.arrays import Array
from workbench.filters.table.columns import label_text
from workbench.filters.table.copies import column_hashes, find_copies
from workbench.filters.table.identifiers import NO_GROUP
from workbench.filters.table.table import Table

MOST_KEPT = 10_000
_MOST_COLUMNS = 100


def _spread(size: int, most: int) -> Array:
    return np.arange(min(size, most)) * size // min(size, most) if size else np.arange(0)


def _columns(table: Table) -> list[Array]:
    return [table.columns[j] for j in _spread(len(table.columns), _MOST_COLUMNS).tolist()]


def _row_hashes(columns: list[Array], y: Array) -> Array:
    return (reduce(iadd, column_hashes([y, *columns])) >> 32).astype(np.uint32)


class TrainingHashes:
    """Sorted. Copies count once, so a hash that repeats shows rows that are alike by chance.

    Finding the copies can take longer than a fit, and most models are never asked. So a sample of
    the rows waits here until the array is needed. A pickle or a model file gets only the array.
    """

    def __init__(self, table: Table, y: Array, most: int = MOST_KEPT) -> None:
        rows = _spread(len(y), most) if len(y) > most else None
        kept = (each.copy() if rows is None else each.take(rows) for each in (y, *_columns(table)))
        self._y, *self._columns = kept

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        hashes, copies = _row_hashes(self._columns, self._y), find_copies(self._columns, self._y)
        return np.sort(hashes if copies is None else hashes[np.unique(copies)])

    def __reduce__(self) -> tuple[object, ...]:
        return np.array, (np.asarray(self),)


def group_hashes(groups: pd.Series | None, most: int = MOST_KEPT) -> Array | None:
    """One for each group, whether a file spells it 7, 7.0 or 007."""
    if groups is None:
        return None
    labels = pd.unique(groups.dropna().to_numpy(dtype=object))
    texts = [label_text(each).lstrip("0") for each in labels[_spread(len(labels), most)]]
    known = [text for text in texts if not text.startswith(NO_GROUP)]
    return np.sort(pd.util.hash_array(np.array(known, dtype=object)))


def row_overlap(hashes: TrainingHashes | Array | None, table: Table, y: Array) -> str:
    """A caveat, if more test rows equal a training row than training rows equal each other."""
    if hashes is None:
        return ""
    trained = np.asarray(hashes)
    n_found = int(np.isin(_row_hashes(_columns(table), y), trained).sum())
    sizes = np.unique_counts(trained)[1]
    n_alike = int(sizes[sizes > 1].sum())
    # The upper end of what the training rows allow. Alike rows come in pairs at least.
    chance = min(1.0, (n_alike + 3 * np.sqrt(2 * n_alike) + 1) / len(trained))
    if not n_found or bdtrc(n_found - 1, len(y), chance) > 1e-3:
        return ""
    warn(
        f"At least {n_found:,} of the {counted(len(y), 'test row')} equal a row that the model "
        "was trained on, which chance does not explain. Its scores are optimistic."
    )
    return "optimistic: some test rows are training rows"


def group_overlap(trained: Array | None, groups: pd.Series | None) -> str:
    """A caveat, if any test group was trained on."""
    if trained is None or groups is None:
        return ""
    tested = group_hashes(groups, len(groups))
    assert tested is not None
    if not (n_found := int(np.isin(tested, trained).sum())):
        return ""
    warn(
        f"At least {n_found:,} of the test rows' {counted(len(tested), 'group')} were in "
        "training too, so the scores may not hold for new groups."
    )
    return "some test groups were trained on"
