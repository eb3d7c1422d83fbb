"""Measuring CPU time, and the data sets that it is measured on."""

import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

import workbench as wb

Tables: TypeAlias = Iterator[tuple[str, pd.DataFrame]]

SETS = (
    *("iris", "house-votes-84", "vehicle", "german", "segment"),
    *("kr-vs-kp", "spambase", "pendigits", "letter-recog", "adult"),
)
LEAST_SECONDS = 1.0


def path_of(folder: Path, name: str) -> Path:
    return folder / f"{name}.arff.gz"


@cache
def dataset(folder: Path, name: str) -> wb.Dataset:
    return wb.load(path_of(folder, name))


def cpu_seconds(job: Callable[[], object], least_runs: int = 2) -> float:
    """The fastest of several runs. One that takes over two seconds is not repeated."""
    times: list[float] = []
    while sum(times) < LEAST_SECONDS or (len(times) < least_runs and sum(times) < 2):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def with_geometric_mean(rows: dict[str, dict[str, float]]) -> pd.DataFrame:
    table = pd.DataFrame.from_dict(rows, orient="index")
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    return table
