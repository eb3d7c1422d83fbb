"""A column of cells as text, and which texts mean that there is no value."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.evaluation.datasets.spreadsheet_text import plain_text, spreadsheet_text
from workbench.filters.common.errors import at, quoted
from workbench.filters.table.arrays import Array
from workbench.filters.table.columns import labelled
from workbench.filters.table.file_style import ALWAYS_MISSING as ALWAYS_MISSING
from workbench.filters.table.file_style import GAPS as GAPS
from workbench.filters.table.file_style import USUAL_GAPS as USUAL_GAPS

_PADDING = re.compile(r"\A[\s\ufeff\u200b]+|(?<![\s\ufeff\u200b])[\s\ufeff\u200b]+\Z")


def unpadded(cell: str) -> str:
    return cell.strip() if cell.isascii() else _PADDING.sub("", cell)


def unpadded_all(cells: list[str]) -> list[str]:
    return [*map(str.strip if "".join(cells).isascii() else unpadded, cells)]


def cell_for(label: str) -> str:
    """A cell that `label_in` reads as this label, and that no spreadsheet calculates."""
    return f"'{label}'" if _needs_wrapping(label) else spreadsheet_text(label)


def label_in(cell: str) -> str:
    if cell[:1] != "'":
        return cell.replace("\r\n", "\n").replace("\r", "\n")
    if len(cell) > 1 and cell[-1] == "'" and _needs_wrapping(cell[1:-1]):
        return cell[1:-1]
    return plain_text(cell)


def _needs_wrapping(label: str) -> bool:
    """Whether a bare cell would be read as missing, or would lose its padding."""
    core = label.strip("'")
    return core in ALWAYS_MISSING or core != unpadded(core) or "\r" in core


@dataclass(frozen=True)
class Cells:
    """Each row's number in `texts` (-1 if missing). `place(row)` is such as {"line": 7}."""

    name: str
    codes: Array
    texts: list[str]
    place: Callable[[int], dict[str, int]]

    @classmethod
    def of(
        cls, name: str, codes: Array, raw: list[str], place: Callable[[int], dict[str, int]]
    ) -> "Cells":
        """From distinct texts in the order of their first rows, which may be padded or missing."""
        texts = unpadded_all(raw)
        if texts != raw:
            merged, distinct = pd.factorize(np.array(texts, dtype=object))
            codes, texts = merged[codes], distinct.tolist()
        return cls(name, codes.astype(np.int32), texts, place).without(ALWAYS_MISSING)

    @classmethod
    def of_column(cls, column: pd.Series) -> "Cells":
        codes, labels = labelled(column)
        codes, used = pd.factorize(codes)
        texts = [labels[k] if k >= 0 else "" for k in used.tolist()]
        return cls.of(str(column.name), codes, texts, lambda row: {"row": row + 1})

    def without(self, missing: Collection[str]) -> "Cells":
        marks = frozenset(missing)
        if marks.isdisjoint(self.texts):
            return self
        return self.keeping(np.array([text not in marks for text in self.texts]))

    def keeping(self, is_kept: Array) -> "Cells":
        renumbered = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1).astype(np.int32)
        texts = [text for text, kept in zip(self.texts, is_kept.tolist(), strict=True) if kept]
        return replace(self, codes=renumbered[self.codes], texts=texts)

    def gaps(self) -> list[str]:
        return [text for text in self.texts if text.lower() in GAPS]

    def n_present(self) -> int:
        return int(np.count_nonzero(self.codes >= 0))

    def counts(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def at(self, code: int) -> str:
        """Where a text first occurs, as the start of a message."""
        place = at(**self.place(int(np.argmax(self.codes == code))))
        return place + f": {quoted(self.texts[code])} in " + at(column=self.name)

    def spread(self, values: Array) -> Array:
        """From one value for each text to one for each row."""
        return np.append(values, np.array([None], dtype=values.dtype))[self.codes]
