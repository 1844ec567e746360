"""`ForestSurvival`, as a user of scikit-survival would call it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from benchtrial import ForestSurvival


def cohort(rows=300, competing=False):
    random = np.random.RandomState(0)
    X = pd.DataFrame({"size": random.randn(rows), "site": random.choice(list("abcd"), rows)})
    rate = np.exp(X["size"] + 2 * X["site"].isin(["a", "c"]))
    ends = random.exponential(size=(rows, 3)) * np.c_[np.ones(rows), 1 / rate, np.ones(rows)]
    ends = ends if competing else ends[:, :2]
    status = ends.argmin(axis=1)
    return X, np.rec.fromarrays(
        [status if competing else status == 1, ends.min(axis=1).round(2)], names="dead,years"
    )


def harrell(y, risks):
    event, time = y["dead"], y["years"]
    comparable = event[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~event))
    return (np.sign(risks[:, None] - risks)[comparable].mean() + 1) / 2


def test_with_nothing_to_split_on_it_is_near_kaplan_meier():
    X, y = cohort()
    forest = ForestSurvival(random_state=0).fit(np.ones((len(X), 1)), y)
    (curve,), times = forest.predict_survival_function([[1]]), [0.05, 0.3, 1]
    expected = stats.ecdf(stats.CensoredData.right_censored(y["years"], ~y["dead"])).sf.evaluate(times)
    assert curve(times) == pytest.approx(expected, abs=0.005)


def test_the_score_the_arrays_and_the_functions_agree():
    X, y = cohort()
    y["years"] += 1
    forest = ForestSurvival(30, oob_score=True, random_state=0).fit(X, y)
    hazard, alive = (
        forest.predict_cumulative_hazard_function(X, True),
        forest.predict_survival_function(X, True),
    )
    assert list(forest.unique_times_) == sorted(set(y["years"]))
    assert set(forest.unique_times_[forest.is_event_time_]) == set(y["years"][y["dead"]])
    assert forest.predict(X) == pytest.approx(hazard[:, forest.is_event_time_].sum(axis=1))
    assert forest.predict_cumulative_incidence_function(X, True) == pytest.approx(1 - alive)
    curve = forest.predict_survival_function(X)[3]
    assert list(curve(curve.x)) == [*curve(curve.x[:-1] + 0.001), alive[3, -1]] == list(alive[3])
    assert (curve(0), forest.predict_cumulative_hazard_function(X)[3](0)) == (1, 0)
    with pytest.raises(ValueError, match="last training time"):
        curve(curve.domain[1] + 1)
    assert forest.score(X, y) == pytest.approx(harrell(y, forest.predict(X)))
    assert forest.oob_score_ == pytest.approx(harrell(y, forest.oob_prediction_))
    assert 0.7 < forest.oob_score_ < forest.score(X, y)


def test_missing_values_are_imputed_and_a_new_level_is_accepted():
    X, y = cohort()
    X.loc[::7, "size"], X.loc[::9, "site"] = np.nan, None
    filled = X.fillna({"size": X["size"].median(), "site": X["site"].mode()[0]})
    forest = ForestSurvival(10, random_state=0)
    assert list(clone(forest).fit(X, y).predict(X)) == list(
        forest.fit(filled, pd.DataFrame(y)).predict(filled)
    )
    assert np.isfinite(forest.predict(X.assign(site="new"))).all()


def test_competing_events_need_a_cause_and_have_no_survival_function():
    X, y = cohort(competing=True)
    with pytest.raises(ValueError, match="set cause"):
        ForestSurvival().fit(X, y)
    forests = [ForestSurvival(5, cause=cause, random_state=0).fit(X[["site"]], y) for cause in (1, 2)]
    first, second = (one.predict_cumulative_incidence_function(X[["site"]], True) for one in forests)
    fast = X["site"].isin(["a", "c"])
    assert first[fast, -1].mean() > 0.7 > 0.3 > second[fast, -1].mean()
    assert forests[0].predict(X[["site"]]) == pytest.approx(first @ forests[0].is_event_time_)
    with pytest.raises(ValueError, match="predict_cumulative_incidence_function"):
        forests[0].predict_survival_function(X[["site"]])


def test_it_can_be_tuned_in_a_pipeline_and_pickled():
    X, y = cohort()
    steps = make_pipeline(ForestSurvival(5, random_state=0))
    search = GridSearchCV(steps, {"forestsurvival__min_samples_leaf": [200, 10]}, cv=2).fit(X, y)
    assert search.cv_results_["mean_test_score"][0] == 0.5 < search.best_score_
    saved = pickle.dumps(search.best_estimator_)
    assert b"benchtrial." not in saved
    assert list(pickle.loads(saved).predict(X)) == list(search.predict(X))
    with pytest.raises(NotFittedError):
        ForestSurvival().predict(X)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([1.0, 2.0], {}, "structured array"),
        (pd.DataFrame({"years": [1.5, 2], "dead": [1, 0]}), {}, "'years', must be the event"),
        (pd.DataFrame({"dead": [1, 0], "years": [-1, 2]}), {}, "negative"),
        (pd.DataFrame({"dead": [1, 0], "years": [np.nan, 2]}), {}, "missing"),
        (pd.DataFrame({"dead": [0, 0], "years": [1, 2]}), {}, "No row"),
        (pd.DataFrame({"dead": [1, np.nan], "years": [1, 2]}), {"cause": 1}, "whole numbers"),
        (pd.DataFrame({"dead": [1], "years": [1]}), {}, "inconsistent numbers"),
        (pd.DataFrame({"dead": [1, 0], "years": [1, 2]}), {"min_samples_leaf": 0}, "min_samples_leaf"),
    ],
)
def test_a_mistake_is_named(y, options, message):
    with pytest.raises(ValueError, match=message):
        ForestSurvival(**options).fit([[1.0], [2.0]], y)
