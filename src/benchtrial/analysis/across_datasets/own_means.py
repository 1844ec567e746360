"""A learner's own score over datasets has the weights and the guards that a difference has."""

import numpy as np

from ...measures import TIMES, Measure
from ...measures.ranges import score_range
from ...stats.over_datasets.guarded import guarded_t_test
from ...stats.paired import has_variance, median
from ..evidence import FEWEST_DATASETS, Evidence
from ..units import by_unit


def over_datasets(evidence: Evidence, measure: Measure, scores: np.ndarray) -> dict[str, float]:
    """`scores` is the learner's column of `Evidence.complete`."""
    if not len(scores):
        return {}
    has_mean = measure.averages or measure.name in TIMES
    own = by_unit(scores, evidence.complete_units(measure), has_mean)
    row = {"median": median(own)} | ({"mean": own.mean()} if has_mean else {})
    if has_mean and len(own) >= FEWEST_DATASETS:
        row |= {"sd": own.std(ddof=1), "low": row["mean"], "high": row["mean"]}
        if has_variance(own):
            test, (least, most) = (
                guarded_t_test(own, evidence.analysis.alpha, evidence.seed),
                score_range(measure),
            )
            # Scores from elsewhere may be on another scale, such as an R² in percent.
            row["low"] = max(test.low, least) if own.min() >= least else test.low
            row["high"] = min(test.high, most) if own.max() <= most else test.high
    return row
