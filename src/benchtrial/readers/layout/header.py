"""This module finds the row of column names among a sheet's first rows."""

from itertools import filterfalse, islice, pairwise

from ..cells.missing import is_missing_number
from ..cells.numerals import is_number
from ..names import loose
from ..text_rows import Row


def header_position(rows: list[list[str]]) -> int:
    """It passes over titles, comments and export details, which fill fewer cells than the table's rows."""
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = max(sorted(filled)[len(rows) * 3 // 4], min(max(filled), 2))
    # The cell above row names is often empty.
    named = [
        count + (not cells[0] and count == len(cells) - 1) for count, cells in zip(filled, rows, strict=True)
    ]
    first = next(position for position, count in enumerate(named) if 2 * count > usual)
    for position in range(first, min(first + 20, len(rows))):
        if named[position] >= usual and not rows[position][0].startswith("# "):
            return position if _heads_numbers(rows[position], rows[position + 1 : position + 6]) else first
    return first


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    if any(cell and (is_number(cell) or is_missing_number(cell)) for cell in cells):
        return False
    return any(all(map(is_number, column)) for column in zip(*below, strict=False))


def lacks_row_names_cell(header: Row, body: list[Row]) -> bool:
    """R writes a name for each row, and no cell above those names."""
    number, names = header
    return (
        bool(body and names[0] and names[-1])
        and body[0][0] == number + 1
        and all(len(cells) == len(names) + 1 for _, cells in body)
        and any(cells[-1] for _, cells in body)
        and len({cells[0] for _, cells in body}) == len(body)
    )


def looks_like_data(names: list[str], body: list[list[str]]) -> bool:
    """Data are of a kind with the cells below them, and names are not."""
    if not body or loose(names[0]) in ("dataset", "datasets"):
        return False
    numeric, recurring = [], []
    for index, name in enumerate(names):
        below = filterfalse(is_missing_number, (cells[index] for cells in body if index < len(cells)))
        first = list(islice(below, 20))
        if name and 2 * sum(map(is_number, first)) > len(first):
            numeric.append(name)
        elif name:
            recurring.append(name in first or name in below)
    numbers = [name for name in numeric if not is_missing_number(name)]
    if not numbers:
        return 2 * sum(recurring) > len(recurring)
    return all(map(is_number, numbers)) and (any(recurring) or not _counts_up(numbers))


def _counts_up(names: list[str]) -> bool:
    """Columns are often named 0, 1, 2, or by year or wavelength."""
    if not all(name.isdecimal() and len(name) < 10 for name in names):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(names)}
    return names == ["0", "1"] or (len(names) > 2 and len(steps) == 1 and min(steps) > 0)
