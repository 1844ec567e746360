"""This module holds what a user can say about a file."""

from typing import TYPE_CHECKING

from ..protocol.sections import DatasetFile, Reading
from ..user_objects import UserObject


class ReadOptions(DatasetFile):
    lenient_bytes: bool = False  # For downloads, whose encoding nobody can be asked for.
    if TYPE_CHECKING:
        encoding: str = "utf-8"

    def __init__(self, **keys: UserObject) -> None:
        super().__init__(**{"file": None, **keys, "encoding": keys.get("encoding") or "utf-8"})

    @staticmethod
    def of(entry: Reading, downloaded: bool = False) -> "ReadOptions":
        return ReadOptions(**dict(entry) | {"lenient_bytes": downloaded})


DEFAULTS = ReadOptions()
