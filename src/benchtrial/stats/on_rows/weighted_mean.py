"""Test a mean whose weights were fixed before the values were seen, as those of centres are."""

import numpy as np

from ..paired import Estimate, has_variance, t_estimate


def weighted_mean_test(
    values: np.ndarray, weights: np.ndarray, alpha: float, test_to_train: float = 0.0, chance: float = 0.0
) -> Estimate:
    """With equal weights it is the t-test. The true values may differ.

    Hartung and Knapp's variance is too small where heavy values differ by more than chance, so the jackknife's
    is its floor. A few heavy values also leave few degrees of freedom, which Bell and McCaffrey count.

    Where the values come from fits that share training rows, Nadeau and Bengio's factor widens it. The variance
    that `chance` gives the mean is then added once more: an unstable learner carries one centre's chance, through
    its training rows, into all the others' scores, where their spread cannot show it.
    """
    count, shares = len(values), weights / weights.sum()
    mean, pull = float(shares @ values), shares / (1 - shares)
    squares = (values - mean) ** 2 * has_variance(values)
    variance = max(shares @ squares / (count - 1), pull**2 @ squares * (count - 1) / count)
    if test_to_train:
        variance = variance * (1 + count * test_to_train) + chance
    crossed = pull * shares
    freedom = 1 / (shares @ shares + crossed.sum() ** 2 - crossed @ crossed)
    return t_estimate("hartung-knapp", mean, float(np.sqrt(variance)), freedom, alpha)
