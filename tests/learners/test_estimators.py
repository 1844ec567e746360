import numpy as np
import pandas as pd
import pytest
from helpers import shared, table
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchtrial import ForestClassifier, ForestRegressor, LogisticClassifier
from benchtrial.readers import read_table


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([ForestClassifier(10), ForestRegressor(10), LogisticClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("forest", [ForestClassifier, ForestRegressor])
def test_threads_change_nothing(forest):
    X, y = load_wine(return_X_y=True)
    one, three = (forest(50, n_jobs=threads, random_state=3).fit(X, y) for threads in (1, 3))
    method = "predict_proba" if forest is ForestClassifier else "predict"
    np.testing.assert_array_equal(getattr(one, method)(X + 0.1), getattr(three, method)(X + 0.1))


@pytest.mark.parametrize(
    ("ours", "theirs", "load"),
    [
        (ForestClassifier(100), RandomForestClassifier(100), load_wine),
        (
            ForestRegressor(100),
            RandomForestRegressor(100, max_features=3, min_samples_split=5),
            load_diabetes,
        ),
    ],
)
def test_scores_match_scikit_learns_forest(ours, theirs, load):
    found = [
        cross_val_score(forest.set_params(random_state=0), *load(return_X_y=True)).mean()
        for forest in (ours, theirs)
    ]
    assert found[0] == pytest.approx(found[1], abs=0.025)


def test_a_category_of_500_levels_is_split_on():
    level = np.arange(5000) % 500
    X, y = pd.DataFrame({"code": pd.Categorical(level)}), np.random.default_rng(0).integers(0, 2, 500)[level]
    assert ForestClassifier(20, max_depth=1, random_state=0).fit(X, y).score(X, y) == 1


def test_constant_features_give_leaves_and_no_endless_regrowing():
    model = ForestClassifier(50, random_state=0).fit(np.ones((30, 2)), [0] * 24 + [1] * 6)
    assert model.predict(np.ones((1, 2))) == [0]


def test_a_tied_vote_goes_to_the_commoner_class():
    frame = table(200, signal=0)
    X, y = frame.drop(columns="y"), np.where(np.arange(200) < 110, "zebra", "ant")
    model = ForestClassifier(2, random_state=0).fit(X, y)
    tied = model.predict_proba(X + 0.3)[:, 1] == 0.5
    assert tied.any()
    assert set(model.predict(X + 0.3)[tied]) == {"zebra"}


@pytest.mark.parametrize(
    ("setting", "error", "nodes"),
    [({}, 0.234, 259.7), ({"max_features": 8}, 0.241, 187.1), ({"min_samples_split": 11}, 0.233, 128.9)],
)
def test_forests_on_diabetes_match_r(setting, error, nodes):
    frame = pd.DataFrame(read_table(shared("forest-vs-bagging/37_diabetes.arff")).columns)
    model = ForestClassifier(oob_score=True, random_state=1, **setting).fit(
        frame.iloc[:, :-1], frame["class"]
    )
    assert 1 - model.oob_score_ == pytest.approx(error, abs=0.02)
    assert sum(len(trees.feature) for trees in model.model_.forest.batches) / 500 == pytest.approx(
        nodes, abs=2.4
    )


def test_a_node_whose_candidates_are_constant_is_a_leaf():
    frame = table(400)
    X = np.column_stack([frame["x0"], np.ones((400, 8))])
    model = ForestClassifier(2000, max_features=1, random_state=0).fit(X, frame["y"])
    split_roots = sum(np.sum(trees.feature[trees.root[:-1]] >= 0) for trees in model.model_.forest.batches)
    assert split_roots / 2000 == pytest.approx(1 / 9, abs=0.03)
