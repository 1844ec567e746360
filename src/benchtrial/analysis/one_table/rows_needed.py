"""This table sets one dataset's rows against those that Riley's criteria ask, at the best score that was reached."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...stats import model_size as riley
from ...stats.model_size import Needed, Widths
from ...tables import table
from ...tasks import Quantity, Survival
from ..evidence import Evidence
from .pooled import Pooled, only_dataset, repeats_of, tested_learners

_USABLE = {"auc": (0.52, 0.995), "c_index": (0.52, 0.995), "r2": (0.005, 0.995)}

_Found = Iterator[tuple[str, str, int, Needed]]
"""Each has a purpose, the measure that it assumes, the rows that there are, and those needed."""


def rows_needed(evidence: Evidence) -> pd.DataFrame:
    rows = []
    if (dataset := only_dataset(evidence)) and evidence.datasets:
        best = {
            own.name: np.fmax.reduce(evidence.means(own, "drop")[0])
            for own in evidence.measures
            if not own.version
        }
        scores = {name: best[name] for name, (low, high) in _USABLE.items() if low < best.get(name, 0) < high}
        folds = next((folds for _, folds in tested_learners(evidence, dataset)), []) if scores else []
        for purpose, measure, have, needed in _needed(dataset, scores, repeats_of(folds)[0]) if folds else ():
            rows += [
                (
                    purpose,
                    name,
                    riley.aim(name, Widths()),
                    own,
                    have,
                    _terms(dataset),
                    measure,
                    scores[measure],
                )
                for name, own in needed.items()
            ]
    return table("purpose criterion aim needed rows parameters measure score", rows)


def _terms(dataset: Dataset) -> int:
    return int(dataset.meta["d"] or 0)


def _needed(dataset: Dataset, scores: dict[str, float], tested: Pooled) -> _Found:
    task, terms, second = dataset.task, _terms(dataset), dataset.second_table
    training = dataset.n_rows - (second.rows if second else 0)
    develops, validates = dataset.fitted and terms, bool(second) or not dataset.fitted
    if isinstance(task, Quantity):
        if develops and "r2" in scores:
            yield "development", "r2", training, riley.for_a_number(terms, scores["r2"])
        if validates and "r2" in scores:
            yield "validation", "r2", len(tested.rows), riley.to_validate_numbers(scores["r2"], Widths())
        return
    if not task.predicts_risks:
        return
    events = task.counts[1] if isinstance(task, Survival) else dataset.class_counts[1]
    share = (events - (int(np.sum(task.strata(tested.truth) == 1)) if second else 0)) / training
    known = len(tested.rows)
    if isinstance(task, Survival):
        known = int(np.sum((tested.truth[:, 1] > 0) | (tested.truth[:, 0] >= task.horizon)))
        if develops and "c_index" in scores and 0 < share <= 1:
            r2, highest = riley.r2_of_c_index(scores["c_index"], share), riley.highest_censored_r2(share)
            yield "development", "c_index", training, riley.against_overfitting(terms, r2, highest)
    elif develops and "auc" in scores and 0 < share < 1:
        r2 = riley.r2_of_auc(scores["auc"], share)
        yield "development", "auc", training, riley.for_two_classes(terms, r2, share)
    if validates and "auc" in scores and 0 < (risk := task.mean(tested.truth) or 0) < 1:
        yield "validation", "auc", known, riley.to_validate_risks(scores["auc"], risk, Widths())
