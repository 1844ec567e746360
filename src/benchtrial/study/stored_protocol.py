"""A study keeps its protocol and its defaults as plain data, and reads them by type."""

from typing import Any

from pydantic import BaseModel, JsonValue

from ..masking import masked
from ..protocol.sections import (
    FORMS,
    DatasetFile,
    Datasets,
    Inclusion,
    LearnerKeys,
    Limits,
    ResamplingKeys,
    SearchKeys,
)

_FEWEST_SUBJECTS = 5


class StoredProtocol:
    """It is the protocol as it was run, with its defaults, a placeholder for each object, and no secret.

    Its tables are not checked again, so that a stricter rule never shuts a stored study.
    """

    def __init__(self, plain: dict[str, JsonValue]) -> None:
        self._plain: dict[str, Any] = masked(plain)

    @property
    def plain(self) -> dict[str, JsonValue]:
        """This is what the store and protocol.toml hold."""
        return self._plain

    def table(self, name: str) -> dict[str, JsonValue]:
        """It has only the keys that were stored, and none that came with a later release."""
        return self._plain.get(name, {})

    @property
    def min_subjects(self) -> int:
        return self._plain.get("min_subjects", _FEWEST_SUBJECTS)

    @property
    def datasets(self) -> Datasets:
        keys = self._plain.get("datasets", {})
        files = [DatasetFile.model_construct(**own) for own in keys.get("files", [])]
        return Datasets.model_construct(**keys | {"files": files})

    @property
    def learners(self) -> dict[str, LearnerKeys]:
        """A learner whose name is that of a secret has lost its keys."""
        tables = self._plain.get("learners", {})
        return {name: _learner(keys if isinstance(keys, dict) else {}) for name, keys in tables.items()}

    @property
    def inclusion(self) -> Inclusion:
        return Inclusion.model_construct(**self._plain.get("inclusion", {}))

    @property
    def resampling(self) -> ResamplingKeys:
        return ResamplingKeys.model_construct(**self._plain.get("resampling", {}))

    @property
    def limits(self) -> Limits:
        return Limits.model_construct(**self._plain.get("limits", {}))


def _learner(keys: dict[str, Any]) -> LearnerKeys:
    search = SearchKeys.model_construct(**keys.get("search", {}))
    forms = {task: _learner(keys[task]) for task in FORMS if task in keys}
    return LearnerKeys.model_construct(**keys).model_copy(update={**forms, "search": search})


class StudyDefaults(BaseModel):
    """A directory began with these defaults."""

    resampling: dict[str, JsonValue]
    analysis: dict[str, JsonValue]
    corrections: dict[str, bool] = {}  # by each of ours, whether the directory began with it
