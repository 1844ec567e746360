"""This module reads DataFrames, of pandas or of any library that speaks Arrow."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchtrial.errors import BenchtrialError
from benchtrial.notices import Notice

from .. import limits
from ..grid import DATE, NESTED, Grid, Raw, cell_text
from ..layout.repeated_names import one_of_each_name
from ..names import UNNAMED, loose, tidy


def is_frame(source: object) -> bool:
    """It holds for pandas and for any table that offers Arrow's interface. `as_frame` refuses a Series."""
    return isinstance(source, pd.DataFrame | pd.Series) or hasattr(source, "__arrow_c_stream__")


def as_frame(source: object) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        raise BenchtrialError(
            "A Series is no table. For one row of a DataFrame, write frame.iloc[[0]]; for one column, frame[[name]]."
        )
    try:
        return from_arrow(pa.table(source))
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise BenchtrialError(f"This {type(source).__name__} cannot be read as a table: {error}") from None


def from_arrow(table: pa.Table) -> pd.DataFrame:
    # Polars numbers its levels without a sign, which older versions of Arrow cannot give to pandas.
    for j, field in enumerate(table.schema):
        if pa.types.is_dictionary(kind := field.type) and pa.types.is_unsigned_integer(kind.index_type):
            signed = pa.dictionary(pa.int32(), kind.value_type, kind.ordered)
            table = table.set_column(j, field.with_type(signed), table.column(j).cast(signed))
    return table.to_pandas(date_as_object=False, use_threads=False)  # Python's dates end in 9999


def frame_grid(
    origin: str,
    frame: pd.DataFrame,
    decimal: str | None,
    index_if: Sequence[str] | None = (),
    ignore: Collection[str] = (),
) -> Grid:
    limits.check_shape(origin, *frame.shape)
    if frame.empty:
        raise BenchtrialError(f"{origin} is empty.")
    columns = [(_name(label), cells) for label, cells in frame.items()]
    taken = {name for name, _ in columns}
    wanted = set(map(loose, index_if or ()))
    if index_if is None or any(loose(str(name)) in wanted for name in frame.index.names if name is not None):
        levels = [(_name(name), frame.index.get_level_values(i)) for i, name in enumerate(frame.index.names)]
    else:
        wanted -= set(map(loose, taken))
        levels = [(name, cells) for name, cells in index_levels(frame).items() if loose(name) in wanted]
    columns[:0] = [(name, cells) for name, cells in levels if name not in taken]
    notes: list[Notice] = []

    def equal(one: int, other: int) -> bool:
        return _texts(columns[one][1], decimal).equals(_texts(columns[other][1], decimal))

    positions = one_of_each_name(origin, [name for name, _ in columns], equal, ignore, notes)
    columns = [columns[position] for position in positions.values()]
    loaders: dict[str, Callable[[], Raw]] = {name: partial(_raw, cells, decimal) for name, cells in columns}
    kinds = {name: kind for name, cells in columns if (kind := _kind(cells))}
    corrected = {name: "4-byte floats" for name, cells in columns if _has_short_fractions(cells)}
    rows = np.arange(1, len(frame) + 1)
    return Grid(
        origin, loaders, rows, kinds, notes=notes, frame=frame, quotes=lambda text: True, corrected=corrected
    )


def index_levels(frame: pd.DataFrame) -> dict[str, pd.Index]:
    """A level without a name is called what `reset_index` would call it."""
    taken = {_name(label) for label in frame.columns}
    levels = {}
    for i, label in enumerate(frame.index.names):
        stand_in = "index" if frame.index.nlevels == 1 and "index" not in taken else f"level_{i}"
        levels[stand_in if label is None else _name(label)] = frame.index.get_level_values(i)
    return levels


def own_values(frame: pd.DataFrame, name: str) -> dict[str, object]:
    """It returns a column's different cells as the frame holds them, by their text."""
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
        if (size := _float_bytes(cells)) < 8:
            return _as_typed(numbers, size)
        # Long ids would collide as floats.
        if cells.dtype.kind == "f" or not (np.abs(numbers) >= 2**53).any():
            return numbers
    elif isinstance(cells.dtype, pd.StringDtype):
        text = pa.table({"text": pa.array(cells.array)})["text"].combine_chunks().cast(pa.string())
        return pc.utf8_trim_whitespace(text.fill_null(""))
    return _texts(cells, decimal)


def _float_bytes(cells: pd.Series | pd.Index) -> int:
    stored = getattr(cells.dtype, "subtype", cells.dtype)  # of a sparse column
    return stored.itemsize if cells.dtype.kind == "f" else 8


def _has_short_fractions(cells: pd.Series | pd.Index) -> bool:
    if _float_bytes(cells) >= 8:
        return False
    numbers = cells.to_numpy(np.float64, na_value=np.nan)
    return bool((numbers > np.floor(numbers)).any())


def _as_typed(numbers: np.ndarray, size: int) -> np.ndarray:
    """Each short float becomes the shortest decimal that it stands for: 0.35, where widening gives 0.3499999940."""
    if size == 4:
        typed = pa.array(numbers.astype(np.float32)).cast(pa.string()).cast(pa.float64()).to_numpy()
    else:
        distinct, positions = np.unique(numbers.astype(np.float16), return_inverse=True)
        typed = distinct.astype(str).astype(float)[positions]
    return np.where(numbers == np.round(numbers), numbers, typed)  # a whole number is exact, and may be an id


def _texts(cells: pd.Series | pd.Index, decimal: str | None) -> pa.Array:
    pairs = zip(cells.tolist(), cells.isna().tolist(), strict=True)
    return pa.array(
        ["" if absent else cell_text(cell, decimal).strip() for cell, absent in pairs], pa.string()
    )
