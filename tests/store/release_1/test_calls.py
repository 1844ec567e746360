"""Release 1's keywords, flags and manifest columns still do what they did."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import protocol, row, score_table, table, write_protocol
from store.release_1.studies import command, count_jobs

import benchtrial

READING = {"encoding": "latin-1", "separator": ";", "decimal": ",", "header_row": 2, "missing": ["ungültig"]}
COLUMNS = {"group": "site", "positive": "no", "task": "classification", "ignore": ["x2"], "keep": ["id"]}
COLUMNS |= {"categorical": ["grade"], "keep_case": ["allele"], "merge_case": ["ward"]}
FITTING = {"learners": "logistic,forest", "seed": 2, "jobs": 1}
OWN = {
    "compare": {"measure": "brier", "margin": 0.1, "folds": 2, "repeats": 1},
    "explain": {"features": ["ward"]},
    "subsample": {"rows": [40], "features": [2], "feature_rows": 50, "draws": 1, "measure": "brier"}
    | {"folds": 2, "repeats": 1},
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def patients():
    frame, random = table(60), np.random.default_rng(1)
    frame.loc[3, "x1"] = np.nan
    return frame.assign(
        id=range(1, 61),
        site=random.integers(0, 12, 60),
        grade=random.integers(1, 5, 60),
        allele=random.choice(["Aa", "AA", "aa"], 60),
        ward=random.choice(["N", "n", "S"], 60),
    )


def write_awkwardly(frame, path):
    text = frame.to_csv(index=False, sep=";", decimal=",", na_rep="ungültig")
    Path(path).write_text(";".join(f"Maß {j}" for j in range(frame.shape[1])) + "\n" + text, "latin-1")


def write_second_sheet(frame, path):
    with pd.ExcelWriter(path) as workbook:
        frame.head(5).to_excel(workbook, sheet_name="first", index=False)
        frame.to_excel(workbook, sheet_name="second", index=False)


def as_flags(options):
    for key, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            yield from (f"--{key.replace('_', '-')}", value)


@pytest.mark.parametrize("name", OWN)
def test_every_option_on_one_table(name):
    """An awkward file by flags, and a workbook's second sheet by keywords, are the same table."""
    write_awkwardly(patients(), "patients.csv")
    write_second_sheet(patients(), "patients.xlsx")
    options = COLUMNS | FITTING | OWN[name]
    flags = list(as_flags(options | READING))
    if name == "explain":
        flags[flags.index("--features")] = "--feature"
    printed = command(name, "patients.csv", "--target", "y", *flags, "--out", "out")
    function = getattr(benchtrial, name)
    result = function("patients.xlsx", "y", sheet="second", quiet=True, out=None, **options)

    shown, column = ("partial_dependence", "prediction") if name == "explain" else ("scores", "brier")
    assert [own[column] for own in printed[shown]] == list(result.tables[shown][column])
    if name == "subsample":
        assert set(result.tables["subsamples"]["size"]) == {40, 2}
    else:
        # x0, x1 and id are numbers; grade has four levels, allele three and ward two.
        meta = row(result, "meta_features")
        assert (meta.p_numeric, meta.p_categorical, meta.d) == (3, 3, 9)
    with pytest.raises((benchtrial.BenchtrialError, TypeError), match="nonsense"):
        function("patients.csv", "y", nonsense=1)


@pytest.mark.parametrize("name", OWN)
def test_the_reading_keywords_on_one_table(name):
    write_awkwardly(patients(), "patients.csv")
    options = COLUMNS | OWN[name] | READING | {"learners": ["logistic"], "jobs": 1}
    result = getattr(benchtrial, name)(data="patients.csv", target="y", **options)
    assert result.tables["flow"]["included"].all()
    assert result.tables["failures"].empty


def test_every_option_of_analyze():
    random = np.random.default_rng(0)
    frame = score_table("gain", a=random.random(9).round(3), b=random.random(9).round(3))
    frame = frame.assign(cost=random.random(18).round(3), accuracy=0.5)
    frame.loc[0, "gain"] = np.nan
    write_awkwardly(frame, "scores.csv")
    write_second_sheet(frame, "scores.xlsx")
    pd.DataFrame({"dataset": frame["dataset"][:9], "n": range(10, 100, 10)}).to_csv("meta.csv", index=False)
    options = {"claim": "b", "meta": "meta.csv", "measure": "gain", "margin": 0.1, "ignore": ["accuracy"]}
    options |= {"higher_is_better": ["gain"], "lower_is_better": ["cost"], "on_failure": "worst-learner"}
    options |= {"test": "t", "alpha": 0.1, "looks": 2, "holdout": 0.3, "seed": 2}

    printed = command("analyze", "scores.csv", *as_flags(options | READING), "--cuts", "n=45", "--out", "out")
    for source, reading in (("scores.csv", READING), ("scores.xlsx", {"sheet": "second"})):
        result = benchtrial.analyze(source, **options, **reading, cuts={"n": [45]})
        found = result.tables["comparisons"]
        assert list(found["measure"]) == ["gain", "cost"]
        assert list(found["datasets"]) == [9, 9]
        assert list(found["low"]) == [own["low"] for own in printed["comparisons"]]
        assert set(result.tables["subgroups"]["cut"]) == {45}

    detectable = benchtrial.power(pilot=result, datasets=30, power=0.9, alpha=0.1).tables["power"]
    assert detectable["sd"][0] == found["sd"][0]
    assert command("power", "--pilot", "out", "--datasets", 30)["power"][0]["sd"] == found["sd"][0]


def test_every_option_of_run_and_the_result(data):
    measures = ["accuracy", "balanced_accuracy", "auc", "average_precision", "brier", "log_loss"]
    keys = protocol("elsewhere", resampling={"folds": 2, "repeats": 1}, analysis={"measures": measures})
    keys["learners"]["rf"] = {"method": "bagging", "params": {"n_estimators": 5}}
    study, out = write_protocol(Path("study.toml"), keys), Path("study-results")
    options = {"data": data, "out": out, "jobs": 1, "scheduler": None, "retry_failed": True, "quiet": True}
    result = benchtrial.run(study=benchtrial.Protocol.read(study), refit=(), **options)

    assert isinstance(result, benchtrial.Result)
    assert list(result.tables["scores"])[4:11] == [*measures, "seconds"]
    assert (result.answer, result.verdict) == row(result, "summary")[2:4]
    assert result.cautions == list(result.tables["cautions"]["caution"])
    assert result.directory == out
    result.write_report(path="again.html")
    assert "<html" in Path("again.html").read_text()
    benchtrial.Protocol.read(out / "protocol.toml")

    jobs = count_jobs(out)
    command("run", study, "--data", data, "--jobs", 1, "--retry-failed", "--refit", "lr")
    assert count_jobs(out) == jobs + 3 * 2


def test_every_column_of_a_manifest():
    """It means what the key of the same name means."""
    Path("data").mkdir()
    frame = patients().drop(columns=["allele", "ward", "id"]).assign(amount=np.arange(60) % 3)
    frame.rename(columns={"x0": "Maß"}).to_csv("data/a.csv", index=False, encoding="latin-1")
    write_second_sheet(frame, "data/b.xlsx")
    frame.to_csv("data/c.csv", index=False)
    first = {"file": "a.csv", "name": "one", "target": "y", "ignore": "x2;amount", "categorical": "grade"}
    first |= {"group": "site", "family": "kin", "openml_id": "31", "positive": "no", "encoding": "latin-1"}
    entries = [first, {"file": "b.xlsx", "target": "y", "sheet": "second"}]
    entries.append({"file": "c.csv", "target": "amount", "task": "regression"})
    pd.DataFrame(entries).to_csv("data/datasets.csv", index=False)
    keys = protocol("data", learners={"lr": "logistic"}, analysis={"measures": ["average_precision"]})
    by_manifest = benchtrial.run(benchtrial.Protocol(**keys), jobs=1)

    first |= {"ignore": ["x2", "amount"], "openml_id": 31}
    keys["datasets"] = {"files": [entry | {"file": f"data/{entry['file']}"} for entry in entries]}
    by_keys = benchtrial.run(benchtrial.Protocol(**keys), jobs=1)
    meta = row(by_manifest, "meta_features", dataset="one")
    assert (meta.n, meta.p_numeric, meta.p_categorical) == (60, 2, 1)
    assert row(by_manifest, "meta_features", dataset="b").n == 60
    assert not row(by_manifest, "flow", dataset="c").included
    assert by_manifest.tables["scores"]["average_precision"].equals(
        by_keys.tables["scores"]["average_precision"]
    )
    registered = command("register", write_protocol(Path("study.toml"), protocol("data")))
    assert "kin" in [own["value"] for own in registered["commitments"]]
