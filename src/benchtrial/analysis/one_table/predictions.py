"""These tables give what one dataset's out-of-fold predictions show beyond the scores."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...measures import Measure
from ...resampling.base import Tested
from ...tables import table
from ...tasks import TASKS
from ..evidence import Evidence
from .by_subgroup import by_subgroup
from .calibration import calibration, calibration_curve, calibration_lines, prediction_spread, recalibration
from .decisions import benefit_differences, decisions, net_benefit
from .kaplan_meier import kaplan_meier
from .pooled import Pooled, only_dataset, repeats_of, tested_learners
from .roc import roc

_COLUMNS = {"yardstick": "measure score"} | {
    name: f"learner {columns}" for task in TASKS.values() for name, columns in task.tables.items()
}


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
        rows["yardstick"] = _yardstick(evidence, dataset, repeats[0], folds)
    return rows


def _yardstick(
    evidence: Evidence, dataset: Dataset, every: Pooled, folds: list[Tested]
) -> list[tuple[object, ...]]:
    """Centres and periods differ in their outcomes, so there it is scored in each, as the learners are."""
    guess = dataset.task.guess(every.truth, every.weights).learnt_from(every.truth)
    parts = [replace(every, prediction=guess)]
    if (way := evidence.resamplings[dataset.name]).sampled != "rows":
        parts = [parts[0].take(np.flatnonzero(np.isin(every.rows, fold.rows))) for fold in folds]

    def mean(own: Measure) -> float:
        scores = np.array(
            [own.score(p.truth, p.prediction, p.weights) if len(p.rows) else np.nan for p in parts]
        )
        known, weights = ~np.isnan(scores), way.weights(own, folds)
        return (
            np.average(scores[known], weights=None if weights is None else weights[known])
            if known.any()
            else np.nan
        )

    return [(own.name, mean(own)) for own in evidence.measures if own.formula and not own.version]


def _table_of(name: str) -> Callable[[Evidence], pd.DataFrame]:
    return lambda evidence: table(_COLUMNS[name], evidence.get(_rows)[name])


_OF_EVERY_TASK = (
    *(calibration, calibration_lines, calibration_curve, prediction_spread, recalibration),
    *(roc, net_benefit, decisions, benefit_differences, by_subgroup, kaplan_meier),
)
PREDICTION_TABLES = {name: _table_of(name) for name in _COLUMNS} | {
    own.__name__: own for own in _OF_EVERY_TASK
}
