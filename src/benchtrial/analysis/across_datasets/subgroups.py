"""The differences within parts of the study are exploratory, so they have intervals and no verdicts."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from ...measures import TIMES, Measure
from ...tables import table
from ...verdict import Pair
from ..evidence import MOST_PAIRS_EXPLORED, Evidence
from ..units import by_unit
from ..verdicts.comparisons import run_test, typical_gap
from ..verdicts.deciding import possible
from .meta_features import leading, varying

_COLUMNS = "meta_feature cut side learner baseline measure datasets difference low high"


def subgroups(evidence: Evidence) -> pd.DataFrame:
    return evidence.get(subgroup_gaps).drop(columns="gaps")


def subgroup_gaps(evidence: Evidence) -> pd.DataFrame:
    """It adds the differences in each subgroup."""
    measures = [measure for measure in evidence.measures if measure.name not in TIMES] or [evidence.primary]
    rows: list[dict[str, object]] = []
    for name, values in _chosen(evidence).items():
        cuts = evidence.analysis.cuts.get(name) or _quantile_cuts(evidence, values, 4)
        rows += _either_side(evidence, name, values, cuts, evidence.headline, measures)
    return table(f"{_COLUMNS} gaps", rows)


def thresholds(evidence: Evidence) -> pd.DataFrame:
    """Show what the study would have found, had a threshold on a meta-feature been one of its inclusion criteria."""
    rows: list[dict[str, object]] = []
    pairs, known = evidence.headline[:MOST_PAIRS_EXPLORED], evidence.get(varying)
    screened = {name: known[name] for name in evidence.screened_on if name in known}
    for name, values in (_chosen(evidence) | screened).items():
        rows += _either_side(
            evidence, name, values, _quantile_cuts(evidence, values, 10), pairs, [evidence.primary]
        )
    return table(_COLUMNS, rows)


def _chosen(evidence: Evidence) -> dict[str, np.ndarray]:
    known = evidence.get(varying)
    return {name: known[name] for name in evidence.analysis.cuts if name in known} or leading(evidence)


def _quantile_cuts(evidence: Evidence, values: np.ndarray, parts: int) -> list[float]:
    if not len(values := values[evidence.compared & ~np.isnan(values)]):
        return []
    cuts = np.unique(np.quantile(values, np.arange(1, parts) / parts))
    return cuts[cuts > values.min()].tolist()


def _either_side(
    evidence: Evidence,
    name: str,
    values: np.ndarray,
    cuts: list[float],
    pairs: Sequence[Pair],
    measures: list[Measure],
) -> Iterator[dict[str, object]]:
    for cut, side, measure, pair in product(cuts, ("below", "at least"), measures, pairs):
        inside = np.flatnonzero(values < cut if side == "below" else values >= cut)
        every = evidence.gaps(pair, measure)
        gaps = every[inside][~np.isnan(every[inside])]
        row = {"meta_feature": name, "cut": cut, "side": side, **pair._asdict(), "measure": measure.name}
        test = run_test(evidence, every, measure, evidence.analysis.alpha, among=inside)
        if not isinstance(test, str):
            row["difference"] = test.difference
            row["low"], row["high"] = possible(measure, test.low, test.high)
        elif len(gaps):
            own = by_unit(every[inside], evidence.units[inside], measure.averages)
            row["difference"] = typical_gap(evidence, measure, own[~np.isnan(own)])
        yield row | {"datasets": len(gaps), "gaps": gaps}
