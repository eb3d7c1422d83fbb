"""From a DataFrame of any dtypes to the kinds of column, and from one kind to another."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from workbench.evaluation.datasets.cells.column import Cells
from workbench.evaluation.datasets.cells.dates import clock_seconds
from workbench.evaluation.datasets.cells.numbers import is_number
from workbench.evaluation.datasets.cells.types import (
    EXACT_INTEGERS,
    FEW_NUMBERS,
    ColumnReader,
    are_many,
)
from workbench.evaluation.datasets.options import Kind, Options, check_column
from workbench.evaluation.datasets.typed_table import (
    AS_STRING,
    Notes,
    TypedTable,
    frame_of,
    kind_of,
    strings,
)
from workbench.filters.common.errors import DataError, counted, listing, option, quoted, warn
from workbench.filters.table import columns as convert
from workbench.filters.table.dtypes import COUNTS, CountsArray, CountsDtype, TextArray, TextDtype
from workbench.filters.table.file_style import FileStyle
from workbench.filters.table.identifiers import why_not_a_measure, why_not_labels
from workbench.filters.table.schema import column_names
from workbench.filters.table.table import nominal

# A larger table of sparse numbers keeps them in one column of counts.
MOST_SPREAD_CELLS = 1 << 24


def read_frame(
    frame: pd.DataFrame, options: Options, notes: Notes, undeclared: Collection[str] = ()
) -> TypedTable:
    """The `undeclared` columns are categorical only to save room, and count as strings."""
    options.limits.check("columns", frame.shape[1], "The table")
    if frame.size > MOST_SPREAD_CELLS:
        frame = _with_sparse_columns_joined(frame)
    columns, set_aside = {}, {}
    for name, (_, column) in zip(column_names(frame), frame.items(), strict=True):
        if isinstance(column.dtype, pd.SparseDtype):
            column = column.sparse.to_dense()
        kind, reason = "text" if name in undeclared else convert.column_kind(column), None
        if isinstance(column.dtype, TextDtype | CountsDtype):
            columns[name] = column.array.copy()
        elif kind == "numeric" and not _loses_digits(name, column, options):
            columns[name] = np.array(convert.as_numbers(column))
            reason = why_not_a_measure(name, columns[name])
        elif kind == "date":
            columns[name] = convert.as_dates(column).to_numpy(copy=True)
        else:
            if kind == "numeric" and name not in options.types:
                notes.guessed(f"Read {quoted(name)} as labels, for its many digits.", "types")
            columns[name], reason = _labels(name, column, kind != "nominal", options, notes)
        if reason:
            set_aside[name] = reason
    return TypedTable(frame_of(columns).set_axis(frame.index), notes, set_aside)


def _labels(
    name: str, column: pd.Series, may_guess: bool, options: Options, notes: Notes
) -> tuple[Any, str | None]:
    codes, labels = convert.labelled(column)
    if may_guess and name not in options.types:
        if (times := clock_seconds(labels)) is not None and are_many(Cells.of_column(column)):
            notes.guessed(f"Read {quoted(name)} as seconds since midnight.", "types")
            return np.append(times, np.nan)[codes], None
        if column.dtype.kind not in "iu" and name not in options.coerce and _are_numbers(labels):
            problem = f"{quoted(name)} holds numbers as text. To use them as numbers, give "
            notes.changed(problem + option("types", {name: "numeric"}) + ".")
    if may_guess and (reason := why_not_labels(name, codes, labels)):
        return strings(codes, labels), reason
    options.limits.check("labels", len(labels), f"Column {quoted(name)}")
    return nominal(codes.copy(), labels), None


def _loses_digits(name: str, column: pd.Series, options: Options) -> bool:
    """Whether these are integers that only labels can tell apart, or spell as they are."""
    kind = options.types.get(name)
    if kind == "numeric" or not (column.dtype.kind in "iu" or infer_dtype(column) == "integer"):
        return False
    values = convert.as_numbers(column)
    if not (abs(values) >= EXACT_INTEGERS).any():
        return False
    is_merged = pd.Series(values).nunique() < column.nunique()
    return bool(kind or is_merged or why_not_a_measure(name, values))


def _with_sparse_columns_joined(frame: pd.DataFrame) -> pd.DataFrame:
    zeros = [isinstance(each, pd.SparseDtype) and each.fill_value == 0 for each in frame.dtypes]
    if len(frame) * sum(zeros[:-1]) <= MOST_SPREAD_CELLS:
        return frame
    is_joined = np.array([*zeros[:-1], False])
    joined, frame = frame.loc[:, is_joined], frame.loc[:, ~is_joined].copy()
    frame.insert(0, COUNTS, CountsArray(joined.sparse.to_coo(), column_names(joined)))
    return frame


def _are_numbers(labels: tuple[str, ...]) -> bool:
    sample = labels[:: len(labels) // 100 + 1]
    numbers = [label for label in sample if is_number(label)]
    are_measures = len(numbers) > FEW_NUMBERS or any("." in label for label in numbers)
    return are_measures and 2 * len(numbers) > len(sample)


def retyped(
    table: TypedTable, kinds: Mapping[str, Kind], options: Options, earlier: FileStyle | None = None
) -> TypedTable:
    """Apply `kinds` and the option missing_values to columns that came with types."""
    for name in options.types:
        check_column(name, table.frame.columns)
    for name in options.coerce:
        if name not in kinds and not earlier:
            check_column(name, table.frame.columns)
            kinds = {**kinds, name: "date" if table.frame[name].dtype.kind == "M" else "numeric"}
    if not kinds and not options.missing_values:
        return table
    columns, set_aside, labelled = {}, dict(table.set_aside), []
    reader = ColumnReader(options, table.notes, kinds, earlier=earlier)
    for name, column in table.frame.items():
        if options.missing_values:
            column = _without_marks(column, reader)
        if name in kinds:
            set_aside.pop(name, None)
            if kinds[name] == "string":
                set_aside[name] = AS_STRING
            if (kind_of(column.dtype), kinds[name]) == ("numeric", "nominal"):
                labelled.append(name)
            if (
                kinds[name] not in ("numeric", "date")
                and column.dtype.kind == "f"
                and (column.abs() > EXACT_INTEGERS).any()
            ):
                warn(f"{quoted(name)} was read as numbers, which keep only the first 15 digits.")
            if kinds[name] != kind_of(column.dtype):
                column = _converted(column, kinds[name], reader)
        columns[name] = column.array if isinstance(column, pd.Series) else column
    frame = frame_of(columns).set_axis(table.frame.index)
    file_style = table.file_style.joined(replace(reader.file_style(), numbers_as_labels=labelled))
    return replace(table, frame=frame, set_aside=set_aside, file_style=file_style)


def _without_marks(column: pd.Series, reader: ColumnReader) -> pd.Series:
    name, kind = str(column.name), kind_of(column.dtype)
    marks = reader.missing_values(name)
    if kind == "nominal":
        return column.cat.set_categories(
            [each for each in column.cat.categories if each not in marks]
        )
    if kind == "numeric":
        return pd.Series(reader.without_marks(name, column.to_numpy()), column.index, name=name)
    return column.mask(column.isin(marks)) if kind in ("string", "text") else column


def as_text(column: pd.Series, kind: Kind) -> Any:
    """As labels if `kind` is nominal, and else as strings."""
    return (nominal if kind == "nominal" else strings)(*convert.labelled(column))


def _converted(column: pd.Series, kind: Kind, reader: ColumnReader) -> Any:
    if "counts" in (kind, kind_of(column.dtype)):
        raise DataError(
            f"Cannot make {quoted(column.name)} {kind}: sparse counts are not converted."
        )
    if kind == "text":
        return TextArray.of(as_text(column, "string"))
    if kind in ("nominal", "string"):
        return as_text(column, kind)
    if column.dtype.kind == "M":
        return (column.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return reader.read([Cells.of_column(column)])[str(column.name)]


def without_infinities(frame: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    floats = frame.select_dtypes(float)
    found = np.isinf(floats.to_numpy()).sum(axis=0)
    counts = dict(zip(floats.columns[found > 0], found[found > 0].tolist(), strict=True))
    if not counts:
        return frame
    total = counted(sum(counts.values()), "infinite value")
    notes.changed(f"Read {total} in {listing(counts)} as missing.")
    frame = frame.copy(deep=False)
    for name in counts:
        frame[name] = convert.finite(frame[name].to_numpy())
    return frame
