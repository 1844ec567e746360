"""The learner `forest` on a time to an event."""

import pickle

import numpy as np
import pandas as pd
import pytest

import benchtrial
from benchtrial.learners.inspection.inspection import Inspection, inspect_model
from benchtrial.learners.methods import BUILT_IN
from benchtrial.learners.model import Model
from benchtrial.learners.plain_state import from_state, to_state
from benchtrial.protocol.sections import LearnerKeys
from benchtrial.study.planning.named_learners import make_learner
from benchtrial.tasks import Survival
from benchtrial.tasks.sample import Features, Sample


def learner(**keys):
    return make_learner("own", LearnerKeys(method="forest", **keys), BUILT_IN["forest"])


def cohort(causes=1, rows=200):
    random = np.random.RandomState(0)
    values = np.c_[random.randn(rows, 2), random.randint(0, 4, rows)]
    ends = random.exponential(2, (rows, causes + 1))
    ends[:, 1] /= 2 * np.exp(1.5 * values[:, 0])
    target = np.c_[ends.min(axis=1), ends.argmin(axis=1)]
    values[::11, 1:] = np.nan
    features = Features(values, ("size", "noise", "site"), (None, None, tuple("abcd")))
    return Sample(features, target, Survival.of(target, 0.5))


@pytest.mark.parametrize("causes", [1, 3])
def test_it_is_the_estimators_forest_and_survives_pickling(causes):
    sample = cohort(causes)
    model = BUILT_IN["forest"].fit(sample, {"n_estimators": 10, "min_samples_split": 10}, 7)
    found = pickle.loads(pickle.dumps(state := to_state({"model": model})))
    assert b"benchtrial." not in pickle.dumps(state)
    prediction = from_state(found)["model"].predict(sample.features)
    forest = benchtrial.ForestSurvival(
        10, min_samples_leaf=5, cause=1, categorical_features=[2], random_state=7
    )
    forest.fit(sample.features.values, pd.DataFrame(sample.target[:, ::-1]))
    curves = forest.predict_cumulative_incidence_function(sample.features.values)
    assert prediction.point == pytest.approx([curve(0.5) for curve in curves])
    assert prediction.as_output("risk_curve") == pytest.approx(
        np.array([curve(sample.task.times) for curve in curves])
    )


def test_each_tree_count_is_a_fit_of_that_size():
    sample = cohort()
    train, test = sample.take(np.arange(150)), sample.take(np.arange(150, 200))
    found = learner(trees=[3, 40]).fit_and_predict(train, test, 7).predictions
    for count, prediction in zip([3, 40], found, strict=True):
        alone = BUILT_IN["forest"].fit(train, {"n_estimators": count}, 7).predict(test.features)
        assert np.array_equal(prediction.by_class, alone.by_class)


def test_dependence_is_of_the_risk_at_the_horizon_and_importance_finds_the_feature():
    sample, own = cohort(2), learner(params={"n_estimators": 30})
    model, grids = own.fit(sample, 7), {0: np.array([-1.0, 0, 1]), 2: np.arange(4.0)}
    fast = model.individual_curves(sample.features, grids, 0)
    plain = Model.individual_curves(model, sample.features, grids, 0)
    assert np.vstack(list(fast)) == pytest.approx(np.vstack(list(plain)))
    size, noise, site = inspect_model(own, sample, 7, Inspection(5)).arrays["permutation"][0]
    assert size > 0.1 > 3 * max(abs(noise), abs(site))
