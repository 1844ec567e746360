"""The measures of predictions of a time to an event.

Each gives the score plus each row's influence on it, from the truth, the prediction and each row's share. All values
are NaN where the score is undefined.
"""

from collections.abc import Callable

import numpy as np

from ..stats.on_rows.censoring import censoring_influence, followed_to, outcome_by, ratio, uncensored
from ..stats.on_rows.concordance import concordance, concordance_values
from ..tasks import Prediction
from .formulas import by_level

_LEFT_BY_THE_END = 0.8  # the share of the rows whose follow-up is over where the integral stops
_LEAST_CHANCE = 1e-3  # of staying uncensored, where a test row outlasts the training rows

AT_HORIZON = ("uno_c", "auc", "brier")


def c_index(truth: np.ndarray, prediction: Prediction, shares: np.ndarray) -> np.ndarray:
    return concordance_values(truth, prediction.as_output("ranking"), shares)


def uno_c(truth: np.ndarray, prediction: Prediction, shares: np.ndarray) -> np.ndarray:
    return concordance_values(truth, prediction.as_output("ranking"), shares, prediction.horizon)


def auc(truth: np.ndarray, prediction: Prediction, shares: np.ndarray) -> np.ndarray:
    """It sets the rows with the event by the horizon against all others, also those with a competing event."""
    events, weights = outcome_by(truth, horizon := prediction.horizon, shares)
    (others, cases), cell = by_level(events, prediction.point, shares * weights)
    if not (others.any() and cases.any() and followed_to(truth, horizon)):
        return np.full(len(truth), np.nan)
    beats, beaten_by = (
        (others.cumsum() - others / 2) / others.sum(),
        1 - (cases.cumsum() - cases / 2) / cases.sum(),
    )
    score = beats @ cases / cases.sum()
    terms = (
        weights * np.concatenate([(beaten_by - score) / others.sum(), (beats - score) / cases.sum()])[cell]
    )
    return score + terms + censoring_influence(truth, horizon, terms, shares)


def brier(truth: np.ndarray, prediction: Prediction, shares: np.ndarray) -> np.ndarray:
    if not followed_to(truth, horizon := prediction.horizon):
        return np.full(len(truth), np.nan)
    events, weights = outcome_by(truth, horizon, shares)
    terms = weights * (events - prediction.point) ** 2
    return terms + censoring_influence(truth, horizon, terms, shares)


def integrated_brier(truth: np.ndarray, prediction: Prediction, shares: np.ndarray) -> np.ndarray:
    """It is the mean of the Brier score over time, by trapezoids between the rows' distinct times."""
    assert prediction.timeline
    assert prediction.training, "a prediction is scored after `learnt_from`"
    time, status = truth.T
    times, rank = np.unique(time, return_inverse=True)
    times = times[: np.bincount(rank, shares).cumsum().searchsorted(_LEFT_BY_THE_END + 1e-9) + 1]
    if len(times) < 2:
        return np.full(len(truth), np.nan)
    spans = np.convolve(np.diff(times), [0.5, 0.5]) / np.ptp(times)
    chance, knots = uncensored(prediction.training.truth), np.array(prediction.timeline.times)
    place, risks = np.interp(times, knots, np.arange(len(knots))), prediction.as_output("risk_curve")
    before, first = np.minimum(rank, len(times)), np.zeros_like(rank)
    followed = _squares(risks, place, spans / np.maximum(chance.at(times), _LEAST_CHANCE), first, before)
    ended = _squares(risks - (status == 1)[:, None], place, spans, before, first + len(times))
    return followed + ended * ratio(status > 0, np.maximum(chance.before(time), _LEAST_CHANCE))


def _squares(
    curves: np.ndarray, place: np.ndarray, weights: np.ndarray, start: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """Sums each row's weighted squares over its range of places. A curve is straight between its columns."""
    column, part = np.divmod(place, 1)
    moments = np.pad(weights * part ** np.arange(3)[:, None], ((0, 0), (1, 0))).cumsum(axis=1)
    edges, total = column.searchsorted(np.arange(curves.shape[1] + 1)), np.zeros(len(curves))
    for k in np.flatnonzero(np.diff(edges)):
        low, high = (np.minimum(np.maximum(end, edges[k]), edges[k + 1]) for end in (start, stop))
        plain, linear, square = moments[:, high] - moments[:, low]
        level = curves[:, k]
        rise = curves[:, min(k + 1, curves.shape[1] - 1)] - level
        total += level**2 * plain + 2 * level * rise * linear + rise**2 * square
    return total


ROW_VALUES: dict[str, Callable[[np.ndarray, Prediction, np.ndarray], np.ndarray]] = {
    own.__name__: own for own in (c_index, uno_c, auc, brier, integrated_brier)
}


def score(name: str, truth: np.ndarray, prediction: Prediction, weights: np.ndarray | None = None) -> float:
    if name == "c_index":  # tuning asks for it often, and it takes half the time without the influence
        return concordance(truth, prediction.as_output("ranking"), weights)
    shares = np.full(len(truth), 1 / len(truth)) if weights is None else weights / weights.sum()
    return float(shares @ ROW_VALUES[name](truth, prediction, shares))
