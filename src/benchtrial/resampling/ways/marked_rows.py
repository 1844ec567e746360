"""The user chose one test set: a second table, the rows that a column marks, or all rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...datasets.dataset import Dataset
from ...errors import count_of
from ...notices import Notice, notice
from ...protocol.analysis import Analysis
from ...protocol.sections import ResamplingKeys
from ...stats.paired import Estimate
from ...tasks.sample import Sample
from ...verdict import Validation
from ..base import Resampling, Scored
from ..one_test_set import OneTestSet
from ..own_interval import own_interval
from ..splits import SplitId

_ENOUGH_FOR_SYMMETRY = 100  # rows, or events; from there on an AUC has DeLong's interval, as other tools do
_CAPTION = "Scores on the test rows, with intervals from those rows."


class _SingleSplit(Resampling):
    """Its verdict is about the models as they were fitted, and not about the methods that made them."""

    def ids(self) -> list[SplitId]:
        return [(0, 0)]

    def test(self, learner: Scored, baseline: Scored, analysis: Analysis) -> Estimate | str:
        if learner.measure.needs is None:
            return f"one fit gives one {learner.measure.label}, which has no variance"
        return OneTestSet(learner.measure, [*learner.tested(), *baseline.tested()]).test(analysis.alpha)

    def interval(self, learner: Scored, analysis: Analysis) -> tuple[float, float] | None:
        if learner.measure.needs is None or np.isnan(learner.scores).all():
            return None
        estimate = OneTestSet(learner.measure, learner.tested()).test(analysis.alpha)
        if isinstance(estimate, str):
            return None
        if learner.units and learner.units >= _ENOUGH_FOR_SYMMETRY:
            return estimate.low, estimate.high
        return own_interval(estimate, learner.measure, learner.units, analysis.alpha)


@dataclass(frozen=True)
class MarkedRows(_SingleSplit):
    name, version = "second table", 1

    @classmethod
    def asked_for(cls, keys: ResamplingKeys, dataset: Dataset) -> Self | None:
        return cls() if dataset.second_table else None

    def split(self, sample: Sample, name: str, seed: int) -> Iterator[tuple[SplitId, np.ndarray, np.ndarray]]:
        parts = np.asarray(sample.parts)
        yield (0, 0), (parts != 1) & (parts >= 0), parts == 1  # a copy of a test row is in neither

    def methods(self, datasets: list[Dataset]) -> Notice:
        return notice("marked_rows")

    def validation(self, dataset: Dataset) -> Validation:
        second = dataset.second_table
        assert second
        source = f"that {second.column!r} marks" if second.column else "of the second table"
        return Validation(
            f"tested on {count_of(second.rows, 'separate row')}",
            f"The learners were fitted once, on {count_of(dataset.n_rows - second.rows, 'row')}, and tested on "
            f"the {count_of(second.rows, 'row')} {source}. That is external validation if those come from "
            "another place or period.",
            _CAPTION,
            further_source="a second table" if second.column is None else "",
            in_methods=f"Of all the rows, {second.rows:,} were the test set.",
            one_test_set=True,
        )


@dataclass(frozen=True)
class AllRows(_SingleSplit):
    name, version = "all rows", 1

    @classmethod
    def asked_for(cls, keys: ResamplingKeys, dataset: Dataset) -> Self | None:
        return cls() if keys.all_rows and not dataset.fitted else None

    def split(self, sample: Sample, name: str, seed: int) -> Iterator[tuple[SplitId, np.ndarray, np.ndarray]]:
        tested = np.ones(len(sample.target), bool)
        yield (0, 0), ~tested, tested

    def methods(self, datasets: list[Dataset]) -> Notice:
        return notice("all_rows")

    def validation(self, dataset: Dataset) -> Validation:
        scope = "Nothing was fitted, so all rows are tested. A score that was developed on these rows is flattered."
        return Validation(scope=scope, caption=_CAPTION, one_test_set=True)
