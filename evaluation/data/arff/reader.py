"""From the lines of an ARFF file to tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluation.data.arff.header import Blocks, read_header
from evaluation.data.arff.rows import RowReader, Rows
from evaluation.data.options import Options
from evaluation.data.reading import Notes, Reading, frame_of, nominal, strings


def read_arff(
    blocks: Blocks, options: Options, notes: Notes, chunk_cells: int | None = None
) -> Iterator[Reading]:
    """The whole table, or parts of about `chunk_cells` cells."""
    attributes, blocks = read_header(_with_line_feeds(blocks), options.limits)
    reader = RowReader(attributes)
    parts: list[Rows] = []
    first_row = n_rows = 0
    for line, block in blocks:
        parts.append(reader.read(block.decode().split("\n"), line))
        n_rows += parts[-1].n_rows
        if chunk_cells and n_rows * len(attributes) >= chunk_cells:
            yield _reading(reader, parts, first_row, notes)
            reader.forget_texts()
            parts, first_row, n_rows = [], first_row + n_rows, 0
    if parts or not first_row:
        yield _reading(reader, parts, first_row, notes)


def _with_line_feeds(blocks: Blocks) -> Blocks:
    for line, block in blocks:
        yield line, block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def _reading(reader: RowReader, parts: list[Rows], first_row: int, notes: Notes) -> Reading:
    numbers = np.concatenate([part.numbers for part in parts], axis=1)
    codes = np.concatenate([part.codes for part in parts], axis=1)
    weights = None
    if any(part.weights is not None for part in parts):
        weights = np.concatenate(
            [np.ones(part.n_rows) if part.weights is None else part.weights for part in parts]
        )
    columns: dict[str, Any] = {}
    set_aside = {}
    for j, attribute in enumerate(reader.attributes):
        place = reader.places[j]
        if attribute.kind == "numeric":
            columns[attribute.name] = numbers[place]
        elif attribute.kind == "nominal":
            columns[attribute.name] = nominal(codes[place], attribute.labels)
        elif attribute.kind == "date":
            columns[attribute.name] = reader.dates(j, codes[place])
        else:
            columns[attribute.name] = strings(codes[place], list(reader.texts[j]))
            set_aside[attribute.name] = "free text"
    return Reading(
        frame_of(columns, first_row),
        notes,
        set_aside,
        weights,
        is_finite=not np.isinf(numbers).any(),
    )
