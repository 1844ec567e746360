"""The built-in measures. One that is undefined on these rows, such as AUC on one class, is NaN."""

from collections.abc import Callable

import numpy as np

LOG_LOSS_CLIP = 1e-15


def accuracy(truth: np.ndarray, labels: np.ndarray) -> float:
    return np.count_nonzero(truth == labels) / len(truth)


def balanced_accuracy(truth: np.ndarray, labels: np.ndarray) -> float:
    rows, hits = np.bincount(truth), np.bincount(truth, weights=truth == labels)
    return float(np.mean(hits[rows > 0] / rows[rows > 0])) if np.count_nonzero(rows) > 1 else np.nan


def error(truth: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> float:
    return float(np.average(truth != labels, weights=weights))


def f1(truth: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Scores the positive class; or, with more than two, averages over those that occur or are predicted."""
    hits, actual, predicted = tallies(truth, labels, weights)
    if np.count_nonzero(actual) < 2:
        return np.nan
    scored = [1] if len(actual) == 2 else np.flatnonzero(actual + predicted)
    return float(np.mean(2 * hits[scored] / (actual + predicted)[scored]))


def mcc(truth: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Matthews' correlation is in Gorodkin's form for any number of classes. Predicting one class earns 0."""
    hits, actual, predicted = tallies(truth, labels, weights)
    if np.count_nonzero(actual) < 2:
        return np.nan
    if np.count_nonzero(predicted) < 2:
        return 0.0
    spread = (1 - actual @ actual) * (1 - predicted @ predicted)
    return float(np.clip((hits.sum() - actual @ predicted) / np.sqrt(spread), -1, 1))


def tallies(truth: np.ndarray, labels: np.ndarray, weights: np.ndarray | None) -> list[np.ndarray]:
    """Gives each class's shares of all rows that are rightly predicted as it, are of it, and are predicted as it."""
    weights = np.ones(len(truth)) if weights is None else weights
    classes = max(truth.max(), labels.max()) + 1
    counted = (truth, weights * (truth == labels)), (truth, weights), (labels, weights)
    return [np.bincount(rows, own, classes) / weights.sum() for rows, own in counted]


def brier(truth: np.ndarray, probabilities: np.ndarray) -> float:
    """It is half the sum of squares over the classes, which for two is the usual (p - y)²."""
    errors = probabilities - (truth[:, None] == np.arange(probabilities.shape[1]))
    return float((errors * errors).sum() / (2 * len(truth)))


def log_loss(truth: np.ndarray, probabilities: np.ndarray) -> float:
    return float(-np.log(np.maximum(probabilities[np.arange(len(truth)), truth], LOG_LOSS_CLIP)).mean())


def auc(truth: np.ndarray, scores: np.ndarray) -> float:
    return _one_against_rest(truth, scores, _auc)


def average_precision(truth: np.ndarray, scores: np.ndarray) -> float:
    return _one_against_rest(truth, scores, _average_precision)


def r2(truth: np.ndarray, values: np.ndarray) -> float:
    return float(1 - np.mean((truth - values) ** 2) / truth.var()) if np.ptp(truth) > 0 else np.nan


def rmse(truth: np.ndarray, values: np.ndarray) -> float:
    return float(np.sqrt(np.mean((truth - values) ** 2)))


def mae(truth: np.ndarray, values: np.ndarray) -> float:
    return float(np.abs(truth - values).mean())


def margins(scores: np.ndarray) -> np.ndarray:
    """Gives each class's lead, which rounds alike whichever of two is positive. Log odds keep tiny risks apart."""
    if ((scores > 0) & (scores < 1e-12)).any() and scores.min() >= 0 and scores.max(axis=1).min() > 0:
        with np.errstate(divide="ignore"):
            scores = np.log(scores)
    return scores - scores[:, ::-1]


def _one_against_rest(
    truth: np.ndarray, scores: np.ndarray, measure: Callable[[np.ndarray, np.ndarray], float]
) -> float:
    present = np.flatnonzero(np.bincount(truth))
    if len(present) < 2:
        return np.nan
    labels = present
    if scores.shape[1] == 2:
        labels, scores = present[1:], margins(scores)
    values = [measure(np.sort(scores[truth == k, k]), np.sort(scores[truth != k, k])) for k in labels]
    return sum(values) / len(values)


def _auc(positive: np.ndarray, negative: np.ndarray) -> float:
    """A tie earns one half."""
    beaten = negative.searchsorted(positive, "left").sum() + negative.searchsorted(positive, "right").sum()
    return float(beaten / (2 * len(positive) * len(negative)))


def _average_precision(positive: np.ndarray, negative: np.ndarray) -> float:
    hits, misses = (len(scores) - scores.searchsorted(positive, "left") for scores in (positive, negative))
    return float(np.mean(hits / (hits + misses)))
