"""The built-in cox-vs-forest, on small files in the authors' layout and against their published scores."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from cox_cohorts import write_survival_study
from helpers import cli, run, scores_of, shared

import benchtrial
from benchtrial.protocol.protocol import BUILT_IN_FOLDER

KEYS = tomllib.loads((BUILT_IN_FOLDER / "cox-vs-forest.toml").read_text())


def test_it_runs_on_a_folder_and_the_splits_beside_it(tmp_path):
    write_survival_study(tmp_path / "survival")
    cli("run", "cox-vs-forest", "--data", "survival/", "--out", "out", "--jobs", 1, cwd=tmp_path)
    scores = scores_of(tmp_path / "out")
    assert len(scores) == 2 * 2 * 4
    assert scores[["repeat", "fold"]][:4].to_numpy().tolist() == [[1, 1], [1, 2], [2, 1], [2, 2]]
    assert (scores.groupby("learner")["c_index"].mean() > 0.55).all()
    cli("splits", "out", "--to", "written", cwd=tmp_path)
    ours, theirs = (
        pd.read_csv(tmp_path / "written/d0.csv.gz"),
        pd.read_csv(tmp_path / "survival-splits/d0.csv"),
    )
    ours = zip(2 * ours["repeat"] + ours["fold"] - 2, ours["row"], ours["set"], strict=True)
    assert set(ours) == set(zip(theirs["iteration"], theirs["row_id"], theirs["set"], strict=True))


def test_without_the_data_it_says_what_to_give():
    with pytest.raises(benchtrial.BenchtrialError, match="needs its authors' datasets"):
        benchtrial.run("cox-vs-forest")
    with pytest.raises(benchtrial.BenchtrialError, match="stands for the datasets' folder"):
        run(KEYS | {"datasets": {"starter": True}})


def test_cox_gives_the_authors_concordance(tmp_path):
    """benchmarks/published.py checks all 26 datasets that have no category of over five levels."""
    folder, names = shared("survival"), ["veteran", "aids.id", "CarpenterFdaData", "support"]
    entries = pd.read_csv(folder / "datasets.csv", keep_default_na=False).query("name in @names")
    files = [
        {"file": str(folder / one.file), "categorical": list(filter(None, one.categorical.split(";")))}
        for one in entries.itertuples()
    ]
    datasets = {key: value for key, value in KEYS["datasets"].items() if key != "folder"} | {"files": files}
    keys = {"datasets": datasets, "learners": {"cox": "cox"}, "analysis": {"measures": ["c_index"]}}
    ours = scores_of(run(keys | {"resampling": {"splits": str(shared("survival-splits"))}})).query(
        "repeat == 1"
    )
    theirs = pd.read_csv(shared("published/survival-scores.csv.gz")).query("learner_id == 'CPH'")
    both = ours.merge(theirs, left_on=["dataset", "fold"], right_on=["task_id", "iteration"])
    assert len(both) == 3 * len(names)
    np.testing.assert_allclose(both["c_index"], both["harrell_c"], atol=0.002)
