"""How a file was written, and how that travels with a DataFrame from the reader to a model.

It has two carriers. The whole style is in the frame's `attrs`, which pandas drops at a merge, or
at a concat with other columns. So a cell that held a mark such as -999 also keeps that number in
the spare bits of its NaN, as SAS's and Stata's tagged missing values do in R. Every library sees
an ordinary NaN, and the bits go wherever the cell is copied.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypedDict, TypeVar

import numpy as np
import pandas as pd

from workbench.filters.table.arrays import Array
from workbench.filters.table.bare_columns import arrays_of, is_numbers

ALWAYS_MISSING = ("", "?")
# These are missing among numbers or dates, and labels among words.
USUAL_GAPS = frozenset({"na", "n/a", "nan", "nat", "null", "#n/a", "<na>", "\\n"})
_OTHER_GAPS = frozenset(
    {"none", "nil", "missing", "n.a.", "n.a", "-", "--", "–", "—", ".", ".."}
    | {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv"}
    | {"#spill!", "#calc!", "#field!", "#blocked!", "#connect!", "#busy!", "#unknown!"}
    | {"#getting_data", "#external!", "#python!", "#timeout!"}
)
GAPS = USUAL_GAPS | _OTHER_GAPS
# The unit of a column of times of day, which are read as seconds since midnight.
CLOCK = "hh:mm"

_Frame = TypeVar("_Frame", pd.DataFrame, pd.Series)
_ATTRS_KEY = "bayes-workbench"
# A tagged NaN is a quiet NaN, then a number's first 48 bits, then a signature of three bits.
# The signature comes last, so that a cast to float32 destroys it with the number's digits.
_QUIET_NAN, _SIGNATURE = np.uint64(0x7FF8 << 48), np.uint64(0b101)
_TAG, _TAG_MASK = _QUIET_NAN | _SIGNATURE, _QUIET_NAN | np.uint64(0b111)
_DROPPED_BITS, _SIGNATURE_BITS = np.uint64(16), np.uint64(3)


class CellOptions(TypedDict, total=False):
    """The options of `wb.load` that say what cells mean, and so hold for later files too."""

    missing_values: list[str]
    date_format: str | dict[str, str]
    coerce: list[str]


@dataclass(frozen=True)
class ColumnStyle:
    """How one column's cells were spelled. An empty text means that none showed it."""

    missing_values: tuple[str, ...]  # besides an empty cell and "?"
    decimal: str
    thousands: str
    unit: str  # a currency, CLOCK, or "%", which divides by 100
    date_format: str  # as for strptime; empty for ISO 8601
    is_coerced: bool  # whether a cell that cannot be read is missing

    @property
    def missing_numbers(self) -> list[float]:
        """The marks that are numbers, also as they are once stored in 32 bits."""
        marks = [mark for mark in map(_number_in, self.missing_values) if abs(mark) < 1e38]
        return sorted({*marks, *np.float32(marks).tolist()})  # type: ignore[arg-type, misc]


@dataclass(frozen=True)
class FileStyle:
    """What a file settles for later ones. The dicts are by column; a plain file sets nothing.

    Saved models hold it, so a field may be added but not renamed.
    """

    options: CellOptions = field(default_factory=lambda: CellOptions())
    separator: str = ""  # of the file that showed the marks and orders
    marks: dict[str, str] = field(default_factory=dict)  # decimal marks, if commas occurred
    orders: dict[str, str] = field(default_factory=dict)  # of day, month and year
    units: dict[str, str] = field(default_factory=dict)
    numbers_as_labels: list[str] = field(default_factory=list)  # retyped after reading
    columns: list[str] = field(default_factory=list)  # unless they are the attributes and the class
    target: str = ""
    weights: str = ""  # the column that held them
    relative_weights: bool = False
    encoding: str = ""  # unless it was found to be UTF-8
    thousands: dict[str, str] = field(default_factory=dict)
    date_formats: dict[str, str] = field(default_factory=dict)  # of each column's first date
    # Missing values that a column holds as real ones, since it came from elsewhere.
    real_values: dict[str, list[str]] = field(default_factory=dict)
    groups: str = ""  # the column that held them
    time: str = ""
    learned_ids: list[str] = field(default_factory=list)  # attributes, though named like IDs

    def column(self, name: str) -> ColumnStyle:
        given = self.options.get("date_format", "")
        given = given if isinstance(given, str) else given.get(name, "")
        real = self.real_values.get(name, ())
        return ColumnStyle(
            tuple(mark for mark in self.options.get("missing_values", ()) if mark not in real),
            self.marks.get(name, "."),
            self.thousands.get(name, ""),
            self.units.get(name, ""),
            self.date_formats.get(name, given),
            name in self.options.get("coerce", ()),
        )

    def joined(self, later: "FileStyle") -> "FileStyle":
        """With whatever else another reading of the same table showed."""
        both = {
            name: own | vars(later)[name] if isinstance(own, Mapping) else own or vars(later)[name]
            for name, own in vars(self).items()
        }
        both["numbers_as_labels"] = sorted({*self.numbers_as_labels, *later.numbers_as_labels})
        if marks := self.options.get("missing_values"):
            both["options"]["missing_values"] = sorted({*marks, *both["options"]["missing_values"]})
        return replace(self, **both)

    def without_layout(self) -> "FileStyle":
        return replace(self, columns=[], target="", weights="", relative_weights=False)

    def attached_to(self, frame: _Frame) -> _Frame:
        """The same frame, whose `attrs` now hold this style."""
        stated = _SharedDict({name: value for name, value in vars(self).items() if value})
        frame.attrs = {_ATTRS_KEY: stated} if stated else {}
        return frame

    @classmethod
    def in_attrs(cls, frame: pd.DataFrame | pd.Series) -> Self:
        stated = frame.attrs.get(_ATTRS_KEY)
        if not isinstance(stated, dict):
            return cls()
        return cls(**{each.name: stated[each.name] for each in fields(cls) if each.name in stated})

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "FileStyle":
        """The style in `attrs`, with the marks in the cells, and the columns that they spare."""
        style = cls.in_attrs(frame)
        if tags := _tags_in(frame):
            style = style.joined(cls({"missing_values": tags}))
        if not (marks := style.options.get("missing_values")):
            return style
        held = {str(name): _held_by(column, marks) for name, column in frame.items()}
        return replace(style, real_values={name: each for name, each in held.items() if each})


class _SharedDict(dict[str, Any]):
    """pandas deep-copies `attrs` for each column that it hands out, which a wide table feels."""

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return dict, (dict(self),)  # A pickled frame must open without this package.


def _held_by(column: pd.Series, marks: Iterable[str]) -> list[str]:
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float, na_value=np.nan)
        return [mark for mark in marks if (values == _number_in(mark)).any()]
    if column.dtype.name == "counts" or column.dtype.kind != "O":
        return []
    return [mark for mark in marks if (column == mark).any()]


def _number_in(mark: str) -> float:
    try:
        return float(mark.replace(",", "."))
    except ValueError:
        return np.nan


def with_marks_missing(values: Array, marks: Array) -> Array:
    """The floats, with a tagged NaN in the place of each of these numbers."""
    for mark in marks[~np.isnan(marks)]:
        bits = (mark.view(np.uint64) >> _DROPPED_BITS << _SIGNATURE_BITS) | _TAG
        fits = float(_mark_in(bits)) == mark
        values = np.where(values == mark, bits.view(float) if fits else np.nan, values)
    return values


def without_tags(values: Array) -> Array:
    """Equal tables must have equal bytes, since stored results are found by their digest."""
    return np.where(values.view(np.uint64) & _TAG_MASK == _TAG, np.nan, values)


def _tags_in(frame: pd.DataFrame) -> list[str]:
    floats = (each for each in arrays_of(frame) if is_numbers(each) and each.dtype == np.float64)
    if not (gaps := [each[missing] for each in floats if (missing := np.isnan(each)).any()]):
        return []
    bits = np.concatenate(gaps).view(np.uint64)
    return sorted({_mark_in(each) for each in np.unique(bits[bits & _TAG_MASK == _TAG])})


def _mark_in(bits: np.uint64) -> str:
    return f"{(bits >> _SIGNATURE_BITS << _DROPPED_BITS).view(float):.10g}"
