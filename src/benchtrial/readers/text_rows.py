"""This module holds rows of text, stored by column in a few bytes a cell."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError

from . import limits

BLANK = frozenset(("", "-", "--", "---", "–", "—"))  # A row of dashes is a rule, or says "no unit".
_BLOCK_CELLS = 250_000

Row = tuple[int, list[str]]  # With the number by which the user finds it.


@dataclass(frozen=True)
class TextRows:
    columns: list[pa.ChunkedArray]
    numbers: np.ndarray  # by which the user finds each row

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> "TextRows":
        return TextRows([column[rows] for column in self.columns], self.numbers[rows])

    def __iter__(self) -> Iterator[Row]:
        start = 0
        while start < len(self):  # Most callers want only the first few.
            stop = start + min(start + 256, _BLOCK_CELLS // len(self.columns) + 10)
            cells = np.column_stack([column[start:stop].to_numpy() for column in self.columns])
            yield from zip(self.numbers[start:stop].tolist(), cells.tolist(), strict=True)
            start = stop

    def without(self, positions: np.ndarray) -> "TextRows":
        kept = np.delete(np.arange(len(self)), positions)
        if not len(kept) or kept[-1] < len(kept):  # Cutting off the end copies nothing.
            return self[: len(kept)]
        return TextRows([column.take(kept) for column in self.columns], self.numbers[kept])

    def column(self, index: int) -> pa.Array:
        """Its cells lose their outer spaces."""
        return trimmed(self.columns[index])

    def holding(self, texts: Sequence[Collection[str]]) -> np.ndarray:
        """It returns the positions of the rows whose every cell is among its column's texts."""
        rows = None
        for column, own in zip(self.columns, texts, strict=True):
            cells = trimmed(column if rows is None else column.take(rows))
            found = np.flatnonzero(pc.is_in(cells, pa.array(own, pa.string())))
            if not len(rows := found if rows is None else rows[found]):
                break
        return np.asarray(rows)


def trimmed(cells: pa.ChunkedArray) -> pa.Array:
    column = cells.combine_chunks()
    return column if least_byte(column) > ord(" ") else pc.utf8_trim_whitespace(column)


def least_byte(column: pa.Array) -> int:
    """It is negative beyond ASCII, and may come from the column that this one was cut from."""
    return int(np.frombuffer(column.buffers()[2] or b"", np.int8).min(initial=127))


def gather(
    origin: str, rows: Iterable[tuple[int, Sequence[str | None]]], width: int, above: TextRows | None = None
) -> TextRows:
    """Each row has `width` cells. They go below the rows `above`."""
    parts, rows = [above] if above else [], iter(rows)
    while block := list(islice(rows, _BLOCK_CELLS // width + 100)):
        limits.check_shape(origin, sum(map(len, parts)) + len(block), width)
        numbers, cells = zip(*block, strict=True)
        columns = [pa.chunked_array([column], pa.string()) for column in zip(*cells, strict=True)]
        parts.append(TextRows(columns, np.array(numbers)))
    if not parts:
        raise BenchtrialError(f"{origin} has column names but no rows of data.")
    chunks = ([chunk for part in parts for chunk in part.columns[index].chunks] for index in range(width))
    return TextRows(list(map(pa.chunked_array, chunks)), np.concatenate([part.numbers for part in parts]))
