"""Keeps datasets on disk between screening and fitting, so that memory holds one at a time."""

import pickle
import tempfile
import weakref
from collections.abc import Callable
from threading import Lock
from typing import TypeVar

T = TypeVar("T")


class DiskCache:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it has no name, so even a killed run leaves nothing
        self._lock = Lock()
        weakref.finalize(self, self._file.close)

    def keep(self, thing: T) -> Callable[[], T]:
        with self._lock:
            start = self._file.seek(0, 2)
            pickle.dump(thing, self._file, pickle.HIGHEST_PROTOCOL)

        def fetch() -> T:
            with self._lock:
                self._file.seek(start)
                return pickle.load(self._file)

        return fetch
