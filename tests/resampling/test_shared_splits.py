"""Splits that are written and read, and studies that are merged."""

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL_FOREST, protocol, row, run, scores_of, table, write_datasets
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

import benchtrial
from benchtrial import BenchtrialError
from benchtrial.api import register, splits

LOGISTIC = {"lr": "logistic"}


def given(folder, lines, frame=None, **file):
    """A study of one table of 90 rows, on splits of (repeat, fold, training rows, test rows)."""
    rows = [
        (r, f, i + 1, side)
        for r, f, *sides in lines
        for side, own in zip(("train", "test"), sides, strict=True)
        for i in own
    ]
    pd.DataFrame(rows, columns=["Repeat", "Fold", "Row", "Set"]).to_csv(
        folder / "t.csv", index=False, sep=";"
    )
    files = [{"file": table() if frame is None else frame, "name": "t", **file}]
    return run(protocol("", datasets=files, resampling={"splits": folder}))


def test_splits_travel_to_a_study_with_another_seed(tmp_path):
    frame = table(120)
    frame.loc[[0, 50], "y"] = None
    keys = protocol("", datasets=[{"file": frame, "name": "../a/b"}, {"file": table(seed=1), "name": "c"}])
    first = run(keys, out=tmp_path / "first")
    written = splits(tmp_path / "first", tmp_path / "splits", predictions=True).tables["splits"]
    assert list(written["file"]) == ["%2E.%2Fa%2Fb.csv.gz", "c.csv.gz"]
    lines = pd.read_csv(tmp_path / "splits" / written["file"][0])
    assert list(lines.query("set == 'unused'")["row"]) == [1, 51]
    predicted = pd.read_csv(tmp_path / "splits" / "predictions" / written["file"][0]).query(
        "learner == 'lr' and repeat == 2 and fold == 3"
    )
    assert list(predicted["row"]) == list(lines.query("set == 'test' and repeat == 2 and fold == 3")["row"])
    auc = roc_auc_score(frame["y"][predicted["row"] - 1] == "yes", predicted["probability"])
    assert auc == pytest.approx(row(first, "scores", dataset="../a/b", learner="lr", repeat=2, fold=3).auc)

    again = keys | {"seed": 2, "resampling": {"splits": tmp_path / "splits"}}
    register(benchtrial.Protocol(**again), tmp_path / "second")
    again["resampling"] = {"splits": (tmp_path / "splits").rename(tmp_path / "moved")}
    second = run(again, out=tmp_path / "second")
    assert_frame_equal(*(scores_of(own).query("learner == 'lr'") for own in (first, second)))
    assert second.tables["deviations"].empty
    assert list(second.tables["per_dataset"]["test"]) == list(first.tables["per_dataset"]["test"])
    assert benchtrial.load(tmp_path / "second").answer == second.answer


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([(1, 1, range(60), range(60, 91))], "names row 91, but t has 90"),
        ([(1, 1, range(61), range(60, 90))], "row 61 among both"),
        ([(1, 1, range(60), range(60, 80))], "has 80 different rows, but t has 90"),
        ([(1, 1, [0, *range(60)], range(60, 90))], "lists row 1 twice"),
        ([(1, 1, range(-1, 60), range(60, 89))], "'0' is not a whole number from 1"),
        ([(1, 1, range(90), [])], "needs both training and test rows"),
    ],
)
def test_bad_splits_are_refused(tmp_path, lines, message):
    with pytest.raises(BenchtrialError, match=message):
        given(tmp_path, lines)


def test_the_splits_decide_the_test(tmp_path):
    rows = np.arange(90)
    one = given(tmp_path, [(1, 1, rows[rows % 3 > 0], rows[::3])])
    assert row(one, "per_dataset", measure="auc").test == "delong"
    assert (
        "order of the rows"
        in given(tmp_path, [(1, 1, rows[:30], rows[30:60]), (1, 2, rows[:60], rows[60:])]).answer
    )
    thirds = [(1, k + 1, rows[k::3], rows[(k + 1) % 3 :: 3]) for k in range(3)]
    found, scores = row(result := given(tmp_path, thirds), "per_dataset", measure="auc"), scores_of(result)
    gaps = np.diff(scores.pivot(index="fold", columns="learner", values="auc")).ravel()
    assert found.high - found.difference == pytest.approx(4.302653 * np.sqrt(2.5 * gaps.var(ddof=1)))
    assert (
        "one group"
        in given(tmp_path, thirds, table().assign(ward=rows // 3), target="y", group="ward").answer
    )


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    data, bayes = write_datasets(folder / "data"), {"bayes": "sklearn.naive_bayes.GaussianNB"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("benchtrial.report.result.write_files", lambda *_: [])
        run(protocol(data), out=folder / "a")
        run(protocol(data, learners=LOGISTIC | bayes), out=folder / "b")
        run(protocol(data, learners=LOGISTIC | bayes, seed=2), out=folder / "reseeded")
        run(
            protocol("", datasets=[{"file": table(seed=9), "name": "d0"}], learners=bayes),
            out=folder / "other",
        )
    return folder


def test_two_studies_with_a_common_baseline_are_one_comparison(studies):
    merged = benchtrial.analyze([studies / "a", studies / "b"], baseline="lr")
    learners = LOGISTIC | {"rf": SMALL_FOREST, "bayes": "sklearn.naive_bayes.GaussianNB"}
    whole = run(protocol(studies / "data", learners=learners, analysis={"baseline": "lr"}))
    for name in ("comparisons", "per_dataset"):
        assert_frame_equal(
            *(
                own.tables[name].query("measure == 'accuracy'").reset_index(drop=True)
                for own in (merged, whole)
            ),
            check_dtype=False,
        )
    assert "counted once" in row(merged, "reading", choice="in two sources").value
    assert list(merged.tables["meta_features"]["n"]) == [90] * 3
    assert not {"splits_differ", "sources_unchecked"} & set(merged.tables["notices"]["code"])


def test_different_splits_are_never_paired(studies):
    sources = [studies / "a", studies / "reseeded"]
    with pytest.raises(BenchtrialError, match=r"different scores for 'lr'.*common_learners="):
        benchtrial.analyze(sources, baseline="lr")
    merged = benchtrial.analyze(sources, baseline="lr", common_learners="first")
    found = row(merged, "per_dataset", dataset="d0", learner="bayes", measure="accuracy")
    own = [
        benchtrial.load(one).tables["scores"].query("dataset == 'd0'").groupby("learner")["accuracy"].mean()
        for one in sources
    ]
    assert found.difference == pytest.approx(own[1]["bayes"] - own[0]["lr"])
    assert (found.verdict, "not paired" in found.note) == ("not assessable", True)
    assert "3 datasets differently" in row(merged, "notices", code="splits_differ").text
    assert len(benchtrial.analyze(sources, common_learners="apart").tables["leaderboard"]) == 4


def test_other_data_are_refused_and_a_file_cannot_be_checked(studies):
    with pytest.raises(BenchtrialError, match="different data under the name 'd0'"):
        benchtrial.analyze([studies / "a", studies / "other"])
    theirs = (
        scores_of(benchtrial.load(studies / "b"))
        .query("learner == 'bayes'")
        .drop(columns=["accuracy", "brier"])
    )
    merged = benchtrial.analyze([studies / "a", theirs], baseline="lr")
    assert "could not be checked" in row(merged, "notices", code="sources_unchecked").text
    assert row(merged, "per_dataset", dataset="d0", learner="bayes", measure="auc").test == "widened-t"
    assert "in AUC" in merged.answer
    assert merged.tables["failures"].empty
    means = theirs.groupby(["dataset", "learner"], as_index=False)["auc"].mean()
    assert row(benchtrial.analyze([studies / "a", means], baseline="lr"), "notices", code="splits_differ")
