"""Rows and columns that stand among the scores and are none."""

import numpy as np
import pandas as pd
import pytest
from helpers import row, shared

from benchtrial import BenchtrialError, analyze
from benchtrial.scores import Declared, read_scores

RANDOM = np.random.default_rng(3)
NAMES = ["ash", "oak", "elm", "fir", "yew", "box", "bay", "fig", "gum"]
PLAIN = pd.DataFrame(RANDOM.uniform(40, 90, (9, 3)), NAMES, ["a", "b", "c"]).rename_axis("dataset")


def with_lines(first, second, how="mean", above=False):
    blocks = []
    for label, block in ((first, PLAIN[:4]), (second, PLAIN[4:])):
        line = block.agg(how).to_frame(label).T
        blocks += [line, block] if above else [block, line]
    return pd.concat(blocks).rename_axis("dataset").round(1)


def datasets(frame, **declared):
    return read_scores(frame, declared=Declared.given(**declared)).scores["dataset"].unique().tolist()


@pytest.mark.parametrize("how", ["mean", "sum"])
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("labels", [("Broadleaf", "Other trees"), ("Average", "Average"), ("x avg", "y avg")])
def test_subtotals_are_known_by_their_values(labels, how, above):
    frame = with_lines(*labels, how, above)
    assert datasets(frame) == NAMES
    assert datasets(frame.reset_index().melt("dataset", var_name="learner", value_name="points")) == NAMES
    if len(set(labels)) > 1:
        assert datasets(frame.T.rename_axis("learner"), columns_are="datasets") == NAMES
        assert set(datasets(frame, keep=list(labels))) == {*NAMES, *labels}


@pytest.mark.parametrize("label", ["Average", "Forest"])
@pytest.mark.parametrize("of_subtotals", [False, True])
def test_a_grand_mean_below_subtotals(label, of_subtotals):
    frame = with_lines("Broadleaf", "Other trees")
    frame.loc[label] = (frame.drop(NAMES) if of_subtotals else PLAIN).mean().round(1)
    assert datasets(frame) == NAMES


def test_a_subtotal_may_count_a_failure_as_it_likes():
    frame = with_lines("Broadleaf", "Other trees")
    frame.loc["oak", "b"] = np.nan
    assert datasets(frame) == NAMES


def test_the_mean_of_the_folds_is_no_fold():
    frame = PLAIN.set_axis(range(1, 10))
    frame = pd.concat([frame, frame.mean().to_frame("CV").T]).rename_axis("fold").round(2)
    assert read_scores(frame).scores["fold"].nunique() == 9


def test_a_name_alone_drops_nothing():
    assert len(datasets(PLAIN.rename({"elm": "total knee", "fig": "mean-shift"}).round(1))) == 9
    with pytest.raises(BenchtrialError, match=r"'trees average' is named like a subtotal.* --keep"):
        datasets(PLAIN.rename({"elm": "trees average"}).round(1))


def test_agreement_in_few_digits_is_taken_as_chance():
    coarse = pd.DataFrame({"a": [0.9, 0.7, 0.8, 0.6, 0.9], "b": [0.9, 0.9, 0.9, 0.7, 0.8]}, NAMES[:5])
    assert datasets(coarse) == NAMES[:5]


def test_counts_beside_fractions_are_left_out():
    table = read_scores((PLAIN / 100).assign(vocabulary=RANDOM.integers(50, 9000, 9)))
    assert table.learners == ["a", "b", "c"]
    assert table.changes[0].value == "'vocabulary' (a count or an id)"


@pytest.mark.parametrize(
    ("name", "values"),
    [("lags", [12, 24, 12, 6, 6, 24, 12, 168, 6]), ("Params (M)", np.linspace(11.2, 25.6, 9))],
)
@pytest.mark.parametrize("across", ["learners", "datasets"])
def test_other_descriptions_are_asked_about(name, values, across):
    frame = PLAIN.assign(**{name: values}).rename_axis(None)
    with pytest.raises(BenchtrialError, match="may be no scores"):
        datasets(frame, columns_are=across)
    for remedy, columns in (("ignore", 3), ("keep", 4)):
        scores = read_scores(frame, declared=Declared.given(columns_are=across, **{remedy: name})).scores
        assert scores[across[:-1]].nunique() == columns


def test_a_learner_with_whole_scores_stays():
    assert read_scores(PLAIN.assign(e=PLAIN["a"].round(), never=0)).learners == ["a", "b", "c", "e", "never"]


def test_the_shared_subtotals():
    found = row(analyze(shared("../cases/results/subtotal_rows.md"), higher_is_better="score"), "comparisons")
    assert (found.datasets, found.difference) == (13, pytest.approx(6.923, abs=5e-4))


def test_the_shared_descriptions():
    board = analyze(shared("../cases/results/descriptor_columns.csv"), measure="auc").tables["leaderboard"]
    assert (board["learner"][0], len(board)) == ("cnn", 4)
