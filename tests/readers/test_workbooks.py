from datetime import date

import openpyxl
import pytest
from saved_tables import open_document, workbook

from benchtrial.errors import BenchtrialError
from benchtrial.readers import ReadOptions, read_table


def test_cells_of_every_type(tmp_path, values):
    rows = [
        ["Patients"],
        [],
        [None, "x", "typed", "flag", "day"],
        [None, 1.234, "2,5", True, date(2020, 1, 3)],
        [None, "#N/A", "3", False, date(2020, 1, 4)],
    ]
    path = workbook(tmp_path / "a.xlsx", cover=[["Read me"]], data=rows)
    for options in (ReadOptions(), ReadOptions(decimal=","), ReadOptions(header_row=3)):
        table = read_table(path, options)
        assert values(table) == {"x": [1.234, None], "typed": [2.5, 3], "flag": ["True", "False"]}
        assert table.left_out == {"day": "a date"}


def test_several_sheets(tmp_path):
    path = workbook(tmp_path / "a.xlsx", One=[["a", "b"], [1, 2]], Two=[["c", "d"], [1, 2]])
    with pytest.raises(BenchtrialError, match=r"'One' and 'Two'.*--sheet"):
        read_table(path)
    assert read_table(path, ReadOptions(sheet="two")).names == ["c", "d"]
    with pytest.raises(BenchtrialError, match="Did you mean 'Two'"):
        read_table(path, ReadOptions(sheet="Twoo"))


def test_one_far_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(BenchtrialError, match="100,000,000 cells"):
        read_table(tmp_path / "a.xlsx")


def test_open_document(tmp_path, values):
    def rows(height, width):
        return (
            '<table:table-row><table:table-cell office:value-type="string" office:string-value="x"/>'
            f'</table:table-row><table:table-row table:number-rows-repeated="{height}">'
            f'<table:table-cell table:number-columns-repeated="{width}" office:value-type="float" '
            'office:value="1.5"/></table:table-row>'
        )

    assert values(read_table(open_document(tmp_path / "a.ods", rows(2, 1)))) == {"x": [1.5, 1.5]}
    with pytest.raises(BenchtrialError):
        read_table(open_document(tmp_path / "a.ods", rows(1_000_000, 16_000)))
