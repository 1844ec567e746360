"""These tables show what follows from acting on every row whose risk is at or above a threshold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...notices import Notice, notice
from ...stats.on_rows.decision import Decision, benefit_curve
from ...stats.on_rows.observed import Censored
from ...stats.on_rows.pooled import Bounded, over_repeats, wilson_interval
from ...tables import table
from ..evidence import Evidence
from .pooled import Forecasts, forecasts, trusted, with_ends

_COUNTS = "true_positives false_positives true_negatives false_negatives"
_ESTIMATES = "sensitivity", "specificity", "ppv", "npv", "net_benefit", "over_treat_all"
_THRESHOLDS = np.arange(1, 100) / 100


def net_benefit(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for learner, own in evidence.get(forecasts).items():
        observed, risks = own.every
        if observed.is_risk:
            curves = (
                benefit_curve(observed, acted_on, _THRESHOLDS) for acted_on in (risks, np.ones(len(risks)))
            )
            rows += [(learner, *point) for point in zip(_THRESHOLDS, *curves, strict=True)]
    return table("learner threshold net_benefit treat_all", rows)


def decisions(evidence: Evidence) -> pd.DataFrame:
    """The counts are those of one repeat, on average."""
    rows = []
    for threshold in evidence.analysis.thresholds:
        for learner, own in evidence.get(forecasts).items():
            counts = np.mean([one.counts() for one in _decided(own, threshold)], axis=0)
            found = (trusted(one, evidence) for one in estimates_at(own, threshold, evidence.analysis.alpha))
            horizon = own.every.observed.horizon if isinstance(own.every.observed, Censored) else np.nan
            rows.append((learner, threshold, *counts, *np.concatenate(list(found)), horizon))
    return table(f"learner threshold {_COUNTS} {with_ends(*_ESTIMATES)} horizon", rows)


def estimates_at(own: Forecasts, threshold: float, alpha: float) -> Iterator[Bounded]:
    """They come in the order of _ESTIMATES."""
    decided = _decided(own, threshold)
    for shares in zip(*(one.shares() for one in decided), strict=True):
        yield wilson_interval([one._replace(rows=one.rows / own.inflation) for one in shares], alpha)
    yield over_repeats([one.benefit() for one in decided], alpha)
    on_all = (Decision(one.observed, np.ones(len(one.observed)), threshold) for one in decided)
    yield over_repeats([one.benefit(other) for one, other in zip(decided, on_all, strict=True)], alpha)


def benefit_differences(evidence: Evidence) -> pd.DataFrame:
    found, alpha = evidence.get(forecasts), evidence.analysis.alpha
    rows = [
        (
            *pair,
            threshold,
            *trusted(difference_at(found[pair.learner], found[pair.baseline], threshold, alpha), evidence),
        )
        for threshold in evidence.analysis.thresholds
        for pair in evidence.headline
        if set(pair) <= set(found)
    ]
    return table("learner baseline threshold difference low high", rows)


def difference_at(own: Forecasts, baseline: Forecasts, threshold: float, alpha: float) -> Bounded:
    both = zip(_decided(own, threshold), _decided(baseline, threshold), strict=True)
    return over_repeats([one.benefit(other) for one, other in both], alpha)


def _decided(own: Forecasts, threshold: float) -> list[Decision]:
    return [Decision(*repeat, threshold) for repeat in own.repeats]


def threshold_doubts(evidence: Evidence) -> Iterator[Notice]:
    if not (evidence.analysis.thresholds and evidence.alone):
        return
    decided = {*evidence.get(decisions)["learner"], *(learner for _, learner, _ in evidence.failures or [])}
    if lacking := [learner for learner in evidence.at_full_size if learner not in decided]:
        yield notice("no_risks_to_cut", learners=lacking)
    if evidence.primary.needs == "label" and (
        others := [one for one in evidence.analysis.thresholds if one != 0.5]
    ):
        yield notice("verdict_ignores_threshold", measure=evidence.primary.label, threshold=others[0])
