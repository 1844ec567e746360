"""The verdicts that give the answer are chosen here, and a claim is decided."""

from collections.abc import Iterable, Sequence
from math import isnan

from ...scores.one_table import ONE_DATASET
from ...verdict import BETTER, NOT_ASSESSABLE, Conclusion, Coverage, Finding, Overall, Validation, Verdict
from ..evidence import Evidence
from .comparisons import verdicts_in_scope


def conclusion(evidence: Evidence) -> Conclusion:
    every = evidence.get(verdicts_in_scope)
    pairs = set(evidence.headline)
    shown = tuple(one for one in every if one.pair in pairs)
    headline = tuple(one for one in shown if one.measure == evidence.primary.name)
    known = [one for one in headline if not isnan(one.difference)]
    tested = [one for one in known if one.tested] or known
    return Conclusion(
        headline,
        shown,
        evidence.unadjusted,
        decisions := _decisions(headline, evidence.unadjusted),
        _overall(evidence, headline, decisions),
        leading=_leading(evidence, tested if evidence.analysis.claim else reversed(tested)),
        leading_unequal=_leading(evidence, (one for one in known if not one.identical)),
        validation=_validation(evidence),
        coverage=_coverage(evidence),
    )


def _decisions(headline: Sequence[Verdict], unadjusted: bool) -> tuple[Finding, ...]:
    if len(headline) == 1:
        return (headline[0].verdict,)
    return tuple("identical" if one.identical else one.decision(unadjusted) for one in headline)


def _overall(evidence: Evidence, headline: Sequence[Verdict], decisions: Sequence[Finding]) -> Overall | None:
    if evidence.unfinished or (headline and not any(one.tested for one in headline)):
        return NOT_ASSESSABLE
    if len(headline) == 1:
        return headline[0].verdict
    if headline and evidence.analysis.claim:
        return "supported" if set(decisions) == {BETTER} else "not supported"
    return None


def _leading(evidence: Evidence, verdicts: Iterable[Verdict]) -> Verdict | None:
    """A claim's strongest rival leaves it the least gain. Against a baseline, the best learner has the most."""
    side = -evidence.primary.sign if evidence.analysis.claim else evidence.primary.sign
    return max(verdicts, key=lambda one: side * one.difference, default=None)


def _coverage(evidence: Evidence) -> Coverage:
    if not evidence.replicated:
        return Coverage(evidence.scope)
    compared = dict.fromkeys(name for pair in evidence.headline for name in pair) or evidence.learners
    counts = [
        (name, evidence.replicates.runs(dataset, name, evidence.primary.name).count)
        for name in (compared if evidence.replicates.has_runs else ())
        for dataset in evidence.datasets
    ]
    return Coverage(
        evidence.scope,
        evidence.within(evidence.datasets[0]).sampled,
        runs=tuple(sorted({count for _, count in counts if count})),
        trained_once=tuple(dict.fromkeys(name for name, count in counts if count == 1)),
        named=evidence.datasets != [ONE_DATASET],
    )


def _validation(evidence: Evidence) -> Validation:
    if evidence.alone and evidence.replicated:
        return evidence.replicated[evidence.datasets[0]].validation
    dataset = evidence.described.get(evidence.datasets[0]) if evidence.alone else None
    return evidence.resamplings[dataset.name].validation(dataset) if dataset else Validation()
