"""The default test over datasets, and its adjustment for several comparisons."""

import numpy as np
import pytest
from scipy import stats

from benchtrial.analysis.units import by_unit
from benchtrial.stats import paired
from benchtrial.stats.over_datasets import family
from benchtrial.stats.over_datasets.guarded import guarded_t_test, widening
from benchtrial.stats.over_datasets.ranks import friedman_test, signed_rank_p, spearman


def family_of(gaps):
    return [guarded_t_test(own, 0.05, 1) for own in gaps]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("level", [0.05, 0.003, 1e-5])
def test_the_interval_holds_what_the_test_does_not_reject(seed, level):
    random = np.random.default_rng(seed)
    gaps = random.lognormal(size=8 + 9 * seed).round(seed % 3)
    found = guarded_t_test(
        by_unit(gaps, random.integers(0, 20, len(gaps))) if seed > 3 else gaps, level, seed
    )
    for end, side in ((found.low, paired.HIGHER), (found.high, paired.LOWER)):
        assert found.p_beyond(end - side * 1e-7, side) <= level < found.p_beyond(end + side * 1e-7, side)


def test_it_is_a_widened_t_test_that_the_bootstrap_can_only_weaken():
    gaps = np.random.default_rng(0).exponential(size=24) - 0.5
    found, reach = guarded_t_test(gaps, 0.05, 1), stats.t.ppf(0.975, 23) * stats.sem(gaps) * widening(24)
    assert widening(24) == pytest.approx(1.11, abs=0.001)
    assert found.low == pytest.approx(gaps.mean() - reach)
    assert found.high > gaps.mean() + reach


def test_missing_datasets_their_order_and_the_sign_change_nothing():
    gaps = np.random.default_rng(0).exponential(size=15) - 0.4
    found, turned = family_of([gaps, np.r_[np.nan, -gaps[::-1], np.nan]])
    assert (found.low, found.high, found.p_value) == pytest.approx(
        (-turned.high, -turned.low, turned.p_value)
    )


def test_the_adjustment_agrees_with_resampling_rows_one_by_one():
    random = np.random.default_rng(3)
    gaps = 1 - random.exponential(size=(4, 20)) * [[1], [1], [2], [3]]
    gaps -= gaps.mean(axis=1, keepdims=True)
    gaps[0] += 3.6 * stats.sem(gaps[0]) * widening(20)
    drawn = (gaps - gaps.mean(axis=1, keepdims=True))[:, random.integers(20, size=(40_000, 20))]
    expected = 2 * np.mean(stats.ttest_1samp(drawn, 0, axis=2).statistic.max(axis=0) >= 3.6)
    assert expected > 3 * 4 * 2 * stats.t.sf(3.6, 19)  # so it is the bootstrap that decides
    assert family.adjusted_difference(family_of(gaps))[0] == pytest.approx(expected, rel=0.2)


def test_the_adjustment_is_never_bolder_than_holms_or_than_the_test_alone():
    for gaps in np.random.default_rng(0).normal(0.5, 1, (10, 6, 16)):
        tests = family_of(gaps)
        adjusted = family.adjusted_difference(tests)
        assert (adjusted >= [test.p_value for test in tests]).all()
        assert (adjusted >= paired.holm(stats.ttest_1samp(gaps, 0, axis=1).pvalue)).all()


def test_one_learners_outlier_leaves_a_clear_win_of_another():
    clear, erratic = np.random.default_rng(0).normal(0, 0.01, (2, 30))
    erratic[0] = -0.9
    assert family.adjusted_difference(family_of([clear + 0.02, erratic]))[0] < 0.001


def test_a_constant_difference_has_no_verdict_among_several_and_holds_up_no_other():
    clear = np.random.default_rng(0).normal(0.02, 0.01, 30)
    adjusted = family.adjusted_difference(family_of([np.full(30, 0.1), clear, np.zeros(30)]))
    assert (adjusted[0], adjusted[1] < 1e-4, adjusted[2]) == (1, True, 1)


def test_skewed_differences_give_few_false_verdicts_where_holms_adjustment_gives_many():
    studies = np.random.default_rng(0).lognormal(0, 0.8, (200, 10, 12)) - np.exp(0.32)
    by_holm = 10 * stats.ttest_1samp(studies, 0, axis=2).pvalue.min(axis=1) <= 0.05
    false = sum(family.adjusted_difference(family_of(gaps)).min() <= 0.05 for gaps in studies[by_holm])
    assert by_holm.mean() > 0.2
    assert false / len(studies) <= 0.065


def test_no_p_value_is_zero():
    constant, ranks = np.full(5, 0.125), np.tile([1.0, 2, 3], (2000, 1))
    for found in (paired.t_test(constant, 0.05), paired.t_and_bootstrap_test(constant, 0.05, 1)):
        assert found.p_value == stats.binomtest(5, 5).pvalue
        assert found.low < 0 < found.high
    assert paired.corrected_t_test(constant, 0.25, 0.05).p_value > 0
    assert paired.t_test(np.random.default_rng(0).normal(1, 0.01, 1000), 0.05).p_equivalence(5) > 0
    assert signed_rank_p(np.arange(1.0, 5000)) > 0
    assert friedman_test(ranks)[1] > 0
    assert spearman(np.arange(4.0), np.arange(4.0))[1] == pytest.approx(1 / 24)
