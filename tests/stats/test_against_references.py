import baycomp
import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from helpers import row, score_table
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_paired

import benchtrial
from benchtrial.analysis.units import by_unit
from benchtrial.measures import MEASURES
from benchtrial.stats import paired
from benchtrial.stats.bootstrap import bca_from_replicates
from benchtrial.stats.on_rows import risk_curves
from benchtrial.stats.on_rows.calibration import line_of
from benchtrial.stats.on_rows.observed import Events
from benchtrial.stats.over_datasets.sequential import boundary, nominal_levels
from benchtrial.tasks import Prediction

RANDOM = np.random.default_rng(4)
BASE = RANDOM.uniform(0.6, 0.9, 30)
SCORES = {
    name: BASE + shift + RANDOM.normal(0, 0.02, 30)
    for name, shift in zip("abcd", [0, 0.004, 0.012, 0.03], strict=True)
}
WORKED_EXAMPLE = np.array([0.02, -0.01, 0.03, 0, 0.04, 0.01, 0.02, -0.02, 0.05, 0.01])


def analyzed(**options):
    return benchtrial.analyze(score_table(**SCORES), baseline="a", **options)


def test_paired_t_holm_and_equivalence():
    found = analyzed(test="t", margin=0.02).tables["comparisons"]
    tests = [stats.ttest_rel(SCORES[name], SCORES["a"]) for name in "bcd"]
    assert found[["low", "high"]].to_numpy() == pytest.approx(
        np.array([test.confidence_interval() for test in tests])
    )
    assert list(found["p_adjusted"]) == pytest.approx(
        multipletests([test.pvalue for test in tests], method="holm")[1]
    )
    equivalence = [ttost_paired(SCORES[name], SCORES["a"], -0.02, 0.02)[0] for name in "bcd"]
    assert list(found["p_equivalence"]) == pytest.approx(multipletests(equivalence, method="holm")[1])


def test_rank_tests():
    gaps = SCORES["c"] - SCORES["a"]
    assert row(analyzed(test="wilcoxon"), "comparisons", learner="c").p_value == pytest.approx(
        stats.wilcoxon(gaps).pvalue
    )
    by_sign = row(analyzed(test="sign"), "comparisons", learner="c")
    assert by_sign.p_value == pytest.approx(stats.binomtest(int((gaps > 0).sum()), 30).pvalue)
    assert (by_sign.low, by_sign.high) == pytest.approx(
        tuple(stats.quantile_test(gaps).confidence_interval())
    )
    assert by_sign.difference == pytest.approx(np.median(gaps))


def test_friedman_ranks_and_pairwise_tests():
    result, friedman = analyzed(), stats.friedmanchisquare(*SCORES.values())
    assert row(result, "omnibus")[2:4] == pytest.approx((friedman.statistic, friedman.pvalue))
    assert list(result.tables["ranks"]["mean_rank"]) == pytest.approx(
        list(pd.DataFrame(SCORES).rank(axis=1, ascending=False).mean())
    )
    theirs = scikit_posthocs.posthoc_wilcoxon(score_table(**SCORES), "accuracy", "learner", p_adjust="holm")
    for pair in result.tables["pairwise"].itertuples():
        assert pair.p_adjusted == pytest.approx(theirs.at[pair.learner, pair.other])


def test_bca_interval():
    gaps = SCORES["d"] - SCORES["a"] + np.arange(30) ** 4 / 4e6
    found = row(benchtrial.analyze(score_table(a=BASE - 0.2, b=BASE - 0.2 + gaps)), "comparisons")
    assert (found.bca_low, found.bca_high) == pytest.approx(
        tuple(stats.bootstrap([gaps], np.mean, rng=1).confidence_interval), abs=0.002
    )
    of_r = bca_from_replicates(np.array([1.0, 2, 3, 4, 10]), 12 * (np.arange(1, 1000) / 1000) ** 2, 0.05)
    assert of_r == pytest.approx((0.0996595, 11.9211), rel=1e-4)


def test_the_default_test_spans_the_t_test_and_a_plain_studentised_bootstrap():
    gaps = np.random.default_rng(2).exponential(0.05, 20) - 0.02
    draws = np.random.default_rng(3).choice(gaps, (50_000, 20))
    t_low, t_high = np.quantile((draws.mean(axis=1) - gaps.mean()) / stats.sem(draws, axis=1), [0.025, 0.975])
    plain, found = (
        stats.ttest_1samp(gaps, 0).confidence_interval(),
        paired.t_and_bootstrap_test(gaps, 0.05, 1),
    )
    assert found.low == pytest.approx(min(plain.low, gaps.mean() - t_high * stats.sem(gaps)), abs=0.001)
    assert found.high == pytest.approx(max(plain.high, gaps.mean() - t_low * stats.sem(gaps)), abs=0.003)
    assert found.high > plain.high


@pytest.mark.parametrize("test", ["t", "t-and-bootstrap", "wilcoxon", "sign"])
def test_an_interval_never_contradicts_its_p_value(test):
    random = np.random.default_rng(0)
    for _ in range(25):
        gaps = (random.exponential(0.03, 14) - 0.015).round(2)
        found = row(
            benchtrial.analyze(score_table(a=BASE[:14], b=BASE[:14] + gaps), test=test), "comparisons"
        )
        assert (found.p_value <= 0.05) == (found.low > 0 or found.high < 0)


@pytest.mark.parametrize(("ratio", "p_value"), [(1 / 9, 0.167262), (1 / 4, 0.273289), (0, 0.0569123)])
def test_corrected_t_matches_the_worked_example(ratio, p_value):
    assert paired.corrected_t_test(WORKED_EXAMPLE, ratio, 0.05).p_value == pytest.approx(p_value, rel=1e-5)


def test_bayesian_probabilities_match_baycomp():
    ours = row(analyzed(margin=0.01), "bayes", learner="c")
    assert (ours.better, ours.equivalent, ours.worse) == pytest.approx(
        baycomp.two_on_multiple(SCORES["c"], SCORES["a"], 0.01, random_state=0), abs=0.015
    )
    folds = score_table(a=BASE[:10], b=BASE[:10] + WORKED_EXAMPLE).assign(
        dataset="one", fold=[*range(10)] * 2
    )
    result = benchtrial.analyze(folds, margin=0.01, dataset_test="corrected-t")
    ours = row(result, "bayes")
    assert (ours.better, ours.equivalent, ours.worse) == pytest.approx(
        baycomp.two_on_single(BASE[:10] + WORKED_EXAMPLE, BASE[:10], 0.01)
    )
    assert row(result, "per_dataset").p_value == pytest.approx(0.167262, rel=1e-5)


def test_mcnemar():
    assert paired.mcnemar_test(21, 9, 200, 0.05).p_value == pytest.approx(
        mcnemar([[100, 21], [9, 70]], exact=False, correction=False).pvalue
    )


def test_obrien_fleming_boundaries_match_the_published_ones():
    assert [boundary(level) for level in nominal_levels((20, 40, 60, 80, 100), 0.05)] == pytest.approx(
        [4.877, 3.357, 2.680, 2.290, 2.031], abs=0.002
    )


def test_families_give_the_cluster_robust_error():
    import statsmodels.api as sm

    gaps, families = SCORES["d"] - SCORES["a"], np.arange(30) // 3
    theirs = sm.OLS(gaps, np.ones(30)).fit(cov_type="cluster", cov_kwds={"groups": families}, use_t=True)
    ours = paired.t_test(by_unit(gaps, families), 0.05)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.conf_int()[0]))


@pytest.mark.parametrize(
    ("difference", "sd", "normal", "exact"),
    [(0.05, 0.1, 32, 34), (0.05, 0.05, 8, 10), (0.02, 0.1, 197, 199), (0.02, 0.05, 50, 52)],
)
def test_sample_sizes(difference, sd, normal, exact):
    found = row(benchtrial.power(difference, sd), "power")
    assert (found.datasets_normal, found.datasets) == (normal, exact)
    detectable = [
        row(benchtrial.power(sd=sd, datasets=count), "power").difference for count in (exact, exact - 1)
    ]
    assert detectable[0] <= difference < detectable[1]


def test_a_pilot_gives_the_sd():
    pilot = benchtrial.analyze(score_table(a=SCORES["a"], d=SCORES["d"]))
    assert row(benchtrial.power(0.01, pilot=pilot), "power").sd == pytest.approx(
        np.std(SCORES["d"] - SCORES["a"], ddof=1)
    )


@pytest.mark.parametrize(
    "asked",
    [
        {"difference": 0, "sd": 0.1},
        {"difference": 0.1, "sd": -1},
        {"sd": 0.1},
        {"difference": 0.1},
        {"difference": 0.1, "sd": 0.1, "power": 80},
    ],
)
def test_impossible_power_questions_are_refused(asked):
    with pytest.raises(benchtrial.BenchtrialError, match=r"[a-z]="):
        benchtrial.power(**asked)


@pytest.mark.parametrize("classes", [2, 4])
def test_measures_match_scikit_learn(classes):
    random = np.random.default_rng(classes)
    truth, shares = (
        random.integers(0, classes, 200),
        random.multinomial(20, np.ones(classes) / classes, 200) / 21 + 1 / 21 / classes,
    )
    labels, scores = shares.argmax(axis=1), shares[:, 1] if classes == 2 else shares
    expected = {
        "accuracy": metrics.accuracy_score(truth, labels),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, labels),
        "auc": metrics.roc_auc_score(truth, scores, multi_class="ovr"),
        "average_precision": metrics.average_precision_score(truth, scores),
        "brier": sum(metrics.brier_score_loss(truth == k, shares[:, k]) for k in range(classes)) / 2,
        "log_loss": metrics.log_loss(truth, shares),
    }
    assert {
        name: MEASURES[name].score(truth, Prediction("probability", labels, shares)) for name in expected
    } == pytest.approx(expected)
    values = truth + shares[:, 0]
    expected = {
        "r2": metrics.r2_score(truth, values),
        "rmse": metrics.root_mean_squared_error(truth, values),
        "mae": metrics.mean_absolute_error(truth, values),
    }
    assert {
        name: MEASURES[name].score(truth, Prediction("value", values)) for name in expected
    } == pytest.approx(expected)


def test_risk_curves():
    random = np.random.default_rng(0)
    odds = random.normal(size=40_000)
    events, risks = random.logistic(size=40_000) < odds, 1 / (1 + np.exp(-2 * odds))
    assert [part.estimate for part in line_of(Events(events), risks)] == pytest.approx((0.5, 0), abs=0.04)
    rates = np.linspace(0, 1, 1001)
    assert np.trapezoid(risk_curves.roc_curve(events, risks, rates), rates) == pytest.approx(
        metrics.roc_auc_score(events, risks), abs=0.001
    )
    treated = risks >= 0.2
    assert risk_curves.net_benefit(events, risks, np.array([0.2])) == pytest.approx(
        (treated & events).mean() - (treated & ~events).mean() / 4
    )
