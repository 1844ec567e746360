"""This module finds the rows that people put below their data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError
from benchtrial.notices import notice

from ..cells.columns import Column
from ..cells.numerals import decimal_marks, is_number, parse_number
from ..cells.words import summary_kind
from ..grid import Grid, distinct_texts
from ..names import clipped, shown
from .remarks import introduces_note, is_datum, is_remark

_MOST_ROWS = 20


def without_footer(grid: Grid, *, totals: bool) -> Grid:
    """It leaves out footnotes and, if asked, rows that are labelled as totals or averages, and are such."""
    if grid.typed:
        return grid
    footer = list(_footer(grid, totals))
    height = len(grid.rows)
    body = replace(grid, rows=grid.rows[: height - len(footer)])
    for filled, kind in footer:
        row, label = int(grid.rows[height - 1]), filled[0][1]
        if kind == "summary" and not _summarises(body, filled):
            if summary_kind(label) in ("total", "mean", "median"):  # unlike Max or SE, these are seldom names
                raise BenchtrialError(
                    f"{grid.origin}, row {row}: it is labelled {shown(label)}, but its numbers do not sum up the "
                    "rows above. Delete it if it is a summary, or give it another label if it is data."
                )
            grid.notes.append(notice("summary_label", row=row, label=[clipped(label)]))
            break
        grid.notes.append(notice("footer_row", row=row, label=[clipped(label)], kind=kind))
        grid.rows_left_out.append(f"row {row} ({shown(label)}), a {kind}")
        height -= 1
    return replace(grid, rows=grid.rows[:height])


def _footer(grid: Grid, totals: bool) -> Iterator[tuple[list[tuple[str, str]], str]]:
    """From the last row up, it yields the filled cells with their columns, and what the row seems to be."""
    start = max(len(grid.rows) - _MOST_ROWS, 1)
    tails = [grid.excerpt(name, start, len(grid.rows)) for name in grid.names]
    for position, cells in reversed(list(enumerate(zip(*tails, strict=True), start))):
        filled = [(name, cell) for name, cell in zip(grid.names, cells, strict=True) if cell]
        if not filled:
            return
        (name, label), row = filled[0], int(grid.rows[position])
        alone = len(filled) == 1 and len(cells) > 1 and name == grid.names[0]
        footnote = alone and (is_remark(label) or (row in grid.short_rows and not is_number(label)))
        labelled = is_remark(label) and row in grid.short_rows and not any(is_number(c) for _, c in filled)
        # 'Average' may be a level, but then it is unlikely to occur only here.
        total = (
            totals and bool(summary_kind(label)) and pc.index(grid.column(name), label).as_py() == position
        )
        # Max is a name and SE a country, unless the rest of the row is only numbers.
        total &= "total" in label.lower() or not any(
            cell[0].isalpha() for _, cell in filled[1:] if cell != "NA"
        )
        if not (footnote or labelled or total or _is_scattered_note(grid, filled, position, start, totals)):
            return
        yield filled, "summary" if total else "footnote"


def _is_scattered_note(
    grid: Grid, filled: list[tuple[str, str]], position: int, start: int, of_dataset: bool
) -> bool:
    """A note in any columns is worded or set off as one, and has neither numbers nor a level of the rows above."""
    texts = [cell for _, cell in filled]
    if len(grid.names) == 1 or summary_kind(texts[0]):
        return False
    captioned = texts[0].endswith((":", "=")) and len(texts) <= 2 < len(grid.names)  # 'Exported:', 2024
    # Among scores, a row of words may be a learner that failed throughout.
    if (
        not of_dataset
        and len(texts) == len(grid.names)
        and not (texts[0].endswith(":") or all(map(is_remark, texts)))
    ):
        return False
    after_gaps = np.flatnonzero(np.diff(grid.rows[start - 1 : position + 1]) > 1) + start
    worded = introduces_note(texts[0]) or (any if len(after_gaps) else all)(map(is_remark, texts))
    if not worded or (any(map(is_datum, texts)) and not captioned):
        return False
    below_data = after_gaps[0] if len(after_gaps) else position
    return all(
        pc.index(grid.column(name), cell).as_py() >= below_data
        for name, cell in filled
        if not is_number(cell)
    )


def _summarises(body: Grid, filled: list[tuple[str, str]]) -> bool:
    """The cells bear out the label if it stands among numbers, or their numbers sum up those above."""
    if all(map(is_number, filter(None, distinct_texts(body.column(filled[0][0]))[0]))):
        return True
    figures = [(name, bare) for name, cell in filled[1:] if is_number(bare := cell.strip("%$€£¥ "))]
    agreeing = sum(_is_statistic(cell, *distinct_texts(body.column(name))) for name, cell in figures)
    return not figures or 2 * agreeing > len(figures)


def _is_statistic(cell: str, texts: list[str], codes: np.ndarray) -> bool:
    for mark in decimal_marks(cell):
        above = np.array([parse_number(text.strip("%$€£¥ "), mark) for text in texts])[codes]
        above, value = above[np.isfinite(above)], parse_number(cell, mark)
        statistics = [len(codes), len(above)]
        if len(above) > 1:
            statistics += [of(above) for of in (np.sum, np.mean, np.median, np.min, np.max, np.std)]
            statistics += [above.std(ddof=1), above.std(ddof=1) / len(above) ** 0.5]
        rounding = 0.5 * 0.1 ** len(cell.partition(mark)[2])
        if np.isclose(statistics, value, rtol=1e-3, atol=rounding).any():
            return True
    return False


def refuse_unlabelled_total(grid: Grid, columns: dict[str, Column]) -> None:
    if grid.typed or len(grid.rows) < 5:
        return
    filled = [
        column for column in columns.values() if isinstance(column, np.ndarray) and column[-1] == column[-1]
    ]
    with np.errstate(all="ignore"):
        sums = [c for c in filled if _exceeds_all_above(c) and np.isclose(np.nansum(c[:-1]), c[-1], atol=0)]
    others_blank = all(
        column.codes[-1] < 0 for column in columns.values() if not isinstance(column, np.ndarray)
    )
    if 2 * len(sums) > len(filled) and (len(sums) > 1 or (others_blank and len(filled) < len(columns))):
        raise BenchtrialError(
            f"{grid.origin}, row {grid.rows[-1]}: it is the total of the rows above. Delete it."
        )


def _exceeds_all_above(column: np.ndarray) -> bool:
    """The nearest rows go first, since they mostly settle it."""
    return all(column[-1] > np.fmax.reduce(above, initial=0) for above in (column[-100:-1], column[:-1]))
