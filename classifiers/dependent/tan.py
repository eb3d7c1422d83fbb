"""Tree-augmented naive Bayes."""

from typing import Annotated

import numpy as np

from classifiers.counting import FEWER_VALUES, CountingClassifier, MemoryLimit
from classifiers.dependent.network import NetworkClassifier
from filters.data.arrays import Array
from filters.data.counts import DEFAULT_MEMORY_MB, Counts, check_memory
from filters.data.layout import Layout
from filters.parameters import About
from filters.selection.information import conditional_information


class TAN(NetworkClassifier, CountingClassifier, name="TAN"):
    """Gives each attribute one parent, along the tree of the strongest dependencies.

    The tree is the maximum spanning tree of I(X_i; X_j | class), unsmoothed.
    """

    source = "Friedman, Geiger and Goldszmidt 1997"
    order = 2

    root: Annotated[str | None, About("The attribute without a parent; empty for the first")] = None
    max_memory_mb: MemoryLimit = DEFAULT_MEMORY_MB

    def _check_size(self, layout: Layout, n_classes: int) -> None:
        what = f"TAN's table of pairs for {layout.n_slots:,} values"
        check_memory(n_classes * layout.n_slots**2, self.max_memory_mb, what, FEWER_VALUES)

    def _estimate(self, counts: Counts) -> None:
        layout = counts.layout
        root = 0 if self.root is None else self.coder_.number_of(self.root)
        parents = spanning_tree(conditional_information(layout, counts.pairs), root)
        spans = [layout.span(attribute) for attribute in range(len(parents))]
        tables = [
            np.concatenate([counts.values[None, span], counts.pairs[spans[each[0]], span]])
            if each
            else counts.values[span]
            for span, each in zip(spans, parents, strict=True)
        ]
        self._set_network(counts.classes, parents, tables)


def spanning_tree(strength: Array, root: int) -> list[list[int]]:
    """Each node's parent, by Prim's algorithm. Ties go to the earlier node."""
    strength = strength.round(12)
    parents: list[list[int]] = [[] for _ in strength]
    best, nearest, node = np.full(len(strength), -1.0), np.zeros(len(strength), dtype=int), root
    for _ in range(len(strength) - 1):
        best[node] = strength[:, node] = -np.inf
        nearest[strength[node] > best] = node
        np.maximum(best, strength[node], out=best)
        node = int(best.argmax())
        parents[node] = [int(nearest[node])]
    return parents
