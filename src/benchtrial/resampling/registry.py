"""Every way of splitting is listed here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..datasets.dataset import Dataset
from ..notices import Notice
from ..protocol.sections import ResamplingKeys
from .base import Resampling
from .ways.centres import EachCentre
from .ways.folds import Folds
from .ways.given import GivenSplits
from .ways.holdout import Holdout
from .ways.marked_rows import AllRows, MarkedRows
from .ways.merged import Merged
from .ways.repeats import repeats_by_size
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


def methods(splits: Iterable[tuple[Resampling, Dataset]], by_size: bool) -> Iterator[Notice]:
    """Datasets that were split alike share a sentence. Where their sizes set the repeats, one more gives those."""
    by_way, repeats, repeated = defaultdict(list), [], []
    for way, dataset in splits:
        if by_size and isinstance(way, Folds | Holdout):
            repeats.append(way.repeats)
            repeated.append(dataset)
            way = replace(way, repeats=1)
        by_way[way].append(dataset)
    yield from {one.text: one for one in (way.methods(datasets) for way, datasets in by_way.items())}.values()
    if repeats:
        yield from repeats_by_size(repeats, repeated)
