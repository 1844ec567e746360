"""This module holds a table as any format delivers it: named columns whose text has not been interpreted yet."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import MAXYEAR, MINYEAR, datetime, time
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import Notice, option

from .names import find_column, shown
from .text_rows import trimmed

# Trimmed text without nulls, or what the source declares to be numbers or levels.
Raw: TypeAlias = pa.Array | np.ndarray | pd.Categorical

DATE = "a date"
NESTED = "not single values"
STRING = "declared as text"
NO_INPUT = "not among the file's @inputs"


@dataclass(frozen=True)
class Grid:
    origin: str
    # Lazy, so that an ignored column costs nothing and causes no error.
    loaders: dict[str, Callable[[], Raw | pa.ChunkedArray]]
    rows: np.ndarray  # The number by which the user finds each row.
    kinds: dict[str, str] = field(default_factory=dict)  # one of the above, where the source says so
    typed: bool = True  # False where people lay out the cells, and may add totals and footnotes.
    separator: str | None = None
    short_rows: frozenset[int] = frozenset()  # The numbers of rows that were padded to the header's width.
    notes: list[Notice] = field(default_factory=list)
    for_a_model: bool = False  # whether a fitted model decides which columns are read, and as what
    rows_left_out: list[str] = field(default_factory=list)  # below the header, each as a phrase
    outputs: tuple[str, ...] = ()  # the columns that the file declares as its targets
    codes: dict[str, dict[str, str]] = field(default_factory=dict)  # by column, each value label's code
    frame: pd.DataFrame | None = None  # the source, if it is one
    quotes: Callable[[str], bool] = lambda text: False  # whether the source marks this cell as text
    declares_text: bool = False  # whether the source gives each column a type, so that text is meant as text
    corrected: dict[str, str] = field(default_factory=dict)  # by column, what releases 1 and 2 read otherwise
    _distinct: dict[str, tuple[list[str], np.ndarray]] = field(default_factory=dict, init=False, repr=False)

    @property
    def names(self) -> list[str]:
        return list(self.loaders)

    def column(self, name: str) -> Raw:
        cells = self.loaders[name]()[: len(self.rows)]
        return trimmed(cells) if isinstance(cells, pa.ChunkedArray) else cells

    def distinct(self, name: str) -> tuple[list[str], np.ndarray]:
        """It keeps a column's `distinct_texts`, for the columns of keys, which are consulted many times."""
        if name not in self._distinct:
            self._distinct[name] = distinct_texts(self.column(name))
        return self._distinct[name]

    def excerpt(self, name: str, start: int, stop: int) -> list[str]:
        """It takes a column of text."""
        cells: pa.ChunkedArray = self.loaders[name]()
        return [text.strip() for text in cells[: len(self.rows)][start:stop].to_pylist()]

    def find(self, wanted: Iterable[str]) -> set[str]:
        return {find_column(self.names, name, self.origin) for name in wanted}

    def or_else(self, *options: str) -> str:
        """It ends a remedy with the options that treat a whole column otherwise, unless a model needs it as it is."""
        return "." if self.for_a_model else f", or give {' or '.join(map(option, options))} for the column."

    def fault(self, name: str, position: int, problem: str) -> BenchtrialError:
        return BenchtrialError(f"{self.origin}, row {self.rows[position]}, column {shown(name)}: {problem}")

    def refuse_short_rows(self, rows: np.ndarray) -> None:
        """Nobody can tell which of a short row's cells is absent."""
        if self.short_rows and (short := self.short_rows.intersection(rows.tolist())):
            raise BenchtrialError(
                f"{self.origin}, row {min(short)}: there are fewer cells than column names. "
                f"Complete or delete the row, or check {option('separator')} and {option('header_row')}."
            )


def refuse_repeated_names(origin: str, names: Iterable[str], remedy: str = "") -> None:
    if repeated := [shown(name) for name, count in Counter(names).items() if count > 1]:
        raise BenchtrialError(
            f"{origin} has more than one column named {name_some(repeated)}. Give each its own name{remedy}."
        )


def cell_text(value: object, decimal: str | None = None) -> str:
    """It spells a typed cell as a CSV file would."""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0").replace(".", decimal or ".")
    if isinstance(value, datetime) and MINYEAR <= value.year <= MAXYEAR and value.time() == time():
        return str(value.date())
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value).encode(errors="backslashreplace").decode()  # Arrow refuses lone surrogates.


def distinct_texts(raw: Raw) -> tuple[list[str], np.ndarray]:
    """It returns a column's different cells in order of appearance, and each row's index among them."""
    if isinstance(raw, pa.Array):
        encoded = raw.dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.intp)
    codes, values = pd.factorize(raw, use_na_sentinel=False)
    return [cell_text(value) for value in values], codes


def first_row(codes: np.ndarray, flagged: np.ndarray) -> int:
    """It returns the position of the first row whose distinct text is flagged."""
    return int(flagged[codes].argmax())
