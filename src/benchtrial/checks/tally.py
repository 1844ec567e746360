"""Counting the values of a long column."""

import numpy as np


def tally(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """It equals `np.unique` with counts, whose sort takes ten times as long on whole numbers that lie close."""
    least, most = numbers.min(), numbers.max()
    if (
        abs(least) < 2**52
        and most < least + len(numbers)
        and np.array_equal(whole := numbers.astype(np.intp), numbers)
    ):
        whole -= int(least)
        found = np.flatnonzero(sizes := np.bincount(whole))
        return found + least, sizes[found]
    return np.unique(numbers, return_counts=True)


def canonical(array: np.ndarray) -> np.ndarray:
    """Makes a copy in which equal values have equal bytes: one zero, and infinity for every NaN."""
    numbers = np.add(array, 0.0, out=np.empty(array.shape, "<f8"))
    return np.fmin(numbers, np.inf, out=numbers)
