"""Settling the decimal mark and the order of dates, for one file."""

import numpy as np

from evaluation.data.options import Options
from evaluation.data.reading import Notes
from evaluation.data.text import dates
from evaluation.data.text.cells import Cells
from evaluation.data.text.numbers import Numbers
from filters.data.arrays import Array
from filters.errors import DataError, quoted

_MARK_NAMES = {".": "point", ",": "comma"}
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class Undecided(DataError):
    """A column has two readings. Another column of the file may yet tell which is meant."""


class Conventions:
    """Remembers what earlier columns, and earlier chunks of the file, have shown."""

    def __init__(self, options: Options, notes: Notes, separator: str = ",") -> None:
        self._options, self._notes, self._separator = options, notes, separator
        self._marks: dict[str, str] = {}
        self._orders: dict[str, str] = {}

    def numbers(self, cells: Cells, numbers: Numbers, *, may_assume: bool) -> Array:
        """The value of each text, all of which are numbers under one mark or the other."""
        mark = self._options.decimal or self._marks.get(cells.name)
        if not mark and (example := numbers.first_difference()) is None:
            return numbers.by_mark["."]
        if not mark:
            assert example is not None
            mark = self._marks[cells.name] = self._mark(cells, numbers, example, may_assume)
            if mark == ",":
                self._notes.guessed("Read commas in numbers as decimal marks (decimal=).")
            elif any("," in text for text in cells.texts):
                self._notes.guessed("Read commas in numbers as thousands separators (decimal=).")
        values = numbers.by_mark[mark]
        for wrong in np.flatnonzero(np.isnan(values)).tolist():
            raise DataError(
                f"{cells.at(wrong)} is not a number with a decimal {_MARK_NAMES[mark]}, as the "
                "others are taken to be. Correct it, give decimal=, or give "
                f"types={{{quoted(cells.name)}: 'nominal'}}."
            )
        return values

    def _mark(self, cells: Cells, numbers: Numbers, example: int, may_assume: bool) -> str:
        if len(numbers.marks()) < 2:
            return min(".,", key=lambda mark: np.isnan(numbers.by_mark[mark]).sum())
        text = cells.texts[example]
        if not may_assume:
            raise Undecided
        if len(shown := set(self._marks.values())) == 1:
            return shown.pop()
        if "," not in text:
            is_regular = all("." in each or each == "0" for each in cells.texts)
            if self._separator == "," or (self._separator != ";" and is_regular):
                return "."
        point, comma = (numbers.by_mark[mark][example] for mark in ".,")
        raise Undecided(
            f"{cells.at(example)} may be {point:g} or {comma:g}. "
            "Give decimal='.' for the first or decimal=',' for the second."
        )

    def dates(self, cells: Cells, *, may_assume: bool) -> Array:
        """The date of each text, NaT where there is none."""
        order = self._orders.get(cells.name)
        if date_format := self._options.date_format_of(cells.name):
            exact = dates.with_format(cells.texts, date_format)
            order = dates.order_of(date_format)
            if not np.isnat(exact).any():
                return exact
            if order:
                return np.where(np.isnat(exact), dates.read_dates(cells.texts)[order], exact)
            return np.where(np.isnat(exact), dates.with_format(cells.texts, "ISO8601"), exact)
        by_order = dates.read_dates(cells.texts)
        if order:
            return by_order[order]
        failures = {order: int(np.isnat(read).sum()) for order, read in by_order.items()}
        fitting = [order for order in by_order if failures[order] == min(failures.values())]
        first = by_order[fitting[0]]
        if failures[fitting[0]]:
            return first
        rivals = [order for order in fitting if (by_order[order] != first).any()]
        if not rivals:
            if len(fitting) == 1:
                self._settle_order(cells, fitting[0])
            return first
        shown = set(self._orders.values()).intersection(fitting)
        if may_assume and len(shown) == 1:
            self._settle_order(cells, order := shown.pop())
            return by_order[order]
        example = int((by_order[rivals[0]] != first).argmax())
        choices = " or ".join(
            f"date_format={dates.format_for(cells.texts[example], order)!r} ({_ORDER_NAMES[order]})"
            for order in fitting
        )
        raise Undecided(f"{cells.at(example)} can be read as more than one date. Give {choices}.")

    def _settle_order(self, cells: Cells, order: str) -> None:
        self._orders[cells.name] = order
        self._notes.guessed(
            f"Read the dates in {quoted(cells.name)} with the {_ORDER_NAMES[order]} (date_format=)."
        )
