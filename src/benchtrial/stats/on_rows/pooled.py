"""Estimates from pooled predictions get intervals that allow for repeats and groups.

Repeats test the same rows again. So the estimate is the mean of theirs, and its variance is that of one of them.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..wald import critical_value, freedom, kish_count

_MOST_BLOCKS = 40
_FEWEST_UNITS = 5


class Bounded(NamedTuple):
    estimate: float
    low: float
    high: float


class RepeatEstimate(NamedTuple):
    estimate: float
    variance: float
    freedom: float


class Share(NamedTuple):
    """It comes from one repeat."""

    estimate: float
    rows: float  # how many independent ones would be as precise
    freedom: float


UNKNOWN = Bounded(np.nan, np.nan, np.nan)
UNDEFINED = RepeatEstimate(np.nan, np.nan, np.nan)


def over_repeats(
    repeats: Sequence[RepeatEstimate], alpha: float, limits: tuple[float, float] = (-np.inf, np.inf)
) -> Bounded:
    """Within finite `limits` the interval is symmetric on the log odds. Where nothing varies there is none."""
    from scipy.special import expit, logit

    if not (repeats := [one for one in repeats if np.isfinite(one.estimate)]):
        return UNKNOWN
    estimate, variance, degrees = np.mean(repeats, axis=0)
    if not variance > 0:
        return Bounded(estimate, np.nan, np.nan)
    reach = critical_value(degrees, alpha) * np.sqrt(variance) * np.array([-1, 1])
    if np.isinf(limits).any():
        return Bounded(estimate, *(estimate + reach))
    least, span = limits[0], limits[1] - limits[0]
    if not 0 < (share := (estimate - least) / span) < 1:
        return Bounded(estimate, np.nan, np.nan)
    return Bounded(estimate, *(least + span * expit(logit(share) + reach / span / (share * (1 - share)))))


def share_of(hits: np.ndarray, weights: np.ndarray | None, groups: np.ndarray | None) -> Share:
    """With groups or weights, it counts as the rows that would give the variance seen, and no more than it has."""
    if not len(hits):
        return Share(np.nan, 0, np.inf)
    if weights is None and groups is None:
        return Share(hits.mean(), len(hits), np.inf)
    weights = np.ones(len(hits)) if weights is None else weights
    unit = np.arange(len(hits)) if groups is None else np.unique(groups, return_inverse=True)[1]
    estimate, units = np.average(hits, weights=weights), kish_count(np.bincount(unit, weights))
    if hits.all() or not hits.any() or units < 2:  # nothing shows how alike a group's rows are
        return Share(estimate, units, np.inf)
    deviations = np.bincount(unit, weights * (hits - estimate)) / weights.sum()
    variance = deviations @ deviations * units / (units - 1)
    least_variance = estimate * (1 - estimate) / kish_count(weights)
    return Share(estimate, estimate * (1 - estimate) / max(variance, least_variance), units - 1)


def wilson_interval(repeats: Sequence[Share], alpha: float) -> Bounded:
    if not (repeats := [one for one in repeats if one.rows]):
        return UNKNOWN
    share = float(np.mean([one.estimate for one in repeats]))
    spread = np.mean([critical_value(one.freedom, alpha) ** 2 / one.rows for one in repeats])
    middle = (share + spread / 2) / (1 + spread)
    reach = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Bounded(share, float(np.clip(middle - reach, 0, share)), float(np.clip(middle + reach, share, 1)))


def jackknife(score: Callable[[np.ndarray], float], rows: int, groups: np.ndarray | None) -> RepeatEstimate:
    """`score` takes the positions of some rows. Rows, or whole groups, are left out in up to 40 blocks."""
    everyone = np.arange(rows)
    unit = everyone if groups is None else np.unique(groups, return_inverse=True)[1]
    estimate, units = score(everyone), unit.max() + 1
    if units < _FEWEST_UNITS or np.isnan(estimate):
        return RepeatEstimate(estimate, np.nan, np.nan)
    blocks = min(units, _MOST_BLOCKS)
    block = (np.random.RandomState(units).permutation(units) % blocks)[unit]
    without = np.array([score(np.flatnonzero(block != left_out)) for left_out in range(blocks)])
    squares, degrees = (without - without.mean()) ** 2, freedom(block)
    if squares.var() > 0:  # Satterthwaite's count: a rare class can put most of the variance in a few blocks
        degrees = min(degrees, 2 * blocks * squares.mean() ** 2 / squares.var())
    return RepeatEstimate(estimate, float(squares.mean() * (blocks - 1)), degrees)
