"""These functions say how many datasets a two-sided paired t-test needs."""

from collections.abc import Callable
from math import ceil, floor, isnan, sqrt

from scipy.special import nctdtr, ndtri, stdtrit

COLUMNS = "difference sd alpha power datasets_normal datasets"
Row = tuple[float, float, float, float, int, int]


def needed_row(difference: float, sd: float, alpha: float, power: float) -> Row:
    asked = difference, sd, alpha, power
    return *asked, datasets_by_normal_formula(*asked), datasets_needed(*asked)


def detectable_row(datasets: int, sd: float, alpha: float, power: float) -> Row:
    asked = detectable_difference(datasets, sd, alpha, power), sd, alpha, power
    return *asked, datasets_by_normal_formula(*asked), datasets


def power_of(datasets: int, difference: float, sd: float, alpha: float) -> float:
    critical, shift = -stdtrit(datasets - 1, alpha / 2), abs(difference) / sd * sqrt(datasets)
    missed, other_tail = (float(nctdtr(datasets - 1, shift, edge)) for edge in (critical, -critical))
    # SciPy gives NaN where a tail is too small to compute.
    return 1 - (0 if isnan(missed) else missed) + (0 if isnan(other_tail) else other_tail)


def datasets_by_normal_formula(difference: float, sd: float, alpha: float, power: float) -> int:
    return floor(((ndtri(1 - alpha / 2) + ndtri(power)) * sd / difference) ** 2) + 1


def datasets_needed(difference: float, sd: float, alpha: float, power: float) -> int:
    return ceil(_lowest(lambda datasets: power_of(ceil(datasets), difference, sd, alpha) >= power, 1.5))


def detectable_difference(datasets: int, sd: float, alpha: float, power: float) -> float:
    return sd * _lowest(lambda effect: power_of(datasets, effect, 1, alpha) >= power, 1e-6)


def _lowest(suffices: Callable[[float], bool], start: float) -> float:
    low = high = start
    while not suffices(high):
        low, high = high, 2 * high
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high
