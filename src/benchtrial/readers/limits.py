"""This module sets the largest input that is read."""

from benchtrial.errors import BenchtrialError

MAX_BYTES = 1_000_000_000  # After unpacking.
MAX_LINE_BYTES = 16_000_000
LONGEST_CELL = 131_072  # characters, in separated text
MAX_ROWS = 5_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 100_000_000


def check_bytes(origin: str, size: int) -> None:
    _check(origin, size, MAX_BYTES, "bytes when unpacked")


def check_line(origin: str, size: int) -> None:
    _check(origin, size, MAX_LINE_BYTES, "bytes in one line")


def check_shape(origin: str, rows: int, columns: int) -> None:
    _check(origin, rows, MAX_ROWS, "rows")
    _check(origin, columns, MAX_COLUMNS, "columns")
    _check(origin, rows * columns, MAX_CELLS, "cells")


def _check(origin: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise BenchtrialError(
            f"{origin} has more than {limit:,} {unit}, which is the limit. Use a part of it."
        )
