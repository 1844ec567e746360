"""These tables give importance and partial dependence, and how far apart two learners' curves are."""

import numpy as np
import pandas as pd

from ...stats.over_datasets.ranks import spearman
from ...tables import table, where
from ...verdict import Pair
from ..evidence import MOST_PAIRS_EXPLORED, Evidence

_FEATURE = ["dataset", "feature"]


def partial_dependence(evidence: Evidence) -> pd.DataFrame:
    columns = "dataset learner feature value prediction lower_quartile median upper_quartile share"
    return table(columns, evidence.inspections.curves)


def importance(evidence: Evidence) -> pd.DataFrame:
    return table("dataset learner feature kind importance se", evidence.inspections.importance)


def model_error(evidence: Evidence) -> pd.DataFrame:
    """It gives each learner's loss before any feature is shuffled."""
    return table("dataset learner rows error", evidence.inspections.errors)


def inspection_failures(evidence: Evidence) -> pd.DataFrame:
    return table("dataset learner cause", evidence.inspections.failures)


def dependence_distance(evidence: Evidence) -> pd.DataFrame:
    """`case` marks the datasets that the report draws."""
    rows = []
    for pair in evidence.headline[:MOST_PAIRS_EXPLORED] if evidence.inspections.curves else []:
        gaps = pd.Series(evidence.gaps(pair, evidence.primary), evidence.datasets)
        distances = _distances(evidence.get(partial_dependence), evidence.get(importance), pair)
        both = pd.concat([distances, gaps], axis=1, keys=["distance", "gap"])
        both = both[np.isfinite(both).all(axis=1)]
        cases: dict[str, str] = {}
        orders = {
            "closest curves": both["distance"],
            "farthest curves": -both["distance"],
            "largest difference": -both["gap"].abs(),
        }
        for case, order in orders.items():
            if len(left := order.drop(list(cases))):
                cases[left.idxmin()] = case
        rows += [
            (name, *pair, evidence.primary.name, distance, gap, cases.get(name))
            for name, distance, gap in both.itertuples()
        ]
    return table("dataset learner baseline measure distance difference case", rows)


def _distances(curves: pd.DataFrame, importance: pd.DataFrame, pair: Pair) -> pd.Series:
    """The gap between the curves is weighted within a feature by the rows, and across features by importance."""
    both = (where(curves, learner=name) for name in pair)
    own, other = (one.set_index([*_FEATURE, one.groupby(_FEATURE).cumcount()]) for one in both)
    gaps = ((own["prediction"] - other["prediction"]).abs() * own["share"]).dropna().groupby(_FEATURE).sum()
    chosen = where(importance, learner=pair.learner, kind="permutation")
    weights = chosen.set_index(_FEATURE)["importance"].reindex(gaps.index).fillna(0).clip(lower=0)
    weights = weights.where(weights.groupby("dataset").transform("sum") > 0, 1)
    return (gaps * weights).groupby("dataset").sum() / weights.groupby("dataset").sum()


def dependence_correlation(evidence: Evidence) -> pd.DataFrame:
    by_pair = evidence.get(dependence_distance).groupby(["learner", "baseline", "measure"], sort=False)
    rows = [
        (*key, len(own), *spearman(own["distance"].to_numpy(), own["difference"].to_numpy()))
        for key, own in by_pair
    ]
    return table("learner baseline measure datasets rho p_value", rows)
