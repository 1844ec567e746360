"""All that the user has decided about a learner. It is stored as JSON, so a new field needs a default."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from .provenance import DISTRIBUTIONS, short_digest


@dataclass(frozen=True)
class Identity:
    """Our own code is no part of it: each job carries the behaviour versions of what it uses."""

    name: str
    label: str = ""
    method: str = ""
    settings: Any = None
    built: str = ""  # what a factory or an object comes to, for the reader
    given: list[str] = field(default_factory=list)  # what becomes of its input, for the reader
    role: str | None = None
    tuning: Any = None
    inner_fits: int = 0
    trees: list[int] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)  # digests of the user's own
    versions: dict[str, str] = field(default_factory=dict)  # of libraries
    state: dict[str, str] | None = None  # digests of all else that decides it; release 1 recorded none
    features: list[str] = field(default_factory=list)  # those that it may see; none stands for all
    outdated: list[str] = field(default_factory=list)  # files that were edited after they were imported

    @property
    def parts(self) -> dict[str, Any]:
        """Those that decide its results."""
        names = ("method", "settings", "trees", "tuning", "code", "versions")
        later = [part for part in ("state", "features") if getattr(self, part)]  # absent from older digests
        return {part: getattr(self, part) for part in (*names, *later)}

    @property
    def fingerprint(self) -> str:
        return short_digest(json.dumps(self.parts, sort_keys=True))

    @property
    def as_first_recorded(self) -> "Identity":
        """Without what release 1 did not record, or recorded differently on every run."""
        return replace(self, settings=_masked(self.settings), tuning=_masked(self.tuning), state=None)

    def comparable_to(self, other: "Identity") -> "Identity":
        """So that a fuller description is not taken for a change."""
        return self.as_first_recorded if self.state is None or other.state is None else self

    def changes_since(self, earlier: "Identity") -> list[str]:
        """The parts that the user has changed."""
        now, before = self.comparable_to(earlier).parts, earlier.comparable_to(self).parts
        return [part for part in now | before if now.get(part) != before.get(part)]

    @property
    def variants(self) -> list[str]:
        """Its names in the tables."""
        return [f"{self.name}@{count}" for count in self.trees] or [self.name]


def count_versions(identities: list[Identity]) -> int:
    full = [identity for identity in identities if identity.state is not None]
    sparse = {identity.as_first_recorded.fingerprint for identity in identities}
    sparse -= {identity.as_first_recorded.fingerprint for identity in full}
    return len(sparse) + len({identity.fingerprint for identity in full})


def _masked(described: Any) -> Any:
    if isinstance(described, dict):
        return {
            key: None if key.startswith(DISTRIBUTIONS) else _masked(item) for key, item in described.items()
        }
    return [_masked(item) for item in described] if isinstance(described, list) else described
