"""The expected values are those of R's survival package, and of riskRegression where they come from files."""

import numpy as np
import pandas as pd
import pytest
from cox_cohorts import cohort, sample_of
from helpers import shared

import benchtrial
from benchtrial.learners.builtin.cox_coefficients import cox_coefficients
from benchtrial.learners.methods import BUILT_IN


def fitted(sample, **parameters):
    return BUILT_IN["cox"].fit(sample, parameters, 0)


def terms(sample):
    return pd.DataFrame(map(vars, cox_coefficients(fitted(sample), sample, 0.05)))


def test_it_equals_coxph_on_tied_times():
    sample = sample_of(cohort())
    model, found = fitted(sample), terms(sample)
    assert list(found["estimate"]) == pytest.approx(
        [0.01797933225, 0.67438544865, 0.21902991401, 0.74843170877]
    )
    assert list(found["se"]) == pytest.approx([0.01028786957, 0.11226573394, 0.24821820401, 0.24249700208])
    assert (model.log_likelihood, model.free_coefficients) == pytest.approx((-463.3502151, 4))
    assert model.predict(sample.features).point[:3] == pytest.approx(
        [0.9158743066, 0.9514086979, 0.5522851411]
    )
    assert not model.remarks


def test_groups_get_the_sandwich():
    """R's variance is multiplied by 30 / 29, as that of logistic regression is."""
    found = terms(sample_of(cohort(), groups=np.arange(150) // 5))
    assert list(found["se"]) == pytest.approx(
        [0.008664633579, 0.123598361291, 0.212580112407, 0.252970219613]
    )


def test_each_competing_cause_has_its_model_and_the_risks_are_their_product_limit():
    sample = sample_of(cohort(competing=True))
    model, ages = fitted(sample), terms(sample).query("feature == 'age'")
    assert dict(zip(ages["outcome"], ages["estimate"], strict=True)) == pytest.approx(
        {"1": 0.01391007722, "2": 0.05041356095}
    )
    assert model.log_likelihood == pytest.approx(-372.1965060 - 153.1629741)
    assert model.predict(sample.features).point[:3] == pytest.approx(
        [0.6625463598, 0.9071910821, 0.3866183415]
    )


@pytest.mark.parametrize("competing", [False, True])
def test_risks_rise_from_0_to_at_most_1_for_any_row(competing):
    sample = sample_of(cohort(competing=competing))
    extreme = sample.features.with_values(sample.features.values * [1, 1e4, 1])
    risks = fitted(sample).predict(extreme).as_output("risk_curve")
    assert (np.diff(risks, prepend=0, append=1) >= 0).all()


def test_a_level_without_events_has_no_estimate_and_leaves_the_others_theirs():
    rows = cohort()
    rows.loc[rows["stage"] == "b", "status"] = 0
    found = terms(sample := sample_of(rows))
    assert fitted(sample).remarks == ["separated"]
    assert list(found["separated"]) == [False, False, True, False]
    assert list(found["estimate"].dropna()) == pytest.approx([0.006115795483, 0.657867449806, 0.730148552674])
    assert list(found["se"].dropna()) == pytest.approx([0.0118398490, 0.1375144889, 0.2454940835])


def test_units_copies_and_constants_change_no_risk():
    rows = cohort()
    plain, odd = (
        sample_of(rows),
        sample_of(rows.assign(age=rows["age"] * 1e-6 + 2000, twice=rows["marker"] * 2, one=1)),
    )
    assert fitted(odd).predict(odd.features).point == pytest.approx(
        fitted(plain).predict(plain.features).point
    )
    assert fitted(odd).free_coefficients == 4


@pytest.mark.parametrize("code", [9999, 999_999])
def test_a_huge_value_in_the_first_row_to_fail_leaves_the_fit_of_the_others(code):
    rows = cohort()
    first = pd.DataFrame({"age": [60], "marker": code, "stage": "a", "months": 0.5, "status": 1})
    model = fitted(sample_of(pd.concat([rows, first])))
    assert model.slopes == pytest.approx(fitted(sample_of(rows)).slopes, rel=1e-4)
    assert not model.remarks


def test_rows_that_cannot_settle_a_fit_still_give_risks():
    rows = cohort()
    none, ordered = sample_of(rows.assign(status=0)), sample_of(rows.assign(marker=-rows["months"], status=1))
    assert fitted(none).remarks == ["no event in the training rows"]
    assert not fitted(none).predict(none.features).point.any()
    assert fitted(ordered).remarks == ["separated"]
    assert list(fitted(ordered).predict(ordered.features).point > 0.5) == list(rows["months"] <= 8)
    assert fitted(sample_of(rows), max_iter=1).remarks == ["not converged"]


def validated(out, development, validation, **options):
    first, second = (shared(f"cohorts/{name}.csv") for name in (development, validation))
    result = benchtrial.compare(
        first, test_data=second, learners="cox", jobs=1, quiet=True, out=out, **options
    )
    return result.tables["coefficients"], pd.read_csv(out / "predictions.csv")["risk"]


def test_rotterdam_and_gbsg(tmp_path):
    table, risks = validated(tmp_path, "rotterdam", "gbsg", target="event", follow_up="days", horizon=1826)
    found = table.set_index("feature").loc[["age", "meno", "nodes", "pgr", "er", "hormon"]]
    estimates = [0.00694242, 0.0167443, 0.0875266, -0.000233040, -0.00000581919, -0.0871809]
    errors = [0.00323817, 0.0833178, 0.00399786, 0.0000982845, 0.0000932432, 0.0774537]
    assert list(found["estimate"]) == pytest.approx(estimates, rel=1e-5)
    assert list(found["se"]) == pytest.approx(errors, rel=1e-5)
    assert list(found["hazard_ratio"]) == pytest.approx(np.exp(estimates))
    assert [*risks[:3], risks.mean()] == pytest.approx([0.407824, 0.849168, 0.456917, 0.487581], abs=1e-6)


def test_the_published_cohorts_with_competing_events(tmp_path):
    coding = {"target": "status", "follow_up": "time", "positive": "rec", "censored": "censor", "horizon": 5}
    table, risks = validated(
        tmp_path, "competing-development", "competing-validation", ignore=["id", "status_num"], **coding
    )
    found = table.query("outcome == 'rec'").set_index("feature")["estimate"]
    expected = [0.0152679, 0.250925, 0.508990, 0.643235]
    assert list(found[["age", "size", "ncat", "hr_status"]].abs()) == pytest.approx(expected, rel=1e-5)
    assert risks.mean() == pytest.approx(0.128051, abs=1e-6)
