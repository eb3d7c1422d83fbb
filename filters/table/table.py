"""A table as learners see it: typed columns, apart from pandas."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from workbench.filters.common.errors import DataError
from workbench.filters.table.arrays import Array, read_only
from workbench.filters.table.documents import Documents
from workbench.filters.table.dtypes import CountsArray, TextArray
from workbench.filters.table.fold_cache import FoldCache
from workbench.filters.table.relations import Relations

T = TypeVar("T")
MISSING = -1
UNSEEN = -2
EPOCH = np.datetime64("1970-01-01", "s")
_LETTERS_IN_A_WORD = 6


@dataclass(frozen=True)
class Attribute:
    """A column's name and kind. `declares_missing` reserves a value for missing cells.

    The kind "counts" is a whole sparse matrix, and its `labels` name that matrix's columns.
    """

    name: str
    kind: Literal["nominal", "numeric", "date", "text", "counts"]
    labels: tuple[str, ...] = ()
    declares_missing: bool = False

    @property
    def is_nominal(self) -> bool:
        return self.kind == "nominal"

    @property
    def has_words(self) -> bool:
        return self.kind in ("text", "counts")


class Table:
    """Columns of label numbers (MISSING or UNSEEN if none) or of floats (NaN if missing).

    A date is its number of days since 1970. Text and sparse counts, which reach only an estimator
    with `takes_text`, are pandas extension arrays.

    Attributes
    ----------
    attributes : tuple of Attribute
        Each column's name, kind and labels.
    columns : list of arrays
        Shared by the learners of a fold, and so read-only. MISSING is -1, and UNSEEN is -2.
    n_rows : int
    """

    def __init__(
        self,
        attributes: Sequence[Attribute],
        columns: Sequence[Any],
        n_rows: int,
        cache: FoldCache | None = None,
        unseen: dict[str, Array] | None = None,
    ) -> None:
        self.attributes = tuple(attributes)
        self.columns = list(columns)
        self.n_rows = n_rows
        self.cache = cache or FoldCache()
        # The cells as they were given, for each column that has an UNSEEN one.
        self._unseen = unseen or {}
        self._origin: tuple[Table, Array] | None = None
        self._ranks: dict[int, tuple[Array, Array]] = {}

    @classmethod
    def blank(cls, attributes: Sequence[Attribute]) -> "Table":
        """One row, in which every cell is missing."""
        return cls(attributes, [_blank_column(each) for each in attributes], 1)

    @property
    def names(self) -> list[str]:
        """The attributes' names."""
        return [attribute.name for attribute in self.attributes]

    @property
    def nominal(self) -> list[int]:
        """The places of the columns of labels."""
        return [j for j, each in enumerate(self.attributes) if each.kind == "nominal"]

    @property
    def numeric(self) -> list[int]:
        """The places of the columns of numbers and dates."""
        return [j for j, each in enumerate(self.attributes) if each.kind in ("numeric", "date")]

    @property
    def worded(self) -> list[int]:
        """The places of the columns of text and of sparse counts."""
        return [j for j, each in enumerate(self.attributes) if each.kind in ("text", "counts")]

    def select(self, places: Sequence[int]) -> "Table":
        """The columns at these places, of which there may be none."""
        attributes = [self.attributes[j] for j in places]
        return self.with_columns(attributes, [self.columns[j] for j in places])

    def without_words(self) -> "Table":
        """The columns that are neither text nor sparse counts."""
        kept = [j for j, attribute in enumerate(self.attributes) if not attribute.has_words]
        return self if len(kept) == len(self.attributes) else self.select(kept)

    def _size(self) -> int:
        """About how many cells a learner has to read."""
        size = self.n_rows * len(self.attributes)
        for column in self.columns:
            if isinstance(column, CountsArray):
                size += column.matrix.nnz
            elif isinstance(column, TextArray):
                size += sum(len(text or "") for text in np.asarray(column)) // _LETTERS_IN_A_WORD
        return size

    def _contents(self) -> list[Any]:
        """The cells, as arrays and as values that JSON holds, for a digest."""
        return [
            part
            for attribute, column in zip(self.attributes, self.columns, strict=True)
            for part in (column.contents() if attribute.has_words else [column])
        ]

    def _freeze(self) -> None:
        for attribute, column in zip(self.attributes, self.columns, strict=True):
            if not attribute.has_words:
                column.setflags(write=False)

    def take(self, rows: Array, cache: FoldCache | None = None) -> "Table":
        """The rows with these numbers."""
        columns = [column.take(rows) for column in self.columns]
        unseen = {name: cells.take(rows) for name, cells in self._unseen.items()}
        part = Table(self.attributes, columns, len(rows), cache, unseen)
        part._origin = (self, rows)
        return part

    def with_columns(self, attributes: Sequence[Attribute], columns: Sequence[Any]) -> "Table":
        """The same rows with other columns, as a filter's `apply` returns them."""
        return Table(attributes, columns, self.n_rows, unseen=self._unseen)

    def followed_by(self, later: "Table") -> "Table":
        """These training rows, and then rows that were encoded alike."""
        columns = [_joined(*pair) for pair in zip(self.columns, later.columns, strict=True)]
        blank = np.full(self.n_rows, None)
        unseen = {name: np.concatenate([blank, cells]) for name, cells in later._unseen.items()}
        return Table(self.attributes, columns, self.n_rows + later.n_rows, unseen=unseen)

    def ranks(self, j: int) -> tuple[Array, Array]:
        """Sorted values, and each row's place among them: one past the last if it is missing.

        A fold reuses its whole table's sort, so some of the values may not occur in it.
        """
        if self._origin is None:
            return _ranked(self.columns[j])
        whole, rows = self._origin
        if j not in whole._ranks:
            whole._ranks[j] = whole.ranks(j)
        values, places = whole._ranks[j]
        return values, places.take(rows)

    def is_missing(self, j: int) -> Array:
        """For each row, whether its cell in column j is missing."""
        column = self.columns[j]
        if self.attributes[j].has_words:
            return column.isna()
        return column == MISSING if self.attributes[j].is_nominal else np.isnan(column)

    def to_frame(self, index: pd.Index | None = None, *, keep_unseen: bool = False) -> pd.DataFrame:
        """Categoricals, floats and dates. An unseen label is missing, unless it is kept."""
        unseen = self._unseen if keep_unseen else {}
        columns = {
            attribute.name: _pandas_column(attribute, column, unseen.get(attribute.name))
            for attribute, column in zip(self.attributes, self.columns, strict=True)
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(self.n_rows) if index is None else index)


def _blank_column(attribute: Attribute) -> Any:
    if attribute.kind == "text":
        return Documents.of([None])
    if attribute.kind == "counts":
        return CountsArray(csr_array((1, len(attribute.labels))), attribute.labels)
    return np.array([np.int32(MISSING) if attribute.is_nominal else np.nan])


def _joined(first: Any, second: Any) -> Any:
    is_plain = isinstance(first, np.ndarray)
    return np.concatenate([first, second]) if is_plain else first._concat_same_type([first, second])


def _ranked(column: Array) -> tuple[Array, Array]:
    low, high = float(column.min()), float(column.max())
    if high - low < len(column):
        # Whole numbers in a short range need no sort.
        places = (column - low).astype(np.int32)
        if (places + low == column).all():
            return low + np.arange(int(high - low) + 1), places
    values, inverse = np.unique(column, return_inverse=True)
    return values[~np.isnan(values)], inverse.astype(np.int32)


@lru_cache(maxsize=256)
def _small_dtype(labels: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(labels))


def nominal(codes: Array, labels: Sequence[str]) -> pd.Categorical:
    """A column from label numbers. Many columns have the same few labels, and share a dtype."""
    dtype = _small_dtype(tuple(labels)) if len(labels) < 100 else pd.CategoricalDtype(list(labels))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def _pandas_column(
    attribute: Attribute, column: Array, given: Array | None
) -> Array | pd.Categorical | TextArray:
    if attribute.kind == "text":
        return TextArray(np.asarray(column))
    if attribute.is_nominal:
        codes, labels = np.maximum(column, MISSING, dtype=np.int32), attribute.labels
        if given is not None:
            new_codes, new_labels = pd.factorize(pd.Index(map(str, given[column == UNSEEN])))
            codes[column == UNSEEN], labels = new_codes + len(labels), (*labels, *new_labels)
        return nominal(codes, labels)
    if attribute.kind == "date":
        return EPOCH + np.round(column * 86_400e3).astype("timedelta64[ms]")
    return column


class Unfiltered(NamedTuple):
    """Rows as they were before filters that saw their classes, and how to fit those again."""

    table: Table
    rows: Array  # the place in `table` of each row
    fit: Callable[["Examples"], Callable[[Table], Table]]


@dataclass(frozen=True, eq=False)
class Examples:
    """Training rows, as `fit_table` gets them.

    Attributes
    ----------
    table : Table
    y : int array (n_rows,)
        Class numbers from 0, in the order of `classes`. A class may have no rows.
    weights : float array (n_rows,)
        How many rows each row counts as.
    classes : tuple of str
    relations : Relations
        Each row's `groups` and `time`, if they were given, and the `units` that no split divides.
    """

    table: Table
    y: Array
    weights: Array
    classes: tuple[str, ...]
    relations: Relations = field(default=None, repr=False)  # type: ignore[assignment]
    # By class, the factor by which filters have changed its share of the rows.
    class_shift: Array | float = field(default=1.0, repr=False)
    unfiltered: Unfiltered | None = field(default=None, repr=False)
    _identity: object = field(default_factory=object, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.relations is None or len(self.relations) != len(self.y):
            object.__setattr__(self, "relations", Relations.of(self.table.columns, self.y))

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all the learners that get these rows, classes and weights."""
        return self.table.cache.get((self._identity, key), compute)

    def reweighted(self, weights: Array) -> "Examples":
        """The same rows with other weights, less those of weight 0."""
        checked = read_only(row_weights(weights, len(self.y)))
        return replace(self, weights=checked).without_weightless()

    def take(self, rows: Array, cache: FoldCache | None = None) -> "Examples":
        """The rows with these numbers."""
        y, weights = read_only(self.y.take(rows)), read_only(self.weights.take(rows))
        table, relations = self.table.take(rows, cache), self.relations.take(rows)
        unfiltered = self.unfiltered and self.unfiltered._replace(rows=self.unfiltered.rows[rows])
        return Examples(table, y, weights, self.classes, relations, self.class_shift, unfiltered)

    def with_table(self, table: Table) -> "Examples":
        """The same classes and weights, with other columns."""
        return Examples(table, self.y, self.weights, self.classes, self.relations, self.class_shift)

    def without_copies(self) -> "Examples":
        """One row for each set of copies. The weights keep their proportions and their mean.

        A copy is no new witness, so a learner that judges its own certainty starts from these.
        """
        if (originals := self.relations.originals) is None:
            return self
        _, first, witness = np.unique(originals * len(self.classes) + self.y, True, True)
        weights, order = np.bincount(witness, self.weights), first.argsort()
        return self.take(first[order]).reweighted(weights[order] * (len(first) / len(self.y)))

    def without_weightless(self) -> "Examples":
        """A row of weight 0 must not even offer a cut point."""
        return self if self.weights.all() else self.take(np.flatnonzero(self.weights))


def row_weights(sample_weight: Any, n_rows: int) -> Array:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.array(sample_weight, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise DataError(f"sample_weight has shape {weights.shape}, expected ({n_rows},).")
    wrong = ~(np.isfinite(weights) & (weights >= 0))
    if wrong.any():
        row = int(wrong.argmax())
        raise DataError(f"Row {row} has weight {weights[row]}; a weight must be 0 or more.")
    if n_rows and not weights.any():
        raise DataError("Every row's weight is zero; at least one must be positive.")
    return weights
