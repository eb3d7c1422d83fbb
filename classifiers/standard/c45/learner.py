"""C4.5 as a learner."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from workbench.classifiers.base import Learner
from workbench.classifiers.standard.c45.columns import Columns
from workbench.classifiers.standard.c45.growing import Grower
from workbench.classifiers.standard.c45.wording import TreeWording
from workbench.classifiers.standard.limits import check_class_table, single_row
from workbench.classifiers.structure.trees import LEAF
from workbench.classifiers.structure.whole import Structure
from workbench.filters.common.parameters import About
from workbench.filters.table.inputs import RowLike
from workbench.filters.table.schema import as_one_row
from workbench.filters.table.table import Examples

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INDENT = "|   "
_MOST_SUMMARY_LINES = 200


class C45(Learner, name="C4.5"):
    """Quinlan's decision tree: tests chosen by gain ratio, then pruned. Weka calls it J48.

    A nominal attribute has a branch for each label, and a numeric one is cut in two. A row whose
    value is missing goes down every branch, in proportion to the rows that have one.

    Attributes
    ----------
    n_leaves_ : int
        As Weka counts them: with one for each label that brought no rows to a test.
    depth_ : int
        The most tests on a path.
    tree_ : Tree
        The nodes as arrays: `parent`, `branch`, `attribute`, `threshold` and `counts`.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.load("weather-numeric")
    >>> model = wb.C45().fit(data)
    >>> print(model.to_text())
    outlook = sunny
    |   humidity <= 75: yes (2)
    |   humidity > 75: no (3)
    outlook = overcast: yes (4)
    outlook = rainy
    |   windy = TRUE: no (2)
    |   windy = FALSE: yes (3)
    >>> model.path(data.X.iloc[0]).index.tolist()
    ['(all rows)', 'outlook = sunny', 'humidity > 75']
    """

    family = "Baselines"
    source = "Quinlan 1993 and 1996"

    prune: Annotated[bool, About("Cut back the tree where that lowers its estimated error")] = True
    confidence: Annotated[
        float, About("Confidence of that estimate; smaller prunes more", above=0, at_most=0.5)
    ] = 0.25
    subtree_raising: Annotated[bool, About("Pruning may replace a test by its largest branch")] = (
        True
    )
    min_leaf_rows: Annotated[
        int, About("Fewest rows in at least two branches of a test", at_least=1)
    ] = 2
    laplace: Annotated[bool, About("Add 1 to a leaf's counts, so that no probability is 0")] = False

    def fit_table(self, examples: Examples) -> None:
        check_class_table("C4.5", examples, copies=4)
        grower = Grower(Columns.of_examples(examples), self.min_leaf_rows)
        confidence = self.confidence if self.prune else 0
        self.tree_ = grower.tree(examples.weights, confidence, self.subtree_raising)

    def structure(self) -> Structure:
        trees = self.tree_.as_trees(self.laplace)
        return Structure(np.zeros(trees.n_classes), [trees], "shares")

    @property
    def n_leaves_(self) -> int:
        tested = self.tree_.attribute[self.tree_.attribute != LEAF]
        return 1 + sum((len(self._seen_attributes()[j].labels) or 2) - 1 for j in tested)

    @property
    def depth_(self) -> int:
        return int(self.tree_.depths()[-1])

    def _wording(self) -> TreeWording:
        check_is_fitted(self)
        return TreeWording(self.tree_, self._seen_attributes(), self.class_labels_)

    def to_text(self) -> str:
        """The whole tree. A leaf shows its class, and (training rows/those that it gets wrong)."""
        return "\n".join(
            f"{_INDENT * depth}{test}{': ' * bool(leaf)}{leaf}"
            for depth, test, leaf in self._wording().lines()
        )

    def plot_tree(self, *, most: int = 40, ax: "Axes | None" = None) -> "Figure":
        """A drawing of the tree. Past `most` leaves, the tests with the fewest rows are folded."""
        from workbench.classifiers.standard.c45.drawing import plot_tree

        return plot_tree(self._wording(), most, ax)

    def path(self, row: RowLike) -> pd.DataFrame:
        """The tests that a row passes, with the training rows and class probabilities after each.

        `row` is a Series, a dict, a list or a table of one row. The last line is the prediction. A
        missing value ends the path, since from there the row follows every branch.
        """
        wording, table, tree = (
            self._wording(),
            single_row(self._encode(as_one_row(row))),
            self.tree_,
        )
        steps, nodes = ["(all rows)"], [0]
        for moves in tree.as_trees().walk(table):
            (onward,) = moves.onward
            if onward <= nodes[-1]:
                break
            steps.append(wording.test(onward))
            nodes.append(onward)
        if tree.attribute[last := nodes[-1]] != LEAF:
            why = "is unknown: all branches" if onward < 0 else "has no branch for this label"
            steps.append(f"{wording.question(last)} {why}")
            nodes.append(last)
        chances = tree.probabilities(self.laplace)[nodes]
        chances[-1] = self.table_proba(table)[0]
        columns = ["rows", *(f"p({label})" for label in self.class_labels_)]
        cells = np.column_stack([tree.counts[nodes].sum(axis=1), chances])
        return pd.DataFrame(cells, pd.Index(steps, name="test"), columns)

    def _sections(self) -> dict[str, pd.Series | pd.DataFrame]:
        lines = list(islice(self._wording().lines(), _MOST_SUMMARY_LINES + 1))
        title = f"Tree (leaves: {self.n_leaves_:,}; depth: {self.depth_})"
        if len(lines) > _MOST_SUMMARY_LINES:
            lines, title = lines[:-1], f"{title}: the start of to_text()"
        tests = pd.Index([_INDENT * line.depth + line.test for line in lines], name="test")
        outline = pd.Series([line.leaf for line in lines], tests, name="class (rows/wrong)")
        rows = pd.Series(self.tree_.counts[0], self._class_index(), name="rows")
        return {title: outline, "Training rows": rows}
