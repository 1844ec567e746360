"""Ridge and lasso regression, linear or logistic, by scikit-learn on standardised columns."""

import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from ...tasks import Prediction
from ...tasks.sample import Features, Sample
from ..encoding import Encoding
from ..model import Model

_MOST_ITERATIONS = 2000
_FREE_INTERCEPT = 100  # liblinear penalises the intercept, but less by this factor


@dataclass(frozen=True)
class PenalisedParameters:
    penalty: float = 0.01  # per row, so that it means the same on an inner fold as on all training rows

    def __post_init__(self) -> None:
        if not isinstance(self.penalty, Real) or not 0 < self.penalty < np.inf:
            raise ValueError(f"penalty must be a number above 0, not {self.penalty!r}")


class PenalisedModel(Model):
    """Every level has an indicator, so that none is a reference towards which the others shrink."""

    def __init__(self, sample: Sample, parameters: PenalisedParameters, sparse: bool, seed: int) -> None:
        super().__init__(sample)
        self._encoding = Encoding(sample.features)
        self._scaler = StandardScaler()
        columns = self._scaler.fit_transform(self._encoding.indicators(sample.features.values, False))
        total_penalty = parameters.penalty * len(columns)
        if self.classifies:
            target = self._target(sample)
            self.estimator = _classifier(total_penalty, sparse, len(self.commonest_first), seed)
        else:
            self._centre, self._scale = sample.target.mean(), sample.target.std() or 1.0
            target = (sample.target - self._centre) / self._scale
            lasso = Lasso(parameters.penalty, max_iter=_MOST_ITERATIONS)
            self.estimator = lasso if sparse else Ridge(total_penalty)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self.estimator.fit(columns, target)
        if np.max(self.estimator.n_iter_ if sparse or self.classifies else 0) >= _MOST_ITERATIONS:
            self.remarks = ["not converged"]

    @property
    def encoding(self) -> Encoding:
        return self._encoding

    @property
    def estimates(self) -> np.ndarray:
        """They are in the features' own units, and laid out as a `LinearModel`'s but with every level."""
        slopes = np.atleast_2d(self.estimator.coef_).T / self._scaler.scale_[:, None]
        found = np.vstack([self.estimator.intercept_ - self._scaler.mean_ @ slopes, slopes])
        if not self.classifies:
            found *= self._scale
            found[0] += self._centre
            return found
        by_class = np.hstack([0 * found, found]) if found.shape[1] == 1 else found
        by_class = by_class[:, np.argsort(self.commonest_first)]
        return by_class[:, 1:] - by_class[:, :1]

    def predict(self, features: Features) -> Prediction:
        columns = (
            self._encoding.indicators(features.values, False) - self._scaler.mean_
        ) / self._scaler.scale_
        if self.classifies:
            return self._from_shares(self.estimator.predict_proba(columns))
        return Prediction("value", self._centre + self._scale * self.estimator.predict(columns))


def _classifier(total_penalty: float, sparse: bool, classes: int, seed: int) -> LogisticRegression:
    settings: dict[str, Any] = {"C": 1 / total_penalty, "max_iter": _MOST_ITERATIONS, "random_state": seed}
    if not sparse:
        return LogisticRegression(**settings)
    # Before scikit-learn 1.8, `penalty` chooses the norm.
    settings |= {"penalty": "l1"} if getattr(LogisticRegression(), "penalty", "") == "l2" else {"l1_ratio": 1}
    if classes == 2:
        return LogisticRegression(solver="liblinear", intercept_scaling=_FREE_INTERCEPT, **settings)
    return LogisticRegression(solver="saga", tol=1e-3, **settings)
