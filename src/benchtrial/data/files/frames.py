"""DataFrames, of pandas or of any library that speaks Arrow."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError

from . import limits
from .grid import DATE, NESTED, Grid, Raw, cell_text, refuse_repeated_names
from .names import UNNAMED, loose, tidy


def is_frame(source: object) -> bool:
    """True of pandas, polars, Arrow and any other table that offers Arrow's interface. `as_frame` refuses a Series."""
    return isinstance(source, pd.DataFrame | pd.Series) or hasattr(source, "__arrow_c_stream__")


def as_frame(source: object) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        raise BenchtrialError(
            "A Series is no table. For one row of a DataFrame, write frame.iloc[[0]]; for one column, frame[[name]]."
        )
    try:
        return with_signed_codes(pa.table(source)).to_pandas()
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise BenchtrialError(f"This {type(source).__name__} cannot be read as a table: {error}") from None


def with_signed_codes(table: pa.Table) -> pa.Table:
    """Polars numbers its levels without a sign, which older versions of Arrow cannot give to pandas."""
    for j, field in enumerate(table.schema):
        if pa.types.is_dictionary(kind := field.type) and pa.types.is_unsigned_integer(kind.index_type):
            signed = pa.dictionary(pa.int32(), kind.value_type, kind.ordered)
            table = table.set_column(j, field.with_type(signed), table.column(j).cast(signed))
    return table


def frame_grid(
    origin: str, frame: pd.DataFrame, decimal: str | None, index_if: Sequence[str] | None = ()
) -> Grid:
    limits.check_shape(origin, *frame.shape)
    if frame.empty:
        raise BenchtrialError(f"{origin} is empty.")
    columns: list[tuple[str, pd.Series | pd.Index]] = [
        (_name(label), cells) for label, cells in frame.items()
    ]
    taken = {name for name, _ in columns}
    wanted = set(map(loose, index_if or ()))
    if index_if is None or any(loose(str(name)) in wanted for name in frame.index.names if name is not None):
        levels = [(_name(name), frame.index.get_level_values(i)) for i, name in enumerate(frame.index.names)]
    else:
        wanted -= set(map(loose, taken))
        levels = [(name, cells) for name, cells in index_levels(frame).items() if loose(name) in wanted]
    columns[:0] = [(name, cells) for name, cells in levels if name not in taken]
    refuse_repeated_names(origin, (name for name, _ in columns))
    loaders: dict[str, Callable[[], Raw]] = {name: partial(_raw, cells, decimal) for name, cells in columns}
    kinds = {name: kind for name, cells in columns if (kind := _kind(cells))}
    return Grid(origin, loaders, np.arange(1, len(frame) + 1), kinds, frame=frame, quotes=lambda text: True)


def index_levels(frame: pd.DataFrame) -> dict[str, pd.Index]:
    """A level without a name is called what `reset_index` would call it."""
    taken = {_name(label) for label in frame.columns}
    levels = {}
    for i, label in enumerate(frame.index.names):
        stand_in = "index" if frame.index.nlevels == 1 and "index" not in taken else f"level_{i}"
        levels[stand_in if label is None else _name(label)] = frame.index.get_level_values(i)
    return levels


def own_values(frame: pd.DataFrame, name: str) -> dict[str, object]:
    """A column's different cells as the frame holds them, by their text."""
    for label, cells in frame.items():
        if _name(label) == name and _kind(cells) is None:
            return {cell_text(value): value for value in cells.drop_duplicates().dropna().tolist()}
    return {}


def _name(label: object) -> str:
    parts = label if isinstance(label, tuple) else () if label is None else (label,)
    name = tidy(" ".join(map(cell_text, parts)))
    return UNNAMED if name in ("", "Unnamed: 0") else name


def _kind(cells: pd.Series | pd.Index) -> str | None:
    if cells.dtype.kind == "M" or isinstance(cells.dtype, pd.PeriodDtype):
        return DATE
    if cells.dtype == object and any(
        isinstance(cell, list | dict | set | tuple | np.ndarray) for cell in cells
    ):
        return NESTED
    return None


def _raw(cells: pd.Series | pd.Index, decimal: str | None) -> Raw:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        levels = [cell_text(level) for level in cells.dtype.categories]
        if len(set(levels)) == len(levels):
            return cells.array.rename_categories(levels)
    elif cells.dtype.kind == "m":
        return (cells / pd.Timedelta(seconds=1)).to_numpy(np.float64, na_value=np.nan)
    elif cells.dtype.kind in "fiu":
        numbers = cells.to_numpy(np.float64, na_value=np.nan, copy=True)
        # Long ids would collide as floats.
        if cells.dtype.kind == "f" or not (np.abs(numbers) >= 2**53).any():
            return numbers
    elif isinstance(cells.dtype, pd.StringDtype):
        text = pa.chunked_array([pa.array(cells.array)]).combine_chunks().cast(pa.string())
        return pc.utf8_trim_whitespace(text.fill_null(""))
    pairs = zip(cells.tolist(), cells.isna().tolist(), strict=True)
    return pa.array(
        ["" if absent else cell_text(cell, decimal).strip() for cell, absent in pairs], pa.string()
    )
