"""A model's predicted classes and probabilities: the one source of both, for every caller."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.filters.table.arrays import Array, first_largest


class LeastCost(NamedTuple):
    """The class of least expected cost. Ties go to the first."""

    costs: Array  # by actual (rows) and predicted class (columns), in declared order

    def predicted(self, probabilities: Array) -> Array:
        return (probabilities @ self.costs).argmin(axis=1)


class CutOff(NamedTuple):
    """Class number `label` if its probability is `at` or more; else the likeliest other class."""

    label: int
    at: float

    def predicted(self, probabilities: Array) -> Array:
        others = np.where(np.arange(probabilities.shape[1]) == self.label, -1, probabilities)
        return np.where(probabilities[:, self.label] >= self.at, self.label, others.argmax(axis=1))


Rule: TypeAlias = LeastCost | CutOff


@dataclass(frozen=True, eq=False)
class Predictions:
    """Classes are numbered in declared order. The predicted class need not be the likeliest."""

    predicted: Array  # (rows,)
    scores: Array  # (rows, classes): probabilities, or else margins that only rank the rows
    are_probabilities: bool = True

    @classmethod
    def likeliest(cls, probabilities: Array) -> "Predictions":
        """Ties go to the first class."""
        return cls(first_largest(np.asarray(probabilities)), probabilities)

    @classmethod
    def by_rule(cls, probabilities: Array, rule: Rule | None) -> "Predictions":
        if rule is None:
            return cls.likeliest(probabilities)
        return cls(rule.predicted(probabilities), probabilities)

    @property
    def probabilities(self) -> Array:
        """A model that has none gives 1 to the class that it predicts."""
        if self.are_probabilities:
            return self.scores
        return (self.predicted[:, None] == np.arange(self.scores.shape[1])).astype(float)
