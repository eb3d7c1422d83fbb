"""Reading ARFF. Each set is first written out plainly, since SciPy refuses some of the files."""

import tempfile
from functools import partial
from pathlib import Path

from scipy.io import arff

import workbench as wb
from benchmarks.timing import SETS, Tables, cpu_seconds, dataset, with_geometric_mean


def run(folder: Path) -> Tables:
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in SETS:
            dataset(folder, name).save(path := Path(scratch, f"{name}.arff"))
            ours = cpu_seconds(partial(wb.load, path))
            peer = cpu_seconds(partial(arff.loadarff, path))
            rows[name] = {"our milliseconds": 1000 * ours, "x scipy.io.arff": peer / ours}
    yield "Reading ARFF", with_geometric_mean(rows)
