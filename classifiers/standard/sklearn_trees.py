"""Growing the trees of scikit-learn's `RandomForestClassifier`, without its bookkeeping.

Each tree's `fit` checks the classes and weights anew, which on a small table takes longer than
growing it. The builder behind it is private, so it is used only in the releases that we have tried.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import sklearn

from workbench.filters.table.arrays import Array

NEWEST_TRIED = (1, 9)


class Forest(NamedTuple):
    classes: Array  # those that have rows, which are the columns of a tree's values
    trees: list[Any]


def grown_forest(
    X: Array, y: Array, weights: Array, n_trees: int, seed: int | None, **options: Any
) -> Forest:
    """`X` is in single precision. The `options` are `max_features` and `min_samples_leaf`."""
    from sklearn.tree import DecisionTreeClassifier

    n_rows, random = len(X), np.random.RandomState(seed)
    chances = None if (weights == 1).all() else weights / weights.sum()
    classes, numbers = np.unique(y, return_inverse=True)

    def sample(tree_seed: int) -> Array:
        random.seed(tree_seed)
        times = np.bincount(random.choice(n_rows, n_rows, p=chances), minlength=n_rows)
        random.seed(tree_seed)
        return times.astype(float)

    def fitted(times: Array) -> Any:
        return DecisionTreeClassifier(**options, random_state=random).fit(X, numbers, times)

    first_seed, *seeds = random.randint(2**31 - 1, size=n_trees).tolist()
    first = fitted(sample(first_seed))
    is_tried = tuple(map(int, sklearn.__version__.split(".")[:2])) <= NEWEST_TRIED
    grow = _builder_like(first, X, numbers) if is_tried else lambda times: fitted(times).tree_
    return Forest(classes, [first.tree_, *(grow(sample(each)) for each in seeds)])


def _builder_like(model: Any, X: Array, y: Array) -> Callable[[Array], Any]:
    """From the rows' weights to the tree that `model.fit` would grow."""
    from sklearn.tree._criterion import Gini
    from sklearn.tree._splitter import BestSplitter
    from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

    n_classes, least = np.array([model.n_classes_], np.intp), model.min_samples_leaf
    column, has_gaps = y.astype(float)[:, None], np.isnan(X).any(axis=0)
    gaps, any_depth = has_gaps if has_gaps.any() else None, 2**31 - 1

    def grow(weights: Array) -> Any:
        splitter = BestSplitter(
            Gini(1, n_classes), model.max_features_, least, 0.0, model.random_state, None
        )
        tree = Tree(X.shape[1], n_classes, 1)
        builder = DepthFirstTreeBuilder(splitter, 2 * least, least, 0.0, any_depth, 0.0)
        builder.build(tree, X, column, weights, gaps)
        return tree

    return grow
