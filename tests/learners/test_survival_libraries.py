"""Stand-ins have the two libraries' interfaces. The tests of the real ones skip where those are not installed."""

import pickle
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from cox_cohorts import ExpectedTime, Exponential, ExponentialFitter, cohort, rates, sample_of
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import benchtrial
from benchtrial.measures import MEASURES
from benchtrial.protocol.sections import LearnerKeys
from benchtrial.study.planning.named_learners import find_method, make_learner

ROWS = cohort()
SAMPLE = sample_of(ROWS)
TABLE = pd.get_dummies(ROWS, drop_first=True, dtype=float)
X = TABLE.drop(columns=["months", "status"]).to_numpy(float)
Y = np.rec.fromarrays([ROWS["status"] == 1, ROWS["months"]])


def model_of(method, sample=SAMPLE, **keys):
    keys = LearnerKeys(method=method, **keys)
    return make_learner("own", keys, find_method("own", keys, Path.cwd()), MEASURES["c_index"]).fit(sample, 1)


def predicted(method, sample=SAMPLE, **keys):
    model = model_of(method, sample, **keys)
    prediction = model.predict(sample.features)
    assert not model.remarks
    return prediction


def compare(learners, **options):
    usual = {"target": "status", "follow_up": "months", "folds": 3, "repeats": 1, "jobs": 1, "quiet": True}
    return benchtrial.compare(ROWS, learners=learners, **usual | options)


def hazards(rows, cause=1):
    return rates(rows[["age", "marker"]].to_numpy(), rows["status"] == cause, rows["months"]) * np.exp(
        0.7 * rows["marker"].to_numpy()
    )


@pytest.mark.parametrize(
    "method",
    [
        Exponential,
        make_pipeline(FunctionTransformer(), Exponential()),
        GridSearchCV(Exponential(), {"sign": [1]}, scoring=lambda *_: 0, cv=2),
        ExponentialFitter,
        ExponentialFitter(),
    ],
)
def test_a_curve_is_read_at_the_tasks_times(method):
    expected = -np.expm1(-np.outer(hazards(ROWS), SAMPLE.task.times))
    assert predicted(method).as_output("risk_curve") == pytest.approx(expected)


def test_a_curve_stays_level_after_the_training_rows_end():
    early = SAMPLE.take(SAMPLE.target[:, 0] <= 5)
    curves = model_of(Exponential, early).predict(SAMPLE.features).as_output("risk_curve")
    assert (curves[:, -1] == curves[:, SAMPLE.task.times.index(5)]).all()


def test_one_that_says_it_predicts_a_time_is_turned_round():
    for method in (ExpectedTime, make_pipeline(FunctionTransformer(), ExpectedTime())):
        prediction = predicted(method)
        assert prediction.output == "ranking"
        assert list(prediction.point) == list(ROWS["marker"])


@pytest.mark.parametrize("method", [Exponential, ExponentialFitter])
def test_competing_events_give_the_cumulative_incidence(method):
    rows = cohort(competing=True)
    own, both = hazards(rows), hazards(rows) + hazards(rows, 2)
    assert predicted(method, sample_of(rows)).point == pytest.approx(own / both * -np.expm1(-8 * both))


def test_a_fitter_is_tuned_and_a_slip_in_its_parameters_is_refused():
    for method in (ExponentialFitter, ExponentialFitter()):
        assert model_of(method, tune={"slope": [-0.7, 0.7]}).chosen == {"slope": 0.7}
        with pytest.raises(benchtrial.BenchtrialError, match=r"no parameter 'slop'.*slope"):
            model_of(method, params={"slop": 1})


def test_an_estimator_of_another_task_is_refused():
    with pytest.raises(benchtrial.BenchtrialError, match="for regression"):
        compare({"line": LinearRegression()})
    with pytest.raises(benchtrial.BenchtrialError, match="for survival"):
        benchtrial.compare(ROWS[["age", "marker"]], target="age", learners=[Exponential], jobs=1)


def test_only_the_learner_whose_risks_run_backwards_is_named():
    result = compare({"cox": "cox", "right": Exponential(), "wrong": Exponential(sign=-1)})
    (caution,) = (text for text in result.cautions if "backwards" in text)
    assert caution.startswith("The risks of wrong seem")


@pytest.mark.parametrize("method", ["cox", Exponential(), ExponentialFitter()])
def test_a_fitted_model_can_be_pickled(method):
    model = benchtrial.fit(ROWS, "status", method, follow_up="months", horizon=8, quiet=True)
    saved = pickle.dumps(model)
    assert b"benchtrial." not in saved
    assert pickle.loads(saved).predict(ROWS) == pytest.approx(predicted(method).point)


def real(path):
    pytest.importorskip(path.partition(".")[0])
    return resolve_name(path)


@pytest.mark.parametrize(
    ("path", "parameters", "sign", "has_curves"),
    [
        ("linear_model.CoxPHSurvivalAnalysis", {}, 1, True),
        ("linear_model.CoxnetSurvivalAnalysis", {}, 1, False),
        ("linear_model.CoxnetSurvivalAnalysis", {"fit_baseline_model": True, "alphas": [0.01]}, 1, True),
        ("linear_model.IPCRidge", {}, -1, False),
        ("tree.SurvivalTree", {"random_state": 0}, 1, True),
        ("ensemble.RandomSurvivalForest", {"n_estimators": 5, "random_state": 0}, 1, True),
        ("ensemble.ExtraSurvivalTrees", {"n_estimators": 5, "random_state": 0, "low_memory": True}, 1, False),
        ("ensemble.GradientBoostingSurvivalAnalysis", {"n_estimators": 9, "random_state": 0}, 1, True),
        ("ensemble.ComponentwiseGradientBoostingSurvivalAnalysis", {"loss": "squared"}, -1, False),
        ("svm.FastSurvivalSVM", {"random_state": 0, "max_iter": 200}, 1, False),
        ("svm.FastSurvivalSVM", {"random_state": 0, "max_iter": 200, "rank_ratio": 0.0}, -1, False),
    ],
)
def test_scikit_survival_predicts_what_it_does_in_a_plain_loop(path, parameters, sign, has_curves):
    own = real(f"sksurv.{path}")(**parameters).fit(X, Y)
    prediction = predicted(f"sksurv.{path}", params=parameters)
    assert prediction.as_output("ranking") == pytest.approx(sign * own.predict(X))
    assert prediction.offers("risk") == has_curves
    if has_curves:
        assert prediction.point == pytest.approx([1 - curve(8) for curve in own.predict_survival_function(X)])


def test_scikit_survivals_cox_model_is_ours_however_it_is_wrapped():
    cox = real("sksurv.linear_model.CoxPHSurvivalAnalysis")(ties="efron")
    scorer = real("sksurv.metrics.as_concordance_index_ipcw_scorer")(
        make_pipeline(StandardScaler(), cox), tau=8
    )
    encoded = make_pipeline(real("sksurv.preprocessing.OneHotEncoder")(), cox)
    ours, plain = predicted("cox").as_output("ranking"), predicted(cox).point
    for method in (encoded, GridSearchCV(scorer, {"estimator__standardscaler__with_std": [True]}, cv=2)):
        prediction = predicted(method)
        assert np.ptp(prediction.as_output("ranking") - ours) < 1e-5
        assert prediction.point == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("CoxPHFitter", {}),
        ("CoxPHFitter", {"penalizer": 0.1}),
        ("WeibullAFTFitter", {}),
        ("AalenAdditiveFitter", {}),
    ],
)
def test_lifelines_predicts_what_it_does_in_a_plain_loop(name, parameters):
    kind = real(f"lifelines.{name}")
    own = kind(**parameters).fit(TABLE, "months", "status").predict_survival_function(TABLE, times=[8]).loc[8]
    for prediction in (
        predicted(f"lifelines.{name}", params=parameters),
        predicted(kind(), params=parameters),
    ):
        assert prediction.point == pytest.approx(1 - own.clip(0, 1).to_numpy(), abs=1e-5)


def test_lifelines_can_stratify_by_a_category():
    kind = real("lifelines.CoxPHFitter")
    own = kind(strata=["stage"]).fit(ROWS, "months", "status").predict_survival_function(ROWS, times=[8])
    assert predicted(kind(strata=["stage"])).point == pytest.approx(1 - own.loc[8, ROWS.index].to_numpy())
