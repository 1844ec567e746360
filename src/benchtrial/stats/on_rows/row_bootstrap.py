"""Resampling the rows of one test set, or its whole groups, shows the uncertainty of any score."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..paired import Estimate, agreeing, has_variance, t_and_bootstrap_test, t_estimate

Statistic = Callable[[np.ndarray], float]
"""It scores the rows at some positions, which may repeat."""

_SEED = 0
_ROWS_SCORED = 20_000_000  # in all, which bounds the time
_FEWEST_SCORINGS, _MOST_SCORINGS = 200, 1000


def scorings(rows: int) -> int:
    """Say how often a statistic of that many rows may be computed."""
    return int(np.clip(_ROWS_SCORED // rows, _FEWEST_SCORINGS, _MOST_SCORINGS))


def units_of(groups: np.ndarray, most: int) -> np.ndarray:
    """Give each row's unit. More than `most` groups are dealt at random into that many, which stay independent."""
    distinct, units = np.unique(groups, return_inverse=True)
    if len(distinct) <= most:
        return units
    return np.random.RandomState(_SEED).permutation(len(distinct))[units] % most


def each_left_out(statistic: Statistic, units: np.ndarray) -> list[float]:
    """Give its value on all the rows, and then without each unit."""
    return [statistic(np.flatnonzero(units != unit)) for unit in range(-1, units.max() + 1)]


@dataclass(frozen=True)
class Jackknife:
    """It holds what each independent unit adds to a statistic."""

    value: float
    units: np.ndarray  # each row's
    influence: np.ndarray  # by unit; NaN if the statistic is undefined without one of them

    @staticmethod
    def of(values: np.ndarray, units: np.ndarray) -> "Jackknife":
        """`values` are as `each_left_out` gives them, or the difference of two such."""
        without = values[1:]
        influence = (len(without) - 1) * (without.mean() - without)
        if np.isfinite(without).all() and not has_variance(without):
            influence = np.zeros(len(without))
        return Jackknife(float(values[0]), units, influence)

    @property
    def error(self) -> float:
        return float(self.influence.std(ddof=1) / np.sqrt(len(self.influence)))

    def test(self, alpha: float) -> Estimate:
        """It is the studentised bootstrap of the units' pseudo-values, which for a mean are the rows' losses."""
        sizes = np.bincount(self.units)
        by_row = self.value + (self.influence * sizes.mean() / sizes)[self.units]
        resampled = t_and_bootstrap_test(by_row, alpha, _SEED, self.units)
        # Where a few units carry the variance, as rare events or large weights do, it has few degrees of freedom.
        squares = self.influence**2
        freedom = max(3 * squares.sum() ** 2 / (squares @ squares) - 2, 1)
        return agreeing("bootstrap", resampled, t_estimate("t", self.value, self.error, freedom, alpha))


def resampled(statistic: Statistic, groups: np.ndarray, resamples: int) -> list[float]:
    """Give its value on all the rows, and then on each resample. The same groups get the same resamples."""
    units = np.unique(groups, return_inverse=True)[1]
    count, rows = int(units.max()) + 1, np.arange(len(units))
    random, values = np.random.RandomState(_SEED), [statistic(rows)]
    for _ in range(resamples):
        drawn = np.bincount(random.randint(count, size=count), minlength=count)
        values.append(statistic(rows.repeat(drawn[units])))
    return values


def spread_error(replicates: np.ndarray, units: int) -> float:
    defined = replicates[~np.isnan(replicates)]
    if len(defined) < len(replicates) / 2:
        return np.nan
    return float(defined.std(ddof=1) * np.sqrt(units / (units - 1))) if has_variance(defined) else 0.0


def spread_test(value: float, replicates: np.ndarray, units: int, alpha: float) -> Estimate:
    """It uses the spread over resamples alone, and holds for a statistic that is not smooth, such as a median."""
    freedom = 1 / (1 / (units - 1) + 1 / len(replicates))
    return t_estimate("bootstrap", float(value), spread_error(replicates, units), freedom, alpha)
