"""A tree drawn from left to right, with a line for each leaf so that no two labels overlap."""

import heapq
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from workbench.classifiers.inspection.figure import Figure, class_colour, plain
from workbench.classifiers.standard.c45.tree import Tree
from workbench.classifiers.standard.c45.wording import TreeWording, rows_text
from workbench.classifiers.structure.trees import LEAF
from workbench.filters.common.errors import counted
from workbench.filters.common.parameters import About, Parameter

# Lengths are in inches.
_LETTER = 0.075
_LINE = 0.36
_MOST = Parameter("most", 40, int, about=About("", at_least=2, at_most=1000))


def _shown_branches(tree: Tree, most: int) -> dict[int, list[int]]:
    """The children to draw, by node: the tests with the most rows are opened while they fit."""
    sizes, shown, n_lines = tree.counts.sum(axis=1), {}, 1
    pending = [(0.0, 0)]
    while pending:
        node = heapq.heappop(pending)[1]
        children = list(tree.children(node))
        if node == 0:
            children = sorted(sorted(children, key=lambda child: -sizes[child])[:most])
        if children and n_lines + len(children) - 1 <= most:
            shown[node], n_lines = children, n_lines + len(children) - 1
            for child in children:
                heapq.heappush(pending, (-sizes[child], child))
    return shown


def _heights(shown: dict[int, list[int]]) -> dict[int, float]:
    """By node. A test is level with its first branch, so even a huge tree starts at top left."""
    heights: dict[int, float] = {}
    pending, n_lines = [0], 0
    while pending:
        node = pending.pop()
        pending += shown.get(node, [])[::-1]
        heights[node] = _LINE * n_lines
        n_lines += node not in shown
    return heights


def _box(wording: TreeWording, node: int, is_open: bool) -> tuple[str, dict[str, object]]:
    counts, style = wording.tree.counts[node], {"boxstyle": "round,pad=0.35", "linewidth": 0.8}
    if wording.tree.attribute[node] != LEAF:
        folded = "" if is_open else f" … ({rows_text(counts.sum())})"
        style |= {"facecolor": "white", "edgecolor": "0.3", "linestyle": "-" if is_open else "--"}
        return plain(wording.question(node), 24) + folded, style
    colour = class_colour(counts.argmax())
    style |= {"facecolor": 0.75 + np.array(to_rgb(colour)) / 4, "edgecolor": colour}
    return f"{plain(wording.label(node), 24)} {wording.support(node)}", style


def plot_tree(wording: TreeWording, most: int, ax: Axes | None = None) -> Figure:
    _MOST.check(most, "plot_tree")
    tree, shown = wording.tree, _shown_branches(wording.tree, most)
    y, own_figure = _heights(shown), ax is None
    ax = ax or Figure(layout="none").add_axes((0, 0, 1, 1))
    x, right = {0: 0.0}, 4.2
    for node in sorted(y):
        text, style = _box(wording, node, node in shown)
        ax.text(x[node], y[node], text, fontsize=9, va="center", bbox=style)
        fork = x[node] + _LETTER * sum(1.25 if each.isupper() else 1 for each in text) + 0.18
        right = max(right, fork)
        answers = {child: plain(wording.answer(child), 22) for child in shown.get(node, [])}
        for child, answer in answers.items():
            x[child] = fork + 0.95 * _LETTER * max(map(len, answers.values())) + 0.22
            corners = [x[node], fork, fork, x[child]], [y[node], y[node], y[child], y[child]]
            ax.plot(*corners, color="0.45", linewidth=0.8)
            ax.text(fork + 0.06, y[child] - 0.02, answer, fontsize=8, va="bottom")
    caption = "A leaf shows its class, and (training rows/those of another class)."
    if n_hidden := len(tree.parent) - len(y):
        caption += f"\nNot drawn: {counted(n_hidden, 'node')}. Dashed tests are folded."
    ax.text(-0.05, -0.3, caption, fontsize=8, color="0.35", va="bottom")
    top, bottom = -0.65, max(y.values()) + 0.25
    ax.set(xlim=(-0.15, right), ylim=(bottom, top))
    ax.set_axis_off()
    figure = cast(Figure, ax.get_figure(root=True))
    if own_figure:
        figure.set_size_inches(right + 0.15, bottom - top)
    return figure
