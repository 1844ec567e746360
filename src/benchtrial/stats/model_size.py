"""Riley's criteria give the rows that it takes to develop a prediction model, or to validate one.

R² is Cox and Snell's for events, and the adjusted one for a number. Each result has the rows for each criterion.
"""

from collections.abc import Callable
from math import asinh, ceil, exp, log, log1p, sqrt
from typing import NamedTuple

import numpy as np

Needed = dict[str, int]

OVERFITTING = "shrinkage", "optimism"
MOST_ROWS = 2**40
_Z, _SHRINKAGE, _OPTIMISM, _RISK_MARGIN, _RELATIVE_MARGIN = 1.96, 0.9, 0.05, 0.05, 0.1
_FREEDOM_FOR_AN_SD = 234  # it is then known within a tenth


class Widths(NamedTuple):
    """They are those of the 95% intervals that a validation aims at."""

    score: float = 0.1
    slope: float = 0.2
    observed_expected: float = 0.2


def highest_r2(prevalence: float) -> float:
    return 1 - exp(2 * (prevalence * log(prevalence) + (1 - prevalence) * log1p(-prevalence)))


def highest_censored_r2(event_share: float) -> float:
    return 1 - exp(2 * event_share * (log(event_share) - 1))


def r2_of_auc(auc: float, prevalence: float) -> float:
    from scipy.special import expit, log_expit

    odds, shares = _log_odds(auc, prevalence)
    likelihood = shares @ (expit(odds) * log_expit(odds) + expit(-odds) * log_expit(-odds))
    return 1 - (1 - highest_r2(prevalence)) * exp(-2 * likelihood)


def r2_of_c_index(c_index: float, event_share: float) -> float:
    """It goes by way of Royston's D, as Riley and others advise."""
    d = 5.5 * (c_index - 0.5) + 10.26 * (c_index - 0.5) ** 3
    # Royston's R² from D, turned into O'Quigley's, leaves this share unexplained for each event.
    return 1 - (1 / (1 + d**2 * np.pi / 8)) ** event_share


def _log_odds(auc: float, prevalence: float) -> tuple[np.ndarray, np.ndarray]:
    """Give true log odds that are normal in each class, as points with their shares of the rows."""
    from scipy.special import ndtri

    sd, (points, shares) = sqrt(2) * ndtri(auc), np.polynomial.hermite_e.hermegauss(80)
    odds = log(prevalence / (1 - prevalence)) + sd * points + np.array([[-0.5], [0.5]]) * sd**2
    return odds.ravel(), np.outer([1 - prevalence, prevalence], shares / shares.sum()).ravel()


def _fewest(enough: Callable[[int], bool], least: int = 2) -> int:
    from bisect import bisect_left

    return least + bisect_left(range(least, MOST_ROWS), True, key=enough)


# Development


def against_overfitting(parameters: int, r2: float, highest: float) -> Needed:
    r2 = min(r2, 0.89)  # the formula holds only below the shrinkage, and a stronger model needs no more

    def rows(shrinkage: float) -> int:
        return ceil(parameters / ((shrinkage - 1) * log1p(-r2 / shrinkage)))

    return {"shrinkage": rows(_SHRINKAGE), "optimism": rows(r2 / (r2 + _OPTIMISM * highest))}


def for_two_classes(parameters: int, r2: float, prevalence: float) -> Needed:
    overall = ceil((_Z / _RISK_MARGIN) ** 2 * prevalence * (1 - prevalence))
    return against_overfitting(parameters, r2, highest_r2(prevalence)) | {"overall_risk": overall}


def for_censored(parameters: int, r2: float, rate: float, follow_up: float, horizon: float) -> Needed:
    """The rate is taken as constant."""

    def precise(rows: int) -> bool:
        lowest = max(rate - _Z * sqrt(rate / (rows * follow_up)), 0)
        highest = rate + _Z * sqrt(rate / (rows * follow_up))
        free = np.exp(-horizon * np.array([lowest, rate, highest]))
        return bool(-np.diff(free).min() <= _RISK_MARGIN)

    overfitting = against_overfitting(parameters, r2, highest_censored_r2(rate * follow_up))
    return overfitting | {"overall_risk": _fewest(precise)}


def for_a_number(parameters: int, r2: float, sd_over_mean: float | None = None) -> Needed:
    from scipy.special import stdtrit

    def shrinks_little(rows: int) -> bool:
        apparent = (r2 * (rows - parameters - 1) + parameters) / (rows - 1)
        return 1 + (parameters - 2) / (rows * log1p(-apparent)) >= _SHRINKAGE

    needed = {
        "shrinkage": _fewest(shrinks_little, parameters + 2),
        "optimism": ceil(round(1 + parameters * (1 - r2) / _OPTIMISM, 6)),
        "residual_sd": _FREEDOM_FOR_AN_SD + parameters,
    }
    if (spread := sd_over_mean) is not None:
        needed["overall_mean"] = _fewest(
            lambda rows: (
                stdtrit(rows - parameters - 1, 0.975) * spread * sqrt((1 - r2) / rows) <= _RELATIVE_MARGIN
            ),
            parameters + 2,
        )
    return needed


# Validation, of a model that is calibrated


def to_validate_risks(auc: float, prevalence: float, widths: Widths) -> Needed:
    from scipy.special import expit

    def precise_auc(rows: int) -> bool:  # by Newcombe's variance
        pairs = 1 + (rows / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        variance = auc * (1 - auc) * pairs / (rows**2 * prevalence * (1 - prevalence))
        return 2 * _Z * sqrt(variance) <= widths.score

    odds, shares = _log_odds(auc, prevalence)
    information = shares * expit(odds) * expit(-odds)
    about_the_slope = information @ (odds - np.average(odds, weights=information)) ** 2
    # pmvalsampsize rounds this error up to four decimals, and reviewers check against it.
    error = ceil(1e4 * asinh(widths.observed_expected / 2) / _Z) / 1e4
    return {
        "auc": _fewest(precise_auc),
        "slope": ceil((2 * _Z / widths.slope) ** 2 / about_the_slope),
        "observed_expected": ceil((1 - prevalence) / (prevalence * error**2)),
    }


def to_validate_numbers(r2: float, widths: Widths) -> Needed:
    """These are Archer's, but for the mean error, whose margin depends on the outcome's units."""
    return {
        "r2": ceil(4 * r2 * (1 - r2) ** 2 * (2 * _Z / widths.score) ** 2),
        "slope": ceil((1 - r2) / r2 * (2 * _Z / widths.slope) ** 2 + 1),
        "residual_sd": _FREEDOM_FOR_AN_SD + 1,
    }


def aim(criterion: str, widths: Widths) -> str:
    """It follows "for"."""
    return {
        "shrinkage": "coefficients that need to shrink by 10% at most",
        "optimism": "an R² that is too high by 0.05 at most",
        "overall_risk": "an overall risk that is known within 0.05",
        "overall_mean": "a mean that is known within 10%",
        "residual_sd": "a residual sd that is known within 10%",
        "auc": f"an interval of the AUC {widths.score:g} wide",
        "r2": f"an interval of R² {widths.score:g} wide",
        "slope": f"an interval of the calibration slope {widths.slope:g} wide",
        "observed_expected": f"an interval of observed over expected {widths.observed_expected:g} wide",
    }[criterion]
