"""A dataset that a study may include, before it is read."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .dataset import Dataset
from .loading import Needs


@dataclass(frozen=True)
class Candidate:
    name: str
    load: Callable[[str, Needs], Dataset]  # given its name, which may yet have to change
    distinguisher: str  # added to a name that another candidate has too
    remote: bool = False
    figures: dict[str, float] = field(default_factory=dict)  # the server's, for a first screening
