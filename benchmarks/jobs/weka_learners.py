"""Trees, rules and kNN beside Weka's: how often they agree, and how long they take."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.peers.weka_learner import COUNTERPARTS, every_third, is_familiar, weka_learner
from benchmarks.timing import SETS, Tables, cpu_seconds, dataset, path_of, with_geometric_mean
from workbench.filters.common import clock
from workbench.filters.table.arrays import Array

# Weka's IBk takes minutes over the larger sets.
MOST_ROWS = 4_000
# Both programs get the same line. Bare names come first, and then other options for each.
COMMAND_LINES = (
    *("trees.J48", "trees.DecisionStump", "rules.JRip", "rules.PART", "meta.AdaBoostM1"),
    *("trees.J48 -C 0.1 -M 5", "rules.JRip -F 4 -N 3 -O 1", "rules.PART -C 0.1 -M 5"),
    "meta.AdaBoostM1 -I 5 -W weka.classifiers.trees.J48 -- -M 10",
)


def fit_and_predict(name: str, data: wb.Dataset, train: Array, test: Array) -> Callable[[], Array]:
    """The job to time. The rows are divided before it, as they are for Weka."""
    X, y, later = data.X[train], data.y[train], data.X[test]
    return lambda: wb.make(name).fit(X, y).predict(later)


def class_numbers(labels: Array, data: wb.Dataset) -> Array:
    return data.y.cat.categories.get_indexer(labels)


def agreement(folder: Path) -> Tables:
    counts = []
    with weka_learner() as weka:
        for path in sorted(folder.glob("*.arff.gz")):
            if len((data := wb.load(path)).y) > MOST_ROWS:
                continue
            train, test = every_third(data)
            for rows, mask in {"all": test, "familiar": test & is_familiar(data, train)}.items():
                for name, theirs in COUNTERPARTS.items() if mask.any() else ():
                    expected = weka(theirs, path, train, mask).probabilities.argmax(axis=1)
                    ours = class_numbers(fit_and_predict(name, data, train, mask)(), data)
                    n_different = np.sum(ours != expected)
                    counts.append((rows, name, data.name, mask.sum(), n_different))
    table = pd.DataFrame(counts, columns=["test rows", "learner", "set", "rows", "different"])
    table = table.assign(sets=1, identical=table["different"] == 0)
    table["at least 99%"] = table["different"] <= table["rows"] / 100
    totals = table.drop(columns="set").groupby(["test rows", "learner"]).sum()
    yield "Agreement with Weka", totals.assign(agree=1 - totals["different"] / totals["rows"])
    yield "Sets below 99%", table.loc[~table["at least 99%"], "test rows":"different"]


def _with_seeds() -> Iterator[tuple[str, str]]:
    """JRip's mean error moves by about 0.01 with its seed, in both programs."""
    for line in COMMAND_LINES:
        seeds = [f" -S {seed}" for seed in range(1, 6)] if "JRip" in line else [""]
        yield from ((line, line + seed) for seed in seeds)


def errors(folder: Path) -> Tables:
    found = []
    with weka_learner() as weka:
        for path in sorted(folder.glob("*.arff.gz")):
            if len((data := wb.load(path)).y) > MOST_ROWS:
                continue
            train, test = every_third(data)
            y = data.y.cat.codes.to_numpy()[test]
            for name, line in _with_seeds():
                job = fit_and_predict(f"weka.classifiers.{line}", data, train, test)
                answer, start = weka(line, path, train, test), clock.cpu_seconds()
                labels, seconds = job(), clock.cpu_seconds() - start
                ours, theirs = class_numbers(labels, data), answer.probabilities.argmax(axis=1)
                shares = np.mean([ours != y, theirs != y, ours == theirs], axis=1)
                found.append((name, *shares, seconds, answer.seconds))
    names = ["error", "Weka's error", "same prediction", "seconds", "Weka's seconds"]
    table = pd.DataFrame(found, columns=["line", *names])
    yield "Means over the sets, from one command line", table.groupby("line", sort=False).mean()


def speed(folder: Path) -> Tables:
    ratios: dict[str, dict[str, float]] = {name: {} for name in SETS}
    with weka_learner() as weka:
        for learner in ("C4.5", "kNN"):
            ask = partial(weka, COUNTERPARTS[learner])
            for _ in range(10):
                ask(path_of(folder, "segment"), *every_third(dataset(folder, "segment")))
            for name in SETS:
                data = dataset(folder, name)
                times: list[float] = []
                while len(times) < 20 and sum(times) < 1:
                    times.append(ask(path_of(folder, name), *every_third(data)).seconds)
                job = fit_and_predict(learner, data, *every_third(data))
                job()  # C4.5's loops are loaded, as Weka's are.
                ours = cpu_seconds(job)
                ratios[name] |= {"rows": len(data.y), learner: min(times) / ours}
    yield "Fit on two thirds and predict the rest, x Weka's speed", with_geometric_mean(ratios)
    middling = {name: each for name, each in ratios.items() if 300 <= each["rows"] <= 10_000}
    yield "The same, on 300 to 10,000 rows", with_geometric_mean(middling).tail(1)


def run(folder: Path) -> Tables:
    yield from speed(folder)
    yield from agreement(folder)
    yield from errors(folder)
