"""A table with every attribute as small integers: what the Bayesian learners work on."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from workbench.filters.common.errors import DataError, did_you_mean
from workbench.filters.discretization.intervals import interval_labels, interval_numbers
from workbench.filters.discretization.methods import cut_points
from workbench.filters.table.arrays import Array, blocks, read_only
from workbench.filters.table.counts import Counts, count_pairs, count_triples, count_values
from workbench.filters.table.layout import Layout
from workbench.filters.table.table import MISSING, Attribute, Examples, Table

T = TypeVar("T")
SKIP = -1


def missing_label(labels: tuple[str, ...]) -> str:
    label = "?"
    while label in labels:
        label += "?"
    return label


@dataclass(frozen=True, eq=False)
class Coder:
    """The cut points, and the attributes in which missing is one more value."""

    attributes: tuple[Attribute, ...]
    cuts: dict[int, Array]
    has_missing_value: Array

    @cached_property
    def layout(self) -> Layout:
        n_present = [
            len(self.cuts[j]) + 1 if j in self.cuts else len(attribute.labels)
            for j, attribute in enumerate(self.attributes)
        ]
        return Layout(np.maximum(n_present + self.has_missing_value, 1))

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def number_of(self, name: str) -> int:
        if name not in self.names:
            raise DataError(f"No attribute is named {name!r}. {did_you_mean(name, self.names)}")
        return self.names.index(name)

    def labels(self, j: int) -> tuple[str, ...]:
        attribute = self.attributes[j]
        labels = interval_labels(self.cuts[j], attribute) if j in self.cuts else attribute.labels
        extra = self.has_missing_value[j] or not labels
        return (*labels, missing_label(labels)) if extra else labels

    def codes(self, table: Table) -> Array:
        """(rows, attributes), with SKIP for an unseen label or a missing cell without a value."""
        return table.cache.get((self, id(table)), lambda: self._codes(table))

    def _codes(self, table: Table) -> Array:
        columns = [
            interval_numbers(column, self.cuts[j]) if j in self.cuts else column
            for j, column in enumerate(table.columns)
        ]
        codes = np.array(columns, np.int32).reshape(len(columns), table.n_rows)
        if codes.size and codes.min() < 0:
            gap_codes = np.where(self.has_missing_value, self.layout.n_values - 1, SKIP)
            for part in blocks(len(codes), table.n_rows, 1 << 14):
                if (cells := codes[part]).min() < 0:
                    np.copyto(cells, gap_codes[part, None], where=cells == MISSING)
                    np.maximum(cells, SKIP, out=cells)
        return read_only(codes.T)


class CodedData:
    """Training rows as integers, with their counts. Arrays are shared, and so read-only.

    Attributes
    ----------
    codes : int array (n_rows, n_attributes)
        Value numbers from 0; -1 for a missing value that is skipped.
    y : int array (n_rows,)
        Class numbers from 0, in the order of `classes`.
    sample_weight : float array (n_rows,)
    n_values : int array (n_attributes,)
    names, classes : sequences of str
        The attribute names and the class labels.
    """

    def __init__(self, examples: Examples, coder: Coder) -> None:
        self.examples, self.coder, self.layout = examples, coder, coder.layout
        self.codes = self._given_codes = coder.codes(examples.table)
        self.y, self.sample_weight, self.classes = examples.y, examples.weights, examples.classes
        self.n_rows, self.n_attributes = self.codes.shape
        self.n_values, self.n_classes = read_only(self.layout.n_values), len(self.classes)
        self.names = coder.names

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all the learners of this fold."""
        examples = self.examples
        is_as_given = self.y is examples.y and self.sample_weight is examples.weights
        if is_as_given and self.codes is self._given_codes:
            return examples.shared((self.coder, key), compute)
        return compute()  # The other learners must not get the counts of an altered copy.

    def reweighted(self, sample_weight: Array) -> "CodedData":
        """The same rows and intervals with other weights, less the rows of weight 0."""
        examples = self.examples.reweighted(sample_weight)
        # With a cache of its own, so that the counts of each round of a loop are freed.
        table = examples.table.with_columns(examples.table.attributes, examples.table.columns)
        return CodedData(examples.with_table(table), self.coder)

    @property
    def class_counts(self) -> Array:
        """N(class), as (n_classes,)."""
        return np.bincount(self.y, self.sample_weight, self.n_classes)

    @property
    def value_counts(self) -> Array:
        """N(value, class), as (all the values of all the attributes, n_classes)."""
        return self._counted(count_values)

    def attribute_counts(self, attribute: int) -> Array:
        """N(value, class) for one attribute, as (n_values[attribute], n_classes)."""
        return self.value_counts[self.layout.span(attribute)]

    @property
    def pair_counts(self) -> Array:
        """N(value, value, class), numbered as in `value_counts`."""
        return self._counted(count_pairs)

    def counts(self, order: int) -> Counts:
        """The counts of up to `order` values together with the class."""
        counters = (count_values, count_pairs, count_triples)[:order]
        return Counts(self.layout, (self.class_counts, *map(self._counted, counters)))

    def _counted(self, counter: Callable[..., Array]) -> Array:
        arguments = (self.layout, self.codes, self.y, self.sample_weight, self.n_classes)
        return self.shared(counter, lambda: read_only(counter(*arguments)))


def missing_anywhere(table: Table) -> Array:
    """For each attribute, whether it has or declares a missing cell."""
    found = np.array([each.declares_missing for each in table.attributes], dtype=bool)
    # Many short columns are quicker together.
    for places in table.nominal, table.numeric:
        for part in blocks(len(places), table.n_rows, 1 << 16):
            cells = np.array([table.columns[j] for j in places[part]])
            is_gap = cells == MISSING if table.attributes[places[0]].is_nominal else np.isnan(cells)
            found[places[part]] |= is_gap.any(axis=1)
    for j in table.worded:
        found[j] |= table.is_missing(j).any()
    return found


def code(examples: Examples, method: str, bins: int, missing_as_value: bool) -> CodedData:
    """Discretize and number the training rows, once for each setting."""
    table = examples.table
    setting = (method, 0 if method.startswith("mdl") else bins)

    def fit_coder() -> Coder:
        cuts = examples.shared(setting, lambda: cut_points(examples, method, bins))
        none = np.zeros(len(table.attributes), dtype=bool)
        return Coder(table.attributes, cuts, missing_anywhere(table) if missing_as_value else none)

    return CodedData(examples, examples.shared((setting, missing_as_value), fit_coder))
