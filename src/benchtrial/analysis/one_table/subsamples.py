"""These tables give scores on random subsets of one dataset's rows or features."""

import numpy as np
import pandas as pd

from ...tables import table, where
from ..evidence import Evidence


def subsamples(evidence: Evidence) -> pd.DataFrame:
    rows = [
        (*evidence.draws[dataset], learner, measure.name, score)
        for measure in evidence.measures
        for dataset, scores in zip(evidence.datasets, evidence.board.means(measure), strict=True)
        for learner, score in zip(evidence.learners, scores, strict=True)
    ]
    return table("vary size draw learner measure score", rows)


def subsample_scores(evidence: Evidence) -> pd.DataFrame:
    """It gives the mean and the quartiles of each size's draws, in the primary measure."""
    draws = where(evidence.get(subsamples), measure=evidence.primary.name).dropna(subset="score")
    rows = [
        (*key, own.mean(), *np.quantile(own, [0.25, 0.75]))
        for key, own in draws.groupby(["vary", "size", "learner"], sort=False)["score"]
    ]
    return table("vary size learner score lower_quartile upper_quartile", rows)


def subsample_differences(evidence: Evidence) -> pd.DataFrame:
    """The draws overlap, so their spread is shown and no test is made."""
    cells, rows = [evidence.draws[dataset][:2] for dataset in evidence.datasets], []
    for measure in evidence.measures:
        for pair in evidence.headline:
            gaps = evidence.gaps(pair, measure)
            for cell in dict.fromkeys(cells):
                own = gaps[[other == cell for other in cells]]
                if len(own := own[~np.isnan(own)]):
                    rows.append(
                        (*cell, *pair, measure.name, len(own), own.mean(), *np.quantile(own, [0.25, 0.75]))
                    )
    return table("vary size learner baseline measure draws difference lower_quartile upper_quartile", rows)
