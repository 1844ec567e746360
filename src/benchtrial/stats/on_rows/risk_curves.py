"""These curves judge risks across thresholds. `events` is boolean, and a row counts as often as its weight."""

import numpy as np

_CLIP = 0.001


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


def bins_of(risks: np.ndarray, bins: int) -> np.ndarray:
    """Number each row's bin, in bins of about equal size.

    A risk that would fill a bin has one to itself, and so has each of a few distinct risks.
    """
    distinct, position, counts = np.unique(risks, return_inverse=True, return_counts=True)
    if len(distinct) <= bins:
        return position
    edges = np.quantile(risks, np.arange(1, bins) / bins)
    tied = distinct[counts * bins >= len(risks)]
    edges = np.unique(np.r_[edges, tied, np.nextafter(tied, -np.inf)])
    return np.unique(edges.searchsorted(risks), return_inverse=True)[1]


def clipping_bounds(risks: np.ndarray, rate: float) -> tuple[float, float]:
    """A risk of 0 or 1 has no log odds. A rare outcome's risks may go down to its rate squared."""
    plausible = risks[(risks > rate**2) & (1 - risks > (1 - rate) ** 2)]
    return float(plausible.min(initial=_CLIP)), float(plausible.max(initial=1 - _CLIP))


def _or_ones(weights: np.ndarray | None, rows: np.ndarray) -> np.ndarray:
    return np.ones(len(rows)) if weights is None else weights
