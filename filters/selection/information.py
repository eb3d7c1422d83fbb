"""Entropies and mutual information from counts: unsmoothed, in nats."""

from typing import NamedTuple

import numpy as np

from workbench.filters.common.errors import quoted
from workbench.filters.table.arrays import Array, blocks, ratio, xlogx
from workbench.filters.table.coded import CodedData
from workbench.filters.table.counts import DEFAULT_MEMORY_MB, check_memory, count_values
from workbench.filters.table.layout import Layout

_MOST_CELLS_AT_ONCE = 1 << 22


class Information(NamedTuple):
    """I(A; B), H(A) and H(B), for one pair of variables or for arrays of pairs."""

    mutual: Array
    first_entropy: Array
    second_entropy: Array

    @property
    def gain_ratio(self) -> Array:
        return ratio(self.mutual, self.first_entropy)

    @property
    def symmetrical_uncertainty(self) -> Array:
        return ratio(2 * self.mutual, self.first_entropy + self.second_entropy)


def scaled_entropy(counts: Array) -> Array:
    """Rows times entropy, of each column of class counts."""
    return xlogx(counts.sum(axis=0)) - xlogx(counts).sum(axis=0)


def _tiny_as_zero(values: Array) -> Array:
    return np.where(values > 1e-12, values, 0.0)


def information(layout: Layout, counts: Array) -> Information:
    """Between each attribute and one other variable, from (slots, its values) counts."""
    others = layout.by_attribute(counts)
    total = others.sum(axis=1)
    joint, first, second = (
        ratio(xlogx(total) - terms, total)
        for terms in (
            layout.by_attribute(xlogx(counts).sum(axis=1)),
            layout.by_attribute(xlogx(counts.sum(axis=1))),
            xlogx(others).sum(axis=1),
        )
    )
    return Information(
        _tiny_as_zero(first + second - joint), _tiny_as_zero(first), _tiny_as_zero(second)
    )


def spread_missing(layout: Layout, counts: Array, totals: Array) -> Array:
    """Share each class's missing rows among an attribute's values, by their frequency."""
    known = layout.by_attribute(counts)
    share = ratio(counts.sum(axis=1), known.sum(axis=1)[layout.owner])
    return counts + share[:, None] * np.maximum(totals - known, 0)[layout.owner]


def class_information(data: CodedData) -> Information:
    """Between each attribute and the class. Skipped cells are spread, as Weka does."""
    counts = spread_missing(data.layout, data.value_counts, data.class_counts)
    return information(data.layout, counts)


def attribute_information(data: CodedData, other: int, among: Array) -> Information:
    """Between attribute `other` and each of `among`. Skipped cells are spread likewise."""
    layout, size = Layout(data.n_values[among]), int(data.n_values[other])
    cells = layout.n_slots * (size + 1)
    if cells > _MOST_CELLS_AT_ONCE and len(among) > 1:
        halves = (attribute_information(data, other, half) for half in np.array_split(among, 2))
        return Information(*map(np.concatenate, zip(*halves, strict=True)))
    what = f"Comparing {quoted(data.names[other])} with {quoted(data.names[among[0]])}"
    check_memory(6 * cells, DEFAULT_MEMORY_MB, what, "Drop one of them, or group its labels.")
    column = np.where(data.codes[:, other] < 0, size, data.codes[:, other]).astype(np.intp)
    counts = count_values(layout, data.codes[:, among], column, data.sample_weight, size + 1)
    totals = np.bincount(column, data.sample_weight, size + 1)
    absent = np.maximum(totals - layout.by_attribute(counts), 0)
    if not (totals[size] or absent.any()):
        return information(layout, counts[:, :size])
    both = counts[:, :size]
    own_share = ratio(counts.sum(axis=1), layout.by_attribute(counts.sum(axis=1))[layout.owner])
    other_share = ratio(totals[:size], totals[:size].sum())
    joint_share: Array = ratio(both, layout.by_attribute(both.sum(axis=1))[layout.owner, None])
    spread = (
        both
        + own_share[:, None] * absent[layout.owner, :size]
        + counts[:, size:] * other_share
        + joint_share * absent[layout.owner, size:]
    )
    return information(layout, spread)


def _all_equal(counts: Array, to: Array) -> bool:
    return bool((np.abs(counts - to) <= 1e-13 * to).all())


def known_counts(layout: Layout, pairs: Array) -> Array:
    """N(value, class) over the rows where another attribute is known: (slots, attributes, K)."""
    values = np.einsum("iik->ik", pairs)
    per_attribute = layout.by_attribute(values)
    if _all_equal(per_attribute, per_attribute[0]):
        overlap = layout.by_attribute(pairs[layout.span(0)].sum(axis=0))
        # Every attribute is known in the same rows, so nothing need be summed.
        if _all_equal(overlap, per_attribute[0]):
            return values[:, None, :]
    return layout.by_attribute(pairs, axis=1)


def conditional_information(layout: Layout, pairs: Array) -> Array:
    """I(X_i; X_j | class) for all pairs, over the rows where both are known."""
    size, _, n_classes = pairs.shape
    n_attributes = len(layout.n_values)
    joint = np.empty((size, n_attributes))
    for rows in blocks(size, size * n_classes, 1 << 16):
        terms = xlogx(pairs[rows]).reshape(-1, size * n_classes)
        joint[rows] = np.add.reduceat(terms, layout.starts * n_classes, axis=1)
    known = known_counts(layout, pairs)
    both = layout.by_attribute(known)
    single = layout.by_attribute(xlogx(known).sum(axis=2))
    scaled = layout.by_attribute(joint) - single - single.T + xlogx(both).sum(axis=2)
    result = _tiny_as_zero(ratio(scaled, both.sum(axis=2)))
    np.fill_diagonal(result, 0)
    return (result + result.T) / 2
