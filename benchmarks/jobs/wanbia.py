"""WANBIA's fit on tables of more than 3,000 rows. Both versions start from integer codes."""

from functools import partial
from pathlib import Path

import pandas as pd

import workbench as wb
from benchmarks.peers import plain_wanbia
from benchmarks.peers.arrays import as_array, discretized, encoded, fit_encoded
from benchmarks.timing import Tables, cpu_seconds, dataset, with_geometric_mean

SETS = (
    *("splice-c4.5", "kr-vs-kp", "spambase", "optdigits", "satellite"),
    *("pendigits", "nursery", "magic", "letter-recog", "adult"),
)


def keep_loss(losses: list[float], *arguments: object) -> None:
    losses.append(plain_wanbia.fit(*arguments))  # type: ignore[arg-type]


def run(folder: Path) -> Tables:
    speed: dict[str, dict[str, float]] = {name: {} for name in SETS}
    excess: dict[str, dict[str, str]] = {name: {} for name in SETS}
    for name in SETS:
        data = dataset(folder, name)
        X, y = discretized(data), data.y
        sizes = [len(dtype.categories) for dtype in X.dtypes]
        arrays = as_array(X), sizes, y.cat.codes.to_numpy(), len(y.cat.categories)
        for objective in ("cll", "mse"):
            ours, losses = wb.make("WANBIA", objective=objective), list[float]()
            plain = cpu_seconds(partial(keep_loss, losses, *arrays, objective))
            speed[name][objective] = plain / cpu_seconds(partial(fit_encoded, ours, encoded(X, y)))
            excess[name][objective] = f"{ours.loss_ / losses[0] - 1:+.0e}"
    yield "WANBIA's fit, x the plain version", with_geometric_mean(speed)
    yield "Our loss over the plain version's, less 1", pd.DataFrame(excess).T
