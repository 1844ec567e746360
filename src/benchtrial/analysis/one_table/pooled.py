"""One dataset's test predictions, pooled over the folds of each repeat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...datasets.dataset import Dataset
from ...resampling.base import Tested
from ...stats.on_rows.pooled import Bounded
from ...tasks import Prediction
from ..evidence import Evidence


@dataclass(frozen=True)
class Pooled:
    """In the order of the dataset's rows, without any whose weight is 0."""

    rows: np.ndarray
    truth: np.ndarray
    prediction: Prediction
    groups: np.ndarray | None
    weights: np.ndarray | None

    @staticmethod
    def of(folds: Sequence[Tested]) -> "Pooled":
        def joined(parts: list[np.ndarray | None]) -> np.ndarray | None:
            present = [part for part in parts if part is not None]
            return np.concatenate(present) if present else None

        prediction = Prediction(
            folds[0].prediction.output,
            np.concatenate([fold.prediction.point for fold in folds]),
            joined([fold.prediction.by_class for fold in folds]),
        )
        every = Pooled(
            np.concatenate([fold.rows for fold in folds]),
            np.concatenate([fold.truth for fold in folds]),
            prediction,
            joined([fold.groups for fold in folds]),
            joined([fold.weights for fold in folds]),
        )
        order = np.argsort(every.rows, kind="stable")
        return every.take(order if every.weights is None else order[every.weights[order] > 0])

    def take(self, chosen: np.ndarray) -> "Pooled":
        def taken(column: np.ndarray | None) -> np.ndarray | None:
            return None if column is None else column[chosen]

        said = self.prediction
        prediction = Prediction(said.output, said.point[chosen], taken(said.by_class))
        return Pooled(
            self.rows[chosen], self.truth[chosen], prediction, taken(self.groups), taken(self.weights)
        )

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
    by_repeat = defaultdict(list)
    for fold in folds:
        by_repeat[fold.split[0]].append(fold)
    return [repeat for repeat in map(Pooled.of, by_repeat.values()) if len(repeat.rows)]


def trusted(found: Bounded, dataset: Dataset) -> Bounded:
    """Without its interval, where rows seem to share subjects that were not named as groups."""
    return Bounded(found.estimate, np.nan, np.nan) if dataset.subject_ids else found
