"""Registration and planned looks."""

import re

import pytest
from helpers import (
    SMALL_FOREST,
    cli,
    cli_json,
    protocol,
    row,
    run,
    stored_jobs,
    table,
    write_datasets,
    write_protocol,
)

import benchtrial
from benchtrial.api import register


def first_screen(out):
    return re.search(r"<header>.*</header>", (out / "report.html").read_text(), re.S)[0]


def test_departures_reach_the_first_screen(tmp_path):
    data, out = write_datasets(tmp_path / "data", 4), tmp_path / "study-results"
    keys = protocol(data)
    write_protocol(tmp_path / "study.toml", keys)
    digest = cli_json("register", "study.toml", cwd=tmp_path)["registration"][0]["digest"]
    assert "registered" in cli("status", out, cwd=tmp_path).stdout
    faithful = run(keys, out=out)
    assert faithful.tables["deviations"].empty
    assert digest in (out / "report.html").read_text()

    (data / "d2.csv").unlink()
    changed = run(keys | {"analysis": {"measures": ["auc", "accuracy", "brier"]}}, out=out)
    assert set(changed.tables["deviations"]["key"]) == {"datasets.d2", "analysis.primary_measure"}
    assert "the dataset d2 was dropped" in first_screen(out)
    assert first_screen(out).count("<li>") <= 3
    assert (
        row(changed, "registered").difference == row(faithful, "comparisons", measure="accuracy").difference
    )

    register(benchtrial.Protocol(**keys), out)  # a second registration cannot launder the change
    assert "datasets.d2" in set(benchtrial.load(out).tables["deviations"]["key"])


def test_a_study_with_results_is_never_called_registered(data, tmp_path):
    run(protocol(data), out=tmp_path / "out")
    assert "does not count" in register(benchtrial.Protocol(**protocol(data)), tmp_path / "out").cautions[0]
    assert any(
        "does not count as registered" in caution for caution in benchtrial.load(tmp_path / "out").cautions
    )


def test_a_changed_setting_is_a_departure_and_its_registered_fits_were_never_made(data, tmp_path):
    register(benchtrial.Protocol(**protocol(data)), tmp_path / "out")
    result = run(
        protocol(data, learners={"lr": "logistic", "rf": SMALL_FOREST | {"params": {"n_estimators": 9}}}),
        out=tmp_path / "out",
    )
    assert row(result, "deviations")[1:] == ("learners.rf.n_estimators", "20", "9")
    assert result.tables["registered"].empty


def test_a_sequential_study_stops_early_and_a_change_voids_that(tmp_path):
    frames = [table(120, seed).assign(y=lambda own: own["x0"].abs() > 0.7) for seed in range(20)]
    files = [{"file": frame, "name": f"d{i}"} for i, frame in enumerate(frames)]
    keys, out = protocol("", datasets=files, analysis={"looks": 4}), tmp_path / "out"
    result = run(keys, out=out, jobs=2)
    last = row(result, "looks", stop=True)
    assert last.datasets < 20
    assert stored_jobs(out) == last.datasets * 13
    found = row(result, "comparisons", measure="accuracy")
    assert (found.datasets, found.verdict, found.low) == (last.datasets, "better", last.low)
    assert found.p_adjusted == pytest.approx(found.p_value * 0.05 / last.level)
    analysed = set(result.tables["flow"].query("analysed")["dataset"])
    assert analysed != {f"d{i}" for i in range(last.datasets)}
    plain = benchtrial.analyze(result.tables["scores"])
    assert found.low < row(plain, "comparisons", measure="accuracy").low
    assert benchtrial.load(out).answer == result.answer

    voided = run(keys | {"datasets": files[1:]}, out=out)
    assert row(voided, "comparisons", measure="accuracy").datasets == 19
    assert "void" in voided.cautions[0]
