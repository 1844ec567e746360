"""Any table reads back the same from every dialect, and damage gives our error or none."""

import csv
import gzip
import io
from contextlib import suppress

import arff
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchtrial.errors import BenchtrialError
from benchtrial.readers import read_manifest, read_table
from benchtrial.scores import read_meta, read_scores

quick = settings(
    derandomize=True, database=None, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck)
)

NUMBERS = st.none() | st.floats(-1e12, 1e12) | st.integers(-5000, 5000).map(float)
LEVELS = st.sampled_from(
    [None, "none", "a,b", "c;d", 'say "e"', "it's", "50% f", "größe", "東京", "g|h", "{i j}"]
)


@st.composite
def tables(draw):
    height = draw(st.integers(1, 8))
    # The first row settles the decimal mark, and leaves no column empty.
    table = {"key": [f"row{index}" for index in range(height + 1)]}
    for index, (first, cells) in enumerate(
        draw(st.lists(st.sampled_from([(0.5, NUMBERS), ("z", LEVELS)]), min_size=1, max_size=4))
    ):
        table[f"column {index}"] = [first, *draw(st.lists(cells, min_size=height, max_size=height))]
    return table


def as_text(table, separator=",", decimal=".", missing="", end="\n", above="", quoting=csv.QUOTE_MINIMAL):
    def cell(value):
        return missing if value is None else str(value).replace(".", decimal)

    stream = io.StringIO()
    rows = [[cell(value) for value in row] for row in zip(*table.values(), strict=True)]
    csv.writer(stream, delimiter=separator, lineterminator=end, quoting=quoting).writerows([table, *rows])
    return (above + stream.getvalue()).encode()


def as_arff(table):
    types = ["NUMERIC" if cells[0] == 0.5 else sorted(set(filter(None, cells))) for cells in table.values()]
    rows = list(zip(*table.values(), strict=True))
    return arff.dumps(
        {"relation": "r", "attributes": list(zip(table, types, strict=True)), "data": rows}
    ).encode()


def as_binary(table, method):
    stream = io.BytesIO()
    getattr(pd.DataFrame(table), method)(stream, index=False)
    return stream.getvalue()


WRITERS = {
    "a.csv": as_text,
    "a.csv.gz": lambda table: gzip.compress(as_text(table), mtime=0),
    "a.arff": as_arff,
    "a.xlsx": lambda table: as_binary(table, "to_excel"),
    "a.parquet": lambda table: as_binary(table, "to_parquet"),
}
DIALECTS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "decimal": st.sampled_from(".,"),
        "missing": st.sampled_from(["", "NA", "?", "#N/A"]),
        "end": st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
        "above": st.sampled_from(["", "\ufeff", "A title\n\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
)


@settings(quick, max_examples=120)
@given(table=tables(), dialect=DIALECTS)
def test_text_dialects(read, values, table, dialect):
    assert values(read(as_text(table, **dialect))) == table


@pytest.mark.parametrize("name", WRITERS)
@quick
@given(table=tables())
def test_formats(read, values, name, table):
    found = values(read(WRITERS[name](table), name))
    assert list(found) == list(table)
    for column, cells in table.items():
        # A workbook keeps 16 digits.
        expected = [pytest.approx(cell, rel=1e-15) if isinstance(cell, float) else cell for cell in cells]
        assert found[column] == expected


SAMPLE = {"dataset": ["a", "b", "c"], "file": ["x", "y", "x"], "lr": [0.5, None, 2.0], "rf": [0.5, 1.0, 3.0]}
INSERTS = st.binary(max_size=3) | st.sampled_from([bytes([byte]) for byte in b"\"',;\n\r\0{}%@ -1"])
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 10**6]), INSERTS), min_size=1, max_size=4
)


@pytest.mark.parametrize("name", WRITERS)
def test_damage(write, name):
    sound = WRITERS[name](SAMPLE)

    @settings(quick, max_examples=50)
    @given(EDITS)
    def check(edits):
        content = sound
        for share, removed, inserted in edits:
            start = int(share * len(content))
            content = content[:start] + inserted + content[start + removed :]
        for reader in (read_table, read_scores, read_meta, read_manifest):
            with suppress(BenchtrialError):
                reader(write(content, name))

    check()
