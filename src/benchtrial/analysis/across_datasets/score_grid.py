"""The grid holds every learner's score on every dataset, as a paper tabulates them."""

from statistics import median_low

import numpy as np
import pandas as pd

from ...measures import TASK_ERROR, TIMES, Measure
from ...tables import table, where
from ..evidence import Evidence
from ..mixed import own_measures
from .performance import performance


def score_grid(evidence: Evidence) -> pd.DataFrame:
    """Each dataset has a row, in its own task's measure. The only dataset has a row per measure.

    `scores`, `failed` and `sds`, which are between runs, have an entry per learner.
    `spread` is a score's typical standard error, where it is
    known; for the only dataset, the width of its interval, from which the other tables take their digits too.
    """
    board, by_task = evidence.board, own_measures(evidence)
    if evidence.alone:
        shown = [own for own in evidence.measures if own is evidence.primary or own.name not in TIMES]
        cells = [(0, measure) for measure in shown if not (by_task and measure.name == TASK_ERROR.name)]
    else:
        cells = [(i, by_task.get(name, evidence.primary)) for i, name in enumerate(evidence.datasets)]
    rows = [
        (
            evidence.datasets[i],
            measure.name,
            board.means(measure)[i],
            board.failed[measure.name][i],
            _width(evidence, measure) if evidence.alone else _error(evidence, i, measure),
            _over_runs(evidence, i, measure),
        )
        for i, measure in cells
    ]
    return table("dataset measure scores failed spread sds", rows)


def _over_runs(evidence: Evidence, position: int, measure: Measure) -> np.ndarray:
    dataset = evidence.datasets[position]
    return np.array([evidence.replicates.runs(dataset, name, measure.name).sd for name in evidence.learners])


def _typical(spreads: np.ndarray) -> float:
    return median_low(spreads[spreads > 0].tolist() or [np.nan])


def _width(evidence: Evidence, measure: Measure) -> float:
    own = where(evidence.get(performance), measure=measure.name)
    return _typical((own["high"] - own["low"]).to_numpy(float))


def _error(evidence: Evidence, position: int, measure: Measure) -> float:
    """It allows for the splits' overlap. Pooled scores vary only between repeats, which says too little."""
    dataset, splits = evidence.datasets[position], evidence.board.splits(measure, position)
    splits = splits[:, ~np.isnan(splits).all(axis=0)]
    splits = splits[~np.isnan(splits).any(axis=1)]
    if len(splits) < 2 or (dataset, measure.name) in evidence.board.pooled:
        return np.nan
    overlap = evidence.test_to_train.get(dataset) or 0.0
    return _typical(splits.std(axis=0, ddof=1) * np.sqrt(1 / len(splits) + overlap))
