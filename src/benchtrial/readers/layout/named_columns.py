"""This module turns the rows of a text file or a sheet into named columns."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import chain, islice

import numpy as np
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError, count_of
from benchtrial.notices import Notice, notice, option

from .. import limits
from ..cells.numerals import is_number
from ..grid import Grid
from ..names import UNNAMED, shown, tidy
from ..options import ReadOptions
from ..text_rows import BLANK, Row, TextRows, gather
from .header import header_position, lacks_row_names_cell, looks_like_data
from .remarks import introduces_note, is_datum
from .repeated_names import one_of_each_name

_SAMPLE_ROWS, _SAMPLE_CELLS = 200, 50_000


def lay_out(
    origin: str,
    parts: Sequence[Iterable[Row]],
    last_row: int,
    options: ReadOptions,
    separator: str | None = None,
) -> Grid:
    """The rows may come in several parts, each in order. The first part holds the usual ones."""
    start = options.header_row or 1
    rows = _filled_rows(parts, start)
    head = _sample(origin, rows)
    if options.header_row and (not head or head[0][0] != start):
        raise BenchtrialError(f"{origin}, row {start}: the row is empty. Check {option('header_row')}.")
    if not head:
        raise BenchtrialError(f"{origin} is empty.")
    if options.no_header:
        width = max(max(index for index, cell in enumerate(cells, 1) if cell) for _, cells in head)
        head.insert(0, (head[0][0] - 1, [f"V{index + 1}" for index in range(width)]))
    declared = options.header_row or options.no_header
    position = 0 if declared else header_position([cells for _, cells in head])
    header, body = head[position], head[position + 1 :]
    above = [cells for _, cells in head[:position]]
    if len(above) > 1 and not above[0][0] and looks_like_data(header[1], [cells for _, cells in body]):
        raise BenchtrialError(
            f"{origin}, rows {head[0][0]} to {head[position - 1][0]}: the column names take several rows, as "
            "pandas writes them after agg(). Save the table with one row of names."
        )
    notes = [notice("header_below", row=header[0], above=position)] if position else []
    names = _names(origin, header, body, options, notes)
    limits.check_shape(origin, last_row - header[0], len(names))

    short_rows: set[int] = set()
    repeats: list[int] = []
    regular = _regular_rows(parts, header[0], names)
    rest = _filled_rows(parts, regular.numbers[-1] + 1) if regular else chain(body, rows)
    cells = gather(origin, _even_rows(origin, rest, names, short_rows, repeats), len(names), regular)
    for index, name in enumerate(names):
        if not name and pc.max(pc.binary_length(cells.column(index))).as_py():
            if any(names[:index]):
                raise BenchtrialError(
                    f"{origin}, row {header[0]}: column {index + 1} has values but no name. "
                    f"Name it, or give the row of the column names with {option('header_row')}."
                )
            names[index] = UNNAMED
    positions = one_of_each_name(
        origin,
        names,
        lambda one, other: cells.column(one).equals(cells.column(other)),
        options.ignore,
        notes,
        f", or give the row of the names with {option('header_row')}",
    )
    loaders = {name: partial(cells.columns.__getitem__, index) for name, index in positions.items()}
    grid = Grid(origin, dict(loaders), cells.numbers, {}, False, separator, frozenset(short_rows), notes)
    if repeats:
        grid.notes.append(notice("header_recurs", rows=len(repeats)))
        grid.rows_left_out.append(f"{count_of(len(repeats), 'repeat')} of the header")
    return grid


def _filled_rows(parts: Sequence[Iterable[Row]], start: int) -> Iterator[Row]:
    later = (
        part[part.numbers.searchsorted(start) :] if isinstance(part, TextRows) else part for part in parts
    )
    return (row for row in merge(*later) if row[0] >= start and not BLANK.issuperset(map(str.strip, row[1])))


def _regular_rows(parts: Sequence[Iterable[Row]], header: int, names: list[str]) -> TextRows | None:
    """These follow the header, up to the first row that is uneven or repeats it."""
    usual = parts[0]
    if not isinstance(usual, TextRows) or len(usual.columns) != len(names):
        return None
    uneven = next(_filled_rows(parts[1:], header + 1), None)
    body = usual[slice(*usual.numbers.searchsorted([header + 1, uneven[0] if uneven else np.inf]))]
    body = body[: min(body.holding([{name} for name in names]), default=len(body))]
    return body.without(body.holding([BLANK] * len(names)))


def _sample(origin: str, rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    for number, cells in islice(rows, _SAMPLE_ROWS):
        limits.check_shape(origin, 1, len(cells))
        head.append((number, [cell.strip() for cell in cells]))
        if len(head) >= 10 and len(head) * len(cells) > _SAMPLE_CELLS:
            break
    return head


def _names(origin: str, header: Row, body: list[Row], options: ReadOptions, notes: list[Notice]) -> list[str]:
    number, cells = header
    names = [" ".join(tidy(cell).split()) for cell in cells]
    if not options.no_header and lacks_row_names_cell(header, body):
        notes.append(notice("header_short"))
        names.insert(0, "")
    while len(names) > 1 and not names[-1]:
        names.pop()
    if not (options.header_row or options.no_header) and looks_like_data(names, [cells for _, cells in body]):
        raise BenchtrialError(
            f"{origin}, row {number}: {shown(', '.join(names))} looks like data, not like column names. "
            f"Give {option('no_header', True)} to call the columns V1, V2 and so on, or "
            f"{option('header_row', number)} if these are the names."
        )
    return names


def _even_rows(
    origin: str, rows: Iterable[Row], names: list[str], short_rows: set[int], repeats: list[int]
) -> Iterator[Row]:
    width, too_wide = len(names), None
    for number, cells in rows:
        if too_wide and any(map(is_datum, cells)):  # so what looked like a note stood among the data
            raise too_wide
        if len(cells) > width and (extra := next(filter(None, map(str.strip, cells[width:])), None)):
            too_wide = too_wide or BenchtrialError(
                f"{origin}, row {number}: {shown(extra)} stands beyond the last named column. Name its "
                f"column, quote any cell that holds the separator, or check {option('separator')} and "
                f"{option('header_row')}."
            )
            filled = list(filter(None, map(str.strip, cells)))
            if width == 1 or not introduces_note(filled[0]) or any(map(is_datum, filled)):
                raise too_wide
            cells = [" ".join(filled)]
        if len(cells) < width:
            short_rows.add(number)
        cells = cells[:width] + [""] * (width - len(cells))
        if (
            cells[0].strip() == names[0]
            and list(map(str.strip, cells)) == names
            and not any(map(is_number, names))
        ):
            repeats.append(number)
        else:
            yield number, cells
