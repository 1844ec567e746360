"""A dataset's splits are stored, and sent to a worker, in this form."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np

SplitId = tuple[int, int]
"""A repeat and a fold, each from 0."""


@dataclass(frozen=True)
class Splits:
    """Each is a set of training rows and a set of test rows. A row may be in neither."""

    ids: np.ndarray  # splits by 2
    training: np.ndarray  # splits by rows, a bit each
    testing: np.ndarray

    @staticmethod
    def of(splits: Iterable[tuple[SplitId, np.ndarray, np.ndarray]]) -> "Splits":
        """Pack from each split's id, and its training and test rows as masks."""
        packed = [(split, np.packbits(train), np.packbits(test)) for split, train, test in splits]
        return Splits(*map(np.array, zip(*packed, strict=True)))

    @cached_property
    def _positions(self) -> dict[SplitId, int]:
        return {(repeat, fold): i for i, (repeat, fold) in enumerate(self.ids.tolist())}

    def training_rows(self, split: SplitId) -> np.ndarray:
        return np.flatnonzero(np.unpackbits(self.training[self._positions[split]]))

    def test_rows(self, split: SplitId) -> np.ndarray:
        return np.flatnonzero(np.unpackbits(self.testing[self._positions[split]]))

    @property
    def checksum(self) -> str:
        return sha256(
            b"".join(part.tobytes() for part in (self.ids.astype("<i8"), self.training, self.testing))
        ).hexdigest()

    @property
    def test_to_train(self) -> float:
        return int(np.bitwise_count(self.testing).sum()) / max(int(np.bitwise_count(self.training).sum()), 1)
