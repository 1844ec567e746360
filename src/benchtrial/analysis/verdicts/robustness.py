"""Whether the verdict on the primary measure survives other reasonable choices."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

import numpy as np
import pandas as pd

from ...protocol.analysis import Policy
from ...tables import table
from ..evidence import FEWEST_DATASETS, Evidence
from ..units import declared_links, units_of
from .comparisons import judge_family, level_of, run_test
from .deciding import EQUIVALENT, INCONCLUSIVE, NOT_ASSESSABLE

Row = dict[str, Any]
_MOST_TRIED_ONE_BY_ONE = 100
_MOST_INFLUENTIAL = 3


def robustness(evidence: Evidence) -> pd.DataFrame:
    checks, measure = _Checks(evidence), evidence.primary
    rows = checks.of_all("as analysed", "as analysed")
    if all(row["verdict"] == NOT_ASSESSABLE for row in rows) and not evidence.board.failures:
        rows = []
    else:
        for position, verdict in enumerate([row[evidence.analysis.deciding_column] for row in rows]):
            rows += checks.without_favourable(position, verdict)
            rows += (
                checks.without_influential(position) if measure.averages and verdict != NOT_ASSESSABLE else []
            )
        if measure.averages:
            rows += checks.of_all("median, by the sign test", "test", test="sign")
            rows += checks.of_all("Wilcoxon's rank test", "test", test="wilcoxon")
        for policy in get_args(Policy):
            if policy != "worst-possible" or measure.worst is not None or not measure.averages:
                rows += checks.of_all(
                    f"failures: {policy}", "failures", policy, evidence.analysis.test_under(policy)
                )
        for check, families in _groupings(evidence):
            rows += checks.of_all(check, "families", families=families)
    order = {tuple(pair): i for i, pair in enumerate(evidence.headline)}
    rows.sort(key=lambda row: order[row["learner"], row["baseline"]])
    columns = "check learner baseline measure datasets difference low high verdict kind removed families"
    return table(f"{columns} unadjusted_verdict", rows)


class _Checks:
    """Each check is adjusted for the other learners, just as the verdict itself is."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._measure, self._level = evidence, evidence.primary, level_of(evidence)
        self._gaps = [evidence.gaps(pair, self._measure) for pair in evidence.headline]
        self._tests = [run_test(evidence, gaps, self._measure, self._level) for gaps in self._gaps]

    def of_all(
        self,
        check: str,
        kind: str,
        policy: Policy | None = None,
        test: str | None = None,
        families: np.ndarray | None = None,
    ) -> list[Row]:
        evidence = self._evidence
        gaps = [evidence.gaps(pair, self._measure, policy) for pair in evidence.headline]
        tests = [run_test(evidence, own, self._measure, self._level, test, families) for own in gaps]
        rows = judge_family(evidence, evidence.headline, tests, self._measure, self._level)
        for own, row in zip(gaps, rows, strict=True):
            row.update(check=check, kind=kind, datasets=np.sum(~np.isnan(own)))
            if families is not None:
                row["families"] = len(np.unique(families[~np.isnan(own)]))
        return rows

    def _without(self, position: int, removed: np.ndarray) -> Row:
        gaps, tests = self._gaps[position].copy(), list(self._tests)
        gaps[removed] = np.nan
        tests[position] = run_test(self._evidence, gaps, self._measure, self._level)
        row = judge_family(self._evidence, self._evidence.headline, tests, self._measure, self._level)[
            position
        ]
        return row | {"datasets": np.sum(~np.isnan(gaps)), "removed": len(removed)}

    def without_favourable(self, position: int, verdict: str) -> Iterator[Row]:
        """The fewest datasets whose removal changes the deciding verdict, the most favourable first."""
        test, gaps = self._tests[position], self._gaps[position]
        if isinstance(test, str) or verdict == INCONCLUSIVE:
            return
        # Equivalence is supported most by the datasets that pull the difference away from its nearer margin.
        side = (-1 if test.difference < 0 else 1) * (-1 if verdict == EQUIVALENT else 1)
        order = np.argsort(-side * gaps, kind="stable")[: np.sum(~np.isnan(gaps))]
        counts = range(1, len(order) - FEWEST_DATASETS + 2)

        @cache
        def without(count: int) -> Row:
            return self._without(position, order[:count])

        def changes(count: int) -> bool:
            return without(count)[self._evidence.analysis.deciding_column] != verdict

        # In a small study, one more removal can shrink the variance enough to bring the verdict back.
        count = (
            next(filter(changes, counts))
            if len(order) <= _MOST_TRIED_ONE_BY_ONE
            else counts[bisect_left(counts, True, key=changes)]
        )
        yield without(count) | {
            "check": f"without the {count} most favourable",
            "kind": "favourable",
        }

    def without_influential(self, position: int) -> Iterator[Row]:
        gaps = self._gaps[position]
        influence = np.nan_to_num(np.abs(gaps - np.nanmean(gaps)))
        for dataset in np.argsort(-influence, kind="stable")[
            : min(_MOST_INFLUENTIAL, np.count_nonzero(influence))
        ]:
            check = f"without {self._evidence.datasets[dataset]}"
            yield self._without(position, np.array([dataset])) | {"check": check, "kind": "influential"}


def _groupings(evidence: Evidence) -> Iterator[tuple[str, np.ndarray]]:
    """The stated families, and then those joined further by the datasets' content."""
    count = len(evidence.datasets)
    for check, links in (
        ("families as one", declared_links(evidence.families)),
        ("near-duplicates as one", evidence.links),
    ):
        if len(set(units := units_of(evidence.datasets, links))) < count:
            count = len(set(units))
            yield check, units
