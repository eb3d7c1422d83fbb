"""Naive Bayes with a weight on each term:

score(y) = w(y) ln P(y) + sum_i w(i, x_i, y) ln P(x_i | y)
"""

from abc import abstractmethod
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from workbench.classifiers.base import Classifier, Discretization
from workbench.classifiers.structure.densities import (
    Density,
    Mixture,
    Neighbourhood,
    ValueCounts,
    log_densities,
)
from workbench.classifiers.structure.part import Part
from workbench.classifiers.structure.points import Points
from workbench.classifiers.structure.whole import Structure
from workbench.classifiers.weighted.moments import Moments
from workbench.classifiers.weighted.optimisation.evidence import RowTerms, TrainingScores
from workbench.filters.common.errors import DataError, listing
from workbench.filters.common.parameters import About
from workbench.filters.table.arrays import Array
from workbench.filters.table.coded import CodedData
from workbench.filters.table.counts import Counts
from workbench.filters.table.layout import Layout
from workbench.filters.table.splitting import Division, evidence_folds, folds
from workbench.filters.table.table import Examples, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DENSITIES = ("gaussian", "kde", "knn")
# A column of so many labels, with fewer rows than this to each, can remember its rows' classes.
_MANY_LABELS, _ROWS_A_LABEL = 20, 50


def _slot_weights(weights: Array, layout: Layout) -> Array:
    """Weights of any granularity as a row for each value, of one or of one for each class."""
    per_row = weights.reshape(len(weights), -1)
    return per_row if len(per_row) == layout.n_slots else per_row[layout.owner]


def cell_weights(weights: Array, layout: Layout, n_classes: int) -> Array:
    return np.broadcast_to(_slot_weights(weights, layout), (layout.n_slots, n_classes))


def _densities_of(
    density: Mixture | Neighbourhood, column: Array, n_classes: int, rows: slice
) -> Array:
    return log_densities(density, column[rows], n_classes)


def _with_rare_labels(data: CodedData) -> list[int]:
    many = np.flatnonzero(data.n_values >= _MANY_LABELS).tolist()
    many = [j for j in many if j not in data.coder.cuts]
    if not many or data.examples.relations.are_ignored:
        return []
    units = data.examples.relations.units
    n_witnesses = data.n_rows if units is None else units.max() + 1
    return [j for j in many if data.n_values[j] * _ROWS_A_LABEL > n_witnesses]


class WeightedNB(Classifier):
    """A weighted naive Bayes: write `learn_weights`.

    Attributes
    ----------
    weights_ : Series or DataFrame
        By attribute, or by attribute and value; with a column for each class if they differ.
    prior_ : Series
        The probability of each class.
    tables_ : dict of DataFrame
        P(value | class) by attribute. A Gaussian gives its mean and deviation instead.

    Examples
    --------
    >>> import workbench as wb
    >>> class ByValues(wb.WeightedNB):
    ...     def learn_weights(self, data):
    ...         return 1 / data.n_values
    >>> data = wb.load("monks-1")
    >>> ByValues().fit(data.X, data.y).weights_.round(2).to_dict()
    {'a1': 0.33, 'a2': 0.33, 'a3': 0.5, 'a4': 0.33, 'a5': 0.25, 'a6': 0.5}
    """

    family = "Weighted by a heuristic"

    numeric: Annotated[
        Literal[Discretization, "gaussian", "kde", "knn"],
        About("Cut numbers into intervals, or estimate their density"),
    ] = "mdl"  # type: ignore[assignment]
    neighbours: Annotated[int, About("Size of the neighbourhood for knn", at_least=1)] = 20

    @abstractmethod
    def learn_weights(self, data: CodedData) -> Any:
        """One number; or one for each attribute or each value; or a row of them for each class.

        The shapes are (), (attributes,), (values,), (attributes, classes) and (values, classes),
        with values numbered as in `data.value_counts`. A dict, a Series or a DataFrame is matched
        by its labels, as those of `weights_`.
        """

    @property
    def is_reconstruction(self) -> bool:
        return self.numeric in ("kde", "knn")

    def _discretization(self) -> str:
        # Even beside densities, heuristics and value weights are computed from intervals.
        return "mdl" if self.numeric in DENSITIES else self.numeric

    def fit_codes(self, data: CodedData) -> None:
        self._estimate_tables(data.counts(1))
        if self.numeric in DENSITIES:
            self.moments_: dict[int, Moments] = {}
            self._estimate_densities(data.examples, data.counts(1))
        self._set_weights(self.learn_weights(data))

    def _estimate_tables(self, counts: Counts) -> None:
        self.log_prior_ = self.log_estimate(counts.classes)
        self.log_table_ = self._log_conditionals(counts.layout, counts.values)
        self.prior_weights_ = np.ones(len(self.log_prior_))
        self.densities_: dict[int, Mixture | Neighbourhood] = {}

    def _log_conditionals(self, layout: Layout, counts: Array, left_out: float = 0.0) -> Array:
        added = self.pseudo_count(layout.n_values)[layout.owner, None]
        totals = layout.by_attribute(counts + added)[layout.owner]
        # Leaving a row out must not take a count below zero.
        removed = np.minimum(counts, left_out)
        return np.log((counts - removed + added) / (totals - removed))

    def _estimate_densities(self, examples: Examples, counts: Counts) -> None:
        """Gaussians add these rows to their earlier ones."""
        for j in self.coder_.cuts:
            column = examples.table.columns[j]
            seen = ValueCounts.of(column, examples.y, examples.weights, len(examples.classes))
            if str(self.numeric) == "gaussian":
                moments = Moments.of(seen)
                self.moments_[j] = self.moments_[j].plus(moments) if j in self.moments_ else moments
                if self.moments_[j].n_values > 1:
                    self.densities_[j] = self.moments_[j].gaussians()
            elif len(seen.values) > 1:
                self.densities_[j] = self._density(seen)
            # The density replaces the intervals' terms, which now say only if it is missing.
            span = counts.layout.span(j)
            terms, own = self.log_table_[span], counts.values[span]
            terms[:] = 0
            if self.coder_.has_missing_value[j]:
                terms[:-1], terms[-1] = self.log_estimate(np.stack([own[:-1].sum(0), own[-1]]))

    def _density(self, seen: ValueCounts) -> Mixture | Neighbourhood:
        if str(self.numeric) != "knn":
            return Mixture.learn(seen)
        below = np.vstack([np.zeros(seen.counts.shape[1]), seen.counts.cumsum(axis=0)])
        n_values = max(1.0, float(seen.counts.sum()) / self.neighbours)
        added = float(self.pseudo_count(np.array(n_values)))
        return Neighbourhood(seen.values, below, self.neighbours, added, n_values)

    def _set_weights(self, weights: Any) -> None:
        names, n_slots = self.coder_.names, self.coder_.layout.n_slots
        if isinstance(weights, dict | pd.Series | pd.DataFrame):
            weights = self._aligned(weights)
        try:
            array = np.array(weights, dtype=float)
        except (TypeError, ValueError):
            array = np.array(np.nan)
        if array.ndim == 0:
            array = np.full(len(names), array)
        owner, n_classes = type(self).__name__, len(self.log_prior_)
        if len(array) not in (len(names), n_slots) or array.shape[1:] not in ((), (n_classes,)):
            raise DataError(
                f"{owner}.learn_weights returned shape {array.shape}; expected one weight for each "
                f"of the {len(names)} attributes or {n_slots} values, or {n_classes} for each."
            )
        if not np.isfinite(array).all():
            raise DataError(f"{owner}.learn_weights must return finite numbers, not {weights!r}.")
        self.weight_array_ = array

    def _aligned(self, weights: Any) -> Any:
        """Labelled weights in the model's order. An index of 0, 1, 2, ... is left as it is."""
        table = pd.Series(weights) if isinstance(weights, dict) else weights
        by_value = table.index.nlevels > 1
        wanted = [self._value_index() if by_value else self.coder_.names, self.class_labels_]
        for axis, (given, labels) in enumerate(zip(table.axes, wanted, strict=False)):
            if set(given) == set(labels) and given.is_unique:
                table = table.reindex(labels, axis=axis)
            elif given.tolist() != list(range(len(given))):
                raise DataError(
                    f"{type(self).__name__}.learn_weights labelled its weights {listing(given)}; "
                    f"expected {listing(labels)}, in any order."
                )
        return table

    def evidence(self, data: CodedData, *, leave_one_out: bool = False) -> TrainingScores:
        """The training rows' log probabilities, for trying weights on: see `TrainingScores`.

        A column of many rare labels would remember each row's class, so it is counted on other
        folds. So are all columns in place of `leave_one_out`, if the rows are not independent.
        """
        if leave_one_out and self.densities_:
            raise DataError(f"leave_one_out needs intervals, not numeric={self.numeric!r}.")
        examples, table, held_out = data.examples, self.log_table_.copy(), None
        row_terms: dict[int, RowTerms] = {
            j: partial(_densities_of, density, examples.table.columns[j], data.n_classes)
            for j, density in self.densities_.items()
        }
        divisions, crossed = None, list(range(data.n_attributes))
        if leave_one_out and (divisions := evidence_folds(examples)) is None:
            one_row = min(1.0, data.sample_weight.min())
            held_out = self._log_conditionals(data.layout, data.value_counts, one_row)
        elif not leave_one_out and (crossed := _with_rare_labels(data)):
            divisions = folds(examples, 5, 0)
        for j in crossed if divisions else ():
            row_terms[j] = self._from_other_folds(data, j, divisions or []).__getitem__
            table[data.layout.span(j)] = 0
        return TrainingScores(data, table, self.log_prior_, held_out, row_terms)

    def _from_other_folds(self, data: CodedData, j: int, divisions: list[Division]) -> Array:
        """ln P(x_j | class) for each training row, as (rows, classes). 0 if it is in no fold."""
        codes, terms = data.codes[:, j], np.zeros((data.n_rows, data.n_classes))
        cells, size = (codes + 1) * data.n_classes + data.y, (data.n_values[j] + 1) * data.n_classes
        for train, test in divisions:
            counts = np.bincount(cells[train], data.sample_weight[train], size)
            terms[test] = self.log_estimate(counts.reshape(-1, data.n_classes)[1:])[codes[test]]
        return terms * (codes >= 0)[:, None]

    def _cell_weights(self) -> Array:
        return cell_weights(self.weight_array_, self.coder_.layout, len(self.log_prior_))

    def score_codes(self, codes: Array) -> Array:
        layout = self.coder_.layout
        scores = layout.sum_rows(codes, _slot_weights(self.weight_array_, layout) * self.log_table_)
        scores += self.prior_weights_ * self.log_prior_
        return scores

    def _log_scores(self, table: Table) -> Array:
        scores = super()._log_scores(table)
        for j in self.densities_:
            scores += self._density_terms(table, j) * self._row_weights(table, j)
        return scores

    def _density_terms(self, table: Table, j: int) -> Array:
        return log_densities(self.densities_[j], table.columns[j], len(self.log_prior_))

    def _row_weights(self, table: Table, j: int) -> Array:
        return self._cell_weights()[self.coder_.layout.span(j)][self.coder_.codes(table)[:, j]]

    def _attribute_terms(self, table: Table, j: int) -> Array:
        """ln P(x_j | class) for each row, unweighted, as (rows, classes)."""
        codes = self.coder_.codes(table)[:, j]
        terms = self.log_table_[self.coder_.layout.span(j)].take(codes, axis=0)
        terms[codes < 0] = 0
        return terms + self._density_terms(table, j) if j in self.densities_ else terms

    def structure(self) -> Structure:
        weights, layout = self._cell_weights(), self.coder_.layout
        points = weights * self.log_table_
        parts: list[Part] = []
        for j, axis in enumerate(self.axes()):
            parts.append(Points([axis], points[layout.span(j)]))
            if j in self.densities_:
                parts.append(Density(self.densities_[j], Points([axis], weights[layout.span(j)])))
        return Structure(self.prior_weights_ * self.log_prior_, parts)

    def _weighs_values(self) -> bool:
        return len(self.weight_array_) > len(self.coder_.attributes)

    @property
    def weights_(self) -> pd.Series | pd.DataFrame:
        """By attribute, or by attribute and value; with a column for each class if they differ."""
        by_value = self._weighs_values()
        index = self._value_index() if by_value else pd.Index(self.coder_.names, name="attribute")
        if self.weight_array_.ndim == 2:
            return pd.DataFrame(self.weight_array_, index, self._class_index(), copy=True)
        return pd.Series(self.weight_array_, index, name="weight", copy=True)

    @property
    def prior_(self) -> pd.Series:
        return pd.Series(np.exp(self.log_prior_), self._class_index(), name="prior")

    @property
    def tables_(self) -> dict[str, pd.DataFrame]:
        """P(value | class) by attribute. A Gaussian gives its mean and deviation instead."""
        tables = {}
        for j, name in enumerate(self.coder_.names):
            density = self.densities_.get(j)
            if density is None:
                values = np.exp(self.log_table_[self.coder_.layout.span(j)])
                labels = self.coder_.labels(j)
            elif isinstance(density, Mixture):
                shares = zip(density.centres, density.log_shares, strict=True)
                means = np.array([centres @ np.exp(logs) for centres, logs in shares])
                values = np.stack(
                    [density.origin + density.unit * means, density.unit * density.widths]
                )
                labels = ("mean", "bandwidth" if str(self.numeric) == "kde" else "deviation")
            else:
                continue
            tables[name] = pd.DataFrame(values, pd.Index(labels, name=name), self._class_index())
        return tables

    def _sections(self) -> dict[str, pd.Series | pd.DataFrame]:
        weights = {} if (self.weight_array_ == 1).all() else {"Weights": self.weights_}
        tables = {f"P({name} | class)": table for name, table in self.tables_.items()}
        return weights | {"Class probabilities": self.prior_} | tables

    def plot_weights(self, *, most: int = 40, ax: "Axes | None" = None) -> "Figure":
        """A figure of the weights, beside how much each attribute matters."""
        from workbench.classifiers.inspection.weights_plot import plot_weights

        check_is_fitted(self)
        return plot_weights(self, most, ax)
