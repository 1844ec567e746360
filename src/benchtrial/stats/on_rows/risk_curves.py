"""These curves judge risks across thresholds. `events` is boolean, and a row counts as often as its weight."""

import numpy as np

from .. import wald
from .pooled import RepeatEstimate

_CLIP = 0.001
_MOST_STEPS = 100
_UNDEFINED = RepeatEstimate(np.nan, np.nan, np.nan)


def flagged(scores: np.ndarray, thresholds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sum the weight of the rows at or above each threshold."""
    order = np.argsort(scores)
    return np.r_[weights[order][::-1].cumsum()[::-1], 0][scores[order].searchsorted(thresholds)]


def roc_curve(
    events: np.ndarray, scores: np.ndarray, false_rates: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Give the true positive rate at each of the given false positive rates."""
    weights, thresholds = _or_ones(weights, events), np.r_[np.inf, np.unique(scores)[::-1]]
    true, false = (flagged(scores[side], thresholds, weights[side]) for side in (events, ~events))
    return np.interp(false_rates, 1 - (false[-1] - false) / false[-1], true / true[-1])


def net_benefit(
    events: np.ndarray, risks: np.ndarray, thresholds: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """It is true positives per row, less false ones weighted by the threshold's odds (Vickers and Elkin, 2006)."""
    weights = _or_ones(weights, events)
    true, false = (flagged(risks[side], thresholds, weights[side]) for side in (events, ~events))
    return (true - false * thresholds / (1 - thresholds)) / weights.sum()


def calibration_bins(
    events: np.ndarray, risks: np.ndarray, bins: int, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Give the mean risk and the share of events, in bins of about equal size.

    A risk that would fill a bin has one to itself, and so has each of a few distinct risks.
    """
    distinct, position, counts = np.unique(risks, return_inverse=True, return_counts=True)
    if len(distinct) <= bins:
        bin_of = position
    else:
        edges = np.quantile(risks, np.arange(1, bins) / bins)
        tied = distinct[counts * bins >= len(risks)]
        bin_of = np.unique(np.r_[edges, tied, np.nextafter(tied, -np.inf)]).searchsorted(risks)
    weights = _or_ones(weights, events)
    sizes = np.bincount(bin_of, weights)
    predicted, observed = (np.bincount(bin_of, weights * values) for values in (risks, events))
    return predicted[sizes > 0] / sizes[sizes > 0], observed[sizes > 0] / sizes[sizes > 0]


def calibration_line(
    events: np.ndarray, risks: np.ndarray, weights: np.ndarray | None = None, groups: np.ndarray | None = None
) -> tuple[RepeatEstimate, RepeatEstimate]:
    """Fit the slope on the log odds (ideally 1), and the intercept with that slope held at 1 (ideally 0)."""
    from scipy.optimize import brentq
    from scipy.special import expit, logit

    if events.all() or not events.any():
        return _UNDEFINED, _UNDEFINED
    odds = logit(np.clip(risks, *clipping_bounds(risks, events.mean())))
    counted = _or_ones(weights, events)

    def measured(estimate: float, design: np.ndarray, fitted: np.ndarray) -> RepeatEstimate:
        """It estimates the coefficient of the design's last column."""
        independent = weights is None and groups is None
        gradients = None if independent else design * (counted * (events - fitted))[:, None]
        variance = wald.variances(_information(design, fitted, counted), gradients, groups)[-1, -1]
        return RepeatEstimate(estimate, variance, wald.freedom(groups))

    shift = float(brentq(lambda shift: counted @ (expit(odds + shift) - events), -80, 80))
    intercept = measured(shift, np.ones((len(odds), 1)), expit(odds + shift))
    overlap = odds[events].min() < odds[~events].max() and odds[~events].min() < odds[events].max()
    if not overlap or np.ptp(odds) < 1e-9:  # no slope is the likeliest
        return _UNDEFINED, intercept
    design = np.column_stack([np.ones(len(odds)), odds - odds.mean()])
    line = _likeliest_line(design, events, counted)
    return measured(line[1], design, expit(design @ line)), intercept


def clipping_bounds(risks: np.ndarray, rate: float) -> tuple[float, float]:
    """A risk of 0 or 1 has no log odds. A rare outcome's risks may go down to its rate squared."""
    plausible = risks[(risks > rate**2) & (1 - risks > (1 - rate) ** 2)]
    return float(plausible.min(initial=_CLIP)), float(plausible.max(initial=1 - _CLIP))


def _likeliest_line(design: np.ndarray, events: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """It uses Newton's method, with step halving."""
    from scipy.special import expit, log_expit

    def likelihood(line: np.ndarray) -> float:
        return weights @ log_expit(np.where(events, 1, -1) * (design @ line))

    line = np.zeros(2)
    for _ in range(_MOST_STEPS):
        fitted, reached = expit(design @ line), likelihood(line)
        gradient = (weights * (events - fitted)) @ design
        step = np.linalg.lstsq(_information(design, fitted, weights), gradient, rcond=None)[0]
        if np.abs(design @ step).max() < 1e-6:
            return line + step
        while likelihood(line + step) < reached * (1 + 1e-12):
            step /= 2
        line += step
    return np.full(2, np.nan)


def _information(design: np.ndarray, fitted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return design.T @ (design * (weights * fitted * (1 - fitted))[:, None])


def _or_ones(weights: np.ndarray | None, rows: np.ndarray) -> np.ndarray:
    return np.ones(len(rows)) if weights is None else weights
