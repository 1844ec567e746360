"""These checks ask whether the verdict on the primary measure survives other reasonable choices."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from ...protocol.analysis import Policy
from ...tables import table
from ...verdict import EQUIVALENT, INCONCLUSIVE, NOT_ASSESSABLE, Decision, Verdict
from ..evidence import FEWEST_DATASETS, Evidence
from ..units import declared_links, units_of
from .comparisons import judge_family, level_of, run_test, undecided

Kind = Literal["as analysed", "favourable", "influential", "test", "failures", "families"]
_MOST_TRIED_ONE_BY_ONE = 100
_MOST_INFLUENTIAL = 3


class RobustnessCheck(NamedTuple):
    name: str
    kind: Kind
    verdict: Verdict
    removed: float = np.nan  # how many datasets


def robustness_checks(evidence: Evidence) -> list[RobustnessCheck]:
    """They ask what other datasets might have given, which is no question in the fixed scope."""
    if evidence.scope == "fixed":
        return []
    checks, measure = _Checks(evidence), evidence.primary
    rows = checks.of_all("as analysed", "as analysed")
    if not any(row.verdict.tested for row in rows) and not evidence.board.failures:
        return []
    for position, decision in enumerate([row.verdict.decision(evidence.unadjusted) for row in rows]):
        rows += checks.without_favourable(position, decision)
        if measure.averages and decision != NOT_ASSESSABLE:
            rows += checks.without_influential(position)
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
    order = {pair: i for i, pair in enumerate(evidence.headline)}
    return sorted(rows, key=lambda row: order[row.verdict.pair])


def robustness(evidence: Evidence) -> pd.DataFrame:
    rows = (
        verdict.row()
        | {"check": name, "kind": kind, "removed": removed}
        | {"families": verdict.families if kind == "families" else np.nan}
        for name, kind, verdict, removed in evidence.get(robustness_checks)
    )
    columns = "check learner baseline measure datasets difference low high verdict kind removed families"
    return table(f"{columns} unadjusted_verdict", rows)


class _Checks:
    """Each check is adjusted for the other learners, just as the verdict itself is."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._measure, self._level = evidence, evidence.primary, level_of(evidence)
        self._gaps = [evidence.gaps(pair, self._measure) for pair in evidence.headline]
        self._tests = [run_test(evidence, gaps, self._measure, self._level) for gaps in self._gaps]
        self._family = undecided(evidence)

    def of_all(
        self,
        check: str,
        kind: Kind,
        policy: Policy | None = None,
        test: str | None = None,
        families: np.ndarray | None = None,
    ) -> list[RobustnessCheck]:
        evidence = self._evidence
        gaps = [evidence.gaps(pair, self._measure, policy) for pair in evidence.headline]
        tests = [run_test(evidence, own, self._measure, self._level, test, families) for own in gaps]
        judged = judge_family(evidence, self._family, tests, self._measure, self._level)
        units = evidence.units if families is None else families
        return [
            RobustnessCheck(check, kind, replace(one, datasets=len(used), families=len(np.unique(used))))
            for one, used in zip(judged, (units[~np.isnan(own)] for own in gaps), strict=True)
        ]

    def _without(self, position: int, removed: np.ndarray) -> Verdict:
        gaps, tests = self._gaps[position].copy(), list(self._tests)
        gaps[removed] = np.nan
        tests[position] = run_test(self._evidence, gaps, self._measure, self._level)
        judged = judge_family(self._evidence, self._family, tests, self._measure, self._level)
        return replace(judged[position], datasets=int(np.sum(~np.isnan(gaps))))

    def without_favourable(self, position: int, decision: Decision) -> Iterator[RobustnessCheck]:
        """Find the fewest datasets whose removal changes the deciding verdict, the most favourable first."""
        test, gaps = self._tests[position], self._gaps[position]
        if isinstance(test, str) or decision == INCONCLUSIVE:
            return
        # Equivalence is supported most by the datasets that pull the difference away from its nearer margin.
        side = (-1 if test.difference < 0 else 1) * (-1 if decision == EQUIVALENT else 1)
        order = np.argsort(-side * gaps, kind="stable")[: np.sum(~np.isnan(gaps))]
        counts = range(1, len(order) - FEWEST_DATASETS + 2)

        @cache
        def without(count: int) -> Verdict:
            return self._without(position, order[:count])

        def changes(count: int) -> bool:
            return without(count).decision(self._evidence.unadjusted) != decision

        # In a small study, one more removal can shrink the variance enough to bring the verdict back.
        count = (
            next(filter(changes, counts))
            if len(order) <= _MOST_TRIED_ONE_BY_ONE
            else counts[bisect_left(counts, True, key=changes)]
        )
        yield RobustnessCheck(f"without the {count} most favourable", "favourable", without(count), count)

    def without_influential(self, position: int) -> Iterator[RobustnessCheck]:
        gaps = self._gaps[position]
        influence = np.nan_to_num(np.abs(gaps - np.nanmean(gaps)))
        for dataset in np.argsort(-influence, kind="stable")[
            : min(_MOST_INFLUENTIAL, np.count_nonzero(influence))
        ]:
            check = f"without {self._evidence.datasets[dataset]}"
            yield RobustnessCheck(check, "influential", self._without(position, np.array([dataset])), 1)


def _groupings(evidence: Evidence) -> Iterator[tuple[str, np.ndarray]]:
    """Give the stated families, and then those joined further by the datasets' content."""
    count = len(evidence.datasets)
    for check, links in (
        ("families as one", declared_links(evidence.families)),
        ("near-duplicates as one", evidence.links),
    ):
        if len(set(units := units_of(evidence.datasets, links))) < count:
            count = len(set(units))
            yield check, units
