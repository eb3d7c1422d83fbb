"""A tree of one test."""

import numpy as np
from sklearn.utils import Tags

from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.limits import check_class_table
from workbench.classifiers.standard.rules.candidates import candidates
from workbench.classifiers.standard.rules.decision_list import Conditions, DecisionList
from workbench.filters.selection.information import scaled_entropy
from workbench.filters.table.table import Examples


class Stump(DecisionList, name="Stump"):
    """The one test that leaves the least entropy. Weka calls it DecisionStump.

    It sets one label against the others, or cuts a number in two. Missing cells are a third branch.

    Examples
    --------
    >>> print(wb.Stump().fit(wb.load("weather")).to_text())
    if outlook = overcast then yes (4)
    if outlook != overcast then yes (10/5)
    otherwise yes (0)
    """

    source = "Iba and Langley 1992"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

    def _learn_rules(self, examples: Examples) -> list[Conditions]:
        check_class_table("Stump", examples, copies=6)
        columns, y, weights = Columns.of_examples(examples), examples.y, examples.weights
        totals = np.bincount(y, weights, columns.n_classes)[:, None]
        least, tolerance = scaled_entropy(totals)[0], 1e-10 * totals.sum()
        rules: list[Conditions] = []
        for found in candidates(columns, np.arange(len(y)), y, weights, columns.n_classes):
            missing = (totals - found.inside - found.outside).clip(0)
            entropy = np.sum([scaled_entropy(x) for x in (found.inside, found.outside, missing)], 0)
            entropy[found.is_number & found.is_last] = np.inf
            best = int(np.argmax(entropy <= entropy.min() + tolerance))
            if entropy[best] < least - tolerance:
                least = entropy[best]
                rules = [(found.condition(best, columns, inside=side),) for side in (True, False)]
        return rules
