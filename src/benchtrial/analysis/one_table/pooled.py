"""One dataset's test predictions are pooled over the folds of each repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...datasets.dataset import Dataset
from ...resampling.fits import Tested, by_repeat, joined
from ...stats.on_rows.pooled import Bounded
from ...tasks import Prediction
from ..evidence import Evidence


@dataclass(frozen=True)
class Pooled:
    """It keeps the order of the dataset's rows, and leaves out any whose weight is 0."""

    rows: np.ndarray
    truth: np.ndarray
    prediction: Prediction
    groups: np.ndarray | None
    weights: np.ndarray | None

    @staticmethod
    def of(folds: Sequence[Tested]) -> "Pooled":
        truth, prediction, weights = joined(folds)
        groups = [fold.groups for fold in folds if fold.groups is not None]
        rows = np.concatenate([fold.rows for fold in folds])
        every = Pooled(rows, truth, prediction, np.concatenate(groups) if groups else None, weights)
        order = np.argsort(every.rows, kind="stable")
        return every.take(order if every.weights is None else order[every.weights[order] > 0])

    def take(self, chosen: np.ndarray) -> "Pooled":
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        groups, weights = (None if own is None else own[chosen] for own in (self.groups, self.weights))
        return Pooled(self.rows[chosen], self.truth[chosen], self.prediction.take(chosen), groups, weights)

    @property
    def events(self) -> np.ndarray:
        return self.truth == 1

    @property
    def risks(self) -> np.ndarray:
        return np.asarray(self.prediction.by_class)[:, 1]


def only_dataset(evidence: Evidence) -> Dataset | None:
    return next(iter(evidence.described.values())) if len(evidence.described) == 1 else None


def tested_learners(evidence: Evidence, dataset: Dataset) -> Iterator[tuple[str, list[Tested]]]:
    for learner in evidence.at_full_size:
        if folds := evidence.tested(dataset.name, learner):
            yield learner, folds


def repeats_of(folds: Sequence[Tested]) -> list[Pooled]:
    return [repeat for repeat in map(Pooled.of, by_repeat(folds).values()) if len(repeat.rows)]


def trusted(found: Bounded, dataset: Dataset) -> Bounded:
    """Drop its interval where rows seem to share subjects that were not named as groups."""
    return Bounded(found.estimate, np.nan, np.nan) if dataset.subject_ids else found
