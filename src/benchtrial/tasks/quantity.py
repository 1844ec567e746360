"""Predicting a number."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from ..facts import TargetWords
from ..stats.on_rows.observed import Observed
from .prediction import Prediction
from .task import Guard, TargetCells, TargetColumn, Task


class Quantity(Task):
    name = family = "regression"
    outputs = ("value",)
    measures, lead_measure = ("r2", "rmse", "mae"), "r2"
    mixed_measure = tuning_measure = "rmse"
    learners = ("linear", "forest")
    guards: ClassVar[frozenset[Guard]] = frozenset({"leaks", "few_events"})

    @classmethod
    def read(cls, cells: TargetCells) -> tuple[Task, np.ndarray]:
        return cls(), cells.numbers("target")

    def target_columns(self, target: np.ndarray) -> list[TargetColumn]:
        return [TargetColumn(target, None)]

    def mean(self, target: np.ndarray) -> float:
        return float(target.mean())

    def guess(self, truth: np.ndarray, weights: np.ndarray | None = None) -> Prediction:
        return Prediction("value", np.full(len(truth), np.average(truth, weights=weights)))

    def losses(self, truth: np.ndarray, prediction: Prediction) -> np.ndarray:
        return (truth - prediction.point) ** 2

    def columns(self, truth: np.ndarray, prediction: Prediction) -> dict[str, np.ndarray]:
        return {"actual": truth, "predicted": prediction.point}

    def observed(
        self, truth: np.ndarray, weights: np.ndarray | None = None, groups: np.ndarray | None = None
    ) -> Observed:
        return Observed(truth, weights, groups)

    def expected(self, prediction: Prediction) -> np.ndarray:
        return prediction.point

    def why_not_given(self) -> None:
        return None

    def given(self, column: np.ndarray, points: bool, known: np.ndarray) -> Prediction:
        return Prediction("value", column)

    def pack(self, predictions: Sequence[Prediction]) -> dict[str, np.ndarray]:
        return {"point": np.array([prediction.point for prediction in predictions], float)}

    @property
    def described(self) -> str:
        return "is a quantity"

    def words(self, target: str, class_counts: Sequence[int]) -> TargetWords:
        return TargetWords(
            summary=f"The target {target!r} {self.described}.",
            loss="mean squared error",
            guess="the mean",
            calibration_axes=(f"Predicted {target}", f"Mean observed {target}"),
            mean_heading="Mean target",
        )
