"""The checksums that earlier rules gave a table, by which a stored study tells our corrections from changed data."""

from collections.abc import Collection
from dataclasses import replace

from ..protocol.sections import DatasetFile
from ..tasks import TwoClasses, classes_task
from ..tasks.sample import Sample
from .dataset import checksum

_ALWAYS_POSITIVE = ("1", "yes", "true")


def former_checksums(
    sample: Sample, present: str, declared: Sample, ids: Collection[str], entry: DatasetFile
) -> list[str]:
    """They kept all `ids` or none, minded no copies, and may have had the other positive class.

    `declared` is the sample before ids were left out and rows tied, and `present` is the checksum of `sample`.
    """
    with_ids = declared.features
    if sample.groups is not declared.groups:
        sample, present = replace(sample, groups=declared.groups), ""
    if entry.time is None and sample.parts is not None and sample.parts.min() < 0:
        sample, present = replace(sample, parts=sample.parts.clip(0)), ""
    without = [j for j, name in enumerate(with_ids.names) if name not in ids]
    forms = [
        sample
        if len(kept) == len(sample.features.names)
        else replace(sample, features=with_ids.select(list(kept)))
        for kept in dict.fromkeys([tuple(range(len(with_ids.names))), tuple(without)])
    ]
    classes = sample.task.classes
    if (
        isinstance(sample.task, TwoClasses)
        and entry.positive is None
        and str(classes[1]).casefold() not in _ALWAYS_POSITIVE
    ):
        forms += [replace(one, target=1 - one.target, task=classes_task(classes[::-1])) for one in forms]
    return [checksum(one) for one in forms if not (one is sample and present)]
