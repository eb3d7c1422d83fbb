"""RIPPER: rules for one class after another, grown, pruned and revised by description length."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from scipy.special import xlogy

from workbench.classifiers.base import Seed
from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.c45.loops import TOLERANCE
from workbench.classifiers.standard.rules.candidates import candidates
from workbench.classifiers.standard.rules.decision_list import (
    Condition,
    Conditions,
    DecisionList,
    covers,
)
from workbench.filters.common.parameters import About
from workbench.filters.table.arrays import Array
from workbench.filters.table.splitting import hold_out
from workbench.filters.table.table import Examples

# Rules are added until the description is this many bits longer than the shortest so far.
_SURPLUS_BITS = 64
# Conditions say much the same as one another, so a rule is charged only this share of its bits.
_RULE_COST = 0.5


class RIPPER(DecisionList, name="RIPPER"):
    """Cohen's rules for each class in turn, from the rarest; Weka's JRip (a reconstruction).

    A rule is grown on some of the rows that are left, and pruned on the others. The commonest
    class needs no rules. A missing cell meets no condition.

    Examples
    --------
    >>> print(wb.RIPPER().fit(wb.load("iris")).to_text())
    if petallength <= 2.6 then Iris-setosa (50)
    if petalwidth <= 1.65 and petallength <= 4.95 then Iris-versicolor (47)
    otherwise Iris-virginica (53/3)
    """

    source = "Cohen 1995"
    revision = 1
    is_reconstruction = True

    folds: Annotated[int, About("One row in so many is held out for pruning", at_least=2)] = 3
    min_rule_rows: Annotated[
        float, About("Fewest rows that a growing rule must cover", above=0)
    ] = 2
    optimisations: Annotated[int, About("Rounds in which each rule is revised", at_least=0)] = 2
    prune: Annotated[bool, About("Prune the rules, and revise them")] = True
    random_state: Seed = 0

    def _learn_rules(self, examples: Examples) -> list[Conditions]:
        columns, random = Columns.of_examples(examples), np.random.default_rng(self.random_state)
        counts = np.bincount(examples.y, examples.weights)
        order = [k for k in counts.argsort(kind="stable") if counts[k]]
        rules: list[Conditions] = []
        rows = np.arange(len(examples.y))
        for label in order[:-1]:
            search = _Search(self, examples, columns, rows, examples.y == label, random)
            found = search.completed([])
            for _ in range(self.optimisations * self.prune):
                found = search.completed(search.revised(found))
            rules, rows = rules + found, rows[~search.covered(found)]
        return rules


@dataclass(eq=False)
class _Search:
    """The rules that tell one class from the rest of the `rows`."""

    options: RIPPER
    examples: Examples
    columns: Columns
    rows: Array
    is_positive: Array
    random: np.random.Generator

    def __post_init__(self) -> None:
        weights = self.examples.weights
        self.positive, self.negative = weights * self.is_positive, weights * ~self.is_positive
        numbers = list(self.columns.values)
        self.n_conditions = int(self.columns.sizes.sum() + self.columns.sizes[numbers].sum())
        self._covers: dict[Conditions, Array] = {}

    def covered(self, rules: list[Conditions]) -> Array:
        """For each of the `rows`, whether any of the rules covers it."""
        found = np.zeros(len(self.rows), dtype=bool)
        for rule in rules:
            if rule not in self._covers:
                self._covers[rule] = covers(rule, self.examples.table, self.rows)
            found |= self._covers[rule]
        return found

    def completed(self, rules: list[Conditions]) -> list[Conditions]:
        """With new rules for the positive rows that are left, less any that save no bits."""
        shortest = self._bits(rules)
        while self.is_positive[left := self.rows[~self.covered(rules)]].any():
            growing, pruning = self._divided(left)
            rule = self._pruned(self._grown((), growing), pruning, "precision")
            taken = left[covers(rule, self.examples.table, left)]
            if not rule or self.positive[taken].sum() <= self.negative[taken].sum():
                break
            rules = [*rules, rule]
            shortest = min(shortest, bits := self._bits(rules))
            if bits > shortest + _SURPLUS_BITS:
                break
        return self._compressed(rules) if self.options.prune else rules

    def revised(self, rules: list[Conditions]) -> list[Conditions]:
        """Each rule, or one grown afresh, or one grown from it: whichever describes best."""
        for place in range(len(rules)):
            before, rule, after = rules[:place], rules[place], rules[place + 1 :]
            growing, pruning = self._divided(self.rows[~self.covered(before)])
            # The set's errors on the rows that a later rule covers do not depend on this one.
            pruning = np.setdiff1d(pruning, self.rows[self.covered(after)], assume_unique=True)
            rivals = [self._pruned(self._grown(x, growing), pruning, "error") for x in ((), rule)]
            sets = [[*before, each, *after] for each in dict.fromkeys([rule, *rivals]) if each]
            rules = min(sets, key=lambda each: self._bits(self._compressed(each, place + 1)))
        return rules

    def _divided(self, rows: Array) -> tuple[Array, Array]:
        if not self.options.prune or not len(rows):
            return rows, rows[:0]
        labels = self.examples.with_table(self.examples.table.select([])).take(rows)
        division = hold_out(labels, 1 / self.options.folds, int(self.random.integers(2**32)))
        return (
            (rows[division.train], rows[division.test]) if len(division.train) else (rows, rows[:0])
        )

    def _grown(self, rule: Conditions, rows: Array) -> Conditions:
        table = self.examples.table
        rows = rows[covers(rule, table, rows)]
        while self.negative[rows].any() and (condition := self._best_condition(rows)):
            rule, rows = (*rule, condition), rows[covers((condition,), table, rows)]
        return rule

    def _best_condition(self, rows: Array) -> Condition | None:
        """By FOIL's gain: the positive rows that remain, times the rise in their log share."""
        y, weights = self.is_positive[rows], self.examples.weights[rows]
        before, most, best = (weights @ y + 1) / (weights.sum() + 1), TOLERANCE, None
        for found in candidates(self.columns, rows, y, weights, 2):
            negative, positive = np.stack([found.inside, found.outside], axis=1)
            gains = positive * np.log((positive + 1) / (positive + negative + 1) / before)
            gains[positive + negative < self.options.min_rule_rows - TOLERANCE] = 0
            gains[:, found.is_number & found.is_last] = gains[1, ~found.is_number] = 0
            place, side = divmod(int(gains.T.argmax()), 2)
            if gains[side, place] > most:
                most, best = (
                    gains[side, place],
                    found.condition(place, self.columns, inside=not side),
                )
        return best

    def _pruned(
        self, rule: Conditions, rows: Array, aim: Literal["precision", "error"]
    ) -> Conditions:
        """The beginning of the rule that does best on held-out rows; of equals, the shortest."""
        if not rule or not len(rows):
            return rule
        worth = []
        for condition in rule:
            rows = rows[covers((condition,), self.examples.table, rows)]
            p, n = self.positive[rows].sum(), self.negative[rows].sum()
            worth.append((p + 1) / (p + n + 2) if aim == "precision" else p - n)
        return rule[: int(np.argmax(worth)) + 1]

    def _compressed(self, rules: list[Conditions], first: int = 0) -> list[Conditions]:
        """From the last rule back to `first`, each goes if the description is no longer without."""
        times = np.sum([self.covered([rule]) for rule in rules], axis=0)
        kept, shortest = list(rules), self._exception_bits(self.covered(rules))
        for place in reversed(range(first, len(rules))):
            fewer = times - self.covered([rules[place]])
            bits = self._exception_bits(fewer > 0)
            if bits <= shortest + self._rule_bits(rules[place]):
                times, shortest = fewer, bits
                del kept[place]
        return kept

    def _bits(self, rules: list[Conditions]) -> float:
        return sum(map(self._rule_bits, rules)) + self._exception_bits(self.covered(rules))

    def _rule_bits(self, rule: Conditions) -> float:
        """To say how many conditions it has, and which of all the possible ones they are."""
        k, n = len(rule), self.n_conditions
        return _RULE_COST * (np.log2(k) + _subset_bits(n, k, k / n))

    def _exception_bits(self, is_covered: Array) -> float:
        """To say which rows the rules get wrong, in the code of Quinlan 1995."""
        inside, outside = self.rows[is_covered], self.rows[~is_covered]
        sides = [
            (self.examples.weights[inside].sum(), self.negative[inside].sum()),
            (self.examples.weights[outside].sum(), self.positive[outside].sum()),
        ]
        (n_fewer, fewer_errors), (n_more, more_errors) = sorted(sides)
        # The larger side is expected to have half of the errors.
        expected = (fewer_errors + more_errors) / 2 / n_more
        own_rate = fewer_errors / n_fewer if n_fewer else 0
        return _subset_bits(n_more, more_errors, expected) + _subset_bits(
            n_fewer, fewer_errors, own_rate
        )


def _subset_bits(n: float, k: float, chance: float) -> float:
    """To single out k things of n, of which each has that chance."""
    chance = min(max(chance, 1e-300), 1 - 1e-16)
    return float(-(xlogy(k, chance) + xlogy(n - k, 1 - chance)) / np.log(2))
