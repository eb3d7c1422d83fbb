"""Decision trees as plain arrays, and the walk of rows through them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.classifiers.structure.part import Part, Places, Terms
from workbench.filters.discretization.intervals import safe_cuts
from workbench.filters.table.arrays import Array, blocks
from workbench.filters.table.table import MISSING, UNSEEN, Table

LEAF = -1
# An exit by which a row follows every branch, each with that branch's share of its weight.
EVERY_BRANCH = -1
# The columns of `exits`. A label that is not listed takes the first.
AT_MOST, ABOVE, IF_UNSEEN, IF_MISSING = range(4)


class Moves(NamedTuple):
    """Rows at nodes, and where they go: to a child, to EVERY_BRANCH, or nowhere (the node)."""

    rows: Array
    nodes: Array
    onward: Array
    weights: Array | None  # None while every row is whole


@dataclass(frozen=True, eq=False)
class Trees(Part):
    """One entry for each node of all the trees. A row gets the `values` of the node it ends at."""

    roots: Array
    column: Array  # the place of the column that the node tests, or LEAF
    threshold: Array  # NaN unless that column has numbers
    exits: Array  # (nodes, 4): the next node, which at a leaf is the node itself
    listed: Array  # (branches, 3), sorted: a node, a label, and the next node for that label
    values: Array  # (nodes, classes); or (nodes, 1) if a tree adds to one class
    first_class: Array  # the class of each node's first value
    n_classes: int
    # By column, the number under which each label, an unseen one and a gap are tested.
    label_groups: dict[int, Array] = field(default_factory=dict)
    # Only for trees with EVERY_BRANCH: each node's parent, sorted, and its share of that one.
    parent: Array | None = None
    shares: Array | None = None

    @cached_property
    def used(self) -> Array:
        """The places of the columns that some node tests."""
        return np.flatnonzero(np.bincount(self.column[self.column != LEAF]))

    @property
    def terms(self) -> Terms | None:
        return {(j,): None for j in self.used.tolist()} if self.shares is None else None

    def thresholds(self) -> list[tuple[int, Array]]:
        """Those of each column of numbers."""
        tests = np.flatnonzero(np.isfinite(self.threshold) & (self.column != LEAF))
        return [
            (j, np.unique(at))
            for j, at in pd.Series(self.threshold[tests]).groupby(self.column[tests])
        ]

    def safe_thresholds(self, training: Table) -> Array:
        """Each node's, moved so that a number on it stays on its side in 32 bits."""
        moved = self.threshold.copy()
        for j in set(training.numeric).intersection(self.used.tolist()):
            own, values = self.column == j, training.columns[j][~training.is_missing(j)]
            moved[own] = safe_cuts(moved[own], np.sort(values))
        return moved

    def children(self, node: int) -> list[int]:
        first, last = self.listed[:, 0].searchsorted([node, node + 1])
        onward = {*self.exits[node].tolist(), *self.listed[first:last, 2].tolist()}
        return sorted(onward - {node, EVERY_BRANCH})

    @cached_property
    def _label_keys(self) -> Array:
        return (self.listed[:, 0].astype(np.int64) << 32) + self.listed[:, 1]

    @cached_property
    def _hashed_keys(self) -> pd.Index:
        return pd.Index(self._label_keys)

    def _listed_places(self, keys: Array) -> Array:
        """-1 for a key that is not listed. Hashing pays only for a forest's many."""
        if len(self.listed) > 1000:
            return self._hashed_keys.get_indexer(keys)
        places = self._label_keys.searchsorted(keys)
        return np.where(self._label_keys.take(places, mode="clip") == keys, places, -1)

    def tested(self, j: int, cells: Array) -> Array:
        """A column's cells as `onward` takes them: numbers, with NaN if missing."""
        if cells.dtype.kind == "f":
            return cells
        labels = self.label_groups[j].take(cells) if j in self.label_groups else cells
        return np.where(labels == MISSING, np.nan, labels)

    def onward(self, nodes: Array, cells: Array) -> Array:
        """Where each cell leads from its node."""
        thresholds, is_missing = self.threshold.take(nodes), np.isnan(cells)
        exits = nodes * 4 + (cells > thresholds)
        exits[is_missing] += IF_MISSING
        found = self.exits.take(exits)
        if len(self.listed):
            labelled = (np.isnan(thresholds) & ~is_missing).nonzero()[0]
            at, labels = nodes[labelled], cells[labelled].astype(np.int64)
            places = self._listed_places((at << 32) + labels)
            others = np.where(labels == UNSEEN, self.exits[at, IF_UNSEEN], found[labelled])
            found[labelled] = np.where(places < 0, others, self.listed[:, 2].take(places))
        return found

    def walk(self, table: Table) -> Iterator[Moves]:
        """Level by level. Of every branch, only tests are walked: leaves may be thousands."""
        cells = np.full((len(self.used) + 1, table.n_rows), np.nan)
        for place, j in enumerate(self.used.tolist()):
            cells[place] = self.tested(j, table.columns[j])
        is_test = np.append(self.column != LEAF, False)
        starts = np.where(is_test[:-1], self.used.searchsorted(self.column), len(self.used))
        starts *= table.n_rows
        may_divide = self.shares is not None and not (cells[:-1] > UNSEEN).all()
        width = int(is_test.sum()) // 64 + 1 if may_divide else len(self.roots)
        for block in blocks(table.n_rows, width, 1 << 16):
            rows = np.arange(block.start, block.stop).repeat(len(self.roots))
            nodes = np.tile(self.roots.astype(np.int64), block.stop - block.start)
            weights = np.ones(len(rows)) if may_divide else None
            while len(rows):
                onward = self.onward(nodes, cells.take(starts.take(nodes) + rows))
                moves = Moves(rows, nodes, onward, weights)
                yield moves
                going = (is_test.take(onward) & (onward != nodes)).nonzero()[0]
                rows, nodes = rows.take(going), onward.take(going).astype(np.int64, copy=False)
                if weights is not None:
                    divided = zip((rows, nodes, weights[going]), self._divided(moves), strict=True)
                    rows, nodes, weights = map(np.concatenate, divided)

    def _divided(self, moves: Moves) -> tuple[Array, Array, Array]:
        """The rows that follow every branch, at the children that are tests."""
        assert self.parent is not None and self.shares is not None and moves.weights is not None
        tests, spread = np.flatnonzero(self.column != LEAF), moves.onward == EVERY_BRANCH
        source, place = fan_out(self.parent[tests], moves.nodes[spread])
        weights = moves.weights[spread][source] * self.shares[tests[place]]
        return moves.rows[spread][source], tests[place], weights

    @cached_property
    def _of_leaves_below(self) -> Array:
        """What a row gets from a node's leaves, if it follows every branch there."""
        assert self.parent is not None and self.shares is not None
        leaves, size = np.flatnonzero((self.column == LEAF) & (self.parent >= 0)), len(self.parent)
        shares = sparse.csr_array((self.shares[leaves], (self.parent[leaves], leaves)), (size,) * 2)
        return shares @ self.values

    def scores(self, table: Table) -> Array:
        """(rows, classes)"""
        total, is_leaf = np.zeros((table.n_rows, self.n_classes)), self.column == LEAF
        for rows, nodes, onward, weights in self.walk(table):
            ends = (is_leaf.take(onward) | (onward == nodes) | (onward < 0)).nonzero()[0]
            last = onward.take(ends)
            values = self.values.take(last, axis=0)
            if weights is not None:
                if (spread := last == EVERY_BRANCH).any():
                    values[spread] = self._of_leaves_below[nodes[ends[spread]]]
                values *= weights[ends, None]
            self._add(total, rows.take(ends), last, values)
        return total

    def _add(self, total: Array, places: Array, nodes: Array, values: Array) -> None:
        first = places * self.n_classes + self.first_class.take(nodes)
        np.add.at(
            total.ravel(), (first[:, None] + np.arange(values.shape[1])).ravel(), values.ravel()
        )

    def split(self, table: Table) -> Iterator[tuple[Places, Array]]:
        """Each step down a path is credited to the column that was tested there."""
        if self.terms is None:
            yield (), self.scores(table)
            return
        start = np.zeros((1, self.n_classes))
        self._add(start, 0 * self.roots, self.roots, self.values[self.roots])
        yield (), start.repeat(table.n_rows, axis=0)
        terms = np.zeros((len(self.used) + 1, table.n_rows, self.n_classes))
        for rows, nodes, onward, _ in self.walk(table):
            places = self.used.searchsorted(self.column[nodes]) * table.n_rows + rows
            self._add(terms, places, nodes, self.values[onward] - self.values[nodes])
        yield from zip(self.terms, terms, strict=False)


def fan_out(parent: Array, nodes: Array) -> tuple[Array, Array]:
    """Each pair of a place in `nodes` and a place in the sorted `parent` that hold one node."""
    first = parent.searchsorted(nodes)
    sizes = parent.searchsorted(nodes, "right") - first
    source = np.repeat(np.arange(len(nodes)), sizes)
    return source, np.arange(len(source)) + (first + sizes - sizes.cumsum())[source]
