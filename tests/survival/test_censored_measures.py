"""The measures against brute force, and their influence against a derivative."""

import numpy as np
import pytest

from benchtrial.measures import MEASURES
from benchtrial.measures.influence import row_values
from benchtrial.stats.on_rows.censoring import incidence, kaplan_meier, outcome_by
from benchtrial.tasks import Survival

NAMES = ["c_index", "uno_c", "auc", "brier", "integrated_brier"]
HORIZON = 9.0


def tied_rows(causes, rows=70):
    random = np.random.default_rng(causes)
    truth = np.column_stack([random.integers(0, 20, rows), random.integers(0, causes + 1, rows)]).astype(
        float
    )
    task, scores = Survival.of(truth, HORIZON), random.integers(0, 9, rows) / 8
    task = Survival(horizon=HORIZON, times=task.times[::3])  # so that curves are read between their times
    risks = 1 - np.exp(-np.outer(0.1 + scores, task.times) / 10)
    return truth, task.predicted(scores, risks).learnt_from(truth[::2]), random.uniform(0.5, 2, rows)


def staying(truth, weights, until, inclusive=False):
    time, status = truth.T
    chance = 1.0
    for t in np.unique(time[(time < until) | (inclusive & (time == until))]):
        if lost := weights[(time == t) & (status == 0)].sum():
            chance *= 1 - lost / (lost + weights[time > t].sum())
    return chance


def by_definition(name, truth, prediction, weights):
    time, status = truth.T
    if name == "integrated_brier":
        times = np.unique(time)
        times = times[: np.argmax([weights[time < t].sum() > 0.8 * weights.sum() for t in times]) + 1]
        training, scores = prediction.training.truth, []
        ones = np.ones(len(training))
        at_end = np.array([staying(training, ones, t) for t in time])
        for t in times:
            risks = np.array(
                [np.interp(t, prediction.timeline.times, own) for own in prediction.by_class[:, 1:]]
            )
            inverse = np.where(time > t, 1 / staying(training, ones, t, True), (status > 0) / at_end)
            scores.append(np.average(inverse * (risks - (status == 1) * (time <= t)) ** 2, weights=weights))
        return (np.diff(times) @ np.convolve(scores, [0.5, 0.5], "valid")) / np.ptp(times)
    inverse = 1 / np.array([staying(truth, weights, t) for t in time])
    case = (status == 1) & (time <= HORIZON)
    if name in ("auc", "brier"):
        own = weights * np.where(
            time > HORIZON, 1 / staying(truth, weights, HORIZON, True), (status > 0) * inverse
        )
        if name == "brier":
            return own @ (case - prediction.point) ** 2 / weights.sum()
        pairs = np.outer(own * case, own * ~case)
    else:
        outlasts = (time[:, None] < time) | ((time[:, None] == time) & (status != 1))
        if name == "c_index":
            case, inverse = status == 1, np.ones(len(time))
        pairs = np.where(outlasts, inverse[:, None] ** 2, np.outer(inverse, inverse * (status > 1)))
        pairs *= np.outer(weights * case, weights)
    return (pairs * (np.sign(prediction.point[:, None] - prediction.point) + 1) / 2).sum() / pairs.sum()


@pytest.mark.parametrize("causes", [1, 2])
@pytest.mark.parametrize("name", NAMES)
def test_a_measure_is_its_definition_and_its_influence_is_its_derivative(name, causes):
    truth, prediction, weights = tied_rows(causes)
    measure, ones = MEASURES[name], np.ones(len(truth))
    assert measure.score(truth, prediction) == pytest.approx(by_definition(name, truth, prediction, ones))
    score = measure.score(truth, prediction, weights)
    assert score == pytest.approx(by_definition(name, truth, prediction, weights))
    nudged = [measure.score(truth, prediction, weights * (1 + 1e-6 * one)) for one in np.eye(len(truth))]
    influence = (np.array(nudged) - score) * 1e6 * len(truth)
    assert row_values(measure, truth, prediction, weights) - score == pytest.approx(influence, abs=1e-4)


@pytest.mark.parametrize("name", NAMES)
def test_a_row_of_no_weight_is_absent(name):
    truth, prediction, weights = tied_rows(2)
    weights[:20] = 0
    rest = np.arange(20, len(truth))
    expected = MEASURES[name].score(truth[rest], prediction.take(rest), weights[rest])
    assert MEASURES[name].score(truth, prediction, weights) == pytest.approx(expected)
    assert row_values(MEASURES[name], truth, prediction, weights).mean() == pytest.approx(expected)


def test_rows_without_an_event_or_without_follow_up_to_the_horizon_have_no_score():
    truth, prediction, _ = tied_rows(1)
    for name in ("c_index", "uno_c", "auc"):
        assert np.isnan(MEASURES[name].score(truth * [1, 0], prediction))
    for name in ("auc", "brier"):
        assert np.isnan(MEASURES[name].score(np.where(truth[:, :1] > 5, [5, 0], truth), prediction))


def test_follow_up_that_is_cut_at_the_horizon_gives_the_plain_outcome():
    truth = np.array([[2, 1], [3, 1], [5, 1], [5, 0], [5, 0], [5, 0], [6, 0]], float)
    events, weights = outcome_by(truth, 5)
    assert (list(events), list(weights)) == ([True] * 3 + [False] * 4, [1] * 7)


def test_the_weighted_events_are_the_incidence():
    truth, _, weights = tied_rows(2)
    events, inverse = outcome_by(truth, HORIZON, weights)
    risks = [incidence(truth, weights, cause).at(HORIZON) for cause in (1, 2)]
    assert np.average(events * inverse, weights=weights) == pytest.approx(risks[0])
    assert sum(risks) == pytest.approx(1 - kaplan_meier(truth, weights).at(HORIZON))


def test_packing_keeps_each_output():
    truth, curve, _ = tied_rows(1)
    task = Survival(horizon=HORIZON, times=curve.timeline.times)
    for prediction in (curve, task.predicted(curve.point), task.given(curve.point, False, truth)):
        (back,) = task.unpack(prediction.output, task.pack([prediction]))
        assert (back.output, back.timeline) == (prediction.output, prediction.timeline)
        assert np.array_equal(back.point, prediction.point)
        assert back.by_class == pytest.approx(prediction.by_class)
