"""The guarded t-test judges a mean difference over datasets, and has its own adjustment for several comparisons.

Differences between learners are skewed: most are small, and a few datasets carry the mean. A small sample
often lacks those few, and then looks both shifted and precise. Three things guard against that.

- The standard error is widened, the more so the fewer the datasets, and again among very many comparisons.
- The t-test and the studentised bootstrap must agree.
- Among several comparisons, each must also beat the largest t in resamples of whole datasets. The
  comparisons that did meet a rare large difference thereby raise the bar for those that missed theirs.

The constants were chosen by simulation; benchmarks/error_rates.py measures what they give.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.special import ndtri, stdtr

from ..bootstrap import aligned_replicates
from ..paired import HIGHER, LOWER, Clusters, Estimate, agreeing_with_bootstrap

Numbers = TypeVar("Numbers", float, np.ndarray)

NAME = "guarded-t"
FEWEST = 8
_DOUBLED_AT = 5.5  # datasets, at which the standard error would be doubled
_MOST_RAISED = 2  # times the t that Holm's adjustment asks for
CHOSEN_FOR = 20  # comparisons at most, when those two were chosen


@dataclass(frozen=True)
class GuardedEstimate(Estimate):
    clusters: Clusters = field(repr=False)
    seed: int

    def p_beyond(self, bound: float, side: int) -> float:
        """It is doubled, so that the interval must clear a margin: skew puts most errors on one side."""
        return min(1.0, 2 * super().p_beyond(bound, side))

    @cached_property
    def replicates(self) -> np.ndarray:
        return aligned_replicates(self.clusters.sums, self.clusters.sizes, self.seed)


def widening(datasets: Numbers) -> Numbers:
    return 1 + (_DOUBLED_AT / datasets) ** 1.5


def further_widening(datasets: np.ndarray, comparisons: np.ndarray) -> np.ndarray:
    """More comparisons put the bar z further out in the tail, where skew does more harm.

    The relative error of a t-test's tail grows as z³/√n, so the datasets count for less in proportion to z⁶.
    """
    usual, own = ndtri(0.025 / CHOSEN_FOR), ndtri(0.025 / np.maximum(comparisons, CHOSEN_FOR))
    return widening(datasets * (usual / own) ** 6) / widening(datasets)


def guarded_t_test(values: np.ndarray, alpha: float, seed: int) -> GuardedEstimate:
    """`values` is NaN where a dataset is missing, so that the comparisons of one family share their rows."""
    clusters = Clusters.of(values, None)
    clusters = replace(clusters, error=clusters.error * widening(clusters.freedom + 1))
    own = agreeing_with_bootstrap(NAME, clusters, alpha, seed)
    return GuardedEstimate(NAME, own.difference, own.low, own.high, own.tails, clusters, seed)


def adjust_together(
    tests: Sequence[GuardedEstimate], bound: float = 0.0, side: int | None = None
) -> np.ndarray:
    """Adjust the p-values of "beyond the bound", on the given side or else on the side where each lies.

    It steps down as Westfall and Young's method does, a tail at a time, and is never bolder than Holm's
    adjustment of the widened t-test.
    """
    gaps = np.array([test.difference - bound for test in tests])
    sides = np.where(gaps < 0, LOWER, HIGHER) if side is None else np.full(len(tests), side)
    own = np.array([test.p_beyond(bound, towards) for test, towards in zip(tests, sides, strict=True)])
    if len(tests) < 2:
        return own
    errors = np.array([test.clusters.error for test in tests])
    freedom = np.array([test.clusters.freedom for test in tests])
    t = sides * gaps / np.where(errors > 0, errors, np.inf)
    order = np.lexsort([-t, own])
    remaining = len(tests) - np.argsort(order)
    t /= further_widening(freedom + 1, remaining)

    by_holm = 2 * remaining * stdtr(freedom, -t)
    # One learner's outlier must not put every verdict on the others out of reach.
    at_most = 2 * remaining * stdtr(freedom, -t / _MOST_RAISED)
    by_largest = 2 * _share_with_larger(tests, order, sides, t)
    adjusted = np.max([own, by_holm, np.minimum(by_largest, at_most)], axis=0)

    identical = np.array([not test.clusters.error and not test.difference for test in tests])
    adjusted[identical] = (remaining * own)[identical]
    # A difference that never varies has no t, so it gets no verdict and must not hold up the others.
    stepping = order[(errors > 0)[order] | identical[order]]
    found = np.ones(len(tests))
    found[stepping] = np.maximum.accumulate(adjusted[stepping])
    return np.minimum(found, 1)


def _share_with_larger(
    tests: Sequence[GuardedEstimate], order: np.ndarray, sides: np.ndarray, t: np.ndarray
) -> np.ndarray:
    """Each test but the last gets the share of resamples in which it or a later one goes as far as it did."""
    shares = np.zeros(len(tests))
    highest, lowest = tests[order[-1]].replicates.copy(), tests[order[-1]].replicates.copy()
    for i in order[-2::-1]:
        np.maximum(highest, tests[i].replicates, out=highest)
        np.minimum(lowest, tests[i].replicates, out=lowest)
        as_far = highest >= float(t[i]) if sides[i] == HIGHER else lowest <= -float(t[i])
        shares[i] = np.count_nonzero(as_far) / len(as_far)
    return shares
