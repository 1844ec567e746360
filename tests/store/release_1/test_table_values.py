"""Tables against the same quantities, computed here from the inputs, the scores or the predictions."""

import numpy as np
import pandas as pd
import pytest
from helpers import compare, table
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.tree import DecisionTreeRegressor

import benchtrial


def gaps_of(scores, learner, baseline, measure):
    means = scores.groupby(["dataset", "learner"])[measure].mean().unstack()
    return (means[learner] - means[baseline]).dropna()


def test_thresholds(rerun):
    folder = rerun("analyze").folder
    scores, meta = pd.read_csv(folder / "folds.csv"), pd.read_csv(folder / "meta.csv")
    found = benchtrial.analyze(scores, meta=meta, baseline="lr", test="t", alpha=0.1).tables["thresholds"]
    meta = meta.set_index("dataset")
    assert set(found["meta_feature"]) == {"n", "p"}
    assert set(found["learner"]) == {"rf", "knn"}  # knn lacks a dataset
    for (name, learner, side), own in found.groupby(["meta_feature", "learner", "side"]):
        assert list(own["cut"]) == pytest.approx(sorted(set(meta[name].quantile(np.arange(1, 10) / 10))))
        gaps = gaps_of(scores, learner, "lr", "accuracy")
        for line in own.itertuples():
            below = meta.loc[gaps.index, name] < line.cut
            inside = gaps[{"below": below, "at least": ~below}[side]]
            limits = (
                [np.nan] * 2 if len(inside) < 3 else stats.ttest_1samp(inside, 0).confidence_interval(0.9)
            )
            expected = pytest.approx([len(inside), inside.mean(), *limits], nan_ok=True)
            assert [line.datasets, line.difference, line.low, line.high] == expected


def test_meta_dependence(rerun):
    """Against bagged scikit-learn trees, which agree up to the chance in two forests."""
    study = rerun("analyze")
    gaps = gaps_of(pd.read_csv(study.folder / "folds.csv"), "rf", "lr", "accuracy")
    logs = np.log(pd.read_csv(study.folder / "meta.csv", index_col="dataset").loc[gaps.index, ["n", "p"]])
    random, values = np.random.default_rng(0), logs.to_numpy()
    trees = [
        DecisionTreeRegressor(max_features=1, min_samples_split=6, random_state=seed).fit(
            values[drawn], gaps.to_numpy()[drawn]
        )
        for seed, drawn in enumerate(random.integers(0, len(gaps), (300, len(gaps))))
    ]
    for name in logs:
        found = study.tables["meta_dependence"].query("learner == 'rf' and meta_feature == @name")
        grid = np.linspace(logs[name].min(), logs[name].max(), 10)
        moved = np.vstack([logs.assign(**{name: point}) for point in grid])
        curves = np.mean([tree.predict(moved) for tree in trees], axis=0).reshape(len(grid), -1)
        expected = np.vstack([curves.mean(axis=1), np.quantile(curves, [0.25, 0.5, 0.75], axis=1)]).T
        assert list(found["value"]) == pytest.approx(np.exp(grid))
        # The simulated difference steps by 0.06, and a point's chance error is about 0.001.
        columns = ["prediction", "lower_quartile", "median", "upper_quartile"]
        assert found[columns].to_numpy() == pytest.approx(expected, abs=0.004)


def distance(curves, importance, learner):
    by_feature = {}
    for feature, own in curves.groupby("feature"):
        first, second = (own[own["learner"] == name] for name in (learner, "lr"))
        apart = abs(first["prediction"].to_numpy() - second["prediction"].to_numpy())
        by_feature[feature] = np.average(apart, weights=first["share"])
    weights = importance.query("learner == @learner and kind == 'permutation'").set_index("feature")
    weights = weights.loc[list(by_feature), "importance"].clip(lower=0)
    return np.average(list(by_feature.values()), weights=weights if weights.any() else None)


def test_dependence_correlation(rerun):
    tables = rerun("run").tables
    curves, importance = (tables[name].groupby("dataset") for name in ("partial_dependence", "importance"))
    assert set(tables["dependence_correlation"]["learner"]) == {"rf@10", "bayes"}
    for line in tables["dependence_correlation"].itertuples():
        gaps = gaps_of(tables["scores"], line.learner, "lr", "accuracy")
        distances = [
            distance(curves.get_group(name), importance.get_group(name), line.learner) for name in gaps.index
        ]
        shown = tables["dependence_distance"].query("learner == @line.learner").set_index("dataset")
        assert list(shown.loc[gaps.index, "distance"]) == pytest.approx(distances)
        expected = pytest.approx([len(gaps), *stats.spearmanr(distances, gaps.round(12))])
        assert [line.datasets, line.rho, line.p_value] == expected


def test_subsample_differences(rerun):
    tables = rerun("subsample").tables
    scores = tables["subsamples"].pivot(index=["vary", "size", "measure", "draw"], columns="learner")["score"]
    expected = (scores["forest"] - scores["linear"]).groupby(["vary", "size", "measure"]).describe()
    found = tables["subsample_differences"].set_index(["vary", "size", "measure"]).sort_index()
    assert list(found.index) == list(expected.index)
    assert set(zip(found["learner"], found["baseline"], strict=True)) == {("forest", "linear")}
    assert found[["draws", "difference", "lower_quartile", "upper_quartile"]].to_numpy() == pytest.approx(
        expected[["count", "mean", "25%", "75%"]].to_numpy()
    )


@pytest.mark.parametrize("name", ["compare", "holdout"])
def test_confusion(name, rerun):
    study = rerun(name)
    for learner, own in pd.read_csv(study.out / "predictions.csv").groupby("learner"):
        found = study.tables["confusion"].query("learner == @learner")
        expected = metrics.confusion_matrix(own["actual"], own["predicted"], normalize="true")
        shares = found.pivot(index="actual", columns="predicted", values="share")
        assert shares.to_numpy() == pytest.approx(expected), learner


@pytest.mark.parametrize("name", ["compare", "holdout"])
def test_yardstick_of_classes(name, rerun):
    study = rerun(name)
    truth = pd.read_csv(study.out / "predictions.csv").query("learner == 'forest' and repeat == 1")["actual"]
    guess = DummyClassifier().fit(truth, truth)
    errors = pd.get_dummies(truth).to_numpy() - guess.predict_proba(truth)
    expected = {
        "accuracy": guess.score(truth, truth),
        "auc": 0.5,
        "brier": (errors**2).sum(axis=1).mean() / 2,
    }
    assert study.tables["yardstick"].set_index("measure")["score"].to_dict() == pytest.approx(expected)


def test_yardstick_of_numbers():
    frame = table()
    result = compare(frame, target="x0", learners=["linear"], folds=2)
    guess = DummyRegressor().fit(frame, frame["x0"]).predict(frame)
    formulas = {
        "r2": metrics.r2_score,
        "rmse": metrics.root_mean_squared_error,
        "mae": metrics.mean_absolute_error,
    }
    expected = {name: formula(frame["x0"], guess) for name, formula in formulas.items()}
    assert result.tables["yardstick"].set_index("measure")["score"].to_dict() == pytest.approx(expected)
