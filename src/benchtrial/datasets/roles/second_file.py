"""A second file of test rows, read by the first file's columns and joined to it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import BenchtrialError, UnknownColumn
from ...notices import notice, option
from ...readers import ReadOptions, TypedTable, find_column, read_table
from ...readers.cells.columns import Column
from ...readers.cells.levels import categorical, merge_punctuation
from ...readers.cells.numerals import is_number
from ...readers.names import UNNAMED
from ...readers.sources import Source, read_grid


@dataclass(frozen=True)
class Joined:
    table: TypedTable  # the first file's columns, with the rows of both
    first_rows: int
    origin: str  # of the second
    faults: dict[str, str]  # by column. One that is left out in the end, such as a row number, may have one

    def refuse_faults(self, columns: list[str]) -> None:
        for column in columns:
            if column in self.faults:
                raise BenchtrialError(self.faults[column])


def join_second_file(first: TypedTable, source: Source, options: ReadOptions, roles: list[str]) -> Joined:
    """The columns in `roles` are not features."""
    grid = read_grid(source, options, index_if=list(first.columns))
    origin = grid.origin if grid.frame is None or first.frame is None else "the second DataFrame"
    names, faults = {}, {}
    for name in first.columns:
        try:
            names[name] = find_column(grid.names, name, origin)
        except UnknownColumn as error:
            faults[name] = f"{error} The test rows need every column that the study uses."
    second = read_table(source, _options_for(first, names, grid.names, options))
    first_rows = len(next(iter(first.columns.values())))
    second_rows = len(next(iter(second.columns.values()), grid.rows))

    def among(wanted: list[str]) -> set[str]:
        return {find_column(first.names, name, first.origin) for name in wanted}

    columns = {}
    for name, own in first.columns.items():
        other = second.columns.get(names.get(name, ""))
        if other is None and name not in faults:
            why = second.left_out[names[name]]
            faults[name] = f"In {origin}, the column {name!r} is {why}, unlike that of {first.origin}."
        elif other is not None and (problem := _other_type(own, other, name in roles)):
            faults[name] = (
                f"In {origin}, the column {name!r} {problem} in {first.origin}. Write it alike in both."
            )
        if name in faults:
            faults[name] += "" if name in roles else f" Or leave it out with {option('ignore')}."
            other = _blank_like(own, second_rows)
        columns[name] = _joined(own, other, keep_case=name in among(options.keep_case))
        if name in among(options.merge_punctuation) and isinstance(own, pd.Categorical):
            columns[name] = merge_punctuation(columns[name])
    notes = first.notes + [
        note for note in second.notes if note.text not in {own.text for own in first.notes}
    ]
    if unused := [name for name in grid.names if name not in {*names.values(), *first.names, UNNAMED}]:
        notes.append(notice("only_in_second_table", columns=unused))
    rows_left_out = first.rows_left_out + [f"in {origin}, {rows}" for rows in second.rows_left_out]
    table = replace(
        first,
        columns=columns,
        notes=notes,
        rows_left_out=rows_left_out,
        corrected=sorted({*first.corrected, *second.corrected}),
    )
    return Joined(table, first_rows, origin, faults)


def _options_for(
    first: TypedTable, names: dict[str, str], every: list[str], options: ReadOptions
) -> ReadOptions:
    """What has levels in the first file has levels in the second, even where its rows hold only digits."""
    as_levels = [own for name, own in names.items() if isinstance(first.columns[name], pd.Categorical)]
    by_column = {}
    for key in ("keep_case", "merge_case", "keep_na"):
        meant = (find_column(first.names, name, first.origin) for name in getattr(options, key))
        by_column[key] = [names[name] for name in meant if name in names]
    ignore = [name for name in every if name not in names.values()]
    return options.model_copy(
        update=by_column
        | {"categorical": as_levels, "ignore": ignore, "group": None, "merge_punctuation": []}
    )


def _other_type(own: Column, other: Column, may_be_all_new: bool) -> str | None:
    if isinstance(own, np.ndarray):
        if isinstance(other, np.ndarray) or all(map(is_number, other.categories)):
            return None
        word = next(level for level in other.categories if not is_number(level))
        return f"holds labels such as {word!r}, but numbers"
    assert isinstance(other, pd.Categorical)
    if may_be_all_new or any(map(is_number, own.categories)) or not all(map(is_number, other.categories)):
        return None
    return f"holds numbers, but labels such as {own.categories[0]!r}"


def _blank_like(own: Column, rows: int) -> Column:
    return np.full(rows, np.nan) if isinstance(own, np.ndarray) else categorical([None], np.zeros(rows, int))


def _joined(own: Column, other: Column, keep_case: bool) -> Column:
    """The first file's levels keep their order, and its spelling where the second's differs only in case."""
    if isinstance(own, np.ndarray):
        return np.concatenate([own, pd.to_numeric(np.asarray(other), errors="coerce").astype(float)])
    assert isinstance(other, pd.Categorical)
    position = {level: k for k, level in enumerate(own.categories)}
    folded = {level.casefold(): k for level, k in position.items()}
    if keep_case or len(folded) < len(position):
        folded = {}
    codes = []
    for level in other.categories:
        if level not in position and level.casefold() in folded:
            codes.append(folded[level.casefold()])
        else:
            codes.append(position.setdefault(level, len(position)))
    both = np.concatenate([own.codes, np.array([*codes, -1])[other.codes]])
    return pd.Categorical.from_codes(both, pd.Index(list(position), dtype="str"))
