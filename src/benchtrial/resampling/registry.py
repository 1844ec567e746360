"""Every way of splitting."""

from ..datasets.dataset import Dataset
from ..protocol.sections import ResamplingKeys
from .base import Resampling
from .ways.centres import EachCentre
from .ways.folds import Folds
from .ways.given import GivenSplits
from .ways.holdout import Holdout
from .ways.marked_rows import AllRows, MarkedRows
from .ways.merged import Merged
from .ways.rolling import RollingOrigins
from .ways.untestable import Untestable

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
