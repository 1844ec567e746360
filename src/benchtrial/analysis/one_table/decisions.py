"""This table shows what follows from acting on every row whose risk is at or above a threshold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...notices import Notice, notice
from ...stats.on_rows.pooled import Share, share_of, wilson_interval
from ...tables import table
from ..evidence import Evidence
from .pooled import Pooled, only_dataset, repeats_of, tested_learners, trusted

_COUNTS = ("true_positives", "false_positives", "true_negatives", "false_negatives")
_SHARES = ("sensitivity", "specificity", "ppv", "npv")


def decisions(evidence: Evidence) -> pd.DataFrame:
    """The counts are those of one repeat, on average."""
    dataset, threshold, rows = only_dataset(evidence), evidence.analysis.threshold, []
    if dataset is not None and threshold is not None:
        for learner, folds in tested_learners(evidence, dataset):
            if folds[0].prediction.output == "probability":
                found = _at(threshold, repeats_of(folds), dataset, evidence.analysis.alpha)
                rows.append((learner, threshold, *found))
    shares = [f"{name}{end}" for name in _SHARES for end in ("", "_low", "_high")]
    return table(" ".join(["learner", "threshold", *_COUNTS, *shares]), rows)


def _at(threshold: float, repeats: list[Pooled], dataset: Dataset, alpha: float) -> Iterator[float]:
    yield from np.mean([_counts(repeat, threshold) for repeat in repeats], axis=0)
    for shares in zip(*(shares_at(repeat, threshold) for repeat in repeats), strict=True):
        yield from trusted(wilson_interval(shares, alpha), dataset)


def _counts(repeat: Pooled, threshold: float) -> list[float]:
    """They come in the order of _COUNTS."""
    events, flagged = repeat.events, repeat.risks >= threshold
    weights = np.ones(len(events)) if repeat.weights is None else repeat.weights
    cells = flagged & events, flagged & ~events, ~flagged & ~events, ~flagged & events
    return [weights[cell].sum() for cell in cells]


def shares_at(repeat: Pooled, threshold: float) -> Iterator[Share]:
    """They come in the order of _SHARES. Each is the share of right decisions among some rows."""
    events, flagged = repeat.events, repeat.risks >= threshold
    for among in (events, ~events, flagged, ~flagged):
        own = repeat.take(among)
        yield share_of((events == flagged)[among], own.weights, own.groups)


def threshold_doubts(evidence: Evidence) -> Iterator[Notice]:
    if (threshold := evidence.analysis.threshold) is None or not evidence.alone:
        return
    decided = {*evidence.get(decisions)["learner"], *(learner for _, learner, _ in evidence.failures or [])}
    if lacking := [learner for learner in evidence.at_full_size if learner not in decided]:
        yield notice("no_risks_to_cut", learners=lacking)
    if evidence.primary.needs == "label" and threshold != 0.5:
        yield notice("verdict_ignores_threshold", measure=evidence.primary.label, threshold=threshold)
