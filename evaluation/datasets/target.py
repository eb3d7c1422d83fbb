"""Which columns can serve as the class, or as row weights."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.evaluation.datasets.cells.frames import as_text
from workbench.evaluation.datasets.options import check_column
from workbench.evaluation.datasets.typed_table import (
    GROUPS,
    SIDE_NOTES,
    WEIGHTS,
    Notes,
    TypedTable,
    kind_of,
)
from workbench.filters.common.errors import DataError, at, option, quoted
from workbench.filters.table.arrays import Array
from workbench.filters.table.classes_and_weights import row_weights
from workbench.filters.table.columns import as_numbers
from workbench.filters.table.identifiers import FREE_TEXT, IDENTIFIER_MIN_ROWS, is_identifier

_USUAL_MOST_CLASSES = 30


def usual_target(table: TypedTable, set_aside: Mapping[str, str]) -> str:
    """The column that the file names as its class, or else the last that can be meant."""
    others = (WEIGHTS, GROUPS, SIDE_NOTES)
    names = [name for name in table.frame.columns.tolist() if set_aside.get(name) not in others]
    usable = [name for name in names if name not in set_aside]
    if len(usable) == 1 and set_aside.get(names[-1]) == FREE_TEXT:
        names.append(usable[0])  # A corpus with its labels first.
    return str(table.target) if table.target in names else "".join(names[-1:])


def default_target(table: TypedTable, set_aside: Mapping[str, str]) -> str:
    """`usual_target`, unless that is only the last column and cannot be meant."""
    name = usual_target(table, set_aside)
    if name == table.target or name not in table.frame or len(table.frame) < 2:
        return name
    kind, column = kind_of(table.frame[name].dtype), table.frame[name]
    if (
        kind == "counts"
        or len(column.cat.categories if kind == "nominal" else column.unique()) != 1
    ):
        return name
    labels = table.frame.select_dtypes("category")
    varied = [other for other in labels if labels[other].nunique() > 1]
    problem = f"The last column, {quoted(name)}, has one value, so it cannot be the class. "
    raise DataError(problem + "Choose another with " + option("target", *varied[-1:]) + ".")


def class_column(column: pd.Series, notes: Notes) -> pd.Series:
    """A column of numbers or strings as labels, if it can hold classes."""
    if kind_of(column.dtype) == "counts":
        raise DataError(
            "Sparse counts cannot be the class. Choose it with " + option("target") + "."
        )
    kind, name, values = kind_of(column.dtype), quoted(column.name), column.dropna()
    n_distinct = values.nunique()
    advice = "A classifier needs classes: choose another column with " + option("target") + ", "
    advice += "cut this one into ranges (pandas.qcut does that), " * (kind == "numeric")
    advice += (
        "or give " + option("types", {column.name: "nominal"}) + " if its values are the classes."
    )
    if kind == "date":
        raise DataError(f"The class column {name} holds dates. " + advice)
    if kind in ("string", "text") and is_identifier(n_distinct, len(values)):
        raise DataError(f"The class column {name} holds text that hardly repeats. " + advice)
    if kind == "numeric":
        hardly_repeats = n_distinct >= IDENTIFIER_MIN_ROWS and n_distinct > len(values) / 3
        if hardly_repeats or (values != values.round()).any():
            raise DataError(
                f"The class column {name} is continuous ({n_distinct:,} different numbers). "
                + advice
            )
        if n_distinct > _USUAL_MOST_CLASSES:
            notes.changed(
                f"Each of the {n_distinct:,} numbers in {name} is a class of its own. If they are "
                "measurements, choose another column with " + option("target") + "."
            )
    return pd.Series(as_text(column, "nominal"), index=column.index, name=column.name)


def weight_column(weights: str | ArrayLike, frame: pd.DataFrame) -> Array:
    """From a column's name, or from one number for each row."""
    if isinstance(weights, str):
        check_column(weights, frame.columns)
        weights = as_numbers(frame[weights].set_axis(range(1, len(frame) + 1)))
    try:
        numbers = np.array(weights, dtype=float)
    except (TypeError, ValueError):
        raise DataError("weights must be a column's name, or one number for each row.") from None
    if numbers.shape != (len(frame),):
        raise DataError(f"There are {numbers.size:,} weights for {len(frame):,} rows.")
    for row in np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0))).tolist():
        raise DataError(
            at(row=row + 1) + f" has weight {numbers[row]}; a weight must be 0 or more."
        )
    return row_weights(numbers, len(frame))
