"""Tests of paired differences. Each interval is its own test's, so the two cannot contradict each other."""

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
    """For a supposed true difference: the one-sided p-values of "it is lower" and of "it is higher"."""

    @cached_property
    def _tails_at_zero(self) -> tuple[float, float]:
        """Each check of robustness asks for those of the whole family again."""
        return self.tails(0.0)

    @cached_property
    def p_value(self) -> float:
        return min(1.0, 2 * max(min(self._tails_at_zero), SMALLEST_P))

    def p_beyond(self, bound: float, side: int) -> float:
        """Of "the true difference is on this side of the bound", as a verdict about a margin uses it."""
        lower, higher = self.tails(bound) if bound else self._tails_at_zero
        return max(higher if side == HIGHER else lower, SMALLEST_P)

    def p_equivalence(self, margin: float) -> float:
        """Two one-sided tests."""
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
    """Values that rank as equal where they differ only by rounding."""
    order = np.argsort(values)
    rising = values[order]
    starts = np.r_[True, np.diff(rising) > 1e-10 * np.abs(rising[1:]) + 1e-15]
    cleaned = np.empty(len(values))
    cleaned[order] = rising[starts][np.cumsum(starts) - 1]
    return cleaned


def _from_t(test: str, mean: float, error: float, freedom: float, alpha: float) -> Estimate:
    def tails(supposed: float) -> tuple[float, float]:
        if error == 0:
            return float(mean >= supposed), float(mean <= supposed)
        t = (mean - supposed) / error
        return float(stdtr(freedom, t)), float(stdtr(freedom, -t))

    reach = float(-stdtrit(freedom, alpha / 2)) * error
    return Estimate(test, mean, mean - reach, mean + reach, tails)


@dataclass(frozen=True)
class Mean:
    """Of independent values, among which a NaN is not counted."""

    values: np.ndarray
    count: int
    mean: float
    error: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Mean":
        known = values[~np.isnan(values)]
        sd = known.std(ddof=1) if has_variance(known) else 0.0
        return cls(values, len(known), float(known.mean()), float(sd / np.sqrt(len(known))))


def without_variance(test: str, sample: Mean, alpha: float) -> Estimate:
    """A difference that never varies has no t. Its sign is all the evidence that there is."""
    return replace(sign_test(np.full(sample.count, sample.mean), alpha), test=test)


def t_test(values: np.ndarray, alpha: float) -> Estimate:
    if not (sample := Mean.of(values)).error:
        return without_variance("t", sample, alpha)
    return _from_t("t", sample.mean, sample.error, sample.count - 1, alpha)


def t_and_bootstrap_test(values: np.ndarray, alpha: float, seed: int) -> Estimate:
    return agreeing_with_bootstrap("t-and-bootstrap", Mean.of(values), alpha, seed)


def agreeing_with_bootstrap(test: str, sample: Mean, alpha: float, seed: int) -> Estimate:
    """The t-test and the studentised bootstrap must agree: the interval spans both, and p is the larger."""
    mean, error = sample.mean, sample.error
    if not error:
        return without_variance(test, sample, alpha)
    plain = _from_t(test, mean, error, sample.count - 1, alpha)
    replicates = studentised_replicates(sample.values[~np.isnan(sample.values)], seed)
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
    """Nadeau and Bengio's test for scores from overlapping splits of one dataset."""
    variance = (1 / len(values) + test_to_train) * values.var(ddof=1) if has_variance(values) else 0.0
    return _from_t("corrected-t", float(values.mean()), float(np.sqrt(variance)), len(values) - 1, alpha)


def sign_test(values: np.ndarray, alpha: float) -> Estimate:
    """About the median. A tie counts against either claim, as the interval from order statistics requires."""
    rising, n = np.sort(values), len(values)

    def tails(supposed: float) -> tuple[float, float]:
        return float(bdtr((rising >= supposed).sum(), n, 0.5)), float(
            bdtr((rising <= supposed).sum(), n, 0.5)
        )

    outside = int((bdtr(np.arange(n), n, 0.5) <= alpha / 2).sum())
    low, high = (rising[outside - 1], rising[-outside]) if outside else (-np.inf, np.inf)
    return Estimate("sign", median(rising), float(low), float(high), tails)


def mcnemar_test(only_learner: int, only_baseline: int, rows: int, alpha: float) -> Estimate:
    """For accuracy on one test set, from the rows that just one of two got right. The interval is Tango's."""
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
    """Holm's adjustment. A comparison that could not be made (NaN) stays so, and is not counted."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def prediction_range(values: np.ndarray, wanted: float = 0.9) -> tuple[float, float, float]:
    """Two order statistics, and the chance that one more observation falls between them."""
    rising = np.sort(values)
    rank = max(int((len(values) + 1) * (1 - wanted) / 2 + 1e-9), 1)
    return float(rising[rank - 1]), float(rising[-rank]), 1 - 2 * rank / (len(values) + 1)
