"""Pool estimates whose true values differ, as centres' do."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import chdtrc, ndtr

from ..paired import Estimate, has_variance, t_estimate

FEWEST_FOR_A_SPREAD = 3
_TAUS = 200


@dataclass(frozen=True)
class RandomEffects:
    values: np.ndarray
    variances: np.ndarray
    mean: float
    error: float
    weights: np.ndarray  # they sum to 1
    tau: float  # the sd of the true values
    i_squared: float  # the share of the estimates' variance that is not chance
    p_heterogeneity: float  # of Cochran's Q

    def test(self, alpha: float) -> Estimate:
        return t_estimate("hartung-knapp", self.mean, self.error, len(self.weights) - 1, alpha)

    def range_for_another(self, alpha: float, around: Estimate | None = None) -> tuple[float, float]:
        """Say where the true value of one more is likely to lie.

        The usual formula takes tau as known, and misses one in five where its estimate is often 0. This averages
        over every tau that the estimates allow, with a flat prior. `around` is another estimate of the mean, whose
        uncertainty then takes the place of its own.
        """
        from scipy.optimize import brentq

        slopes = np.tan(np.linspace(0, np.pi / 2, 2 * _TAUS + 1)[1::2])
        taus = slopes * np.hypot(self.tau, np.sqrt(np.median(self.variances)))
        deviances = _deviance(taus, self.values, self.variances)
        chances = np.exp((deviances.min() - deviances) / 2) * (1 + slopes**2)
        of_the_mean = 0 if around else 1 / (1 / (self.variances + taus[:, None] ** 2)).sum(axis=1)
        sds = np.sqrt(taus**2 + of_the_mean)
        reach = sds[-1] * brentq(
            lambda share: np.average(ndtr(-share * sds[-1] / sds), weights=chances) - alpha / 2, 0, 40
        )
        mean = around.difference if around else self.mean
        reach = float(np.hypot(reach, around.high - mean if around else 0))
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
        values=values,
        variances=variances,
        mean=float(mean),
        error=float(np.sqrt(variance)),
        weights=weights,
        tau=float(np.sqrt(between)),
        i_squared=float(between / (between + typical)),
        p_heterogeneity=float(chdtrc(count - 1, q)),
    )


def range_by_sizes(
    values: np.ndarray, variances: np.ndarray, sizes: np.ndarray, alpha: float
) -> tuple[float, float]:
    """Give the range for another from one variance per row. A centre's own moves with its value, which shifts it."""
    return random_effects(values, sizes.sum() / (1 / variances).sum() / sizes).range_for_another(alpha)


def _deviance(tau: np.ndarray | float, values: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """It is that of the restricted likelihood, for each tau."""
    weights = 1 / (variances + np.square(tau)[..., None])
    total = weights.sum(axis=-1)
    residuals = values - (weights @ values / total)[..., None]
    return (weights * residuals**2 - np.log(weights)).sum(axis=-1) + np.log(total)


def _variance_between(values: np.ndarray, variances: np.ndarray) -> float:
    from scipy.optimize import minimize_scalar

    deviance = partial(_deviance, values=values, variances=variances)
    if not has_variance(values):
        return 0.0
    # The likelihood can have two peaks, so a grid finds the higher one first.
    grid = np.linspace(0, np.ptp(values), 41)
    best = int(np.argmin(deviance(grid)))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    tau = minimize_scalar(deviance, bounds=bounds, method="bounded", options={"xatol": 1e-8 * grid[-1]}).x
    return float(tau**2) if deviance(tau) < deviance(0.0) - 1e-10 else 0.0
