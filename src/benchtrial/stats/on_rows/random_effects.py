"""Pool estimates whose true values differ, as centres' do."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, stdtrit

from ..paired import Estimate, has_variance, t_estimate


@dataclass(frozen=True)
class RandomEffects:
    mean: float
    error: float
    weights: np.ndarray  # they sum to 1
    tau: float  # the sd of the true values
    i_squared: float  # the share of the estimates' variance that is not chance
    p_heterogeneity: float  # of Cochran's Q

    def test(self, alpha: float) -> Estimate:
        return t_estimate("hartung-knapp", self.mean, self.error, len(self.weights) - 1, alpha)

    def range_for_another(self, alpha: float) -> tuple[float, float]:
        """Higgins, Thompson and Spiegelhalter's formula says where the true value of one more is likely to lie."""
        reach = float(-stdtrit(len(self.weights) - 2, alpha / 2) * np.hypot(self.tau, self.error))
        return self.mean - reach, self.mean + reach


def random_effects(values: np.ndarray, variances: np.ndarray, test_to_train: float = 0.0) -> RandomEffects:
    """It uses restricted maximum likelihood, and Hartung and Knapp's standard error. The variances are positive.

    Where the estimates come from fits that share training rows, Nadeau and Bengio's factor widens it. The variance
    that chance gives the mean is then added once more: an unstable learner carries one centre's chance, through
    its training rows, into all the others' scores, where their spread cannot show it.
    """
    count = len(values)
    between = _variance_between(values, variances)
    weights = 1 / (variances + between)
    weights /= weights.sum()
    mean = weights @ values
    variance = weights @ (values - mean) ** 2 / (count - 1) if has_variance(values) else 0.0
    if test_to_train:
        variance = variance * (1 + count * test_to_train) + weights**2 @ variances
    precisions = 1 / variances
    q = precisions @ (values - np.average(values, weights=precisions)) ** 2
    typical = (count - 1) * precisions.sum() / (precisions.sum() ** 2 - precisions @ precisions)
    return RandomEffects(
        mean=float(mean),
        error=float(np.sqrt(variance)),
        weights=weights,
        tau=float(np.sqrt(between)),
        i_squared=float(between / (between + typical)),
        p_heterogeneity=float(chdtrc(count - 1, q)),
    )


def _variance_between(values: np.ndarray, variances: np.ndarray) -> float:
    from scipy.optimize import minimize_scalar

    def deviance(tau: float) -> float:
        weights = 1 / (variances + tau**2)
        residuals = values - weights @ values / weights.sum()
        return float(weights @ residuals**2 - np.log(weights).sum() + np.log(weights.sum()))

    if not has_variance(values):
        return 0.0
    # The likelihood can have two peaks, so a grid finds the higher one first.
    grid = np.linspace(0, np.ptp(values), 41)
    best = int(np.argmin([deviance(tau) for tau in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    tau = minimize_scalar(deviance, bounds=bounds, method="bounded", options={"xatol": 1e-8 * grid[-1]}).x
    return float(tau**2) if deviance(tau) < deviance(0.0) - 1e-10 else 0.0
