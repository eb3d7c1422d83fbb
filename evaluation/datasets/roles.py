"""The columns that say whose a row is, and when it was seen."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal, TypeAlias

import pandas as pd

from workbench.evaluation.datasets.options import check_column
from workbench.evaluation.datasets.typed_table import GROUPS, Notes, TypedTable
from workbench.filters.common.errors import DataError, at, counted, option, quoted
from workbench.filters.table.classes_and_weights import time_numbers
from workbench.filters.table.file_style import FileStyle
from workbench.filters.table.identifiers import grouping_note, id_names, plain_identifiers

Role: TypeAlias = str | Literal[False] | None  # A column; False for none; None for the usual.


def with_roles(style: FileStyle, names: Collection[str], groups: Role, time: Role) -> FileStyle:
    """The style with these roles, and without any whose column is gone."""
    found = {}
    for role, given in (("groups", groups), ("time", time)):
        if not (given is None or given is False or isinstance(given, str)):
            raise DataError(option(role) + f" takes a column's name, not {quoted(given)}.")
        if given:
            check_column(given, names)
        earlier = getattr(style, role)
        found[role] = earlier if given is None and earlier in names else given or ""
    learned = id_names(names) if groups is False else style.learned_ids
    return replace(style, groups=found["groups"], time=found["time"], learned_ids=learned)


def without_identifiers(
    frame: pd.DataFrame, target: str, set_aside: Mapping[str, str], style: FileStyle, notes: Notes
) -> tuple[FileStyle, dict[str, str]]:
    """The style, in which a repeating identifier may now be the groups, and all that is aside."""
    spared = {target, style.groups, style.time, style.weights, *style.learned_ids}
    found = plain_identifiers(frame, spared)
    if not set(frame.columns.tolist()) - {target, style.groups or None, *set_aside, *found}:
        found = {}
    if not style.groups and (repeating := [name for name in found if found[name]]):
        style = replace(style, groups=repeating[0])
        notes.changed(grouping_note(frame[style.groups]))
    aside = dict(set_aside) | {name: set_aside.get(name, "an ID") for name in found}
    return style, aside | ({style.groups: GROUPS} if style.groups else {})


def check_roles(rows: pd.DataFrame, style: FileStyle, notes: Notes) -> None:
    if style.groups and (lacking := int(rows[style.groups].isna().sum())):
        problem = f"{quoted(style.groups)} is missing in {counted(lacking, 'row')}"
        notes.changed(f"{problem}: each such row is a group of its own.")
    if not style.time:
        return
    column, place = rows[style.time], "The time, " + at(column=style.time)
    if lacking := int(column.isna().sum()):
        problem = f", is missing in {counted(lacking, 'row')}. Fill in or leave out those rows."
        raise DataError(place + problem)
    try:
        time_numbers(column)
    except DataError:
        problem = f", must hold numbers or dates, but has {quoted(column.iloc[0])}. Give its "
        raise DataError(place + problem + option("date_format") + ".") from None


def learning_from(table: TypedTable, names: Collection[str]) -> TypedTable:
    """The table, in which these columns are attributes, even if they look like IDs or groups."""
    style = table.file_style
    learned = sorted({*style.learned_ids, *id_names(names)})
    groups = "" if style.groups in names else style.groups
    return replace(table, file_style=replace(style, groups=groups, learned_ids=learned))
