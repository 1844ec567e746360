"""The body of a long and regular text file, parsed by Arrow.

Whatever Arrow might read otherwise than the reader of single rows does is declined, and is then read row by row.
"""

import csv
import io
import re
from codecs import BOM_UTF8
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...cells.missing import IN_NUMBERS
from ...cells.numerals import cast_numbers
from ...names import loose
from ...options import ReadOptions
from ...text_rows import BLANK, Cells, Parsed, bytes_of
from .blocks import LINE_END, Parser, blocks_of
from .opening import open_bytes

FEWEST_LINES = 2000  # below which nothing is gained
_FEWEST_BLOCKS = 2  # for parsing straight to numbers to gain anything
_SAMPLE_LINES = 500
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)")


def plain_cells(
    path: Path, separator: str, options: ReadOptions, first_row: int, names: list[str]
) -> Cells | None:
    """Of separated text."""
    blocks, parser = _body(path, first_row), Parser(len(names), separator)
    if len(blocks) >= _FEWEST_BLOCKS and (cells := _with_numbers(blocks, parser, options, first_row, names)):
        return cells
    if (columns := parser.columns(blocks)) is None or _are_doubtful(columns, names):
        return None
    blank = _rows_of_only(BLANK, columns)
    kept = np.delete(np.arange(len(columns[0])), blank)
    if len(blank):
        columns = [column.take(kept) for column in columns]
    return Cells(columns.__getitem__, kept + first_row)


def _with_numbers(
    blocks: list[bytes], parser: Parser, options: ReadOptions, first_row: int, names: list[str]
) -> Cells | None:
    """Columns that begin with plain numbers are parsed as such, and their text only when it is asked for."""
    if (sample := parser.columns([_first_lines(blocks, _SAMPLE_LINES)])) is None:
        return None
    typed = _for_numbers_in(sample, parser, options, names)
    if not typed.numeric or (columns := typed.columns(blocks)) is None:
        return None
    if _are_doubtful(columns, names) or len(_rows_of_only(BLANK, columns)):
        return None
    height = len(columns[0])

    @cache
    def texts(start: int, stop: int) -> list[pa.Array]:
        if start:
            lines = [_last_lines(blocks, height - start)]
        else:
            lines = blocks if stop == height else [_first_lines(blocks, stop)]
        found = parser.columns(lines)
        assert found is not None
        return found

    def text(index: int, start: int = 0, stop: int = height) -> pa.Array:
        return texts(start, stop)[index][: stop - start] if index in typed.numeric else columns[index]

    parsed = {index: Parsed(columns[index], typed.decimal, partial(text, index)) for index in typed.numeric}
    return Cells(text, np.arange(height) + first_row, parsed)


def _for_numbers_in(sample: list[pa.Array], parser: Parser, options: ReadOptions, names: list[str]) -> Parser:
    # Looking for dashes slows every negative number. Should one turn up later, all is read as text.
    dashed = any(pc.index(column, "-").as_py() >= 0 for column in sample)
    missing = {text for text in IN_NUMBERS if dashed or not text.startswith("-")}
    missing |= {text.strip() for text in options.missing}
    spellings, as_levels = pa.array(missing), set(map(loose, [*options.categorical, options.group or ""]))

    def holds_numbers(index: int, decimal: str) -> bool:
        if not names[index] or loose(names[index]) in as_levels:
            return False
        numbers = cast_numbers(sample[index], spellings, decimal)
        return numbers is not None and not np.isnan(numbers).all()

    marks = options.decimal or ("." if parser.separator == "," else ".,")
    numeric = {mark: {index for index in range(len(names)) if holds_numbers(index, mark)} for mark in marks}
    decimal = max(marks, key=lambda mark: len(numeric[mark]))
    return replace(parser, numeric=numeric[decimal], decimal=decimal, missing=missing)


def plain_arff_cells(path: Path, first_row: int, width: int) -> Cells | None:
    """Of dense rows. Values keep their quotes."""
    data = b"".join(_body(path, first_row))
    if last_end := LINE_END.search(data, len(data.rstrip(b"% \r\n"))):
        data = data[: last_end.end()]  # Weka's files often end in empty comments
    if any(mark in data for mark in b'"%{}\\'):
        return None
    columns = Parser(width, ",", quoted=False).columns(blocks_of(io.BytesIO(data)))
    if columns is None or len(_rows_of_only({""}, columns)):
        return None
    if b"'" in data and not all(map(_are_single_values, columns)):
        return None
    return Cells(columns.__getitem__, np.arange(len(columns[0])) + first_row)


def _are_single_values(column: pa.Array) -> bool:
    """In a row with quotes, a space separates values too, and an empty one does not count."""
    if bytes_of(column).min(initial=127) > ord("'") and pc.min(pc.binary_length(column)).as_py():
        return True
    return pc.all(pc.match_substring_regex(column.unique(), "^('[^']*'|[!-&(-~]+)$")).as_py()


def _body(path: Path, first_row: int) -> list[bytes]:
    """In blocks, without the empty lines at its end."""
    with open_bytes(path) as stream:
        if stream.read(len(BOM_UTF8)) != BOM_UTF8:
            stream.seek(0)
        blocks = list(blocks_of(stream, first_row - 1))
    return [*blocks[:-1], blocks[-1].rstrip(b"\r\n") + b"\n"] if blocks else []


def _first_lines(blocks: list[bytes], count: int) -> bytes:
    return b"".join(islice((line[0] for block in blocks for line in _LINE.finditer(block)), count))


def _last_lines(blocks: list[bytes], count: int) -> bytes:
    upwards = (line for block in reversed(blocks) for line in reversed(block.splitlines(keepends=True)))
    return b"".join(reversed(list(islice(upwards, count))))


def _are_doubtful(columns: list[pa.Array], names: list[str]) -> bool:
    """Whether the header may recur, or a cell is longer than the reader of single rows allows."""
    if columns[-1].type == pa.string() and pc.index(columns[-1], names[-1]).as_py() >= 0:
        return True
    texts = (column for column in columns if column.type == pa.string())
    return any(pc.max(pc.binary_length(column)).as_py() > csv.field_size_limit() for column in texts)


def _rows_of_only(texts: frozenset[str] | set[str], columns: list[pa.Array]) -> np.ndarray:
    """A missing number may be any of the texts."""

    def matching(column: pa.Array) -> np.ndarray:
        found = pc.is_in(column, pa.array(texts)) if column.type == pa.string() else column.is_null()
        return found.to_numpy(zero_copy_only=False)

    rows = np.flatnonzero(matching(columns[0]))
    for column in columns[1:] if len(rows) else ():
        rows = rows[matching(column.take(rows))]
    return rows
