"""This table sets the primary score against the number of trees."""

import numpy as np
import pandas as pd

from ...tables import table
from ..evidence import Evidence
from ..pairs import by_learner
from .performance import performance

SMALL_GAIN = 0.005  # as a share of the best score, where no margin says what matters


def tree_counts(evidence: Evidence) -> pd.DataFrame:
    """`enough` marks the first count that no larger one beats by more than the margin."""
    measure, own, rows = evidence.primary, evidence.get(performance), []
    own = own[own["measure"] == measure.name].set_index("learner")
    typical = own["mean"].astype(float).fillna(own["median"].astype(float)).dropna()
    for variants in by_learner(one for one in evidence.variants if one.name in typical).values():
        if len(counted := [one for one in variants if one.trees]) > 1:
            goods = measure.sign * typical[[one.name for one in counted]].to_numpy()
            tolerance = evidence.analysis.margin or SMALL_GAIN * abs(goods.max())
            enough = np.argmax(np.maximum.accumulate(goods[::-1])[::-1] - goods <= tolerance)
            rows += [
                (one.learner, one.trees, measure.name, typical[one.name], i == enough)
                for i, one in enumerate(counted)
            ]
    return table("learner trees measure score enough", rows)
