"""These tables give each learner's own score, and what it costs in time."""

from functools import cache

import numpy as np
import pandas as pd

from ...measures import SECONDS, Measure
from ...measures.ranges import score_range
from ...resampling.base import Scored
from ...tables import table
from ..evidence import Evidence
from ..verdicts.per_dataset import scored
from .own_means import over_datasets
from .ranks import ranks


def performance(evidence: Evidence) -> pd.DataFrame:
    """It uses the datasets that every learner has, so that the rows can be compared."""
    rows, tested = [], cache(evidence.tested)
    for measure in evidence.measures:
        learners, scores = evidence.complete(measure)
        for learner, own in zip(learners, scores.T, strict=True):
            if len(evidence.datasets) == 1:
                splits = evidence.board.splits(measure, 0)
                by_split = scored(evidence, evidence.datasets[0], learner, measure, splits, tested)
                summary = {"mean": own[0]} | _over_splits(evidence, by_split)
            else:
                summary = over_datasets(evidence, measure, own)
            rows.append({"learner": learner, "measure": measure.name, "datasets": len(own)} | summary)
    return table("learner measure mean sd low high median datasets", rows)


def _over_splits(evidence: Evidence, own: Scored) -> dict[str, float]:
    (dataset,), row = evidence.datasets, dict[str, float]()
    if len(scores := own.scores[~np.isnan(own.scores)]) > 1 and not own.pooled:
        row |= {"sd": scores.std(ddof=1), "median": np.median(scores)}
    if ends := evidence.resamplings[dataset].interval(own, evidence.analysis):
        row["low"], row["high"] = np.clip(ends, *_range_of(own.measure, scores))
    return row


def _range_of(measure: Measure, scores: np.ndarray) -> tuple[float, float]:
    """Scores from elsewhere may be on another scale, such as an R² in percent."""
    least, most = score_range(measure)
    return least, most if scores.max() <= 1.001 * most else np.inf


def values(evidence: Evidence) -> pd.DataFrame:
    """It is indexed by measure, with a column per learner and a row per dataset, or per split of the only one."""
    by_measure = {
        measure.name: evidence.board.splits(measure, 0) if evidence.alone else evidence.means(measure, "drop")
        for measure in evidence.measures
    }
    return pd.concat({name: pd.DataFrame(own, columns=evidence.learners) for name, own in by_measure.items()})


def time_tradeoff(evidence: Evidence) -> pd.DataFrame:
    """A learner is on the Pareto front if no other is at least as good and as fast, and ahead in one."""
    primary, columns = evidence.primary, "learner measure score seconds pareto"
    own = evidence.get(performance).set_index("learner")
    if primary.name == SECONDS.name:
        return table(columns, [])
    if primary.averages or len(evidence.datasets) == 1:
        name, sign, score = primary.name, primary.sign, own[own["measure"] == primary.name]["mean"]
    else:
        ranked = evidence.get(ranks).set_index("learner")
        name, sign, score = "mean_rank", -1, ranked[ranked["measure"] == primary.name]["mean_rank"]
    both = pd.concat([score, own[own["measure"] == SECONDS.name]["mean"]], axis=1).dropna()
    goods = both.to_numpy(float) * [sign, -1]
    beaten = [((goods >= good).all(axis=1) & (goods > good).any(axis=1)).any() for good in goods]
    rows = zip(both.itertuples(), beaten, strict=True)
    return table(columns, [(learner, name, *numbers, not lost) for (learner, *numbers), lost in rows])
