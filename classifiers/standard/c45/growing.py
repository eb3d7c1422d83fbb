"""Growing and pruning a tree: what `loops` needs, and whether to compile it."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar

import numpy as np
from scipy.special import ndtri

from workbench.classifiers.standard.c45 import loops
from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.c45.tree import Tree
from workbench.filters.common.errors import DataError, warn
from workbench.filters.common.threads import in_thread
from workbench.filters.discretization.intervals import safe_between
from workbench.filters.table.arrays import Array

F = TypeVar("F", bound=Callable[..., object])
# Python itself grows a textbook's tree in a blink, so such a table waits for no compiler.
MOST_PLAIN_CELLS = 1000
# A larger table's tree may take long enough for someone to press Ctrl-C.
MOST_QUICK_CELLS = 200_000


def normal_quantile(confidence: float) -> float:
    return -float(ndtri(confidence))


class Grower:
    """Chooses tests that leave at least `min_rows` rows in each of two branches."""

    def __init__(self, columns: Columns, min_rows: float = 2) -> None:
        self.columns, numeric = columns, list(columns.values)
        first_value = np.full(len(columns.sizes), -1)
        first_value[numeric] = columns.sizes[numeric].cumsum() - columns.sizes[numeric]
        most_codes = int(columns.codes.max(initial=0)) + 1
        most_found = min(most_codes, len(columns.y))
        self._data = loops.Training(
            codes=columns.codes,
            y=columns.y.astype(np.int64),
            values=np.concatenate([np.empty(0), *columns.values.values()]),
            first_value=first_value,
            sets_average=np.ones(len(first_value), dtype=bool),
            min_rows=float(min_rows),
            halt=np.zeros(1, dtype=bool),
            found=np.full(most_found + 1, -1),
            lines=np.full(most_codes, -1),
            counts=np.empty((most_found, columns.n_classes)),
        )

    def _runnable(self, loop: F) -> F:
        """Both forms give the same numbers."""
        if self.columns.codes.size <= MOST_PLAIN_CELLS:
            return loop
        try:
            from workbench.classifiers.compiling import compiled_twin
        except ImportError:
            warn("Without numba, C4.5's trees grow far more slowly: pip install numba.")
            return loop
        return compiled_twin(loop)

    def begin_tree(self, total_weight: float) -> None:
        """Attributes with very many labels do not set the average gain, unless all are such."""
        is_ordinary = (self._data.first_value >= 0) | (self.columns.sizes < 0.3 * total_weight)
        self._data.sets_average[:] = is_ordinary | (not is_ordinary.any())

    def best_test(self, rows: Array, weights: Array) -> tuple[int, int]:
        """The attribute or LEAF; and the highest rank that goes left, or -1 for labels."""
        return self._runnable(loops.best_test)(self._data, loops.Rows(rows, weights))

    def _built(self, rows: loops.Rows, *pruning: Any) -> tuple[list[int], list[float]]:
        """Compiled code is deaf to Ctrl-C, so a large tree grows in a thread while this listens."""
        build = self._runnable(loops.build)
        if self.columns.codes.size <= MOST_QUICK_CELLS:
            return build(self._data, rows, *pruning)
        # Compiling is done in this thread, whose clock it stops.
        build(self._data, loops.Rows(rows.numbers[:1], rows.weights[:1]), *pruning)
        try:
            built = in_thread(lambda: build(self._data, rows, *pruning))
            while not built.done():
                wait([built], timeout=0.1)
        except BaseException:
            self._data.halt[0] = True
            raise
        return built.result()

    def tree(self, weights: Array, confidence: float = 0, raising: bool = False) -> Tree:
        """Of the rows that have weight. It is pruned unless `confidence` is 0."""
        self.begin_tree(weights.sum())
        rows = loops.Rows(np.flatnonzero(weights), weights[weights > 0].astype(float))
        pruning = float(confidence), normal_quantile(confidence), bool(raising)
        numbers, counts = self._built(rows, *pruning)
        if self._data.halt[0]:
            raise DataError(
                "Sending rows with missing values down every branch of the tree would need too "
                "much memory. Drop the attributes that have very many labels, or fill in their "
                "missing values."
            )
        parent, branch, attribute, cut = np.array(numbers).reshape(-1, 4).T.copy()
        thresholds, cuts = np.full((2, len(parent)), np.nan)
        places = (self._data.first_value[attribute] + cut)[cut >= 0]
        at, above = self._data.values[places], self._data.values[places + 1]
        thresholds[cut >= 0], cuts[cut >= 0] = at, safe_between(at, at, above)
        by_class = np.array(counts).reshape(len(parent), -1)
        return Tree(parent, branch, attribute, thresholds, by_class, cuts)
