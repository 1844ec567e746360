import gzip
from pathlib import Path

import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.readers import ReadOptions, dataset_name, find_column, is_table_file, read_table

CLEAN = "age,bmi,died\n34,22.5,yes\n51,30.25,no\n40,19,no\n"
EXPECTED = {"age": [34, 51, 40], "bmi": [22.5, 30.25, 19], "died": ["yes", "no", "no"]}
SAME = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "aligned": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "title": "Patients of 2024\n\n" + CLEAN,
    "padded title": "Patients,,\n,,\n" + CLEAN,
    "export details": "Exported by,Ann\nRows,3\n" + CLEAN,
    "comment": "# one, two, three\n" + CLEAN,
    "group names": "Patient,,Outcome\n" + CLEAN,
    "separator hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "empty rows": CLEAN.replace("\n", "\n,,\n \n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.split()),
    "dashes for units": CLEAN.replace("died\n", "died\n-,-,\n"),
    "repeated header": CLEAN.replace("40,", "age,bmi,died\n40,"),
    "markdown": "| age | bmi | died |\n|--:|--:|:--|\n|34|22.5|yes|\n|51|30.25|no|\n|40|19|no|\n",
    "footer": CLEAN + "Total,71.75,\nMean,23.9,\nSource: the registry\n",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_as_the_clean_file(read, values, content):
    assert values(read(content)) == EXPECTED


def test_rows_passed_over_are_noted(read):
    assert "row 3" in read(SAME["title"]).notes[0].text
    assert "Row 5 ('Total') is left out as a summary." in [note.text for note in read(SAME["footer"]).notes]


def test_a_level_is_not_a_summary(read, values):
    assert values(read("grade,x\naverage,1\ngood,2\naverage,3\n"))["x"] == [1, 2, 3]
    assert values(read("name,x,y\nAnn,1,no\nBob,2,no\nMax,3,yes\n"))["x"] == [1, 2, 3]


def test_a_last_row_is_not_left_out_for_its_label_alone(read, values):
    rows = "name,x,y\nAnn,1.5,0\nBob,2.5,1\nCy,8.0,1\n"
    table = read(rows + "Max,3.1,0\n")
    assert (values(table)["x"], table.notes[0].code) == ([1.5, 2.5, 8, 3.1], "summary_label")
    assert read(rows + "Max,8.0,1\n").rows_left_out == ["row 5 ('Max'), a summary"]


def test_no_header(read, values):
    expected = dict(zip(["V1", "V2", "V3"], EXPECTED.values(), strict=True))
    body = CLEAN.partition("\n")[2]
    assert values(read(body, "uci.data", no_header=True)) == expected
    assert values(read("|1x3 validator\n" + body, no_header=True, header_row=2)) == expected
    with pytest.raises(BenchtrialError, match="row 1, column 'V1'"):
        read(CLEAN, no_header=True)


@pytest.mark.parametrize("header", ['"","x","y"', '"x","y"'])
def test_row_names_from_r(read, values, header):
    table = read(f'{header}\n"1",5.5,"a"\n"2",6.5,"b"\n')
    assert values(table) == {"(unnamed)": [1, 2], "x": [5.5, 6.5], "y": ["a", "b"]}


def test_numbered_columns(read):
    assert read("0,1,2,y\n5,3,1,a\n2,2,2,b\n").names == ["0", "1", "2", "y"]
    assert read("7,3\n5,3\n2,2\n", header_row=1).names == ["7", "3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("5.1,3,setosa\n4.9,2,setosa\n", "looks like data.*--no-header to.*--header-row"),
        ("low,big,no\nlow,small,no\nhigh,big,yes\n", "looks like data"),
        ("a,b,a\n1,2,3\n", "more than one column named 'a'"),
        ("a,,c\n1,2,3\n4,5,6\n", "column 2 has values but no name"),
        (CLEAN + "60,22,5,no\n", "row 5: 'no' stands beyond"),
        (CLEAN + "60,2", "row 5: there are fewer cells"),
        (CLEAN + '60,2,"no\n61,3,no\n', "row 5: a quotation mark"),
        ('a,b,c,d\n1,2,3,"\n4,5,6,x\n7,8,9,"\n', "row 2: a quotation mark"),
        (CLEAN.replace("died\n", "died\nyears,kg/m2,\n"), "row 2, column 'age'.*units"),
        (CLEAN + "10,1,no\n135,72.75,\n", "row 6: it is the total"),
        ("a,b\né,1\n".encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(BenchtrialError, match=message):
        read(content)


def test_options(read, values):
    assert values(read(CLEAN.encode("utf-16"), encoding="utf-16")) == EXPECTED
    assert values(read(gzip.compress(CLEAN.encode()), "data.CSV.GZ")) == EXPECTED
    assert values(read("x,y,z\n" + CLEAN, header_row=2)) == EXPECTED
    assert values(read(CLEAN.replace(",", ":"), separator=":")) == EXPECTED
    assert values(read(b"a,b\n\xe9,1\n", lenient_bytes=True))["a"] == ["\\xe9"]


@pytest.mark.parametrize(
    "options",
    [{"encoding": "zip"}, {"separator": "ab"}, {"decimal": ";"}, {"header_row": 0}, {"header_row": 9}],
)
def test_bad_options(read, options):
    with pytest.raises(BenchtrialError, match="--" + next(iter(options)).replace("_", "-")):
        read(CLEAN, **options)


def test_not_a_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(BenchtrialError, match=path.name):
            read_table(path, ReadOptions())


def test_find_column():
    assert find_column(["Age", "age"], "age", "f") == "age"
    assert find_column(["Heart rate", "x"], " heart_RATE", "f") == "Heart rate"
    with pytest.raises(BenchtrialError, match="'Age' and 'age'"):
        find_column(["Age", "age"], "AGE", "f")
    with pytest.raises(BenchtrialError, match="Did you mean 'died'"):
        find_column(["died"], "deid", "f")


def test_file_names():
    names = ["a.CSV", "a.arff.gz", "a.xlsx", "~$a.xlsx", ".a.csv", "a.gz", "a.xlsx.gz", "README.md"]
    assert [name for name in names if is_table_file(Path(name))] == names[:3]
    assert dataset_name(Path("x/v1.2.Arff.gz")) == "v1.2"
