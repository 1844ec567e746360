"""From the rows of a text file or a sheet to named columns."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError, count_of
from benchtrial.notices import Notice, notice, option

from .. import limits
from ..cells.numerals import is_number
from ..grid import Grid
from ..names import UNNAMED, shown, tidy
from ..options import ReadOptions
from ..text_rows import BLANK, Cells, cells_of
from .header import Row, header_position, lacks_row_names_cell, looks_like_data
from .remarks import introduces_note, is_datum
from .repeated_names import one_of_each_name

_SAMPLE_ROWS, _SAMPLE_CELLS = 200, 50_000


def lay_out(
    origin: str,
    rows: Iterable[Row],
    last_row: int,
    options: ReadOptions,
    separator: str | None = None,
    at_once: Callable[[int, list[str]], Cells | None] | None = None,
) -> Grid:
    """`at_once` may read the body faster, given its first row's number and the names."""
    start = options.header_row or 1
    rows = (row for row in rows if row[0] >= start and not BLANK.issuperset(map(str.strip, row[1])))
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
    cells = at_once(body[0][0], names) if at_once and body and len(names) > 1 else None
    if cells is None:
        even_rows = _even_rows(origin, chain(body, rows), names, short_rows, repeats)
        cells = cells_of(origin, even_rows, len(names))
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
    loaders = {name: partial(cells.column, index) for name, index in positions.items()}
    parsed = {names[index]: column for index, column in cells.parsed.items()}
    grid = Grid(
        origin, dict(loaders), cells.rows, {}, False, separator, frozenset(short_rows), notes, parsed=parsed
    )
    if repeats:
        grid.notes.append(notice("header_recurs", rows=len(repeats)))
        grid.rows_left_out.append(f"{count_of(len(repeats), 'repeat')} of the header")
    return grid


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
        if len(cells) > width and (extra := next(filter(str.strip, cells[width:]), None)):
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
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > width:
            cells = cells[:width]
        if cells == names and not any(map(is_number, names)):
            repeats.append(number)
        else:
            yield number, cells
