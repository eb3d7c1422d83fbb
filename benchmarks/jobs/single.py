"""One learner's fit and prediction on all the rows of a discretized table; and MDL alone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from skbn import AnDE, MDLPDiscretizer, MixedNB
from sklearn.naive_bayes import CategoricalNB

import workbench as wb
from benchmarks.peers.arrays import as_array, discretized
from benchmarks.peers.weka import weka_timer
from benchmarks.timing import SETS, Tables, cpu_seconds, dataset, path_of, with_geometric_mean
from filters.data.schema import Schema
from filters.data.table import Examples
from filters.data.target import class_numbers, training_examples

JOBS = ("NB", "A1DE", "TAN", "MDL")


def python_peers(job: str, n_columns: int) -> list[Any]:
    columns = list(range(n_columns))
    return {
        "NB": [CategoricalNB(), MixedNB(categorical_features=columns)],
        "A1DE": [AnDE(categorical_features=columns)],
        "MDL": [MDLPDiscretizer()],
    }.get(job, [])


def fit_and_apply(estimator: Any, X: Any, y: Any) -> None:
    apply: Callable[[Any], Any] = getattr(estimator, "transform", None) or estimator.predict_proba
    estimator.fit(X, y)
    apply(X)


def on_encoded_rows(estimator: Any, examples: Examples) -> None:
    """As in an experiment's fold. Each table is new, so that nothing is remembered."""
    table = examples.table
    train, test = (table.with_columns(table.attributes, table.columns) for _ in range(2))
    estimator.fit_examples(examples.with_table(train))
    (getattr(estimator, "apply", None) or estimator.table_proba)(test)


def run(folder: Path) -> Tables:
    from_frame: dict[str, dict[str, float]] = {name: {} for name in SETS}
    encoded: dict[str, dict[str, float]] = {name: {} for name in SETS}
    with weka_timer(JOBS, path_of(folder, "german")) as weka:
        for name in SETS:
            data = dataset(folder, name)
            nominal, numeric, y = discretized(data), data.X.select_dtypes("number"), data.y
            for job in JOBS if numeric.shape[1] else JOBS[:-1]:
                X, ours = (
                    (numeric, wb.MDLDiscretizer()) if job == "MDL" else (nominal, wb.make(job))
                )
                arrays = as_array(X), np.asarray(y.cat.codes)
                peers = python_peers(job, X.shape[1])
                times = [cpu_seconds(partial(fit_and_apply, each, *arrays)) for each in peers]
                fastest = min([weka(job, path_of(folder, name)), *times])
                examples = training_examples(Schema.learn(X)[1], *class_numbers(y), None)
                from_frame[name][job] = fastest / cpu_seconds(partial(fit_and_apply, ours, X, y))
                encoded[name][job] = fastest / cpu_seconds(partial(on_encoded_rows, ours, examples))
    yield "From a DataFrame, x the fastest peer", with_geometric_mean(from_frame)
    yield "On encoded rows, x the fastest peer", with_geometric_mean(encoded)
