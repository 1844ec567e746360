"""A remedy names an option of the command that prints it. `helpers.cli` checks that for every call in the tests."""

import os

import pandas as pd
import pytest
from helpers import cli, lacking_options, score_table, table

from benchtrial.store.directory import claim

ONE_TABLE = {
    "compare": ["--folds", 2, "--repeats", 1],
    "explain": [],
    "subsample": ["--rows", 60, "--features", "", "--draws", 1, "--folds", 2, "--repeats", 1],
}


def doubtful_tables():
    usual, rows = table(), range(90)
    yield usual.assign(
        admitted=pd.date_range("2020-01-01", periods=90).astype(str),
        patient_id=[row // 3 for row in rows],
        ward=["Med", "med", "NA"] * 30,
        leak=usual["y"] == "yes",
        x2=[-999, *usual["x2"][1:]],
    ).to_csv(index=False)
    yield usual.assign(x1=["<0.5", *usual["x1"][1:]]).to_csv(index=False)
    yield usual.assign(y=["maybe", *usual["y"][1:]]).to_csv(index=False)
    yield usual.to_csv(index=False, header=False)
    yield usual.head(4).to_csv(index=False)
    yield "x;y\n1,234;a\n2.345;b\n"


def test_the_check_finds_a_flag_that_the_command_lacks():
    assert lacking_options("report", "Error: choose another with --out.") == ["--out"]
    assert lacking_options("explain", "Give --time, or --ignore.") == ["--time"]


@pytest.mark.parametrize("command", ONE_TABLE)
def test_of_one_table(tmp_path, command):
    said = ""
    for number, text in enumerate(doubtful_tables()):
        (tmp_path / f"{number}.csv").write_text(text)
        flags = ["--target", "y", "--learners", "logistic", "--jobs", 1, *ONE_TABLE[command]]
        said += cli(command, f"{number}.csv", *flags, cwd=tmp_path, status=(0, 2)).output
    assert "--ignore" in said


@pytest.mark.parametrize("cells", [["inf", *range(89)], ["x", *range(89)], [f"{n} kg" for n in range(90)]])
def test_of_rows_to_predict(tmp_path, cells):
    table().to_csv(tmp_path / "t.csv", index=False)
    table().assign(x0=cells).to_csv(tmp_path / "new.csv", index=False)
    cli("fit", "t.csv", "--target", "y", "--to", "m.json", cwd=tmp_path)
    assert "'x0'" in cli("predict", "m.json", "new.csv", cwd=tmp_path, status=2).stderr


def test_of_an_own_measure(tmp_path):
    table().to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "mine.py").write_text("def odd(truth, predicted): return 1.0")
    flags = [
        "t.csv",
        "--target",
        "y",
        "--learners",
        "logistic",
        "--measure",
        "mine.odd",
        *ONE_TABLE["compare"],
    ]
    assert "--higher-is-better" in cli("compare", *flags, cwd=tmp_path, status=2).stderr
    cli("compare", *flags, "--higher-is-better", "mine.odd", cwd=tmp_path)


def test_of_scores_without_a_header(tmp_path):
    (tmp_path / "s.csv").write_text("iris,0.5,0.6\nwine,0.7,0.9\nzoo,0.6,0.8\n")
    assert "--no-header" in cli("analyze", "s.csv", cwd=tmp_path, status=2).stderr
    cli("analyze", "s.csv", "--no-header", "--measure", "auc", "--columns-are", "learners", cwd=tmp_path)


def test_of_a_directory_in_use(tmp_path):
    score_table(a=[0.5], b=[0.6]).to_csv(tmp_path / "s.csv", index=False)
    cli("analyze", "s.csv", cwd=tmp_path)
    with claim(tmp_path / "s-results"):
        assert "--out" in cli("analyze", "s.csv", cwd=tmp_path, status=2).stderr
        assert "a copy" in cli("report", "s-results", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    "twice", [["--target", "x0"], ["--learners", "forest"], ["--margin", 0.2, "--margin=0.3"]]
)
def test_an_option_that_takes_one_value_is_refused_twice(tmp_path, twice):
    once = ["t.csv", "--target", "y", "--learners", "logistic", "--ignore", "a", "--ignore", "b"]
    assert f"{twice[0]} is given 2 times" in cli("compare", *once, *twice, cwd=tmp_path, status=2).stderr
    assert os.listdir(tmp_path) == []
