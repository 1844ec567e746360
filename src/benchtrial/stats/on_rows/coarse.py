"""A figure that is shared rests on round places and on several subjects at each, and never on one person."""

import numpy as np


def subjects_in(groups: np.ndarray | None, chosen: np.ndarray) -> int:
    return int(chosen.sum()) if groups is None else len(np.unique(groups[chosen]))


def round_step(span: float, most: int) -> float:
    """Find the least of 1, 2 and 5 times a power of ten that cuts the span into no more than `most` steps."""
    power = 10 ** np.floor(np.log10(span / most))
    return float(next(step * power for step in (1, 2, 5, 10) if step * power * most >= span * (1 - 1e-9)))


def inner_range(values: np.ndarray, fewest: int) -> tuple[float, float]:
    """Each end is the mean of the outermost 2% of the values, or of `fewest` if that is more."""
    ordered, count = np.sort(values), max(len(values) // 50, fewest, 1)
    return float(ordered[:count].mean()), float(ordered[-count:].mean())


def full_runs(bins: np.ndarray, groups: np.ndarray | None, fewest: int) -> list[tuple[int, int]]:
    """Join neighbouring bins until each run holds `fewest` subjects, and give each run's first and last bin."""
    runs: list[tuple[int, int]] = []
    first = None
    for last in np.unique(bins):
        first = last if first is None else first
        if subjects_in(groups, (bins >= first) & (bins <= last)) >= fewest:
            runs.append((int(first), int(last)))
            first = None
    if runs and first is not None:
        runs[-1] = runs[-1][0], int(bins.max())
    return runs
