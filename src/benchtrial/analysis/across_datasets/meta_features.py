"""These tables give the datasets' characteristics, their link with the difference, and their overlap."""

from itertools import combinations

import numpy as np
import pandas as pd

from ...protocol.sections import META_FEATURES
from ...stats.over_datasets.ranks import spearman
from ...tables import table
from ..evidence import Evidence

FEWEST_TO_EXPLORE = 8
_COUNTS = ("n", "p", "d", "p_numeric", "p_categorical")
_PAPERS_CHOICE = ("n", "p", "p_over_n", "c_max")


def meta_features(evidence: Evidence) -> pd.DataFrame:
    meta = evidence.all_meta
    meta = meta.reindex(columns=list(dict.fromkeys([*META_FEATURES, *meta.columns]))).astype(float)
    whole = [name for name in _COUNTS if (meta[name] % 1 == 0).all()]
    return meta.astype(dict.fromkeys(whole, int)).rename_axis("dataset").reset_index()


def varying(evidence: Evidence) -> dict[str, np.ndarray]:
    """Keep the meta-features that are known for enough datasets, and differ between them."""
    return {
        str(name): column.to_numpy()
        for name, column in evidence.meta.items()
        if column.count() >= FEWEST_TO_EXPLORE and column.nunique() > 1
    }


def leading(evidence: Evidence) -> dict[str, np.ndarray]:
    """Take the paper's four, or else the first four that there are."""
    known = evidence.get(varying)
    return {
        name: known[name] for name in [name for name in _PAPERS_CHOICE if name in known] or list(known)[:4]
    }


def _spearman_where_known(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    known = np.isfinite(first) & np.isfinite(second)
    return spearman(first[known], second[known]) if known.sum() >= FEWEST_TO_EXPLORE else (np.nan, np.nan)


def correlations(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for measure in evidence.measures:
        for pair in evidence.headline:
            gaps = evidence.gaps(pair, measure)
            rows += [
                (name, *pair, measure.name, *_spearman_where_known(values, gaps))
                for name, values in evidence.get(varying).items()
            ]
    return table("meta_feature learner baseline measure rho p_value", rows)


def meta_clusters(evidence: Evidence) -> pd.DataFrame:
    """The linkage is average, on 1 − |ρ|. A row joins two meta-features, or earlier rows, named by their step."""
    known, columns = evidence.get(varying), "step first second distance"
    if len(known) < 3:
        return table(columns, [])
    from scipy.cluster.hierarchy import linkage

    distances = [1 - abs(_spearman_where_known(*pair)[0]) for pair in combinations(known.values(), 2)]
    joins = linkage(np.nan_to_num(distances, nan=1).clip(0), "average")
    names = [*known, *(f"step {step + 1}" for step in range(len(joins)))]
    return table(
        columns,
        [(step + 1, names[int(join[0])], names[int(join[1])], join[2]) for step, join in enumerate(joins)],
    )
