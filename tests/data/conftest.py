import pytest

import workbench as wb


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write):
    """Load text or bytes as a file."""
    return lambda content, file="table.csv", **options: wb.load(write(content, file), **options)
