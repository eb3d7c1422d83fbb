"""From columns of text to numbers, dates and labels."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from evaluation.data.options import Kind, Options
from evaluation.data.reading import Notes, strings
from evaluation.data.roles import FREE_TEXT, why_not_a_measure, why_not_labels
from evaluation.data.text.cells import USUAL_GAPS, Cells, label_in
from evaluation.data.text.conventions import Conventions, Undecided
from evaluation.data.text.dates import is_date, with_format
from evaluation.data.text.numbers import Numbers, is_number, read_numbers
from filters.data.arrays import Array
from filters.data.columns import natural_order
from filters.data.table import nominal
from filters.errors import DataError, listing, quoted

FEW_NUMBERS = 12
_FEW_WORDS = 5
_SAMPLE = 200
_PADDED_CODE = re.compile(r"0[0-9]+")
_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(?:\+|-\d+|[-_ ]?(?:or[-_ ]?)?(?:more|less|plus))")
_EXACT_INTEGERS = 2.0**53


class ColumnReader:
    """Types the columns of one file: as `kinds` says, and the others by their contents."""

    def __init__(
        self, options: Options, notes: Notes, kinds: Mapping[str, Kind], separator: str = ","
    ) -> None:
        self._options, self._notes, self._kinds = options, notes, kinds
        self._conventions = Conventions(options, notes, separator)
        self._missing_numbers = [
            read_numbers([mark]).by_mark["."][0] for mark in options.missing_values
        ]
        self.set_aside: dict[str, str] = {}

    def read(self, columns: Iterable[Cells]) -> dict[str, Any]:
        read: dict[str, Any] = {}
        undecided = []
        for cells in columns:
            cells = cells.without(self._options.missing_values)
            try:
                read[cells.name] = self._column(cells, may_assume=False)
            except Undecided:
                read[cells.name] = None
                undecided.append(cells)
        for cells in undecided:
            try:
                read[cells.name] = self._column(cells, may_assume=True)
            except Undecided as error:
                raise DataError(str(error)) from None
        return read

    def _column(self, cells: Cells, may_assume: bool) -> Any:
        kind = self._kinds.get(cells.name)
        if kind in ("nominal", "string"):
            return self._labels(cells, kind)
        gaps = cells.gaps()
        filled = cells.without(gaps)
        if not kind and gaps and not filled.texts:
            return self._labels(cells, None)
        values = None
        if kind == "date" or (not kind and self._are_dates(filled)):
            values = self._dates(filled, may_assume)
        elif kind or any(map(is_number, filled.texts[:_SAMPLE])):
            numbers = read_numbers(filled.texts)
            if kind or self._are_measures(filled, numbers):
                values = self._numbers(filled, numbers, may_assume)
                if not kind and (reason := why_not_a_measure(cells.name, values)):
                    self.set_aside[cells.name] = reason
        if values is None:
            return self._labels(cells, None)
        if gaps:
            are_usual = all(gap.lower() in USUAL_GAPS for gap in gaps)
            note = self._notes.guessed if are_usual else self._notes.changed
            note(f"Read {listing(gaps)} in {quoted(cells.name)} as missing (types=).")
        return values

    def _labels(self, cells: Cells, kind: Kind | None) -> Any:
        texts = [label_in(text) for text in cells.texts]
        reason = FREE_TEXT if kind == "string" else None
        if reason := reason if kind else why_not_labels(cells.name, cells.codes, texts):
            self.set_aside[cells.name] = reason
            return strings(cells.codes, texts)
        labels = sorted(set(texts), key=natural_order)
        self._options.limits.check("labels", len(labels), f"Column {quoted(cells.name)}")
        if not kind and (twins := _near_twins(labels)):
            self._notes.changed(
                f"{listing(twins)} in {quoted(cells.name)} are spelled almost alike, "
                "but are read as two labels."
            )
        place = {label: code for code, label in enumerate(labels)}
        codes = np.array([*map(place.get, texts), -1], dtype=np.int32)
        return nominal(codes[cells.codes], labels)

    def _are_dates(self, cells: Cells) -> bool:
        sample = cells.texts[:_SAMPLE]
        fits = np.array([is_date(text) for text in sample], dtype=bool)
        if date_format := self._options.date_format_of(cells.name):
            if not isinstance(self._options.date_format, str):
                return True
            # %Y%m%d would also fit numbers such as 201111.
            is_long = np.array([len(text) >= 8 or not text.isdecimal() for text in sample], bool)
            fits |= is_long & ~np.isnat(with_format(sample, date_format))
        counts = cells.counts()[:_SAMPLE]
        return bool(counts[fits].sum() > counts.sum() / 2)

    def _dates(self, cells: Cells, may_assume: bool) -> Array:
        values = self._conventions.dates(cells, may_assume=may_assume)
        for wrong in np.flatnonzero(np.isnat(values)).tolist():
            raise DataError(
                f"{cells.at(wrong)} is not a date like the others. Correct it, give date_format=, "
                f"or {_ways_out(cells, wrong)}"
            )
        return cells.spread(values)

    def _are_measures(self, cells: Cells, numbers: Numbers) -> bool:
        """Whether the column is meant as numbers, with any words in it being mistakes."""
        name, is_numeric, counts = quoted(cells.name), numbers.is_number, cells.counts()
        if is_numeric.all():
            if not all(map(str.isdecimal, cells.texts)):
                return True
            is_code = any(map(_PADDED_CODE.fullmatch, cells.texts))
            if is_code:
                self._notes.guessed(f"Read {name} as labels, for its leading zeros (types=).")
            elif numbers.by_mark["."].min() > _EXACT_INTEGERS:
                self._notes.guessed(f"Read {name} as labels, for its many digits (types=).")
                return False
            return not is_code
        words = np.flatnonzero(~is_numeric)
        n_numbers = int(is_numeric.sum())
        is_mostly_numeric = counts[is_numeric].sum() >= counts[words].sum()
        if not is_mostly_numeric and n_numbers <= max(FEW_NUMBERS, len(words)):
            return False
        is_scale = (
            n_numbers <= FEW_NUMBERS
            and all(map(float.is_integer, numbers.by_mark["."][is_numeric].tolist()))
            and all(counts[k] > 1 or _RANGE.fullmatch(cells.texts[k]) for k in words)
        )
        if is_scale or len(words) > max(_FEW_WORDS, n_numbers / 4):
            examples = listing((cells.texts[k] for k in words), most=3)
            self._notes.changed(
                f"Read {name} as labels, since it has {examples} "
                "among its numbers. If such words mean no value, give them in missing_values=."
            )
            return False
        return True

    def _numbers(self, cells: Cells, numbers: Numbers, may_assume: bool) -> Array:
        for wrong in np.flatnonzero(~numbers.is_number).tolist():
            raise DataError(
                f"{cells.at(wrong)} is not a number. Correct it, or {_ways_out(cells, wrong)}"
            )
        values = self._conventions.numbers(cells, numbers, may_assume=may_assume)
        if any(numbers.units):
            self._check_units(cells, numbers.units, values)
        if self._missing_numbers:
            values = np.where(np.isin(values, self._missing_numbers), np.nan, values)
        return cells.spread(values)

    def _check_units(self, cells: Cells, units: list[str], values: Array) -> None:
        first = next(k for k, unit in enumerate(units) if unit)
        for k, unit in enumerate(units):
            is_bare_amount = not unit and (units[first] != "%" or values[k] == 0)
            if unit != units[first] and not is_bare_amount:
                raise DataError(
                    f"{cells.at(k)} is not in the unit of {quoted(cells.texts[first])}. "
                    f"Correct it, or {_ways_out(cells, k)}"
                )
        self._notes.guessed(
            f"Read {quoted(cells.name)} as numbers: {quoted(cells.texts[first])} is "
            f"{values[first]:.15g} (types=)."
        )


def _ways_out(cells: Cells, code: int) -> str:
    return (
        f"give missing_values=[{quoted(cells.texts[code])}] if it means no value, or "
        f"types={{{quoted(cells.name)}: 'nominal'}} if the column holds labels."
    )


def _near_twins(labels: list[str]) -> tuple[str, str] | None:
    """Two labels that differ only in case, blanks, a full stop or their Unicode form."""
    seen: dict[str, str] = {}
    for label in labels:
        key = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
        if len(key) > 1 and seen.setdefault(key, label) != label:
            return seen[key], label
    return None
