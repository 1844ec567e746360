"""What any tool's log says about one model on one task."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchtrial.errors import BenchtrialError
from benchtrial.notices import Choice

from ...readers.formats.text.json_tables import Json


@dataclass(frozen=True)
class LoggedAnswer:
    item: str
    content: str  # a digest of the question, or empty where the log has none
    scores: dict[str, float]
    group: object = None


@dataclass
class Log:
    tool: str
    path: Path
    model: str
    task: str
    settings: dict[str, str]  # those that may change the scores
    measures: dict[str, bool | None]  # with whether higher is better; the task's own comes first
    answers: list[LoggedAnswer] = field(default_factory=list)
    totals: dict[str, float] = field(default_factory=dict)  # over the whole task
    unfinished: str = ""  # its status, if that is no success
    changes: list[Choice] = field(default_factory=list)


def flat_settings(given: Mapping[str, Json]) -> dict[str, str]:
    """Each inner table's settings stand under their own names."""
    flat: dict[str, str] = {}
    for name, value in given.items():
        if isinstance(value, dict):
            flat |= flat_settings(value)
        elif value is not None:
            flat[name] = str(value)
    return flat


@contextmanager
def refusing_other_shapes(path: Path, tool: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise BenchtrialError(
            f"{path} is not as {tool} writes its logs ({type(error).__name__}: {error}). Give the unedited log."
        ) from None
