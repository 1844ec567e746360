"""These tables give what one dataset's out-of-fold predictions show beyond the scores."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...measures import SECONDS
from ...resampling.base import Tested
from ...stats.on_rows.calibration import line_of
from ...stats.on_rows.observed import Events
from ...stats.on_rows.pooled import Bounded, over_repeats
from ...tables import table, where
from ...tasks import TASKS
from ..evidence import Evidence
from .by_subgroup import by_subgroup
from .decisions import decisions
from .pooled import Pooled, only_dataset, repeats_of, tested_learners, trusted

_COLUMNS = {
    "yardstick": "measure score",
    "calibration_lines": "learner slope intercept slope_low slope_high intercept_low intercept_high",
} | {name: f"learner {columns}" for task in TASKS.values() for name, columns in task.tables.items()}
# Of the variance, set by simulation. A sample whose signal is strong by chance raises the cross-validated slope and
# lowers that of its model on new rows, so Wald's interval alone is too narrow.
_SLOPE_INFLATION = 1.5


def _rows(evidence: Evidence) -> dict[str, list[tuple[object, ...]]]:
    """Give the rows of every table at once, so that each learner's predictions are read once."""
    rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    if (dataset := only_dataset(evidence)) is None:
        return rows
    for learner, folds in tested_learners(evidence, dataset):
        repeats = repeats_of(folds)
        each = [Pooled.of([fold]) for fold in folds]
        for name, columns in dataset.task.diagnostics(Pooled.of(folds), each, len(repeats)).items():
            rows[name] += [(learner, *point) for point in zip(*columns, strict=True)]
        if dataset.task.positive is not None and folds[0].prediction.output == "probability":
            rows["calibration_lines"] += _line(evidence, dataset, learner, repeats, len(folds))
        rows["yardstick"] = _yardstick(evidence, dataset, repeats[0], folds)
    return rows


def _yardstick(
    evidence: Evidence, dataset: Dataset, every: Pooled, folds: list[Tested]
) -> list[tuple[object, ...]]:
    """Centres and periods differ in their outcomes, so there it is scored in each, as the learners are."""
    guess = dataset.task.guess(every.truth, every.weights).learnt_from(every.truth)
    parts = [replace(every, prediction=guess)]
    if evidence.resamplings[dataset.name].sampled != "rows":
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


def calibration_of(repeats: list[Pooled], cross_validated: bool, alpha: float) -> tuple[Bounded, Bounded]:
    """Give the slope and the intercept."""
    lines = [line_of(Events(own.events, own.weights, own.groups), own.risks) for own in repeats]
    inflation = _SLOPE_INFLATION if cross_validated else 1
    slopes = [slope._replace(variance=inflation * slope.variance) for slope, _ in lines]
    return over_repeats(slopes, alpha), over_repeats([intercept for _, intercept in lines], alpha)


def _line(
    evidence: Evidence, dataset: Dataset, learner: str, repeats: list[Pooled], fits: int
) -> list[tuple[object, ...]]:
    fitted = where(evidence.scores, learner=learner)[SECONDS.name].any()  # a given column takes no time
    line = calibration_of(repeats, bool(fitted) and fits > len(repeats), evidence.analysis.alpha)
    slope, intercept = (trusted(part, dataset) for part in line)
    row = learner, slope.estimate, intercept.estimate, slope.low, slope.high, intercept.low, intercept.high
    return [] if np.isnan(intercept.estimate) else [row]
