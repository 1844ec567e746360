"""The survival forest as a learner."""

from collections.abc import Iterator, Mapping, Sequence
from time import perf_counter

import numpy as np

from ...forest.layout import COMPETING, Readout
from ...forest.survival import SurvivalTraining, curve_at
from ...tasks import Prediction, Survival
from ...tasks.sample import Features, Sample
from ..encoding import Encoding
from ..model import Model
from .forest_model import ForestParameters, forest_grids, forest_levels, forest_matrix


class SurvivalForestModel(Model):
    """It is used as `ForestModel` is. A leaf holds at least half the rows that a split needs."""

    def __init__(self, sample: Sample, parameters: ForestParameters, seed: int) -> None:
        started = perf_counter()
        super().__init__(sample)
        assert isinstance(sample.task, Survival)
        self.task, self.encoding, self._n_trees = (
            sample.task,
            Encoding(sample.features),
            int(parameters.n_estimators),
        )
        self._settings = parameters.settings(len(sample.features.names), self.task.family, seed)
        self._leaf_rows, (time, status) = self._settings.min_samples_split // 2, sample.target.T
        self._training = SurvivalTraining(
            self._matrix(sample.features), forest_levels(self.encoding), time, np.minimum(status, COMPETING)
        )
        self._times = self._training.times
        self._preparing = perf_counter() - started

    def grow(self) -> "SurvivalForestModel":
        self.trees = self._training.grow(self._settings, self._leaf_rows, self._n_trees)
        del self._training
        return self

    def predict(self, features: Features) -> Prediction:
        return self._prediction(self.trees.predict(self._matrix(features), self.readout(self.task.times)))

    def predict_while_growing(
        self, features: Features, tree_counts: Sequence[int]
    ) -> Iterator[tuple[Prediction, float]]:
        wanted = self._matrix(features), self.readout(self.task.times), tree_counts
        for risks, growing in self._training.grow_and_predict(self._settings, self._leaf_rows, *wanted):
            yield self._prediction(risks), self._preparing + growing

    def individual_curves(
        self, features: Features, grids: Mapping[int, np.ndarray], label: int
    ) -> Iterator[np.ndarray]:
        coded = forest_grids(self.encoding, grids)
        return self.trees.individual_curves(self._matrix(features), coded, self.readout([self.task.horizon]))

    def readout(self, times: Sequence[float]) -> Readout:
        return curve_at(self._times, np.array(times))

    def _matrix(self, features: Features) -> np.ndarray:
        return forest_matrix(self.encoding, features.values)

    def _prediction(self, risks: np.ndarray) -> Prediction:
        """The score is the mean risk over the task's times, since the order of the rows may differ between those."""
        return self.task.predicted(risks.mean(axis=1), risks)
