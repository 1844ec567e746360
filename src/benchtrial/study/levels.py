"""Which levels enough subjects hold for a shared file to name them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..checks.identifiers import words_of
from ..datasets.dataset import Dataset
from ..tasks.sample import Features, Sample

CommonLevels = dict[str, list[str]]
"""By column. A level that is not listed is not named, so what was never counted is safe."""
# Where no id says whose the rows are, one person's many rows would pass for as many subjects.
_PERSONAL = re.compile(
    r"^name$|\b(surname|forename|(first|last|full|family|given|patient) ?name|e ?mail|address|phone|telephone)\b"
)


def common_levels(dataset: Dataset, fewest: int, sample: Sample | None) -> CommonLevels:
    """Without its rows, only what a dataset says of itself can be counted."""
    common: CommonLevels = {}
    for column, levels, counts in _counted(dataset, sample) if sample else _stated(dataset):
        named = (str(level) for level, count in zip(levels, counts, strict=True) if count >= fewest)
        common.setdefault(column, []).extend(() if _PERSONAL.search(" ".join(words_of(column))) else named)
    if dataset.task.positive is not None and dataset.task.classes:  # they are the question itself
        common[dataset.target] = list(map(str, dataset.task.classes))
    return common


_Counts = Iterator[tuple[str, Sequence[str], Sequence[int] | np.ndarray]]


def _counted(dataset: Dataset, sample: Sample) -> _Counts:
    features = sample.features
    sample = sample if dataset.subject_of is None else replace(sample, groups=dataset.subject_of)
    coded = [*zip(features.names, features.levels, features.values.T, strict=True)]
    target, classes = sample.target_columns[0]
    coded.append((dataset.target, classes, target))
    coded += [(one.column, tuple(one.levels), one.level_of_rows()) for one in dataset.by]
    if dataset.centres and sample.parts is not None:
        names = tuple(part.name for part in dataset.centres.parts)
        coded.append((dataset.centres.column, names, np.unique(sample.parts, return_inverse=True)[1]))
    return (
        (column, levels, _subjects(sample, codes, len(levels))) for column, levels, codes in coded if levels
    )


def _subjects(sample: Sample, codes: np.ndarray, levels: int) -> np.ndarray:
    known = codes >= 0  # which NaN is not
    held = codes[known].astype(np.int64)
    if sample.groups is not None:
        held = np.unique(sample.groups[known].astype(np.int64) * levels + held) % levels
    return np.bincount(held, minlength=levels)


def with_common_references(sample: Sample, fewest: int) -> Sample:
    """A first level that is rare changes places with the commonest, as every coefficient is a contrast with it."""
    values, levels = sample.features.values, list(sample.features.levels)
    for j, own in enumerate(levels):
        if (
            own
            and (counts := _subjects(sample, values[:, j], len(own)))[counts.astype(bool).argmax()] < fewest
        ):
            order, commonest = np.arange(len(own)), int(counts.argmax())
            order[[0, commonest]] = commonest, 0
            values = values.copy() if values is sample.features.values else values
            known = values[:, j] >= 0
            values[known, j] = order[values[known, j].astype(int)]
            levels[j] = tuple(own[code] for code in order)
    return replace(sample, features=Features(values, sample.features.names, tuple(levels)))


def _stated(dataset: Dataset) -> _Counts:
    if dataset.group or dataset.subject_ids:  # its counts are of rows, and not of subjects
        return
    yield dataset.target, dataset.task.classes, dataset.class_counts
    for one in dataset.by:
        yield one.column, one.levels, np.bincount(one.level_of_rows(), minlength=len(one.levels))
    if centres := dataset.centres:
        yield centres.column, [part.name for part in centres.parts], [part.rows for part in centres.parts]
