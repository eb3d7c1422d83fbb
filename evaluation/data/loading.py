"""wb.load."""

from pathlib import Path
from typing import Any

import pandas as pd

from evaluation.data.arff.reader import read_arff
from evaluation.data.builtin.catalog import BUILT_IN
from evaluation.data.dataset import Dataset
from evaluation.data.options import Options
from evaluation.data.reading import Notes, Reading
from evaluation.data.text.decoding import Text
from evaluation.data.text.files import dataset_name, opened
from filters.errors import DataError, did_you_mean


def load(
    source: Any, *, target: str | None = None, name: str | None = None, weights: Any = None
) -> Dataset:
    if isinstance(source, Dataset):
        if target is None and name is None and weights is None:
            return source
        return Dataset(source.reading(), target=target, name=name or source.name, weights=weights)
    if isinstance(source, pd.DataFrame):
        return Dataset(source, target=target, name=name or "data", weights=weights)
    if source in BUILT_IN:
        table = Reading(BUILT_IN[source].make())
        return Dataset(table, target=target, name=name or source, weights=weights)
    path, options, notes = Path(source), Options(), Notes()
    if not path.exists():
        raise DataError(f"There is no file or data set {source}. {did_you_mean(source, BUILT_IN)}")
    with opened(path, options.limits) as file:
        (table,) = read_arff(iter(Text(file, options, notes)), options, notes)
    return Dataset(table, target=target, name=name or dataset_name(path), weights=weights)
