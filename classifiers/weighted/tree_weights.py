"""Weights from how near the root of decision trees an attribute is tested."""

from typing import Annotated

import numpy as np

from workbench.classifiers.base import Seed
from workbench.classifiers.registry import register
from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.c45.growing import Grower
from workbench.classifiers.structure.trees import LEAF
from workbench.classifiers.weighted.base import WeightedNB
from workbench.filters.common.parameters import About
from workbench.filters.table.arrays import Array
from workbench.filters.table.coded import CodedData


def least_depths(data: CodedData, weights: Array) -> Array:
    """By attribute, in an unpruned C4.5 tree: 1 at the root, 2 below it, ...; inf if unused."""
    tree = Grower(Columns.of_codes(data)).tree(weights)
    depths, tests = np.full(data.n_attributes, np.inf), tree.attribute != LEAF
    np.minimum.at(depths, tree.attribute[tests], tree.depths()[tests] + 1)
    return depths


class MH(WeightedNB, name="MH"):
    """The mean of 1 / sqrt(depth) over ten C4.5 trees (a reconstruction).

    We know it from Zaidi et al.'s equation 8. Our choices: the trees are unpruned, have two rows
    or more in two branches of each split, and see the discretized table.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.load("monks-3")
    >>> model = wb.MH(n_trees=20).fit(data.X, data.y)
    >>> model.weights_[model.weights_ > 0].index.tolist()
    ['a2', 'a4', 'a5']
    """

    source = "Hall 2007"
    is_reconstruction = True

    n_trees: Annotated[int, About("Number of trees", at_least=1)] = 10
    sample_share: Annotated[
        float, About("Size of each tree's bootstrap sample, as a share of the rows", above=0)
    ] = 0.5
    max_depth: Annotated[int | None, About("Deepest level that counts", at_least=1)] = None
    select: Annotated[bool, About("Set every weight above 0 to 1")] = False
    random_state: Seed = 0

    def learn_weights(self, data: CodedData) -> Array:
        def grow() -> Array:
            random, total = np.random.default_rng(self.random_state), data.sample_weight.sum()
            size = max(1, round(self.sample_share * total))
            samples = random.multinomial(size, data.sample_weight / total, self.n_trees)
            return np.array([least_depths(data, sample) for sample in samples])

        depths = data.shared(("trees", self.n_trees, self.sample_share, self.random_state), grow)
        weights = np.where(depths <= (self.max_depth or np.inf), depths**-0.5, 0).mean(axis=0)
        return weights > 0 if self.select else weights


class SBC(MH, name="SBC"):
    """As MH, from the top three levels of five trees on 10% samples (a reconstruction).

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.load("monks-3")
    >>> model = wb.SBC(sample_share=0.5, select=True).fit(data.X, data.y)
    >>> model.weights_.round(2).to_dict()
    {'a1': 0.0, 'a2': 1.0, 'a3': 0.0, 'a4': 1.0, 'a5': 1.0, 'a6': 0.0}
    """

    source = "Ratanamahatana and Gunopulos 2003"
    is_reconstruction = True

    n_trees = 5
    sample_share = 0.1
    max_depth = 3


register(
    "MH-FS", MH, summary="Selects the attributes that MH weights (a reconstruction).", select=True
)
register(
    "SBC-FS",
    SBC,
    summary="Selects the attributes that SBC weights (a reconstruction).",
    select=True,
)
