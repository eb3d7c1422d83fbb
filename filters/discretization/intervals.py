"""Applying cut points, and naming the intervals between them."""

from itertools import pairwise

import numpy as np

from workbench.filters.table.arrays import Array, blocks
from workbench.filters.table.table import EPOCH, MISSING, Attribute

_ROUNDING = 1e-12


def interval_numbers(values: Array, cuts: Array) -> Array:
    """Each value's interval, MISSING for NaN. A value equal to a cut goes left."""
    numbers: Array
    if len(cuts) < 100 < len(values):
        # Comparing with every cut is faster than a binary search, which mispredicts branches.
        numbers = np.empty(len(values), dtype=np.int8)
        for rows in blocks(len(values), len(cuts)):
            above = values[rows] > cuts[:, None]
            np.add.reduce(above.view(np.int8), axis=0, out=numbers[rows])
    else:
        numbers = cuts.searchsorted(values)
    numbers[np.isnan(values)] = MISSING
    return numbers


def halfway(lower: Array, upper: Array) -> Array:
    """Numbers that separate neighbours, even where their sum overflows or rounds up."""
    middle = lower / 2 + upper / 2
    return np.where((middle >= lower) & (middle < upper), middle, lower)


def midpoints(lower: Array, upper: Array) -> Array:
    """Cuts halfway between neighbours, moved as `safe_cuts` moves them if a number may hit them."""
    cuts = halfway(lower, upper)
    return np.where(_as_decimals(cuts, 7)[1], safe_between(cuts, lower, upper), cuts)


def safe_cuts(cuts: Array, values: Array) -> Array:
    """The cuts, moved so that a number on one stays on its side when it is stored in 32 bits.

    5.1 then becomes 5.0999999 and 5.3 becomes 5.3000002. No cut moves further than that, nor
    past one of the sorted training `values`.
    """
    if not len(values):
        return safe_between(cuts, -np.inf, np.inf)
    above = values.searchsorted(cuts, "right")
    lower = np.where(above > 0, values.take(above - 1), -np.inf)
    return safe_between(
        cuts, lower, np.where(above < len(values), values.take(above, mode="clip"), np.inf)
    )


def _as_decimals(cuts: Array, digits: int) -> tuple[Array, Array]:
    """The cuts rounded to so many digits, and whether only arithmetic made them miss that."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.maximum(digits - 1 - np.floor(np.log10(np.abs(cuts))), 0)
        decimals = np.round(cuts * scale) / scale
        return decimals, np.abs(decimals - cuts) <= _ROUNDING * np.abs(cuts)


def safe_between(cuts: Array, lower: Array | float, upper: Array | float) -> Array:
    """As `safe_cuts`, given the training values on either side of each cut."""
    decimals, is_decimal = _as_decimals(cuts, 10)
    on_cut = np.where(is_decimal, decimals, cuts)
    with np.errstate(all="ignore"):
        single = on_cut.astype(np.float32).astype(float)
        below = np.minimum(cuts, np.nextafter(single, -np.inf))
        above = np.maximum(cuts + _ROUNDING * np.abs(cuts) * ~is_decimal, single)
    moved = np.where(on_cut > cuts, below, above)
    return np.where((lower <= moved) & (moved < upper), moved, cuts)


def shown_cut(cut: float) -> float:
    """A cut as it was before `safe_cuts` moved it, if it was on a number of up to seven digits."""
    with np.errstate(over="ignore"):
        decimal, single = float(f"{cut:.7g}"), float(np.float32(cut))
        if np.float32(decimal) != single or not abs(cut - single) <= 2 * abs(np.spacing(cut)):
            return float(cut)
    return decimal if decimal <= cut else float(np.nextafter(decimal, -np.inf))


def shown_cuts(cuts: Array) -> Array:
    return np.array([shown_cut(cut) for cut in cuts])


def interval_labels(cuts: Array, attribute: Attribute) -> tuple[str, ...]:
    if not len(cuts):
        return ("all",)
    edges = _dates(cuts) if attribute.kind == "date" else _numbers(cuts)
    inner = [f"({low}, {high}]" for low, high in pairwise(edges)]
    return (f"(-inf, {edges[0]}]", *inner, f"({edges[-1]}, inf)")


def _numbers(cuts: Array) -> list[str]:
    shown = shown_cuts(cuts)
    for digits in range(8, 18):
        edges = [f"{cut:.{digits}g}" for cut in (shown if digits < 17 else cuts)]
        if len(set(edges)) == len(edges):
            break
    return edges


def _dates(cuts: Array) -> list[str]:
    moments = EPOCH + np.floor(cuts * 86_400).astype("timedelta64[s]")
    edges = [str(moment).removesuffix("T00:00:00") for moment in moments]
    return edges if len(set(edges)) == len(edges) else _numbers(cuts)
