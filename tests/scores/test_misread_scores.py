"""Score tables that do not mean what they seem to."""

import numpy as np
import pandas as pd
import pytest
from helpers import row, score_table
from scipy import stats

from benchtrial import BenchtrialError, analyze

RANDOM = np.random.default_rng(0)
SVM = RANDOM.uniform(70, 90, 10).round(1)
PAPER = pd.DataFrame(
    {
        "Dataset": list("abcdefghij"),
        "SVM": SVM,
        "RF": (SVM + RANDOM.normal(0, 1, 10)).round(1),
        "Ours": (SVM + RANDOM.uniform(2, 5, 10)).round(1),
    }
)


@pytest.fixture
def options_as_flags():
    """These tests call from Python, so options stay keywords."""


@pytest.mark.parametrize(
    "column",
    [
        PAPER.eval("Ours - SVM").round(1),
        PAPER.eval("100 * (Ours - RF) / RF").round(2),
        (PAPER["Ours"] - PAPER[["SVM", "RF"]].max(axis=1)).round(1),
    ],
)
def test_a_gain_column_is_no_learner(column):
    result = analyze(PAPER.assign(Gain=column), measure="Acc", claim="Ours")
    assert (result.verdict, list(result.tables["comparisons"]["baseline"])) == ("supported", ["SVM", "RF"])


def test_a_column_unlike_the_others_is_asked_about():
    frame, how = PAPER.assign(IR=RANDOM.uniform(1, 9, 10)), {"measure": "accuracy", "claim": "Ours"}
    with pytest.raises(BenchtrialError, match="'IR' are far from"):
        analyze(frame, **how)
    assert len(analyze(frame, ignore="IR", **how).tables["comparisons"]) == 2
    assert len(analyze(frame, keep="IR", **how).tables["comparisons"]) == 3


@pytest.mark.parametrize(
    ("frame", "measure", "message"),
    [
        (PAPER.assign(Depth=np.arange(10) * 99), "accuracy", "'Depth' are far from"),
        (
            PAPER.assign(Depth=np.arange(10) * 99.1),
            "accuracy",
            "'Depth' has 198.2 .* on 'c', but the most is 100",
        ),
        (PAPER.assign(SVM=SVM / 100), "accuracy", "Use one scale"),
        (score_table(a=[0.7, 0.8, 0.9], b=[0.7, 81, 0.9]), "accuracy", "'b' has 81 .* most is 1\\."),
        (score_table("rmse", a=-SVM, b=1 - SVM), "RMSE", 'higher_is_better="rmse"'),
        (PAPER, "acuracy", "Did you mean 'accuracy'"),
    ],
)
def test_impossible_scores_are_named(frame, measure, message):
    with pytest.raises(BenchtrialError, match=message):
        analyze(frame, measure=measure)


def test_a_reversed_direction_is_obeyed_and_said_unless_the_scores_are_negated():
    negated, plain = (
        analyze(score_table("rmse", a=sign * SVM, b=sign * SVM + 1), higher_is_better="rmse")
        for sign in (-1, 1)
    )
    assert (negated.verdict, plain.verdict) == ("better", "better")
    assert ["reverse" in "".join(result.cautions) for result in (negated, plain)] == [False, True]


@pytest.mark.parametrize(
    "first",
    [{"fold": range(10)}, {"Unnamed": [f"Fold {i + 1}" for i in range(10)]}],
    ids=["named", "labelled"],
)
def test_folds_are_not_datasets(first):
    result = analyze(pd.DataFrame(first).join(PAPER[["SVM", "Ours"]]), measure="accuracy")
    gaps = PAPER.eval("Ours - SVM")
    t = gaps.mean() / np.sqrt(2.5 / 9 * gaps.var())  # the widened t-test
    assert row(result, "per_dataset").p_value == pytest.approx(2 * stats.t.sf(t, 9))
    assert (row(result, "comparisons").datasets, row(result, "comparisons").scope) == (1, "fixed")


def test_rows_that_are_only_numbered_are_asked_about(tmp_path):
    PAPER[["SVM", "Ours"]].to_csv(tmp_path / "scores.csv")
    with pytest.raises(BenchtrialError, match="independent datasets or splits of one"):
        analyze(tmp_path / "scores.csv", measure="accuracy")
    for role, datasets in (("dataset", 10), ("fold", 1)):
        result = analyze(tmp_path / "scores.csv", measure="accuracy", **{f"{role}_column": "(unnamed)"})
        assert len(result.tables["flow"]) == datasets


def test_fifty_folds_are_asked_about():
    frame = pd.DataFrame({"fold": range(50), "a": RANDOM.random(50), "b": RANDOM.random(50)})
    with pytest.raises(BenchtrialError, match=r"the 50 splits may be .* folds=50"):
        analyze(frame, measure="auc")
    assert analyze(frame, measure="auc", folds=5).tables["scores"]["repeat"].max() == 10
    assert row(analyze(frame.assign(repeat=1), measure="auc"), "per_dataset").p_value > 0
    several = analyze(
        pd.concat([frame.assign(dataset=name) for name in "xyz"], ignore_index=True), measure="auc"
    )
    assert several.tables["per_dataset"]["p_value"].isna().all()
    assert row(several, "comparisons").datasets == 3


def test_a_row_called_all_is_a_summary_only_if_its_values_are():
    def datasets(frame, **options):
        return row(analyze(frame.drop(columns="RF"), measure="auc", **options), "comparisons").datasets

    means = PAPER.mean(numeric_only=True).round(1)
    assert datasets(pd.concat([PAPER, pd.DataFrame([{"Dataset": "All", **means}])])) == 10
    assert datasets(PAPER.replace({"j": "ALL"})) == datasets(PAPER.replace({"j": "All"}), keep="All") == 10
    with pytest.raises(BenchtrialError, match='ignore="All", or give keep="All"'):
        datasets(PAPER.replace({"j": "All"}))


def test_a_transposed_table_is_named():
    with pytest.raises(BenchtrialError, match="Transpose"):
        analyze(PAPER.set_index("Dataset").T, measure="accuracy", claim="Ours")


def test_an_interval_stays_within_the_possible():
    frame = PAPER.drop(columns="RF").assign(Ours=PAPER["Ours"].mask(PAPER.index < 3))
    assert (
        row(
            analyze(frame, measure="accuracy", on_failure="worst-possible", test="t-and-bootstrap"),
            "comparisons",
        ).low
        == -100
    )


def test_a_margin_in_the_wrong_units_is_refused():
    with pytest.raises(BenchtrialError, match=r"For 5 points, give 0\.05"):
        analyze(score_table(a=SVM / 100, b=SVM / 100), margin=5)
    assert "±5 percentage points" in analyze(score_table(a=SVM, b=SVM + 0.1), margin=5).answer


def test_a_tie_in_every_fold_is_not_equivalence():
    frame = pd.DataFrame({"fold": range(10), "a": SVM, "b": SVM})
    assert analyze(frame, measure="accuracy", margin=1).verdict == "inconclusive"


def test_several_comparisons_need_more_datasets():
    def doubted(datasets, **options):
        scores = {
            name: np.random.default_rng(i).uniform(0.6, 0.8, datasets) for i, name in enumerate("abcdef")
        }
        result = analyze(score_table(**scores), test="t-and-bootstrap", **options)
        return "too_few_for_several" in set(result.tables["notices"]["code"])

    assert [doubted(30, baseline="a"), doubted(30, claim="a"), doubted(260, baseline="a")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(("lead", "doubted"), [(1.3, True), (5, False)])
def test_a_narrow_win_on_one_table_gets_the_measured_error_rate(lead, doubted):
    frame = pd.DataFrame({"fold": range(10), "a": SVM, "b": SVM + lead + np.resize([1, -1], 10)})
    result = analyze(frame, measure="accuracy", dataset_test="corrected-t")
    assert (result.verdict, "% false positives" in "".join(result.cautions)) == ("better", doubted)
