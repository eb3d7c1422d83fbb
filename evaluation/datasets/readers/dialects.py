"""How a text file marks its cells: the separator, the quotes and the escapes."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from workbench.evaluation.datasets.cells.column import label_in
from workbench.evaluation.datasets.cells.numbers import is_number
from workbench.evaluation.datasets.training_columns import TrainingColumns

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", " ": "blanks"}
# ASCII's unit separator, which no text holds, leaves each line whole.
ONE_COLUMN = "\x1f"
_COMMA_IN_TEXT = re.compile(r"(?<!\d),|,(?!\d)")
_ESCAPE = re.compile(r"\\.")
_WEKA_ESCAPES = {r"\n": "\n", r"\r": "\r", r"\t": "\t"}


class Dialect(NamedTuple):
    """Without a `quote`, quotes are text."""

    separator: str
    quote: str | None = '"'
    escape: str | None = None

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        if self.quote == "'":
            lines = (_ESCAPE.sub(lambda m: _WEKA_ESCAPES.get(m[0], m[0]), line) for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
        )

    def quoted_cell(self) -> re.Pattern[str]:
        """A whole cell in quotes. The pattern starts with the quote, which makes a search quick."""
        quote, gap = self.quote, re.escape(self.separator)
        starts = rf"(?:(?<![^{gap}\r\n]{quote})|(?<=[{gap}\r\n] {quote}))"
        return re.compile(rf"{quote}{starts}{self._inside()}{quote}(?= *(?![^{gap}\r\n]))")

    def record(self) -> re.Pattern[str]:
        """A row in which each cell that opens a quote ends with it."""
        quote, gap = self.quote, re.escape(self.separator)
        padding = "" if self.separator == " " else r"[^\S\r\n%s]*+" % gap  # noqa: UP031
        cell = rf" *+(?:{quote}{self._inside()}{quote}{padding}|(?!{quote})[^{gap}\r\n]*+)"
        gap = r"[ \t]" if self.separator == " " else gap
        return re.compile(rf"{cell}(?:{gap}{cell})*+\s*")

    def _inside(self) -> str:
        plain = rf"[^{self.quote}\\]++|\\[\s\S]" if self.escape else rf"[^{self.quote}]++"
        return rf"(?:{plain}|{self.quote}{self.quote})*+"


def likeliest_separator(sample: list[str], quote: str | None, like: TrainingColumns | None) -> str:
    sample = [line for line in sample if line.strip() and line[0] != "#"] or sample
    if like and sample and like.kinds.get(sample[0].strip('"\r\n')) in ("text", "nominal"):
        return ONE_COLUMN
    has_only_decimal_commas = not any(map(_COMMA_IN_TEXT.search, sample))

    def split(separator: str) -> list[list[str]]:
        try:
            return list(dialect_of(sample, separator, quote).rows(sample))
        except csv.Error:
            return []

    def merit(separator: str) -> tuple[float, bool, int]:
        rows = split(separator) if separator == " " or any(separator in x for x in sample) else []
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0, False, 0
        width, n_rows = widths.most_common(1)[0]
        # A wrong separator leaves quotes inside the cells.
        quoting = (row for row in rows if '"' in "".join(row))
        n_torn = sum(any(cell.count('"') % 2 for cell in row) for row in quoting)
        share = (2 * widths.total() + n_rows - n_torn / 2) / (3 * len(rows))
        return share, separator != "," and has_only_decimal_commas, width

    merits = {separator: merit(separator) for separator in SEPARATORS if separator != " "}
    best = max(merits, key=merits.__getitem__)
    is_doubtful = merits[best][0] < 0.5 or (best == "," and has_only_decimal_commas)
    if is_doubtful and merit(" ")[0] > max(merits[best][0], 0.5):
        best = " "
    if like and like.only_text and not _has_other_columns(split(best), best, like):
        return ONE_COLUMN
    return best


def _has_other_columns(rows: list[list[str]], separator: str, like: TrainingColumns) -> bool:
    """For a model of one text: whether these are columns, and not pieces of sentences."""
    rows = [[label_in(cell.strip()) for cell in row] for row in rows]
    widths = [len(row) for row in rows]
    if max(widths, default=0) < 2:
        return False
    if separator == " ":  # Any word may start a sentence.
        return like.only_text in rows[0] and len(set(widths[1:])) < 2
    is_named = any(like.only_text in row for row in rows if len(row) > 1)
    n_classified = sum(not set(like.classes).isdisjoint(row) for row in rows)
    is_regular = len(rows) > 2 and min(widths) == max(widths)
    return is_named or is_regular or separator == "\t" or 2 * n_classified > len(rows)


def dialect_of(sample: list[str], separator: str, quote: str | None, further: str = "") -> Dialect:
    """`quote` is the user's option. `further` is text from below the sample."""
    text, gap = "".join(sample) + further, re.escape(separator)
    if quote == "none":
        return Dialect(separator, None)
    weka = Dialect(separator, "'", "\\")
    if quote == "'" or (not quote and _is_wekas(text, weka, len(sample))):
        return weka
    has_escapes = re.search(rf'\\"[^"\s{gap}]', text) and re.search(rf'(?m)(^|{gap})"', text)
    dialect = Dialect(separator, '"', "\\" if has_escapes else None)
    if not quote and separator in ("\t", ONE_COLUMN) and _quotes_are_text(sample, text, dialect):
        return Dialect(separator, None)
    return dialect


def _is_wekas(text: str, weka: Dialect, n_lines: int) -> bool:
    """Weka puts apostrophes around any cell that has a blank, a comma or an escape."""
    cell = weka.quoted_cell()
    if weka.separator in "'\\" or not cell.match(text, max(text.find("'"), 0)):
        return False
    cells, rest = "".join(found := cell.findall(text)), cell.sub("", text)
    is_needed = any(each in cells for each in (" ", "\\", weka.separator)) or len(found) >= n_lines
    return is_needed and "\n" not in cells and "'" not in rest and '"' not in rest


def _quotes_are_text(sample: list[str], text: str, dialect: Dialect) -> bool:
    """A program that quotes cells leaves no quote outside them."""
    cell = dialect.quoted_cell()
    if '"' not in text or 2 * len(cell.findall("".join(sample))) > len(sample):
        return False
    for found in cell.finditer(text):
        if "\n" in found[0] and dialect.separator == "\t":
            if "\t" not in found[0]:
                return False
            start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end())
            if look_like_rows(text[start:end].split("\n"), dialect, sample):
                return True
    return '"' in cell.sub("", text)


def look_like_rows(lines: list[str], dialect: Dialect, sample: list[str]) -> bool:
    """Whether the lines of one record may be rows that two stray quotes have joined."""
    separator, quote = dialect.separator, str(dialect.quote)
    rows = [line.rstrip("\r\n").split(separator) for line in lines]
    is_one_pair = lines[0].count(quote) == lines[-1].count(quote) == 1
    if not is_one_pair or len(set(map(len, rows))) > 1:
        return False

    def sorts(cells: list[str]) -> list[tuple[int, str | bool]]:
        return [(j, is_number(cell.strip()) or cell.strip()) for j, cell in enumerate(cells)]

    usual = {each for line in sample if quote not in line for each in sorts(line.split(separator))}
    first, last = ([quote in cell for cell in rows[k]].index(True) for k in (0, -1))
    swallowed = [each for cells in rows for each in sorts(cells)]
    swallowed = swallowed[first : len(swallowed) - len(rows[0]) + last]
    fits = [each in usual for each in swallowed if each[0] != first]
    return bool(fits) and 2 * sum(fits) >= len(fits)
