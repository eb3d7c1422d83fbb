"""From a DataFrame of any dtypes to the four kinds of column, and from one kind to another."""

import re
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.options import Kind, Options
from evaluation.data.reading import Notes, Reading, frame_of, nominal, strings
from filters.data import columns as convert
from filters.data.arrays import Array
from filters.data.schema import column_names
from filters.errors import counted, listing, quoted

_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|key|no|nr|index|row|rownames)\W*$|^id[\W_]|^unnamed: \d+$)"
    r"|[a-z](?:Id|ID)$"
)
_FEWEST_NAMED_IDS = 5


def read_frame(frame: pd.DataFrame, options: Options, notes: Notes) -> Reading:
    options.limits.check("columns", frame.shape[1], "The table")
    columns, set_aside = {}, {}
    for name, (_, column) in zip(column_names(frame), frame.items(), strict=True):
        if isinstance(column.dtype, pd.SparseDtype):
            column = column.sparse.to_dense()
        kind = convert.column_kind(column)
        if kind == "numeric":
            values = np.array(convert.as_numbers(column))
            columns[name], reason = values, why_not_a_measure(name, values)
        elif kind == "date":
            columns[name], reason = convert.as_dates(column).to_numpy(copy=True), None
        else:
            codes, labels = convert.labelled(column)
            reason = why_not_labels(name, codes, labels) if kind == "text" else None
            columns[name] = strings(codes, labels) if reason else nominal(codes.copy(), labels)
        if reason:
            set_aside[name] = reason
    return Reading(frame_of(columns).set_axis(frame.index), notes, set_aside)


def why_not_a_measure(name: str, values: Array) -> str | None:
    """The reason to set a column of numbers aside, if there is one."""
    is_named = bool(_ID_NAME.search(name))
    if len(values) < (_FEWEST_NAMED_IDS if is_named else convert.IDENTIFIER_MIN_ROWS):
        return None
    if not is_named and values.max() != values.min() + len(values) - 1:
        return None
    present = values[np.isfinite(values)]
    if len(present) < _FEWEST_NAMED_IDS or (present != np.round(present)).any():
        return None
    n_distinct = len(pd.unique(present))
    if n_distinct == len(values) == present.max() - present.min() + 1:
        return "row numbers"
    is_id = n_distinct == len(present) or convert.is_identifier(n_distinct, len(present))
    return "an ID" if is_named and is_id else None


def why_not_labels(name: str, codes: Array, labels: Any) -> str | None:
    """The reason to set a column of text aside, if there is one."""
    n_present = int((codes >= 0).sum())
    if len(labels) <= n_present / 2:
        return None
    blanks = np.mean([label.count(" ") for label in labels[:1000]])
    if convert.is_identifier(len(labels), n_present):
        return "free text" if blanks >= 2 else "an ID"
    if blanks >= 4 and n_present >= convert.IDENTIFIER_MIN_ROWS:
        return "free text"
    is_named_id = _ID_NAME.search(name) and len(labels) == n_present >= _FEWEST_NAMED_IDS
    return "an ID" if is_named_id else None


def converted(column: pd.Series, kind: Kind) -> Any:
    if kind == "numeric":
        if column.dtype.kind == "M":
            return (column.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
        return convert.finite(convert.as_numbers(column))
    if kind == "date":
        return convert.as_dates(column).to_numpy()
    return (nominal if kind == "nominal" else strings)(*convert.labelled(column))


def note_infinities(counts: dict[str, int], notes: Notes) -> None:
    if counts:
        where = listing(counts) if len(counts) > 1 else quoted(*counts)
        notes.changed(
            f"Read {counted(sum(counts.values()), 'infinite value')} in {where} as missing."
        )
