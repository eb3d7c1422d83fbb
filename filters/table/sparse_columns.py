"""Sparse counts in a table: from pandas' sparse columns, and matched by name in later rows."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.filters.table.bare_columns import arrays_of
from workbench.filters.table.columns import as_numbers
from workbench.filters.table.dtypes import COUNTS, MOST_DENSE_CELLS, CountsArray, CountsDtype
from workbench.filters.table.table import Attribute


def is_counts(column: pd.Series) -> bool:
    return isinstance(column.dtype, CountsDtype)


def is_sparse(column: pd.Series) -> bool:
    return isinstance(column.dtype, CountsDtype | pd.SparseDtype)


def spread_names(frame: pd.DataFrame) -> list[str]:
    """The names of the columns, with those inside a column of counts in its place."""
    names: list[str] = []
    for name, cells in zip(frame.columns.tolist(), arrays_of(frame), strict=True):
        names += cells.names if isinstance(cells, CountsArray) else [str(name)]
    return names


def renamed(frame: pd.DataFrame, names: tuple[str, ...]) -> dict[str, pd.Series]:
    """The columns under these names, which are spread out as those of `spread_names`."""
    columns, start = {}, 0
    for _, column in frame.items():
        width = len(column.array.names) if is_counts(column) else 1
        if is_counts(column):
            counts = CountsArray(column.array.matrix, names[start : start + width])
            columns[f"{COUNTS} from {start}"] = pd.Series(counts)
        else:
            columns[names[start]] = column
        start += width
    return columns


def with_sparse_gathered(frame: pd.DataFrame, keep_sparse: bool) -> pd.DataFrame:
    """pandas' sparse columns of numbers as one column of counts, if wanted or too large."""
    is_gathered = np.array([_holds_counts(each.dtype) for each in arrays_of(frame)], dtype=bool)
    is_large = len(frame) * int(is_gathered.sum()) > MOST_DENSE_CELLS
    if not is_gathered.any() or not (keep_sparse or is_large) or COUNTS in frame.columns:
        return frame
    part = frame.loc[:, is_gathered]
    counts = CountsArray(part.sparse.to_coo(), list(map(str, part.columns)))
    return frame.loc[:, ~is_gathered].assign(**{COUNTS: counts})


def _holds_counts(dtype: object) -> bool:
    return isinstance(dtype, pd.SparseDtype) and dtype.kind in "iuf" and dtype.fill_value == 0


def columns_inside(given: Mapping[str, pd.Series], names: Collection[str]) -> dict[str, pd.Series]:
    """Those of the names that stand inside columns of counts, as ordinary columns."""
    found: dict[str, pd.Series] = {}
    for column in filter(is_counts, given.values()):
        inside = [name for name in column.array.names if name in names]
        values = column.array.columns_named(inside).T.toarray()
        found |= {name: pd.Series(row, name=name) for name, row in zip(inside, values, strict=True)}
    return found


def matched_counts(given: Mapping[str, pd.Series], attribute: Attribute) -> CountsArray | None:
    """The attribute's counts, from counts or from ordinary columns. None if it is not there."""
    names, own = attribute.labels, given.get(attribute.name)
    if own is not None and own.dtype == object and all(isinstance(row, dict) for row in own):
        # A row that was taken out as a Series lists only what is not zero.
        return CountsArray(CountsArray._from_sequence(own).columns_named(names), names)
    for column in filter(is_counts, ([] if own is None else [own]) + list(given.values())):
        if column.array.names == names or not set(names).isdisjoint(column.array.names):
            return CountsArray(column.array.columns_named(names), names)
    if any(name not in given for name in names):
        return None
    rows, cells = zip(*(_stored_cells(given[name]) for name in names), strict=True)
    pointers = np.cumsum([0, *map(len, rows)])
    parts = (np.concatenate(cells), np.concatenate(rows), pointers)
    return CountsArray(sparse.csc_array(parts, shape=(len(given[names[0]]), len(names))), names)


def _stored_cells(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    values = as_numbers(column)
    rows = np.flatnonzero(values)
    return rows, values[rows]
