"""Random orders of rows, and samples drawn with replacement."""

import numpy as np

from workbench.filters.table.arrays import Array
from workbench.filters.table.table import Examples, Table


def random_order(n: int, *seed: int) -> Array:
    """A permutation from raw bits, which NumPy keeps the same from release to release."""
    return np.random.PCG64(list(seed)).random_raw(n).argsort()


def bootstrap(
    examples: Examples, random: np.random.Generator, share: float = 1.0, *, copies: bool = False
) -> Examples:
    """Rows drawn with replacement, by their weight.

    A row drawn twice is one row of twice the weight, so that inner folds cannot part it from its
    copy. With `copies` it is two rows, and every weight is 1.
    """
    total = float(examples.weights.sum())
    n_rows = len(examples.y) if copies else max(len(examples.y), round(min(total, 1e15)))
    draws = random.multinomial(max(1, round(share * n_rows)), examples.weights / total)
    rows = np.flatnonzero(draws)
    if copies:
        return examples.take(rows.repeat(draws[rows])).reweighted(np.ones(draws.sum()))
    return examples.take(rows).reweighted(draws[rows] * (total / n_rows))


def uncached(table: Table) -> Table:
    """The same rows, for one member of an ensemble: what it computes is freed with them."""
    return table.with_columns(table.attributes, table.columns)
