"""Array types, and cutting work into blocks that stay in the processor's cache."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

BLOCK_CELLS = 1 << 18
GATHERED_CELLS = 1 << 16


def blocks(length: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices of `length` rows, each of about `cells` cells when a row has `width` of them."""
    step = max(1, cells // max(1, width))
    for start in range(0, length, step):
        yield slice(start, min(start + step, length))


def gathered_sums(table: Array, codes: Array, places_of: Callable[[Array], Array]) -> Array:
    """For each row, the sum of the lines of `table` at its places, as (rows, classes).

    `places_of` gives them for some rows of `codes`, as (terms, rows).
    """
    # Each class's sums are in one piece, as `softmax` wants them.
    sums = np.empty((len(codes), n_classes := table.shape[1]), order="F")
    for rows in blocks(len(codes), codes.shape[1], max(GATHERED_CELLS, 256 * codes.shape[1])):
        places, out = places_of(codes[rows]), sums[rows]
        for part in blocks(len(out), len(places) * n_classes, GATHERED_CELLS):
            out[part] = np.add.reduce(table.take(places[:, part], axis=0))
    return sums


def read_only(array: Array) -> Array:
    view = array.view()
    view.setflags(write=False)
    return view


def xlogx(counts: Array) -> Array:
    """x ln x, with 0 at 0. Several times faster than scipy.special.xlogy."""
    logs = np.maximum(counts, 1e-300)
    logs = np.log(logs, out=logs if np.ndim(logs) else None)
    logs *= counts
    return logs


def ratio(numerator: Array, denominator: Array | float, otherwise: float = 0.0) -> Array:
    """The quotient where the denominator is positive."""
    out = np.full(np.broadcast(numerator, denominator).shape, otherwise, dtype=float)
    return np.divide(numerator, denominator, out=out, where=np.greater(denominator, 0))


def first_largest(scores: Array) -> Array:
    """`argmax(axis=1)`, which is slow if each column is in one piece, as `softmax` leaves them."""
    if not (scores.flags.f_contiguous and len(scores) >= 1000 and scores.shape[1] < 256):
        return scores.argmax(axis=1)
    # Of the largest scores, the first has the highest number in the countdown.
    countdown = np.arange(scores.shape[1], dtype=np.uint8)[::-1, None]
    is_largest = ~(scores.T.max(axis=0) > scores.T)
    return (countdown[0] - (is_largest * countdown).max(axis=0)).astype(np.intp)


def softmax(scores: Array) -> Array:
    """Probabilities from log scores, both (classes, rows): short axes are slow to reduce last."""
    probabilities = np.subtract(scores, scores.max(axis=0), order="C")
    np.exp(probabilities, out=probabilities)
    probabilities /= probabilities.sum(axis=0)
    return probabilities
