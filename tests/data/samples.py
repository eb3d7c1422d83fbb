"""One small table, to be saved in many forms, and ways to look at what was read."""

import csv
import io
from datetime import datetime

import pandas as pd

NAMES = ["visit", "town", "income", "weight", "note", "outcome"]
ROWS = [
    [datetime(2031, 3, 14), "Zürich", 52300.5, 71.25, "walk in, late", "kept"],
    [datetime(2031, 4, 2), "Leeds", 1200, 64.5, "booked", "lost"],
    [datetime(2031, 11, 25), "Zürich", 987.75, None, "booked", "kept"],
    [datetime(2031, 1, 7), "São Paulo", -45.5, 80, "walk in, late", "lost"],
    [datetime(2031, 6, 30), "Leeds", 1250000, 58.125, "phone", "kept"],
    [datetime(2031, 12, 1), "São Paulo", 0, 90.5, "phone", "lost"],
]


def text_rows(number=str, date="%Y-%m-%d", missing=""):
    def text(value):
        if isinstance(value, datetime):
            return value.strftime(date)
        return missing if value is None else value if isinstance(value, str) else number(value)

    return [list(NAMES), *([text(value) for value in row] for row in ROWS)]


def delimited(rows=None, sep=",", end="\n", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=sep, lineterminator=end, **dialect).writerows(rows or text_rows())
    return file.getvalue()


def values(column):
    return [None if pd.isna(value) else value for value in column]


def cells(frame):
    return [values(row) for row in frame.itertuples(index=False)]


def kinds(data):
    return data.summary()["type"].tolist()


def assert_is_the_sample(data):
    assert data.frame.columns.tolist() == NAMES
    assert cells(data.frame) == ROWS
    assert kinds(data) == ["date", "nominal", "numeric", "numeric", "nominal", "nominal"]
    assert data.set_aside == {}


def one_column(*texts, sep=";"):
    """A file with these cells in the column x, and a class."""
    rows = [[text, "ab"[k % 2]] for k, text in enumerate(texts)]
    return delimited([["x", "class"], *rows], sep=sep)
