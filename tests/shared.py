"""The reference material in ../shared. Tests that need it skip where it is absent, except in CI."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

import workbench as wb

SHARED = Path(__file__).parents[2] / "shared"


def require(available, reason):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_path(*parts):
    require(SHARED.is_dir(), "needs the reference material in ../shared")
    return SHARED.joinpath(*parts)


@cache
def uci(name):
    return wb.load(shared_path("datasets", "uci", f"{name}.arff.gz"))


@cache
def reference(name):
    return json.loads(shared_path("reference", f"{name}.json").read_text())["datasets"]
