"""The command or the Python call that made a study, kept so that its directory can say how to run it again."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..masking import masked
from ..options import DECLARATIONS
from ..options.kinds import PATH, written
from ..options.running import RunOptions
from ..user_objects import UserObject

_SOURCES = ("study", "file", "scores")  # the commands' own arguments
_PATHS = {*_SOURCES, *(one.name for one in DECLARATIONS if PATH in written(one.kind))}
_OF_ONE_RUN = {one.name for one in DECLARATIONS if one.group is RunOptions}


@dataclass(frozen=True)
class Call:
    """Paths start from the study directory, so that they hold when the whole project moves."""

    command: str
    shell: bool
    arguments: dict[
        str, UserObject
    ]  # as JSON can hold them, with each path, dict and tuple in a dict that says so
    objects: list[str]  # the arguments that have no such form, as a DataFrame has none
    folder: str  # the working directory, in which a user's own modules are found
    back: str  # from there to the study directory


@dataclass(frozen=True)
class UsualDirectory:
    """Where a command writes when it is not told: NAME-results, or NAME-2-results if another study is there."""

    stem: str

    def numbered(self, number: int) -> Path:
        return Path(f"{self.stem}-results" if number == 1 else f"{self.stem}-{number}-results")


class _Given(NamedTuple):
    command: str
    arguments: dict[str, Any]
    shell: bool


_CALL: ContextVar[_Given | None] = ContextVar("call", default=None)


@contextmanager
def calling(command: str, arguments: Mapping[str, object], shell: bool) -> Iterator[None]:
    """The outermost counts, so a command's flags stand for the call that they become."""
    token = _CALL.set(_CALL.get() or _Given(command, dict(arguments), shell))
    try:
        yield
    finally:
        _CALL.reset(token)


def record_of_call(directory: Path) -> Call | None:
    if (call := _CALL.get()) is None:
        return None
    arguments, objects = {}, []
    for name, value in call.arguments.items():
        if name not in _OF_ONE_RUN and value is not None:
            try:
                arguments[name] = _plain(value, directory.resolve() if name in _PATHS else None, name)
            except TypeError:
                objects.append(name)
    try:
        ways = _from(directory.resolve(), Path.cwd()), _from(Path.cwd(), directory.resolve())
        json.dumps([arguments, ways], ensure_ascii=False).encode()
    except (OSError, UnicodeError):  # the working directory is gone, or a name is not text
        return None
    return Call(call.command, call.shell, masked(arguments), objects, *ways)


def _plain(value: Any, start: Path | None, name: str) -> Any:
    if start and isinstance(value, str | os.PathLike):
        path = Path(value).expanduser()
        if (os.path.isfile if name == "study" else os.path.exists)(path):  # not a built-in's name or a URL
            # A link's own name is its dataset's.
            way = _from(start, path.resolve() if path.is_dir() else path.parent.resolve() / path.name)
            return {"path": way} | ({"absolute": str(path)} if path.is_absolute() else {})
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Mapping) and all(type(key) is str for key in value):
        return {"keys": {key: _plain(item, start, name) for key, item in value.items()}}
    if isinstance(value, Sequence) and type(value) in (list, tuple, range):
        items = [_plain(item, start, name) for item in value]
        return {"tuple": items} if isinstance(value, tuple) else items
    raise TypeError(name)


def _from(start: Path, path: Path) -> str:
    """Relative, unless they share no folder but the root."""
    if start.parts[:2] != path.parts[:2]:
        return path.as_posix()
    return Path(os.path.relpath(path, start)).as_posix()
