import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL_FOREST, compare, row, table
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import get_scorer, roc_auc_score

import benchtrial
from benchtrial import BenchtrialError

BOOSTING = {"method": "boosting", "params": {"max_iter": 10}}


def clinic(rows=120):
    random = np.random.default_rng(2)
    frame = table(rows).assign(
        ward=random.choice(["North", "South"], rows), smokes=random.choice(["TRUE", "FALSE"], rows)
    )
    frame.loc[::17, "x1"] = np.nan
    return frame


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize("target", ["y", "x0"])
def test_a_penalised_fit_is_at_its_optimum(method, target):
    """By the conditions of Karush, Kuhn and Tucker, on standardised columns whose units are far apart."""
    frame, penalty = table(200, features=5), 0.03
    frame = frame.assign(x1=1000 * frame["x1"], y=(frame["y"] == "yes") * 1)
    model = benchtrial.fit(frame, target, {"method": method, "params": {"penalty": penalty}})
    columns = frame.drop(columns=target)
    standard = ((columns - columns.mean()) / columns.std(ddof=0)).to_numpy()
    if target == "y":
        fitted = model.predict_proba(columns)[:, 1]
        residuals, linear = frame["y"] - fitted, np.log(fitted / (1 - fitted))
    else:
        linear = model.predict(columns) / frame[target].std(ddof=0)
        residuals = frame[target] / frame[target].std(ddof=0) - linear
    slopes = np.linalg.lstsq(standard, linear - linear.mean(), rcond=None)[0]
    pull, used = residuals.to_numpy() @ standard / len(frame), np.abs(slopes) > 1e-9
    assert residuals.mean() == pytest.approx(0, abs=1e-3)
    if method == "ridge":
        assert pull == pytest.approx(penalty * slopes, abs=1e-3)
    else:
        assert 0 < used.sum() < len(used)
        assert pull[used] == pytest.approx(penalty * np.sign(slopes[used]), abs=1e-3)
        assert (np.abs(pull[~used]) <= penalty + 1e-3).all()


def test_the_lasso_is_tuned_within_the_training_rows_and_beats_an_overfitted_model():
    result = compare(
        table(90, features=40), learners="logistic,lasso", measure="log_loss", folds=3, repeats=1
    )
    chosen = result.tables["tuning"]
    assert list(chosen["parameter"]) == ["penalty"] * 3
    assert chosen["value"].min() >= 0.02
    found = row(result, "per_dataset", measure="log_loss")
    assert found.score < 0.65 < found.baseline_score


def test_boosting_is_scikit_learns():
    frame = clinic().astype({"ward": "category", "smokes": "category"})
    own = benchtrial.fit(frame, "y", BOOSTING).predict_proba(frame)
    columns = frame.drop(columns="y")
    assert own == pytest.approx(
        HistGradientBoostingClassifier(max_iter=10).fit(columns, frame["y"]).predict_proba(columns)
    )


def test_boosting_takes_many_levels_and_a_feature_that_its_training_rows_lack():
    frame = table(900).assign(town=[f"t{i % 300}" for i in range(900)], rare=[1.0] + [np.nan] * 899)
    result = compare(frame, learners={"gb": BOOSTING}, keep="town", categorical="town", folds=2, repeats=1)
    assert row(result, "performance", measure="auc").mean > 0.75


@pytest.mark.parametrize(
    "learner",
    [{"method": "ridge", "params": {"penalty": 0}}, {"method": "boosting", "params": {"max_iter": -1}}],
)
def test_a_bad_setting_is_refused_before_any_fit(learner):
    with pytest.raises(BenchtrialError, match="The learner 'own'"):
        compare(table(), learners={"own": learner})


@pytest.mark.parametrize(
    "learner",
    [
        "logistic",
        SMALL_FOREST,
        BOOSTING,
        HistGradientBoostingClassifier(max_iter=5),
        {"method": "ridge", "params": {"penalty": 0.1}},
    ],
)
def test_a_fitted_model_predicts_from_a_raw_frame(learner, tmp_path):
    clinic().assign(patient_id=range(120)).to_csv(path := tmp_path / "clinic.csv", index=False)
    model = pickle.loads(pickle.dumps(benchtrial.fit(path, "y", learner, quiet=True)))
    raw = pd.read_csv(path)
    risks = model.predict_proba(raw)
    assert get_scorer("roc_auc")(model, raw, raw["y"]) == roc_auc_score(raw["y"], risks[:, 1]) > 0.8
    assert list(model.predict(raw)) == list(model.classes_[risks.argmax(axis=1)])
    assert model.predict_proba(clinic().iloc[:, ::-1].drop(columns="y")) == pytest.approx(risks)
    for one in (0, 1):  # alone, the first has a column that is all blank
        assert model.predict_proba(raw.iloc[[one]]) == pytest.approx(risks[[one]])
    with pytest.warns(UserWarning, match="'ward' has levels that the model was not fitted on: 'East'"):
        assert np.isfinite(model.predict_proba(raw.assign(ward="East"))).all()


def test_a_fitted_model_keeps_its_owners_labels_whichever_is_positive():
    frame = table().assign(y=lambda own: (own["y"] == "yes") + 1)
    first, second = (benchtrial.fit(frame, "y", positive=label) for label in (1, 2))
    assert list(first.classes_) == [1, 2]
    assert first.predict_proba(frame) == pytest.approx(second.predict_proba(frame))
    assert (first.predict(frame) == frame["y"]).mean() > 0.7
    assert list(first.coefficients_["estimate"]) == pytest.approx(list(-second.coefficients_["estimate"]))


def test_a_fitted_model_reads_missing_codes_and_needs_only_its_own_features():
    frame = clinic()
    model = benchtrial.fit(
        frame.fillna(-999), "y", {"method": "logistic", "features": ["x0", "x1"]}, missing=-999
    )
    assert model.predict_proba(frame[["x0", "x1"]].fillna(-999)) == pytest.approx(model.predict_proba(frame))


def test_rows_that_cannot_be_predicted_are_refused():
    model = benchtrial.fit(clinic(), "y")
    for rows, message in [
        (clinic().drop(columns="x1"), "no column 'x1'"),
        (clinic().assign(x1="high"), "'x1' holds 'high'"),
        (clinic().to_numpy(), "needs a DataFrame"),
    ]:
        with pytest.raises(BenchtrialError, match=message):
            model.predict(rows)
    with pytest.raises(BenchtrialError, match="takes no by="):
        benchtrial.fit(clinic(), "y", by="ward")
