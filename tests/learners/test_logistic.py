import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import shared, table
from sklearn.exceptions import ConvergenceWarning

from benchtrial import LogisticClassifier
from benchtrial.readers import read_table


def coefficients(model):
    return np.column_stack([model.intercept_, model.coef_]).ravel()


@pytest.mark.parametrize(
    ("file", "categories", "expected", "deviance"),
    [
        (
            "37_diabetes.arff",
            [],
            [
                -8.40470,
                0.123182,
                0.0351637,
                -0.0132955,
                0.000618964,
                -0.00119170,
                0.0897010,
                0.945180,
                0.0148690,
            ],
            723.445378,
        ),
        (
            "Cryotherapy.csv",
            [],
            [14.7162, -0.970167, -0.133338, -0.895231, -0.0496486, -1.02874, 0.00314655],
            43.202996,
        ),
        (
            "Cryotherapy.csv",
            ["Type"],
            [19.8867, -1.99234, -0.156638, -1.47269, 0.0399076, 3.03311, -6.95938, 0.0100239],
            24.327779,
        ),
    ],
)
def test_coefficients_match_r(file, categories, expected, deviance):
    frame = pd.DataFrame(read_table(shared(f"forest-vs-bagging/{file}")).columns)
    model = LogisticClassifier(categorical_features=categories).fit(frame.iloc[:, :-1], frame.iloc[:, -1])
    assert coefficients(model) == pytest.approx(expected, rel=1e-4)
    assert model.deviance_ == pytest.approx(deviance, rel=1e-7)


@pytest.mark.parametrize(("classes", "rows"), [(2, 400), (3, 400), (2, 30_000)])
def test_coefficients_match_statsmodels(classes, rows):
    random = np.random.default_rng(classes)
    X = table(rows).drop(columns="y").assign(site=random.choice(list("abcd"), rows))
    y = np.digitize(X["x0"] + (X["site"] == "c") + random.logistic(size=rows), [0, 1.5][: classes - 1])
    theirs = sm.MNLogit(y, sm.add_constant(pd.get_dummies(X, drop_first=True, dtype=float))).fit(disp=False)
    assert coefficients(LogisticClassifier().fit(X, y)) == pytest.approx(
        theirs.params.to_numpy().T.ravel(), abs=1e-5
    )


def test_collinear_constant_and_badly_scaled_columns_change_no_prediction():
    frame = table(200)
    X, y = frame.drop(columns="y"), frame["y"]
    awkward = X.assign(x0=1e9 + X["x0"] * 1e3, x1=X["x1"] * 1e-9, same=7.0, twice=2 * X["x2"])
    model = LogisticClassifier().fit(awkward, y)
    assert model.predict_proba(awkward) == pytest.approx(
        LogisticClassifier().fit(X, y).predict_proba(X), abs=1e-6
    )
    assert list(model.coef_[0, 3:]) == [0, 0]


def test_separation_is_reported_and_gives_finite_probabilities():
    X, y = np.arange(1.0, 7)[:, None], [0, 0, 0, 1, 1, 1]
    with pytest.warns(ConvergenceWarning, match="separated"):
        model = LogisticClassifier().fit(X, y)
    assert model.predict_proba(X)[:, 1] == pytest.approx(y, abs=1e-6)


def test_too_few_iterations_are_reported():
    frame = table()
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert not LogisticClassifier(max_iter=1).fit(frame.drop(columns="y"), frame["y"]).converged_


def test_an_unseen_level_acts_as_the_reference():
    frame = table(120).assign(site=list("abc") * 40)
    model = LogisticClassifier().fit(frame[["x0", "site"]], frame["y"])
    new, reference, other = model.predict_proba(pd.DataFrame({"x0": 0.5, "site": ["z", "a", "b"]}))[:, 1]
    assert new == reference != other


@pytest.mark.parametrize("huge", [3e3, 1e5, 999999999, 1e30])
@pytest.mark.parametrize("columns", [["x0"], ["x0", "x1"]])
def test_a_huge_value_on_its_own_side_leaves_the_maximum_of_the_other_rows(huge, columns):
    frame = table(200)
    X, y = frame.drop(columns="y"), (frame["y"] == "yes").astype(int)
    X.loc[row := y.idxmax(), columns] = huge
    theirs = sm.Logit(y.drop(row), sm.add_constant(X.drop(row))).fit(disp=False)
    model = LogisticClassifier().fit(X, y)
    assert model.converged_
    assert coefficients(model) == pytest.approx(theirs.params.to_numpy(), abs=1e-5)


def test_a_huge_value_on_the_wrong_side_cancels_its_column():
    frame = table(200)
    X, y = frame.drop(columns="y"), (frame["y"] == "yes").astype(int)
    X.loc[row := y.idxmin(), "x0"] = 999999999
    theirs = sm.Logit(y.drop(row), sm.add_constant(X.drop(row).drop(columns="x0"))).fit(disp=False)
    model = LogisticClassifier().fit(X, y)
    assert model.converged_
    assert model.deviance_ == pytest.approx(-2 * theirs.llf, abs=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("twins", [0, 3])
def test_a_wide_table_keeps_its_first_independent_columns(twins):
    X = np.random.default_rng(0).normal(size=(20, 400))
    X[:twins] = X[20 - twins :]
    X[:, 2], X[:, 5] = X[:, 0] - X[:, 1], 7
    model = LogisticClassifier().fit(X, X[:, 0] > 0)
    assert list(np.flatnonzero(model.coef_[0])) == [0, 1, 3, 4, *range(6, 21 - twins)]


@pytest.mark.filterwarnings("ignore:Logistic regression did not converge")
@pytest.mark.parametrize("copies", [1, 300])
def test_independent_columns_are_found_beyond_the_leading_ones(copies):
    """With 300 copies of the first column, the leading columns alone do not span the rows."""
    random = np.random.default_rng(0)
    first, rest = random.normal(size=(12, 1)), random.normal(size=(12, 700))
    X, y = np.hstack([first.repeat(copies + 1, axis=1), rest]), np.arange(12) % 2
    slopes, wanted = LogisticClassifier().fit(X, y).coef_[0], [0, *range(copies + 1, copies + 11)]
    assert list(np.flatnonzero(slopes)) == wanted
    assert slopes[wanted] == pytest.approx(LogisticClassifier().fit(X[:, wanted], y).coef_[0])
