"""The verdicts that give the answer are chosen here, and a claim is decided."""

from collections.abc import Iterable, Sequence
from math import isnan

from ...verdict import BETTER, NOT_ASSESSABLE, Conclusion, Finding, Overall, Validation, Verdict
from ..evidence import Evidence
from .comparisons import verdicts_over_datasets
from .per_dataset import verdicts_within


def conclusion(evidence: Evidence) -> Conclusion:
    every = evidence.get(verdicts_within if evidence.alone else verdicts_over_datasets)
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


def _validation(evidence: Evidence) -> Validation:
    dataset = evidence.described.get(evidence.datasets[0]) if evidence.alone else None
    return evidence.resamplings[dataset.name].validation(dataset) if dataset else Validation()
