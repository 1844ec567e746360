"""These tests rank the scores over datasets."""

from bisect import bisect_left
from functools import lru_cache
from math import exp, lgamma

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr

from ..paired import SMALLEST_P, Estimate, without_rounding_noise

_MOST_FOR_EXACT_TEST = 50


def average_ranks(values: np.ndarray) -> np.ndarray:
    """The lowest gets 1. Values that differ only by rounding share their ranks."""
    cleaned = without_rounding_noise(values)
    rising = np.sort(cleaned)
    return (rising.searchsorted(cleaned, "left") + rising.searchsorted(cleaned, "right") + 1) / 2


@lru_cache(maxsize=256)
def _exact_distribution(doubled_ranks: tuple[int, ...]) -> np.ndarray:
    chances = np.zeros(sum(doubled_ranks) + 1)
    chances[0] = 1
    for rank in doubled_ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return chances.cumsum()


def signed_rank_tails(values: np.ndarray) -> tuple[float, float]:
    """Wilcoxon's one-sided p-values leave zeros out, and are exact up to 50 differences, ties or not."""
    values = values[values != 0]
    if not len(values):
        return 1.0, 1.0
    ranks = average_ranks(np.abs(values))
    positive, negative = ranks[values > 0].sum(), ranks[values < 0].sum()
    if len(values) <= _MOST_FOR_EXACT_TEST:
        at_most = _exact_distribution(tuple(np.sort(2 * ranks).astype(int)))
        return float(at_most[int(2 * positive)]), float(at_most[int(2 * negative)])
    z = (positive - negative) / np.sqrt((ranks**2).sum())
    return float(ndtr(z)), float(ndtr(-z))


def signed_rank_p(values: np.ndarray) -> float:
    return min(1.0, 2 * max(min(signed_rank_tails(values)), SMALLEST_P))


def wilcoxon_test(values: np.ndarray, alpha: float) -> Estimate:
    """It estimates the Hodges-Lehmann centre. The interval holds the centres that the test does not reject."""
    halves = np.concatenate([(values[i] + values[i:]) / 2 for i in range(len(values))])
    rounding = 1e-10 * np.abs(values).max()
    halves[np.abs(halves) <= rounding] = 0
    centre, steps = float(np.median(halves)), np.unique(without_rounding_noise(halves))

    def tails(supposed: float) -> tuple[float, float]:
        return signed_rank_tails(values - supposed)

    def end(side: int) -> float:
        """The test changes its mind only at a pairwise mean, so search the gaps between them."""
        inward = steps[::-side]
        if tails(inward[0] + side * (1 + abs(inward[0])))[side < 0] > alpha / 2:
            return side * np.inf
        between = (inward[:-1] + inward[1:]) / 2
        return float(inward[bisect_left(between, True, key=lambda at: tails(at)[side < 0] > alpha / 2)])

    low, high = end(-1), end(1)

    def agreeing_tails(supposed: float) -> tuple[float, float]:
        # Ties can make the test bolder exactly at a pairwise mean than just beside it; take the cautious value.
        nudge = 1000 * rounding if (np.abs(steps - supposed) <= rounding).any() else 0.0
        return tails(supposed - nudge)[0], tails(supposed + nudge)[1]

    return Estimate("wilcoxon", centre, low, high, agreeing_tails)


def friedman_test(ranks: np.ndarray) -> tuple[float, float]:
    """Ranks of datasets by learners give the statistic, corrected for ties, and its p-value."""
    centred = ranks - (ranks.shape[1] + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (ranks.shape[1] - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(statistic), max(float(chdtrc(ranks.shape[1] - 1, statistic)), SMALLEST_P)


def spearman(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """Spearman's ρ and its p-value are NaN where either side is constant."""
    ranks, freedom = np.array([average_ranks(first), average_ranks(second)]), len(first) - 2
    if freedom < 1 or not np.ptp(ranks, axis=1).all():
        return np.nan, np.nan
    rho = float(np.corrcoef(ranks)[0, 1])
    p_value = 2 * stdtr(freedom, -abs(rho) * np.sqrt(freedom / max(1 - rho**2, 1e-300)))
    # Even a perfect correlation arises by chance in one order of the rows.
    return rho, max(float(p_value), exp(-lgamma(len(first) + 1)), SMALLEST_P)


def cover_by_cliques(joined: np.ndarray) -> list[list[int]]:
    """Find sets in which every pair is joined, and that together hold every joined pair."""
    uncovered, cliques = np.triu(joined, 1), []
    while uncovered.any():
        members = [int(member) for member in np.argwhere(uncovered)[0]]
        for other in [*range(members[0], len(joined)), *range(members[0])]:
            if other not in members and joined[other, members].all():
                members.append(other)
        uncovered[np.ix_(members, members)] = False
        cliques.append(sorted(members))
    return cliques
