"""Rows to predict, read as the rows that a model was fitted to were read."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import BenchtrialError
from ..learners.model_file.columns import as_known
from ..notices import Notice, notice
from ..readers import ReadOptions, find_column
from ..readers.cells.columns import Column, read_column
from ..readers.cells.notation import Notation
from ..readers.formats.frames import as_frame, frame_grid, is_frame
from ..readers.grid import Grid
from ..tasks.sample import Features

_ORIGIN = "the DataFrame to predict"


def read_new_rows(source: object, like: Features, options: ReadOptions) -> tuple[Features, list[Notice]]:
    """Columns are found by name, and any other is passed over. No row is ever left out."""
    if not is_frame(source):
        raise BenchtrialError(
            f"A fitted model finds its columns by name, so it needs a DataFrame, not {type(source).__name__}."
        )
    return features_in(frame_grid(_ORIGIN, as_frame(source), options.decimal, like.names), like, options)


def features_in(grid: Grid, like: Features, options: ReadOptions) -> tuple[Features, list[Notice]]:
    grid = replace(grid, for_a_model=True)
    notation, notices = Notation(grid, options), []
    values, all_levels = np.full((len(grid.rows), len(like.names)), np.nan), list(like.levels)
    for j, (name, levels) in enumerate(zip(like.names, like.levels, strict=True)):
        column = read_column(
            grid,
            find_column(grid.names, name, grid.origin),
            notation,
            as_levels=levels is not None,
            needed=True,
            merge_case=False,
            keep_na="NA" in (levels or ()),
        )
        if isinstance(column, str):  # every cell is blank
            continue
        if levels is None:
            values[:, j] = _numbers(name, column, grid.origin)
            continue
        assert isinstance(column, pd.Categorical)
        spelled = [as_known(label, levels, name in options.keep_case) for label in column.categories]
        if new := [label for label in spelled if label not in levels]:
            notices.append(notice("new_levels_predicted", column=name, levels=new))
        all_levels[j] = every = (*levels, *new)
        values[:, j] = np.r_[pd.Index(every).get_indexer(spelled), np.nan][column.codes]
    return Features(values, like.names, tuple(all_levels)), notices


def _numbers(name: str, column: Column, origin: str) -> np.ndarray:
    if isinstance(column, np.ndarray):
        return column
    numbers = np.asarray(pd.to_numeric(column.categories, errors="coerce"), float)
    if not np.isfinite(numbers).all():
        raise BenchtrialError(
            f"In {origin}, the column {name!r} holds {column.categories[np.isfinite(numbers).argmin()]!r}, but "
            "the model was fitted to numbers."
        )
    return np.r_[numbers, np.nan][column.codes]
