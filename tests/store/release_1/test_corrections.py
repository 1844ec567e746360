"""Resuming a study of release 1 fits again what a correction may have changed, and nothing else."""

import json
import sqlite3
from contextlib import closing
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from helpers import scores_of
from store.release_1.studies import count_jobs, unpack

import benchtrial
from benchtrial.store import format_1
from benchtrial.store.directory import open_store
from benchtrial.store.packing import pack

EVERY = {"usual", "reversed", "words", "huge"}
REFITTED = {
    "lr": {"huge"},
    "rf": set(),
    "theirs": EVERY,  # nothing stored shows whether it was given the right labels and input
    # The user's own code, of which release 1 recorded too little.
    **dict.fromkeys(["own", "weighted", "wrapped", "drawn", "importer"], EVERY),
}
STORED_WITH = {"scikit-learn": "1.9.1", "scipy": "1.17.1", "lightgbm": "4.7.0"}


@pytest.mark.skipif(
    any(version(name) != number for name, number in STORED_WITH.items()),
    reason="another version of a library is a change of the user's",
)
def test_only_corrected_jobs_are_fitted_again_and_that_is_no_deviation(tmp_path):
    record, out = unpack("corrected", tmp_path), tmp_path / "results"
    jobs = count_jobs(out)
    result = benchtrial.run(tmp_path / "study.toml", out=out, jobs=1)

    earlier = pd.DataFrame(record["tables"]["scores"])
    # A second fit would not have taken exactly as long.
    kept = earlier.merge(result.tables["scores"], on=["dataset", "learner", "fold", "seconds"])
    assert {name: EVERY - set(kept.loc[kept["learner"] == name, "dataset"]) for name in REFITTED} == REFITTED
    assert count_jobs(out) - jobs == 2 * sum(map(len, REFITTED.values()))
    assert result.tables["deviations"].empty
    notices = result.tables["notices"]
    assert "versions_tried" not in set(notices["code"])
    assert set(notices.query("code == 'corrected'")["learner"]) == set(filter(REFITTED.get, REFITTED))
    afresh = benchtrial.run(tmp_path / "study.toml", jobs=1)
    pd.testing.assert_frame_equal(scores_of(result), scores_of(afresh), rtol=1e-9)


def doubted(directory):
    """The series that the migration has set aside keep their jobs."""
    with open_store(directory) as store:
        every = json.loads(store.run(store.run_ids("run")[0]).study)["series"]
        assert all(store.jobs(one["digest"]) for one in every)
    built_in = [one for one in every if one["learner"] in ("lr", "rf")]
    return {(one["learner"], one["dataset"]) for one in built_in if 0 in one["behaviour"].values()}


def test_the_migration_sets_aside_fits_to_wide_tables_and_to_one_class(tmp_path):
    unpack("corrected", tmp_path)
    out = tmp_path / "results"
    assert doubted(out) == set()
    with closing(sqlite3.connect(out / "study.sqlite")) as db, db:
        format_1.migrate(db)
        for number, text in db.execute("SELECT id, study FROM runs").fetchall():
            study = json.loads(text)
            study["datasets"]["usual"]["meta"]["d"] = 300
            db.execute("UPDATE runs SET study = ? WHERE id = ?", [json.dumps(study), number])
        arrays = format_1.stored_arrays(db, key := format_1.splits_key(study, "words"))
        layout, packed = pack(arrays | {"target": (np.arange(len(arrays["target"])) == 0).astype(int)})
        db.execute("REPLACE INTO arrays VALUES (?, ?, ?)", [key, json.dumps(layout), packed])
    assert doubted(out) == {("lr", "usual"), ("lr", "words"), ("rf", "words")}


def test_a_job_that_release_2_fitted_again_takes_the_place_of_release_1s(tmp_path):
    unpack("corrected", tmp_path)
    with closing(sqlite3.connect(tmp_path / "results" / "study.sqlite")) as db, db:
        format_1.migrate(db)
        study = json.loads(db.execute("SELECT study FROM runs WHERE purpose = 'run'").fetchone()[0])
        study["learners"] = [one | {"state": {}} for one in study["learners"] if one["name"] == "theirs"]
        marked, confirmed = study["series"] = [one for one in study["series"] if one["learner"] == "theirs"][
            :2
        ]
        unmarked = marked["digest"]
        marked["behaviour"]["labelling"] = 2
        marked["digest"] = format_1.series_digest(study, marked, study["learners"][0])
        run = db.execute(
            "INSERT INTO runs VALUES (NULL, 'run', '', '{}', ?, '')", [json.dumps(study)]
        ).lastrowid
        job = db.execute("INSERT INTO jobs VALUES (NULL, ?, ?, 0, 0, NULL, 0, '{}')", [run, marked["digest"]])
    with open_store(tmp_path / "results") as store:
        assert [one.id for one in store.jobs(unmarked).values()] == [job.lastrowid]
        assert len(store.jobs(confirmed["digest"])) == 2
