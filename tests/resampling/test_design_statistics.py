import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from benchtrial.measures import MEASURES
from benchtrial.stats.on_rows.delong import Placements
from benchtrial.stats.on_rows.random_effects import random_effects
from benchtrial.stats.on_rows.row_bootstrap import Jackknife, each_left_out, resampled, spread_test, units_of
from benchtrial.stats.on_rows.serial import origins_of, rolling_splits, serial_t_test
from benchtrial.stats.on_rows.weighted_mean import weighted_mean_test
from benchtrial.tasks import Prediction


def test_delong_with_ties_is_pRocs():
    """pROC 1.18: ci.auc, and roc.test."""
    i = np.arange(100)
    events = i * 7 % 10 < 4
    first = Placements.of(events, i * 37 % 11 + 3 * events)
    second = Placements.of(events, i * 13 % 17 + 2 * events + i * 37 % 11)
    own, gap = first.test(0.05), (first - second).test(0.05)
    assert [own.low, own.difference, own.high] == pytest.approx([0.6312546343, 0.7302083333, 0.8291620324])
    assert [gap.p_value, gap.low, gap.high] == pytest.approx([0.041637735593, 0.003929674303, 0.203570325697])


def test_delong_with_few_events_takes_students_t():
    events = np.arange(100) < 12
    placements = Placements.of(events, np.random.default_rng(0).normal(size=100) + events)
    estimate = placements.test(0.05)
    assert (estimate.high - estimate.difference) / placements.error == pytest.approx(stats.t.ppf(0.975, 11))


EFFECTS = np.array([0.02, 0.11, -0.04, 0.07, 0.15, 0.01, 0.06])
VARIANCES = np.array([4, 9, 6, 25, 12, 3, 16]) / 1e4


@pytest.mark.parametrize(
    ("scale", "pooled", "spread", "another"),
    [
        (
            1,
            [0.04992000809, -0.010135639, 0.1099756552, 0.08818074142],
            [0.05828293607, 0.8246889835, 3.860521054e-05],
            [-0.1126432568, 0.2124832729],
        ),
        (
            20,
            [0.03146192624, -0.02204866825, 0.08497252073, 0.20029195849],
            [0, 0, 0.95935748597],
            [-0.0247531606, 0.08767701308],
        ),
    ],
)
def test_random_effects_are_metafors(scale, pooled, spread, another):
    """metafor 3.8: rma(test = "knha"). Its predict(pi.type = "riley") takes tau as known, and is narrower."""
    found = random_effects(EFFECTS, VARIANCES * scale)
    test = found.test(0.05)
    assert [test.difference, test.low, test.high, test.p_value] == pytest.approx(pooled, rel=1e-5)
    assert [found.tau, found.i_squared, found.p_heterogeneity] == pytest.approx(spread, rel=1e-5)
    low, high = found.range_for_another(0.05)
    assert low < another[0] < another[1] < high


def test_with_precise_estimates_the_range_for_another_is_students():
    """A flat prior on the sd costs one degree of freedom."""
    count = len(EFFECTS)
    scale = np.sqrt(EFFECTS.var() * count / (count - 2) * (1 + 1 / count))
    found = random_effects(EFFECTS, np.full(count, 1e-10)).range_for_another(0.05)
    assert found == pytest.approx(stats.t.interval(0.95, count - 2, EFFECTS.mean(), scale), rel=1e-4)


def test_shared_training_rows_add_nadeau_and_bengios_term_and_the_chance_of_the_mean():
    found = weighted_mean_test(EFFECTS, np.ones(7), 0.05, 1 / 6, 0.001 / 7)
    error = (found.high - found.difference) / stats.t.ppf(0.975, 6)
    assert error**2 == pytest.approx(EFFECTS.var(ddof=1) * (1 / 7 + 1 / 6) + 0.001 / 7)


def test_up_to_five_periods_the_serial_test_is_the_t_test():
    assert serial_t_test(EFFECTS[:5], 0, 0.05).p_value == pytest.approx(
        stats.ttest_1samp(EFFECTS[:5], 0).pvalue
    )


def test_cutting_the_same_stretch_finer_adds_no_evidence():
    coarse, fine = (serial_t_test(EFFECTS[:5].repeat(times), 0, 0.05) for times in (1, 8))
    assert stats.ttest_1samp(EFFECTS[:5].repeat(8), 0).pvalue < 1e-4
    assert fine.p_value == pytest.approx(coarse.p_value, rel=0.35)


def test_periods_share_the_later_half_and_start_earlier_only_if_they_must():
    assert origins_of(np.arange(100.0), 5).tolist() == [50, 60, 70, 80, 90]
    assert origins_of(np.arange(6.0).repeat(10), 5).tolist() == [1, 2, 3, 4, 5]


def test_rolling_splits_keep_equal_times_together_and_honour_the_gap():
    random = np.random.default_rng(0)
    for _ in range(200):
        times = random.geometric(random.uniform(0.02, 0.7), 60).astype(float)
        count, gap = random.integers(1, 9), random.integers(3)
        splits = list(rolling_splits(times, count, gap))
        assert len(splits) == min(count, len(set(times)) - 1)
        for training, tested in splits:
            assert (training == (times + gap < times[tested].min())).all()
            assert not set(times[tested]) & set(times[~tested])
        assert (sum(tested for _, tested in splits) == (times >= times[splits[0][1]].min())).all()


def jackknife(statistic, groups, most):
    units = units_of(groups, most)
    return Jackknife.of(np.array(each_left_out(statistic, units)), units)


def test_the_jackknife_of_a_mean_has_its_usual_error_and_copies_in_a_group_add_nothing():
    values = np.random.default_rng(0).exponential(size=60)
    copied = values.repeat(5)
    by_row = jackknife(lambda rows: values[rows].mean(), np.arange(60), 1000)
    by_group = jackknife(lambda rows: copied[rows].mean(), np.arange(60).repeat(5), 1000)
    assert [by_row.error, by_group.error] == pytest.approx([stats.sem(values)] * 2)
    estimate, (low, high) = by_group.test(0.05), stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate.low == pytest.approx(low, abs=0.03)
    assert high < estimate.high < high + 0.15  # the skew is to the right


def test_many_rows_are_scored_a_bounded_number_of_times():
    values, calls = np.random.default_rng(0).normal(size=20_000), []
    found = jackknife(lambda rows: calls.append(1) or values[rows].mean(), np.arange(20_000), 200)
    assert len(calls) == 201
    assert found.error == pytest.approx(stats.sem(values), rel=0.15)


def test_the_plain_bootstrap_of_a_median_is_scipys():
    values = np.random.default_rng(0).normal(size=200)
    value, *replicates = resampled(lambda rows: np.median(values[rows]), np.arange(200), 1000)
    estimate = spread_test(value, np.array(replicates), 200, 0.05)
    error = stats.bootstrap(
        [values], np.median, n_resamples=3000, method="basic", random_state=0
    ).standard_error
    assert estimate.high - estimate.low == pytest.approx(2 * 1.97 * error, rel=0.1)


def predictions(measure, classes, random):
    if measure.needs == "value":
        truth = random.normal(size=80)
        return truth, Prediction("value", truth + random.normal(size=80))
    shares = random.integers(1, 5, (80, classes)).astype(float)
    shares /= shares.sum(axis=1, keepdims=True)
    return random.integers(classes, size=80), Prediction("probability", shares.argmax(axis=1), shares)


@pytest.mark.parametrize("name", [name for name, measure in MEASURES.items() if measure.formula])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_whole_weight_counts_as_that_many_rows(name, classes):
    measure, random = MEASURES[name], np.random.default_rng(0)
    (truth, prediction), weights = predictions(measure, classes, random), random.integers(4, size=80)
    rows = np.arange(80).repeat(weights)
    expected = measure.score(truth[rows], prediction.take(rows))
    assert measure.score(truth, prediction, weights / 7) == pytest.approx(expected, nan_ok=True)


def test_weighted_rankings_are_scikit_learns():
    random = np.random.default_rng(0)
    (truth, prediction), weights = predictions(MEASURES["auc"], 2, random), random.lognormal(size=80)
    for name, theirs in (
        ("auc", metrics.roc_auc_score),
        ("average_precision", metrics.average_precision_score),
    ):
        expected = theirs(truth, prediction.by_class[:, 1], sample_weight=weights)
        assert MEASURES[name].score(truth, prediction, weights) == pytest.approx(expected)
