"""This module makes a dataset's table, with typed columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import Notice, option

from .cells.columns import Column, read_column
from .cells.levels import merge_punctuation
from .cells.notation import Notation
from .formats.frames import index_levels
from .grid import Grid
from .layout.footer import refuse_unlabelled_total, without_footer
from .layout.unfilled_ids import refuse_unfilled_ids
from .names import find_column, loose
from .options import DEFAULTS, ReadOptions
from .sources import Source, read_grid
from .threads import each_in_table

IGNORED = "ignored on request"


@dataclass(frozen=True)
class TypedTable:
    origin: str  # The file as the user named it.
    columns: dict[str, Column]  # Floats with NaN, or levels that are all in use.
    names: list[str]  # Every column, the left-out ones too.
    left_out: dict[str, str]  # With the reason, as a phrase.
    notes: list[Notice]
    rows_left_out: list[str]  # Each as a phrase.
    last: str | None  # With `keep_last`, the file's declared target, or else its last column.
    declares_target: bool
    codes: dict[str, dict[str, str]]  # By column, each value label's code.
    frame: pd.DataFrame | None  # The source, if it is one.
    index: dict[str, pd.Index]  # Its index's levels, but for those that are ignored.
    corrected: list[str]  # What releases 1 and 2 read otherwise, each as a phrase.


def read_table(
    source: Source,
    options: ReadOptions = DEFAULTS,
    *,
    keep: Sequence[str] = (),
    keep_last: bool = False,
) -> TypedTable:
    """Columns in `keep`, and with `keep_last` the last not ignored, always stay."""
    grid = without_footer(read_grid(source, options, index_if=keep), totals=True)
    grid.refuse_short_rows(grid.rows)
    needed = grid.find(keep)
    index = {} if grid.frame is None else index_levels(grid.frame)
    columns_too = set(map(loose, grid.names))
    known = [*grid.names, *(name for name in index if loose(name) not in columns_too)]
    ignored = {find_column(known, name, grid.origin) for name in options.ignore} - needed
    last = _last(grid, ignored) if keep_last else None
    needed.update(filter(None, [last]))
    ids = grid.find(filter(None, [options.group]))
    as_levels, apart, joined = map(grid.find, (options.categorical, options.keep_case, options.merge_case))
    keep_na, unpunctuated = grid.find(options.keep_na), grid.find(options.merge_punctuation)
    if both := apart & joined:
        raise BenchtrialError(
            f"{option('keep_case')} and {option('merge_case')} both name {min(both)!r}. Give only one."
        )

    notation = Notation(grid, options)

    def read(name: str) -> tuple[Column | str, list[Notice]]:
        own = replace(grid, notes=[])  # so that the notes stand in the columns' order
        column = read_column(
            own,
            name,
            notation,
            as_levels=name in as_levels or name in ids,  # an id is text, so that 1.1 is not 1.10
            needed=name in needed,
            merge_case=name in joined if name in apart or name in joined else None,
            keep_na=name in keep_na,
        )
        if isinstance(column, str) and name in needed:
            raise BenchtrialError(f"In {grid.origin}, the column {name!r} has no values. Choose another.")
        if isinstance(column, pd.Categorical) and name in unpunctuated:
            column = merge_punctuation(column)
        return column, own.notes

    columns: dict[str, Column] = {}
    left_out = dict.fromkeys(ignored, IGNORED)
    names = [name for name in grid.names if name not in ignored]
    for name, (column, notes) in zip(names, each_in_table(len(grid.rows), names, read), strict=True):
        grid.notes.extend(notes)
        if isinstance(column, str):
            left_out[name] = column
        else:
            columns[name] = column
            if name not in needed and name not in as_levels:
                refuse_unfilled_ids(grid, name, column)
    refuse_unlabelled_total(grid, {name: column for name, column in columns.items() if name not in ids})
    return TypedTable(
        origin=grid.origin,
        columns=columns,
        names=grid.names,
        left_out={name: left_out[name] for name in grid.names if name in left_out},
        notes=grid.notes,
        rows_left_out=grid.rows_left_out,
        last=last,
        declares_target=last in grid.outputs,
        codes=grid.codes,
        frame=grid.frame,
        index={name: level for name, level in index.items() if name not in ignored},
        corrected=sorted({what for name, what in grid.corrected.items() if name not in ignored}),
    )


def _last(grid: Grid, ignored: set[str]) -> str:
    outputs = [name for name in grid.outputs if name not in ignored]
    if len(outputs) > 1:
        listed = name_some(map(repr, outputs))
        raise BenchtrialError(f"{grid.origin} has the outputs {listed}. Choose one with {option('target')}.")
    if not (names := outputs or [name for name in grid.names if name not in ignored]):
        raise BenchtrialError(f"Every column of {grid.origin} is ignored. Check {option('ignore')}.")
    return names[-1]
