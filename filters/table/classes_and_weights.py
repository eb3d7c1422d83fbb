"""Checking and numbering what comes beside the table: classes, weights, groups and time."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from workbench.filters.common.errors import DataError, counted, quoted, warn
from workbench.filters.table.arrays import Array, read_only
from workbench.filters.table.columns import column_kind, label_text, measured
from workbench.filters.table.relations import Relations
from workbench.filters.table.table import Attribute, Examples, Table, row_weights

CONTINUOUS_ADVICE = (
    "A classifier needs classes: choose another column, or cut this one into ranges first "
    "(pandas.qcut does that)."
)


def class_numbers(y: Any) -> tuple[Array, Array]:
    """Each row's class number (-1 if none) and the classes: as declared, or else sorted."""
    if y is None:
        raise DataError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        declared = y.array if isinstance(y, pd.Series | pd.Index) else y
        return declared.codes.astype(np.intp), np.asarray(declared.categories)
    if not isinstance(y, pd.Series):
        y = column_or_1d(y, warn=True)
    codes, values = pd.factorize(y, sort=True)
    classes = np.asarray(values)
    if classes.dtype == object:
        classes = pd.Series(classes, dtype=object).infer_objects().to_numpy()
        if pd.api.types.infer_dtype(classes).startswith("mixed"):
            raise DataError("The class column mixes numbers and text. Convert it to one of them.")
    if classes.dtype.kind == "f":
        if np.isinf(classes).any():
            raise DataError("Input y contains infinity, which is no class.")
        if (classes != np.round(classes)).any():
            raise DataError(f"Unknown label type: the target is continuous. {CONTINUOUS_ADVICE}")
    return codes, classes


def training_examples(
    table: Table, y: Array, classes: Array, sample_weight: Any, groups: Any = None, time: Any = None
) -> Examples:
    """The rows that have a class and some weight."""
    if len(y) != table.n_rows:
        raise DataError(
            f"X has {counted(table.n_rows, 'row')} but y has {len(y):,}: "
            "inconsistent numbers of samples."
        )
    weights = row_weights(sample_weight, table.n_rows)
    if unlabelled := int(np.count_nonzero(y < 0)):
        weights[y < 0] = 0
        if not weights.any():
            raise DataError("No row has a class: input y contains NaN and nothing else.")
        warn(f"Left out {counted(unlabelled, 'row')} without a class.")
    labels = tuple(map(label_text, classes.tolist()))
    examples = Examples(table, read_only(y), read_only(weights), labels).without_weightless()
    kept = weights > 0
    relations = Relations.of(
        examples.table.columns,
        examples.y,
        None if groups is None else pd.factorize(_role("group", groups, weights).iloc[kept])[0],
        None if time is None else time_numbers(_role("time", time, weights).iloc[kept]),
    )
    return replace(examples, relations=relations)


def _role(name: str, given: Any, weights: Array) -> pd.Series:
    if np.ndim(given) != 1 or len(given) != len(weights):
        raise DataError(
            f"Expected a {name} for each of the {len(weights):,} rows, not {quoted(given)}. "
            f"To name a column, use a data set's with_{'groups' if name == 'group' else name}."
        )
    column = pd.Series(given)
    if len(lacking := np.flatnonzero(column.isna() & (weights > 0))):
        raise DataError(
            f"There is no {name} for {counted(len(lacking), 'row')}, the first of which is row "
            f"{lacking[0]}. Fill in or leave out those rows."
        )
    return column


def time_numbers(column: pd.Series) -> Array:
    """Numbers as they are, dates as days since 1970, and ordered labels as their ranks."""
    if getattr(column.dtype, "ordered", False):
        return column.cat.codes.to_numpy(float)
    if (kind := column_kind(column)) not in ("numeric", "date"):
        raise DataError(f"The time must be numbers or dates, but it has {quoted(column.iloc[0])}.")
    return measured(column, Attribute("time", "date" if kind == "date" else "numeric"))
