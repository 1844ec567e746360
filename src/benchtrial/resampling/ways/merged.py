"""Merged study directories keep what the predictions on their random splits showed."""

from dataclasses import dataclass

from ...stats.on_rows.folds_and_rows import Spread
from ..base import Scored
from .repeated import Repeated
from .untestable import Elsewhere

OWN = ""
"""In place of a baseline, for a learner's own score."""


@dataclass(frozen=True)
class Merged(Elsewhere, Repeated):
    """It holds no rows, yet the merged study is read again without its sources."""

    test_to_train: float
    spreads: dict[str, dict[str, dict[str, Spread]]]  # by measure, learner and baseline
    counts: dict[str, int | None]  # of units, by measure
    untested: dict[str, str]  # why, by measure

    name, version = "merged", 1

    def nominal_ratio(self) -> float:
        return self.test_to_train

    def why_no_test(self, learner: Scored) -> str | None:
        return self.untested.get(learner.measure.name)

    def spread(self, learner: Scored, baseline: Scored | None) -> Spread | None:
        by_baseline = self.spreads.get(learner.measure.name, {}).get(learner.name, {})
        found = by_baseline.get(baseline.name if baseline else OWN)
        return Spread(*found) if found else None  # JSON gives lists

    def units(self, learner: Scored) -> int | None:
        return self.counts.get(learner.measure.name)
