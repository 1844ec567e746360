"""Decisions, calibration, subgroups and curves over time, where follow-up may end early."""

import numpy as np
import pandas as pd
import pytest
from helpers import compare, row, shared
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

import benchtrial
from benchtrial.stats.on_rows.calibration import line_of
from benchtrial.stats.on_rows.decision import Decision, benefit_curve, risk_of
from benchtrial.stats.on_rows.observed import Censored, Events


def cohort(rows=300, competing=1e-9):
    random = np.random.default_rng(3)
    x, z = random.normal(size=(2, rows))
    ends = (
        random.exponential(size=(3, rows)) / [[0.1], [0.1], [competing]] * [1 + 0 * x, np.exp(-x), 1 + 0 * x]
    )
    risk = 1 - np.exp(-0.5 * np.exp(x))
    ward = random.choice(["a", "b"], rows)
    return pd.DataFrame(
        {"x": x, "z": z, "ward": ward, "old": risk, "t": ends.min(axis=0), "y": ends.argmin(axis=0)}
    )


def risk_by(frame, time):
    with np.errstate(all="ignore"):  # in its variance
        found = CumIncidenceRight(frame["t"].to_numpy(), frame["y"].to_numpy())
    return np.r_[0, found.cinc[0]][found.times.searchsorted(time, "right")]


@pytest.fixture(scope="module", params=[1e-9, 0.08], ids=["alone", "competing"])
def studied(request):
    frame = cohort(competing=request.param)
    coding = {"positive": 1, "censored": 0, "follow_up": "t", "horizon": 5, "repeats": 1}
    return frame, compare(frame, learners="column:old", threshold=0.4, by="ward", **coding)


def test_decisions_follow_the_incidence_on_each_side(studied):
    frame, result = studied
    flagged, found = frame["old"] >= 0.4, row(result, "decisions")
    true, missed = (risk_by(frame[side], 5) * side.sum() for side in (flagged, ~flagged))
    assert (found.true_positives, found.false_negatives) == pytest.approx((true, missed))
    assert (found.sensitivity, found.ppv) == pytest.approx((true / (true + missed), true / flagged.sum()))
    benefit = (true - (flagged.sum() - true) * 0.4 / 0.6) / 300
    assert found.net_benefit == pytest.approx(benefit)
    assert row(result, "net_benefit", threshold=0.4).net_benefit == pytest.approx(benefit)


def test_observed_over_expected_and_subgroups(studied):
    frame, result = studied
    assert row(result, "calibration_lines").observed_expected == pytest.approx(
        risk_by(frame, 5) / frame["old"].mean()
    )
    found = row(result, "by_subgroup", level="a", measure="auc")
    assert found.events == len(frame.query("ward == 'a' and y == 1 and t <= 5"))
    assert found.low < found.score < found.high
    curve = result.tables["roc"]
    area = np.trapezoid(curve["true_positive_rate"], curve["false_positive_rate"])
    assert area == pytest.approx(row(result, "performance", measure="auc").mean, abs=0.01)


def test_no_step_over_time_shows_a_few_subjects(studied):
    frame, result = studied
    thirds = pd.qcut(frame["old"], 3, ["low", "middle", "high"])
    assert set(result.tables["kaplan_meier"]["group"]) == set(thirds)
    for name, points in result.tables["kaplan_meier"].groupby("group"):
        own, drawn, counted = (
            frame[thirds == name],
            points.dropna(subset="risk"),
            points.dropna(subset="at_risk"),
        )
        assert list(drawn["risk"]) == pytest.approx(risk_by(own, drawn["time"]))
        assert list(counted["at_risk"]) == [(own["t"] >= time).sum() for time in counted["time"]]
        events = [((own["t"] <= time) & (own["y"] == 1)).sum() for time in drawn["time"]]
        assert not {*np.diff(events), *-np.diff(counted["at_risk"]), *counted["at_risk"]} & {1, 2, 3, 4}
        assert len(drawn) > 2
        assert 5 in set(drawn["time"])


def test_a_risk_has_greenwoods_variance():
    frame = cohort()
    share, curve = (
        risk_of(Censored(frame[["t", "y"]].to_numpy(), horizon=5)),
        SurvfuncRight(frame["t"], frame["y"]),
    )
    error = curve.surv_prob_se[curve.surv_times.searchsorted(5) - 1]
    assert np.sqrt(share.estimate * (1 - share.estimate) / share.rows) == pytest.approx(error, rel=0.01)


def test_without_censoring_the_estimates_are_those_of_two_classes():
    frame = cohort().query("y == 1")
    risks, both = (
        frame["old"].to_numpy(),
        (Censored(frame[["t", "y"]].to_numpy(), horizon=5), Events(frame["t"].to_numpy() <= 5)),
    )
    first, second = (
        [*Decision(own, risks, 0.4).counts(), *(one.estimate for one in line_of(own, risks))] for own in both
    )
    assert first == pytest.approx(second)


def test_rows_that_nobody_followed_to_the_horizon_have_no_predictive_value():
    observed = Censored(np.array([[1, 1], [2, 0], [6, 0], [3, 1.0]]), horizon=5)
    risks = np.array([0.9, 0.8, 0.1, 0.2])
    shares = [share.estimate for share in Decision(observed, risks, 0.5).shares()]
    assert shares == pytest.approx([0.5, 0.5, np.nan, 0.5], nan_ok=True)
    assert list(np.isnan(benefit_curve(observed, risks, np.array([0.05, 0.5, 0.85, 0.95])))) == [0, 1, 0, 0]


def test_cox_has_a_likelihood_ratio_and_an_instability():
    frame = cohort()[["x", "z", "t", "y"]]
    result = compare(frame, follow_up="t", horizon=5, added="z", instability=20, threshold=0.4, repeats=1)
    large, small = (
        PHReg(frame["t"], frame[names], frame["y"], ties="efron").fit().llf for names in (["x", "z"], ["x"])
    )
    assert row(result, "likelihood_ratio").chi_squared == pytest.approx(2 * (large - small), abs=1e-6)
    assert result.tables["instability"]["crossing"].between(0.005, 0.1).all()


def test_section_9():
    options = {"follow_up": "days", "horizon": 1826, "added": "pgr", "threshold": 0.4, "jobs": 1}
    result = benchtrial.compare(
        shared("cohorts/rotterdam.csv"), "event", test_data=shared("cohorts/gbsg.csv"), **options
    )
    test = row(result, "likelihood_ratio")
    assert (test.chi_squared, test.p_value) == pytest.approx((6.0583, 0.01384), rel=5e-4)
    line, acted = (row(result, name, learner=test.learner) for name in ("calibration_lines", "decisions"))
    assert line.observed_expected == pytest.approx(1.042608, abs=1e-6)
    assert acted.true_positives + acted.false_positives == pytest.approx(460)
    assert (acted.ppv, acted.net_benefit) == pytest.approx((0.588635, 0.210816), abs=1e-6)


def test_section_9_with_a_competing_event():
    first, second = (shared(f"cohorts/competing-{name}.csv") for name in ("development", "validation"))
    coding = {
        "follow_up": "time",
        "horizon": 5,
        "positive": "rec",
        "censored": "censor",
        "ignore": ["id", "status_num"],
    }
    result = benchtrial.compare(first, "status", test_data=second, learners="cox", jobs=1, **coding)
    assert row(result, "calibration_lines").observed_expected == pytest.approx(0.103207 / 0.128051, rel=2e-5)
