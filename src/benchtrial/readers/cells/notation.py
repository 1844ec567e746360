"""This module decides how one table writes its numbers: whether 1,234 is about one or about a thousand."""

import re
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa

from benchtrial.notices import option

from ..grid import Grid, first_row
from ..names import shown
from ..options import ReadOptions
from .missing import IN_NUMBERS, is_missing_number
from .numerals import cast_numbers, decimal_marks, parse_number

_SAMPLE_COLUMNS, _SAMPLE_CELLS = 200, 10_000
_LEADING_NUMBER = re.compile(r"[\W_]*?([\d.,]+)(?![\w/:.,-])")


class Notation:
    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        self._grid = grid
        self._decimal = options.decimal
        self.also_missing = {text.strip() for text in options.missing}
        self._missing = pa.array(IN_NUMBERS | self.also_missing, pa.string())

    def is_missing(self, text: str) -> bool:
        return text in self.also_missing or is_missing_number(text)

    def without_missing_codes(self, numbers: np.ndarray) -> np.ndarray:
        """A missing value spelled -999 covers -999.0 too."""
        return (
            np.where(np.isin(numbers, self._missing_codes), np.nan, numbers) if self.also_missing else numbers
        )

    def cast(self, column: pa.Array) -> np.ndarray | None:
        """It returns None unless the column's numbers are plain and beyond doubt."""
        return cast_numbers(column, self._missing, self._plain_mark) if self._plain_mark else None

    def parse(self, name: str, texts: list[str], codes: np.ndarray) -> np.ndarray:
        """It returns the value of each of a column's distinct texts, or NaN."""
        if self._decimal:
            return np.array([parse_number(text, self._decimal) for text in texts])
        point, comma = (np.array([parse_number(text, mark) for text in texts]) for mark in ".,")
        if (np.isnan(point) != np.isnan(comma)).any():  # The mark that reads more of the texts wins.
            return point if np.isnan(point).sum() <= np.isnan(comma).sum() else comma
        if not (doubtful := (point != comma) & ~np.isnan(point)).any():
            return point
        row = first_row(codes, doubtful)
        written = {".", ","}.intersection("".join(compress(texts, doubtful)))
        if self._marks == {"."} or (written == {"."} and self._trusts_points):
            return point
        if self._marks == written == {","}:
            return comma
        raise self._grid.fault(
            name,
            row,
            f"the mark in {shown(texts[codes[row]])} may set off decimals or thousands. "
            f"Name the decimal mark with {option('decimal', '.')} or {option('decimal', ',')}",
        )

    @cached_property
    def _missing_codes(self) -> list[float]:
        """A code may be typed with a decimal point, or with the table's decimal comma."""

        def value(text: str) -> float:
            mark = self._decimal or ("," if "," in text and self._plain_mark != "." else ".")
            return parse_number(text, mark if mark in decimal_marks(text) else ".")

        return list(map(value, self.also_missing))

    @cached_property
    def _plain_mark(self) -> str | None:
        return self._decimal or ("," if self._marks == {","} else "." if self._trusts_points else None)

    @cached_property
    def _trusts_points(self) -> bool:
        if self._grid.separator is None or "." in self._marks:
            return True
        return not self._marks and self._grid.separator != ";"

    @cached_property
    def _marks(self) -> set[str]:
        """A text file's first cells leave no doubt about these decimal marks."""
        if self._grid.separator is None:
            return set()
        names, marks = self._grid.names[:_SAMPLE_COLUMNS], set()
        for name in names:
            for text in set(self._grid.excerpt(name, 0, _SAMPLE_CELLS // len(names))):
                written = "." * text.count(".") + "," * text.count(",")
                if not written or written in marks:  # a single mark can speak only for itself
                    continue
                if (number := _LEADING_NUMBER.match(text)) and len(fitting := decimal_marks(number[1])) == 1:
                    marks |= fitting
        return marks
