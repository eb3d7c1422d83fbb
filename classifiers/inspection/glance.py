"""The glance for drift that each call of `predict` takes.

It asks the questions of `drift` of a sample, all at once and with a lower bar. Only a table that
stands out gets the full check, which alone can warn.
"""

from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from workbench.classifiers.inspection.profile import (
    MOST_PREDICTED,
    MOST_ROWS,
    QUANTILES,
    ColumnProfile,
    Profile,
    label_cells,
    label_counts,
    lengths,
    sampled_rows,
    score_counts,
)
from workbench.classifiers.predictions import Predictions
from workbench.filters.table.arrays import Array
from workbench.filters.table.table import Table

# Cohen's h. A shift of half a standard deviation has 0.4, as has 50% becoming 70%, or 0% 4%.
LEAST_EFFECT = 0.4
# A few rows are left alone, as they are often picked by hand.
_FEWEST_ROWS, _SAMPLE = 100, 1000
_STANDARD_ERRORS = 4


class _Expected(NamedTuple):
    """For one measured column after another: the share of its rows below each of some edges.

    There is an edge just below each quantile, and one just above. The shares of known cells follow.
    """

    edges: list[Array]
    shares: Array
    least_effects: Array


_expected: WeakKeyDictionary[Profile, _Expected] = WeakKeyDictionary()


def stands_out(training: Profile, table: Table, found: Predictions | None) -> bool:
    if table.n_rows < _FEWEST_ROWS or not table.columns:
        return False
    rows = sampled_rows(table.n_rows, _SAMPLE)
    chance = _standard_error(training, MOST_ROWS, table.n_rows)
    return (
        _labels_stand_out(training, table, rows, chance)
        or _numbers_stand_out(training, table, rows, chance)
        or _words_stand_out(training, table, rows)
        or (found is not None and _scores_stand_out(training, found, rows))
    )


def cohens_h(before: Array, after: Array) -> Array:
    old, new = np.arcsin(np.sqrt(np.minimum(before, 1))), np.arcsin(np.sqrt(np.minimum(after, 1)))
    return 2 * np.abs(old - new)


def _labels_stand_out(training: Profile, table: Table, rows: Array, chance: float) -> bool:
    sizes = np.array([len(each.labels) + 1 for each in table.attributes if each.is_nominal])
    if not len(sizes):
        return False
    before = training.counts[label_cells(table, training.bounds)] / training.rows
    after = label_counts(table, rows if len(rows) < table.n_rows else None) / len(rows)
    starts = sizes.cumsum() - sizes
    known, known_now = np.add.reduceat(before, starts), np.add.reduceat(after, starts)
    bars = np.maximum(0.7 * LEAST_EFFECT * np.sqrt(known), _STANDARD_ERRORS * chance)
    effects = np.maximum.reduceat(cohens_h(before, after), starts)
    # Many labels may each move a little.
    moves = np.add.reduceat(np.abs(after - before), starts) + np.abs(known_now - known)
    has_moved = moves > np.maximum(0.5 * LEAST_EFFECT, chance * np.sqrt(sizes + 13))
    return bool((has_moved | (np.maximum(effects, cohens_h(known, known_now)) > bars)).any())


def _expected_of(training: Profile, table: Table, places: list[int]) -> _Expected:
    is_measured, sizes = ~label_cells(table, training.bounds), np.diff(training.bounds)[places]
    values, owners = training.values[is_measured], np.arange(len(places)).repeat(sizes)
    # Equal quantiles are one value, which has all their rows.
    is_new = (values != np.append(np.nan, values)[:-1]) | (np.diff(owners, prepend=-1) != 0)
    shares = np.bincount(is_new.cumsum() - 1, training.counts[is_measured]) / training.rows
    values, owners = values[is_new], owners[is_new]
    known, usual = np.bincount(owners, shares, len(places)), np.zeros(len(places))
    up_to = shares.cumsum() - (known.cumsum() - known)[owners]
    np.maximum.at(usual, owners, shares)
    # In a column of mostly zeros, a change of the other cells is a small one of all.
    moving = np.where((known / 2 < usual) & (usual < known), known - usual, known)
    least = 0.7 * LEAST_EFFECT * np.sqrt(moving)
    edges = ColumnProfile(values, shares).edges().reshape(2, -1).T.ravel()
    ends = (2 * owners.searchsorted(np.arange(len(places) + 1))).tolist()
    return _Expected(
        [edges[start:end] for start, end in pairwise(ends)],
        np.append(np.column_stack([up_to - shares, up_to]), known).clip(0),
        np.append(least[owners].repeat(2), least),
    )


def _numbers_stand_out(training: Profile, table: Table, rows: Array, chance: float) -> bool:
    if not (places := [j for j, each in enumerate(table.attributes) if not each.is_nominal]):
        return False
    if (expected := _expected.get(training)) is None:
        expected = _expected[training] = _expected_of(training, table, places)
    counts, known = [], []
    for j, edges in zip(places, expected.edges, strict=True):
        attribute, cells = table.attributes[j], table.columns[j].take(rows)
        cells = lengths(attribute, cells) if attribute.has_words else cells
        cells.sort()
        counts.append(cells.searchsorted(edges))
        known.append(cells.searchsorted(np.nan))
    before, after = expected.shares, np.concatenate([*counts, known]) / len(rows)
    # A share that is read from quantiles may be off by one of them.
    nearer = after.clip(before - 1 / QUANTILES, before + 1 / QUANTILES)
    bars = np.maximum(expected.least_effects, _STANDARD_ERRORS * chance)
    return bool((cohens_h(nearer, after) > bars).any())


def _words_stand_out(training: Profile, table: Table, rows: Array) -> bool:
    if training.unknown is None or (unknown := training.unknown_in(table.take(rows))) is None:
        return False
    before, after = (each[:, 1] / np.maximum(each[:, 0], 1) for each in (training.unknown, unknown))
    return bool(cohens_h(before, np.maximum(before, after)).max() > 0.7 * LEAST_EFFECT)


def _scores_stand_out(training: Profile, found: Predictions, rows: Array) -> bool:
    if training.probabilities is None or training.predicted is None:
        return False
    bar = max(0.11, 2.8 * _standard_error(training, MOST_PREDICTED, len(found.predicted)))
    probabilities = found.probabilities[rows]
    before, after = [training.probabilities], [np.ones(len(rows)) @ probabilities]
    if training.scores is not None:
        predicted = np.bincount(found.predicted.take(rows), minlength=probabilities.shape[1])
        before += [training.predicted, training.scores.cumsum()]
        after += [predicted, score_counts(probabilities).cumsum()]
    effects = cohens_h(np.concatenate(before) / training.rows, np.concatenate(after) / len(rows))
    n_shares = 2 * probabilities.shape[1]
    # The scores' bins are many, so they need a higher bar.
    return bool(effects[:n_shares].max() > bar or effects.max() > max(1.3 * bar, 0.18))


def _standard_error(training: Profile, most_rows: int, n_rows: int) -> float:
    """Of Cohen's h, between training's sample and ours."""
    n_now = min(n_rows / training.group_size, _SAMPLE)
    return (1 / training.independent(most_rows) + 1 / n_now) ** 0.5
