"""One dataset's test predictions are pooled over the folds of each repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...datasets.dataset import Dataset
from ...measures import SECONDS
from ...resampling.fits import Tested, by_repeat, joined
from ...stats.on_rows.observed import Censored, Observed
from ...stats.on_rows.pooled import Bounded
from ...tables import where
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


class Forecast(NamedTuple):
    """It sets one risk or value for each row beside what was observed."""

    observed: Observed
    predicted: np.ndarray


@dataclass(frozen=True)
class Forecasts:
    """They are one learner's."""

    repeats: list[Forecast]
    every: Forecast  # the repeats, end to end
    cross_validated: bool  # whether several fits made each repeat

    @property
    def inflation(self) -> float:
        """It is of the variances of the slope and the shares, which simulation shows too small in censored folds."""
        return 1.2 if self.cross_validated and isinstance(self.every.observed, Censored) else 1


def only_dataset(evidence: Evidence) -> Dataset | None:
    return next(iter(evidence.described.values())) if len(evidence.described) == 1 else None


def tested_learners(evidence: Evidence, dataset: Dataset) -> Iterator[tuple[str, list[Tested]]]:
    for learner in evidence.at_full_size:
        if folds := evidence.tested(dataset.name, learner):
            yield learner, folds


def repeats_of(folds: Sequence[Tested]) -> list[Pooled]:
    return [repeat for repeat in map(Pooled.of, by_repeat(folds).values()) if len(repeat.rows)]


def trusted(found: Bounded, evidence: Evidence) -> Bounded:
    """Drop its interval where rows seem to share subjects that were not named as groups."""
    doubted = any(dataset.subject_ids for dataset in evidence.described.values())
    return Bounded(found.estimate, np.nan, np.nan) if doubted else found


def with_ends(*names: str) -> str:
    """Name each one's column, and those of its interval."""
    return " ".join(f"{name} {name}_low {name}_high" for name in names)


def forecasts(evidence: Evidence) -> dict[str, Forecasts]:
    """A learner is absent if it gives no risks or values, and so are all where the task has none."""
    if (dataset := only_dataset(evidence)) is None:
        return {}
    task, found = dataset.task, {}
    for learner, folds in tested_learners(evidence, dataset):
        pooled = [
            Forecast(observed, predicted)
            for own in [Pooled.of(folds), *repeats_of(folds)]
            if (observed := task.observed(own.truth, own.weights, own.groups)) is not None
            and (predicted := task.expected(own.prediction)) is not None
        ]
        if repeats := pooled[1:]:
            fitted = where(evidence.scores, learner=learner)[
                SECONDS.name
            ].any()  # a given column takes no time
            found[learner] = Forecasts(repeats, pooled[0], bool(fitted) and len(folds) > len(repeats))
    return found
