"""This table has each learner's ROC curve, at the horizon where the outcome is censored."""

import numpy as np
import pandas as pd

from ...resampling.fits import Tested
from ...stats.on_rows.observed import Censored
from ...stats.on_rows.risk_curves import roc_curve
from ...tables import table
from ...tasks import Task
from ..evidence import Evidence
from .pooled import only_dataset, tested_learners

_FALSE_RATES = np.linspace(0, 1, 101)


def roc(evidence: Evidence) -> pd.DataFrame:
    """Each fold has its own model, and so its own curve, just as it has its own AUC."""
    rows = []
    if dataset := only_dataset(evidence):
        for learner, folds in tested_learners(evidence, dataset):
            if curves := [curve for fold in folds if (curve := _curve(dataset.task, fold)) is not None]:
                rows += [
                    (learner, *point) for point in zip(_FALSE_RATES, np.mean(curves, axis=0), strict=True)
                ]
    return table("learner false_positive_rate true_positive_rate", rows)


def _curve(task: Task, fold: Tested) -> np.ndarray | None:
    observed, prediction = task.observed(fold.truth, fold.weights), fold.prediction
    if observed is None or not (prediction.offers("score") or isinstance(observed, Censored)):
        return None
    scores = prediction.as_output("score")[:, 1] if prediction.offers("score") else prediction.point
    events, known = observed.values > 0, observed.counted > 0
    if not (0 < events[known].sum() < known.sum() and np.isfinite(observed.mean())):
        return None
    return roc_curve(events[known], scores[known], _FALSE_RATES, observed.counted[known])
