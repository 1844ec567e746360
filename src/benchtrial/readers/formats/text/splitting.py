"""This module turns separated text into cells, by Arrow, with the number of each row's first line."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ... import limits
from ...text_rows import TextRows

_BLOCK, _QUOTE_BLOCK = 1 << 22, 1 << 18


def split(
    origin: str, data: bytes, separator: str, width: int, first_line: int, quoted: bool = True
) -> list[TextRows]:
    """The rows that have `width` cells come first, and then those of each other width."""
    # Arrow may miss a separator that follows a null, so a character that is as invisible takes its place.
    data = data.replace(b"\0", "\u200b".encode())
    continued: list[int] = []
    if quoted and b'"' in data:
        data, continued = _checked_quotes(origin, data, separator.encode(), width, first_line)
    syntax = {"delimiter": separator, "quote_char": quoted and '"', "newlines_in_values": bool(continued)}
    table, others = _parse(data, width, syntax)
    lines = np.delete(np.arange(len(table) + len(others) + len(continued)), continued) + first_line
    parts = [TextRows(table.columns, np.delete(lines, [row.number - 1 for row in others]))]
    by_width = defaultdict(list)
    for row in others:
        by_width[row.actual_columns].append(row)
    for own, rows in by_width.items():
        limits.check_shape(origin, len(rows), own)
        table, _ = _parse("".join(f"{row.text}\n" for row in rows).encode(), own, syntax)
        parts.append(TextRows(table.columns, lines[[row.number - 1 for row in rows]]))
    half = limits.LONGEST_CELL // 2
    has_long_line = any(data.find(b"\n", at, at + half) < 0 for at in range(0, len(data) - half, half))
    if quoted and (continued or has_long_line):
        _refuse_long_cells(origin, parts)
    return parts


def _parse(data: bytes, width: int, syntax: dict[str, str | bool]) -> tuple[pa.Table, list[csv.InvalidRow]]:
    if not data or data.startswith(BOM_UTF8):  # Arrow refuses nothing at all, and drops one such mark.
        data = BOM_UTF8 + (data or b"\n")
    types = dict.fromkeys(map(str, range(width)), pa.string())
    others: list[csv.InvalidRow] = []

    def set_aside(row: csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    def read(block: int, even: bool) -> pa.Table:
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=even, block_size=block, column_names=list(types)),
            csv.ParseOptions(
                **syntax, ignore_empty_lines=False, invalid_row_handler=None if even else set_aside
            ),
            csv.ConvertOptions(column_types=types, check_utf8=False),
        )

    # On several cores Arrow cannot number the rows of another width, nor read one that is longer than a block.
    if len(data) > _BLOCK:
        with suppress(pa.ArrowInvalid):
            return read(_BLOCK, even=True), others
    return read(len(data) + 1, even=False), others


def _checked_quotes(
    origin: str, data: bytes, separator: bytes, width: int, first_line: int
) -> tuple[bytes, list[int]]:
    """Arrow lets a stray quotation mark swallow rows, and takes one after a space for text.

    The text comes back without such spaces, and with the lines, from 0, that go on with a quoted cell.
    """
    cell = re.compile(rb'(?:"[^"]*+")+(?= *(?![^%b\r\n]))' % re.escape(separator))
    pieces, continued, line, done, position, doubted = [], list[int](), 0, 0, 0, 0
    while (quote := data.find(b'"', position)) >= 0:
        if quote >= doubted:  # Most blocks can be passed whole.
            doubted = data.find(b"\n", quote + _QUOTE_BLOCK) + 1 or len(data)
            if _quotes_enclose_cells(np.frombuffer(data, np.uint8)[max(quote - 1, 0) : doubted], separator):
                position = doubted
                continue
        start = position + len(data[position:quote].rstrip(b" ".replace(separator, b"")))
        position = quote + 1
        if start and data[start - 1] not in separator + b"\r\n":  # as in 5" or O"Neill
            continue
        pieces.append(data[done:start])
        line += len((pieces[-1] + b".").splitlines()) - 1
        found = cell.match(data, quote)
        later = found[0].splitlines()[1:] if found else []
        # Two stray marks, such as ditto marks, pair up around the rows between them.
        if not found or (width > 3 and {text.count(separator) for text in later} == {width - 1}):
            raise BenchtrialError(
                f"{origin}, row {first_line + line}: a quotation mark is unclosed or misplaced. "
                f"Mend the row, or check {option('separator')}."
            )
        pieces.append(found[0])
        continued += range(line + 1, line + 1 + len(later))
        line, done, position = line + len(later), found.end(), found.end()
    return b"".join([*pieces, data[done:]]), continued


def _quotes_enclose_cells(text: np.ndarray, separator: bytes) -> bool:
    """Each opens a cell, closes it on the same line, or is doubled within it."""
    marks = np.flatnonzero(text <= ord('"'))
    found = text[marks]
    quotes, ends = marks[found == ord('"')], marks[(found == ord("\r")) | (found == ord("\n"))]
    if len(quotes) % 2 or (quotes.searchsorted(ends) % 2).any():
        return False
    # At either end of the text, a quote stands in for its own neighbour.
    beside = text.take(np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]), mode="clip")
    return not beside.tobytes().translate(None, b'"\r\n' + separator)


def _refuse_long_cells(origin: str, parts: list[TextRows]) -> None:
    for rows in parts:
        for column in rows.columns:
            if (too_long := pc.utf8_length(column).to_numpy() > limits.LONGEST_CELL).any():
                raise BenchtrialError(
                    f"{origin}, row {rows.numbers[too_long.argmax()]}: a cell has more than "
                    f"{limits.LONGEST_CELL:,} characters, which is the limit. Shorten it."
                )
