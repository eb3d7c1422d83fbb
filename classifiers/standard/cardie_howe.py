"""Nearest neighbours, with attribute weights of its own for each new row."""

import numpy as np
import pandas as pd

from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.c45.growing import Grower
from workbench.classifiers.standard.knn import KNN
from workbench.classifiers.standard.limits import check_class_table
from workbench.classifiers.structure.trees import LEAF
from workbench.filters.table.arrays import Array
from workbench.filters.table.table import Examples, Table


class CardieHowe(KNN, name="Cardie-Howe"):
    """kNN on the attributes of a row's path through a tree, by their gains (a reconstruction).

    Only the abstract could be read. Our choices: an unpruned C4.5 tree; a test's information gain
    on its own node's rows, summed where an attribute is tested twice; 0 for attributes off the
    path; and kNN's distance. A row with a missing value takes every branch, in part.

    Attributes
    ----------
    tree_ : Tree
        The unpruned tree, as in `C45`.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.load("iris")
    >>> model = wb.CardieHowe(k=5).fit(data)
    >>> model.predict([[7.9, 2.0, 1.5, 0.2]]).tolist()
    ['Iris-setosa']
    """

    source = "Cardie and Howe 1997"
    is_reconstruction = True

    def fit_table(self, examples: Examples) -> None:
        check_class_table("Cardie-Howe", examples, copies=4)
        super().fit_table(examples)
        self.tree_ = Grower(Columns.of_examples(examples)).tree(examples.weights)

    def _attribute_weights(self, table: Table) -> Array:
        weights, gains = np.zeros((len(table.columns), table.n_rows)), self.tree_.gains()
        for row, node, _, share in self.tree_.as_trees().walk(table):
            # A leaf's gain is 0, so it does not matter that its attribute is -1.
            gained = gains[node] if share is None else share * gains[node]
            np.add.at(weights, (self.tree_.attribute[node], row), gained)
        return weights

    def _sections(self) -> dict[str, pd.Series | pd.DataFrame]:
        tree, attributes = self.tree_, self._seen_attributes()
        inner, sizes = tree.attribute != LEAF, tree.counts.sum(axis=1)
        gains = (tree.gains() * sizes / sizes[0])[inner]
        mean = np.bincount(tree.attribute[inner], gains, len(attributes))
        names = pd.Index([each.name for each in attributes], name="attribute")
        weights = pd.Series(mean, names, name="weight")
        return {"Mean weights of the training rows, in bits": weights} | super()._sections()
