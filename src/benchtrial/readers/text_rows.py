"""Rows of text, stored by column in a few bytes a cell."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError

from . import limits

BLANK = frozenset(("", "-", "--", "---", "–", "—"))  # A row of dashes is a rule, or says "no unit".
_BLOCK_CELLS = 250_000


@dataclass(frozen=True)
class Parsed:
    """A column that was parsed straight to numbers, so that its text takes another reading."""

    numbers: pa.ChunkedArray
    decimal: str
    excerpt: Callable[[int, int], pa.Array]  # the text from one position to another


@dataclass(frozen=True)
class Cells:
    column: Callable[[int], pa.Array]
    rows: np.ndarray  # the number by which the user finds each
    parsed: dict[int, Parsed] = field(default_factory=dict)


def cells_of(origin: str, rows: Iterable[tuple[int, Sequence[str | None]]], width: int) -> Cells:
    """Each row comes with its number, and has `width` cells."""
    blocks: list[pa.Array] = []
    numbers: list[int] = []
    pending: list[str | None] = []
    for number, cells in rows:
        numbers.append(number)
        pending += cells
        if len(pending) >= _BLOCK_CELLS:
            limits.check_shape(origin, len(numbers), width)
            blocks.append(_by_column(pending, width))
            pending = []
    if not numbers:
        raise BenchtrialError(f"{origin} has column names but no rows of data.")
    limits.check_shape(origin, len(numbers), width)
    blocks.append(_by_column(pending, width))
    return Cells(partial(_column, blocks, width), np.array(numbers))


def bytes_of(column: pa.Array) -> np.ndarray:
    """All its text, and perhaps that of the column that it was cut from. Beyond ASCII they are negative."""
    return np.frombuffer(column.buffers()[2] or b"", np.int8)


def _by_column(cells: list[str | None], width: int) -> pa.Array:
    order = np.arange(len(cells)).reshape(-1, width).T.ravel()
    return pc.utf8_trim_whitespace(pa.array(cells, pa.string()).take(order))


def _column(blocks: list[pa.Array], width: int, index: int) -> pa.Array:
    parts = [block.slice(index * len(block) // width, len(block) // width) for block in blocks]
    return pa.concat_arrays(parts)
