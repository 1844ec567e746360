"""This table says how many datasets a difference needs, and the reverse."""

import numpy as np
import pandas as pd

from ...stats.over_datasets.power import COLUMNS, detectable_row, needed_row
from ...stats.paired import has_variance
from ...tables import table
from ..evidence import FEWEST_DATASETS, Evidence

USUAL_POWER = 0.8


def observed_spread(evidence: Evidence) -> tuple[int, float] | None:
    """The pair whose differences vary most needs the largest study, so give its datasets and its sd."""
    found = []
    for pair in evidence.headline if evidence.primary.averages else []:
        gaps = evidence.unit_gaps(pair, evidence.primary)
        if len(gaps) >= FEWEST_DATASETS and has_variance(gaps):
            found.append((len(gaps), float(gaps.std(ddof=1))))
    return max(found, key=lambda one: one[1], default=None)


def power(evidence: Evidence) -> pd.DataFrame:
    """The first row is what this study could detect, the next what the margin needs, and the rest a curve."""
    if (spread := observed_spread(evidence)) is None:
        return table(COLUMNS, [])
    (datasets, sd), alpha, margin = spread, evidence.analysis.alpha, evidence.analysis.margin
    rows = [detectable_row(datasets, sd, alpha, USUAL_POWER)]
    rows += [needed_row(margin, sd, alpha, USUAL_POWER)] if margin else []
    sizes = np.unique(np.geomspace(min(datasets, 5), max(4 * datasets, 100), 16).round().astype(int))
    return table(COLUMNS, rows + [detectable_row(int(size), sd, alpha, USUAL_POWER) for size in sizes])
