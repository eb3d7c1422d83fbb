"""Columns that would mislead a learner: IDs, row numbers and free text."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from workbench.filters.common.errors import listing, option, quoted, warn
from workbench.filters.table.arrays import Array
from workbench.filters.table.bare_columns import listed
from workbench.filters.table.file_style import FileStyle

FREE_TEXT = "free text"
NO_GROUP = "no group: row "
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|key|no|nr|index|row|rownames)\W*$|^id[\W_]|^unnamed: \d+$)"
    r"|[a-z](?:Id|ID)$"
)
# Thai, Japanese and Chinese put no blanks between words. Two letters count as one.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}")
# Those who are seen again and again. A product's or a region's ID is a label like any other.
_PERSON = (
    "borrower|client|cust|customer|donor|employee|individual|participant|patient|person|player"
    "|pupil|respondent|student|user"
)
_WHO = (
    f"{_PERSON}|account|acct|animal|card|case|child|device|driver|family|firm|hh|household|loan"
    "|machine|member|policy|serial|session|subj|subject|worker"
)
_NUMBER = "id|no|nr|nbr|num|number|key|code"
_WHOSE_ID = re.compile(
    rf"(?:id )?(?:{_WHO}) ?(?:{_NUMBER})?|(?:{_PERSON}) ?name|pa?t ?(?:{_NUMBER})|[ps]?id|mrn"
)
_ANY_ID = re.compile(r".+ (?:id|uuid)|id .+")
_FEWEST_GROUPS = 10
_FEWEST_NAMED_IDS = 5
# Fewer rows than this cannot tell an identifier from a label that happens not to repeat.
IDENTIFIER_MIN_ROWS = 20


def is_identifier(n_distinct: int, n_present: int) -> bool:
    """Whether values hardly repeat, so that as labels they would teach a model nothing."""
    return n_present >= IDENTIFIER_MIN_ROWS and n_distinct > 0.9 * n_present


def why_not_a_measure(name: str, values: Array) -> str | None:
    """The reason to set a column of numbers aside, if there is one."""
    is_named = bool(_ID_NAME.search(name))
    if len(values) < (_FEWEST_NAMED_IDS if is_named else IDENTIFIER_MIN_ROWS):
        return None
    is_whole = float(values[0]).is_integer()
    if not is_named and not (is_whole and values.max() == values.min() + len(values) - 1):
        return None
    present = values[np.isfinite(values)]
    if len(present) < _FEWEST_NAMED_IDS or (present != np.round(present)).any():
        return None
    n_distinct = len(pd.unique(present))
    if n_distinct == len(values) == present.max() - present.min() + 1:
        return "row numbers"
    is_id = n_distinct == len(present) or is_identifier(n_distinct, len(present))
    return "an ID" if is_named and is_id else None


def why_not_labels(name: str, codes: Array, labels: Any) -> str | None:
    """The reason to set a column of text aside, if there is one."""
    n_present = int(np.count_nonzero(codes >= 0))
    # Labels are few beside their rows. Sentences, even if they repeat, are many.
    are_many = len(labels) >= max(IDENTIFIER_MIN_ROWS, n_present**0.5)
    if len(labels) <= n_present / 2 and not are_many:
        return None
    blanks = np.mean([label.count(" ") + len(_UNSPACED.findall(label)) for label in labels[:1000]])
    if is_identifier(len(labels), n_present):
        return FREE_TEXT if blanks >= 2 else "an ID"
    if blanks >= (3 if 5 * len(labels) >= n_present else 4) and n_present >= IDENTIFIER_MIN_ROWS:
        return FREE_TEXT
    is_named_id = _ID_NAME.search(name) and len(labels) == n_present >= _FEWEST_NAMED_IDS
    return "an ID" if is_named_id else None


def _words(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


def id_names(names: Iterable[object]) -> list[str]:
    """Those that could name an identifier."""
    return [name for name in names if isinstance(name, str) and _is_id_name(name)]


@lru_cache(maxsize=4096)
def _is_id_name(name: str) -> bool:
    return bool(_WHOSE_ID.fullmatch(words := _words(name)) or _ANY_ID.fullmatch(words))


def plain_identifiers(frame: pd.DataFrame, spared: Collection[str] = ()) -> dict[str, bool]:
    """The columns that name and values both show to be IDs, and whether each repeats.

    The one with the fewest values comes first, since its groups hold the others'.
    """
    found = []
    for name in id_names(listed(frame.columns)):
        column = frame[name]
        if name in spared or column.ndim > 1 or column.dtype.name in ("text", "counts"):
            continue
        codes, values = pd.factorize(column.dropna())
        is_whole = values.dtype.kind in "iuO" or (values.dtype.kind == "f" and _whole(values))
        if not is_whole or len(values) < _FEWEST_GROUPS:
            continue
        words, sizes = _words(name), np.bincount(codes)
        repeats = len(values) < 0.98 * len(codes)
        if re.fullmatch(_WHO, words):  # "household" may be a size, and "loan" an amount.
            is_plain = repeats and (comes_in_blocks(codes) or _names_people(words, values))
        else:
            is_plain = not repeats or bool(_WHOSE_ID.fullmatch(words)) or comes_in_blocks(codes)
        if is_plain and sizes.max() <= len(codes) / 4:
            found.append((len(values), name, repeats))
    return {name: repeats for _, name, repeats in sorted(found)}


def _names_people(words: str, values: pd.Index) -> bool:
    """Unless it is numbered, a subject may be a topic, and a customer a firm that will return."""
    if words in ("subj", "subject", "cust", "customer", "client"):
        return all(re.search(r"\d", str(value)) for value in values)
    return bool(re.fullmatch(_PERSON, words))


def _whole(values: pd.Index) -> bool:
    return bool(np.array_equal(values, np.round(values.to_numpy(float))))


def comes_in_blocks(codes: Array) -> bool:
    """Whether each value's rows are neighbours, or most values have equally many, as in a panel."""
    sizes = np.bincount(codes)
    is_even = np.bincount(sizes, minlength=3)[2:].max() >= 0.6 * len(sizes)
    return bool(is_even or np.count_nonzero(np.diff(codes)) < len(sizes))


def group_labels(column: pd.Series) -> pd.Series:
    """The column, in which a row with no group gets one of its own."""
    if not (lacking := column.isna().to_numpy()).any():
        return column
    labels = column.to_numpy(dtype=object, copy=True)
    labels[lacking] = [f"{NO_GROUP}{row}" for row in np.flatnonzero(lacking)]
    return pd.Series(labels, column.index, name=column.name)


def grouping_note(column: pd.Series) -> str:
    return (
        f"Took {quoted(column.name)} for the groups, as it is an ID that repeats: no learner sees "
        f"it, and no split divides one of its {column.nunique():,} groups. To learn from it "
        "instead, give " + option("groups", False) + "."
    )


def hiding_identifiers(X: Any, groups: Any) -> tuple[Any, Any]:
    """The table for `fit` to learn from, and the groups. `groups=False` leaves it whole."""
    if groups is False or not isinstance(X, pd.DataFrame):
        return X, None if groups is False else groups
    found = plain_identifiers(X, FileStyle.in_attrs(X).learned_ids)
    name = getattr(groups, "name", None)
    is_column = isinstance(groups, pd.Series) and name in X and groups.equals(X[name])
    hidden = {*found, name} if is_column else {*found}
    if not hidden or len(hidden) == X.shape[1]:
        return X, groups
    if groups is None and (name := next(filter(found.get, found), None)):
        groups = group_labels(X[name])
        warn(grouping_note(X[name]))
    if others := [each for each in found if each != name]:
        advice = "To learn from such a column, give " + option("groups", False) + "."
        warn(f"Set aside {listing(others)} (an ID). " + advice)
    return X.drop(columns=list(hidden)), groups
