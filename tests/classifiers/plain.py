"""The published formulas as plain loops over rows, sharing no code with the learners.

A row is a list of value numbers, with None for a skipped cell.
"""

import math
from collections import Counter
from itertools import combinations

import numpy as np


class Rows:
    def __init__(self, X, y, missing="skip", m=1.0, smoothing="m"):
        self.m, self.laplace = m, smoothing == "laplace"
        self.gaps = [missing == "value" and X[name].isna().any() for name in X]
        self.sizes = [len(X[n].cat.categories) + gap for n, gap in zip(X, self.gaps, strict=True)]
        self.attributes, self.classes = range(X.shape[1]), range(len(y.cat.categories))
        self.rows, self.y = self.read(X), y.cat.codes.tolist()

    def read(self, X):
        absent = [n - 1 if gap else None for n, gap in zip(self.sizes, self.gaps, strict=True)]
        codes = zip(*(X[name].cat.codes.tolist() for name in X), strict=True)
        return [[absent[i] if v < 0 else v for i, v in enumerate(row)] for row in codes]

    def count(self, x, same, k=None, known=()):
        """Rows of class k that agree with x in the attributes `same`, and have those in `known`."""
        return sum(
            k in (None, label)
            and all(row[i] == x[i] for i in same)
            and all(row[i] is not None for i in known)
            for row, label in zip(self.rows, self.y, strict=True)
        )

    def estimate(self, count, total, n_values):
        if self.laplace:
            return (count + 1) / (total + n_values)
        return (count + self.m / n_values) / (total + self.m)

    def joint(self, x, parents, k):
        """P(class, the parents' values)"""
        cells = len(self.classes) * math.prod(self.sizes[p] for p in parents)
        return self.estimate(self.count(x, parents, k), self.count(x, (), known=parents), cells)

    def conditional(self, x, child, parents, k):
        total = self.count(x, parents, k, known=[child])
        return self.estimate(self.count(x, [*parents, child], k), total, self.sizes[child])

    def present(self, x):
        return [i for i in self.attributes if x[i] is not None]

    def naive(self, x, weight=lambda i, value, k: 1):
        return normalised(
            self.joint(x, (), k)
            * math.prod(
                self.conditional(x, i, (), k) ** weight(i, x[i], k) for i in self.present(x)
            )
            for k in self.classes
        )

    def averaged(self, x, n, weight=lambda parents: 1):
        """AnDE, falling back to n - 1 when no set of parents was seen."""
        present = self.present(x)
        sets = [s for s in combinations(present, n) if self.count(x, s) and weight(s)]
        if not sets:
            return self.averaged(x, n - 1) if n > 1 else self.naive(x)
        return normalised(
            sum(
                weight(s)
                * self.joint(x, s, k)
                * math.prod(self.conditional(x, c, s, k) for c in present if c not in s)
                for s in sets
            )
            for k in self.classes
        )

    def network(self, x, parents):
        return normalised(
            self.joint(x, (), k)
            * math.prod(
                self.conditional(x, i, [p for p in parents[i] if x[p] is not None], k)
                for i in self.present(x)
            )
            for k in self.classes
        )

    def without_subsumed(self, x, threshold):
        def implies(j, i):
            return threshold < self.count(x, [j]) == self.count(x, [i, j])

        def dropped(i):
            others = [j for j in self.present(x) if j != i]
            return any(implies(j, i) and not (implies(i, j) and i < j) for j in others)

        return [None if value is None or dropped(i) else value for i, value in enumerate(x)]

    def column(self, i):
        return [row[i] for row in self.rows]

    def relevance(self, i):
        return information(self.column(i), self.y)

    def dependence(self, i, j):
        return information(self.column(i), self.column(j), self.y)


def normalised(scores):
    scores = np.array(list(scores))
    return scores / scores.sum()


def entropy(*columns):
    counts = Counter(zip(*columns, strict=True)).values()
    return -sum(n / sum(counts) * math.log(n / sum(counts)) for n in counts)


def information(first, second, given=None):
    """I(first; second | given) in nats, over the rows in which both are known."""
    rows = [r for r in zip(first, second, given or [0] * len(first), strict=True) if None not in r]
    if not rows:
        return 0.0
    a, b, c = zip(*rows, strict=True)
    return round(entropy(a, c) + entropy(b, c) - entropy(a, b, c) - entropy(c), 12)
