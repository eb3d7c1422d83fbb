"""Last rows that may be totals or notes. Only the user knows, so they are refused."""

import re

import numpy as np
import pandas as pd

from workbench.evaluation.datasets.cells.numbers import is_number
from workbench.evaluation.datasets.cells.rows import CellRows
from workbench.filters.common.errors import DataError, at, option, quoted

MOST_FOOTER_ROWS = 10
_MOST_COLUMNS = 30
_TOTAL = re.compile(
    r"(?:(?:grand|sub|column|overall)[ -]?)?"
    r"(?:totals?|totale|totaal|sums?|summe|suma|somme|gesamt\w*|σ|mean|average|avg|count)"
    r"(?:\W.{0,20})?",
    re.IGNORECASE,
)


def check_last_rows(frame: pd.DataFrame, rows: CellRows) -> None:
    found: list[str] = []
    for row in range(len(frame) - 1, max(len(frame) - 1 - MOST_FOOTER_ROWS, 0), -1):
        if not (what := _what_else(frame, row)):
            break
        found.append(what)
    if found:
        place = at(**rows.place(len(frame) - len(found)))
        problem = f" may be data, or {found[-1]}. Give " + option("skip_footer", len(found))
        advice = " to end the table above it, or " + option("skip_footer", 0) + " if it is data."
        raise DataError(place + problem + advice)


def _what_else(frame: pd.DataFrame, row: int) -> str | None:
    """What this row may be, other than data."""
    cells = frame.iloc[row].dropna()
    named = zip(cells.index.tolist(), cells.tolist(), strict=True)
    filled = {name: cell for name, cell in named if isinstance(cell, float) or cell != "-"}
    numbers = [name for name, cell in filled.items() if isinstance(cell, float)]
    others = (name for name, cell in filled.items() if not isinstance(cell, float))
    words = [name for name in others if not is_number(str(filled[name]))]
    if len(words) > 1:
        return None
    if words:
        name, word = words[0], filled[words[0]]
        if not isinstance(word, str) or (frame[name].iloc[:row] == word).any():
            return None
        if name == next(iter(filled)) and _TOTAL.fullmatch(word):
            return f"totals, as it is called {quoted(word)}"
        if len(filled) == 1 and name == frame.columns[0] != frame.columns[-1]:
            return f"a note, as it holds only {quoted(word)}"
    n_telling = 0
    for name in numbers[:_MOST_COLUMNS]:
        above = frame[name].to_numpy()[:row]
        above = above[np.isfinite(above) & (above != 0)]
        if not np.isclose(above.sum(), filled[name], 1e-9, 0):
            return None
        n_telling += len(above) >= 3
    return "totals, as it sums up the rows above" if n_telling > len(words) else None
