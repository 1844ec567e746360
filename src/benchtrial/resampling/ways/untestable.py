"""Some splits were made elsewhere, and on some of those no test is valid."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...datasets.dataset import Dataset
from ...notices import Notice, notice
from ...protocol.analysis import Analysis
from ...protocol.sections import ResamplingKeys
from ...tasks.sample import Sample
from ..base import Resampling, Scored
from ..splits import SplitId


class Elsewhere(Resampling):
    """Only a table of scores has such splits, so it makes none."""

    @classmethod
    def asked_for(cls, keys: ResamplingKeys, dataset: Dataset) -> Self | None:
        return None

    def ids(self) -> list[SplitId]:
        return []

    def split(self, sample: Sample, name: str, seed: int) -> Iterator[tuple[SplitId, np.ndarray, np.ndarray]]:
        return iter(())

    def methods(self, datasets: list[Dataset]) -> Notice:
        return notice("scores_elsewhere")


@dataclass(frozen=True)
class Untestable(Elsewhere):
    why: str

    name, version = "untestable", 1

    def test(self, learner: Scored, baseline: Scored, analysis: Analysis) -> str:
        return self.why
