"""What a user can say about a file."""

from benchtrial.protocol.sections import DatasetFile


class ReadOptions(DatasetFile):
    file: object = None
    encoding: str = "utf-8"
    lenient_bytes: bool = False  # For downloads, whose encoding nobody can be asked for.

    @staticmethod
    def of(entry: DatasetFile, downloaded: bool = False) -> "ReadOptions":
        own = {"encoding": entry.encoding or "utf-8", "lenient_bytes": downloaded}
        return ReadOptions.model_validate(dict(entry) | own)


DEFAULTS = ReadOptions()
