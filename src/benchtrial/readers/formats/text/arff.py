"""This module reads ARFF files, as Weka reads them, and KEEL's dialect."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ... import limits
from ...cells.numerals import cast_numbers
from ...grid import DATE, NO_INPUT, STRING, Grid, Raw, distinct_texts, first_row, refuse_repeated_names
from ...names import shown
from ...options import ReadOptions
from ...text_rows import TextRows, gather, least_byte
from .arff_header import Attribute, read_header, tokens, unquote
from .opening import lines_of, read_text
from .splitting import split

_MISSING = ("?", "")
_KEEL_MISSING = "<null>"
_MISSING_ARRAY = pa.array(_MISSING)


def starts_as_arff(path: Path, options: ReadOptions) -> bool:
    """KEEL's files end in .dat, as much else does."""
    lines = map(str.strip, lines_of(read_text(path, options)[0]))
    first = next((line for line in lines if line and line[0] != "%"), "")
    return first.lower().startswith("@relation")


def read_arff(path: Path, options: ReadOptions) -> Grid:
    origin = str(path)
    data, line_ends = read_text(path, options)
    numbered = enumerate(lines_of(data), 1)
    header = read_header(origin, numbered)
    attributes, width = header.attributes, len(header.attributes)
    refuse_repeated_names(origin, header.names)
    # Before any row is read, because sparse rows expand.
    limits.check_shape(origin, line_ends - header.data_line, width)
    cells = _dense_rows(origin, data, header.data_line, width)
    cells = cells or gather(origin, _rows(origin, numbered, width), width)
    kinds = {a.name: DATE if a.type == "date" else STRING for a in attributes if a.type in ("date", "string")}
    if inputs := set(header.inputs):
        kinds |= {a.name: NO_INPUT for a in attributes if a.name not in inputs}
    missing = [*options.missing, _KEEL_MISSING] if header.inputs or header.outputs else options.missing
    grid = Grid(origin, {}, cells.numbers, kinds)
    # A second grid words the errors: a cycle through the loaders would keep the cells in memory.
    loaders = {a.name: partial(_column, grid, cells, i, a, missing) for i, a in enumerate(attributes)}
    return Grid(origin, dict(loaders), cells.numbers, kinds, outputs=tuple(header.outputs))


def _dense_rows(origin: str, data: bytes, data_line: int, width: int) -> TextRows | None:
    """Most files are plain separated text below the header. Values keep their quotes."""
    body = data[len("".join(islice(lines_of(data), data_line)).encode()) :]
    if last_end := re.compile(rb"[\r\n]").search(body, len(body.rstrip(b"% \r\n"))):
        body = body[: last_end.end()]  # Weka's files often end in empty comments
    if any(mark in body for mark in b'"%{}\\'):
        return None
    rows, *uneven = split(origin, body, ",", width, data_line + 1, quoted=False)
    if uneven or len(rows.holding([{""}] * width)):
        return None
    return None if b"'" in body and not all(map(_are_single_values, map(rows.column, range(width)))) else rows


def _are_single_values(column: pa.Array) -> bool:
    """In a row with quotes, a space separates values too, and an empty one does not count."""
    if least_byte(column) > ord("'") and pc.min(pc.binary_length(column)).as_py():
        return True
    return pc.all(pc.match_substring_regex(column.unique(), "^('[^']*'|[!-&(-~]+)$")).as_py()


def _rows(
    origin: str, lines: Iterator[tuple[int, str]], width: int
) -> Iterator[tuple[int, Sequence[str | None]]]:
    for number, line in lines:
        if not ("'" in line or '"' in line or "%" in line or "{" in line or line.isspace()):
            cells = line.split(",")
            if len(cells) == width:
                yield number, cells
                continue
        if not (cells := tokens(origin, number, line)):
            continue
        place = f"{origin}, row {number}"
        if "{" in cells[1:]:
            raise BenchtrialError(f"{place}: row weights in braces are not supported. Remove them.")
        if cells[0] == "{":
            yield number, _sparse_row(place, cells, width)
        elif len(cells) == width:
            yield number, cells
        else:
            raise BenchtrialError(
                f"{place}: expected {width:,} values but found {len(cells):,}. "
                "Write ? for a missing value, and quote any that holds a space or a comma."
            )


def _sparse_row(place: str, words: list[str], width: int) -> list[str | None]:
    """None stands for an omitted entry, which is zero or the first level."""
    indices = [int(word) if re.fullmatch("[0-9]{1,9}", word) else width for word in words[1:-1:2]]
    if (
        words[-1] != "}"
        or len(words) % 2
        or len(set(indices)) < len(indices)
        or max(indices, default=0) >= width
    ):
        raise BenchtrialError(
            f"{place}: a sparse row must be {{index value, ...}}, with distinct indices 0 to {width - 1}."
        )
    cells: list[str | None] = [None] * width
    for index, value in zip(indices, words[2:-1:2], strict=True):
        cells[index] = value
    return cells


def _column(grid: Grid, cells: TextRows, index: int, attribute: Attribute, also_missing: list[str]) -> Raw:
    column = cells.column(index)
    omitted = column.is_null().to_numpy(zero_copy_only=False) if column.null_count else None
    if omitted is not None:
        column = column.fill_null("0" if attribute.type == "numeric" else "?")
    if attribute.type == "numeric" and (numbers := cast_numbers(column, _MISSING_ARRAY)) is not None:
        return numbers
    written, codes = distinct_texts(column)
    texts = [
        None if token in _MISSING or unquote(token) in also_missing else unquote(token) for token in written
    ]
    if attribute.type in ("string", "date"):
        return pa.array([(text or "").strip() for text in texts], pa.string()).take(codes)

    meaning: dict[str | None, float]
    if attribute.type == "numeric":
        meaning = {None: np.nan} | {t: n for t in texts if t and (n := _number(t)) is not None}
    else:
        meaning = {None: -1} | {level: code for code, level in enumerate(attribute.levels)}
    if (unknown := np.array([text not in meaning for text in texts])).any():
        row = first_row(codes, unknown)
        expected = "a number" if attribute.type == "numeric" else "among the declared levels"
        problem = (
            f"{shown(written[codes[row]])} is not {expected}. Correct it, or use {option('missing')} or "
            f"{option('ignore')}."
        )
        raise grid.fault(attribute.name, row, problem)
    values = np.array([meaning[text] for text in texts])[codes]
    if attribute.type == "numeric":
        return values
    if omitted is not None and attribute.levels:
        values[omitted] = 0
    return pd.Categorical.from_codes(values, pd.Index(attribute.levels, dtype="str"))


def _number(text: str) -> float | None:
    try:
        return None if "_" in text else float(text)
    except ValueError:
        return None
