"""What spreadsheets, statistical packages and joins make of a table."""

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import compare, row, shared
from saved_tables import found, load, open_document, workbook

from benchtrial.errors import BenchtrialError
from benchtrial.readers import ReadOptions, read_table
from benchtrial.readers.layout.footer import without_footer
from benchtrial.readers.sources import read_grid

pyreadstat, rdata = pytest.importorskip("pyreadstat"), pytest.importorskip("rdata")

ROWS = [["id", "x", "y"], [1, 0.5, "a"], [2, 1.5, "b"], [3, 2.5, "a"], [4, 3.5, "b"]]
CLEAN = {"id": [1, 2, 3, 4], "x": [0.5, 1.5, 2.5, 3.5], "y": ["a", "b", "a", "b"]}


def case(name):
    return shared(f"../cases/files/{name}")


def merged(path, rows, *ranges):
    book = openpyxl.load_workbook(workbook(path, data=rows))
    for cells in ranges:
        book["data"].merge_cells(cells)
    book.save(path)
    return path


def codes(table):
    return [note.code for note in table.notes]


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path, values):
    rows = [["Visits"], [], [None, "id", "x", "y"], [None, "p", 1, "a"], [None, None, 2], [None, "q", 3, "b"]]
    rows += [[None, None, None, "a"], [None, "Values are from the first visit"], []]
    table = read_table(merged(tmp_path / "a.xlsx", rows, "A1:D2", "B4:B5", "D4:D5", "B6:B7", "B8:D9"))
    assert values(table) == {"id": list("ppqq"), "x": [1, 2, 3, None], "y": list("aaba")}
    assert table.corrected == ["merged cells"]


def test_a_header_merged_over_two_rows(tmp_path, values):
    rows = [["id", "Measured"], [None, "x", "y"], *ROWS[1:]]
    assert values(read_table(merged(tmp_path / "a.xlsx", rows, "A1:A2", "B1:C1"))) == CLEAN


def test_merged_cells_in_an_open_document(tmp_path, values):
    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string"{more}><text:p>{text}</text:p></table:table-cell>'
        )

    indent = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        cell("id") + cell("x"),
        cell("p", ' table:number-rows-spanned="2"') + cell(1),
        "<table:covered-table-cell/>" + cell(2),
        cell("q") + cell(3),
    ]
    empty = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    content = empty + "".join(f"<table:table-row>{indent}{cells}</table:table-row>" for cells in rows)
    table = read_table(open_document(tmp_path / "a.ods", content))
    assert values(table) == {"id": list("ppq"), "x": [1, 2, 3]}


@pytest.mark.parametrize(("name", "prefix"), [("nr", ""), ("PatientID", "p")])
def test_an_id_on_first_rows_alone_is_asked_about(read, name, prefix):
    text = f"{name},x\n" + "".join(f"{'' if i % 3 else f'{prefix}{i // 3}'},{i}.5\n" for i in range(18))
    with pytest.raises(BenchtrialError, match=f"row 3, column '{name}'.*first row.*--ignore {name}"):
        read(text)
    assert list(read(text, ignore=name).columns) == ["x"]
    assert name in read(text, keep=[name]).columns


def test_a_sparse_measurement_is_no_id(read):
    assert (
        "lipid" in read("lipid,x\n" + "".join(f"{'' if i % 3 else i * 7},{i}\n" for i in range(18))).columns
    )


@pytest.mark.parametrize(
    "form", ["float32", "Float32", "float[pyarrow]", "float16", "Sparse[float32]", "parquet", "dta"]
)
def test_short_floats_are_the_decimals_that_were_typed(tmp_path, values, form):
    typed = [0.35, 0.1, None, 12.7] + [123456792] * (form != "float16")
    source = frame = pd.DataFrame({"x": np.array(typed, np.float32)})
    if form == "parquet":
        frame.to_parquet(source := tmp_path / "a.parquet")
    elif form == "dta":
        frame.to_stata(source := tmp_path / "a.dta", write_index=False)
    else:
        source = frame.astype(form)
    table = read_table(source)
    assert (values(table), table.corrected) == ({"x": typed}, ["4-byte floats"])


def test_a_double_keeps_every_digit(values):
    table = read_table(pd.DataFrame({"x": [float(np.float32(0.35))]}))
    assert (values(table), table.corrected) == ({"x": [0.3499999940395355]}, [])


def r_frame(path, names, columns, classes=None):
    """`classes` gives the first column that R class."""
    data = rdata.conversion.convert_python_to_r_data(pd.DataFrame(dict(zip("abcdef", columns, strict=False))))
    convert = rdata.conversion.convert_python_to_r_object
    attribute = data.object.attributes
    while (attribute.tag.referenced_object or attribute.tag).value.value != b"names":
        attribute = attribute.value[1]
    attribute.value = (convert(np.array(names)), attribute.value[1])
    if classes:
        first = data.object.value[0]
        first.attributes = rdata.conversion.to_r.build_r_list([(convert_symbol("class"), convert(classes))])
        first.info.attributes = first.info.object = True
    rdata.unparser.unparse_file(path, data, file_type="rds")
    return path


def convert_symbol(name):
    return rdata.conversion.to_r.ConverterFromPythonToR().convert_to_r_sym(name)


def test_64_bit_integers_of_r(tmp_path, values):
    def read(integers):
        doubles = np.array(integers, np.int64).view(np.float64)
        return values(read_table(r_frame(tmp_path / "a.rds", ["n"], [doubles], "integer64")))["n"]

    assert read([5_000_000_000, -7, -(2**63), 0]) == [5_000_000_000, -7, None, 0]
    assert read([2**60, 2**60 + 1]) == [str(2**60), str(2**60 + 1)]


@pytest.mark.parametrize("form", ["csv", "xlsx", "frame", "arrow", "rds"])
def test_columns_of_one_name(tmp_path, values, form):
    def read(copy, **options):
        names, columns = ["a", "x", "a"], [[1.5, 2.5], [3.0, 4.0], copy]
        source = frame = pd.DataFrame(zip(*columns, strict=True), columns=names)
        if form == "arrow":
            source = pa.table(columns, names=names)
        elif form == "rds":
            source = r_frame(tmp_path / "a.rds", names, columns)
        elif form != "frame":
            source = tmp_path / f"a.{form}"
            (frame.to_csv if form == "csv" else frame.to_excel)(source, index=False)
        return read_table(source, ReadOptions.given(**options))

    table = read([1.5, 2.5])
    assert (values(table), codes(table)) == ({"a": [1.5, 2.5], "x": [3, 4]}, ["equal_copies"])
    with pytest.raises(BenchtrialError, match="more than one column named 'a'"):
        read([1.5, 2.6])
    assert values(read([1.5, 2.6], ignore="a")) == {"x": [3, 4]}


@pytest.mark.parametrize(
    ("suffix", "display", "count", "text"),
    [
        ("sav", "DATETIME20", 13_797_216_000 + 3600, "2020-01-01 01:00:00"),
        ("sav", "EDATE10", 13_797_216_000, "2020-01-01"),
        ("sav", "TIME8", 3660, "01:01:00"),
        ("dta", "%td", 21_915, "2020-01-01"),
        ("dta", "%tdDD/NN/CCYY", 21_915, "2020-01-01"),
        ("dta", "%tc", 21_915 * 86_400_000 + 500, "2020-01-01 00:00:00.500000"),
        ("xpt", "DATE9.", 21_915, "2020-01-01"),
        ("xpt", "DATETIME20.", 21_915 * 86_400, "2020-01-01"),
    ],
)
def test_a_date_past_9999_spoils_no_other(tmp_path, values, suffix, display, count, text):
    frame = pd.DataFrame({"seen": [count, count * 400.0, np.nan, 1e30], "x": [1.0, 2, 3, 4]})
    write = getattr(pyreadstat, "write_xport" if suffix == "xpt" else f"write_{suffix}")
    write(frame, str(path := tmp_path / f"a.{suffix}"), variable_format={"seen": display})
    assert read_table(path).left_out == {"seen": "a date"}
    seen = values(read_table(path, keep=["seen"]))["seen"]
    assert (seen[0], seen[1] is None, seen[2:]) == (text, False, [None, None])


@pytest.mark.parametrize("kind", [pa.date32(), pa.timestamp("ms")])
def test_a_far_date_in_parquet(tmp_path, kind):
    days = pa.array([18_262, 18_263, 18_264, 4_000_000], pa.date32()).cast(kind)
    pq.write_table(
        pa.table({"seen": days, "x": [1, 2, 4, 3], "y": [0, 1, 0, 1]}), path := tmp_path / "a.parquet"
    )
    assert read_table(path).left_out == {"seen": "a date"}
    with pytest.raises(BenchtrialError, match=r"12921-.*no date"):
        load(path, time="seen")


def test_a_far_date_in_a_sheet(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", data=ROWS))
    for number, serial in enumerate([43_831, 43_832, 43_833, 4_000_000], 2):
        book["data"].cell(number, 1, serial).number_format = "yyyy-mm-dd"
    book.save(path)
    assert read_table(path).left_out == {"id": "a date"}


@pytest.mark.parametrize("suffix", ["dta", "sav", "parquet", "rds"])
def test_declared_text_with_a_stray_character(tmp_path, suffix):
    def read(cells):
        frame, path = pd.DataFrame({"code": pd.Series(cells, dtype=object)}), tmp_path / f"a.{suffix}"
        if suffix == "parquet":
            frame.to_parquet(path)
        elif suffix == "rds":
            rdata.write_rds(path, frame)
        else:
            getattr(pyreadstat, f"write_{suffix}")(frame, str(path))
        return read_table(path)

    table = read(["1", "2"] * 20 + ["x"])
    assert (list(table.columns["code"].categories), codes(table)) == (["1", "2", "x"], ["numbers_and_words"])
    assert len(read([f"{i:04}" for i in range(40)] + ["K1A"]).columns["code"].categories) == 41
    with pytest.raises(BenchtrialError, match=r"'<0.5' is not a number"):
        read([f"{i}.5" for i in range(40)] + ["<0.5"])


def test_a_code_labelled_as_missing_is_no_measurement(tmp_path, values):
    frame = pd.DataFrame({"age": [40.0, 999, 90], "smokes": [0.0, 9, 1]})
    labels = {"age": {999: "Don't know", 90: "90 or more"}, "smokes": {0: "no", 1: "yes", 9: "unknown"}}
    pyreadstat.write_sav(frame, str(path := tmp_path / "a.sav"), variable_value_labels=labels)
    table = read_table(path)
    assert values(table) == {"age": [40, None, 90], "smokes": ["no", "unknown", "yes"]}
    assert [(note.code, note.values["codes"]) for note in table.notes] == [
        ("labelled_missing", ["999"]),
        ("partly_labelled", ["90"]),
    ]
    assert values(read_table(path, ReadOptions(categorical=["age"])))["age"] == ["40", "999", "90"]


def test_a_date_as_a_count_of_days_is_left_out_like_any_date(read):
    text = "visit_date,x\n43833,1\n43874,2\n"
    assert read(text).left_out == {"visit_date": "a date"}
    assert read(text, keep=["visit_date"]).columns["visit_date"].tolist() == [43833, 43874]


@pytest.mark.parametrize("order", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"])
def test_half_swapped_dates_are_asked_about(tmp_path, order):
    days = pd.date_range("2022-03-01", periods=60)

    def sheet(cells):
        rows = [["day", "x", "y"], *([cell, i % 7 + 0.5, i % 2] for i, cell in enumerate(cells))]
        return load(workbook(tmp_path / "a.xlsx", data=rows), time="day")

    with pytest.raises(BenchtrialError, match="swapped the day and the month"):
        sheet(
            [
                day.replace(day=day.month, month=day.day) if day.day <= 12 else day.strftime(order)
                for day in days
            ]
        )
    mixed = sheet([day if i % 2 else day.strftime(order) for i, day in enumerate(days)])
    assert (np.diff(mixed.rows().times) == 1).all()


@pytest.mark.parametrize(
    "notes",
    [
        [["Note:", "x is in mg", "see protocol"]],
        [[], ["Source", "registry"], ["*", "estimated"], ["*", "imputed"]],
        [[], [None, "All values were checked twice", "AB"]],
        [["Values are from admission only", "and were checked by two nurses"]],
        [[], ["Notes"], ["a = alive", "b = dead"], ["Exported:", 2024]],
        [[], ["Legend:", "id = patient", "x = dose", "y = outcome", "NA = not asked"]],
    ],
)
def test_notes_that_span_several_columns(tmp_path, values, notes):
    table = read_table(workbook(tmp_path / "a.xlsx", data=ROWS + notes))
    assert (values(table), len(table.rows_left_out)) == (CLEAN, sum(map(bool, notes)))


def test_a_wordy_last_row_of_data_stays(read, values):
    table = read("site,x,y\nNorth: ward 1,1,a\nSouth: ward 2,2,b\n\nEast: ward 3,,a\n")
    assert values(table)["y"] == ["a", "b", "a"]


@pytest.mark.parametrize("cells", ["0.91 ± 0.02 (1),0.8 ± 0.1", "OOM,OOM", "-,-", "91%,"])
def test_a_wordy_last_learner_is_no_note(write, cells):
    grid = read_grid(
        write(f"learner,a,b\nrf,0.5,0.6\nlr,0.7,0.8\n\nOurs: the large model,{cells}\n"), ReadOptions()
    )
    assert len(without_footer(grid, totals=False).rows) == 3


def test_a_row_too_wide_among_the_data_is_no_note(read):
    with pytest.raises(BenchtrialError, match="row 3: 'c' stands beyond"):
        read("name,x\nAnn,1\nNote: a,b,c\n" + "Bob,2\n" * 6)


def test_a_total_that_does_not_add_up_is_asked_about(read):
    with pytest.raises(BenchtrialError, match=r"row 5: it is labelled 'Total'.*Delete it"):
        read("name,x,z\nAnn,1.5,7\nBob,2.5,8\nCy,8,9\nTotal,99,70\n")


@pytest.mark.parametrize(
    "levels", [("Private", "Private."), ("ICU", "ＩＣＵ"), ("T2", "Ｔ２"), ("有", "有。"), ("ガン", "ｶﾞﾝ")]
)
def test_levels_that_differ_by_a_full_stop_or_their_width(levels):
    frame = pd.DataFrame({"unit": [*levels, "m²", "m2"] * 6, "y": [0, 0, 1] * 8})
    (caution,) = found(load(frame), "punctuated_levels")
    assert (caution.level, caution.column, caution.values["groups"]) == ("caution", "unit", list(levels))
    assert "--merge-punctuation unit" in caution.text
    joined = load(frame, merge_punctuation="unit")
    assert set(joined.rows().features.levels[0]) == {levels[0], "m²", "m2"}
    assert not found(joined, "punctuated_levels")
    assert found(load(frame, target="unit"), "punctuated_classes")


@pytest.mark.parametrize(
    ("saved", "clean", "target"),
    [
        ("merged_ids.xlsx", "merged_ids_filled.csv", "died"),
        ("integer64.rds", "integer64.csv", "y"),
        ("float_risks.dta", "float_risks.csv", "y"),
    ],
)
def test_a_shared_case_is_read_as_its_clean_form(values, saved, clean, target):
    assert values(read_table(case(saved), keep=[target])) == values(read_table(case(clean), keep=[target]))


def test_shared_risks_at_their_threshold():
    result = compare(case("float_risks.dta"), baseline_column="old", learners="column:new", threshold=0.35)
    old = row(result, "decisions", learner="old")
    assert (old.true_positives, old.false_positives) == (62, 43)


def test_the_other_shared_cases():
    assert load(case("merged_ids.xlsx"), target="died", group="patient_id").n_groups == 40
    with pytest.raises(BenchtrialError, match="swapped"):
        load(case("swapped_dates.xlsx"), time="admitted")
    assert load(case("swapped_dates_clean.csv"), time="admitted").timing
    assert read_table(case("repeated_column.csv")).names == ["age", "prior", "y"]
    assert load(case("far_date.sav"), ignore="seen").n_rows == 60
    assert found(load(case("text_column.dta")), "numbers_and_words")
