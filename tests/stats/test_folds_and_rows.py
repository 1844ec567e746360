"""The test within one dataset, on predictions that are made here."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchtrial.errors import BenchtrialError
from benchtrial.measures import MEASURES, Measure
from benchtrial.protocol.analysis import Analysis
from benchtrial.resampling import base
from benchtrial.resampling.ways.folds import Folds
from benchtrial.resampling.ways.holdout import Holdout
from benchtrial.stats.on_rows.folds_and_rows import Repeat, folds_and_rows_test, inflation, spread_over_rows
from benchtrial.tasks import Prediction, Quantity, classes_task
from benchtrial.tasks.sample import Features, Sample

NEW, OLD = Analysis(dataset_test="folds-and-rows"), Analysis(dataset_test="corrected-t")


def scored(way, measure, target, *learners, groups=None):
    """A learner is a function from the training rows' mask to every row's risk, or value."""
    measure = MEASURES.get(measure, measure)
    task = Quantity() if measure.needs == "value" else classes_task("ab")
    splits = list(way.split(Sample(Features(target[:, None], ("x",), (None,)), target, task, groups), "d", 1))
    ratio = sum(test.sum() for *_, test in splits) / sum(train.sum() for _, train, _ in splits)
    for learner in learners:
        fits = []
        for split, train, test in splits:
            said = learner(train)[test]
            prediction = Prediction("value", said)
            if measure.needs != "value":
                prediction = Prediction("probability", (said > 0.5).astype(int), np.c_[1 - said, said])
            own_groups = None if groups is None else groups[test]
            fits.append(base.Tested(split, np.flatnonzero(test), target[test], prediction, own_groups))
        scores = np.array([measure.score(fit.truth, fit.prediction) for fit in fits])
        yield base.Scored(measure, scores, ratio, fits.copy)


def fixed(values):
    return lambda train: values


def test_fixed_models_get_a_t_test_over_rows_or_over_groups():
    gaps, rows = np.random.default_rng(0).normal(0.2, 1, 60), np.arange(60)
    orders = [np.random.default_rng(seed).permutation(60) for seed in range(3)]
    repeats = [Repeat(order, np.full(3, 20), gaps[order]) for order in orders]
    for groups, units in [(None, gaps), (rows // 3, gaps.reshape(20, 3).mean(axis=1))]:
        found = folds_and_rows_test(
            np.full(9, gaps.mean()), 0.5, spread_over_rows(repeats, rows * 0, groups, 0.5), 0.05
        )
        expected = stats.t(len(units) - 2, units.mean(), stats.sem(units))
        assert (found.low, found.high) == pytest.approx(expected.interval(0.95))
        assert found.p_value == pytest.approx(2 * expected.cdf(0))
        assert found.tails(0.5)[0] == pytest.approx(expected.sf(0.5))


def test_the_rows_show_the_variance_that_stratified_folds_hide():
    """Always "no event" scores the same in every fold, but the table's share of events is itself a sample."""
    target = (np.arange(200) < 40).astype(int)
    (never,) = scored(Folds(5, 3), "accuracy", target, fixed(np.zeros(200)))
    assert Folds(5, 3).interval(never, OLD) == pytest.approx((0.8, 0.8))
    wilson = stats.binomtest(160, 200).proportion_ci(method="wilson")
    assert Folds(5, 3).interval(never, NEW) == pytest.approx(tuple(wilson), abs=0.01)


@pytest.mark.parametrize("way", [Folds(5, 40), Holdout(0.3, 300)])
def test_feedback_finds_a_known_training_effect(way):
    """Each row adds its value when tested, and a share of it to every prediction when trained on."""
    target = np.random.default_rng(1).normal(size=200)

    def inflated(share):
        (own,) = scored(way, "mae", target + 20, lambda train: np.full(200, -share * target[train].mean()))
        return inflation(list(own.repeats.values()), 200, own.test_to_train)

    assert inflated(0) == pytest.approx(1)
    assert inflated(-0.3) == 1
    assert inflated(0.1) == pytest.approx(1.4, abs=0.1)
    assert inflated(1) == 2.5


def test_nearest_neighbours_fool_the_folds_but_not_the_rows():
    random, way, false = np.random.default_rng(0), Folds(5, 6), []

    def neighbours(values, target):
        near = np.abs(values[:, None] - values).argsort(axis=1)[:, :9]
        return lambda train: (target * train)[near].sum(axis=1) / np.maximum(train[near].sum(axis=1), 1)

    for _ in range(200):
        target = (random.random(100) < 0.25).astype(int)
        pair = [neighbours(random.normal(size=100) + 0.4 * target, target) for _ in range(2)]
        both = list(scored(way, "auc", target, *pair))
        old, new = (way.test(*both, analysis) for analysis in (OLD, NEW))
        assert new.low <= old.low <= old.high <= new.high
        assert (new.p_value < 0.05) == (new.low > 0 or new.high < 0)
        false.append([old.p_value < 0.05, new.p_value < 0.05])
    old_rate, new_rate = np.mean(false, axis=0)
    assert old_rate > 0.08
    assert new_rate <= 0.065


@pytest.mark.parametrize("analysis", [OLD, NEW])
def test_repeats_of_one_partition_are_no_new_evidence(analysis):
    random, groups = np.random.default_rng(0), np.arange(80) % 4
    target, values = random.normal(size=(2, 80))
    once, often = (
        way.test(*scored(way, "mae", target, fixed(values), fixed(0 * values), groups=groups), analysis)
        for way in (Folds(4, 1), Folds(4, 10))
    )
    assert often.test == analysis.dataset_test
    assert (often.low, often.high, often.p_value) == pytest.approx((once.low, once.high, once.p_value))


def test_without_rows_the_test_is_the_widened_one_and_says_so():
    target, values = np.random.default_rng(0).normal(size=(2, 40))
    both = list(scored(Folds(4, 2), "mae", target, fixed(values), fixed(0 * values)))
    own_measure = replace(MEASURES["mae"], formula=None, version="stored without its jackknife")
    gaps = both[0].scores - both[1].scores
    expected = stats.t(7, gaps.mean(), np.sqrt(2.5 / 3) * gaps.std(ddof=1)).interval(0.95)
    for change in ({"tested": list}, {"measure": own_measure}, {"measure": MEASURES["seconds"]}):
        found = Folds(4, 2).test(*(replace(own, **change) for own in both), NEW)
        assert (found.test, (found.low, found.high)) == ("widened-t", pytest.approx(expected))
        assert Folds(4, 2).test(*(replace(own, **change) for own in both), OLD).test == "corrected-t"


def test_rounded_scores_that_differ_alike_in_every_fold_get_no_verdict():
    scores = np.array([0.91, 0.85, 0.88])
    both = [base.Scored(MEASURES["auc"], own, 0.5) for own in (scores, scores - 0.01)]
    assert "the same in every split" in Folds(3, 1).test(*both, NEW)


def own(formula, needs="value"):
    return Measure("own", "own", False, None, True, needs, formula, "1")


@pytest.mark.parametrize("groups", [None, np.arange(120) // 3])
def test_the_jackknife_of_an_own_mean_is_the_standard_error_and_of_a_total_keeps_its_scale(groups):
    rows = 40 if groups is None else 120  # so that each row, or group, is a block
    target, values = np.random.default_rng(0).normal(size=(2, rows))
    gaps = (np.abs(target - values) - np.abs(target)).reshape(40, -1).mean(axis=1)
    for total, scale in [(np.mean, 1), (np.sum, rows / 4)]:
        measure = own(lambda truth, said, total=total: total(np.abs(truth - said)))
        both = scored(Folds(4, 3), measure, target, fixed(values), fixed(0 * values), groups=groups)
        assert Folds(4, 3).spread(*both).error == pytest.approx(scale * stats.sem(gaps), rel=0.08)


@pytest.mark.parametrize(("share", "expected"), [(0, 1), (0.1, 1.4), (1, 2.5)])
def test_an_own_measure_finds_a_known_training_effect(share, expected):
    target, way = np.random.default_rng(1).normal(size=200), Folds(5, 10)
    measure = own(MEASURES["mae"].formula)
    trained, given = scored(
        way,
        measure,
        target + 20,
        lambda train: np.full(200, -share * target[train].mean()),
        fixed(0 * target),
    )
    assert (way.spread(trained, None).error / way.spread(given, None).error) ** 2 == pytest.approx(
        expected, abs=0.1
    )


def test_an_own_measure_is_called_no_more_often_on_a_large_table():
    def calls(rows):
        made, target = [], np.random.default_rng(0).normal(size=rows)
        measure = own(lambda truth, said: made.append(len(truth)) or np.abs(truth - said).mean())
        (one,) = scored(Folds(5, 10), measure, target, fixed(0 * target))
        assert Folds(5, 10).spread(one, None).error == pytest.approx(stats.sem(np.abs(target)), rel=0.3)
        return len(made)

    assert calls(20_000) == calls(4000) < 1200


def test_an_own_measure_on_holdouts_takes_the_most_feedback():
    target, way = np.random.default_rng(0).normal(size=40), Holdout(0.5, 100)
    (one,) = scored(way, own(MEASURES["mae"].formula), target, fixed(0 * target))
    assert way.spread(one, None).error == pytest.approx(2.5**0.5 * stats.sem(np.abs(target)), rel=0.1)


def test_an_own_measure_may_refuse_rows_that_lack_an_event():
    def auc(truth, scores):
        if not truth.any():
            raise BenchtrialError("no event")
        return MEASURES["auc"].formula(truth, scores)

    target, risks = (np.arange(60) < 5).astype(int), np.random.default_rng(0).random((2, 60))
    both = scored(Folds(5, 2), own(auc, "score"), target, *map(fixed, risks))
    assert Folds(5, 2).test(*both, NEW).test == "folds-and-rows"


def test_a_perfect_score_has_wilsons_interval_over_its_rows_or_events():
    target = (np.arange(100) < 10).astype(int)
    for measure, count in [("accuracy", 100), ("auc", 10), ("f1", 10)]:
        (perfect,) = scored(Folds(5, 2), measure, target, fixed(target * 1.0))
        wilson = stats.binomtest(count, count).proportion_ci(method="wilson")
        assert Folds(5, 2).interval(perfect, NEW) == pytest.approx(tuple(wilson))


def test_a_high_auc_with_few_events_is_covered():
    random, target, way, covered = np.random.default_rng(0), (np.arange(60) < 10).astype(int), Folds(5, 2), []
    for _ in range(200):
        risks = stats.norm.cdf(random.normal(target * 2**0.5 * stats.norm.ppf(0.93)))
        (one,) = scored(way, "auc", target, fixed(risks))
        covered.append(
            [low <= 0.93 <= high for low, high in (way.interval(one, test) for test in (OLD, NEW))]
        )
    old, new = np.mean(covered, axis=0)
    assert old < 0.93 <= new


def test_leaving_one_row_out_makes_no_winner_of_noise():
    """A learner that gives its training rows' share of events is wrong on every row, though its true AUC is 0.5."""
    target, way = np.arange(30) % 2, Folds(30, 1)
    learners = (lambda train: np.full(30, target[train].mean())), fixed(np.random.default_rng(0).random(30))
    both = list(scored(way, "accuracy", target, *learners))
    assert way.test(*both, OLD).p_value < 0.05
    assert "fewer" in way.test(*both, NEW)
    assert way.interval(both[0], NEW) is None


def test_a_pooled_f1_that_is_stuck_at_zero_is_given_its_rivals_variance():
    target, way = (np.arange(40) < 10).astype(int), Folds(5, 2)
    both = scored(way, "f1", target, fixed(np.random.default_rng(0).random(40)), fixed(np.zeros(40)))
    model, never = (replace(one, pooled=True) for one in both)
    assert way.spread(model, never).error == pytest.approx(2**0.5 * way.spread(model, None).error)


def test_fits_that_are_the_same_in_most_splits_are_not_called_alike():
    target, way = np.random.default_rng(0).normal(size=50), Folds(5, 4)
    seldom, never = scored(
        way, "rmse", target, lambda train: target * 1e-3 * (not train[0]), fixed(0 * target)
    )
    assert "alike in 16 of 20 splits" in way.test(seldom, never, NEW)
    assert way.test(never, never, NEW).p_value == 1


def test_four_differing_rows_are_no_verdict():
    way, target = Holdout(0.5, 1), np.arange(60) % 2
    (perfect,) = scored(way, "accuracy", target, fixed(target * 1.0))
    wrong = np.isin(np.arange(60), perfect.fits[0].rows[:4])
    (worse,) = scored(way, "accuracy", target, fixed((target != wrong) * 1.0))
    new, old = (way.test(perfect, worse, analysis) for analysis in (NEW, OLD))
    assert (new.test, new.p_value) == ("mcnemar-exact", pytest.approx(0.125))
    assert (old.test, old.p_value) == ("mcnemar", pytest.approx(2 * stats.norm.sf(2)))
