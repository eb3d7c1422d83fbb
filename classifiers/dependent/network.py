"""Classifiers in which each attribute depends on the class and on a few other attributes."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from workbench.classifiers.base import Classifier
from workbench.classifiers.structure.axis import Axis
from workbench.classifiers.structure.points import Points
from workbench.classifiers.structure.whole import Structure
from workbench.filters.table.arrays import Array, gathered_sums

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class NetworkClassifier(Classifier):
    """P(y, x) = P(y) prod_i P(x_i | y, parents of i).

    Where a parent is skipped, the attribute depends on its other parents alone.

    Attributes
    ----------
    parents_ : dict of list
        Each attribute's parents, besides the class.
    prior_ : Series
        The probability of each class.
    tables_ : dict of DataFrame
        P(value | parents, class) by attribute, indexed by the parents' values and its own.
    """

    family = "With dependencies"

    def _set_network(
        self, class_counts: Array, parents: Sequence[Sequence[int]], counts: Sequence[Array]
    ) -> None:
        """`counts[i]` is (*parents, child, classes). A parent's first place is for any value."""
        self.log_prior_ = self.log_estimate(class_counts)
        self.parent_numbers_ = [list(each) for each in parents]
        # All the tables are smoothed at once: a group is the child's values in one context.
        sizes = np.repeat(
            [table.shape[-2] for table in counts], [table[..., 0, 0].size for table in counts]
        )
        smoothed = np.concatenate([table.reshape(-1, len(class_counts)) for table in counts])
        smoothed += np.repeat(self.pseudo_count(sizes), sizes)[:, None]
        totals = np.add.reduceat(smoothed, np.cumsum(sizes) - sizes)
        logs = np.log(smoothed / np.repeat(totals, sizes, axis=0))
        self.log_tables_ = np.vstack([logs, np.zeros(len(class_counts))])

    def _shapes(self) -> list[list[int]]:
        sizes = self.coder_.layout.n_values.tolist()
        return [
            [*(sizes[p] + 1 for p in each), sizes[i]] for i, each in enumerate(self.parent_numbers_)
        ]

    def _addressing(self) -> tuple[Array, Array, Array]:
        """Where each table starts, and its parents and their strides, as (most parents, tables)."""
        shape = (max(map(len, self.parent_numbers_)), len(self.parent_numbers_))
        parents, strides, starts = np.zeros(shape, int), np.zeros(shape, np.int32), [0]
        for i, sizes in enumerate(self._shapes()):
            stride = sizes[-1]
            for place, parent in reversed(list(enumerate(self.parent_numbers_[i]))):
                parents[place, i], strides[place, i] = parent, stride
                stride *= sizes[place]
            starts.append(starts[-1] + stride)
        return np.array(starts, dtype=np.int32), parents, strides

    def _places(self, starts: Array, parents: Array, strides: Array, codes: Array) -> Array:
        """Each cell's row in `log_tables_`, as (attributes, rows)."""
        places, shifted = codes.T + starts[:-1, None], codes.T + 1
        for parent, stride in zip(parents, strides, strict=True):
            places += shifted[parent] * stride[:, None]
        places[shifted == 0] = starts[-1]
        return places

    def score_codes(self, codes: Array) -> Array:
        scores = gathered_sums(self.log_tables_, codes, partial(self._places, *self._addressing()))
        scores += self.log_prior_
        return scores

    def structure(self) -> Structure:
        starts, parts = self._addressing()[0], []
        for i, (axes, shape) in enumerate(zip(self._families(), self._shapes(), strict=True)):
            logs = self.log_tables_[starts[i] : starts[i + 1]].reshape(*shape, -1)
            parts.append(Points(axes, logs, n_given=len(axes) - 1))
        return Structure(self.log_prior_, parts)

    def _families(self) -> list[list[Axis]]:
        """For each attribute, its parents' axes and then its own."""
        axes = self.axes()
        return [
            [*(axes[p].with_line_for_unknown() for p in parents), axis]
            for axis, parents in zip(axes, self.parent_numbers_, strict=True)
        ]

    @property
    def parents_(self) -> dict[str, list[str]]:
        """Each attribute's parents, besides the class."""
        names = self.coder_.names
        return {names[i]: [names[p] for p in each] for i, each in enumerate(self.parent_numbers_)}

    @property
    def prior_(self) -> pd.Series:
        return pd.Series(np.exp(self.log_prior_), self._class_index(), name="prior")

    @property
    def tables_(self) -> dict[str, pd.DataFrame]:
        """P(value | parents, class) by attribute, indexed by the parents' values and its own."""
        coder, names, starts, tables = self.coder_, self.coder_.names, self._addressing()[0], {}
        for i, shape in enumerate(self._shapes()):
            members = [*self.parent_numbers_[i], i]
            logs = self.log_tables_[starts[i] : starts[i + 1]].reshape(*shape, -1)
            logs = logs[(slice(1, None),) * (len(members) - 1)]
            index = pd.MultiIndex.from_product(
                [coder.labels(j) for j in members], names=[names[j] for j in members]
            )
            tables[names[i]] = pd.DataFrame(
                np.exp(logs).reshape(len(index), -1),
                index if len(members) > 1 else index.get_level_values(0),
                self._class_index(),
            )
        return tables

    def _sections(self) -> dict[str, pd.Series | pd.DataFrame]:
        parents = self.parents_
        listed = pd.Series(
            {name: ", ".join(each) for name, each in parents.items()}, name="parents"
        )
        tables = {
            f"P({name} | {', '.join([*parents[name], 'class'])})": table
            for name, table in self.tables_.items()
        }
        return {
            "Structure": listed.rename_axis("attribute"),
            "Class probabilities": self.prior_,
        } | tables

    def plot_structure(self, *, ax: "Axes | None" = None) -> "Figure":
        """A figure with an arrow from each parent to its child."""
        from workbench.classifiers.inspection.structure_plot import plot_structure

        check_is_fitted(self)
        return plot_structure(self.parents_, ax)
