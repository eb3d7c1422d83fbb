"""CSV and its relatives: splitting a text file into rows of cells."""

import csv
import io
import itertools
import re
from collections import deque
from collections.abc import Iterator

import numpy as np

from workbench.evaluation.datasets.cells.rows import Batch, Record
from workbench.evaluation.datasets.readers.dialects import (
    ONE_COLUMN,
    SEPARATORS,
    Dialect,
    dialect_of,
    likeliest_separator,
    look_like_rows,
)
from workbench.evaluation.datasets.readers.grid.table import read_grid
from workbench.evaluation.datasets.readers.source import (
    Blocks,
    InputFile,
    ReadRequest,
    with_line_feeds,
)
from workbench.evaluation.datasets.typed_table import TypedTable
from workbench.filters.common.errors import DataError, at, option

_BATCH_ROWS, _BLOCKS_AHEAD = 2000, 32
_SAMPLE_LINES, _TOP_LINES = 200, 400
_SAMPLE_CHARACTERS = 1 << 20
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_IF_TEXT = "Correct it, or give " + option("quote", "none") + " if quotes are text"


def recognises(source: InputFile) -> bool:
    return True


def read(source: InputFile, request: ReadRequest) -> Iterator[TypedTable]:
    return read_blocks(source.blocks(), request)


def read_blocks(blocks: Blocks, request: ReadRequest) -> Iterator[TypedTable]:
    options, notes, skipped = request.options, request.notes, request.options.skip_lines or 0
    lines: list[str] = []
    for line, block in blocks:
        lines += _lines(block)[max(skipped + 1 - line, 0) :]
        if len(lines) >= _SAMPLE_LINES or sum(map(len, lines)) > _SAMPLE_CHARACTERS:
            break
    separator = options.sep
    if lines and (declared := _SEP_LINE.fullmatch(lines[0])) and declared[1] != '"':
        separator, lines, skipped = separator or declared[1], lines[1:], skipped + 1
    sample = lines[:_SAMPLE_LINES]
    # Of a very wide table, fewer lines are the top: but always a header and two rows.
    ends = np.cumsum([len(line) for line in lines[:_TOP_LINES]])
    n_top = min(int(ends.searchsorted(_SAMPLE_CHARACTERS)) + 3, _TOP_LINES)
    if csv.field_size_limit() < options.limits.line_length:
        csv.field_size_limit(min(options.limits.line_length, 2**31 - 1))
    if not separator:
        separator = likeliest_separator(sample[:n_top], options.quote, request.like)
        if separator not in (",", ONE_COLUMN):
            notes.guessed(f"Split the columns at {SEPARATORS[separator]}.", "sep")
    # The first quote, or the first stray one, may come far down.
    further = "".join(lines[_SAMPLE_LINES:])
    if separator in ("\t", ONE_COLUMN) or not (request.chunk_cells or '"' in "".join(sample)):
        ahead = list(itertools.islice(blocks, _BLOCKS_AHEAD))
        further += "".join(block.decode() for _, block in ahead if b'"' in block or b"'" in block)
        blocks = itertools.chain(ahead, blocks)
    dialect = dialect_of(sample, separator, options.quote, further)
    if dialect.quote != '"' and not options.quote:
        reading = "apostrophes around a cell as quotes" if dialect.quote else "quotes as text"
        notes.guessed(f"Read {reading}.", "quote")
    # The top of the table is looked at row by row. What follows may be regular.
    if rest := "".join(lines[n_top:]).encode():
        blocks = itertools.chain([(skipped + 1 + n_top, rest)], blocks)
    batches = _batches(deque(lines[:n_top]), skipped + 1, blocks, dialect, request)
    return read_grid(batches, request, "," if separator == ONE_COLUMN else separator)


def _lines(block: bytes) -> list[str]:
    return io.StringIO(block.decode(), newline="").readlines()


def _batches(
    pending: deque[str], line: int, blocks: Blocks, dialect: Dialect, request: ReadRequest
) -> Iterator[Batch | list[Record]]:
    """A block of regular rows stays as it is, for pandas. The csv module splits any other."""
    taken: list[str] = []
    sample = list(pending)[:_SAMPLE_LINES]

    def lines() -> Iterator[str]:
        while True:
            if not pending:  # A quoted cell goes on in the next block.
                if not (following := next(blocks, None)):
                    raise csv.Error
                pending.extend(_lines(following[1]))
            taken.append(pending.popleft())
            yield taken[-1]

    rows, well_formed = dialect.rows(lines()), dialect.record()
    while pending or (following := next(blocks, None)):
        if not pending and following:
            if batch := _regular(with_line_feeds(following[1]), line, dialect):
                yield batch
                line += len(batch)
                continue
            pending.extend(_lines(following[1]))
        records: list[Record] = []
        try:
            while pending and len(records) < _BATCH_ROWS:
                cells = next(rows)
                text, last = "".join(taken), line + len(taken) - 1
                # The csv module forgives a stray quote: it drops it, or swallows the next rows.
                if dialect.quote and dialect.quote in text and not well_formed.fullmatch(text):
                    if last > line:
                        raise csv.Error
                    _doubt_quotes(line, "has text after a closing quote", dialect, request)
                if last > line and look_like_rows(taken, dialect, sample):
                    joins = f"joins lines {line} to {last}, though each looks like a row"
                    _doubt_quotes(line, f"opens a quote that {joins}", dialect, request)
                records.append((line, cells))
                line += len(taken)
                taken.clear()
        except csv.Error:
            problem = f" opens a quote ({dialect.quote}) and does not close it. "
            raise DataError(at(line=line) + problem + _IF_TEXT + ".") from None
        yield records


def _regular(block: bytes, line: int, dialect: Dialect) -> Batch | None:
    """The block, if each of its lines is a row with the same number of cells."""
    if dialect.escape or dialect.separator not in ",;\t|":
        return None
    gap = dialect.separator.encode()
    if b'"' in block:
        text = np.frombuffer(block, np.uint8)
        after_closing = text[np.flatnonzero(text[:-1] == ord('"'))[1::2] + 1].tobytes()
        if not dialect.quote or after_closing.translate(None, b'"\n' + gap):
            return None
    others = bytes(range(256)).translate(None, b'"\n' + gap)
    outline = block.translate(None, others)
    outline = outline.replace(b'""', b"") if b'"' in outline else outline
    if b'"' in outline:  # Some cells hold separators.
        quoted_cell = rb'"(?<![^\n%s]")(?:[^"\n]++|"")*+"' % gap
        outline = re.sub(quoted_cell, b"", block).translate(None, others)
    width = outline.find(b"\n") + 1
    n_rows = len(outline) // width
    is_regular = width > 1 and outline == (gap * (width - 1) + b"\n") * n_rows
    return Batch(block, range(line, line + n_rows), width, gap.decode()) if is_regular else None


def _doubt_quotes(line: int, doubt: str, dialect: Dialect, request: ReadRequest) -> None:
    if not request.options.quote:
        advice = _IF_TEXT + ", or " + option("quote", dialect.quote) + " if they enclose cells."
        raise DataError(at(line=line) + f" {doubt}. " + advice)
    request.notes.changed(at(line=line) + f" {doubt}.")
