import numpy as np
import pandas as pd
import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.readers import ReadOptions, read_table


@pytest.fixture
def column(read):
    """Reads the cells, given with | between them, as the column x."""
    return lambda cells, separator="\t", **options: read(
        f"i{separator}x\n" + "".join(f'{i}{separator}"{cell}"\n' for i, cell in enumerate(cells.split("|"))),
        **options,
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1|?|NA||None|-|#DIV/0!|Null|2", [1, *[None] * 7, 2]),
        ("1,234.5|2,000|−3", [1234.5, 2000, -3]),
        ("1.234,5|2.000|1 000", [1234.5, 2000, 1000]),
        ("1,234,567|1,234", [1234567, 1234]),
        ("0,125|1,234", [0.125, 1.234]),
        ("$1,200.50|$3", [1200.5, 3]),
        ("12%|7.5 %", [12, 7.5]),
        ("None|None|light|NA|", ["None", "None", "light", None, None]),
        ("+|-|Na", ["+", "-", "Na"]),
        ("2|4|more|more|2", ["2", "4", "more", "more", "2"]),
        ("True|FALSE|true|False|True|False", ["True", "False", "True", "False", "True", "False"]),
        ("Yes|yes|yes |No|no|no", ["yes", "yes", "yes", "no", "no", "no"]),
        ("M|m|F|M", ["M", "M", "F", "M"]),
        ("AA|Aa|aa", ["AA", "Aa", "aa"]),
        ("AaBb|aabb", ["AaBb", "aabb"]),
        ("P0001|P0002|P0003", ["P0001", "P0002", "P0003"]),
        ("10-19|20-29|30-39", ["10-19", "20-29", "30-39"]),
        ("1:10|1:40|1:20|<1:10", ["1:10", "1:40", "1:20", "<1:10"]),
        ("70:30|50:50|60:40", ["70:30", "50:50", "60:40"]),
        ("cafe\u0301 noir|café\xa0noir", ["café noir", "café noir"]),
        ("90071992547409921|90071992547409922", ["90071992547409921", "90071992547409922"]),
    ],
)
def test_values(column, values, cells, expected):
    assert values(column(cells))["x"] == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("1.5|2|high|3", "row 4, column 'x': 'high' is not a number"),
        ("<0.5|<0.5|<0.5|0.7|1.2", "'<0.5' is not a number"),
        ("1.5|2.25|3,5", "'3,5'.*--decimal"),
        ("1,234|5", "decimals or thousands.*--decimal"),
        ("0.5|0.25|30%", "'30%'"),
        ("1|inf", "infinite"),
        ("|".join(f"{weight} kg" for weight in range(60, 80)), "unit"),
    ],
)
def test_refusals(column, cells, message):
    with pytest.raises(BenchtrialError, match=message):
        column(cells)
    assert column(cells, ignore=("X",)).left_out == {"x": "ignored on request"}
    assert isinstance(column(cells, categorical=("x",)).columns["x"], pd.Categorical)


def test_other_columns_settle_a_doubtful_mark(read, values):
    assert values(read("a;b\n1,234;0,5\n5;2\n"))["a"] == [1.234, 5]
    assert values(read('a,b\n"1,234",0.5\n5,2\n'))["a"] == [1234, 5]
    assert values(read("a,b\n1.234,1\n5,2\n"))["a"] == [1.234, 5]
    with pytest.raises(BenchtrialError, match="--decimal"):
        read("a;b\n1.234;0,5\n5;2\n")
    assert values(read("a;b\n1.234;0,5\n5;2\n", decimal=","))["a"] == [1234, 5]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ("2020-01-03|2021-12-30T10:00:00Z", "a date"),
        ("31.01.2024|1/2/24|3 Jan 2024|March 4, 2020", "a date"),
        ("8:15|9:40|13:20", "a date"),
        ("came in with pain|sent home after a day|ok|ok", "free text"),
    ],
)
def test_left_out_unless_needed(column, cells, reason):
    assert column(cells).left_out == {"x": reason}
    assert column(cells).names == ["i", "x"]
    assert list(column(cells, keep=["X"]).columns["x"]) == cells.split("|")


def test_codes_of_which_many_have_letters_are_levels(column):
    tickets = [f"{17500 + i}" for i in range(40)] + [f"PC {17600 + i}" for i in range(12)]
    assert list(column("|".join(tickets)).columns["x"]) == tickets


def test_dates_as_numbers(read):
    table = read("visit_date,cost,sales_to_date\n20240131,20240131,43833\n20231201,20231201,43874\n")
    assert table.left_out == {"visit_date": "a date"}
    assert [(note.code, note.column) for note in table.notes] == [("day_count", "sales_to_date")]


def test_keep_last_passes_over_ignored_columns(write):
    path = write("a,day,note\n1,2020-01-01,x\n2,2020-01-02,y\n")
    assert list(read_table(path, ReadOptions(ignore=("note",)), keep_last=True).columns) == ["a", "day"]


def test_empty_and_unknown_columns(column):
    assert column("|NA").left_out == {"x": "empty"}
    with pytest.raises(BenchtrialError, match="has no values"):
        column("|NA", keep=["x"])
    with pytest.raises(BenchtrialError, match="no column 'z'"):
        column("1|2", keep=["z"])


def test_flags(column, values):
    assert values(column("1|-999.0|lost", missing=("-999", "lost")))["x"] == [1, None, None]
    assert values(column("1|1.0|2|", categorical=("x",)))["x"] == ["1", "1", "2", None]
    assert values(column("Yes|yes", keep_case=("x",)))["x"] == ["Yes", "yes"]
    assert values(column("Aa|aa|aa", merge_case=("x",)))["x"] == ["aa"] * 3
    assert "--keep-case" in column("Yes|yes").notes[0].text
    assert "--merge-case" in column("Aa|aa").notes[0].text


def test_data_frame(values):
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], "Int64"),
            "flag": [True, False, True],
            "grade": pd.Categorical(["low", "NA", "Low"], ["low", "Low", "unused", "NA"], ordered=True),
            "mixed": [1, "2.5", None],
            "day": pd.date_range("2020-01-01", periods=3),
            "lists": [[1], [2], []],
        },
        pd.Index(["p", "q", "p"], name="patient"),
    )
    table = read_table(frame)
    assert values(table) == {
        "0": [1, None, 3],
        "flag": ["True", "False", "True"],
        "grade": ["low", "NA", "Low"],
        "mixed": [1, 2.5, None],
    }
    assert table.columns["0"].dtype == np.float64
    assert table.columns["grade"].dtype == pd.CategoricalDtype(["low", "Low", "NA"], ordered=True)
    assert table.left_out == {"day": "a date", "lists": "not single values"}
    assert values(read_table(frame, keep=["patient"]))["patient"] == ["p", "q", "p"]
