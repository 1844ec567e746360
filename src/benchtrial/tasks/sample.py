"""A table of features in the form that every learner starts from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from ..stats.folds import deal_folds
from ..stats.on_rows.serial import rolling_splits
from .classes import by_frequency
from .task import TargetColumn, Task

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Features:
    values: np.ndarray  # rows by features; NaN is missing, and a category holds its level's position
    names: tuple[str, ...]
    levels: tuple[tuple[str, ...] | None, ...]  # None for a number

    def __len__(self) -> int:
        return len(self.values)

    def columns(self) -> Iterator[tuple[str, tuple[str, ...] | None, np.ndarray]]:
        return zip(self.names, self.levels, self.values.T, strict=True)

    @property
    def widths(self) -> list[int]:
        """It counts each feature's coefficients in a linear model."""
        return [len(levels) - 1 if levels else 1 for levels in self.levels]

    def with_values(self, values: np.ndarray) -> "Features":
        return Features(values, self.names, self.levels)

    def take(self, rows: np.ndarray) -> "Features":
        return self.with_values(self.values[rows])

    def select(self, columns: list[int]) -> "Features":
        names, levels = tuple(self.names[j] for j in columns), tuple(self.levels[j] for j in columns)
        return Features(np.ascontiguousarray(self.values[:, columns]), names, levels)

    def with_level_order(self, j: int, order: list[int]) -> "Features":
        """`order` lists the present positions of one feature's levels."""
        values, levels, known = self.values.copy(order="K"), list(self.levels), self.values[:, j] >= 0
        values[known, j] = np.argsort(order)[values[known, j].astype(int)]
        levels[j] = tuple((self.levels[j] or ())[k] for k in order)
        return Features(values, self.names, tuple(levels))

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                name: column
                if levels is None
                else pd.Categorical.from_codes(np.nan_to_num(column, nan=-1).astype(int), levels)
                for name, levels, column in self.columns()
            }
        )


@dataclass(frozen=True)
class Sample:
    """A learner learns from these rows, or is tested on them."""

    features: Features
    target: np.ndarray  # as its task reads it
    task: Task
    groups: np.ndarray | None = None
    given: dict[str, np.ndarray] = field(default_factory=dict)  # columns of other models' predictions
    points: frozenset[str] = frozenset()  # those of them that only rank the rows
    labels: frozenset[str] = frozenset()  # those of them that hold the numbers of predicted classes
    weights: np.ndarray | None = None  # of the rows in a score; no fit sees them
    parts: np.ndarray | None = None  # each row's centre or period; or 1 where it is marked for testing
    times: np.ndarray | None = None
    gap: float = 0.0  # the time that must pass between a training row and a test row

    def take(self, rows: np.ndarray) -> "Sample":
        def taken(column: np.ndarray | None) -> np.ndarray | None:
            return None if column is None else column[rows]

        return replace(
            self,
            features=self.features.take(rows),
            target=self.target[rows],
            groups=taken(self.groups),
            given={name: column[rows] for name, column in self.given.items()},
            weights=taken(self.weights),
            parts=taken(self.parts),
            times=taken(self.times),
        )

    def among(self, marked: np.ndarray) -> "Sample":
        return self if marked.all() else self.take(marked)

    def outside_groups_of(self, tested: np.ndarray) -> np.ndarray:
        """Marks the rows that are neither tested nor of a tested row's group."""
        return ~tested if self.groups is None else ~np.isin(self.groups, self.groups[tested])

    def in_time_order(self) -> "Sample":
        return self if self.times is None else self.take(np.argsort(self.times, kind="stable"))

    def inner_splits(self, folds: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Marks the training and the test rows for tuning. Where the rows have times, they roll forward."""
        if self.times is None:
            fold_of = deal_folds(self.strata, self.groups, seed, folds)
            return [(fold_of != fold, fold_of == fold) for fold in np.unique(fold_of)]
        splits = []
        for earlier, tested in rolling_splits(self.times, folds, self.gap):
            if (training := earlier & self.outside_groups_of(tested)).any():
                splits.append((training, tested))
        if not splits:
            raise ValueError("the training rows span too little time to tune on earlier and later ones")
        return splits

    @property
    def strata(self) -> np.ndarray:
        return self.task.strata(self.target)

    @property
    def target_columns(self) -> list[TargetColumn]:
        return self.task.target_columns(self.target)

    @property
    def n_classes(self) -> int:
        """It counts those of the whole dataset, to size arrays. Ask the task, not this, what is predicted."""
        return len(self.task.classes)

    def classes_by_frequency(self) -> np.ndarray:
        return by_frequency(self.target)
