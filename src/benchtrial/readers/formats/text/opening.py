"""This module opens a text file, packed or not."""

import codecs
import gzip
import io
import zlib
from pathlib import Path

import numpy as np

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ... import limits
from ...options import ReadOptions

# Titles, comments and an ARFF header are lines but not rows.
_SPARE_LINES = 2 * limits.MAX_COLUMNS


def lines_of(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def read_text(path: Path, options: ReadOptions, lines_are_rows: bool = True) -> tuple[bytes, int]:
    """The text comes as UTF-8, which Arrow needs, with the count of its line ends."""
    try:
        encoding = codecs.lookup(options.encoding).name
        "".encode(encoding)  # Codecs such as 'zip' are no text encodings.
    except (LookupError, ValueError):
        raise BenchtrialError(
            f"{option('encoding', options.encoding)} is unknown. Usual ones are utf-8, cp1252 and utf-16."
        ) from None
    errors = "backslashreplace" if options.lenient_bytes else "strict"
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            line_ends = _count_line_ends(str(path), stream, lines_are_rows)
            stream.seek(0)
            data = stream.read()
        if encoding != "utf-8" or not data.isascii():
            data = data.decode("utf-8-sig" if encoding == "utf-8" else encoding, errors).encode()
        return data, line_ends
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            near = f" near {repr(error.object[max(error.start - 15, 0) : error.end + 15])[1:]}"
        raise BenchtrialError(
            f"{path} is not {options.encoding} text{near}. Save it as UTF-8, or name its encoding, "
            f"as in {option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BenchtrialError(f"{path} is damaged, or is not a gzip file: {error}.") from None


def _count_line_ends(origin: str, stream: io.BufferedIOBase, lines_are_rows: bool) -> int:
    """It does not hold the file, so that one past the limits is refused cheaply."""
    size = feeds = returns = line = 0
    while block := stream.read(1 << 20):
        size += len(block)
        feeds += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        returns += 0 if feeds else block.count(b"\r")
        last_feed = block.rfind(b"\n")
        last_end = max(last_feed, block.rfind(b"\r", last_feed + 1))
        line = line + len(block) if last_end < 0 else len(block) - last_end
        limits.check_bytes(origin, size)
        if lines_are_rows:
            limits.check_line(origin, line)
            limits.check_shape(origin, (feeds or returns) - _SPARE_LINES, 1)
    return feeds or returns
