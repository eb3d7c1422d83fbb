"""The rows of a grid as well-formed CSV, which pandas parses into columns."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.evaluation.datasets.cells.column import Cells
from workbench.filters.table.arrays import Array
from workbench.filters.table.bare_columns import arrays_of

# A row's cells, after the number of the line that it starts on.
Record: TypeAlias = tuple[int, list[str]]
_CELLS_AT_ONCE = 1 << 19
_MOST_LABEL_BYTES = 24
# Before pandas 3.1, the default conversion can be off in the last digit.
_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT = {} if _VERSION >= (3, 1) else {"float_precision": "round_trip"}


@dataclass(frozen=True)
class Batch:
    """Some rows as CSV, with the line of each in the file. Each has `width` cells."""

    text: bytes
    lines: Sequence[int]
    width: int
    separator: str

    @classmethod
    def of(cls, records: list[Record], width: int, separator: str) -> "Batch":
        csv.writer(file := io.StringIO(), delimiter=separator).writerows(row for _, row in records)
        return cls(file.getvalue().encode(), [line for line, _ in records], width, separator)

    def __iter__(self) -> Iterator[Record]:
        file = io.StringIO(self.text.decode(), newline="")
        rows = csv.reader(file, delimiter=self.separator, skipinitialspace=True)
        return zip(self.lines, rows, strict=True)

    def __len__(self) -> int:
        return len(self.lines)

    def initials(self) -> bytes:
        """The first byte of each line."""
        text = np.frombuffer(b"\n" + self.text, np.uint8)
        return text[np.flatnonzero(text[:-1] == ord("\n")) + 1].tobytes()


class CellRows:
    """Batches as one table, whose columns are numbered from 0. `unit` is "line" or "row"."""

    def __init__(self, batches: Sequence[Batch], unit: str) -> None:
        self._batches, self.unit = batches, unit
        self._width, self._separator = batches[0].width, batches[0].separator
        self._quoting = [batch.text for batch in batches if b'"' in batch.text]
        self.n_rows = sum(map(len, batches))

    @cached_property
    def may_have_commas(self) -> bool:
        """Whether a cell could hold one."""
        return self._separator != "," or bool(self._quoting)

    @cached_property
    def may_have_leading_zeros(self) -> bool:
        for batch in self._batches:
            text = np.frombuffer(b"\n" + batch.text, np.uint8)
            before, is_padded = text[:-2], (text[1:-1] == ord("0")) & (text[2:] - ord("0") < 10)
            # Blanks, quotes, line ends and commas come before the hyphen in ASCII.
            if (is_padded & ((before < ord("-")) | (before == ord(self._separator)))).any():
                return True
        return False

    def read(
        self,
        names: Mapping[int, str],
        gaps: Mapping[int, frozenset[str]],
        sample: Sequence[Sequence[str]],
    ) -> tuple[dict[int, Array], dict[int, Cells]]:
        """Try the columns in `gaps` as plain numbers, with those marks for no value.

        Returns those that are, and the cells of some of the other columns. `cells` reads the rest.
        """
        # With a dtype for some columns, pandas is slow over each. So a wide table is read twice.
        is_wide = self.n_rows < self._width
        others = {} if is_wide else {j: _text_dtype(sample[j]) for j in names if j not in gaps}
        marks = {each: [*each, *(f" {mark}" for mark in each)] for each in set(gaps.values())}
        is_alike = len(marks) == 1 and not others
        na_values = next(iter(marks.values())) if is_alike else {j: marks[gaps[j]] for j in gaps}
        if not (places := sorted([*gaps, *others])) or not self.n_rows:
            return {}, {}
        parts = self._parse(places, dtype=others or None, na_values=na_values)
        numbers, cells = {}, {}
        for j, *pieces in zip(places, *map(arrays_of, parts), strict=True):
            if j not in others and all(each.dtype.kind in "if" for each in pieces):
                numbers[j] = np.concatenate(pieces, dtype=float)
            elif j in others and (found := _numbered(np.concatenate(pieces), others[j])):
                cells[j] = Cells.of(names[j], *found, self.place)
        return numbers, cells

    def cells(self, names: Mapping[int, str]) -> dict[int, Cells]:
        parts = self._parse(names, dtype=object, na_filter=False) if names else []
        return {
            j: Cells.of(names[j], *_numbered_texts(np.concatenate(pieces)), self.place)
            for j, *pieces in zip(sorted(names), *map(arrays_of, parts), strict=True)
        }

    def _parse(self, places: Collection[int], **options: Any) -> list[pd.DataFrame]:
        if not self.n_rows:
            return [pd.DataFrame(columns=sorted(places), dtype=object)]
        parts = pd.read_csv(
            io.BytesIO(b"".join(batch.text for batch in self._batches)),
            sep=self._separator,
            header=None,
            usecols=list(places) if len(places) < self._width else None,
            # Only where it matters, as it slows pandas by half.
            skipinitialspace=any(b' "' in text for text in self._quoting),
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            chunksize=max(_CELLS_AT_ONCE // self._width, 1000),
            **options | _EXACT,
        )
        return list(parts)

    def lines(self) -> Array:
        return np.concatenate([each.lines for each in self._batches]).astype(int)

    def place(self, row: int) -> dict[str, int]:
        return {self.unit: int(self.lines()[row])}


def _text_dtype(sample: Sequence[str]) -> str:
    """Short labels are read as 8, 16 or 24 bytes, which spares a Python string for each cell."""
    size = max(map(len, map(str.encode, sample)), default=0) // 8 * 8 + 8
    return f"S{size}" if size <= _MOST_LABEL_BYTES else "object"


def _numbered_texts(cells: Array) -> tuple[Array, list[str]]:
    codes, texts = pd.factorize(cells, size_hint=1024)
    return codes, texts.tolist()


def _numbered(cells: Array, dtype: str) -> tuple[Array, list[str]] | None:
    """Each cell's number among the distinct texts, and those. None if bytes may have been cut."""
    if dtype == "object":
        return _numbered_texts(cells)
    cells = cells.astype(dtype, copy=False)  # Before pandas 3 they are bytes objects.
    # Each 8 bytes are one integer. The first are numbered, and then paired with the next, in turn.
    words = cells.view(np.uint64).reshape(len(cells), -1)
    codes, distinct = pd.factorize(words[:, 0], size_hint=1024)
    distinct = distinct[:, None]
    for word in words.T[1:]:
        numbers, found = pd.factorize(word, size_hint=1024)
        codes, pairs = pd.factorize(codes * len(found) + numbers, size_hint=1024)
        distinct = np.column_stack([distinct[pairs // len(found)], found[pairs % len(found)]])
    texts = distinct.ravel().view(cells.dtype).tolist()
    return None if cells.itemsize in map(len, texts) else (codes, [*map(bytes.decode, texts)])
