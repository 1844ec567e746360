"""Who wins more often is a second finding, which the sizes of the differences cannot blur."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import bdtr

from ...measures import Measure
from ...stats.paired import holm
from ...verdict import BETTER, INCONCLUSIVE, WORSE, Decision, Verdict
from ..evidence import FEWEST_DATASETS, Evidence


def with_wins(evidence: Evidence, family: Sequence[Verdict], measure: Measure, level: float) -> list[Verdict]:
    """Add the exact sign test over independent datasets, without their ties and with Holm's adjustment."""
    if evidence.unfinished or not family:
        return list(family)
    gaps = [measure.sign * evidence.unit_gaps(one.pair, measure) for one in family]
    won, lost = np.array([(np.sum(own > 0), np.sum(own < 0)) for own in gaps]).T
    exact = np.minimum(2 * bdtr(np.minimum(won, lost), won + lost, 0.5), 1)
    exact[[len(own) < FEWEST_DATASETS for own in gaps]] = np.nan
    adjusted = np.minimum(holm(exact) * evidence.analysis.alpha / level, 1)

    def decision(p_value: float, ahead: bool) -> Decision:
        return INCONCLUSIVE if p_value > evidence.analysis.alpha else BETTER if ahead else WORSE

    return [
        one if np.isnan(p_value) else replace(one, p_wins=p_value, wins_verdict=decision(p_value, ahead))
        for one, p_value, ahead in zip(family, adjusted.tolist(), won > lost, strict=True)
    ]
