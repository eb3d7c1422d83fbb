"""Breiman's random forest, on raw numbers and one-hot nominals."""

from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from workbench.classifiers.base import Learner, Seed
from workbench.classifiers.standard.sklearn_trees import Forest, grown_forest
from workbench.classifiers.structure.trees import LEAF, Trees
from workbench.classifiers.structure.whole import Structure
from workbench.filters.common.parameters import About
from workbench.filters.table.arrays import Array, blocks, ratio
from workbench.filters.table.matrix import MatrixCoder
from workbench.filters.table.table import Examples, Table

# Past this, trees spend hours on peeling off one rare label after another.
_MOST_CELLS, _LABELS_KEPT = 1 << 28, 100


class ForestNodes(NamedTuple):
    """The nodes of all of scikit-learn's trees, which test the columns of a matrix."""

    classes: Array
    roots: Array
    children: Array  # (nodes, 2); negative at a leaf
    feature: Array
    threshold: Array
    missing_goes_left: Array
    probabilities: Array

    @classmethod
    def of(cls, forest: Forest) -> Self:
        trees = forest.trees
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        values = np.concatenate([tree.value[:, 0] for tree in trees])
        return cls(
            forest.classes,
            roots,
            np.concatenate(
                [np.where(c < 0, c, c + r) for c, r in zip(children, roots, strict=True)]
            ),
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.missing_go_to_left for tree in trees]).astype(bool),
            values / values.sum(axis=1, keepdims=True),
        )

    def as_trees(self, matrix: MatrixCoder, kept: Array | None, n_classes: int) -> Trees:
        """As tests of the table's own columns. `kept` are the matrix's columns in use."""
        nodes, layout, is_test = np.arange(len(self.feature)), matrix.layout, self.feature >= 0
        slot = self.feature.clip(0) if kept is None else kept[self.feature.clip(0)]
        column = layout.owner[slot]
        label = slot - layout.starts[column]
        n_labels = np.array([len(a.labels) if a.is_nominal else -1 for a in matrix.attributes])
        by_label = is_test & (n_labels[column] >= 0)
        is_listed = by_label & (label < n_labels[column])
        left, right = np.where(is_test, self.children.T, nodes)
        # Past an attribute's labels comes the column that marks its missing cells.
        is_gap_left = np.where(by_label, is_listed, self.missing_goes_left)
        values = np.zeros((len(nodes), n_classes))
        values[:, self.classes] = self.probabilities
        return Trees(
            roots=self.roots,
            column=np.where(is_test, column, LEAF),
            threshold=np.where(is_test & ~by_label, _in_double_precision(self.threshold), np.nan),
            exits=np.column_stack([left, right, left, np.where(is_gap_left, left, right)]),
            listed=np.column_stack([nodes, label, right])[is_listed],
            values=values,
            first_class=np.zeros(len(nodes), dtype=np.int8),
            n_classes=n_classes,
        )


def _in_double_precision(thresholds: Array) -> Array:
    """The greatest doubles that are at most these once scikit-learn has made them singles."""
    with np.errstate(over="ignore"):
        low = thresholds.astype(np.float32)
        low = np.where(low > thresholds, np.nextafter(low, np.float32(-np.inf)), low)
        middle = low.astype(float) / 2 + np.nextafter(low, np.float32(np.inf)).astype(float) / 2
        return np.where(middle.astype(np.float32) == low, middle, np.nextafter(middle, -np.inf))


class RF(Learner, name="RF"):
    """A random forest of 100 unpruned trees.

    If a column for each label would take over 1 GB, an attribute keeps its 100 commonest labels,
    and the others count as one.

    Attributes
    ----------
    importances_ : Series
        Each attribute's share of the decrease in impurity.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.load("monks-3")
    >>> model = wb.RF(n_trees=20).fit(data.X, data.y)
    >>> sorted(model.importances_.nlargest(2).index)
    ['a2', 'a5']
    """

    family = "Baselines"
    source = "Breiman 2001; grown by scikit-learn"

    n_trees: Annotated[int, About("Number of trees", at_least=1)] = 100
    max_features: Annotated[
        Literal["sqrt", "log2", "all"], About("How many columns each split may choose from")
    ] = "sqrt"
    min_leaf_rows: Annotated[int, About("Fewest rows in a leaf", at_least=1)] = 1
    random_state: Seed = 0

    def fit_table(self, examples: Examples) -> None:
        self.matrix_ = MatrixCoder.learn(examples, fill_missing=False)
        X = self.matrix_.sparse(examples.table).astype(np.float32)
        self.columns_: Array | None = None  # Those of the matrix that are in use, if not all.
        if X.shape[0] * X.shape[1] > _MOST_CELLS:
            self.columns_ = self.matrix_.common_columns(X, _LABELS_KEPT)
            X = X[:, self.columns_]
            self.matrix_.check_dense(X.shape[0] * X.shape[1] / 2, examples.table)
        self._grow(X.toarray(), examples)

    def _grow(self, X: Array, examples: Examples) -> None:
        self.forest_: Forest | None = grown_forest(
            X,
            examples.y,
            examples.weights,
            self.n_trees,
            self.random_state,
            max_features=None if self.max_features == "all" else self.max_features,
            min_samples_leaf=self.min_leaf_rows,
        )
        for name in ("trees_", "column_importances_"):
            self.__dict__.pop(name, None)

    @cached_property
    def trees_(self) -> Trees:
        assert self.forest_ is not None
        nodes = ForestNodes.of(self.forest_)
        return nodes.as_trees(self.matrix_, self.columns_, len(self.class_labels_))

    @cached_property
    def column_importances_(self) -> Array:
        assert self.forest_ is not None
        sums = np.sum([tree.compute_feature_importances() for tree in self.forest_.trees], axis=0)
        return ratio(sums, sums.sum())

    def _saved_state(self) -> dict[str, Any]:
        """Arrays outlive scikit-learn's versions, and its trees do not."""
        if not hasattr(self, "forest_"):
            return super()._saved_state()
        plain = {"trees_": self.trees_, "column_importances_": self.column_importances_}
        return super()._saved_state() | plain | {"forest_": None}

    def _matrix(self, table: Table) -> csr_array:
        X = self.matrix_.sparse(table).astype(np.float32)
        return X if self.columns_ is None else X[:, self.columns_]

    def structure(self) -> Structure:
        return Structure(np.zeros(len(self.class_labels_)), [self.trees_], "shares")

    def table_proba(self, table: Table) -> Array:
        return self._probabilities(table, None)

    def _probabilities(self, table: Table, X: csr_array | None) -> Array:
        """`X` is the table's matrix, if that is at hand."""
        if self.forest_ is None:
            return self.trees_.scores(table) / len(self.trees_.roots)
        # scikit-learn's compiled walk is several times quicker than ours.
        X = self._matrix(table) if X is None else X
        probabilities = np.zeros((table.n_rows, len(self.class_labels_)))
        for rows in blocks(X.shape[0], X.shape[1], cells=1 << 24):
            block = X[rows].toarray()
            sums = sum(tree.predict(block) for tree in self.forest_.trees)
            probabilities[rows, self.forest_.classes] = sums / len(self.forest_.trees)
        return probabilities

    @property
    def importances_(self) -> pd.Series:
        """Each attribute's share of the decrease in impurity."""
        layout = self.matrix_.layout
        owners = layout.owner if self.columns_ is None else layout.owner[self.columns_]
        shares = np.bincount(owners, self.column_importances_)
        names = pd.Index([each.name for each in self.matrix_.attributes], name="attribute")
        return pd.Series(shares, names, name="importance")

    def _sections(self) -> dict[str, pd.Series | pd.DataFrame]:
        return {"Importance": self.importances_}
