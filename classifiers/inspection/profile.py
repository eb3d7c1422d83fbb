"""A small summary of a table's columns, and of a model's predictions for it.

It is the reference for drift, and stands in for the training rows where an explanation needs
typical ones. Each column is summarised alone, so no row can be put together again.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from workbench.classifiers.predictions import Predictions
from workbench.filters.table.arrays import Array, blocks, first_largest, read_only
from workbench.filters.table.documents import Tokenizer
from workbench.filters.table.fold_cache import FoldCache
from workbench.filters.table.table import MISSING, UNSEEN, Attribute, Examples, Table

MOST_ROWS = 10_000
MOST_PREDICTED = 1000
QUANTILES = 64
# A value that went through single precision is still the same value.
ROUNDING = 2e-7
# Scores are counted in fixed bins of log-odds, narrow near 0, so that batches add up.
_SCORE_EDGES = 1 / (1 + np.exp(-np.sinh(np.linspace(-4, 4, 129))))
NO_PROFILE = "This model has no profile of its training data: files of format 1 hold none."


class ColumnProfile(NamedTuple):
    """The cells that are not missing: sorted values, and how many rows each stands for.

    A nominal column's values are its label numbers, after UNSEEN. A numeric one's are quantiles,
    and so are a text's, of its length.
    """

    values: Array
    counts: Array

    def quantiles(self, shares: Array) -> Array:
        below = self.counts.cumsum()
        return self.values[below.searchsorted(shares * below[-1]).clip(max=len(below) - 1)]

    def edges(self) -> Array:
        """Just below each value, and just above."""
        margin = ROUNDING * np.abs(self.values) + 1e-300
        return np.concatenate([self.values - margin, self.values + margin])

    def shares_below(self, edges: Array) -> Array:
        below = np.concatenate([[0], self.counts.cumsum()])
        return below[self.values.searchsorted(edges)] / below[-1]


@dataclass(frozen=True, eq=False)
class Profile:
    """Counts are of rows, whatever their weights. Those of a large table come from a sample."""

    rows: int
    # All the columns in two arrays, as a model file has a member for each array.
    values: Array
    counts: Array
    bounds: Array
    classes: Array | None = None  # Rows by actual class
    predicted: Array | None = None  # Rows by predicted class
    probabilities: Array | None = None  # Each class's probability, summed over the rows
    scores: Array | None = None  # Rows by bin of score, unless the model knew its rows by heart
    group_size: float = 1.0  # So many rows count as one, if they come in groups
    # By column, the rows with words, and the sum of their shares of unknown words.
    unknown: Array | None = None
    words: Array | None = None  # Sorted hashes of the training words
    tokenizer: Tokenizer | None = None

    @classmethod
    def of(cls, table: Table) -> Self:
        part = sample_of(table)
        scale = table.n_rows / max(part.n_rows, 1)
        measured = {
            j: _quantiles(lengths(each, part.columns[j]) if each.has_words else part.columns[j])
            for j, each in enumerate(part.attributes)
            if not each.is_nominal
        }
        sizes = [
            len(measured[j].values) if j in measured else len(each.labels) + 1
            for j, each in enumerate(part.attributes)
        ]
        bounds = np.array([0, *sizes]).cumsum()
        values, counts = np.arange(-1.0, bounds[-1] - 1), np.empty(bounds[-1])
        values -= bounds[:-1].repeat(sizes)
        values[values < 0] = UNSEEN
        counts[label_cells(part, bounds)] = label_counts(part)
        for j, column in measured.items():
            values[bounds[j] : bounds[j + 1]], counts[bounds[j] : bounds[j + 1]] = column
        return cls(table.n_rows, values, counts * scale, bounds)

    @classmethod
    def of_training(cls, examples: Examples, predict: Callable[[Table], Predictions]) -> Self:
        table, y = examples.table, examples.y
        classes = np.bincount(y, minlength=len(examples.classes))
        size = group_size(examples.relations.groups)
        profile = replace(cls.of(table), classes=classes, group_size=size)._with_words(table)
        try:
            found = predict(sample_of(table, MOST_PREDICTED))
            profile = profile.with_predictions(found)
        except Exception:  # A subclass may not be able to predict until its own `fit` ends.
            return profile
        # A model that is never wrong, or is right more often than it expects, has memorised.
        right = first_largest(found.scores) == y[sampled_rows(len(y), MOST_PREDICTED)]
        accuracy = np.count_nonzero(right) / len(right)
        expected = found.probabilities.max(axis=1).sum() / len(right)
        return replace(profile, scores=None) if accuracy > min(expected + 0.04, 0.995) else profile

    def of_later(self, table: Table, found: Predictions | None, groups: Any = None) -> "Profile":
        """The profile of rows to compare with this one. Their groups are by default as large."""
        size = self.group_size if groups is None else group_size(pd.factorize(groups)[0])
        later = replace(Profile.of(table), group_size=size, unknown=self.unknown_in(table))
        return later if found is None else later.with_predictions(found)

    def with_predictions(self, found: Predictions) -> Self:
        """`found` may be for a sample of the rows."""
        scale, probabilities = self.rows / max(len(found.predicted), 1), found.probabilities
        return replace(
            self,
            predicted=np.bincount(found.predicted, minlength=probabilities.shape[1]) * scale,
            probabilities=probabilities.sum(axis=0) * scale,
            scores=score_counts(probabilities) * scale,
        )

    def _with_words(self, table: Table) -> Self:
        """A word that only one text has would be unknown, had that text come later."""
        if not (places := _text_places(table)):
            return self
        tokenizer = table.columns[places[0]].last_tokenizer()
        unknown, hashes = np.zeros((len(table.columns), 2)), []
        for j in places:
            counts, words = table.columns[j].word_counts(tokenizer, FoldCache())
            counts = counts[~pd.Index(np.asarray(table.columns[j]), dtype=object).duplicated()]
            n_texts = np.bincount(counts.indices, minlength=len(words))
            unknown[j] = _unknown_shares(counts, n_texts == 1)
            hashes.append(_hashed(words[n_texts > 0]))
        known = np.unique(np.concatenate(hashes))
        return replace(self, unknown=unknown, words=known, tokenizer=tokenizer)

    def unknown_in(self, table: Table) -> Array | None:
        if self.words is None or not len(self.words):
            return None
        unknown = np.zeros((len(table.columns), 2))
        for j in _text_places(table):
            counts, words = table.columns[j].word_counts(self.tokenizer, FoldCache())
            used = np.flatnonzero(np.bincount(counts.indices))
            hashes, is_new = _hashed(words[used]), np.zeros(len(words), dtype=bool)
            is_new[used] = self.words.take(self.words.searchsorted(hashes), mode="clip") != hashes
            unknown[j] = _unknown_shares(counts, is_new)
        return unknown

    def independent(self, most_rows: int) -> float:
        """How many independent rows a sample of this size is worth."""
        return max(min(self.rows / self.group_size, most_rows), 1.0)

    def column(self, j: int) -> ColumnProfile:
        span = slice(self.bounds[j], self.bounds[j + 1])
        return ColumnProfile(self.values[span], self.counts[span])

    def missing_share(self, j: int) -> float:
        return round(1 - float(self.column(j).counts.sum()) / max(self.rows, 1), 9)

    def plus(self, other: "Profile", attributes: Sequence[Attribute]) -> "Profile":
        """The profile of both tables together."""
        columns = [_merged(a, self.column(j), other.column(j)) for j, a in enumerate(attributes)]
        words = None if self.words is None or other.words is None else [self.words, other.words]
        return Profile(
            self.rows + other.rows,
            *_joined(columns),
            _sum(self.classes, other.classes),
            _sum(self.predicted, other.predicted),
            _sum(self.probabilities, other.probabilities),
            _sum(self.scores, other.scores),
            max(self.group_size, other.group_size),
            _sum(self.unknown, other.unknown),
            np.union1d(*words) if words else None,
            self.tokenizer,
        )

    def typical_rows(self, attributes: Sequence[Attribute], n_rows: int) -> Table:
        """Made-up rows, in which each column spreads evenly over its values, independently.

        Texts are blank.
        """
        random = np.random.default_rng(0)
        table = Table.blank(attributes).take(np.zeros(n_rows, dtype=int))
        columns = list(table.columns)
        for j, attribute in enumerate(attributes):
            values, counts = self.column(j)
            if len(values) and not attribute.has_words:
                places = (random.permutation(n_rows) + 0.5) * (self.rows / n_rows)
                padded = np.append(values, MISSING if attribute.is_nominal else np.nan)
                columns[j] = padded[counts.cumsum().searchsorted(places)].astype(columns[j].dtype)
        return Table(attributes, columns, n_rows)


def sampled_rows(n_rows: int, most_rows: int) -> Array:
    return np.arange(n_rows) if n_rows <= most_rows else _drawn(n_rows, most_rows)


@lru_cache(maxsize=16)
def _drawn(n_rows: int, size: int) -> Array:
    rows = np.random.default_rng(0).choice(n_rows, size, replace=False, shuffle=False)
    return read_only(np.sort(rows))


def sample_of(table: Table, most_rows: int = MOST_ROWS) -> Table:
    return table if table.n_rows <= most_rows else table.take(sampled_rows(table.n_rows, most_rows))


def score_counts(probabilities: Array) -> Array:
    """A score is the second class's probability or, with more classes, the likeliest one's."""
    scores = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities.max(axis=1)
    ends = np.concatenate([[0], np.sort(scores).searchsorted(_SCORE_EDGES, "right"), [len(scores)]])
    return ends[1:] - ends[:-1]


def group_size(groups: Array | None) -> float:
    """That of a random row's group. By Kish's rule, so many rows are worth one."""
    return 1.0 if groups is None else float(np.bincount(groups)[groups].mean())


def _text_places(table: Table) -> list[int]:
    return [j for j, attribute in enumerate(table.attributes) if attribute.kind == "text"]


def _hashed(words: Array) -> Array:
    return np.fromiter((zlib.crc32(word.encode(errors="replace")) for word in words), np.uint32)


def _unknown_shares(counts: Any, is_unknown: Array) -> tuple[int, float]:
    n_words = counts.sum(axis=1)
    return int(np.count_nonzero(n_words)), (counts @ is_unknown / np.maximum(n_words, 1)).sum()


def label_cells(table: Table, bounds: Array) -> Array:
    """Which of a profile's values and counts belong to nominal columns."""
    is_nominal = np.array([each.is_nominal for each in table.attributes], dtype=bool)
    return is_nominal.repeat(bounds[1:] - bounds[:-1])


def label_counts(table: Table, rows: Array | None = None) -> Array:
    """For one nominal column after another, the rows that are UNSEEN, and those of each label."""
    places, found = table.nominal, [np.empty(0, dtype=np.intp)]
    for block in blocks(len(places), table.n_rows if rows is None else len(rows), 1 << 16):
        columns = [table.columns[j] for j in places[block]]
        cells = np.array(columns if rows is None else [each[rows] for each in columns], np.intp)
        sizes = [len(table.attributes[j].labels) + 2 for j in places[block]]
        starts = np.array([0, *sizes]).cumsum()
        cells += starts[:-1, None] - UNSEEN
        counts = np.bincount(cells.ravel(), minlength=starts[-1])
        counts[starts[:-1] + MISSING - UNSEEN] = -1  # Missing cells are left out.
        found.append(counts[counts >= 0])
    return np.concatenate(found)


def _quantiles(cells: Array) -> ColumnProfile:
    ordered = np.sort(cells)
    places, counts = _even_places(int(ordered.searchsorted(np.nan)))
    return ColumnProfile(ordered[places], counts)


@lru_cache(maxsize=16)
def _even_places(n_rows: int) -> tuple[Array, Array]:
    """Of the quantiles among so many sorted rows; and the rows that each stands for."""
    size = min(n_rows, QUANTILES)
    each = n_rows / max(size, 1)
    return ((np.arange(size) + 0.5) * each).astype(np.intp), read_only(np.full(size, each))


def lengths(attribute: Attribute, cells: Any) -> Array:
    """Each text's characters, or each sparse row's filled cells."""
    if attribute.kind == "counts":
        return np.diff(cells.matrix.indptr).astype(float)
    return np.array([np.nan if text is None else len(text) for text in np.asarray(cells)], float)


def _merged(attribute: Attribute, first: ColumnProfile, second: ColumnProfile) -> ColumnProfile:
    if attribute.is_nominal:
        return ColumnProfile(first.values, first.counts + second.counts)
    values, places = np.unique(np.append(first.values, second.values), return_inverse=True)
    counts = np.bincount(places, np.append(first.counts, second.counts), len(values))
    if len(values) <= QUANTILES:
        return ColumnProfile(values, counts)
    # Neighbours pool their rows at their median. Keeping the true counts lets small batches add up.
    below = counts.cumsum()
    groups = ((below - counts / 2) * (QUANTILES / below[-1])).astype(np.intp)
    sizes = np.bincount(groups, counts)
    sizes = sizes[sizes > 0]
    return ColumnProfile(values[below.searchsorted(sizes.cumsum() - sizes / 2)], sizes)


def _joined(columns: list[ColumnProfile]) -> tuple[Array, Array, Array]:
    values = np.concatenate([np.empty(0), *(column.values for column in columns)])
    counts = np.concatenate([np.empty(0), *(column.counts for column in columns)])
    return values, counts, np.cumsum([0, *(len(column.values) for column in columns)])


def _sum(first: Array | None, second: Array | None) -> Array | None:
    return None if first is None or second is None else first + second
