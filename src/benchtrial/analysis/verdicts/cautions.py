"""Doubts about a verdict: its test, and how well it stands."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...errors import name_some
from ...measures import TIMES
from ...notices import Notice, notice
from ...notices.numbers import interval, number
from ...stats.over_datasets import guarded
from ...tables import rows_of, where
from .. import cautions
from ..accounting import undefined_folds
from ..evidence import Evidence
from ..pairs import Pair
from ..units import by_unit, members
from . import reliability
from .deciding import BETTER, EQUIVALENT, NOT_ASSESSABLE, WORSE
from .per_dataset import headline, verdicts_shown
from .robustness import robustness

_FRAGILE = 0.1  # of the datasets
_MOST_OF_THE_VARIANCE = 0.75  # without it, the standard deviation would be about half


def failures(evidence: Evidence) -> Iterator[Notice]:
    effect = ""
    if evidence.headline and evidence.board.failures and not evidence.alone:
        by_pair = where(evidence.get(robustness), kind="failures").groupby(["learner", "baseline"])
        matters = (by_pair[evidence.analysis.deciding_column].nunique() > 1).any()
        effect = (
            "; the verdict depends on how failures are counted"
            if matters
            else "; no failure policy changes the verdict"
        )
    return cautions.failures(evidence, effect)


def of_the_test(evidence: Evidence) -> Iterator[Notice]:
    rows, alpha = rows_of(headline(evidence)), evidence.analysis.alpha
    if not (tested := [row for row in rows if row.verdict != NOT_ASSESSABLE]):
        return
    if any(_never_varies(evidence, row) for row in tested):
        yield notice("no_variance")
    if any(
        row.test == "corrected-t" and row.verdict in (BETTER, WORSE) and row.p_adjusted > alpha / 5
        for row in tested
    ):
        yield notice("modest_on_one_table", rate=reliability.highest_on_one_table("corrected-t"))
    if not evidence.alone:
        yield from _of_the_error_rate(evidence, tested)
    changed = [
        f"{row.learner} against {row.baseline}" for row in tested if row.verdict != row.unadjusted_verdict
    ]
    if changed and not _all_hold(evidence):
        adjustment = "The adjustment" if tested[0].test == guarded.NAME else "Holm's adjustment"
        yield notice("adjustment_mattered", adjustment=adjustment, pairs=changed)
    for row in (row for row in rows if row.verdict == NOT_ASSESSABLE):
        yield notice("not_assessable", learner=row.learner, baseline=row.baseline, why=row.note)


def _of_the_error_rate(evidence: Evidence, tested: list[Any]) -> Iterator[Notice]:
    datasets, test = min(row.families for row in tested), tested[0].test
    within_margin = any(row.non_inferior is True and row.verdict != BETTER for row in tested)
    comparisons = 1 if evidence.analysis.claim else len(tested)
    if evidence.analysis.on_failure != "drop" and test in ("guarded-t", "t-and-bootstrap", "t"):
        yield notice("mean_of_stand_ins", policy=evidence.analysis.on_failure, median="sign")
    elif within_margin and (found := reliability.excess(test, "false equivalence", datasets)):
        yield notice("false_equivalence", datasets=datasets, rate=found.rate)
    elif found := reliability.excess(test, "false verdict", datasets, comparisons):
        yield notice(
            "too_few_for_several" if found.comparisons > 1 else "too_few",
            datasets=datasets,
            comparisons=comparisons,
            rate=found.rate,
            simulated_datasets=found.datasets,
            simulated_comparisons=found.comparisons,
        )


def _all_hold(evidence: Evidence) -> bool:
    """Only then does the answer give a claim's unadjusted verdicts."""
    return bool((headline(evidence)[evidence.analysis.deciding_column] == BETTER).all())


def _deciding(evidence: Evidence, row: Any) -> str:
    return str(getattr(row, evidence.analysis.deciding_column))


def _never_varies(evidence: Evidence, row: Any) -> bool:
    return (row.low == row.high if evidence.alone else row.sd == 0) and row.difference != 0


def of_robustness(evidence: Evidence) -> Iterator[Notice]:
    all_hold = _all_hold(evidence)
    firm = {
        (row.learner, row.baseline): _deciding(evidence, row)
        for row in rows_of(headline(evidence))
        if (all_hold or row.verdict in (BETTER, WORSE, EQUIVALENT)) and not evidence.alone
    }
    checks = rows_of(evidence.get(robustness)) if firm else []
    checks = [row for row in checks if (row.learner, row.baseline) in firm]
    changed = [row for row in checks if _deciding(evidence, row) != firm[row.learner, row.baseline]]

    def whose(rows: list[Any]) -> str:
        names = dict.fromkeys(row.baseline if evidence.analysis.claim else row.learner for row in rows)
        return f" on {name_some(names, 3)}" if len(evidence.headline) > 1 else ""

    if evidence.analysis.independent_datasets and (
        rows := [row for row in changed if row.kind == "families"]
    ):
        yield notice("families_matter", whose=whose(rows))
    favourable = [row for row in changed if row.kind == "favourable" and row.verdict != NOT_ASSESSABLE]
    if rows := [row for row in favourable if row.removed <= max(1, _FRAGILE * (row.datasets + row.removed))]:
        yield notice("fragile", whose=whose(rows), removed=int(max(row.removed for row in rows)))
    if rows := [
        row
        for row in changed
        if row.kind == "test" and _opposed(_deciding(evidence, row), firm[row.learner, row.baseline])
    ]:
        yield notice("mean_against_median", whose=whose(rows))


def of_related_datasets(evidence: Evidence) -> Iterator[Notice]:
    joined = [own for own in members(evidence.units) if len(own) > 1]
    if joined:
        names = [" + ".join(sorted(evidence.datasets[i] for i in own)) for own in joined]
        yield notice("counted_as_one", datasets=sum(map(len, joined)), count=len(joined), families=names)
    twins = [f"{first} = {second}" for first, second, relation in evidence.related if relation == "identical"]
    if twins and evidence.analysis.independent_datasets:
        yield notice("identical_datasets", pairs=twins)


def of_the_width(evidence: Evidence) -> Iterator[Notice]:
    """One far value stretches the interval of a mean, even past every difference that was seen."""
    places = []
    for row in rows_of(headline(evidence)) if not evidence.alone else ():
        if row.verdict == NOT_ASSESSABLE or row.test in ("sign", "wilcoxon") or not row.sd:
            continue
        gaps = by_unit(evidence.gaps(Pair(row.learner, row.baseline), evidence.primary), evidence.units)
        squares = (gaps - np.nanmean(gaps)) ** 2
        if squares[far := np.nanargmax(squares)] > _MOST_OF_THE_VARIANCE * np.nansum(squares):
            name = " + ".join(evidence.datasets[i] for i in np.flatnonzero(evidence.units == far))
            others = np.delete(gaps, far)
            places.append(
                f"{name}, where {row.learner} minus {row.baseline} is {number(gaps[far], True)} against "
                f"{interval(np.nanmin(others), np.nanmax(others))} elsewhere"
            )
    if places:
        yield notice(
            "one_dataset_widens", whose="the" if len(evidence.headline) == 1 else "an", places=places
        )


def _opposed(*verdicts: str) -> bool:
    return set(verdicts) == {BETTER, WORSE}


def of_other_measures(evidence: Evidence) -> Iterator[Notice]:
    primary, labels = evidence.primary, {measure.name: measure.label for measure in evidence.measures}
    if len(undefined := where(evidence.get(undefined_folds), measure=primary.name)):
        yield notice("undefined_folds", folds=undefined["undefined"].sum(), measure=primary.label)
    if pooled := evidence.board.pooled:
        datasets, names = (list(dict.fromkeys(part)) for part in zip(*pooled, strict=True))
        yield notice("pooled_folds", datasets=datasets, measures=[labels[name] for name in names])
    for own in rows_of(headline(evidence)):
        if measures := [
            labels[row.measure]
            for row in rows_of(evidence.get(verdicts_shown), learner=own.learner, baseline=own.baseline)
            if row.measure not in TIMES
            and pd.notna(row.test)
            and _opposed(row.verdict, _deciding(evidence, own))
        ]:
            yield notice("measures_disagree", learner=own.learner, baseline=own.baseline, measures=measures)


OF_THE_VERDICT = (of_the_test, of_robustness, of_related_datasets, of_the_width, of_other_measures)
