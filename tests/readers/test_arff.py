import gzip
from pathlib import Path

import arff
import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.readers import read_table

SHARED = Path(__file__).parents[3] / "shared" / "data"
HEADER = "@relation r\n@attribute x numeric\n@attribute y {b,a}\n@data\n"


def test_all_that_weka_writes(read, values):
    table = read(
        r"""% It's a comment
        @RELATION 'a name'
        @attribute	'it\'s x'	INTEGER [0, 9] % a comment
        @Attribute "y z"{None, NA, '?', 'a,b',
            "5\%", yes, Yes, unused}
        @attribute day date "yyyy.DDD"
        @attribute code string
        @DATA
        1.7, None, 2020.001, 007
        % between rows

        ?,NA,?,NA % after a row
        2	'?'	?	'a b'
        '3','a,b',?,?
        4,"5\%",?,007
        5,yes,?,007
        6,Yes,?,007
        7,?,?,007
        """,
        "data.arff",
    )
    assert values(table) == {
        "it's x": [1.7, None, 2, 3, 4, 5, 6, 7],
        "y z": ["None", "NA", "?", "a,b", "5%", "yes", "Yes", None],
        "code": ["007", "NA", "a b", None, "007", "007", "007", "007"],
    }
    assert list(table.columns["y z"].categories) == ["None", "NA", "?", "a,b", "5%", "yes", "Yes"]
    assert table.left_out == {"day": "a date"}


def test_omitted_entries_are_zero_or_the_first_level(read, values):
    table = read(HEADER + "{0 2}\n{1 a}\n{}\n{0 ?, 1 ?}\n", "data.arff")
    assert values(table) == {"x": [2, 0, 0, None], "y": ["b", "a", "b", None]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1,a\n2,c\n", "row 6, column 'y': 'c' is not among the declared levels"),
        (HEADER + "one,a\n", "'one' is not a number"),
        (HEADER + "1,a,{2}\n", "row weights"),
        (HEADER + "1\n", "expected 2 values but found 1"),
        (HEADER + "{2 1}\n", "sparse row"),
        (HEADER + "1,'a\n", "quotation mark"),
        (HEADER.replace("numeric", "relational"), "'relational', which is not supported"),
        (HEADER.replace(" y ", " x "), "more than one column"),
        (HEADER.replace("@data", ""), "no @data"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(BenchtrialError, match=message):
        read(content, "data.arff")


def test_an_ignored_column_causes_no_error(read, values):
    assert values(read(HEADER + "1,c\n", "data.arff", ignore=("y",))) == {"x": [1]}


@pytest.mark.skipif(not SHARED.exists(), reason="needs ../shared")
def test_real_files_agree_with_liac_arff(values):
    paths = [path for path in SHARED.glob("*/**/*.arff.gz") if path.stat().st_size < 10_000]
    assert paths
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as stream:
            oracle = arff.load(stream)
        columns = zip(oracle["attributes"], zip(*oracle["data"], strict=True), strict=True)
        expected = {name: list(cells) for (name, _), cells in columns}
        for name, cells in values(read_table(path)).items():
            assert cells == expected[name], (path.name, name)
