"""A worker is given its jobs in batches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a worker is started before NumPy is loaded
    from ..learners.inspection.inspection import Inspection
    from ..resampling.splits import SplitId

PickledRows = Callable[[str], bytes]
"""Given a dataset's name, it pickles that dataset's sample and splits. They go to each worker only once."""


@dataclass(frozen=True)
class Batch:
    """It holds some jobs of one series."""

    digest: str  # of the series
    dataset: str
    splits_key: str
    splits: list["SplitId"]
    learner: bytes  # pickled
    seed: int
    inspection: "Inspection | None"
    folder: str  # for what the learner imports only while it is fitted
    cost: float  # of one job, as a guess in seconds
    seconds: float | None = None  # the limits
    memory_mb: float | None = None
    fresh: bool = False  # in a process that has done nothing else
