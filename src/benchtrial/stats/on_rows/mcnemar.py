"""McNemar's test compares accuracy on one test set, and is exact where few rows differ."""

import numpy as np
from scipy.special import betainc, betaincinv

from ..paired import Estimate, mcnemar_test

FEWEST_FOR_APPROXIMATION = 25  # differing rows
_QUANTILES = (np.arange(2000) + 0.5) / 2000


def mcnemar(only_learner: int, only_baseline: int, rows: int, alpha: float) -> Estimate:
    """It takes the counts of rows that just one of the two got right."""
    few = only_learner + only_baseline < FEWEST_FOR_APPROXIMATION
    return (exact_mcnemar_test if few else mcnemar_test)(only_learner, only_baseline, rows, alpha)


def exact_mcnemar_test(only_learner: int, only_baseline: int, rows: int, alpha: float) -> Estimate:
    """The differing rows get a sign test, and the melded interval that agrees with it (Fay and Lumbard, 2021)."""
    from scipy.optimize import brentq

    ahead = _OneSided(only_learner, only_baseline, rows)
    behind = _OneSided(only_baseline, only_learner, rows)

    def tails(supposed: float) -> tuple[float, float]:
        return behind.p_value(-supposed), ahead.p_value(supposed)

    def least(side: _OneSided) -> float:
        if side.p_value(-1) >= alpha / 2:
            return -1.0
        return float(brentq(lambda supposed: side.p_value(supposed) - alpha / 2, -1, 1))

    difference = (only_learner - only_baseline) / rows
    return Estimate("mcnemar-exact", difference, least(ahead), -least(behind), tails)


class _OneSided:
    """A difference is the share of rows that differ, times the lead on those. Each has Clopper and Pearson's bound."""

    def __init__(self, won: int, lost: int, rows: int) -> None:
        self._won, self._lost, differing = won, lost, won + lost
        self._fewest = betaincinv(differing, rows - differing + 1, _QUANTILES) if differing else np.zeros(1)
        self._most = (
            betaincinv(differing + 1, rows - differing, _QUANTILES) if differing < rows else np.ones(1)
        )

    def p_value(self, supposed: float) -> float:
        """It is that of "the difference is higher"."""
        differing = self._fewest if supposed > 0 else self._most
        if not self._won:
            return float(np.mean(-differing <= supposed))
        share_won = np.clip((1 + supposed / differing) / 2, 0, 1)
        return float(betainc(self._won, self._lost + 1, share_won).mean())
