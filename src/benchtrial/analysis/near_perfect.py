"""A model that is almost never wrong is a sign of a leak that no single feature shows."""

from collections.abc import Mapping

from ..measures import Measure
from ..notices import Notice, notice

# AUC is the quickest to near 1.
NEAR_PERFECT = {"auc": 0.999, "accuracy": 0.995, "r2": 0.995}


def near_perfect(measure: Measure, scores: Mapping[str, float], majority: float | None) -> list[Notice]:
    """`scores` are the learners' on one table, and `majority` is the share of its commonest class."""
    least = NEAR_PERFECT.get(measure.name)
    if least is None:
        return []
    if measure.name == "accuracy" and majority:
        least = max(least, 1 - (1 - majority) / 100)  # a rare outcome makes any learner accurate
    if not (reached := [learner for learner, score in scores.items() if score >= least]):
        return []
    best = max(reached, key=scores.__getitem__)
    return [notice("near_perfect", learner=best, measure=measure.label, score=float(scores[best]))]
