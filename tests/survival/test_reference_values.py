"""The values of R's `survival` 3.5 and `riskRegression` 2022.11, and those of the third study."""

import numpy as np
import pandas as pd
import pytest
from helpers import row, shared

import benchtrial
from benchtrial.measures import MEASURES
from benchtrial.tasks import Survival

Z = 1.959964


def standard_error(found):
    return (found.high - found.low) / 2 / Z


def test_rotterdam_on_gbsg():
    result = benchtrial.compare(
        shared("cohorts/rotterdam.csv"),
        "event",
        follow_up="days",
        horizon=1826,
        test_data=shared("cohorts/gbsg.csv"),
        added="pgr",
        jobs=1,
    )
    full, small = "cox with pgr", "cox without pgr"
    for learner, measure, value in [
        (full, "c_index", 0.656851),
        (small, "c_index", 0.645959),
        (full, "uno_c", 0.648826),
        (full, "auc", 0.692851),
        (small, "auc", 0.682526),
        (full, "brier", 0.224648),
        (small, "brier", 0.226113),
    ]:
        assert row(result, "performance", learner=learner, measure=measure).mean == pytest.approx(
            value, abs=1e-6
        )
    assert row(result, "yardstick", measure="brier").score == pytest.approx(0.249930, abs=1e-6)
    own = row(result, "performance", learner=full, measure="auc")
    assert standard_error(own) == pytest.approx(0.027626, abs=1e-5)
    for measure, *values, p_value in [
        ("auc", 0.010326, 0.002077, 0.018574, 0.014144),
        ("brier", -0.001465, -0.002462, -0.000467, 0.003993),
    ]:
        found = row(result, "per_dataset", measure=measure)
        assert [found.difference, found.low, found.high] == pytest.approx(values, abs=2e-6)
        assert found.p_value == pytest.approx(p_value, rel=2e-3)
    # R divides the sum of squares by the rows, and not by one fewer.
    found = row(result, "per_dataset", measure="c_index")
    assert standard_error(found) * (685 / 686) ** 0.5 == pytest.approx(0.002238, abs=1e-6)


def test_competing_events():
    result = benchtrial.compare(
        shared("cohorts/competing-development.csv"),
        "status",
        follow_up="time",
        horizon=5,
        positive="rec",
        censored="censor",
        ignore=["id", "status_num"],
        test_data=shared("cohorts/competing-validation.csv"),
        learners="cox",
        jobs=1,
    )
    auc, brier = (row(result, "performance", measure=measure) for measure in ("auc", "brier"))
    assert (auc.mean, standard_error(auc)) == pytest.approx((0.714911, 0.027109), abs=1e-5)
    assert (brier.mean, row(result, "yardstick", measure="brier").score) == pytest.approx(
        (0.087295, 0.092555), abs=1e-6
    )


@pytest.mark.parametrize("name", ["veteran", "lung", "gbsg", "whas", "wa_churn"])
def test_the_integrated_brier_score_of_the_third_study(name):
    """Its weight for an event includes the censoring at that very time, which matters where many times are tied."""
    target = pd.read_csv(shared(f"survival/{name}.csv.gz"))[["time", "status"]].to_numpy(float)
    split = pd.read_csv(shared(f"survival-splits/{name}.csv.gz")).query("repeat == fold == 1")
    training, test = (target[split.row[split.set == side] - 1] for side in ("train", "test"))
    task = Survival(horizon=target[0, 0], times=tuple(np.unique(target[:, 0])))
    guess = task.guess(training).take(np.zeros(len(test), int)).learnt_from(training)
    scores = pd.read_csv(
        shared("published/survival-scores.csv.gz"), usecols=["task_id", "learner_id", "iteration", "isbs"]
    )
    published = scores.query("task_id == @name and learner_id == 'KM' and iteration == 1")["isbs"].iloc[0]
    assert MEASURES["integrated_brier"].score(test, guess) == pytest.approx(
        published, abs=0.0025 if name == "wa_churn" else 0.0005
    )
