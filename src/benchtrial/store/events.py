"""A run records these besides its jobs. A kind and its fields are stored, so a change needs a new format."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Event:
    kind: ClassVar[str]


@dataclass(frozen=True)
class LookTaken(Event):
    kind = "look"
    datasets: int
    stop: bool


@dataclass(frozen=True)
class Refitted(Event):
    """Fits were replaced after a look had seen them."""

    kind = "refit"


@dataclass(frozen=True)
class FilesChanged(Event):
    """Files that a learner had read were changed."""

    kind = "changed files"
    learner: str
    files: list[str]


@dataclass(frozen=True)
class FramesStored(Event):
    """It gives each frame's columns: a title, and the texts for which its codes stand."""

    kind = "input"
    columns: dict[str, list[tuple[str, list[str] | None]]]
