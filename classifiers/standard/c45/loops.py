"""C4.5's inner loops (Quinlan 1993, chapters 2 to 4; 1996), in the Python that numba compiles.

Of the tests with at least the average information gain, the one with the highest gain ratio wins.
Rows whose value is missing add no gain, and count as one more branch in the ratio's denominator.
Until they are compared, gains and entropies are in nats, and times the rows.

The loops stay in one file, since numba renews its cache only when that file changes.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.classifiers.structure.trees import LEAF
from workbench.filters.table.arrays import Array

# Gains, and sums of fractional weights, that differ by less than this are equal.
TOLERANCE = 1e-6
# Pruning prefers the smaller tree unless it is estimated to make this many more errors.
PRUNING_SLACK = 0.1
# A subtree must save more training errors than this to be kept at all.
_COLLAPSE_SLACK = 1e-3
# A gain this far below the average still qualifies.
_GAIN_SLACK = 1e-3
# However large the node, a cut may leave as few rows as this on one side.
_LARGEST_MIN_SIDE = 25
# Rows with missing values are copied to every branch. A level may gain so many.
_MOST_COPIES = 20_000_000
_LN_2 = math.log(2)
_WHOLE_XLOGX = np.array([0.0, *(x * math.log(x) for x in range(1, 4096))])


class Training(NamedTuple):
    """What all the nodes of a tree share."""

    codes: Array  # (attributes, rows): a label's number, a number's rank, or a negative if missing
    y: Array
    values: Array  # the number that each rank stands for, attribute after attribute
    first_value: Array  # by attribute, its first place in `values`; -1 if it has labels
    sets_average: Array  # by attribute, whether its gain counts towards the average
    min_rows: float
    # One flag, at which every loop winds down. Compiled code that raises would leak its arrays.
    halt: Array
    # Where `_count` leaves the codes that occur, ended by -1, and their lines of class counts.
    found: Array
    lines: Array  # by code; -1 if it does not occur
    counts: Array


class Rows(NamedTuple):
    """The rows at a node. After a test on a value that it lacks, a row is at several nodes."""

    numbers: Array
    weights: Array


class Nodes(NamedTuple):
    """Level by level. A spare last node, always a leaf, is reached as LEAF or -1.

    It stands for every branch that no row took during growth, and for the root's parent.
    `test[node]` is LEAF, or the node whose test and branches it uses: itself at first, and one of
    its descendants once that subtree has been raised.
    """

    test: list[int]
    attribute: list[int]
    cut: list[int]  # the highest rank that goes left, or -1 for labels
    branch: list[int]
    first_child: list[int]


def _xlogx(x: float) -> float:
    if 0 <= x < len(_WHOLE_XLOGX) and x == int(x):
        return _WHOLE_XLOGX[int(x)]
    return x * math.log(x) if x > 0 else 0.0


def _sum(numbers: Array) -> float:
    """NumPy's and numba's own sums add in different orders, and so round differently."""
    total = 0.0
    for each in numbers:
        total += each
    return total


def _entropy(counts: Array) -> float:
    entropy = _xlogx(_sum(counts))
    for each in counts:
        entropy -= _xlogx(each)
    return entropy


def _errors(counts: Array) -> float:
    most = 0.0
    for each in counts:
        most = max(most, each)
    return _sum(counts) - most


def estimated_errors(counts: Array, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors. `z` is the normal quantile of that limit.

    The limit is exact for no errors, Wilson's with a continuity correction for one or more, and
    linear between the two.
    """
    n, errors = max(_sum(counts), 1e-12), _errors(counts)
    whole = max(errors, 1.0)
    rate = min((whole + 0.5) / n, 1.0)
    spread = z * math.sqrt(rate * (1 - rate) * n + z * z / 4)
    extra = max(n * (rate * n + z * z / 2 + spread) / (n + z * z) - whole, 0.0)
    flawless = n * (1 - confidence ** (1 / n))
    return errors + flawless + min(errors, 1.0) * (extra - flawless)


def _class_counts(data: Training, rows: Rows) -> Array:
    counts = np.zeros(data.counts.shape[1])
    for i in range(len(rows.numbers)):
        counts[data.y[rows.numbers[i]]] += rows.weights[i]
    return counts


def _count(data: Training, rows: Rows, attribute: int) -> int:
    """Fill in `found`, in order, and the `lines` of `counts`. Gives how many codes occur."""
    codes, y, (numbers, weights) = data.codes[attribute], data.y, rows
    found, lines, counts = data.found, data.lines, data.counts
    for code in found:
        if code < 0:
            break
        lines[code] = -1
    size, low, high = 0, len(lines), 0
    for i in range(len(numbers)):
        code = codes[numbers[i]]
        if code >= 0:
            if lines[code] < 0:
                for label in range(counts.shape[1]):
                    counts[size, label] = 0.0
                found[size], lines[code] = code, size
                size, low, high = size + 1, min(low, code), max(high, code)
            counts[lines[code], y[numbers[i]]] += weights[i]
    if high - low > 16 * size:  # Close codes are put in order sooner by a scan.
        found[:size].sort()
    else:
        size = 0
        for code in range(low, high + 1):
            found[size] = code
            size += int(lines[code] >= 0)
    found[size] = -1
    return size


def _multiway(data: Training, size: int, known: Array) -> tuple[float, float]:
    """The gain, or -inf if the test is not allowed; and the sum of w ln w over the branches."""
    gain, branches, n_large = _entropy(known), 0.0, 0
    for line in range(size):
        weight = _sum(data.counts[line])
        gain -= _entropy(data.counts[line])
        branches += _xlogx(weight)
        n_large += int(weight >= data.min_rows - TOLERANCE)
    return gain if n_large >= 2 else -math.inf, branches


def _best_cut(data: Training, size: int, known: Array) -> tuple[float, float, int]:
    """As `_multiway`, with the place in `found` of the highest rank that goes left."""
    found, lines, counts, total = data.found, data.lines, data.counts, _sum(known)
    least = max(data.min_rows, min(0.1 * total / len(known), _LARGEST_MIN_SIDE)) - TOLERANCE
    below, terms, entropies = np.zeros(len(known)), np.zeros(len(known)), np.zeros(size)
    for label in range(len(known)):
        terms[label] = _xlogx(known[label])
    left, all_terms, lowest, n_cuts = 0.0, _sum(terms), math.inf, 0
    for place in range(size - 1):
        line = lines[found[place]]
        for label in range(len(known)):
            if counts[line, label] > 0:  # Only the classes that move need new logarithms.
                below[label] += counts[line, label]
                left += counts[line, label]
                term = _xlogx(below[label]) + _xlogx(known[label] - below[label])
                all_terms += term - terms[label]
                terms[label] = term
        entropies[place] = math.inf
        if min(left, total - left) >= least:
            entropies[place] = _xlogx(left) + _xlogx(total - left) - all_terms
            lowest, n_cuts = min(lowest, entropies[place]), n_cuts + 1
    if not n_cuts:
        return -math.inf, 0.0, 0
    # The lowest cut wins a tie.
    place, left = 0, _sum(counts[lines[found[0]]])
    while entropies[place] > lowest + TOLERANCE * _LN_2 * total:
        place += 1
        left += _sum(counts[lines[found[place]]])
    # A cut pays for the bits that single it out among the candidates (Quinlan 1996).
    gain = _entropy(known) - entropies[place] - math.log(n_cuts)
    return gain, _xlogx(left) + _xlogx(total - left), place


def _highest_below_middle(values: Array, low: int, high: int) -> int:
    """A threshold is a number of the training table: the highest that is not past the midpoint."""
    middle = values[low] / 2 + values[high] / 2 + (1e-9 * values[high] - 1e-9 * values[low])
    while high - low > 1:
        between = (low + high) // 2
        low, high = (between, high) if values[between] <= middle else (low, between)
    return low


def best_test(data: Training, rows: Rows) -> tuple[int, int]:
    """The attribute or LEAF; and the highest rank that goes left, or -1 for labels."""
    total, n_attributes = _sum(rows.weights), len(data.codes)
    gains, ratios = np.zeros(n_attributes), np.zeros(n_attributes)
    cuts, known = np.zeros(n_attributes, np.int64), np.zeros(data.counts.shape[1])
    gain_sum, n_voters, in_bits = 0.0, 0, total * _LN_2
    for j in range(n_attributes):
        size, first = _count(data, rows, j), data.first_value[j]
        if size < 2:
            continue
        for label in range(len(known)):
            known[label] = _sum(data.counts[:size, label])
        if first < 0:
            gain, branches = _multiway(data, size, known)
            cuts[j] = -1
        else:
            gain, branches, place = _best_cut(data, size, known)
            low, high = data.found[place], data.found[place + 1]
            cuts[j] = _highest_below_middle(data.values[first:], low, high)
        if gain / in_bits > (-math.inf if first < 0 else TOLERANCE):
            spread = _xlogx(total) - branches - _xlogx(total - _sum(known))
            gains[j], ratios[j] = gain / in_bits, gain / spread if spread > 0 else 0.0
            if data.sets_average[j]:
                gain_sum, n_voters = gain_sum + gains[j], n_voters + 1
    top = 0.0
    for j in range(n_attributes):
        if not n_voters or gains[j] < gain_sum / n_voters - _GAIN_SLACK:
            ratios[j] = 0.0
        top = max(top, ratios[j])
    for j in range(n_attributes):
        if top > TOLERANCE and ratios[j] >= top - TOLERANCE:
            return j, cuts[j]
    return LEAF, -1


def _divided(data: Training, rows: Rows, attribute: int, cut: int) -> list[tuple[int, Rows]]:
    """Each branch that a row takes, with its rows. One without a value goes down them all."""
    codes, lines, (numbers, weights) = data.codes[attribute], data.lines, rows
    size = _count(data, rows, attribute) if cut < 0 else 2
    # A part for each branch, and a last one for the rows without a value.
    parts, totals = np.zeros(len(numbers), np.int64), np.zeros(size + 1)
    sizes, ends = np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64)
    for i in range(len(numbers)):
        code = codes[numbers[i]]
        parts[i] = size if code < 0 else lines[code] if cut < 0 else int(code > cut)
        sizes[parts[i]] += 1
        totals[parts[i]] += weights[i]
    branches: list[tuple[int, Rows]] = []
    if size * sizes[size] > _MOST_COPIES + len(numbers):
        data.halt[0] = True
    if data.halt[0]:
        return branches
    for part in range(size):
        ends[part + 1] = ends[part] + sizes[part] + sizes[size]
    below, known = Rows(np.zeros(ends[size], np.int64), np.zeros(ends[size])), _sum(totals[:size])
    for i in range(len(numbers)):
        is_known = parts[i] < size
        for part in range(parts[i] if is_known else 0, parts[i] + 1 if is_known else size):
            share = 1.0 if is_known else totals[part] / known
            below.numbers[ends[part]], below.weights[ends[part]] = numbers[i], weights[i] * share
            ends[part] += 1
    for place in range(size):
        branch = data.found[place] if cut < 0 else place
        part = lines[branch] if cut < 0 else place
        start, end = ends[part] - sizes[part] - sizes[size], ends[part]
        branches.append((branch, Rows(below.numbers[start:end], below.weights[start:end])))
    return branches


def _grown(data: Training, root: Rows) -> Nodes:
    attributes = []
    cuts = []
    errors = []
    branches, first_children, level = [-1], [1], [root]
    while len(level):
        below = []
        n_rows = 0
        for rows in level:
            counts, attribute, cut = _class_counts(data, rows), LEAF, -1
            is_large = _sum(counts) >= 2 * (data.min_rows - TOLERANCE)
            if is_large and _errors(counts) > TOLERANCE and not data.halt[0]:
                attribute, cut = best_test(data, rows)
            attributes.append(attribute)
            cuts.append(cut)
            errors.append(_errors(counts))
            if attribute != LEAF:
                for branch, part in _divided(data, rows, attribute, cut):
                    branches.append(branch)
                    below.append(part)
                    n_rows += len(part.numbers)
            first_children.append(len(branches))
            if n_rows > _MOST_COPIES + len(root.numbers):
                data.halt[0] = True
        level = below
    tests = [LEAF] * (len(branches) + 1)
    # A subtree that makes no fewer training errors than a leaf would is collapsed.
    for node in range(len(branches) - 1, -1, -1):
        as_tree = 0.0
        for child in range(first_children[node], first_children[node + 1]):
            as_tree += errors[child]
        if attributes[node] != LEAF and as_tree < errors[node] - _COLLAPSE_SLACK:
            tests[node], errors[node] = node, as_tree
    return Nodes(tests, attributes, cuts, branches, first_children)


def _children(data: Training, nodes: Nodes, node: int, rows: Rows) -> list[tuple[int, int, Rows]]:
    """For each branch that these rows take: its number, its node, and its rows."""
    test = nodes.test[node]
    child, end = nodes.first_child[test], nodes.first_child[test + 1]
    children = []
    for branch, part in _divided(data, rows, nodes.attribute[test], nodes.cut[test]):
        was_grown = child < end and nodes.branch[child] == branch
        children.append((branch, child if was_grown else LEAF, part))
        child += int(was_grown)
    return children


def _estimate(
    data: Training, nodes: Nodes, root: int, rows: Rows, confidence: float, z: float
) -> float:
    """The estimated errors of a subtree, if it had to classify these rows."""
    total, waiting = 0.0, [(-1, root, rows)]
    while len(waiting):
        _, node, rows = waiting.pop()
        if nodes.test[node] == LEAF:
            total += estimated_errors(_class_counts(data, rows), confidence, z)
        else:
            for child in _children(data, nodes, node, rows):
                waiting.append(child)
    return total


def _prune(
    data: Training, nodes: Nodes, root: Rows, confidence: float, z: float, raising: bool
) -> None:
    """From the bottom up. A test comes up twice: to be expanded, and to be judged."""
    tests, as_tree = nodes.test, np.zeros(len(nodes.test))
    waiting = [(0, -1, root, False, LEAF)]
    while len(waiting):
        node, parent, rows, is_expanded, largest = waiting.pop()
        if tests[node] != LEAF and not is_expanded:
            children, most = _children(data, nodes, node, rows), 0.0
            for _, child, part in children:
                # Of equal branches, the last is taken.
                weight = _sum(part.weights)
                if weight >= most - TOLERANCE:
                    largest, most = child, weight
            waiting.append((node, parent, rows, True, largest))
            for _, child, part in children:
                waiting.append((child, node, part, False, LEAF))
            as_tree[node] = 0.0
            continue
        as_leaf, as_branch = estimated_errors(_class_counts(data, rows), confidence, z), math.inf
        if raising and tests[largest] != LEAF:
            as_branch = _estimate(data, nodes, largest, rows, confidence, z)
        if tests[node] == LEAF or as_leaf <= min(as_tree[node], as_branch) + PRUNING_SLACK:
            tests[node] = LEAF
            as_tree[parent] += as_leaf
        elif as_branch <= as_tree[node] + PRUNING_SLACK:
            # A raised subtree now has more rows, so it is pruned again.
            tests[node] = tests[largest]
            waiting.append((node, parent, rows, False, LEAF))
        else:
            as_tree[parent] += as_tree[node]


def build(
    data: Training, root: Rows, confidence: float, z: float, raising: bool
) -> tuple[list[int], list[float]]:
    """A tree, pruned unless `confidence` is 0. It is given level by level, in two flat lists.

    One has each node's parent, branch, attribute and cut; the other has its class counts.
    """
    nodes = _grown(data, root)
    if confidence:
        _prune(data, nodes, root, confidence, z, raising)
    numbers: list[int] = []
    counts = []
    level = [(-1, -1, 0, root)]
    while len(level):
        below = []
        for parent, branch, node, rows in level:
            test, attribute, cut = nodes.test[node], LEAF, -1
            if test != LEAF:
                attribute, cut = nodes.attribute[test], nodes.cut[test]
                for outcome, child, part in _children(data, nodes, node, rows):
                    below.append((len(numbers) // 4, outcome, child, part))
            for number in (parent, branch, attribute, cut):
                numbers.append(number)
            for count in _class_counts(data, rows):
                counts.append(count)
        level = below
    return numbers, counts
