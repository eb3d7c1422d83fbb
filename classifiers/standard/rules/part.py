"""PART: each rule is the largest leaf of a C4.5 tree that is grown only as far as it must be."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.c45.growing import Grower, normal_quantile
from workbench.classifiers.standard.c45.loops import PRUNING_SLACK, TOLERANCE, estimated_errors
from workbench.classifiers.standard.limits import check_class_table
from workbench.classifiers.standard.rules.decision_list import (
    Condition,
    Conditions,
    DecisionList,
    covers,
)
from workbench.classifiers.structure.trees import LEAF
from workbench.filters.common.parameters import About
from workbench.filters.selection.information import scaled_entropy
from workbench.filters.table.arrays import Array
from workbench.filters.table.table import Examples

# Far past any rule that can be read, and within Python's limit on recursion.
_MOST_CONDITIONS = 200


class PART(DecisionList, name="PART"):
    """Frank and Witten's rules, each from a partial C4.5 tree (a reconstruction).

    The rows that a rule covers are set aside, and the next tree is grown on the others.

    Examples
    --------
    >>> print(wb.PART().fit(wb.load("weather")).to_text())
    if outlook = overcast then yes (4)
    if humidity = high then no (5/1)
    otherwise yes (5/1)
    """

    source = "Frank and Witten 1998"
    is_reconstruction = True

    prune: Annotated[bool, About("Cut back a tree where that lowers its estimated error")] = True
    confidence: Annotated[
        float, About("Confidence of that estimate; smaller prunes more", above=0, at_most=0.5)
    ] = 0.25
    min_leaf_rows: Annotated[
        int, About("Fewest rows in at least two branches of a test", at_least=1)
    ] = 2

    def _learn_rules(self, examples: Examples) -> list[Conditions]:
        check_class_table("PART", examples, copies=4)
        tree = _PartialTree(self, Grower(Columns.of_examples(examples), self.min_leaf_rows))
        rules, rows = [], np.arange(len(examples.y))
        while len(rows):
            weights = examples.weights[rows]
            tree.grower.begin_tree(weights.sum())
            rule = tree.largest_leaf(rows, weights, ()).rule
            if not rule:
                break
            if not covers(rule, examples.table, rows).any():
                # The leaf had only parts of rows, each of which lacks one of the values.
                rule = tuple(each._replace(or_missing=True) for each in rule)
            rules.append(rule)
            rows = rows[~covers(rule, examples.table, rows)]
        return rules


class _Leaf(NamedTuple):
    rows: float
    rule: Conditions


@dataclass(frozen=True)
class _PartialTree:
    options: PART
    grower: Grower

    def largest_leaf(self, rows: Array, weights: Array, path: Conditions) -> _Leaf:
        """Branches are expanded from the purest, until one does not end as a leaf."""
        columns, total = self.grower.columns, weights.sum()
        y, size, here = columns.y[rows], columns.n_classes, _Leaf(total, path)
        counts = np.bincount(y, weights, size)
        is_small = total < 2 * (self.options.min_leaf_rows - TOLERANCE)
        if is_small or counts.max() > total - TOLERANCE or len(path) == _MOST_CONDITIONS:
            return here
        j, cut = self.grower.best_test(rows, weights)
        if j == LEAF:
            return here
        codes = columns.codes[j, rows]
        known = codes >= 0
        outcomes, branch = np.unique(
            (codes if cut < 0 else codes > cut)[known], return_inverse=True
        )
        below = np.bincount(branch * size + y[known], weights[known], len(outcomes) * size)
        below = below.reshape(-1, size)
        shares = below.sum(axis=1) / below.sum()
        leaves = []
        for b in (scaled_entropy(below.T) / shares).round(6).argsort(kind="stable"):
            # A row without a value goes down every branch, with that branch's share of its weight.
            parts = weights * shares[b]
            parts[known] = weights[known] * (branch == b)
            or_missing = bool(shares[b] > 0.5 and not known.all())
            condition = Condition(int(j), "=", int(outcomes[b]), or_missing)
            if cut >= 0:
                threshold = float(columns.values[j][cut])
                condition = Condition(int(j), ">" if b else "<=", threshold, or_missing)
            leaves.append(self.largest_leaf(rows[parts > 0], parts[parts > 0], (*path, condition)))
            if len(leaves[-1].rule) > len(path) + 1:
                break
        else:
            below = below + shares[:, None] * (counts - below.sum(axis=0))
            limit = self.options.confidence, normal_quantile(self.options.confidence)
            as_leaf, *as_tree = (estimated_errors(each, *limit) for each in (counts, *below))
            if self.options.prune and as_leaf <= sum(as_tree) + PRUNING_SLACK:
                return here
        return max(leaves, key=lambda leaf: round(leaf.rows, 6))
