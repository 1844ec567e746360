"""A pool has places where batches run. `local` has them on this machine, and `cluster` elsewhere."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from .batch import Batch, PickledRows

if TYPE_CHECKING:
    from ..store.job import Job


class SlotLost(Exception):
    """The way to a worker broke, which says nothing about the learner."""


class Slot(ABC):
    """It runs one batch at a time, on its own thread."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1)

    @abstractmethod
    def run(self, batch: Batch, rows: PickledRows) -> Iterator["Job"]: ...


class Pool(ABC):
    batch_seconds: float
    thrifty = False  # it starts no further worker for work that would end before that one is ready

    @abstractmethod
    def slots(self, wanted: int) -> list[Slot]:
        """Give those that can be used now, and at least one. The work that is left could use `wanted`."""

    def release(self) -> None:
        """Call this once no batch is running or left."""
        self.close()

    @abstractmethod
    def close(self) -> None: ...
