"""Independent runs, their stated spreads, and the trackers that export them."""

import numpy as np
import pandas as pd
import pytest
from given_scores import Read, refusal
from helpers import shared

from benchtrial import analyze

RUNS = "method,seed,accuracy\nold,0,0.70\nold,1,0.72\nold,2,0.74\nnew,7,0.80\nnew,8,0.84\n"


def case(name):
    return shared(f"../cases/results/{name}")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (RUNS, {}),
        (RUNS.replace("seed", "Random Seed").replace(",", ";"), {"seed_column": "random_seed"}),
        (RUNS.replace("seed", "random_seed"), {}),
        ("split," + RUNS.strip().replace("\n", "\ntest,") + "\ntrain,old,0,0.99\n", {"ignore": "train"}),
        (RUNS + "old,Mean,0.72\n", {}),
        ("seed,old,new\n0,0.70,0.80\n1,0.72,0.84\n2,0.74,\n", {"measure": "accuracy"}),
        (",old,new\nSeed 1,0.70,0.80\nSeed 2,0.72,0.84\nSeed 3,0.74,-\n", {"measure": "accuracy"}),
        ("method,seed_0,seed_1,seed_2\nold,0.70,0.72,0.74\nnew,0.80,0.84,\n", {"measure": "accuracy"}),
        ("method,1,2,3\nold,0.70,0.72,0.74\nnew,0.80,0.84,\n", {"measure": "acc", "columns_are": "seeds"}),
        ("run,method,seed,acc\na,old,0,0.70\nb,old,1,0.72\nc,old,2,0.74\nd,new,0,0.80\ne,new,1,0.84\n", {}),
    ],
)
def test_runs_in_any_shape_are_unpaired_and_may_differ_in_number(write, text, options):
    read = Read(write(text), **options)
    old, new = read.runs("old"), read.runs("new")
    assert (old.count, old.mean, old.sd, old.failed) == (3, pytest.approx(0.72), pytest.approx(0.02), 0)
    assert (list(new.scores), new.failed, read.evidence.board.failures) == ([0.80, 0.84], 0, [])
    value, source = read.reading["seed column"]
    assert "2 to 3 runs each" in value
    assert source == ("declared" if {"seed_column", "columns_are"} & options.keys() else "assumed")


def test_folds_or_a_holdout_make_repeats_of_seeds(write):
    paired = RUNS.replace("new,7", "new,0").replace("new,8", "new,1") + "new,2,0.8\n"
    held_out = Read(write(paired), holdout=0.2)
    assert not held_out.replicates.has_runs
    assert "repeat column" in held_out.reading
    frame = pd.read_csv(write(paired))
    folded = pd.concat([frame.assign(fold=1), frame.assign(fold=2)], ignore_index=True)
    assert "repeat column" in Read(folded).reading
    assert "--repeat-column seed" in refusal(folded, seed_column="seed")
    assert "Give only one" in refusal(frame, seed_column="seed", holdout=0.2)


def test_a_learner_without_a_seed_has_one_run(write):
    read = Read(write(RUNS + "knn,,0.6\n"))
    assert (read.runs("knn").count, read.runs("knn").mean) == (1, 0.6)


@pytest.mark.parametrize("label", ["('{}', {})", "{}_seed{}", "{}-{}", "{} (run {})"])
def test_labels_that_hold_datasets_and_seeds_are_asked_about(label):
    labels = [label.format(name, seed) for name in ("ash", "cifar_10") for seed in (1, 2, 3)]
    frame = pd.DataFrame({"name": labels, "a": [0.61, 0.67, 0.62, 0.8, 0.83, 0.89], "b": 0.75})
    assert "--seed-column name" in refusal(frame, measure="accuracy")
    read = Read(frame, measure="accuracy", seed_column="name")
    assert list(read.runs("a", "cifar_10").scores) == [0.8, 0.83, 0.89]
    assert len(Read(frame, measure="accuracy", dataset_column="name").evidence.datasets) == 6


def test_runs_that_are_named_for_their_learners_hold_no_datasets(write):
    text = "Name,model,acc\nours-1,a,0.7\nours-2,a,0.8\ntheirs-1,b,0.6\ntheirs-2,b,0.5\n"
    assert Read(write(text), seed_column="Name").runs("b").count == 2


def test_numbers_that_are_no_seeds_stay_in_the_names():
    labels = [f"{name}_{steps}" for name in ("traffic", "weather") for steps in (96, 192)]
    frame = pd.DataFrame({"dataset": labels, "a": [0.61, 0.67, 0.82, 0.71], "b": [0.5, 0.6, 0.9, 0.8]})
    assert Read(frame, measure="accuracy").evidence.datasets == labels


MLFLOW = (
    "Start Time,Duration,Run ID,Name,Source Type,Source Name,User,Status,lr,model,seed,sizes,r2,version\n"
)
WANDB = "Name,State,Notes,User,Tags,Created,Runtime,Sweep,lr,method,model,seed,sizes,test/r2,train/r2\n"
TRACKED = {
    MLFLOW: "2025-01-01 10:00:00,1.2min,0{n}e1,run-{n},LOCAL,t.py,me,{state},1e-3,{model},{seed},64x2,{score},1.2.3\n",
    WANDB: "run-{n},{state},-,me,,2025-01-01T10:00:00.000Z,71,,0.001,sgd,{model},{seed},64x2,{score},0.99\n",
}


@pytest.mark.parametrize("state", ["FAILED", "KILLED", "RUNNING", "SCHEDULED", "crashed", "preempted"])
@pytest.mark.parametrize("header", TRACKED, ids=["mlflow", "wandb"])
def test_a_tracker_s_unfinished_runs_are_counted_and_not_used(write, header, state):
    runs = [
        ("finished", "a", 0, "'-0.2" if header == MLFLOW else -0.2),
        ("finished", "a", 1, 0.6),
        (state, "a", 2, 0.1),
        (state, "b", 0, 0.1),  # It was made again.
        ("finished", "b", 0, 0.5),
        ("finished", "b", 1, 0.7),
        (state, "", "", ""),
        (state, "c", 0, 0.9),
    ]
    keys = ("state", "model", "seed", "score")
    rows = [TRACKED[header].format(n=n, **dict(zip(keys, run, strict=True))) for n, run in enumerate(runs)]
    read = Read(write(header + "".join(rows)))
    assert (list(read.runs("a").scores), read.runs("a").failed) == ([-0.2, 0.6], 1)
    assert (list(read.runs("b").scores), read.measures) == ([0.5, 0.7], ["r2"])
    assert read.reading["failures"][0].startswith("4 rows")
    assert "1 of 3 runs of a" in read.notices["failed_runs"]
    assert [learner for _, learner, _ in read.evidence.board.failures] == ["c"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("dataset,a,b\nash,85.3 ± 1.2,80 ± 0.0\n", {"measure": "accuracy"}),
        ("dataset,a,b\nash,85.3 (1.2),80 (0.0)\n", {"measure": "accuracy"}),
        ("dataset;a;b\nash;85,3 +/- 1,2;80,0 +/- 0,0\n", {"measure": "accuracy"}),
        ("dataset & a & b \\\\\nash & $85.3_{\\pm 1.2}$ & $80 \\pm 0.0$ \\\\\n", {"measure": "accuracy"}),
        ("dataset,a,a_sd,b,b_sd\nash,85.3,1.2,80,0.0\n", {"measure": "accuracy"}),
        ("dataset,model,test_acc\nash,a,85.3 ± 1.2\nash,b,80 ± 0.0\n", {}),
        ("dataset,model,acc,acc_se\nash,a,85.3,0.6\nash,b,80,0.025\n", {}),
        ("dataset,model,metric,mean,std\nash,a,acc,85.3,1.2\nash,b,acc,80,0.0\n", {}),
        ("dataset,model,acc\nash,a,85.3 ± 0.6\nash,b,80 ± 0.025\n", {"spread_is": "se"}),
    ],
)
def test_a_stated_spread_becomes_an_sd(write, text, options):
    read = Read(write(text), runs=4, **options)
    a, b = read.runs("a", "ash"), read.runs("b", "ash")
    assert (a.count, a.mean, a.sd, b.sd) == (4, 85.3, pytest.approx(1.2), pytest.approx(0.05))
    assert read.reading["spreads"][1] == ("declared" if "spread_is" in options else "assumed")


def test_spreads_that_cannot_be_used(write):
    assert "states no spread" in refusal(write("model,acc\na,85.3 (1)\nb,80.1 (2)\n"), runs=3)
    assert "intervals" in refusal(write("model,acc,ci\na,85.3,1.2\nb,80,1.1\n"), runs=3)
    assert "--runs too" in refusal(write(RUNS), spread_is="sd")
    assert "several scores" in refusal(write("model,seed,acc\na,1,85 ± 1\na,2,80 ± 1\n"), runs=3)
    assert np.isnan(Read(write("model,acc\na,85.3 ± 1.2\nb,80\n"), runs=3).runs("b").sd)


def test_one_run_in_another_scale_is_refused(write):
    assert "84" in refusal(write(RUNS.replace("0.84", "84")))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (RUNS, {}),
        ("model,acc\nold,85.3 ± 1.2\nnew,80 ± 2\n", {"runs": 3}),
        ("id,repo,old,new\nx,r,1,0\ny,r,0,\nz,s,1,1\n", {"item_column": "id", "measure": "accuracy"}),
    ],
)
def test_a_stored_study_gives_back_its_runs_and_items(write, tmp_path, text, options):
    analyze(write(text), out=tmp_path / "out", **options)
    first, again = Read(write(text), **options).replicates.frames, Read(tmp_path / "out").replicates.frames
    assert first.keys() == again.keys()
    for name, frame in first.items():
        pd.testing.assert_frame_equal(frame, again[name], check_dtype=False)


@pytest.mark.parametrize(
    ("name", "options", "pair", "gap"),
    [
        ("mlflow_failed_runs.csv", {}, ("ours", "baseline"), pytest.approx(-0.001, abs=5e-4)),
        ("seeds_3_vs_5.csv", {}, ("ours", "baseline"), pytest.approx(0.0193, abs=5e-5)),
        ("seeds_6bench.csv", {}, ("ours", "baseline"), pytest.approx(0.0156, abs=5e-5)),
        ("wandb_6.csv", {}, ("ours", "baseline"), pytest.approx(0.0156, abs=5e-5)),
    ],
)
def test_cases_of_runs(name, options, pair, gap):
    read = Read(case(name), **options)
    assert (read.gap(*pair), read.evidence.board.failures) == (gap, [])


def test_cases_that_only_need_reading():
    assert Read(case("mlflow_ui.csv")).runs("baseline", "cifar10").scores.tolist() == [0.9301, 0.9314, 0.932]
    assert "6 datasets" in refusal(case("seeds_in_label.csv"), measure="accuracy")
    read = Read(case("seeds_in_label.csv"), measure="accuracy", seed_column="(unnamed)")
    assert (read.runs("old", "ash").count, read.runs("old", "ash").failed) == (3, 0)
    name = "Overall accuracy"
    bert = Read(
        shared("runs-and-items/bert-100-seeds.csv"), seed_column="Run", measure=name, higher_is_better=name
    )
    scores = bert.runs("bert-100-seeds").scores
    assert (len(scores), scores.min(), scores.max()) == (100, 0.5271, 0.6268)
    export = shared("runs-and-items/wandb/wandb_export.csv")
    assert "They differ in" in refusal(export)
    assert len(Read(export, learner_column=["model", "aggr", "bn", "conv_layers"]).learners) == 18
