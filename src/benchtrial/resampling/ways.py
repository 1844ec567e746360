"""Every way of splitting."""

from ..data.dataset import Dataset
from ..protocol.sections import ResamplingKeys
from .base import Resampling
from .centres import EachCentre
from .folds import Folds
from .given import GivenSplits
from .holdout import Holdout
from .marked_rows import AllRows, MarkedRows
from .merged import Merged
from .rolling import RollingOrigins
from .untestable import Untestable

RESAMPLINGS: list[type[Resampling]] = [
    Untestable,
    Merged,
    GivenSplits,
    MarkedRows,
    RollingOrigins,
    EachCentre,
    AllRows,
    Holdout,
    Folds,
]
"""A dataset gets the first that is asked for."""


def resampling_for(keys: ResamplingKeys, dataset: Dataset) -> Resampling:
    return next(filter(None, (way.asked_for(keys, dataset) for way in RESAMPLINGS)))
