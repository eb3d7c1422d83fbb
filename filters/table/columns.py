"""From one pandas column, of any dtype, to label numbers or floats."""

import datetime
import re
from typing import Any

import numpy as np
import pandas as pd

from workbench.filters.common.errors import DataError, quoted
from workbench.filters.table.arrays import Array
from workbench.filters.table.bare_columns import Column, is_numbers, listed
from workbench.filters.table.file_style import without_tags
from workbench.filters.table.table import EPOCH, MISSING, UNSEEN, Attribute

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime", "datetime64", "date"}
_WHOLE = re.compile(r"\+?(-?\d+)(?:[.,]0*)?")


def label_text(value: Any) -> str:
    """A value as a label. 1 and 1.0 are one label, as pandas turns either into the other."""
    if type(value) is str:
        return value
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if (
        isinstance(value, float | np.floating)
        and float(value).is_integer()
        and abs(float(value)) < 1e16
    ):
        return str(int(value))
    return str(value)


def column_kind(column: pd.Series) -> str:
    """One of nominal, numeric, date and text."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype) or dtype.kind == "b":
        return "nominal"
    if dtype.kind == "c":
        raise DataError(f"Complex data not supported: column {quoted(column.name)}.")
    if dtype.kind in "iufm":
        return "numeric"
    if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype):
        return "date"
    if isinstance(dtype, pd.StringDtype):
        return "text"
    held = pd.api.types.infer_dtype(column.astype(object).dropna())
    if held == "boolean":
        return "nominal"
    return "numeric" if held in _NUMBERS else "date" if held in _DATES else "text"


def distinct_values(column: pd.Series | pd.Categorical) -> tuple[Array, list[Any]]:
    if isinstance(column, pd.Categorical):
        return column.codes, listed(column.categories)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return distinct_values(column.array)
    if column.dtype == object:
        # True equals 1 and a list has no hash, so mixed objects are compared as text.
        if pd.api.types.infer_dtype(column).startswith("mixed"):
            column = column.map(label_text, na_action="ignore")
    elif isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind == "O":
        return distinct_values(column.astype(object))
    codes, values = pd.factorize(column)
    return codes, values.tolist()


def labelled(column: pd.Series | pd.Categorical) -> tuple[Array, tuple[str, ...]]:
    """Label numbers and labels: in declared order for a categorical, else sorted."""
    codes, values = distinct_values(column)
    texts = [*map(label_text, values)]
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = tuple(dict.fromkeys(texts))
    else:
        labels = tuple(sorted(set(texts), key=natural_order))
    if len(labels) == len(texts) and labels == tuple(texts):
        return codes, labels
    place = {label: number for number, label in enumerate(labels)}
    return np.array([*map(place.get, texts), MISSING], dtype=np.int32)[codes], labels


def natural_order(label: str) -> tuple[int, float, str]:
    """Sort key: numbers by value, then words."""
    try:
        number = float(label)
    except ValueError:
        return 1, 0.0, label
    return (0, number, label) if number == number else (1, 0.0, label)


def match_labels(column: pd.Series, labels: tuple[str, ...]) -> tuple[Array, dict[str, int]]:
    """Number a column by known labels, and count the rows of each label that is not known."""
    codes, values = distinct_values(column)
    if tuple(values) == labels:
        return codes, {}
    matched = np.array([*label_codes(values, labels), MISSING], dtype=np.int32)[codes]
    rows = np.bincount(codes[matched == UNSEEN])
    return matched, {label_text(values[v]): int(rows[v]) for v in np.flatnonzero(rows)}


def label_codes(values: list[Any], labels: tuple[str, ...]) -> list[int]:
    """Each value's place in `labels`, or UNSEEN. Another reader may have made 7 of '007'."""
    place = {label: code for code, label in enumerate(labels)}
    codes = [place.get(label_text(value), UNSEEN) for value in values]
    if UNSEEN not in codes:
        return codes
    parsed: dict[str | float, int] = {}
    for label, code in place.items():
        is_word, number, _ = natural_order(label)
        if not is_word or label.lower() in ("true", "false"):
            key = label.lower() if is_word else number
            parsed[key] = UNSEEN if key in parsed else code

    def respelled(value: Any) -> int:
        if not isinstance(value, str | bool):
            return parsed.get(value, UNSEEN)
        # A class written +1 or 1.0 was read as a number, and became the label 1.
        whole = _WHOLE.fullmatch(str(value))
        return place.get(whole[1], UNSEEN) if whole else parsed.get(str(value).lower(), UNSEEN)

    return [respelled(v) if code == UNSEEN else code for v, code in zip(values, codes, strict=True)]


def as_dates(column: pd.Series) -> pd.Series:
    """Plain datetimes. Those with a time zone are moved to UTC."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "M":
        return column
    values = column if isinstance(column.dtype, pd.DatetimeTZDtype) else column.astype(object)
    dates = pd.to_datetime(values, utc=True, errors="coerce", format="ISO8601")
    wrong = dates.isna() & column.notna()
    if values.dtype == object:
        wrong |= column.notna() & ~values.map(lambda v: isinstance(v, str | datetime.date))
    _refuse_first(column, wrong, "a date (such as 2031-03-04)")
    return dates.dt.tz_localize(None)


def as_numbers(column: pd.Series) -> Array:
    """Floats, with NaN where missing. A duration is its number of seconds."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        return np.asarray(column.array, dtype=float)
    if column.dtype.kind == "m":
        return pd.to_timedelta(column.astype(object)).dt.total_seconds().to_numpy()
    if column.dtype.kind in "iufb":
        return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind in "Mc":
        _refuse_first(column, column.notna(), "a number")
    values = column.astype(object).where(column.notna(), np.nan)
    numbers = pd.to_numeric(values, errors="coerce")
    _refuse_first(column, numbers.isna() & column.notna(), "a number")
    # pandas' own conversion of text can be off in the last digit.
    return values.to_numpy().astype(float)


def _refuse_first(column: pd.Series, wrong: pd.Series, expected: str) -> None:
    if wrong.any():
        row = int(np.argmax(wrong.to_numpy()))
        raise DataError(
            f"Column {quoted(column.name)}, row {column.index[row]}: "
            f"{quoted(column.iloc[row])} is not {expected}."
        )


def ready(cells: Any, attribute: Attribute) -> Array | None:
    """A bare column's label numbers or floats, if it has the very type that training had."""
    if attribute.kind == "numeric" and is_numbers(cells):
        return measured(cells, attribute)
    if attribute.is_nominal and isinstance(cells, pd.Categorical):
        codes, values = distinct_values(cells)
        return codes if tuple(values) == attribute.labels else None
    return None


def measured(column: Column, attribute: Attribute) -> Array:
    """A numeric or date column as floats. An infinity counts as missing."""
    if attribute.kind == "date":
        return (as_dates(column).to_numpy() - EPOCH) / np.timedelta64(1, "D")
    values = np.asarray(column, dtype=float) if is_numbers(column) else as_numbers(column)
    return values if np.isfinite(values).all() else finite(without_tags(values))


def finite(values: Array) -> Array:
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values
