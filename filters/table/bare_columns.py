"""A DataFrame's columns without a Series around each, which would take longer than a small fit."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.filters.table.arrays import Array

Column: TypeAlias = pd.Series | pd.Categorical | Array


def arrays_of(frame: pd.DataFrame) -> list[Any]:
    """Views, not to be written to. pandas has no public way to them; CI tries its newest."""
    return list(frame._iter_column_arrays())


def listed(index: pd.Index) -> list[Any]:
    """As `tolist`, with None for a gap. Arrow lists its strings six times as fast as pandas."""
    held = index.array if isinstance(index.dtype, pd.StringDtype) else None
    if isinstance(held, pd.arrays.ArrowStringArray):
        return held.__arrow_array__().to_pylist()
    return index.tolist()


def is_numbers(cells: object) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf"


def columns_of(frame: pd.DataFrame) -> list[Column]:
    """Labels and plain numbers bare. Any other is a Series, so that an error can name its row."""
    return [
        cells if isinstance(cells, pd.Categorical) or is_numbers(cells) else frame.iloc[:, j]
        for j, cells in enumerate(arrays_of(frame))
    ]
