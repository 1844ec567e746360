"""Resampling the datasets gives the BCa interval and the studentised statistic."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

RESAMPLES = 3999
_CELLS_AT_ONCE = 2**21


@lru_cache(maxsize=8)
def _small_counts(n: int, seed: int) -> np.ndarray:
    return _draw_counts(np.random.default_rng(seed), n, RESAMPLES)


def _draw_counts(random: np.random.Generator, n: int, resamples: int) -> np.ndarray:
    drawn = random.integers(0, n, (resamples, n)) + n * np.arange(resamples)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=resamples * n).reshape(resamples, n)
    return np.ascontiguousarray(counts.T, float)


def _counts(n: int, seed: int) -> Iterator[np.ndarray]:
    """Count how often each observation was drawn in each resample. A resample's sums are then one product."""
    if n * RESAMPLES <= 2 * _CELLS_AT_ONCE:
        yield _small_counts(n, seed)
        return
    random, step = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // n)
    for done in range(0, RESAMPLES, step):
        yield _draw_counts(random, n, min(step, RESAMPLES - done))


def _resampled_sums(columns: list[np.ndarray], seed: int) -> np.ndarray:
    table = np.array(columns)
    return np.hstack([table @ counts for counts in _counts(len(columns[0]), seed)])


def _in_order(columns: list[np.ndarray]) -> list[np.ndarray]:
    """The order of the rows in a file must change nothing."""
    order = np.lexsort(columns)
    return [column[order] for column in columns]


def _orientation(values: np.ndarray) -> int:
    """Resampling is done on the side to which the data lean, so that swapping two learners mirrors it exactly."""
    return -1 if values.sum() < 0 else 1


def bca_interval(values: np.ndarray, alpha: float, seed: int) -> tuple[float, float]:
    """Give the bias-corrected and accelerated interval of the mean."""
    if len(values) < 2:
        return np.nan, np.nan
    if np.ptp(values) <= 1e-12 * np.abs(values).max():
        return float(values.mean()), float(values.mean())
    side = _orientation(values)
    means = _resampled_sums(_in_order([side * values]), seed)[0] / len(values)
    ends = bca_from_replicates(side * values, means, alpha)
    low, high = sorted(side * end for end in ends)
    return low, high


def bca_from_replicates(values: np.ndarray, replicates: np.ndarray, alpha: float) -> tuple[float, float]:
    influence = values - values.mean()
    acceleration = (influence**3).sum() / (6 * (influence**2).sum() ** 1.5)
    gap, rounding = replicates - values.mean(), 1e-9 * influence.std()
    bias = ndtri(((gap < -rounding).mean() + (gap <= rounding).mean()) / 2)
    shifted = bias + ndtri([alpha / 2, 1 - alpha / 2])
    low, high = np.quantile(replicates, ndtr(bias + shifted / (1 - acceleration * shifted)))
    return float(low), float(high)


def studentised_replicates(sums: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """Resample whole clusters, and sort the values of (resampled mean - mean) / its own standard error.

    A resample with no variance has no such value, and is left out.
    """
    side = _orientation(sums)
    replicates = _studentised(_in_order(_moments(side * sums, sizes)), seed)
    return np.sort(side * replicates[~np.isnan(replicates)])


def aligned_replicates(sums: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """Give the same statistic unsorted, so that comparisons over the same rows draw the same rows.

    A row that a comparison lacks has a size of 0. A resample with no variance gives 0.
    """
    replicates = _studentised(_moments(sums, sizes), seed)
    return np.where(np.isnan(replicates), 0, replicates).astype(np.float32)


def _moments(sums: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    residuals = sums - sizes * sums.sum() / sizes.sum()
    return [residuals, sizes, residuals**2, residuals * sizes, sizes**2]


def _studentised(moments: list[np.ndarray], seed: int) -> np.ndarray:
    total, size, squares, products, size_squares = _resampled_sums(moments, seed)
    n, shift = np.count_nonzero(moments[1]), total / np.maximum(size, 1)
    spread = squares - 2 * shift * products + shift**2 * size_squares
    varies = spread > 1e-12 * moments[2].sum()
    return total / np.sqrt(np.where(varies, spread, np.nan) * n / (n - 1))
