"""The forest engine as a learner: its parameters, and its view of categories and classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isqrt, log2
from numbers import Integral, Real
from time import perf_counter

import numpy as np

from ... import forest as engine
from ...tasks import Family, Prediction
from ...tasks.sample import Features, Sample
from ..encoding import Encoding
from ..model import Model

_NAMED_COUNTS = {"sqrt": isqrt, "log2": lambda p: int(log2(p)), "third": lambda p: p // 3, "all": lambda p: p}


@dataclass(frozen=True)
class ForestParameters:
    """The defaults are those of R's randomForest, some of which depend on the task."""

    n_estimators: int = 500
    max_features: int | float | str | None = "default"
    max_depth: int | None = None
    min_samples_split: int | None = None
    replace: bool = True

    def __post_init__(self) -> None:
        for name, least in (("n_estimators", 1), ("max_depth", 1), ("min_samples_split", 2)):
            if (value := getattr(self, name)) is not None or name == "n_estimators":
                check_whole(name, value, least)
        if not isinstance(self.replace, bool | np.bool_):
            raise ValueError(f"replace must be true or false, not {self.replace!r}")
        self._candidates(1, "classification")

    def _candidates(self, n_features: int, family: Family) -> int:
        wanted = "all" if self.max_features is None else self.max_features
        if wanted == "default":
            wanted = "third" if family == "regression" else "sqrt"
        if isinstance(wanted, str) and wanted in _NAMED_COUNTS:
            return max(_NAMED_COUNTS[wanted](n_features), 1)
        if isinstance(wanted, Real) and not isinstance(wanted, bool) and wanted > 0:
            if _is_whole(wanted):
                return min(int(wanted), n_features)  # a study's datasets differ in width
            if wanted <= 1:
                return max(int(wanted * n_features), 1)
        raise ValueError(
            f"max_features must be a count, a share up to 1.0, or one of {', '.join(_NAMED_COUNTS)}, "
            f"not {wanted!r}"
        )

    def settings(self, n_features: int, family: Family, seed: int) -> engine.Settings:
        least = self.min_samples_split or (2 if family == "classification" else 6)
        candidates = self._candidates(n_features, family)
        word = (int(seed) + 2**63) % 2**64 - 2**63  # the same 64 bits, with a sign
        return engine.Settings(candidates, int(self.max_depth or -1), int(least), bool(self.replace), word)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_whole(name: str, value: object, least: int) -> None:
    if not (isinstance(value, Real) and _is_whole(value) and not value < least):
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def forest_levels(encoding: Encoding) -> np.ndarray:
    """A category of two levels splits just as a number does, and faster."""
    return np.where(encoding.n_levels > 2, encoding.n_levels, 0)


def forest_matrix(encoding: Encoding, values: np.ndarray) -> np.ndarray:
    matrix = encoding.codes(values)
    for feature, seen in encoding.seen.items():
        if len(seen) <= 2 and (unseen := matrix[:, feature] == len(seen)).any():
            matrix[unseen, feature] = encoding.commonest_code(feature)
    return matrix


def forest_grids(encoding: Encoding, grids: Mapping[int, np.ndarray]) -> dict[int, np.ndarray]:
    points = np.zeros((max(map(len, grids.values()), default=0), len(encoding.n_levels)))
    for feature, grid in grids.items():
        points[: len(grid), feature] = grid
    points = forest_matrix(encoding, points)
    return {feature: points[: len(grid), feature] for feature, grid in grids.items()}


class ForestModel(Model):
    """Either call `grow` and then use it as any model, or call `predict_while_growing`."""

    def __init__(self, sample: Sample, parameters: ForestParameters, seed: int, threads: int = 1) -> None:
        started = perf_counter()
        super().__init__(sample)
        self._encoding = Encoding(sample.features)
        self._n_trees, self.threads = int(parameters.n_estimators), threads
        self._settings = parameters.settings(len(sample.features.names), sample.task.family, seed)
        n_classes = max(len(self.commonest_first), 2) if self.classifies else engine.REGRESSION
        self._training = engine.prepare(
            self._matrix(sample.features.values),
            forest_levels(self._encoding),
            self._target(sample),
            n_classes,
        )
        self._preparing = perf_counter() - started

    def grow(self) -> "ForestModel":
        self.forest = engine.Forest.grow(self._training, self._settings, self._n_trees, self.threads)
        del self._training
        return self

    def predict(self, features: Features) -> Prediction:
        return self._prediction(self.forest.predict(self._matrix(features.values), self.threads))

    def predict_while_growing(
        self, features: Features, tree_counts: Sequence[int]
    ) -> Iterator[tuple[Prediction, float]]:
        """It gives a prediction and the training time for each count of first trees."""
        matrix = self._matrix(features.values)
        for shares, growing in engine.grow_and_predict(self._training, self._settings, matrix, tree_counts):
            yield self._prediction(shares), self._preparing + growing

    def individual_curves(
        self, features: Features, grids: Mapping[int, np.ndarray], label: int
    ) -> Iterator[np.ndarray]:
        if self.classifies and label not in self.commonest_first:
            return (np.zeros((len(grid), len(features))) for grid in grids.values())
        coded = forest_grids(self._encoding, grids)
        position = list(self.commonest_first).index(label) if self.classifies else 0
        return self.forest.individual_curves(self._matrix(features.values), coded, position)

    def out_of_bag(self, sample: Sample, permute: bool) -> tuple[Prediction, np.ndarray, np.ndarray]:
        """On the training sample it gives the predictions, which rows have one, and the trees' rises in loss."""
        result = self.forest.out_of_bag(self._matrix(sample.features.values), self._target(sample), permute)
        voted = ~np.isnan(result.predictions[:, 0])
        return self._prediction(result.predictions[voted]), voted, result.loss_rises

    def _matrix(self, values: np.ndarray) -> np.ndarray:
        return forest_matrix(self._encoding, values)

    def _prediction(self, shares: np.ndarray) -> Prediction:
        return self._from_shares(shares) if self.classifies else Prediction("value", shares[:, 0])
