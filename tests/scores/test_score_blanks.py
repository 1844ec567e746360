"""Failures, stand-ins for them, and scores that were only not reported."""

import numpy as np
import pandas as pd
import pytest
from helpers import row, shared

from benchtrial import analyze
from benchtrial.scores import Declared, read_scores

NAMES = ["ash", "oak", "elm", "fir", "yew", "box", "bay", "fig"]
WIDE = pd.DataFrame(np.random.default_rng(5).uniform(0.6, 0.9, (8, 4)), NAMES, list("pabc")).rename_axis(
    "dataset"
)
LONG = WIDE.reset_index().melt("dataset", var_name="learner", value_name="accuracy")
GAP = (LONG["learner"] == "p") & LONG["dataset"].isin(NAMES[:3])


def blanked(cell):
    return WIDE.assign(p=WIDE["p"].astype(object).mask(WIDE.index.isin(NAMES[:3]), cell))


def ranked(result):
    return dict(result.tables["ranks"].query("measure == 'accuracy'")[["learner", "datasets"]].to_numpy())


@pytest.mark.parametrize("scores", [blanked("-"), blanked("n/a"), LONG[~GAP].reset_index(drop=True)])
def test_unreported_scores_cost_the_others_nothing(scores, tmp_path):
    result = analyze(scores, measure="accuracy", claim="p", out=tmp_path / "out")
    assert (ranked(result), len(result.tables["failures"])) == (dict.fromkeys("abc", 8), 0)
    gaps = (WIDE["p"] - WIDE["a"])[3:]
    found, pair = row(result, "comparisons", baseline="a"), row(result, "pairwise", learner="p", other="a")
    assert (found.datasets, found.difference) == (5, pytest.approx(gaps.mean()))
    assert (pair.wins, pair.losses) == ((gaps > 0).sum(), (gaps < 0).sum())
    strict = analyze(scores, measure="accuracy", claim="p", on_failure="worst-possible")
    assert row(strict, "comparisons", baseline="a").datasets == 5
    assert "is not ranked" in (tmp_path / "out" / "report.html").read_text()
    assert ranked(analyze(next((tmp_path / "out").rglob("scores.csv")))) == ranked(result)


@pytest.mark.parametrize(
    ("scores", "blanks_are", "failures"),
    [
        (blanked("OOM"), "unreported", 3),
        (blanked(np.nan), None, 3),
        (blanked(np.nan), "unreported", 0),
        (blanked("-"), "failures", 3),
        (LONG[~GAP].reset_index(drop=True), "failures", 3),
    ],
)
def test_the_user_says_what_blanks_are(scores, blanks_are, failures):
    result = analyze(scores, measure="accuracy", blanks_are=blanks_are)
    assert len(result.tables["failures"]) == failures
    assert ranked(result)["a"] == 8 - failures
    assert ("empty cells" in set(result.tables["reading"]["choice"])) == (blanks_are is None)


def test_empty_cells_of_a_table_collated_from_papers_are_unreported():
    result = analyze(WIDE.assign(p=WIDE["p"][:4], c=WIDE["c"][4:]), measure="accuracy")
    assert (ranked(result), len(result.tables["failures"])) == ({"a": 8, "b": 8}, 0)


def test_one_measure_may_be_unreported():
    result = analyze(LONG.assign(auc=LONG["accuracy"].astype(object).mask(GAP, "–")), baseline="p")
    counts = result.tables["comparisons"].groupby("measure")["datasets"].max().to_dict()
    assert (counts, len(result.tables["failures"])) == ({"accuracy": 8, "auc": 5}, 0)


def test_another_file_fills_a_gap():
    table = read_scores([blanked("-"), WIDE[:2]])
    assert table.unreported.to_numpy().tolist() == [["elm", "p", "score"]]
    assert table.scores["score"].isna().sum() == 1


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("errors_cnt", GAP * 2),
        ("imputed", GAP),
        ("n_failed", GAP * 1.0),
        ("status", GAP.map({True: "timeout", False: "ok"})),
    ],
)
def test_marked_scores_are_failures_unless_kept(name, marks):
    frame = LONG.assign(accuracy=LONG["accuracy"].mask(GAP, 0.5), **{name: marks})
    result = analyze(frame, learners="a,p")
    assert result.tables["failures"]["dataset"].tolist() == NAMES[:3]
    assert row(result, "comparisons").difference == pytest.approx((WIDE["p"] - WIDE["a"])[3:].mean())
    kept = analyze(frame, learners="a,p", keep=name)
    assert (row(kept, "comparisons").datasets, len(kept.tables["failures"])) == (8, 0)


def test_a_count_of_wrong_predictions_marks_nothing():
    table = read_scores(LONG.assign(errors=np.arange(32)))
    assert (list(table.measures), table.scores["accuracy"].count()) == (["accuracy", "errors"], 32)
    declared = Declared(lower_is_better="errors")
    assert read_scores(LONG.assign(errors=GAP * 2), declared=declared).scores["errors"].sum() == 6


def test_the_shared_unreported_cells():
    result = analyze(
        shared("../cases/results/unreported_cells.md"), measure="accuracy", columns_are="datasets"
    )
    assert (ranked(result), len(result.tables["failures"])) == ({"Base": 5, "Pool": 5, "Attend": 5}, 0)
    for other, counts in (("Sparse", (2, 1)), ("Dense", (1, 0))):
        pair = row(result, "pairwise", learner="Base", other=other)
        assert (pair.wins, pair.losses) == counts


def test_the_published_survival_scores():
    written = pd.read_csv(shared("published/survival-means.csv")).query("tune_measure != 'isbs'")
    scores = read_scores(
        written.reset_index(drop=True), declared=Declared(measure="harrell_c", keep="std")
    ).scores
    assert scores["harrell_c"].isna().tolist() == (written["errors_cnt"] > 0).tolist()
