"""Runs and test items are what varies within a dataset whose test set is fixed."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Runs:
    """One learner's independent trainings on one dataset. They are not paired with another learner's."""

    count: int  # of those that have a score
    mean: float  # NaN without any
    sd: float  # between the runs; NaN with fewer than two, or where a table states none
    scores: np.ndarray  # empty where the table only states their mean and spread
    failed: int = 0


@dataclass(frozen=True)
class Items:
    """One dataset's test items, in the same order for every learner. An item's answers are averaged."""

    count: int
    groups: np.ndarray | None  # each item's cluster, numbered from 0
    scores: dict[
        str, np.ndarray
    ]  # by learner that has any: its runs by the items, with NaN where it lacks one


@dataclass(frozen=True)
class Replicates:
    """A study stores these frames beside each learner's mean on each dataset. Most tables have none of them."""

    # dataset, learner, seed and the measures. NaN is a run that failed. With items a score is their mean, and a
    # table without seeds has one run for each learner.
    run_scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    # dataset, item and perhaps group
    item_names: pd.DataFrame = field(default_factory=pd.DataFrame)
    # the measures: for each row of `run_scores` in turn, a row for each item of its dataset
    item_scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    # dataset, learner, measure, runs, mean and sd, as a table states them
    stated: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def frames(self) -> dict[str, pd.DataFrame]:
        every = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {name: frame for name, frame in every.items() if len(frame)}

    @property
    def has_runs(self) -> bool:
        """Some learner was trained more than once on some dataset."""
        return len(self.stated) > 0 or any(len(rows) > 1 for rows in self._rows.values())

    @property
    def has_items(self) -> bool:
        return len(self.item_names) > 0

    def runs(self, dataset: str, learner: str, measure: str) -> Runs:
        if found := self._stated.get((dataset, learner, measure)):
            return found
        rows = self._rows.get((dataset, learner))
        every = np.empty(0) if rows is None else self.run_scores[measure].to_numpy(float)[rows]
        scores = every[np.isfinite(every)]
        mean = float(scores.mean()) if len(scores) else np.nan
        sd = float(scores.std(ddof=1)) if len(scores) > 1 else np.nan
        return Runs(len(scores), mean, sd, scores, int(np.isnan(every).sum()))

    def items(self, dataset: str, measure: str) -> Items | None:
        """A run that has no score on any item is left out."""
        if (own := self._items.get(dataset)) is None:
            return None
        values, scores = self.item_scores[measure].to_numpy(float), {}
        scored = np.isfinite(self.run_scores[measure].to_numpy(float))
        for (name, learner), rows in self._rows.items():
            if name == dataset and scored[rows].any():
                starts = self._starts[rows[scored[rows]]]
                scores[learner] = np.stack([values[start : start + len(own)] for start in starts])
        groups = pd.factorize(self.item_names["group"].iloc[own])[0] if "group" in self.item_names else None
        return Items(len(own), groups, scores)

    @cached_property
    def _rows(self) -> dict[tuple[str, str], np.ndarray]:
        runs = self.run_scores
        return runs.groupby(["dataset", "learner"], sort=False).indices if len(runs) else {}

    @cached_property
    def _items(self) -> dict[str, np.ndarray]:
        return self.item_names.groupby("dataset", sort=False).indices if self.has_items else {}

    @cached_property
    def _starts(self) -> np.ndarray:
        sizes = np.array([len(self._items.get(name, ())) for name in self.run_scores["dataset"]])
        return np.cumsum(sizes) - sizes

    @cached_property
    def _stated(self) -> dict[tuple[str, str, str], Runs]:
        return {
            (dataset, learner, measure): Runs(int(runs), mean, sd, np.empty(0))
            for dataset, learner, measure, runs, mean, sd in self.stated.itertuples(index=False)
        }
