"""Keeping results in a SQLite file, to resume a run or to read it later."""
