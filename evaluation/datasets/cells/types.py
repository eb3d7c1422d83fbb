"""From columns of text to numbers, dates and labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import Any

import numpy as np

from workbench.evaluation.datasets.cells.column import (
    ALWAYS_MISSING,
    GAPS,
    USUAL_GAPS,
    Cells,
    label_in,
)
from workbench.evaluation.datasets.cells.conventions import Conventions, Undecided
from workbench.evaluation.datasets.cells.dates import clock_seconds, is_date, with_format
from workbench.evaluation.datasets.cells.numbers import Numbers, is_number, read_numbers, values_of
from workbench.evaluation.datasets.cells.rows import CellRows
from workbench.evaluation.datasets.options import Kind, Options
from workbench.evaluation.datasets.typed_table import AS_STRING, Notes, strings
from workbench.filters.common.errors import DataError, counted, listing, message_of, option, quoted
from workbench.filters.table.arrays import Array
from workbench.filters.table.columns import natural_order
from workbench.filters.table.dtypes import TextArray
from workbench.filters.table.file_style import CLOCK, FileStyle, with_marks_missing
from workbench.filters.table.identifiers import is_identifier, why_not_a_measure, why_not_labels
from workbench.filters.table.table import nominal

FEW_NUMBERS = 12
_FEW_WORDS = 5
_SAMPLE = 200
_PADDED_CODE = re.compile(r"0[0-9]+")
_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(?:\+|-\d+|[-_ ]?(?:or[-_ ]?)?(?:more|less|plus))")
_AMOUNT = re.compile(r"[-+$€£¥]{0,2}\d[\d.,]{0,30} ?(?P<unit>[^\d\s.,][^\d\s]{0,9})")
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
# The commonest plain numbers, one a line, which one search finds sooner than many.
_DECIMALS = re.compile(r"(?:-?+[0-9]++\.?+[0-9]*+\n)++")
# A point that cannot separate thousands.
_POINT = re.compile(r"\.(?!\d{3} )|(?<![\d.])0?\.")
EXACT_INTEGERS = 2.0**53


class ColumnReader:
    """Types the columns of one file: as `kinds` says, and the others by their contents."""

    def __init__(
        self,
        options: Options,
        notes: Notes,
        kinds: Mapping[str, Kind],
        separator: str = ",",
        earlier: FileStyle | None = None,
    ) -> None:
        self._options, self._notes, self._kinds = options, notes, kinds
        self._earlier = earlier or FileStyle()
        self._conventions = Conventions(options, notes, separator, self._earlier)
        self.set_aside: dict[str, str] = {}
        self._unreadable: list[tuple[Cells, Array, str]] = []
        self._units: dict[str, str] = {}

    def file_style(self) -> FileStyle:
        """How the columns so far were spelled."""
        return replace(self._conventions.file_style(), units=dict(self._units))

    def missing_values(self, name: str) -> set[str]:
        return {*self._options.missing_values} - {*self._earlier.real_values.get(name, ())}

    def without_marks(self, name: str, values: Array) -> Array:
        marks = self.missing_values(name)
        return with_marks_missing(values, values_of(marks)) if marks else values

    def read_rows(
        self, rows: CellRows, names: Mapping[int, str], sample: Sequence[Sequence[str]]
    ) -> dict[str, Any]:
        """pandas converts plain numbers. Any column whose spelling may matter is read as text."""
        gaps = {j: self._gaps_among_numbers(name, sample[j]) for j, name in names.items()}
        numbers, cells = rows.read(names, {j: each for j, each in gaps.items() if each}, sample)
        columns = {}
        for j, values in numbers.items():
            if (taken := self._plain_numbers(names[j], values, sample[j], rows)) is not None:
                columns[names[j]] = taken
        cells |= rows.cells({j: n for j, n in names.items() if n not in columns and j not in cells})
        columns |= self.read(cells[j] for j in sorted(cells))
        return {name: columns[name] for name in names.values()}

    def _gaps_among_numbers(self, name: str, sample: Sequence[str]) -> frozenset[str] | None:
        """The words for no value, if the first cells of a column are otherwise plain numbers."""
        kind = self._kinds.get(name)
        if kind not in (None, "numeric") or (not kind and self._options.date_format_of(name)):
            return None
        given = filterfalse(_PLAIN.fullmatch, self.missing_values(name))
        marks = frozenset([*ALWAYS_MISSING, *given])
        if _DECIMALS.fullmatch("\n".join(sample) + "\n"):
            return marks
        texts = set(map(str.strip, sample))
        words = set(filterfalse(_PLAIN.fullmatch, texts))
        is_numeric = words != texts and all(word.lower() in GAPS for word in words - marks)
        return marks | words if is_numeric else None

    def _plain_numbers(
        self, name: str, values: Array, sample: Sequence[str], rows: CellRows
    ) -> Array | None:
        """Take numbers that pandas converted. None if their spelling may matter after all."""
        may_be_thousands = self._conventions.may_be_thousands(name, rows.may_have_commas)
        if may_be_thousands is None:
            return None
        values = self.without_marks(name, values)
        if not (shows_point := bool(_POINT.search(" ".join(sample) + " "))):
            largest = max(np.fmax.reduce(values), -np.fmin.reduce(values))
            may_be_codes = not largest < EXACT_INTEGERS or rows.may_have_leading_zeros
            if may_be_codes or (may_be_thousands and largest < 1000):
                return None
        self._conventions.note_plain(name, shows_point)
        if np.count_nonzero(np.isnan(values)):
            gaps = [text for text in dict.fromkeys(map(str.strip, sample)) if text.lower() in GAPS]
            self._note_gaps([gap for gap in gaps if gap not in self._options.missing_values], name)
        return self._measures(name, values)

    def read(self, columns: Iterable[Cells]) -> dict[str, Any]:
        read: dict[str, Any] = {}
        undecided = []
        for cells in columns:
            try:
                read[cells.name] = self._column(cells, may_assume=False)
            except Undecided:
                read[cells.name] = None
                undecided.append(cells)
        if self._unreadable:
            raise self._refusal()
        for cells in undecided:
            try:
                read[cells.name] = self._column(cells, may_assume=True)
            except Undecided as error:
                raise DataError(message_of(error)) from None
        return read

    def _column(self, given: Cells, may_assume: bool) -> Any:
        name, kind = given.name, self._kinds.get(given.name)
        cells = given.without(marks := self.missing_values(name))
        if kind in ("nominal", "string", "text"):
            return self._labels(cells, kind)
        filled = cells.without(gaps := cells.gaps())
        if not kind and not filled.texts:
            return self._labels(cells, None)
        is_meant = kind or name in self._options.coerce
        if kind == "date" or (not kind and self._are_dates(filled)):
            dates = self._conventions.dates(filled, may_assume=may_assume)
            self._only(filled, ~np.isnat(dates), "a date like the others")
            values = filled.spread(dates)
        elif (is_meant or are_many(filled)) and (times := clock_seconds(filled.texts)) is not None:
            self._notes.guessed(f"Read {quoted(name)} as seconds since midnight.", "types")
            values, self._units[name] = filled.spread(times), CLOCK
        elif (
            (is_meant or any(map(is_number, filled.texts[:_SAMPLE])))
            and (numbers := read_numbers(filled.texts))
            and (is_meant or self._are_measures(filled, numbers))
        ):
            if not numbers.is_number.all():
                filled = self._only(filled, numbers.is_number, "a number")
                numbers = read_numbers(filled.texts)
            values = self._conventions.numbers(filled, numbers, may_assume=may_assume)
            if any(numbers.units):
                self._check_units(filled, numbers.units, values)
            values = filled.spread(values)
            # The marks come back as numbers, so that their cells can be tagged.
            for mark in marks.intersection(given.texts):
                values[given.codes == given.texts.index(mark)] = values_of([mark])[0]
            values = self._measures(name, self.without_marks(name, values))
        else:
            return self._labels(cells, None)
        self._note_gaps(gaps, name)
        return values

    def _measures(self, name: str, values: Array) -> Array:
        if name not in self._kinds and (reason := why_not_a_measure(name, values)):
            self.set_aside[name] = reason
        return values

    def _note_gaps(self, gaps: Collection[str], name: str) -> None:
        are_usual = all(gap.lower() in USUAL_GAPS for gap in gaps)
        note = self._notes.guessed if are_usual else self._notes.changed
        if gaps:
            note(f"Read {listing(gaps)} in {quoted(name)} as missing.", "types")

    def _only(self, cells: Cells, is_read: Array, expected: str) -> Cells:
        """Without the cells that are not as expected. Unless coerced, `read` refuses them."""
        if len(wrong := np.flatnonzero(~is_read)) and cells.name in self._options.coerce:
            count, example = counted(cells.counts()[wrong].sum(), "cell"), cells.texts[wrong[0]]
            made = f"Made {count} of {quoted(cells.name)} missing, such as {quoted(example)}."
            self._notes.changed(made, "coerce")
        elif len(wrong):
            self._unreadable.append((cells, wrong, expected))
        return cells.keeping(is_read) if len(wrong) else cells

    def _refusal(self) -> DataError:
        """One error for the whole table, whose advice mends all of it."""
        first, (code, *_), expected = self._unreadable[0]
        names = [cells.name for cells, _, _ in self._unreadable]
        words = {cells.texts[k] for cells, wrong, _ in self._unreadable for k in wrong}
        count = sum(cells.counts()[wrong].sum() for cells, wrong, _ in self._unreadable)
        options, it = self._options, "it" if count == 1 else "them"
        message = first.at(code) + f" is not {expected}. "
        message += f"There are {count:,} such cells, in {listing(names)}. " * bool(count > 1)
        message += f"Correct {it}, or give " + (
            option("date_format") + ", or " if "date" in expected else ""
        )
        if len(words) > _FEW_WORDS:
            message += option("coerce", [*options.coerce, *names]) + " to make them missing"
        else:
            message += option("missing_values", sorted({*options.missing_values, *words}))
            message += " if it means no value" if count == 1 else " if they mean no value"
        # The type of a column that training had is not the user's to choose.
        if all(name not in self._kinds or name in options.types for name in names):
            types = {**options.types, **dict.fromkeys(names, "nominal")}
            message += ", or " + option("types", types) + " to read labels"
        return DataError(message + ".")

    def _labels(self, cells: Cells, kind: Kind | None) -> Any:
        joined = "".join(cells.texts)
        texts = [*map(label_in, cells.texts)] if "'" in joined or "\r" in joined else cells.texts
        if not kind and _are_amounts(texts):
            self._notes.changed(
                f"{quoted(cells.name)} has numbers with units, such as {quoted(texts[0])}, and is "
                "read as text. To use the numbers, take the units out of the cells."
            )
        if kind == "text":
            return TextArray.of(strings(cells.codes, texts))
        reason = AS_STRING if kind == "string" else None
        if reason := reason if kind else why_not_labels(cells.name, cells.codes, texts):
            self.set_aside[cells.name] = reason
            return strings(cells.codes, texts)
        labels = sorted(set(texts), key=natural_order)
        self._options.limits.check("labels", len(labels), f"Column {quoted(cells.name)}")
        if not kind and (twins := _near_twins(labels)):
            self._notes.changed(
                f"{listing(twins)} in {quoted(cells.name)} are spelled almost alike, "
                "but are read as different labels. If they mean the same, correct the file."
            )
        place = {label: code for code, label in enumerate(labels)}
        codes = np.array([*map(place.get, texts), -1], dtype=np.int32)
        return nominal(codes.take(cells.codes), labels)

    def _are_dates(self, cells: Cells) -> bool:
        sample = cells.texts[:_SAMPLE]
        fits = np.array([is_date(text) for text in sample], dtype=bool)
        if date_format := self._options.date_format_of(cells.name):
            if not isinstance(self._options.date_format, str):
                return True
            # %Y%m%d would also fit numbers such as 201111.
            is_long = np.array([len(text) >= 8 or not text.isdecimal() for text in sample], bool)
            fits |= is_long & ~np.isnat(with_format(sample, date_format))
        if not fits.any():
            return False
        counts = cells.counts()[:_SAMPLE]
        return bool(counts[fits].sum() > counts.sum() / 2)

    def _are_measures(self, cells: Cells, numbers: Numbers) -> bool:
        """Whether the column is meant as numbers, with any words in it being mistakes."""
        name, is_numeric, counts = quoted(cells.name), numbers.is_number, cells.counts()
        if is_numeric.all():
            if not all(text.removeprefix("-").isdecimal() for text in cells.texts):
                return True
            values = numbers.by_mark["."]
            large = values[abs(values) >= EXACT_INTEGERS]
            if "-" not in "".join(cells.texts) and any(map(_PADDED_CODE.fullmatch, cells.texts)):
                reason = "leading zeros"
            elif values.min() > EXACT_INTEGERS or len(set(large)) < len(large):
                reason = "many digits"
            else:
                return True
            self._notes.guessed(f"Read {name} as labels, for its {reason}.", "types")
            return False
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
            read = f"Read {name} as labels, since it has {examples} among its numbers. "
            advice = option("coerce", [*self._options.coerce, cells.name])
            self._notes.changed(read + "If such words mean no value, give " + advice + ".")
            return False
        return True

    def _check_units(self, cells: Cells, units: list[str], values: Array) -> None:
        rows: Counter[str] = Counter()
        for unit, count in zip(units, cells.counts().tolist(), strict=True):
            rows[unit] += count
        usual = max(filter(None, rows), key=rows.__getitem__)
        example = units.index(usual)
        is_odd = np.array([unit != usual and bool(unit or usual == "%") for unit in units])
        is_odd &= (values != 0) | (np.array(units) != "")
        if is_odd.any():
            if rows[usual] < rows[units[other := int(is_odd.argmax())]]:
                is_odd, example = np.array(units) == usual, other
            self._only(cells, ~is_odd, f"in the unit of {quoted(cells.texts[example])}")
            values[is_odd] = np.nan
        self._units[cells.name] = usual
        self._notes.guessed(
            f"Read {quoted(cells.name)} as numbers: {quoted(cells.texts[example])} is "
            f"{values[example]:.15g}.",
            "types",
        )


def are_many(cells: Cells) -> bool:
    """Whether there are too many times of day for a timetable's labels."""
    return len(cells.texts) > 24 or is_identifier(len(cells.texts), cells.n_present())


def _near_twins(labels: list[str]) -> list[str]:
    """The labels that differ from another only in case, blanks, a full stop or Unicode form."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        key = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
        groups.setdefault(key, []).append(label)
    return [each for key, group in groups.items() if len(key) > 1 < len(group) for each in group]


def _are_amounts(texts: list[str]) -> bool:
    """Whether these are numbers with a few units that are not read, such as 40 kg or $620K."""
    if len(texts) <= FEW_NUMBERS:
        return False
    matches = [_AMOUNT.fullmatch(text) for text in texts[:_SAMPLE]]
    units = [match["unit"] for match in matches if match]
    return len(units) > 0.8 * len(matches) and len(set(units)) <= 3
