"""Lan and DeMets's O'Brien-Fleming spending function sets the boundaries of planned looks."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

_GRID_POINTS = 1001
_HIGHEST_Z = 8.0


@lru_cache(maxsize=32)
def nominal_levels(sizes: tuple[int, ...], alpha: float) -> tuple[float, ...]:
    """Each look has a two-sided p-value at or below which the study stops."""
    from scipy.optimize import brentq

    shares = np.array(sizes) / sizes[-1]
    spent = 4 * ndtr(ndtri(alpha / 4) / np.sqrt(shares))
    # Follow the chance of each value of the running sum, among the studies that have not yet stopped.
    sums, chances, levels = np.zeros(1), np.ones(1), []
    steps = np.sqrt(np.diff(shares, prepend=0))

    def overspent(z: float, share: float, step: float, allowed: float) -> float:
        return float(2 * ndtr((sums - z * np.sqrt(share)) / step) @ chances - allowed)

    for share, step, allowed in zip(shares, steps, np.diff(spent, prepend=0), strict=True):
        look = share, step, allowed
        z = _HIGHEST_Z if overspent(_HIGHEST_Z, *look) >= 0 else brentq(overspent, 0, _HIGHEST_Z, args=look)
        levels.append(float(2 * ndtr(-z)))
        edges = np.linspace(-z, z, _GRID_POINTS + 1) * np.sqrt(share)
        chances = np.diff(ndtr((edges[:, None] - sums) / step), axis=0) @ chances
        sums = (edges[1:] + edges[:-1]) / 2
    return tuple(levels)


def boundary(p_value: float) -> float:
    """Give the size of z at a two-sided p-value."""
    return float(-ndtri(max(p_value, 1e-16) / 2))
