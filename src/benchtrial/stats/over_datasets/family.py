"""The p-values of several comparisons are adjusted for one another in the way that goes with their test."""

from collections.abc import Sequence

import numpy as np

from ..paired import HIGHER, LOWER, Estimate, holm
from .guarded import GuardedEstimate, adjust_together


def adjusted_difference(tests: Sequence[Estimate]) -> np.ndarray:
    if guarded := _guarded(tests):
        return adjust_together(guarded)
    return holm(np.array([test.p_value for test in tests]))


def adjusted_beyond(tests: Sequence[Estimate], bound: float, side: int) -> np.ndarray:
    if guarded := _guarded(tests):
        return adjust_together(guarded, bound, side)
    return holm(np.array([test.p_beyond(bound, side) for test in tests]))


def adjusted_equivalence(tests: Sequence[Estimate], margin: float) -> np.ndarray:
    if _guarded(tests):  # each side has half of alpha, so each can be a family of its own
        return np.maximum(adjusted_beyond(tests, margin, LOWER), adjusted_beyond(tests, -margin, HIGHER))
    return holm(np.array([test.p_equivalence(margin) for test in tests]))


def _guarded(tests: Sequence[Estimate]) -> list[GuardedEstimate]:
    """The comparisons of a family all have the same test."""
    return [test for test in tests if isinstance(test, GuardedEstimate)]
