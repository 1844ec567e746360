import pandas as pd
import pytest

from benchtrial.notices import Spelling, spelled
from benchtrial.readers import ReadOptions, read_table


@pytest.fixture(autouse=True)
def options_as_flags():
    with spelled(Spelling(command_line=True)):
        yield


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, name="data.csv", keep=(), **options: read_table(
        write(content, name), ReadOptions.given(**options), keep=keep
    )


@pytest.fixture(scope="session")
def values():
    """A table's columns as lists, with None for a missing value."""
    return lambda table: {
        name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.columns.items()
    }
