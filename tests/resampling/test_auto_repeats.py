"""Repeats that are set by a dataset's size."""

import tomllib

import pytest
from helpers import cli, compare, protocol, row, run, scores_of, stored_jobs, table, write_protocol

import benchtrial
from benchtrial import api
from benchtrial.errors import BenchtrialError

ROWS = {"small": 249, "middle": 1249, "edge": 1250, "large": 2500}
REPEATS = {"small": 10, "middle": 3, "edge": 2, "large": 1}
LEARNERS = {"all": "logistic", "one": {"method": "logistic", "features": ["x1"]}}


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    monkeypatch.setattr(benchtrial.Result, "_write_files", lambda *given, **more: [])


@pytest.fixture
def keys(tmp_path):
    (folder := tmp_path / "data").mkdir()
    for name, rows in ROWS.items():
        table(rows, seed=rows).to_csv(folder / f"{name}.csv", index=False)

    def with_repeats(repeats, **more):
        resampling = {"repeats": repeats} | (more or {"folds": 2})
        return protocol(folder, learners=LEARNERS, resampling=resampling, analysis={"measures": ["accuracy"]})

    return with_repeats


def repeats_of(result):
    return result.tables["scores"].groupby("dataset")["repeat"].max().to_dict()


def test_ten_repeats_resume_an_auto_study(keys, tmp_path):
    auto = run(keys("auto"), out=(out := tmp_path / "out"))
    assert repeats_of(auto) == REPEATS
    assert "repeated" not in row(auto, "notices", code="random_splits").text
    assert "1 to 10 repeats" in row(auto, "notices", code="repeats_by_size").text
    assert row(auto, "per_dataset", dataset="large", measure="accuracy").test == "folds-and-rows"
    before, ten = stored_jobs(out), run(keys(10), out=out)
    assert stored_jobs(out) - before == 2 * 2 * (40 - sum(REPEATS.values()))
    assert len(scores_of(ten).merge(scores_of(auto))) == len(scores_of(auto))

    (path := tmp_path / "scores.csv").write_text(auto.tables["scores"].to_csv(index=False))
    again = benchtrial.analyze(path, baseline="all", measure="accuracy")
    assert again.tables["failures"].empty
    for name in ("comparisons", "per_dataset"):
        own, read = (one.tables[name].query("measure == 'accuracy'") for one in (auto, again))
        assert list(own["difference"]) == pytest.approx(list(read["difference"]))


def test_a_study_registered_as_auto_may_run_with_more_repeats_and_then_as_registered(keys, tmp_path):
    api.register(benchtrial.Protocol(**keys("auto")), out := tmp_path / "out")
    ten = run(keys(10), out=out)
    assert row(ten, "deviations", key="resampling.repeats").registered == "auto"
    before, auto = stored_jobs(out), run(keys("auto"), out=out)
    assert stored_jobs(out) == before
    assert auto.tables["deviations"].empty
    assert row(ten, "registered").difference == row(auto, "comparisons", measure="accuracy").difference


def test_fewer_repeats_fit_nothing_and_have_their_own_splits(keys, tmp_path):
    run(keys(3), out=(out := tmp_path / "out"))
    assert repeats_of(run(keys("auto"), out=out)) == REPEATS
    written = api.splits(out, tmp_path / "splits").tables["splits"].set_index("dataset")["splits"]
    assert written.to_dict() == {name: 2 * repeats for name, repeats in REPEATS.items()}


def test_merged_with_fixed_repeats_folds_are_paired_only_where_the_repeats_agree(keys, tmp_path):
    run(keys("auto"), out=tmp_path / "auto")
    run(keys(2) | {"learners": {"other": "logistic"}}, out=tmp_path / "two")
    merged = benchtrial.analyze([tmp_path / "auto", tmp_path / "two"], baseline="one")
    tested = merged.tables["per_dataset"].query("measure == 'accuracy'").dropna(subset="p_value")
    assert set(tested["dataset"]) == {"edge"}


def test_a_holdout_counts_the_rows_that_it_tests(keys):
    assert repeats_of(run(keys("auto", holdout=0.5))) == {"small": 10, "middle": 5, "edge": 4, "large": 2}


def test_groups_count_in_place_of_rows():
    frame = table(2500).assign(patient=[row // 2 for row in range(2500)])
    result = compare(frame, learners=LEARNERS, group="patient", folds=2, repeats="auto")
    assert list(repeats_of(result).values()) == [2]
    assert "2,500 groups" in row(result, "notices", code="repeats_by_size").text
    assert "repeats=10" in row(result, "notices", code="fewer_repeats").text


def test_init_writes_it_and_plan_shows_the_saving(keys, tmp_path):
    cli("init", cwd=tmp_path)
    assert tomllib.loads((tmp_path / "protocol.toml").read_text())["resampling"]["repeats"] == "auto"
    write_protocol(tmp_path / "protocol.toml", keys("auto"))
    said = cli("plan", "protocol.toml", "--jobs", 1, cwd=tmp_path).stdout
    assert "68 jobs in place of the 164 of 10 repeats" in said


def test_the_flag_takes_a_count_or_auto(keys, tmp_path):
    command = "compare data/large.csv --target y --learners logistic --jobs 1 --folds 2 --repeats"
    cli(*command.split(), "auto", cwd=tmp_path)
    assert stored_jobs(tmp_path / "large-results") == 2
    assert (
        '--repeats: it should be a whole number or "auto"'
        in cli(*command.split(), "few", cwd=tmp_path, status=2).stderr
    )
    for wrong in (0, True, 2.0, "3"):
        with pytest.raises(BenchtrialError, match="repeats=: it should be"):
            compare(table(), repeats=wrong)
