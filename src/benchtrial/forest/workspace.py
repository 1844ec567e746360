"""The buffers that growing trees needs."""

from typing import NamedTuple

import numpy as np

from .categories import MOST_LEVELS_TRIED_IN_ALL_SUBSETS
from .lanes import LANES
from .layout import Training
from .pruning import MOST_BLOCKS

PENDING_FIELDS = 5


class Workspace(NamedTuple):
    """Allocated once per fit and thread."""

    rows: np.ndarray  # a node is read from one line and partitioned into the other; the third is for pruning
    tallies: np.ndarray
    cut_ranks: np.ndarray  # two lines: the best feature so far, and the one on trial
    cut_lefts: np.ndarray
    cut_gains: np.ndarray
    scratch: np.ndarray
    floats: np.ndarray
    by_class: np.ndarray
    by_level: np.ndarray
    by_feature: np.ndarray
    times_drawn: np.ndarray
    pending: np.ndarray
    random: np.ndarray

    @staticmethod
    def for_training(training: Training) -> "Workspace":
        n_features, n_rows = training.ranks.shape
        longest = max(n_rows, 3 * training.n_classes, 2**MOST_LEVELS_TRIED_IN_ALL_SUBSETS, 2 * MOST_BLOCKS)
        room = (longest // LANES + 3) * LANES  # lanes read and write past the end
        many = training.n_classes > 2
        return Workspace(
            np.zeros((3, room), np.uint32),
            np.zeros((3, room), np.int64),
            _aligned_zeros((2, room), np.int64),
            _aligned_zeros((2, room), np.int64),
            _aligned_zeros((2, room), np.float64),
            _aligned_zeros((5, room), np.int64),
            _aligned_zeros((1, room), np.float64),
            np.zeros((9, room if many else 1), np.int64),
            np.empty(training.levels.max() * training.n_classes if many else 1, np.int64),
            np.empty((2, n_features), np.int64),
            np.empty(n_rows, np.uint32),
            np.empty(room * PENDING_FIELDS, np.int64),
            np.empty(1, np.uint64),
        )


def _aligned_zeros(shape: tuple[int, int], dtype: type) -> np.ndarray:
    """Lanes that straddle two cache lines take longer to load and store."""
    padded: np.ndarray = np.zeros(shape[0] * shape[1] + LANES, dtype)
    start = -padded.ctypes.data // padded.itemsize % LANES
    return padded[start : start - LANES].reshape(shape)
