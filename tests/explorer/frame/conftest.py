import pandas as pd
import pytest

from workbench.explorer.session import Session


@pytest.fixture
def table():
    """`size` gives the class, `colour` says nothing of it, and `zip` is a code, not a number."""
    return pd.DataFrame(
        {
            "size": [1.0, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16],
            "colour": ["red", "blue", "red", "blue", None, "red"] * 2,
            "zip": [10, 20, 30] * 4,
            "kind": ["small"] * 6 + ["large"] * 6,
        }
    )


@pytest.fixture
def session(table):
    session = Session()
    session.open(table)
    return session
