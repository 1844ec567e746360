"""Tuning, added features and explanations, on censored outcomes."""

import pytest
from cox_cohorts import cohort
from helpers import row

import benchtrial

USUAL = {"target": "status", "follow_up": "months", "horizon": 8, "quiet": True, "jobs": 1}
CODINGS = {False: {}, True: {"positive": 1, "censored": 0}}


@pytest.mark.parametrize("competing", [False, True])
def test_a_forest_is_tuned_by_the_primary_measure(competing):
    """A root that may not be split tells no rows apart."""
    forest = {"method": "forest", "params": {"n_estimators": 20}, "tune": {"min_samples_split": [1000, 20]}}
    result = benchtrial.compare(
        cohort(450, competing=competing),
        learners={"rf": forest},
        folds=3,
        repeats=1,
        **USUAL | CODINGS[competing],
    )
    assert set(result.tables["tuning"]["value"].astype(int)) == {20}


def test_a_marker_adds_to_a_cox_model():
    result = benchtrial.compare(cohort(400), added=["marker"], repeats=2, **USUAL)
    assert result.verdict == "better"
    assert set(result.tables["scores"]["learner"]) == {"cox without marker", "cox with marker"}


@pytest.mark.parametrize("competing", [False, True])
def test_an_explanation_finds_the_marker_and_shows_risks(competing):
    learners = {"cox": "cox", "rf": {"method": "forest", "params": {"n_estimators": 30}}}
    result = benchtrial.explain(
        cohort(300, competing=competing), learners=learners, **USUAL | CODINGS[competing]
    )
    for learner in learners:
        importance = [row(result, "importance", learner=learner, feature=name) for name in ("marker", "age")]
        assert importance[0].importance > importance[1].importance + 0.03
        curve = result.tables["partial_dependence"].query("learner == @learner and feature == 'marker'")[
            "prediction"
        ]
        assert 0 < curve.iloc[0] < 0.4 < 0.6 < curve.iloc[-1] < 1
