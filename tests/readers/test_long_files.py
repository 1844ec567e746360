"""Separated text is cut as the csv module cuts it, and no short cut for long files changes a result."""

import csv
import io
import random

import numpy as np
import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.readers import ReadOptions, read_table, threads
from benchtrial.readers.cells import numerals
from benchtrial.readers.formats.text import arff, splitting
from benchtrial.readers.layout import named_columns
from benchtrial.readers.options import DEFAULTS
from benchtrial.readers.sources import read_grid

CELLS = [
    "",
    "-",
    " 7 ",
    '"q"',
    '""',
    '" q "',
    "é\xa0",
    '"a,b"',
    '"a""b"',
    ' "q"',
    'a"b',
    '"',
    '"a\nb"',
    '"a\rb"',
    '"a"b',
    '"a""',
    '",""",',
    '""""',
]
LINES = ["", ",,", "-,-,-", "a,b,c", "1,2", "1,2,3,4", "1,2,3,", "Total,3,4", "   ", "```"]


def outcome(path):
    try:
        grid = read_grid(path, DEFAULTS)
        columns = {name: list(map(str, grid.column(name).tolist())) for name in grid.names}
    except BenchtrialError as error:
        return str(error)
    return columns, grid.rows.tolist(), grid.short_rows, grid.notes


def odd_file(draw):
    rows = [[str(draw.randrange(99)) for _ in range(3)] for _ in range(8)]
    if draw.random() < 0.7:
        draw.choice(rows)[draw.randrange(3)] = draw.choice(CELLS)
    lines = [",".join(row) for row in rows]
    if draw.random() < 0.5:
        lines.insert(draw.randrange(9), draw.choice(LINES))
    top = draw.choice(
        [["a,b,c"], ["\ufeffa,b,c"], ["A title", "", "", "a,b,c"], ['"","b","c"'], ['a,"b', 'b",c']]
    )
    end = draw.choice(["\n", "\r\n", "\r"])
    return end.join(top + lines) + draw.choice(["", end, end * 3])


@pytest.mark.parametrize("seed", range(3))
def test_cells_and_row_numbers_are_those_of_the_csv_module(monkeypatch, seed):
    draw, refused = random.Random(seed), 0
    monkeypatch.setattr(splitting, "_BLOCK", 10**seed * 7)
    monkeypatch.setattr(splitting, "_QUOTE_BLOCK", 10**seed)
    for _ in range(300):
        text = odd_file(draw).lstrip("\ufeff")
        reader = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, strict=True)
        expected, number = [], 1
        try:
            for cells in reader:
                expected.append((number, [cell.strip() for cell in cells] or [""] * 3))
                number = reader.line_num + 1
        except csv.Error:
            refused += 1
            with pytest.raises(BenchtrialError, match=f"row {number}: a quotation mark"):
                splitting.split("file", text.encode(), ",", 3, 1)
        else:
            rows = sorted(row for part in splitting.split("file", text.encode(), ",", 3, 1) for row in part)
            assert [(number, [cell.strip() for cell in cells]) for number, cells in rows] == expected, text
    assert 10 < refused < 100


def test_taking_regular_rows_whole_changes_nothing(write, monkeypatch):
    draw = random.Random(0)
    for _ in range(300):
        path = write(text := odd_file(draw))
        expected = outcome(path)
        with monkeypatch.context() as patch:
            patch.setattr(named_columns, "_regular_rows", lambda *_: None)
            assert outcome(path) == expected, text


@pytest.mark.parametrize("separator", [",", " ", "§", "|"])
def test_an_error_names_the_line_below_a_cell_of_several(write, separator):
    text = 'A title\n\nx,note\n1,"two\nlines"\n2,a\0b\n\n3,c,d\n'.replace(",", separator)
    with pytest.raises(BenchtrialError, match="row 8: 'd' stands beyond"):
        read_table(write(text), ReadOptions(separator=separator, header_row=3))


def test_a_null_that_pads_a_word_makes_no_level(write):
    table = read_table(write("a,b\n1,x\n2,x\0\n3,y\n"))
    assert table.columns["b"].tolist() == ["x", "x", "y"]


NUMBER_CELLS = [
    *("", "NA", "-", "--", "None", "nan", "NAN", "-nan", "missing", "#N/A", ".", " NA", '"NA"', '""', "x", "\ufeff1"),
    *("inf", "-Infinity", "1e999", "9007199254740993", "-0.0", "+1", "1e-3", "1E3", ".5", "5.", "007", " 7 ", "\t7"),
    *('"7"', '"1,5"', "1.5", "1.234", '"1,234"', "1 000", "0x1F", "1_0", "−1", "5%", "-99", "-99.0", '"-9,9"', "1d3"),
]  # fmt: skip
NUMBER_LINES = [
    [],
    [""] * 3,
    ["-"] * 3,
    ["NA"] * 3,
    ["a", "b", "c"],
    ["Total", "3", "4"],
    ["#N/A", "", ""],
    ["1", "2"],
]


def table_or_error(path, options):
    try:
        table = read_table(path, options, keep_last=True)
    except BenchtrialError as error:
        return str(error)
    columns = {name: list(map(repr, column.tolist())) for name, column in table.columns.items()}
    return columns, table.left_out, table.notes, table.rows_left_out


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
def test_reading_on_threads_changes_nothing(write, monkeypatch, separator, decimal):
    draw = random.Random(separator)
    said = [
        {},
        {},
        {"missing": ["-99", "-9,9", "x"]},
        {"categorical": ["A"]},
        {"decimal": decimal},
        {"ignore": ["b"]},
    ]
    for cell in NUMBER_CELLS * 2:
        first = draw.choice([range(40), ["u", "v"]])
        rows = [
            [str(draw.choice(first)), f"{draw.randrange(-9, 9)}{decimal}25", str(i % 2)] for i in range(30)
        ]
        rows[draw.choice([0, 14, -1])][draw.randrange(3)] = cell
        if draw.random() < 0.3:
            rows.insert(draw.choice([14, 30]), draw.choice(NUMBER_LINES))
        end = draw.choice(["\n", "\r\n"])
        path = write(
            text := end.join(map(separator.join, [["a", "b", "c"], *rows])) + end * draw.randrange(3)
        )
        options, outcomes = ReadOptions(**draw.choice(said)), []
        for long_from in (10**9, 0):
            monkeypatch.setattr(splitting, "_BLOCK", max(long_from, 100))
            monkeypatch.setattr(threads, "_FEWEST_ROWS", long_from)
            monkeypatch.setattr(numerals, "_FIRST_CELLS", max(long_from, 3))
            outcomes.append(table_or_error(path, options))
        assert outcomes[1] == outcomes[0], text


def test_a_missing_code_with_a_decimal_comma_is_missing_however_late_it_comes(write):
    path = write("a;b\n" + "1,5;0\n2,5;1\n" * 1500 + "-9,9;1\n")
    assert np.isnan(read_table(path, ReadOptions(missing=["-9,9"])).columns["a"][-1])


@pytest.mark.parametrize("rows", [3, 1500])
@pytest.mark.parametrize("decimal", [None, ","])
@pytest.mark.parametrize("code", ["-99,9", "-99.9", "-99,90", "-99,900"])
def test_a_missing_code_is_known_by_its_value_beside_decimal_commas(write, code, decimal, rows):
    path = write("a;b\n" + "1,50;0\n2,50;1\n" * rows + "-99900;0\n-99,90;1\n")
    column = read_table(path, ReadOptions(missing=[code], decimal=decimal)).columns["a"]
    np.testing.assert_array_equal(column[-3:], [2.5, -99900, np.nan])


ARFF_CELLS = [
    "",
    "?",
    "'?'",
    " 7 ",
    "7 7",
    "'a b'",
    "'a,b'",
    "'a' 'b'",
    "'a",
    "a'b",
    '"a"',
    "7%",
    "{7}",
    "é",
    "'\\''",
]
ARFF_LINES = ["", " ", ",,", "%", "% a,b,c", "1,2", "1,2,3,4", "{0 1}", "1,2,'a',", "1 2 'a'"]


def test_dense_arff_rows_are_read_as_their_tokens_are(tmp_path, monkeypatch):
    draw, taken, parse = random.Random(0), [], arff._dense_rows
    top = ["@relation 'r'", "@attribute a real", "@attribute b string", "@attribute c string", "@data"]
    for _ in range(300):
        rows = [["1.5", "x", draw.choice(["y", "'y z'"])] for _ in range(4)]
        if draw.random() < 0.6:
            draw.choice(rows)[draw.randrange(3)] = draw.choice(ARFF_CELLS)
        lines = [",".join(row) for row in rows]
        if draw.random() < 0.4:
            lines.insert(draw.randrange(5), draw.choice(ARFF_LINES))
        end = draw.choice(["\n", "\r\n", "\r"])
        text = end.join(top + lines) + draw.choice(["", end, f"{end}%{end}%{end}{end}", "%"])
        (path := tmp_path / "table.arff").write_bytes(text.encode())
        monkeypatch.setattr(arff, "_dense_rows", lambda *_: None)
        expected = outcome(path)
        monkeypatch.setattr(arff, "_dense_rows", lambda *given: taken.append(parse(*given)) or taken[-1])
        assert outcome(path) == expected, text
    assert sum(cells is not None for cells in taken) > 50
