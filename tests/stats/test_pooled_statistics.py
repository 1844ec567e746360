import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from benchtrial.measures import formulas
from benchtrial.stats.on_rows import risk_curves
from benchtrial.stats.on_rows.calibration import line_of
from benchtrial.stats.on_rows.observed import Events
from benchtrial.stats.on_rows.pooled import jackknife, over_repeats, share_of, wilson_interval


def risks_and_events(rows=200, centre=0.0):
    random = np.random.default_rng(1)
    odds = random.normal(centre, 1.5, size=rows)
    return expit(odds), random.uniform(size=rows) < expit(0.7 * (odds - centre) + centre + 0.3)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_measures_of_labels_are_scikit_learns(classes, weighted):
    random = np.random.default_rng(classes)
    truth = random.integers(classes, size=80)
    labels = np.where(random.uniform(size=80) < 0.5, truth, random.integers(classes, size=80))
    weights = random.uniform(0.2, 3, size=80) if weighted else None
    average, given = "binary" if classes == 2 else "macro", {"sample_weight": weights}
    assert [
        own(truth, labels, weights) for own in (formulas.f1, formulas.mcc, formulas.error)
    ] == pytest.approx(
        [
            metrics.f1_score(truth, labels, average=average, **given),
            metrics.matthews_corrcoef(truth, labels, **given),
            metrics.zero_one_loss(truth, labels, **given),
        ]
    )


def test_one_predicted_class_earns_nothing_and_one_true_class_has_no_score():
    mixed, none = np.array([0, 1, 1]), np.zeros(3, int)
    assert (formulas.f1(mixed, none), formulas.mcc(mixed, none)) == (0, 0)
    assert np.isnan([formulas.f1(none, mixed), formulas.mcc(none, mixed)]).all()


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_a_share_has_wilsons_interval_however_often_it_is_repeated(hits):
    share = share_of(np.arange(20) < hits, None, None)
    expected = pytest.approx((hits / 20, *proportion_confint(hits, 20, method="wilson")))
    assert wilson_interval([share], 0.05) == expected
    assert wilson_interval([share] * 10, 0.05) == expected


@pytest.mark.parametrize("hits", [25, 40])
def test_copies_of_a_row_within_its_group_add_nothing(hits):
    once = np.arange(40) < hits
    copied = wilson_interval([share_of(once.repeat(5), None, np.arange(40).repeat(5))], 0.05)
    low, high = proportion_confint(hits, 40, method="wilson")
    assert copied == pytest.approx((hits / 40, low, high), abs=0.01)
    assert copied.low <= low + 1e-12


def test_uneven_weights_widen_a_share_and_their_scale_does_not_matter():
    hits, weights = np.arange(60) % 3 > 0, np.where(np.arange(60) < 6, 20.0, 1)
    plain, uneven, scaled = (
        wilson_interval([share_of(hits, own, None)], 0.05) for own in (None, weights, 9 * weights)
    )
    assert uneven == pytest.approx(scaled)
    assert uneven.high - uneven.low > 1.8 * (plain.high - plain.low)


def test_the_jackknife_of_a_mean_is_its_standard_error():
    values = np.random.default_rng(0).uniform(size=30)
    alone = jackknife(lambda rows: values[rows].mean(), 30, None)
    copied = jackknife(lambda rows: values.repeat(4)[rows].mean(), 120, np.arange(30).repeat(4))
    assert alone.variance == pytest.approx(values.var(ddof=1) / 30)
    assert copied == pytest.approx(alone)


@pytest.mark.parametrize(("rows", "centre"), [(200, 0), (20_000, -7)], ids=["common", "rare"])
def test_the_calibration_line_is_a_logistic_regression(rows, centre):
    risks, events = risks_and_events(rows, centre)
    family = sm.families.Binomial()
    slope = sm.GLM(events, sm.add_constant(logit(risks)), family).fit(tol=1e-12)
    intercept = sm.GLM(events, np.ones(rows), family, offset=logit(risks)).fit(tol=1e-12)
    for own, fit in zip(line_of(Events(events), risks), (slope, intercept), strict=True):
        assert over_repeats([own] * 3, 0.05) == pytest.approx(
            (fit.params[-1], *fit.conf_int()[-1]), abs=1e-4 if centre else 1e-6
        )


def test_the_calibration_slope_allows_for_groups():
    risks, events = (column.repeat(3) for column in risks_and_events(60))
    groups = np.arange(60).repeat(3)
    model = sm.GLM(events, sm.add_constant(logit(risks)), sm.families.Binomial())
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups, "use_correction": False}, tol=1e-12)
    slope, _ = line_of(Events(events, None, groups), risks)
    assert slope == pytest.approx((fit.params[1], fit.bse[1] ** 2 * 60 / 59, 59))
    assert np.isnan(line_of(Events(events, None, groups // 12), risks)[0].variance)


def test_risks_that_separate_the_classes_have_no_slope():
    slope, intercept = line_of(Events(np.array([0, 0, 1, 1], bool)), np.array([0, 0.4, 0.6, 1]))
    assert np.isnan(slope.estimate)
    assert intercept.estimate == pytest.approx(0, abs=1e-9)


def test_a_weight_counts_as_that_many_rows():
    risks, events = risks_and_events()
    times, places = np.arange(200) % 3 + 1, np.linspace(0.01, 0.99, 9)
    risks = risks.round(1).clip(0.1, 0.9)
    copies = events.repeat(times), risks.repeat(times)
    for curve, at in [
        (risk_curves.roc_curve, places),
        (risk_curves.net_benefit, places),
    ]:
        assert np.array(curve(events, risks, at, times)) == pytest.approx(np.array(curve(*copies, at)))
    weighted, copied = (
        line_of(Events(events, times), risks),
        line_of(Events(copies[0]), copies[1]),
    )
    assert [own.estimate for own in weighted] == pytest.approx([own.estimate for own in copied])


@pytest.mark.parametrize("others", [np.full(6, 0.1), np.linspace(0.05, 0.15, 12), np.linspace(0.9, 0.95, 12)])
def test_a_common_risk_is_not_averaged_with_others(others):
    risks = np.r_[others, np.full(194, 0.8)]
    events = risks != 0.8
    bins = risk_curves.bins_of(risks, 10)
    points = sorted(
        pd.DataFrame({"risk": risks, "event": events}).groupby(bins).mean().to_numpy(float).tolist(),
        key=lambda point: point[1],
    )
    assert np.array(points) == pytest.approx(np.array([(0.8, 0), (others.mean(), 1)]))
