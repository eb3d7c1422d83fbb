"""The one way to hold rows out, for protocols, wrappers, selectors and early stopping.

A group, or a row's copies, stays on one side. With a time, training rows come before test rows.
"""

import heapq
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.filters.table.arrays import Array
from workbench.filters.table.fold_cache import FoldCache
from workbench.filters.table.shuffling import random_order
from workbench.filters.table.table import Examples


class Division(NamedTuple):
    """Sorted row numbers. With a time, some rows are in neither."""

    train: Array
    test: Array


def seed_of(random_state: int | None) -> int:
    return int(np.random.default_rng().integers(2**32)) if random_state is None else random_state


def folds(examples: Examples, n_folds: int, *seed: int, stratified: bool = True) -> list[Division]:
    """Up to `n_folds` of them: fewer, or none, if the rows cannot fill more."""
    if examples.relations.time is not None:
        return forward_folds(examples, n_folds, *seed)
    fold_of = fold_numbers(examples, n_folds, *seed, stratified=stratified)
    found = (_divided(fold_of != fold, fold_of == fold) for fold in range(fold_of.max() + 1))
    return [each for each in found if len(each.train)]


def evidence_folds(examples: Examples) -> list[Division] | None:
    """What takes the place of leaving one row out. None if the rows are independent."""
    relations = examples.relations
    return None if relations.units is None and relations.time is None else folds(examples, 5, 0)


def sides(
    examples: Examples, division: Division, cache: FoldCache | None = None
) -> tuple[Examples, Examples]:
    """The training and the test rows. Filters that saw the classes are fitted anew."""
    if (unfiltered := examples.unfiltered) is None:
        return examples.take(division.train, cache), examples.take(division.test, cache)
    train, test = (
        examples.take(rows).with_table(unfiltered.table.take(unfiltered.rows[rows]))
        for rows in division
    )
    apply = unfiltered.fit(train)
    again = unfiltered._replace(rows=unfiltered.rows[division.train])
    return replace(train, table=apply(train.table), unfiltered=again), test.with_table(
        apply(test.table)
    )


def fold_numbers(examples: Examples, n_folds: int, *seed: int, stratified: bool = True) -> Array:
    """Each row's fold, whatever its time.

    Rows on their own are dealt out like cards, one class after another if stratified. Any two
    folds then differ by at most one row, in all and in each class, however rare.
    """
    units, y = examples.relations.units, examples.y
    if units is not None:
        return _balanced_folds(units, y if stratified else 0 * y, n_folds, *seed)[units]
    order = random_order(len(y), *seed)
    if stratified:
        # NumPy sorts narrow integers in linear time.
        order = order[y.astype(np.min_scalar_type(y.max()))[order].argsort(kind="stable")]
    fold_of = np.empty(len(y), dtype=np.intp)
    fold_of[order] = np.arange(len(y)) % n_folds
    return fold_of


def _balanced_folds(units: Array, y: Array, n_folds: int, *seed: int) -> Array:
    """Class by class from the rarest, the largest unit left joins the fold with least of it."""
    sizes, classes = np.bincount(units), _rarest_classes(units, y)
    order = random_order(len(sizes), *seed)
    order = order[np.lexsort((-sizes[order], classes[order]))]
    fold_of, totals = np.empty(len(sizes), dtype=np.intp), [0] * min(n_folds, len(sizes))
    for members in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
        loads = sorted((0, total, fold) for fold, total in enumerate(totals))
        for unit, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
            load, _, fold = loads[0]
            fold_of[unit], totals[fold] = fold, totals[fold] + size
            heapq.heapreplace(loads, (load + size, totals[fold], fold))
    return fold_of


def _rarest_classes(units: Array, y: Array) -> Array:
    """For each unit, the rank by rarity of the rarest class that it has."""
    ranks = np.bincount(y).argsort(kind="stable").argsort()
    rarest = np.full(units.max() + 1, len(ranks))
    np.minimum.at(rarest, units, ranks[y])
    return rarest


def forward_folds(examples: Examples, n_folds: int, *seed: int, gap: float = 0) -> list[Division]:
    """The time is cut into one more period than folds. Each but the first is tested on its past.

    Training ends more than `gap` before the period starts.
    """
    time = examples.relations.time
    assert time is not None
    ordered = np.sort(time)
    starts = ordered[np.arange(1, n_folds + 1) * len(time) // (n_folds + 1)]
    # Rows of one moment stay together, so the first moment starts no test.
    later = ordered[ordered > ordered[0]]
    starts = np.unique(np.maximum(starts, later[0])) if len(later) else later
    found = [
        _apart(examples, time < start - gap, (time >= start) & (time < end), (*seed, fold))
        for fold, (start, end) in enumerate(zip(starts, [*starts[1:], np.inf], strict=False))
    ]
    return [each for each in found if len(each.train) and len(each.test)]


def _apart(examples: Examples, is_past: Array, is_test: Array, seed: tuple[int, ...]) -> Division:
    """A unit with rows on both sides loses its earlier ones.

    Where that would cost over half of the past, as in a panel, only a third of those are tested.
    """
    units = examples.relations.units
    if units is None:
        return _divided(is_past, is_test)
    both = np.intersect1d(units[is_past], units[is_test])
    if 2 * np.isin(units[is_past], both).sum() > is_past.sum():
        trained = np.delete(both[random_order(len(both), *seed)], slice(1, None, 3))
        is_test = is_test & ~np.isin(units, trained)
    return _divided(is_past & ~np.isin(units, units[is_test]), is_test)


def hold_out(examples: Examples, share: float, *seed: int, stratified: bool = True) -> Division:
    """About `share` of the rows to test, the latest if there is a time. A side may be empty."""
    n_rows, time = len(examples.y), examples.relations.time
    n_train = int(n_rows * (1 - share) + 0.5 + 1e-9)
    if time is not None:
        later = np.sort(time[time > time.min()])
        start = later[max(0, len(later) - max(1, n_rows - n_train))] if len(later) else np.inf
        return _apart(examples, time < start, time >= start, seed)
    order = shuffled(examples, *seed, stratified=stratified)
    if (units := examples.relations.units) is not None:
        edges = np.flatnonzero(np.diff(units[order])) + 1
        n_train = int(edges[np.abs(edges - n_train).argmin()]) if len(edges) else n_rows
    return Division(np.sort(order[:n_train]), np.sort(order[n_train:]))


def shuffled(examples: Examples, *seed: int, stratified: bool = True) -> Array:
    """A random order of the rows, in which a unit's rows are neighbours.

    If stratified, every beginning has about the class shares of the whole.
    """
    units, y = examples.relations.units, examples.y
    classes = y if units is None else _rarest_classes(units, y)
    order = random_order(len(classes), *seed)
    if stratified:
        classes = classes[order]
        sizes, place_in_class = np.bincount(classes), np.empty(len(classes))
        place_in_class[classes.argsort(kind="stable")] = np.arange(len(classes))
        place_in_class -= (sizes.cumsum() - sizes)[classes]
        order = order[((place_in_class + 0.5) / sizes[classes]).argsort(kind="stable")]
    return order if units is None else order.argsort()[units].argsort(kind="stable")


def _divided(is_train: Array, is_test: Array) -> Division:
    return Division(np.flatnonzero(is_train), np.flatnonzero(is_test))
