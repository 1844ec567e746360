"""Each interval of a paired difference is its own test's, so the two cannot contradict each other."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import bdtr, ndtr, ndtri, stdtr, stdtrit

from .bootstrap import studentised_replicates

TIE = 1e-12
SMALLEST_P = 1e-300  # stands for any tail that is too small to compute
LOWER, HIGHER = -1, 1


@dataclass(frozen=True)
class Estimate:
    test: str
    difference: float
    low: float
    high: float
    tails: Callable[[float], tuple[float, float]] = field(repr=False)
    """A supposed true difference gets the one-sided p-values of "it is lower" and of "it is higher"."""
    spread: tuple[float, float] | None = field(default=None, kw_only=True)
    """A t-test has its standard error and degrees of freedom."""

    @cached_property
    def _tails_at_zero(self) -> tuple[float, float]:
        """Each check of robustness asks for those of the whole family again."""
        return self.tails(0.0)

    @cached_property
    def p_value(self) -> float:
        return min(1.0, 2 * max(min(self._tails_at_zero), SMALLEST_P))

    def p_beyond(self, bound: float, side: int) -> float:
        """It tests "the true difference is on this side of the bound", as a verdict about a margin needs."""
        lower, higher = self.tails(bound) if bound else self._tails_at_zero
        return max(higher if side == HIGHER else lower, SMALLEST_P)

    def p_equivalence(self, margin: float) -> float:
        """It takes two one-sided tests."""
        return max(self.p_beyond(margin, LOWER), self.p_beyond(-margin, HIGHER))


def differences(scores: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """Scores that differ only by rounding are ties, and so are two infinitely bad ones."""
    with np.errstate(invalid="ignore"):
        gaps = scores - baseline
    rounding = TIE * np.maximum(np.abs(scores), np.abs(baseline)) + 1e-15
    return np.where((scores == baseline) | (np.abs(gaps) < rounding), 0.0, gaps)


def median(values: np.ndarray) -> float:
    """Midway between an infinite loss and an infinite gain is a tie."""
    rising = np.sort(values)
    low, high = rising[(len(values) - 1) // 2], rising[len(values) // 2]
    return 0.0 if low == -high else float((low + high) / 2)


def has_variance(values: np.ndarray) -> bool:
    return bool(np.ptp(values) > 1e-10 * np.abs(values).max() + 1e-15)


def without_rounding_noise(values: np.ndarray) -> np.ndarray:
    """Values rank as equal where they differ only by rounding."""
    order = np.argsort(values)
    rising = values[order]
    starts = np.r_[True, np.diff(rising) > 1e-10 * np.abs(rising[1:]) + 1e-15]
    cleaned = np.empty(len(values))
    cleaned[order] = rising[starts][np.cumsum(starts) - 1]
    return cleaned


def t_estimate(test: str, mean: float, error: float, freedom: float, alpha: float) -> Estimate:
    def tails(supposed: float) -> tuple[float, float]:
        if error == 0:
            return float(mean >= supposed), float(mean <= supposed)
        t = (mean - supposed) / error
        return float(stdtr(freedom, t)), float(stdtr(freedom, -t))

    reach = float(-stdtrit(freedom, alpha / 2)) * error
    return Estimate(test, mean, mean - reach, mean + reach, tails, spread=(error, freedom))


def agreeing(test: str, first: Estimate, second: Estimate) -> Estimate:
    """Two tests of the second's difference must agree: the interval spans both, and p is the larger."""

    def tails(supposed: float) -> tuple[float, float]:
        lower, higher = np.maximum(first.tails(supposed), second.tails(supposed))
        return float(lower), float(higher)

    low, high = min(first.low, second.low), max(first.high, second.high)
    # The larger error stands for both: a sum over datasets has degrees of freedom that neither had.
    spread = max(first.spread, second.spread) if first.spread and second.spread else None
    return Estimate(test, second.difference, low, high, tails, spread=spread)


@dataclass(frozen=True)
class Clusters:
    """It sums differences by family; with no families, each is its own. A NaN adds to neither sum nor size."""

    sums: np.ndarray
    sizes: np.ndarray
    mean: float
    error: float
    """The mean's standard error, which with no families is sd / √n."""

    @classmethod
    def of(cls, values: np.ndarray, families: np.ndarray | None) -> "Clusters":
        present = ~np.isnan(values)
        labels = np.arange(len(values)) if families is None else np.unique(families, return_inverse=True)[1]
        sums, sizes = np.bincount(labels, np.where(present, values, 0)), np.bincount(labels, present)
        mean, count = float(values[present].mean()), np.count_nonzero(sizes)
        squares = ((sums - sizes * mean) ** 2).sum() if has_variance(values[present]) else 0.0
        return cls(sums, sizes, mean, float(np.sqrt(squares * count / (count - 1)) / sizes.sum()))

    @cached_property
    def freedom(self) -> float:
        """A few large families leave fewer effective observations than their number suggests."""
        return float(max(self.sizes.sum() ** 2 / (self.sizes**2).sum() - 1, 1))


def without_variance(test: str, clusters: Clusters, alpha: float) -> Estimate:
    """A difference that never varies has no t. Its sign is all the evidence that there is."""
    repeated = np.full(np.count_nonzero(clusters.sizes), clusters.mean)
    return replace(sign_test(repeated, alpha), test=test)


def t_test(values: np.ndarray, alpha: float) -> Estimate:
    clusters = Clusters.of(values, None)
    if not clusters.error:
        return without_variance("t", clusters, alpha)
    return t_estimate("t", clusters.mean, clusters.error, clusters.freedom, alpha)


def t_and_bootstrap_test(
    values: np.ndarray, alpha: float, seed: int, families: np.ndarray | None = None
) -> Estimate:
    return agreeing_with_bootstrap("t-and-bootstrap", Clusters.of(values, families), alpha, seed)


def agreeing_with_bootstrap(test: str, clusters: Clusters, alpha: float, seed: int) -> Estimate:
    """The t-test and the studentised bootstrap must agree: the interval spans both, and p is the larger."""
    mean, error, present = clusters.mean, clusters.error, clusters.sizes > 0
    if not error:
        return without_variance(test, clusters, alpha)
    plain = t_estimate(test, mean, error, clusters.freedom, alpha)
    replicates = studentised_replicates(clusters.sums[present], clusters.sizes[present], seed)
    if not len(replicates):
        return plain

    def tails(supposed: float) -> tuple[float, float]:
        t, (lower, higher) = (mean - supposed) / error, plain.tails(supposed)
        at_most, below = replicates.searchsorted(t, "right"), replicates.searchsorted(t, "left")
        return max(lower, float(at_most / len(replicates))), max(higher, float(1 - below / len(replicates)))

    outside = int(alpha / 2 * len(replicates))
    low, high = mean - error * replicates[[-1 - outside, outside]]
    return Estimate(test, mean, min(plain.low, low), max(plain.high, high), tails)


def corrected_t_test(values: np.ndarray, test_to_train: float, alpha: float) -> Estimate:
    """Nadeau and Bengio's test takes scores from overlapping splits of one dataset."""
    variance = (1 / len(values) + test_to_train) * values.var(ddof=1) if has_variance(values) else 0.0
    return t_estimate("corrected-t", float(values.mean()), float(np.sqrt(variance)), len(values) - 1, alpha)


def sign_test(values: np.ndarray, alpha: float) -> Estimate:
    """It tests the median. A tie counts against either claim, as the interval from order statistics requires."""
    rising, n = np.sort(values), len(values)

    def tails(supposed: float) -> tuple[float, float]:
        lower, higher = bdtr([(rising >= supposed).sum(), (rising <= supposed).sum()], n, 0.5)
        return float(lower), float(higher)

    outside = int((bdtr(np.arange(n), n, 0.5) <= alpha / 2).sum())
    low, high = (rising[outside - 1], rising[-outside]) if outside else (-np.inf, np.inf)
    return Estimate("sign", median(rising), float(low), float(high), tails)


def mcnemar_test(only_learner: int, only_baseline: int, rows: int, alpha: float) -> Estimate:
    """It tests accuracy on one test set, by the rows that just one of two got right. The interval is Tango's."""
    from scipy.optimize import brentq

    def z(supposed: float) -> float:
        linear = supposed * (2 * rows - only_learner + only_baseline) - only_learner - only_baseline
        root = np.sqrt(max(linear**2 + 8 * rows * only_baseline * supposed * (1 - supposed), 0.0))
        variance = rows * ((root - linear) / (2 * rows) + supposed * (1 - supposed))
        return float((only_learner - only_baseline - rows * supposed) / np.sqrt(max(variance, 1e-300)))

    def tails(supposed: float) -> tuple[float, float]:
        score = z(min(max(supposed, -1), 1))
        return float(ndtr(score)), float(ndtr(-score))

    difference, critical = (only_learner - only_baseline) / rows, -ndtri(alpha / 2)
    low = brentq(lambda d: z(d) - critical, -1, difference) if difference > -1 else -1.0
    high = brentq(lambda d: z(d) + critical, difference, 1) if difference < 1 else 1.0
    return Estimate("mcnemar", difference, float(low), float(high), tails)


def holm(p_values: np.ndarray) -> np.ndarray:
    """A comparison that could not be made (NaN) stays so, and is not counted."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def prediction_range(values: np.ndarray, wanted: float = 0.9) -> tuple[float, float, float]:
    """Give two order statistics, and the chance that one more observation falls between them."""
    rising = np.sort(values)
    rank = max(int((len(values) + 1) * (1 - wanted) / 2 + 1e-9), 1)
    return float(rising[rank - 1]), float(rising[-rank]), 1 - 2 * rank / (len(values) + 1)
