"""The studies that release 1 stored, through scripts/store_release.py. Their archives are never written again."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from benchtrial.cli.commands import app

FINISHED = ["run", "stopped", "amended", "compare", "holdout", "analyze", "explain", "subsample"]
SENTENCES = {"title", "answer", "caution", "note", "reason", "cause", "remark"}


def unpack(name, folder):
    """Puts the study's inputs and its directory `results` in `folder`, and gives what release 1 said of it."""
    with tarfile.open(Path(__file__).parent / "stored" / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    record = json.loads((folder / "record.json").read_text())
    for tables in (record.get("tables", {}), record.get("undisturbed", {}).get("tables", {})):
        _correct(tables)
    return record


def _correct(tables):
    """Release 1 let some intervals leave their measure's range. A column of None is one that we since corrected."""
    if own := tables.get("performance"):
        lows = zip(own["measure"], own["low"], strict=True)
        own["low"] = [low and max(low, 0.0) if measure == "seconds" else low for measure, low in lows]
        if max(own["datasets"], default=0) > 1:  # these were BCa intervals, which ran narrow
            own["low"] = own["high"] = None
    if (own := tables.get("robustness")) and "families" in own["kind"]:  # a family is now averaged
        own["difference"] = own["low"] = own["high"] = own["verdict"] = None
    if (own := tables.get("comparisons")) and len(
        tables["flow"]["dataset"]
    ) == 1:  # it now has that one's verdict
        own |= dict.fromkeys(list(own)[list(own).index("difference") :])
    for own in filter(None, map(tables.get, ("subgroups", "thresholds"))):
        for end in ("low", "high"):
            own[end] = [value and min(max(value, -1.0), 1.0) for value in own[end]]


def command(*arguments):
    """The tables that the command prints."""
    done = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def count_jobs(directory):
    with closing(sqlite3.connect(directory / "study.sqlite")) as store:
        return store.execute("SELECT count(*) FROM jobs").fetchone()[0]


def assert_columns(found, columns, name):
    """A later release may add columns at the end."""
    names = list(columns)
    assert list(found)[: len(names)] == names, name


def assert_cells(tables, expected, keep):
    """In the columns that `keep` accepts: text exactly, and numbers but for rounding."""
    for name, columns in expected.items():
        for column in (column for column in columns if keep(column) and columns[column] is not None):
            found, wanted = _cells(tables[name][column]), _cells(columns[column])
            if found != wanted:  # approx is slow
                assert found == [_roughly(cell, column) for cell in wanted], f"{name}.{column}"


def _cells(values):
    return [None if pd.isna(value) else value for value in values]


def _roughly(cell, column):
    share = 1e-6 if column == "slope" else 1e-9  # release 1 stopped fitting the calibration line sooner
    return pytest.approx(cell, rel=share, abs=1e-12) if isinstance(cell, float) else cell


def is_value(column):
    return column not in SENTENCES


def without_times(table):
    """Times are never the same twice."""
    table = pd.DataFrame({name: cells for name, cells in table.items() if cells is not None})
    for column in table.columns.intersection(["measure", "meta_feature"]):
        table = table[~table[column].isin(["seconds", "forest_seconds"])]
    return table.drop(columns=["seconds", "forest_seconds"], errors="ignore")


def assert_same_results(tables, expected):
    """Of two runs, so without the tables that rest on times."""
    names = [name for name in expected if name not in ("time_tradeoff", "meta_clusters")]
    found = {name: without_times(tables[name]) for name in names}
    assert_cells(found, {name: without_times(expected[name]) for name in names}, is_value)
