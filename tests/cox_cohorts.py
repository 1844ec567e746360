"""Simulated cohorts with tied times, and stand-ins with the interfaces of two survival libraries."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from benchtrial.tasks import Survival
from benchtrial.tasks.sample import Features, Sample


def cohort(rows=150, seed=0, competing=False):
    random = np.random.RandomState(seed)
    age, marker = random.normal(60, 10, rows).round(), random.normal(size=rows).round(2)
    stage = random.choice(["a", "b", "c"], rows)
    hazard = np.exp(0.04 * (age - 60) + 0.7 * marker + 0.8 * (stage == "c"))
    waits = [random.uniform(2, 25, rows), random.exponential(10 / hazard)]
    waits += [random.exponential(20 * np.exp(0.05 * (60 - age)))] if competing else []
    ends = {"months": np.ceil(np.min(waits, axis=0)), "status": np.argmin(waits, axis=0)}
    return pd.DataFrame({"age": age, "marker": marker, "stage": stage} | ends)


def sample_of(rows, horizon=8, groups=None):
    target, table = rows[["months", "status"]].to_numpy(float), rows.drop(columns=["months", "status"])
    levels = tuple(tuple("abc") if name == "stage" else None for name in table)
    values = table.assign(stage=table["stage"].map("abc".index)).to_numpy(float)
    return Sample(Features(values, tuple(table), levels), target, Survival.of(target, horizon), groups)


class Steps:
    """Like scikit-survival's, it refuses a time after its last."""

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __call__(self, times):
        assert max(times) <= self.x[-1]
        return self.y[np.maximum(np.searchsorted(self.x, times, "right") - 1, 0)]


def rates(values, events, times):
    """An exponential model whose hazard rises with the second column."""
    return events.sum() / (times * np.exp(0.7 * values[:, 1])).sum()


class Exponential(BaseEstimator):
    """It has scikit-survival's interface."""

    def __init__(self, sign=1):
        self.sign = sign

    def fit(self, X, y):
        events, times = (y[name] for name in y.dtype.names)
        assert events.dtype == bool
        assert np.linalg.matrix_rank(X - X.mean(axis=0)) == X.shape[1]
        self.rate_, self.times_ = rates(X, events, times), np.unique(times)
        return self

    def predict(self, X):
        return self.sign * X[:, 1]

    def predict_survival_function(self, X):
        return [Steps(self.times_, np.exp(-self.rate_ * np.exp(0.7 * x) * self.times_)) for x in X[:, 1]]


class SurvivalAnalysisMixin:
    pass


class ExpectedTime(SurvivalAnalysisMixin, RegressorMixin, BaseEstimator):
    _predict_risk_score = False

    def fit(self, X, y):
        self.fitted_ = True
        return self

    def predict(self, X):
        return -X[:, 1]


class ExponentialFitter:
    """It has the interface of lifelines."""

    def __init__(self, slope=0.7, **others):
        self.slope = slope

    def fit(self, df, duration_col=None, event_col=None):
        assert list(df.drop(columns=[duration_col, event_col])) == ["age", "marker", "stage=b", "stage=c"]
        self.rate_ = rates(df.to_numpy(float), df[event_col], df[duration_col])

    def predict_survival_function(self, df, times=None):
        hazards = np.outer(times, self.rate_ * np.exp(self.slope * df["marker"]))
        return pd.DataFrame(np.exp(-hazards), times, df.index).iloc[:, ::-1]


def write_survival_study(folder):
    """Two datasets, and beside their folder two repeats of two folds as mlr3 writes them."""
    splits = folder.with_name(f"{folder.name}-splits")
    folder.mkdir()
    splits.mkdir()
    ids = np.arange(100) + 1
    tested = [ids % 2 == 0, ids % 2 == 1, ids > 50, ids <= 50]
    lines = [
        pd.DataFrame({"set": np.where(own, "test", "train"), "iteration": number, "row_id": ids})
        for number, own in enumerate(tested, 1)
    ]
    for seed in range(2):
        cohort(100, seed).rename(columns={"months": "time"}).to_csv(folder / f"d{seed}.csv", index=False)
        pd.concat(lines).sort_values("set").to_csv(splits / f"d{seed}.csv", index=False)


def write_breast_cohorts(folder):
    """Stand-ins for the two files of examples/cohorts.R."""
    for seed, name in enumerate(("rotterdam", "gbsg")):
        rows = cohort(120, seed).rename(columns={"marker": "pgr", "status": "event"})
        rows.assign(days=rows.pop("months") * 250).to_csv(folder / f"{name}.csv", index=False)
