"""A worker gives a job that has ended in this form, and the store keeps it so."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from ..resampling.splits import SplitId
from ..tasks import Output
from ..user_objects import Json
from .packing import Layout


class Details(TypedDict, total=False):
    layout: Layout
    limit: str  # the key of the limit that the job exceeded
    files: dict[str, str]  # the digests of the user's files that its learner had opened
    # Of a fit:
    output: Output
    seconds: list[float]  # by tree count
    predict_seconds: list[float]
    remarks: list[str]
    chosen: Mapping[str, Json]  # by tuning
    # Of an inspection:
    curves: dict[str, int | list[str]]  # by feature, the number of points or the levels
    loss: float
    rows: str


@dataclass(frozen=True)
class Job:
    split: SplitId
    cause: str | None = None  # of a failure
    details: Details = field(default_factory=Details)
    packed: bytes = b""
    elapsed: float = 0.0
    died: bool = False  # the process vanished, which is not yet known to be the learner's doing
    # Only one that was read from the store has these, and it leaves `packed` there.
    id: int = 0
    run: int = 0
