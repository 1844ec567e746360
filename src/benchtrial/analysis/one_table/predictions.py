"""What one dataset's out-of-fold predictions show beyond the scores."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...measures import SECONDS
from ...resampling.base import Tested
from ...stats.on_rows import risk_curves
from ...stats.on_rows.pooled import Bounded, over_repeats
from ...tables import table, where
from ..evidence import Evidence
from .by_subgroup import by_subgroup
from .decisions import decisions
from .pooled import Pooled, only_dataset, repeats_of, tested_learners, trusted

_COLUMNS = {
    "yardstick": "measure score",
    "roc": "learner false_positive_rate true_positive_rate",
    "calibration": "learner predicted observed",
    "calibration_lines": "learner slope intercept slope_low slope_high intercept_low intercept_high",
    "net_benefit": "learner threshold net_benefit treat_all",
    "confusion": "learner actual predicted share",
}
_FALSE_RATES, _THRESHOLDS = np.linspace(0, 1, 101), np.arange(1, 100) / 100
_MOST_CLASSES_TABULATED = 30
# Of the variance, set by simulation. A sample whose signal is strong by chance raises the cross-validated slope and
# lowers that of its model on new rows, so Wald's interval alone is too narrow.
_SLOPE_INFLATION = 1.5


def _rows(evidence: Evidence) -> dict[str, list[tuple[Any, ...]]]:
    """Of every table at once, so that each learner's predictions are read once. Only one dataset has any."""
    rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    if (dataset := only_dataset(evidence)) is None:
        return rows
    for learner, folds in tested_learners(evidence, dataset):
        repeats = repeats_of(folds)
        for name, columns in _curves(folds, len(repeats), dataset.task.classes).items():
            rows[name] += [(learner, *point) for point in zip(*columns, strict=True)]
        if len(dataset.task.classes) == 2 and folds[0].prediction.output == "probability":
            rows["calibration_lines"] += _line(evidence, dataset, learner, repeats, len(folds))
        rows["yardstick"] = _yardstick(evidence, dataset, repeats[0], folds)
    return rows


def _yardstick(
    evidence: Evidence, dataset: Dataset, every: Pooled, folds: list[Tested]
) -> list[tuple[Any, ...]]:
    """Centres and periods differ in their outcomes, so there it is scored in each, as the learners are."""
    parts = [replace(every, prediction=dataset.task.guess(every.truth, every.weights))]
    if dataset.centres or dataset.timing:
        parts = [parts[0].take(np.flatnonzero(np.isin(every.rows, fold.rows))) for fold in folds]
    return [
        (
            own.name,
            pd.Series([own.score(p.truth, p.prediction, p.weights) for p in parts if len(p.rows)]).mean(),
        )
        for own in evidence.measures
        if own.formula and not own.version
    ]


def _table_of(name: str) -> Callable[[Evidence], pd.DataFrame]:
    return lambda evidence: table(_COLUMNS[name], evidence.get(_rows)[name])


PREDICTION_TABLES = {name: _table_of(name) for name in _COLUMNS} | {
    "decisions": decisions,
    "by_subgroup": by_subgroup,
}


def _curves(folds: list[Tested], repeats: int, classes: tuple[str, ...]) -> dict[str, Any]:
    """Per table, its columns after the learner's."""
    every, found = Pooled.of(folds), dict[str, Any]()
    truth, points, weights = every.truth, every.prediction.point, every.weights
    bins = int(np.clip(len(truth) / repeats // 20, 3, 10))
    if not classes:
        return {"calibration": risk_curves.calibration_bins(truth, points, bins, weights)}
    if (count := len(classes)) <= _MOST_CLASSES_TABULATED and every.prediction.offers("label"):
        counts = np.bincount(truth * count + points, weights, count**2).reshape(count, -1)
        totals = counts.sum(axis=1, keepdims=True)
        shares = counts / np.where(totals > 0, totals, 1)
        found["confusion"] = np.repeat(classes, count), np.tile(classes, count), shares.ravel()
    if count > 2 or every.prediction.output == "label":
        return found
    # Each fold has its own model, and so its own curve, just as it has its own AUC.
    mixed = [own for own in (Pooled.of([fold]) for fold in folds) if 0 < own.events.sum() < len(own.rows)]
    if curves := [risk_curves.roc_curve(own.events, own.risks, _FALSE_RATES, own.weights) for own in mixed]:
        found["roc"] = _FALSE_RATES, np.mean(curves, axis=0)
    if every.prediction.output == "probability":
        found["calibration"] = risk_curves.calibration_bins(every.events, every.risks, bins, weights)
        own, treat_all = (
            risk_curves.net_benefit(every.events, risks, _THRESHOLDS, weights)
            for risks in (every.risks, np.ones(len(truth)))
        )
        found["net_benefit"] = _THRESHOLDS, own, treat_all
    return found


def calibration_of(repeats: list[Pooled], cross_validated: bool, alpha: float) -> tuple[Bounded, Bounded]:
    """The slope and the intercept."""
    lines = [risk_curves.calibration_line(own.events, own.risks, own.weights, own.groups) for own in repeats]
    inflation = _SLOPE_INFLATION if cross_validated else 1
    slopes = [slope._replace(variance=inflation * slope.variance) for slope, _ in lines]
    return over_repeats(slopes, alpha), over_repeats([intercept for _, intercept in lines], alpha)


def _line(
    evidence: Evidence, dataset: Dataset, learner: str, repeats: list[Pooled], fits: int
) -> list[tuple[Any, ...]]:
    fitted = where(evidence.scores, learner=learner)[SECONDS.name].any()  # a given column takes no time
    line = calibration_of(repeats, bool(fitted) and fits > len(repeats), evidence.analysis.alpha)
    slope, intercept = (trusted(part, dataset) for part in line)
    if np.isnan(intercept.estimate):
        return []
    return [
        (learner, slope.estimate, intercept.estimate, slope.low, slope.high, intercept.low, intercept.high)
    ]
