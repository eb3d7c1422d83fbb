"""What results say of a data set without holding its rows: its size, its time and a checksum."""

import hashlib
import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.evaluation.datasets.dataset import Dataset
from workbench.evaluation.datasets.typed_table import kind_of
from workbench.evaluation.records import DataFacts
from workbench.filters.table.arrays import Array
from workbench.filters.table.bare_columns import arrays_of

MOST_DATES = 3


def facts_of(data: Dataset, time_name: str = "") -> DataFacts:
    """`time_name` is the column that was the time in training, if these are test rows."""
    X = data.X
    time = X.get(time_name) if data.time is None else data.time
    columns = [(each, kind_of(each.dtype)) for each in arrays_of(X)]
    widths = [(len(each.names) if kind == "counts" else 1, kind) for each, kind in columns]
    n_attributes = sum(width for width, _ in widths)
    n_missing = sum(int(np.count_nonzero(pd.isna(each))) for each, _ in columns)
    dates = [X.iloc[:, j] for j, (_, kind) in enumerate(columns) if kind == "date"][:MOST_DATES]
    return DataFacts(
        rows=len(X),
        attributes=n_attributes,
        numeric=sum(width for width, kind in widths if kind in ("numeric", "date", "counts")),
        missing=n_missing / (len(X) * n_attributes),
        checksum=checksum(data),
        spans={
            each.name: [value_text(each.min()), value_text(each.max())]
            for each in (dates if time is None else [time])
            if each.count()
        },
    )


def value_text(value: object) -> str:
    """A cell as people write it: no point after a whole number, and no midnight after a date."""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def checksum(data: Dataset) -> str:
    """Of the attributes, classes, weights, groups and time, whatever file they were read from."""
    digest = hashlib.sha256()
    columns = [*(each for _, each in data.X.items()), data.y, data.groups, data.time]
    contents = (part for each in columns if each is not None for part in _contents(each))
    for part in (*contents, data.weights):
        if isinstance(part, np.ndarray):
            # NaN has many bit patterns, and no cell is infinite.
            digest.update(np.fmin(part, np.inf).astype("<f8", copy=False).tobytes())
        else:
            digest.update(json.dumps(part, default=str).encode())
    return digest.hexdigest()[:16]


def _contents(column: pd.Series) -> Iterator[Array | object]:
    yield column.name
    kind = kind_of(column.dtype)
    if kind in ("text", "counts"):
        yield from column.array.contents()
    elif kind == "date":
        yield (column - pd.Timestamp(0).as_unit("s")).dt.total_seconds().to_numpy()
    elif kind == "numeric":
        yield column.to_numpy()
    else:
        labels = column.array if kind == "nominal" else pd.Categorical(column)
        yield from (labels.categories.tolist(), labels.codes)
