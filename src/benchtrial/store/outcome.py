"""How a job ended."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from ..resampling.splits import SplitId
from ..tasks import Output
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
    chosen: dict[str, Any]  # by tuning
    # Of an inspection:
    curves: dict[str, int | list[str]]  # by feature, the number of points or the levels
    loss: float
    rows: str


@dataclass(frozen=True)
class Outcome:
    split: SplitId
    cause: str | None = None  # of a failure
    details: Details = field(default_factory=Details)
    packed: bytes = b""
    elapsed: float = 0.0
    died: bool = False  # the process vanished, which is not yet known to be the learner's doing
