"""Independent sources of noise add up, with Satterthwaite's degrees of freedom. Each may hold arrays."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from .paired import Estimate, t_estimate

NORMAL = 1e12  # degrees of freedom


class Noise(NamedTuple):
    """It is the estimated variance of a mean or a difference."""

    variance: float | np.ndarray = 0.0
    freedom: float | np.ndarray = NORMAL

    def times(self, weight: float) -> "Noise":
        return Noise(self.variance * weight**2, self.freedom)

    def test(self, name: str, difference: float, alpha: float) -> Estimate:
        return t_estimate(name, float(difference), float(np.sqrt(self.variance)), float(self.freedom), alpha)


def noise_of(estimate: Estimate, alpha: float) -> Noise:
    """A test that has no t gets the normal variance that would give its interval's width."""
    if estimate.spread:
        return Noise(estimate.spread[0] ** 2, estimate.spread[1])
    return Noise(((estimate.high - estimate.low) / (2 * ndtri(alpha / 2))) ** 2)


def pooled(parts: Sequence[Noise]) -> Noise:
    variance = sum(part.variance for part in parts)
    whole = np.where(variance > 0, variance, 1.0)
    doubt = sum((part.variance / whole) ** 2 / part.freedom for part in parts)
    return Noise(variance, 1 / np.maximum(doubt, 1 / NORMAL))


def in_step(parts: Sequence[Noise]) -> Noise:
    """Sources that may move together get the most that they could add up to."""
    freedom = reduce(np.minimum, (np.where(part.variance > 0, part.freedom, NORMAL) for part in parts))
    return Noise(sum(np.sqrt(part.variance) for part in parts) ** 2, freedom)


def unit_weights(units: np.ndarray) -> np.ndarray:
    """Each independent unit has an equal share, which its datasets divide."""
    _, codes, sizes = np.unique(units, return_inverse=True, return_counts=True)
    return 1 / (len(sizes) * sizes[codes])


def average(parts: Iterable[Noise], units: np.ndarray) -> Noise:
    """Give the noise of the mean over datasets. Those of one unit may share their rows, and so their noise."""
    by_unit: dict[int, list[Noise]] = {}
    for part, unit, weight in zip(parts, units.tolist(), unit_weights(units), strict=True):
        by_unit.setdefault(unit, []).append(part.times(weight))
    return pooled([in_step(own) for own in by_unit.values()])
