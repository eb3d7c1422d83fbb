"""What a model remembers of its training table, so that it can read later ones alike."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.filters.common.errors import DataError, counted, listing, quoted, warn
from workbench.filters.table import columns as convert
from workbench.filters.table import sparse_columns
from workbench.filters.table.bare_columns import arrays_of, columns_of, listed
from workbench.filters.table.documents import Documents
from workbench.filters.table.dtypes import (
    COUNTS,
    MOST_DENSE_CELLS,
    CountsArray,
    CountsDtype,
    TextArray,
    TextDtype,
    numbered,
)
from workbench.filters.table.file_style import FileStyle
from workbench.filters.table.identifiers import FREE_TEXT, is_identifier, why_not_labels
from workbench.filters.table.table import Attribute, Table

Unseen: TypeAlias = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Schema:
    """`input_names` are all the columns given, even inside counts; `attributes` those in use."""

    attributes: tuple[Attribute, ...]
    input_names: tuple[str, ...]
    by_name: bool

    @classmethod
    def of(cls, table: Table) -> "Schema":
        spread = (
            each.labels if each.kind == "counts" else [each.name] for each in table.attributes
        )
        return cls(table.attributes, tuple(name for names in spread for name in names), True)

    @classmethod
    def learn(cls, X: Any, keep_sparse: bool = False) -> tuple["Schema", Table]:
        """A sparse matrix becomes ordinary columns, unless it is to be kept or is too large."""
        is_large = sparse.issparse(X) and math.prod(X.shape) > MOST_DENSE_CELLS
        is_texts = isinstance(X, pd.Series | TextArray) and isinstance(X.dtype, TextDtype)
        if is_texts or (keep_sparse and _is_list_of_texts(X)):
            frame, by_name = _texts_as_frame(X)
        else:
            frame, by_name = as_frame(X, keep_sparse or is_large)
        if 0 in frame.shape:
            empty = "sample(s)" if frame.shape[1] else "feature(s)"
            raise DataError(
                f"The table has 0 {empty} (shape={frame.shape}) while a minimum of 1 is required."
            )
        input_names, given = column_names(frame), columns_of(frame)
        names = input_names
        if any(isinstance(each, pd.Series) and sparse_columns.is_sparse(each) for each in given):
            input_names = _distinct(sparse_columns.spread_names(frame))
            frame = sparse_columns.with_sparse_gathered(frame, keep_sparse)
            names, given = column_names(frame), columns_of(frame)
        attributes, columns, aside, texts = [], [], [], {}
        column: Any
        values: Any
        for name, column in zip(names, given, strict=True):
            if isinstance(column, pd.Categorical):
                values, labels = convert.labelled(column)
                attribute = Attribute(name, "nominal", labels)
            elif isinstance(column.dtype, TextDtype):
                attribute, values = Attribute(name, "text"), Documents(np.asarray(column.array))
            elif sparse_columns.is_counts(column):
                attribute, values = Attribute(name, "counts", column.array.names), column.array
            elif (kind := convert.column_kind(column)) in ("numeric", "date"):
                attribute = Attribute(name, "date" if kind == "date" else "numeric")
                values = convert.measured(column, attribute)
            else:
                values, labels = convert.labelled(column)
                reason = why_not_labels(name, values, labels) if kind == "text" else None
                is_id = reason and is_identifier(len(labels), int((values >= 0).sum()))
                if is_id or reason == FREE_TEXT:
                    aside.append(name)
                    if reason == FREE_TEXT:
                        texts[name] = column
                    continue
                attribute = Attribute(name, "nominal", labels)
            attributes.append(attribute)
            columns.append(values)
        if not attributes:
            attributes = [Attribute(name, "text") for name in texts]
            columns = [Documents.of(column) for column in texts.values()]
            aside = [name for name in aside if name not in texts]
        if aside:
            example = next((name for name in texts if name in aside), aside[0])
            message = (
                f"Set aside {listing(aside)}: text that hardly repeats is free text or an ID. "
                "To use such a column, convert it to numbers or to a categorical; to use its "
                f"words, mark it with X.astype({{{example!r}: wb.TextDtype()}})."
            )
            if not attributes:
                raise DataError(f"No column is left to learn from. {message}")
            warn(message)
        schema = cls(tuple(attributes), tuple(input_names), by_name)
        return schema, Table(attributes, columns, len(frame))

    def encode(self, X: Any, owner: str) -> tuple[Table, Unseen]:
        """Read new rows: columns by name (or by place, if either side has no names)."""
        kinds = [attribute.kind for attribute in self.attributes]
        if kinds == ["text"] and (isinstance(X, str) or _is_list_of_texts(X)):
            texts = Documents.of([X] if isinstance(X, str) else X)
            return Table(self.attributes, [texts], len(texts)), {}
        frame, by_name = as_frame(X, "counts" in kinds)
        by_name = by_name and self.by_name
        if (table := self._as_trained(frame, by_name)) is not None:
            return table, {}
        given = self._named(frame) if by_name else self._placed(frame, owner)
        found = self._matched(given)
        columns, unseen = [], {}
        for attribute in self.attributes:
            column = found[attribute.name]
            if attribute.kind == "counts":
                columns.append(column)
            elif attribute.kind == "text":
                columns.append(Documents.of(column))
            elif attribute.is_nominal:
                codes, unknown = convert.match_labels(column, attribute.labels)
                columns.append(codes)
                if unknown:
                    unseen[attribute.name] = unknown
            else:
                columns.append(convert.measured(column, attribute))
        originals = {name: np.asarray(found[name], dtype=object) for name in unseen}
        return Table(self.attributes, columns, len(frame), unseen=originals), unseen

    def _as_trained(self, frame: pd.DataFrame, by_name: bool) -> Table | None:
        """The usual case, in which no column has to be converted, and nothing can be wrong."""
        names = [*map(str, listed(frame.columns))] if by_name else self.input_names
        given = dict(zip(names, arrays := arrays_of(frame), strict=False))
        if not len(names) == len(given) == len(arrays):
            return None
        columns = [convert.ready(given.get(each.name), each) for each in self.attributes]
        is_ready = all(column is not None for column in columns)
        return Table(self.attributes, columns, len(frame)) if is_ready else None

    def _named(self, frame: pd.DataFrame) -> dict[str, pd.Series]:
        """The columns that may be needed, by name. Others may share a name."""
        wanted = {attribute.name for attribute in self.attributes}
        wanted.update(*(each.labels for each in self.attributes if each.kind == "counts"))
        used = [str(name) in wanted for name in frame.columns.tolist()]
        if not all(used):
            frame = frame.loc[
                :, np.logical_or(used, [isinstance(dtype, CountsDtype) for dtype in frame.dtypes])
            ]
        return dict(zip(column_names(frame), (column for _, column in frame.items()), strict=True))

    def _placed(self, frame: pd.DataFrame, owner: str) -> dict[str, pd.Series]:
        width = len(sparse_columns.spread_names(frame))
        if width != len(self.input_names):
            raise DataError(
                f"X has {width} features, but {owner} is expecting "
                f"{len(self.input_names)} features as input."
            )
        return sparse_columns.renamed(frame, self.input_names)

    def _matched(self, given: dict[str, pd.Series]) -> dict[str, Any]:
        """Each attribute's column. Counts and ordinary columns can stand for each other."""
        found: dict[str, Any] = dict(given)
        for attribute in self.attributes:
            if attribute.kind == "counts":
                found[attribute.name] = sparse_columns.matched_counts(given, attribute)
        if lacking := {each.name for each in self.attributes if each.name not in found}:
            found |= sparse_columns.columns_inside(given, lacking)
        if absent := [each.name for each in self.attributes if found.get(each.name) is None]:
            raise DataError(
                f"The table lacks {counted(len(absent), 'column')} that the training data "
                f"had: {listing(absent)}."
            )
        return found


def describe_unseen(unseen: Unseen) -> str:
    return "; ".join(
        f"{quoted(name)} has {listing(labels, most=5)} ({counted(sum(labels.values()), 'row')})"
        for name, labels in unseen.items()
    )


def column_names(frame: pd.DataFrame) -> list[str]:
    return _distinct([str(name) for name in frame.columns.tolist()])


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        repeated = [name for name, times in Counter(names).items() if times > 1]
        raise DataError(f"More than one column is named {listing(repeated)}.")
    return names


def is_dataset(X: object) -> bool:
    return not isinstance(X, pd.DataFrame) and hasattr(X, "X") and hasattr(X, "y")


def file_style_of(X: object) -> FileStyle:
    """How the file behind a data set, or behind a table taken from one, was written."""
    table = X.X if is_dataset(X) else X  # type: ignore[attr-defined]
    if isinstance(table, pd.Series):
        return FileStyle.in_attrs(table)
    return FileStyle.of(table) if isinstance(table, pd.DataFrame) else FileStyle()


def as_one_row(row: Any) -> Any:
    """A Series, a dict or a list as a table."""
    if isinstance(row, pd.Series):
        return row.to_frame().T.infer_objects()
    if isinstance(row, str):
        return [[row]]
    if sparse.issparse(row):
        return row.reshape(1, -1) if row.ndim == 1 else row
    if isinstance(row, dict):
        return pd.DataFrame([row])
    return [list(row)] if np.ndim(row) == 1 else row


def _is_list_of_texts(X: Any) -> bool:
    if not isinstance(X, list | tuple | pd.Series | TextArray) and getattr(X, "ndim", 0) != 1:
        return False
    if sparse.issparse(X):
        return False
    return all(isinstance(x, str) or (pd.api.types.is_scalar(x) and pd.isna(x)) for x in X)


def _texts_as_frame(X: Any) -> tuple[pd.DataFrame, bool]:
    """Documents on their own, as scikit-learn's vectorizers take them."""
    name = getattr(X, "name", None)
    return pd.DataFrame({name or "text": TextArray.of(X)}), bool(name)


def as_frame(X: Any, keep_sparse: bool = False) -> tuple[pd.DataFrame, bool]:
    """Any table as a DataFrame, and whether its columns came with names."""
    if isinstance(X, pd.DataFrame):
        return X, not isinstance(X.columns, pd.RangeIndex)
    if is_dataset(X):
        raise DataError("Expected a table, but this is a data set. Give its .X instead.")
    if sparse.issparse(X) and X.ndim == 2 and keep_sparse and X.shape[1]:
        return pd.DataFrame({COUNTS: CountsArray(X)}), False
    if sparse.issparse(X):
        X = X.toarray()
    elif hasattr(X, "columns") and hasattr(X, "to_pandas"):
        return X.to_pandas(), True
    # A list of rows may mix numbers and words, which NumPy would turn all into words.
    array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if array.ndim != 2:
        texts = " Documents go in a column of dtype wb.TextDtype()." * _is_list_of_texts(X)
        raise DataError(
            f"Expected a table of rows and columns, got {counted(array.ndim, 'dimension')}. "
            f"Reshape your data: one row is X.iloc[[0]] or x.reshape(1, -1).{texts}"
        )
    names = list(numbered(array.shape[1]))
    return pd.DataFrame(array, columns=names, copy=False).infer_objects(), False
