"""Lines of separated text, parsed by Arrow a block at a time."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ...text_rows import bytes_of
from ...threads import each_in_table, each_of

LINE_END = re.compile(rb"\r\n?|\n")
_BLOCK = 1 << 21
_QUOTE = ord('"')


def blocks_of(stream: io.BufferedIOBase, skipped: int = 0) -> Iterator[bytes]:
    """Of whole lines, after the first `skipped`."""
    while block := stream.read(_BLOCK) + stream.readline():
        ends = [0, *(end.end() for end in islice(LINE_END.finditer(block), skipped))]
        skipped -= len(ends) - 1
        if not skipped and ends[-1] < len(block):
            yield block[ends[-1] :]


@dataclass(frozen=True)
class Parser:
    width: int
    separator: str
    quoted: bool = True
    numeric: Collection[int] = ()  # the columns to read as numbers
    decimal: str = "."
    missing: Collection[str] = ()  # its spellings in those columns

    def columns(self, blocks: Iterable[bytes]) -> list[pa.Array] | None:
        """None unless each line is a row of that width, with numbers where due. Text loses its outer spaces."""
        tables = []
        for table in each_of(blocks, self._table):
            if table is None:
                return None
            tables.append(table)
        if not tables:
            return None
        chunks = pa.concat_tables(tables).columns
        del tables

        def join(index: int) -> pa.Array | pa.ChunkedArray:
            if index in self.numeric:
                return chunks[index]
            column, chunks[index] = chunks[index].combine_chunks(), None  # so that memory holds few twice
            bare = bytes_of(column).min(initial=127) > ord(" ")  # no space, and nothing beyond ASCII
            return column if bare else pc.utf8_trim_whitespace(column)

        return list(each_in_table(len(chunks[0]), range(self.width), join))

    def _table(self, block: bytes) -> pa.Table | None:
        if self.quoted and b'"' in block and not _quotes_enclose_cells(block, self.separator):
            return None
        if block.startswith(BOM_UTF8):  # Arrow drops one, as if the block began the file
            block = BOM_UTF8 + block
        types = {str(i): pa.float64() if i in self.numeric else pa.string() for i in range(self.width)}
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(block),
                arrow_csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=list(types)),
                arrow_csv.ParseOptions(
                    delimiter=self.separator, quote_char=self.quoted and '"', ignore_empty_lines=False
                ),
                arrow_csv.ConvertOptions(
                    column_types=types, decimal_point=self.decimal, null_values=list(self.missing)
                ),
            )
        except pa.ArrowInvalid:
            return None


def _quotes_enclose_cells(lines: bytes, separator: str) -> bool:
    """Whether each opens a cell, closes it on the same line, or is doubled within it. Then a row is a line."""
    text = np.frombuffer(lines, np.uint8)
    marks = np.flatnonzero(text <= _QUOTE)
    found = text[marks]
    quotes, ends = marks[found == _QUOTE], marks[(found == ord("\r")) | (found == ord("\n"))]
    if len(quotes) % 2 or (quotes.searchsorted(ends) % 2).any():
        return False
    # At either end of the text, a quote stands in for its own neighbour.
    beside = text.take(np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]), mode="clip")
    return not beside.tobytes().translate(None, f'"\r\n{separator}'.encode())
