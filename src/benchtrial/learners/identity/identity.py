"""An identity holds all that the user has decided about a learner, as the store keeps it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ...user_objects import UserObject
from .fingerprint import DIGEST, short_digest

_UNRECORDED = "not recorded"  # a migration puts it wherever an earlier release could not tell


@dataclass(frozen=True)
class Identity:
    """A new field needs a default. Our own code is no part of it: each job carries our behaviour versions."""

    name: str
    label: str = ""
    method: str = ""
    settings: UserObject = None  # the user's, as plain data
    built: str = ""  # what a factory or an object comes to, for the reader
    given: list[str] = field(default_factory=list)  # what becomes of its input, for the reader
    role: str | None = None
    tuning: UserObject = None
    inner_fits: int = 0
    trees: list[int] = field(default_factory=list)
    features: list[str] = field(default_factory=list)  # those that it may see; none stands for all
    task_methods: list[str] = field(default_factory=list)  # in a study of several tasks
    # Its `Fingerprint` gives the rest.
    code: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    state: dict[str, str] | Literal["not recorded"] = field(default_factory=dict)
    verbatim: dict[str, str] = field(default_factory=dict)
    outdated: list[str] = field(default_factory=list)

    @staticmethod
    def of_forms(forms: Mapping[str, "Identity"], label: str | None, role: str | None) -> "Identity":
        """It joins the forms that one learner has for several tasks."""
        each = list(forms.values())
        methods, tuned = list(dict.fromkeys(own.method for own in each)), [own for own in each if own.tuning]
        return replace(
            each[0],
            label=label or " or ".join(dict.fromkeys(own.label for own in each)),
            method=" or ".join(methods),
            task_methods=methods,
            settings={task: own.parts for task, own in forms.items()},
            built="; ".join(dict.fromkeys(own.built for own in each if own.built)),
            role=role,
            tuning=tuned[0].tuning | {"measure": "each task's measure"} if tuned else None,
            inner_fits=max(own.inner_fits for own in each),
            code={},
            versions={library: number for own in each for library, number in own.versions.items()},
            state={},
            verbatim={digest: other for own in each for digest, other in own.verbatim.items()},
            outdated=[file for own in each for file in own.outdated],
        )

    @property
    def methods(self) -> list[str]:
        return self.task_methods or [self.method]

    @property
    def variants(self) -> list[str]:
        """The tables give it these names."""
        return [f"{self.name}@{count}" for count in self.trees] or [self.name]

    @property
    def parts(self) -> dict[str, UserObject]:
        """These decide its results."""
        names = ("method", "settings", "trees", "tuning", "code", "versions")
        optional = [part for part in ("state", "features") if getattr(self, part)]
        return {part: getattr(self, part) for part in (*names, *optional)}

    @property
    def fingerprint(self) -> str:
        return short_digest(json.dumps(self.parts, sort_keys=True))

    def comparable_to(self, other: "Identity") -> "Identity":
        """It is described as the other is, so that another way of recording is not taken for a change."""
        theirs = set(DIGEST.findall(json.dumps(other.parts)))
        used = {digest: verbatim for digest, verbatim in self.verbatim.items() if verbatim in theirs}
        text = DIGEST.sub(lambda found: used.get(found[0], found[0]), json.dumps({"state": {}} | self.parts))
        return replace(self, **_recorded_by_both(json.loads(text), other.parts))

    def changes_since(self, earlier: "Identity") -> list[str]:
        """It names the parts that the user has changed."""
        now, before = self.comparable_to(earlier).parts, earlier.comparable_to(self).parts
        return [part for part in now | before if now.get(part) != before.get(part)]


def count_versions(identities: list[Identity]) -> int:
    """A version that was later recorded in another way counts once."""
    recorded_anew = {
        one.fingerprint
        for place, one in enumerate(identities)
        for later in identities[place + 1 :]
        if one.fingerprint != later.fingerprint and not later.changes_since(one)
    }
    return len({one.fingerprint for one in identities} - recorded_anew)


def _recorded_by_both(own: Any, theirs: Any) -> Any:
    if isinstance(own, dict) and isinstance(theirs, dict):
        return {key: _recorded_by_both(item, theirs.get(key)) for key, item in own.items()}
    if isinstance(own, list) and isinstance(theirs, list) and len(own) == len(theirs):
        return list(map(_recorded_by_both, own, theirs))
    return theirs if theirs == _UNRECORDED else own
