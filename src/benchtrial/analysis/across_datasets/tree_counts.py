"""The primary score against the number of trees."""

import numpy as np
import pandas as pd

from ...tables import table
from ..evidence import Evidence
from ..pairs import split_name, variants_of
from .performance import performance

SMALL_GAIN = 0.005  # as a share of the best score, where no margin says what matters


def tree_counts(evidence: Evidence) -> pd.DataFrame:
    """`enough` marks the first count that no larger one beats by more than the margin."""
    measure, own, rows = evidence.primary, evidence.get(performance), []
    own = own[own["measure"] == measure.name].set_index("learner")
    typical = own["mean"].astype(float).fillna(own["median"].astype(float)).dropna()
    for base, variants in variants_of(list(typical.index)).items():
        if len(counted := [name for name in variants if split_name(name)[1]]) > 1:
            goods = measure.sign * typical[counted].to_numpy()
            tolerance = evidence.analysis.margin or SMALL_GAIN * abs(goods.max())
            enough = np.argmax(np.maximum.accumulate(goods[::-1])[::-1] - goods <= tolerance)
            rows += [
                (base, split_name(name)[1], measure.name, typical[name], i == enough)
                for i, name in enumerate(counted)
            ]
    return table("learner trees measure score enough", rows)
