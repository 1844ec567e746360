"""From tests to verdicts: the one place where that is decided."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...measures import Measure
from ...stats.over_datasets import family
from ...stats.paired import Estimate

BETTER, WORSE, EQUIVALENT, INCONCLUSIVE, NOT_ASSESSABLE = (
    "better",
    "worse",
    "equivalent",
    "inconclusive",
    "not assessable",
)
COLUMNS = "test p_value p_adjusted"
MORE_COLUMNS = "p_equivalence unadjusted_verdict note non_inferior"
NEVER_VARIES = "a difference that is the same in every fold says nothing of its uncertainty"
NO_BETTER_THAN_MAJORITY = "neither does much better than always predicting the commonest class"


def judge(
    tests: Sequence[Estimate | str],
    measure: Measure,
    margin: float | None,
    alpha: float,
    level: float | None = None,
) -> list[dict[str, Any]]:
    """A row for each test of one family. In place of a test there may be the reason why none was made.

    `level` is the share of `alpha` that a planned look may use.
    """
    made = [test for test in tests if isinstance(test, Estimate)]
    penalty = alpha / (level or alpha)
    adjusted = np.minimum(family.adjusted_difference(made) * penalty, 1)
    equivalence = inferiority = np.full(len(made), np.nan)
    if margin:
        equivalence = np.minimum(family.adjusted_equivalence(made, margin) * penalty, 1)
        inferiority = family.adjusted_beyond(made, -measure.sign * margin, measure.sign) * penalty

    def verdict(test: Estimate, p_value: float, p_equivalence: float) -> str:
        if p_equivalence <= alpha:
            return EQUIVALENT
        if p_value <= alpha:
            return BETTER if measure.sign * test.difference > 0 else WORSE
        return INCONCLUSIVE

    def row_of(i: int, test: Estimate) -> dict[str, Any]:
        own_equivalence = test.p_equivalence(margin) if margin else np.nan
        row = estimate_columns(test, measure) | {
            "test": test.test,
            "p_value": test.p_value,
            "p_adjusted": adjusted[i],
            "p_equivalence": equivalence[i],
            "verdict": verdict(test, adjusted[i], equivalence[i]),
            "unadjusted_verdict": verdict(test, test.p_value * penalty, own_equivalence * penalty),
        }
        if margin:
            row["non_inferior"] = bool(inferiority[i] <= alpha or row["verdict"] in (BETTER, EQUIVALENT))
        return row

    rows = (row_of(i, test) for i, test in enumerate(made))
    unmade = {"verdict": NOT_ASSESSABLE, "unadjusted_verdict": NOT_ASSESSABLE}
    return [unmade | {"note": test} if isinstance(test, str) else next(rows) for test in tests]


def estimate_columns(test: Estimate, measure: Measure) -> dict[str, Any]:
    """The interval is cut to the differences that the measure allows."""
    reach = measure.span or np.inf
    return {"difference": test.difference, "low": max(test.low, -reach), "high": min(test.high, reach)}


def rests_on_the_margin(row: dict[str, Any]) -> bool:
    return bool(row.get("non_inferior")) and row["verdict"] != BETTER


def doubt_equivalence(
    row: dict[str, Any], measure: Measure, best_score: float, majority_share: float
) -> None:
    """Two learners that both predict "no event" agree in accuracy, and have shown nothing."""
    if (
        rests_on_the_margin(row)
        and measure.name in ("accuracy", "error")
        and (best_score if measure.higher_is_better else 1 - best_score) - majority_share
        < 0.1 * (1 - majority_share)
    ):
        withdraw(row, NO_BETTER_THAN_MAJORITY)


def withdraw(row: dict[str, Any], why: str) -> None:
    """Take back all that the margin gave."""
    row.update(non_inferior=False, note=why)
    for column in ("verdict", "unadjusted_verdict"):
        if row[column] == EQUIVALENT:
            row[column] = INCONCLUSIVE
