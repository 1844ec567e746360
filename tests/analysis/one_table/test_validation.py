"""A model that is fitted to one table and tested on another, against R."""

import shutil
import subprocess

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import ROOT, row

import benchtrial

HEART = ROOT / "examples" / "heart"
BEYOND_AGE_AND_BMI = ["npreg", "glu", "bp", "skin", "ped"]


@pytest.fixture(scope="module")
def pima_files(tmp_path_factory):
    has_mass = ["Rscript", "-e", "library(MASS)"]
    if not shutil.which("Rscript") or subprocess.run(has_mass, capture_output=True).returncode:
        pytest.skip("needs R with MASS")
    folder = tmp_path_factory.mktemp("pima")
    script = "; ".join(f'write.csv(MASS::Pima.{n}, "{n}.csv", row.names = FALSE)' for n in ("tr", "te"))
    subprocess.run(["Rscript", "-e", script], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def pima(pima_files):
    options = {"test_data": pima_files / "te.csv", "added": BEYOND_AGE_AND_BMI, "threshold": 0.3}
    return benchtrial.compare(pima_files / "tr.csv", "type", jobs=1, **options)


def full_model(result):
    return row(result, "per_dataset", measure="auc").learner


def test_the_coefficients_are_those_of_glm(pima):
    own = pima.tables["coefficients"].set_index("learner").loc[full_model(pima)]
    expected = {"(intercept)": -9.773062, "npreg": 0.103183, "glu": 0.032117, "bp": -0.004768}
    expected |= {"skin": -0.001917, "bmi": 0.083624, "ped": 1.820410, "age": 0.041184}
    assert dict(zip(own["feature"], own["estimate"], strict=True)) == pytest.approx(expected, abs=1e-6)


def test_the_scores_with_and_without_the_added_columns_are_those_of_proc(pima):
    auc = row(pima, "per_dataset", measure="auc")
    assert (auc.score, auc.baseline_score) == pytest.approx((0.865882, 0.761118), abs=1e-6)
    assert (auc.low, auc.high) == pytest.approx((0.062778, 0.146750), abs=1e-6)
    assert row(pima, "per_dataset", measure="brier").score == pytest.approx(0.139311, abs=1e-6)


def test_the_counts_at_a_threshold(pima):
    own = row(pima, "decisions", learner=full_model(pima))
    assert (own.true_positives, own.false_positives, own.true_negatives, own.false_negatives) == (
        87,
        54,
        169,
        22,
    )


def test_the_calibration_is_that_of_glm(pima):
    own = row(pima, "calibration_lines", learner=full_model(pima))
    assert (own.slope, own.slope_low, own.slope_high) == pytest.approx((0.953382, 0.73761, 1.16915), abs=1e-5)
    intercept = own.intercept, own.intercept_low, own.intercept_high
    assert intercept == pytest.approx((-0.064608, -0.354539, 0.225323), abs=1e-5)


def test_a_second_table_with_weights_is_scored_by_the_first_tables_model():
    first = pd.read_csv(HEART / "cleveland.csv")[["age", "sex", "st_depression", "disease"]]
    second = pd.read_csv(HEART / "budapest.csv")[first.columns].assign(w=lambda own: own.index % 3)
    options = {"learners": "logistic", "threshold": 0.3, "by": "sex", "weights": "w", "jobs": 1}
    result = benchtrial.compare(first.assign(w=1), "disease", test_data=second, measure="f1", **options)

    fit = smf.logit("y ~ age + sex + st_depression", first.assign(y=(first["disease"] == "yes") * 1)).fit(
        disp=0
    )
    assert sorted(result.tables["coefficients"]["estimate"]) == pytest.approx(sorted(fit.params), abs=1e-6)
    second = second.assign(risk=fit.predict(second), y=second["disease"] == "yes")
    copies = second.loc[second.index.repeat(second["w"])]
    assert row(result, "decisions").true_positives == len(copies.query("y and risk >= 0.3"))
    assert row(result, "decisions").ppv == pytest.approx(copies.query("risk >= 0.3")["y"].mean())
    women = copies.query("sex == 'female'")
    found = row(result, "by_subgroup", level="female", measure="brier")
    assert found.score == pytest.approx(((women["risk"] - women["y"]) ** 2).mean())
    assert found.rows == women.index.nunique()


def test_the_tutorials_figures_for_the_second_hospital():
    added = ["max_heart_rate", "exercise_angina", "st_depression"]
    options = {"test_data": HEART / "budapest.csv", "added": added, "threshold": 0.3, "by": "sex", "jobs": 1}
    result = benchtrial.compare(HEART / "cleveland.csv", "disease", **options)
    auc, full = row(result, "per_dataset", measure="auc"), full_model(result)
    line, acted = (row(result, name, learner=full) for name in ("calibration_lines", "decisions"))
    women = row(result, "by_subgroup", learner=full, level="female", measure="auc")
    page = (ROOT / "docs" / "tutorial-table.md").read_text().replace("−", "-")
    for figures in [
        f"{auc.score:.3f} against {auc.baseline_score:.3f}, a gain of {auc.low:.3f} to {auc.high:.3f}",
        f"{line.intercept:.2f} ({line.intercept_low:.2f} to {line.intercept_high:.2f})",
        f"{acted.sensitivity:.2f} ({acted.sensitivity_low:.2f} to {acted.sensitivity_high:.2f})",
        f"{women.events} events, their AUC is {women.score:.2f} ({women.low:.2f} to {women.high:.2f})",
    ]:
        assert figures in page
    second = pd.read_csv(HEART / "budapest.csv")
    risks = benchtrial.fit(HEART / "cleveland.csv", "disease", "logistic").predict_proba(second)[:, 1]
    assert (risks >= 0.3).sum() == acted.true_positives + acted.false_positives == 93 + 62


def test_the_likelihood_ratio_of_ped_is_that_of_glm(pima_files):
    result = benchtrial.compare(
        pima_files / "tr.csv", "type", test_data=pima_files / "te.csv", added="ped", jobs=1
    )
    found = row(result, "likelihood_ratio")
    assert (found.chi_squared, found.p_value) == pytest.approx((8.0137, 0.004642), rel=1e-4)
