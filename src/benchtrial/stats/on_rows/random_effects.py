"""Pool estimates whose true values differ, as centres' do."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, stdtrit

from ..paired import Estimate, has_variance, t_estimate

FEWEST_FOR_A_SPREAD = 3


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

    def range_for_another(self, alpha: float, around: Estimate | None = None) -> tuple[float, float]:
        """Higgins, Thompson and Spiegelhalter's formula says where the true value of one more is likely to lie.

        `around` is another estimate of the mean, whose uncertainty then takes the place of its own.
        """
        critical = float(-stdtrit(len(self.weights) - 2, alpha / 2))
        mean = around.difference if around else self.mean
        reach = float(np.hypot(critical * self.tau, around.high - mean if around else critical * self.error))
        return mean - reach, mean + reach


def random_effects(values: np.ndarray, variances: np.ndarray) -> RandomEffects:
    """It uses restricted maximum likelihood, and Hartung and Knapp's standard error. The variances are positive."""
    count = len(values)
    between = _variance_between(values, variances)
    weights = 1 / (variances + between)
    weights /= weights.sum()
    mean = weights @ values
    variance = weights @ (values - mean) ** 2 / (count - 1) if has_variance(values) else 0.0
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
