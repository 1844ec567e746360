"""A survival learner that predicts a time, or a chance of surviving, orders the rows the wrong way round."""

from collections.abc import Iterator

import numpy as np

from ..notices import Notice, notice
from ..tasks import Survival
from .evidence import Evidence

_OF_THE_ORDER = ("c_index", "uno_c", "auc")


def backwards(evidence: Evidence) -> Iterator[Notice]:
    """It names a learner that is worse than chance beyond doubt, on at least half of the datasets that can tell."""
    named = {measure.name: measure for measure in evidence.measures}
    if (measure := next((named[name] for name in _OF_THE_ORDER if name in named), None)) is None:
        return
    # By chance alone, a concordance has a standard error of about a third of this.
    reach = np.array([_tested_events(evidence, name) for name in evidence.datasets]) ** -0.5
    for learner, scores in zip(evidence.learners, evidence.means(measure, "drop").T, strict=True):
        wrong, right = scores < 0.5 - reach, scores > 0.5 + reach
        if wrong.any() and wrong.sum() >= right.sum():
            score = float(scores[wrong].mean())
            yield notice("runs_backwards", learner=learner, measure=measure.label, score=score)


def _tested_events(evidence: Evidence, name: str) -> float:
    """It is NaN for another task, and where the dataset's own guard has named a column that runs backwards."""
    dataset = evidence.described.get(name)
    if dataset is None or not isinstance(dataset.task, Survival):
        return np.nan
    if any(one.code == "reversed_risks" for one in dataset.notices):
        return np.nan
    ratio, splits = evidence.test_to_train.get(name), len(evidence.resamplings[name].ids())
    tested = min(splits * ratio / (1 + ratio), 1) if ratio else 1
    return tested * dataset.task.counts[1] or np.nan
