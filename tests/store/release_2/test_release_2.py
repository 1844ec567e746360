"""A directory that release 2 stored opens whole, and a registered one resumes with no deviation.

scripts/store_release.py wrote the archives, which are never written again.
"""

import json
import sqlite3
import tarfile
from contextlib import chdir, closing
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
from store.release_1.studies import assert_cells, assert_columns, command, count_jobs, is_value, without_times

import benchtrial
from benchtrial.store.directory import open_store
from benchtrial.study.study import Study

STORED = Path(__file__).parent / "stored"
EVERY = sorted(path.name.removesuffix(".tar.xz") for path in STORED.iterdir())
STORED_WITH = {"scikit-learn": "1.9.1", "scipy": "1.17.1", "lightgbm": "4.7.0"}
# No correction since has touched what these tables hold.
AS_RECORDED = (
    "scores",
    "flow",
    "failures",
    "meta_features",
    "tuning",
    "importance",
    "subsamples",
    "deviations",
)
OWN_CODE = {"own", "weighted", "wrapped", "drawn", "importer"}

with_the_same_libraries = pytest.mark.skipif(
    any(version(name) != number for name, number in STORED_WITH.items()),
    reason="another version of a library is a change of the user's",
)


def unpack(name, folder):
    with tarfile.open(STORED / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return json.loads((folder / "record.json").read_text())


def fitted_again(record, result):
    """A second fit would not have taken exactly as long."""
    keys = ["dataset", "learner", "repeat", "fold", "seconds"]
    earlier = pd.DataFrame(record["tables"]["scores"]).dropna(subset="seconds")
    both = earlier.merge(result.tables["scores"], "left", keys, indicator=True)
    return set(
        both.loc[both["_merge"] == "left_only", ["learner", "dataset"]].itertuples(index=False, name=None)
    )


def resume(folder):
    with chdir(folder):
        return benchtrial.run("study.toml", out="results", jobs=1)


@pytest.mark.parametrize("name", EVERY)
def test_it_opens_whole_with_its_recorded_scores(name, tmp_path):
    record, out = unpack(name, tmp_path), tmp_path / "results"
    before, recorded = (out / "study.sqlite").read_bytes(), record["tables"]
    tables = benchtrial.load(out).tables
    for table, columns in recorded.items():
        assert_columns(tables[table], columns, table)
    assert_cells(tables, {table: recorded[table] for table in AS_RECORDED if table in recorded}, is_value)
    if "comparisons" in recorded:
        assert_cells(
            tables, {"per_dataset": recorded["per_dataset"]}, {"score", "baseline_score"}.__contains__
        )
    assert command("status", out)["status"] == record["status"]
    assert (out / "study.sqlite").read_bytes() == before


@with_the_same_libraries
@pytest.mark.parametrize("name", ["run", "stopped", "amended"])
def test_a_finished_study_resumes_with_no_fit_and_no_new_deviation(name, tmp_path):
    record, out = unpack(name, tmp_path), tmp_path / "results"
    jobs, result = count_jobs(out), resume(tmp_path)
    assert count_jobs(out) == jobs
    assert_cells(result.tables, {table: record["tables"][table] for table in AS_RECORDED[:3]}, is_value)
    assert result.tables["deviations"].to_dict("list") == record["tables"]["deviations"]
    assert result.tables["deviations"].empty == (name != "amended")
    assert record["digest"] in (out / "report.html").read_text()


def test_a_half_run_study_fits_only_what_is_left(tmp_path):
    record, out = unpack("halfway", tmp_path), tmp_path / "results"
    undisturbed = record["undisturbed"]
    assert 0 < count_jobs(out) < undisturbed["jobs"]
    result = resume(tmp_path)
    assert (count_jobs(out), fitted_again(record, result)) == (undisturbed["jobs"], set())
    assert result.tables["deviations"].empty
    assert not {"looks_void", "versions_tried"} & set(result.tables["notices"]["code"])
    expected = {"scores": without_times(undisturbed["tables"]["scores"])}
    assert_cells(result.tables, expected, is_value)


@with_the_same_libraries
def test_only_own_code_and_corrected_datasets_are_fitted_again(tmp_path):
    record = unpack("corrected", tmp_path)
    result = resume(tmp_path)
    assert result.tables["deviations"].empty
    notices = result.tables["notices"]
    assert "versions_tried" not in set(notices["code"])
    told = " ".join(notices.query("code == 'corrected_data'")["text"])
    refitted = {learner for learner, dataset in fitted_again(record, result) if dataset not in told}
    assert refitted <= OWN_CODE
    assert refitted == set(notices.query("code == 'corrected'")["learner"])


def test_a_subsample_study_still_knows_its_table(tmp_path):
    unpack("subsample", tmp_path)
    with open_store(tmp_path / "results") as store:
        assert Study.of(store.latest()).drawn_from == "houses"


def test_the_figure_that_broke_a_limit_is_recovered(tmp_path):
    unpack("run", tmp_path)
    with open_store(tmp_path / "results") as store:
        flow = Study.of(store.latest()).flow
    assert {entry.dataset: entry.figure for entry in flow if entry.figure} == {"d10": 80}


def test_a_migration_that_fails_leaves_the_store_as_it_was(tmp_path):
    unpack("run", tmp_path)
    with closing(sqlite3.connect(path := tmp_path / "results" / "study.sqlite", isolation_level=None)) as db:
        db.execute("UPDATE runs SET study = '{}' WHERE purpose = 'run'")
    before = path.read_bytes()
    with pytest.raises(benchtrial.BenchtrialError, match="is damaged"), open_store(path.parent, write=True):
        pass
    assert path.read_bytes() == before
