"""The store knows jobs and splits by these digests. A change here needs a new format."""

import json
from dataclasses import asdict, dataclass
from typing import Literal

from ..datasets.dataset import Dataset
from ..learners.identity.fingerprint import short_digest
from ..learners.identity.identity import Identity
from ..learners.inspection.inspection import Inspection
from ..resampling.base import Resampling

Role = Literal["score", "inspect", "timing"]


@dataclass(frozen=True)
class Series:
    """A series is the jobs of one role for one learner on one dataset. A job is known by this digest and its split."""

    dataset: str
    learner: str
    role: Role
    behaviour: dict[str, int]  # the version of each part of ours that decides its results
    digest: str

    @staticmethod
    def of(
        role: Role,
        dataset: Dataset,
        learner: Identity,
        how: Resampling | Inspection,
        seed: int,
        behaviour: dict[str, int],
    ) -> "Series":
        settings = how.identity() if isinstance(how, Resampling) else asdict(how)
        decisive = [
            role,
            dataset.name,
            dataset.checksum,
            learner.name,
            learner.fingerprint,
            seed,
            settings,
            behaviour,
        ]
        return Series(
            dataset.name, learner.name, role, behaviour, short_digest(json.dumps(decisive, sort_keys=True))
        )


def splits_key(dataset: Dataset, resampling: Resampling, seed: int, version: int) -> str:
    """The store keeps a dataset's targets, groups and splits under this key."""
    how = json.dumps([seed, resampling.name, version, asdict(resampling)], sort_keys=True)
    return short_digest(dataset.name, dataset.checksum, how)
