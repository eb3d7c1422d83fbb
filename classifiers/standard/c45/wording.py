"""A tree in words: its tests, its leaves, and the whole as an outline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.classifiers.standard.c45.tree import Tree
from workbench.classifiers.structure.trees import LEAF
from workbench.filters.table.arrays import Array
from workbench.filters.table.table import EPOCH, Attribute

_MOST_NAMED_EMPTY_BRANCHES = 10


class Line(NamedTuple):
    depth: int
    test: str
    leaf: str  # empty if there are more tests below


def rows_text(weight: float) -> str:
    return f"{weight:.2f}".rstrip("0").removesuffix(".")


def support_text(counts: Array) -> str:
    """The rows and, after a slash, how many of them are not of the commonest class."""
    errors = rows_text(counts.sum() - counts.max())
    return f"({rows_text(counts.sum())}{'' if errors == '0' else '/' + errors})"


def threshold_text(threshold: float, attribute: Attribute) -> str:
    if attribute.kind == "date":
        moment = EPOCH + np.timedelta64(round(threshold * 86_400), "s")
        return str(moment).removesuffix("T00:00:00")
    return repr(float(threshold)).removesuffix(".0")


@dataclass(frozen=True)
class TreeWording:
    tree: Tree
    attributes: Sequence[Attribute]
    classes: Sequence[str]

    def question(self, node: int) -> str:
        return self.attributes[self.tree.attribute[node]].name

    def answer(self, child: int) -> str:
        """The outcome that leads to a node, such as "= sunny" or "<= 75"."""
        parent, branch = self.tree.parent[child], self.tree.branch[child]
        attribute, threshold = (
            self.attributes[self.tree.attribute[parent]],
            self.tree.threshold[parent],
        )
        if attribute.is_nominal:
            return f"= {attribute.labels[branch]}"
        return f"{'>' if branch else '<='} {threshold_text(threshold, attribute)}"

    def test(self, child: int) -> str:
        return f"{self.question(self.tree.parent[child])} {self.answer(child)}"

    def label(self, node: int) -> str:
        return self.classes[self.tree.counts[node].argmax()]

    def support(self, node: int) -> str:
        return support_text(self.tree.counts[node])

    def lines(self) -> Iterator[Line]:
        """Depth first. Labels that brought no rows to a node follow its other branches."""
        if self.tree.attribute[0] == LEAF:
            yield Line(0, "every row", f"{self.label(0)} {self.support(0)}")
        pending: list[tuple[Line, int]] = self._branches(0, 0)[::-1]
        while pending:
            line, node = pending.pop()
            yield line
            if not line.leaf:
                pending += self._branches(node, line.depth + 1)[::-1]

    def _branches(self, node: int, depth: int) -> list[tuple[Line, int]]:
        children, branches = self.tree.children(node), []
        for child in children:
            is_leaf = self.tree.attribute[child] == LEAF
            leaf = f"{self.label(child)} {self.support(child)}" if is_leaf else ""
            branches.append((Line(depth, self.test(child), leaf), child))
        labels = self.attributes[self.tree.attribute[node]].labels if children else ()
        if len(labels) - len(children) > _MOST_NAMED_EMPTY_BRANCHES:
            empty = [f"any of {len(labels) - len(children):,} other labels"]
        else:
            taken = set(self.tree.branch[children].tolist())
            empty = [label for number, label in enumerate(labels) if number not in taken]
        leaf = f"{self.label(node)} (0)"
        return branches + [(Line(depth, f"{self.question(node)} = {e}", leaf), node) for e in empty]
