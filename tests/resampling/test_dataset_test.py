"""The test within a dataset, from a file to the tables."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import protocol, row, run, table
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import benchtrial

TESTS = ["corrected-t", "folds-and-rows"]
STUMPS = {"method": "forest", "params": {"n_estimators": 5, "max_depth": 1}}


@pytest.fixture
def study(tmp_path):
    def run_on(frame, learner, resampling, **analysis):
        frame.to_csv(path := tmp_path / "table.csv", index=False)
        learners = {"stumps": STUMPS, "model": learner}
        return run(protocol("", datasets=[path], learners=learners, resampling=resampling, analysis=analysis))

    return run_on


@pytest.mark.parametrize("test", TESTS)
def test_the_tables_name_the_test_and_keep_to_the_measures_range(study, test):
    measures, frame = ["auc", "brier", "log_loss"], table(50, signal=9)
    result = study(
        frame, "logistic", {"folds": 5, "repeats": 2}, dataset_test=test, measures=measures, margin=0.05
    )
    found, chances = row(result, "per_dataset", measure="auc"), row(result, "bayes")
    assert found.test == test
    assert found.difference == pytest.approx(found.score - found.baseline_score)
    spread = (found.high - found.low) / 2 / stats.t.ppf(0.975, 9)
    below, not_above = stats.t.cdf([-0.05, 0.05], 9, found.difference, spread)
    expected = pytest.approx((below, 1 - not_above), abs=1e-9 if test == "corrected-t" else 0.02)
    assert (chances.worse, chances.better) == expected
    auc = row(result, "performance", learner="model", measure="auc")
    assert auc.low < auc.mean < auc.high == 1
    assert row(result, "performance", learner="model", measure="log_loss").low == 0


def test_given_scores_keep_to_their_own_scale():
    def high(measure, scores):
        frame = pd.DataFrame(
            {"dataset": "d", "learner": [*"aaabbb"], "fold": [1, 2, 3] * 2, measure: scores * 2}
        )
        return row(benchtrial.analyze(frame), "performance", learner="a").high

    assert high("accuracy", [90, 100, 99]) == 100
    assert high("r2", [0.9, 1, 0.99]) == 1


@pytest.mark.parametrize("test", TESTS)
def test_r2_is_pooled_over_folds_of_one_or_two_rows(study, test):
    frame = table(20, features=2).assign(
        y=lambda own: 3 * own["x0"] + np.random.default_rng(1).normal(size=20)
    )
    left_out = cross_val_predict(LinearRegression(), frame[["x0", "x1"]], frame["y"], cv=LeaveOneOut())
    singles, pairs = (
        study(frame, "linear", {"folds": folds, "repeats": 2}, dataset_test=test) for folds in (20, 10)
    )
    expected = r2_score(frame["y"], left_out)
    assert row(singles, "performance", learner="model", measure="r2").mean == pytest.approx(expected)
    assert row(pairs, "performance", learner="model", measure="r2").mean == pytest.approx(expected, abs=0.03)
    assert pairs.tables["scores"].query("learner == 'model'")["r2"].mean() < 0
    for result in (singles, pairs):
        found = row(result, "per_dataset", measure="r2")
        assert (found.test, found.verdict) == (test, "better")
        assert found.low < found.difference == pytest.approx(found.score - found.baseline_score)


def test_an_auc_is_pooled_where_no_fold_has_one(study):
    frame = table(24, signal=1, features=1)
    model = LogisticRegression(C=1e9, tol=1e-10)
    risks = cross_val_predict(model, frame[["x0"]], frame["y"], cv=LeaveOneOut(), method="predict_proba")
    result = study(frame, "logistic", {"folds": 24, "repeats": 1}, dataset_test="folds-and-rows")
    found = row(result, "per_dataset", measure="auc")
    assert found.score == pytest.approx(roc_auc_score(frame["y"], risks[:, 1]))
    assert (found.verdict, "a single class" in found.note) == ("not assessable", True)
    named = study(frame, "logistic", {"folds": 24, "repeats": 1}, dataset_test="corrected-t")
    found = row(named, "per_dataset", measure="auc")
    assert found.low < found.difference < found.high


def test_an_own_measure_has_the_test_over_rows_when_read_again_and_when_merged(tmp_path):
    name = "sklearn.metrics.mean_absolute_error"
    frame = table(80).assign(y=lambda own: own["x0"] + np.random.default_rng(1).normal(size=80))

    def run_in(folder, **learners):
        analysis = {"measures": [name, "mae"], "lower_is_better": [name]}
        keys = protocol("", datasets=[{"file": frame, "name": "d"}], learners=learners, analysis=analysis)
        return run(keys, out=tmp_path / folder)

    whole = run_in("whole", model="linear", stumps=STUMPS)
    own, built_in = (row(whole, "per_dataset", measure=measure) for measure in (name, "mae"))
    assert own.test == "folds-and-rows"
    assert own.high - own.low == pytest.approx(built_in.high - built_in.low, rel=0.25)

    run_in("a", model="linear")
    run_in("b", stumps=STUMPS)
    merged = benchtrial.analyze([tmp_path / "a", tmp_path / "b"], baseline="model", out=tmp_path / "merged")
    shutil.rmtree(tmp_path / "a")
    for other in (merged, benchtrial.load(tmp_path / "merged"), benchtrial.load(tmp_path / "whole")):
        for measure in (name, "mae"):
            for shown in ("per_dataset", "performance"):
                found, expected = (
                    row(one, shown, learner="stumps", measure=measure) for one in (other, whole)
                )
                assert (found.low, found.high) == pytest.approx((expected.low, expected.high))
