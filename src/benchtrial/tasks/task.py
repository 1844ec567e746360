"""What differs between the kinds of thing that are predicted."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from ..errors import BenchtrialError
from ..facts import TargetWords
from ..notices import Choice
from ..stats.on_rows.observed import Observed
from .prediction import Output, Prediction

Family = str
"""The name of the tasks that share their learners and measures, such as "classification"."""
Label = str | int | float | bool
Guard = Literal["leaks", "follow_up", "few_events", "stray_classes", "reversed_baselines"]
Diagnostics = dict[str, Sequence[np.ndarray]]
"""By table, its columns after the learner's."""


class TargetCells(Protocol):
    """The table's columns that hold the target. Each is known by the option that names it, such as "target"."""

    @property
    def trains(self) -> np.ndarray:
        """It marks every row, unless the user set some apart for testing."""

    @property
    def horizon(self) -> float | None: ...

    def numbers(self, key: str) -> np.ndarray: ...

    def durations(self, key: str) -> np.ndarray: ...

    def status(self, key: str) -> tuple[np.ndarray, Sequence[str], Sequence[str]]:
        """Gives 0 for a censored row, and else its cause's number; the causes; and what means censored."""

    def classes(self, key: str) -> tuple[np.ndarray, Sequence[Label]]:
        """Gives each row's position among the labels, and those. Of two, the positive one is second."""


class TargetColumn(NamedTuple):
    """It gives one column of a target in the form of a feature."""

    values: np.ndarray  # integers, where they are positions among levels
    levels: tuple[str, ...] | None  # None for a number


class PredictedRows(Protocol):
    @property
    def truth(self) -> np.ndarray: ...
    @property
    def prediction(self) -> Prediction: ...
    @property
    def weights(self) -> np.ndarray | None: ...


@dataclass(frozen=True)
class Task(ABC):
    """Its fields are plain data, which the store keeps. A target is an array with rows as its first axis."""

    classes: tuple[str, ...] = ()  # those that are predicted. Their absence says nothing of the task
    labels: tuple[Label, ...] = ()  # the same classes as their owner has them

    name: ClassVar[str]
    family: ClassVar[Family]
    further_columns: ClassVar[tuple[str, ...]] = ()  # the options that name them, and so ask for this task
    outputs: ClassVar[tuple[Output, ...]]  # those that a measure may need; a user's own gets the first
    measures: ClassVar[tuple[str, ...]]  # the defaults
    lead_measure: ClassVar[str]  # on one table
    mixed_measure: ClassVar[str]  # in a study of several tasks
    tuning_measure: ClassVar[str]  # for a learner's own search
    learners: ClassVar[tuple[str, ...]]
    guards: ClassVar[frozenset[Guard]] = frozenset({"leaks"})
    tables: ClassVar[Mapping[str, str]] = {}  # of its diagnostics: each one's columns after the learner's
    stratified_by: ClassVar[str] = ""  # blank if all rows are one stratum

    # The target

    @classmethod
    @abstractmethod
    def read(cls, cells: TargetCells) -> tuple["Task", np.ndarray]:
        """Gives the task as this table has it, and the target."""

    @abstractmethod
    def target_columns(self, target: np.ndarray) -> list[TargetColumn]:
        """Lists the column that the option `target` names, then the further ones."""

    def strata(self, target: np.ndarray) -> np.ndarray:
        """Numbers what the splits keep in proportion."""
        return np.zeros(len(target), int)

    def class_counts(self, target: np.ndarray) -> list[int]:
        return []

    def mean(self, target: np.ndarray) -> float | None:
        """Sums up a centre or a period in one figure, if one can."""
        return None

    @property
    def positive(self) -> str | None:
        """The event, where one risk for each row is what is predicted."""
        return None

    @property
    def predicts_risks(self) -> bool:
        """Then a given column holds either risks or points."""
        return self.positive is not None

    # Predictions

    @abstractmethod
    def guess(self, truth: np.ndarray, weights: np.ndarray | None = None) -> Prediction:
        """Predicts as one who knows no feature."""

    @abstractmethod
    def losses(self, truth: np.ndarray, prediction: Prediction) -> np.ndarray:
        """Gives each row's loss."""

    @abstractmethod
    def columns(self, truth: np.ndarray, prediction: Prediction) -> dict[str, np.ndarray]:
        """Gives the truth and the prediction as a user reads them."""

    def observed(
        self, truth: np.ndarray, weights: np.ndarray | None = None, groups: np.ndarray | None = None
    ) -> Observed | None:
        """Gives the outcome that one predicted risk or value for each row is set against, if there is one."""
        return None

    def expected(self, prediction: Prediction) -> np.ndarray | None:
        """Gives that risk or value, if the prediction has it."""
        return None

    def why_not_given(self) -> str | None:
        """Says why one column cannot hold another model's predictions, as a phrase about that column."""
        return f"cannot hold the predictions of {self.family}."

    def given(self, column: np.ndarray, points: bool, known: np.ndarray) -> Prediction:
        """Reads another model's predictions. `known` is the target of the training rows, or else the test rows."""
        raise BenchtrialError(f"A column {self.why_not_given()}")

    def pack(self, predictions: Sequence[Prediction]) -> dict[str, np.ndarray]:
        """Gives the arrays that the store keeps, with the tree count as their first axis."""
        arrays = {"point": np.array([prediction.point for prediction in predictions])}
        if predictions[0].by_class is not None:
            arrays["by_class"] = np.array([prediction.by_class for prediction in predictions])
        return arrays

    def unpack(self, output: Output, arrays: Mapping[str, np.ndarray]) -> list[Prediction]:
        by_class = arrays.get("by_class")
        return [
            Prediction(output, point, None if by_class is None else by_class[i])
            for i, point in enumerate(arrays["point"])
        ]

    def diagnostics(self, every: PredictedRows, folds: Sequence[PredictedRows], repeats: int) -> Diagnostics:
        """Fills its `tables` for one learner. `every` pools the folds of all repeats."""
        return {}

    def shown_class(self, counts: list[int]) -> int:
        """Picks the one whose probability a curve shows, unless another is asked for."""
        return 0

    # Words

    @property
    def title(self) -> str:
        return self.family

    @property
    @abstractmethod
    def described(self) -> str:
        """A phrase that follows "the target", such as "is a quantity"."""

    def choices(self, target: np.ndarray, tested: np.ndarray, coding_given: bool) -> list[Choice]:
        """Says how the target was read, beyond its columns and classes."""
        return []

    @abstractmethod
    def words(self, target: str, class_counts: Sequence[int]) -> TargetWords: ...
