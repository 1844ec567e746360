"""The built-in measures where a row counts as often as its weight. Every weight is above zero."""

from collections.abc import Callable

import numpy as np

from .formulas import LOG_LOSS_CLIP, margins

WeightedFormula = Callable[[np.ndarray, np.ndarray, np.ndarray], float]
"""It takes the truth, the prediction and the weights."""


def accuracy(truth: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    return _mean(truth == labels, weights)


def balanced_accuracy(truth: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    rows, hits = np.bincount(truth, weights), np.bincount(truth, weights * (truth == labels))
    return float(np.mean(hits[rows > 0] / rows[rows > 0])) if np.count_nonzero(rows) > 1 else np.nan


def brier(truth: np.ndarray, probabilities: np.ndarray, weights: np.ndarray) -> float:
    errors = probabilities - (truth[:, None] == np.arange(probabilities.shape[1]))
    return float((weights @ (errors * errors)).sum() / (2 * weights.sum()))


def log_loss(truth: np.ndarray, probabilities: np.ndarray, weights: np.ndarray) -> float:
    return _mean(-np.log(np.maximum(probabilities[np.arange(len(truth)), truth], LOG_LOSS_CLIP)), weights)


def auc(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> float:
    return _one_against_rest(truth, scores, weights, _auc)


def average_precision(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> float:
    return _one_against_rest(truth, scores, weights, _average_precision)


def r2(truth: np.ndarray, values: np.ndarray, weights: np.ndarray) -> float:
    if not np.ptp(truth) > 0:
        return np.nan
    return 1 - _mean((truth - values) ** 2, weights) / _mean((truth - _mean(truth, weights)) ** 2, weights)


def rmse(truth: np.ndarray, values: np.ndarray, weights: np.ndarray) -> float:
    return float(np.sqrt(_mean((truth - values) ** 2, weights)))


def mae(truth: np.ndarray, values: np.ndarray, weights: np.ndarray) -> float:
    return _mean(np.abs(truth - values), weights)


def _mean(values: np.ndarray, weights: np.ndarray) -> float:
    return float(values @ weights / weights.sum())


def _one_against_rest(
    truth: np.ndarray,
    scores: np.ndarray,
    weights: np.ndarray,
    measure: Callable[[np.ndarray, np.ndarray], float],
) -> float:
    """`measure` gets the weight of the class, and of the rest, at each distinct score from the lowest up."""
    labels = np.flatnonzero(np.bincount(truth))
    if len(labels) < 2:
        return np.nan
    if scores.shape[1] == 2:  # the difference rounds alike whichever class is called positive
        labels, scores = labels[1:], margins(scores)
    values = []
    for label in labels:
        rank = np.unique(scores[:, label], return_inverse=True)[1]
        own = weights * (truth == label)
        values.append(measure(np.bincount(rank, own), np.bincount(rank, weights - own)))
    return sum(values) / len(values)


def _auc(positive: np.ndarray, negative: np.ndarray) -> float:
    return float(positive @ (np.cumsum(negative) - negative / 2) / (positive.sum() * negative.sum()))


def _average_precision(positive: np.ndarray, negative: np.ndarray) -> float:
    hits, flagged = np.cumsum(positive[::-1]), np.cumsum((positive + negative)[::-1])
    return _mean(hits / flagged, positive[::-1])


WEIGHTED: dict[str, WeightedFormula] = {
    formula.__name__: formula
    for formula in (accuracy, balanced_accuracy, brier, log_loss, auc, average_precision, r2, rmse, mae)
}
