"""Rows in the order of time are cut into periods, whose successive scores have a test of their own."""

from collections.abc import Iterator

import numpy as np

from ..paired import Estimate, has_variance, t_estimate

FIRST_TRAINING_SHARE = 0.5
SLOWEST_WAVES = 4


def origins_of(times: np.ndarray, count: int) -> np.ndarray:
    """Find the first time of each test period, or of fewer where there are too few distinct times.

    The periods share the later half of the rows as equally as equal times allow, and start earlier if they must.
    """
    distinct, sizes = np.unique(times, return_counts=True)
    count = min(count, len(distinct) - 1)
    earlier = (np.cumsum(sizes) - sizes) / len(times)
    starts = [0]
    for left in range(count, 0, -1):
        if len(starts) == 1:
            wanted = FIRST_TRAINING_SHARE
        else:
            wanted = earlier[starts[-1]] + (1 - earlier[starts[-1]]) / (left + 1)
        nearest = int(np.abs(earlier - wanted).argmin())
        starts.append(min(max(nearest, starts[-1] + 1), len(distinct) - left))
    return distinct[starts[1:]]


def rolling_splits(times: np.ndarray, count: int, gap: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Mark the training and the test rows. A training row is more than `gap` before the first test row."""
    starts = origins_of(times, count)
    for start, end in zip(starts, [*starts[1:], np.inf], strict=False):
        yield times < start - gap, (start <= times) & (times < end)


def serial_t_test(values: np.ndarray, test_to_train: float, alpha: float) -> Estimate:
    """Test the mean of successive periods' scores, which may resemble their neighbours' and share training rows.

    The long-run variance comes from the slowest cosine waves alone, so cutting the same stretch of time
    into more periods adds no evidence. Nadeau and Bengio's term is added for the training rows.
    """
    count = len(values)
    waves = min(count - 1, SLOWEST_WAVES)
    cosines = np.cos(np.pi * np.outer(np.arange(1, waves + 1), np.arange(count) + 0.5) / count)
    long_run = 2 / count * np.mean((cosines @ values) ** 2) if has_variance(values) else 0.0
    error = np.sqrt(long_run * (1 / count + test_to_train))
    return t_estimate("serial-t", float(values.mean()), float(error), waves, alpha)
