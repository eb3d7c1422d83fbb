"""What a reader hands over: typed columns, and notes on how it got them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.options import Kind
from filters.data.arrays import Array
from filters.errors import warn


class Notes:
    """What was guessed, and what was dropped or altered. Only the latter is also a warning."""

    def __init__(self, earlier: Sequence[str] = ()) -> None:
        self._is_due = dict.fromkeys(earlier, False)

    def guessed(self, text: str) -> None:
        self._is_due.setdefault(text, False)

    def changed(self, text: str) -> None:
        self._is_due.setdefault(text, True)

    def announce(self, source: str) -> tuple[str, ...]:
        """Issue the warnings that are due, and return every note."""
        for text in [text for text, due in self._is_due.items() if due]:
            self._is_due[text] = False
            warn(f"{source}: {text}")
        return tuple(self._is_due)


@dataclass
class Reading:
    """A table whose columns are float, categorical of text, datetime or string.

    `is_finite` spares a search for infinities where the reader knows that there are none.
    """

    frame: pd.DataFrame
    notes: Notes = field(default_factory=Notes)
    set_aside: dict[str, str] = field(default_factory=dict)
    weights: Array | None = None
    target: str | None = None
    name: str | None = None
    is_finite: bool = False


def kind_of(dtype: Any) -> Kind:
    if isinstance(dtype, pd.CategoricalDtype):
        return "nominal"
    return "numeric" if dtype.kind == "f" else "date" if dtype.kind == "M" else "string"


@lru_cache(maxsize=256)
def _small_dtype(labels: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(labels))


def nominal(codes: Array, labels: Sequence[str]) -> pd.Categorical:
    """A column from label numbers. Many columns have the same few labels, and share a dtype."""
    dtype = _small_dtype(tuple(labels)) if len(labels) < 100 else pd.CategoricalDtype(list(labels))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def strings(codes: Array, texts: Sequence[str]) -> Any:
    return pd.array(np.array([*texts, None], dtype=object)[codes], dtype="string")


def frame_of(columns: dict[str, Any], first_row: int = 0) -> pd.DataFrame:
    n_rows = len(next(iter(columns.values()), ()))
    return pd.DataFrame(columns, index=pd.RangeIndex(first_row, first_row + n_rows), copy=False)
