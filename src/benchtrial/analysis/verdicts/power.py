"""This table says how many datasets a difference needs, and the reverse."""

import numpy as np
import pandas as pd

from ...stats.over_datasets.power import COLUMNS, detectable_row, needed_row
from ...stats.paired import has_variance
from ...tables import table
from ..evidence import FEWEST_DATASETS, Evidence

USUAL_POWER = 0.8


def power(evidence: Evidence) -> pd.DataFrame:
    """The first row is what this study could detect, the next what the margin needs, and the rest a curve."""
    pairs = evidence.headline if evidence.primary.averages else []
    every = (evidence.unit_gaps(pair, evidence.primary) for pair in pairs)
    if not (varying := [gaps for gaps in every if len(gaps) >= FEWEST_DATASETS and has_variance(gaps)]):
        return table(COLUMNS, [])
    widest = max(varying, key=lambda gaps: gaps.std(ddof=1))  # that pair needs the largest study
    datasets, sd = len(widest), float(widest.std(ddof=1))
    alpha, margin = evidence.analysis.alpha, evidence.analysis.margin
    rows = [detectable_row(datasets, sd, alpha, USUAL_POWER)]
    rows += [needed_row(margin, sd, alpha, USUAL_POWER)] if margin else []
    sizes = np.unique(np.geomspace(min(datasets, 5), max(4 * datasets, 100), 16).round().astype(int))
    return table(COLUMNS, rows + [detectable_row(int(size), sd, alpha, USUAL_POWER) for size in sizes])
