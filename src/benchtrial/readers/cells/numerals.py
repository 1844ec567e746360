"""This module reads numbers as people write them, with either decimal mark."""

import re
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_PLAIN_SIGNS = str.maketrans("−–’\xa0\u202f\u2009０１２３４５６７８９．，－", "--'   0123456789.,-")
_SWAPPED_MARKS = bytes.maketrans(b".,", b",.")
_FIRST_CELLS = 500


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|inf|infinity|∞)", re.IGNORECASE | re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON: dict[str, dict[int, str | None]] = {
    ".": str.maketrans({",": None, " ": None, "'": None, "∞": "inf"}),
    ",": str.maketrans({".": None, " ": None, "'": None, "∞": "inf", ",": "."}),
}


def parse_number(text: str, decimal: str) -> float:
    """It returns NaN unless the text is a number with this decimal mark."""
    text = text if text.isascii() else text.translate(_PLAIN_SIGNS)
    return float(text.translate(_TO_PYTHON[decimal])) if _PATTERNS[decimal].fullmatch(text) else np.nan


def decimal_marks(text: str) -> set[str]:
    """The text is a number with each of these."""
    text = text if text.isascii() else text.translate(_PLAIN_SIGNS)
    return {mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(text)}


def is_number(text: str) -> bool:
    return bool(decimal_marks(text))


def cast_numbers(column: pa.Array, missing: pa.Array, decimal: str = ".") -> np.ndarray | None:
    """It is fast, and returns None unless the column holds only plain numbers and missing values."""
    if len(column) > _FIRST_CELLS:
        # Arrow is slow to fail, and to look each cell up among all the spellings, so a few cells go first.
        first = column[:_FIRST_CELLS]
        absent = pc.is_in(first, missing)
        if _cast(first, pc.invert(absent), decimal) is None:
            return None
        # A spelling that is itself a number would pass unnoticed.
        spellings = {*first.filter(absent).tolist(), *filter(is_number, missing.tolist())}
        unlike = [pc.not_equal(column, spelling) for spelling in spellings]
        if (numbers := _cast(column, reduce(pc.and_, unlike) if unlike else None, decimal)) is not None:
            return numbers
    return _cast(column, pc.invert(pc.is_in(column, missing)), decimal)


def _cast(column: pa.Array, present: pa.Array | None, decimal: str) -> np.ndarray | None:
    if column.offset or decimal == ",":
        column = pa.concat_arrays([column])  # only its own bytes, if it is a slice
    _, offsets, text = column.buffers()
    if decimal == ",":  # points become commas, which no cast accepts
        text = pa.py_buffer(bytes(text or b"").translate(_SWAPPED_MARKS))
    valid = None if present is None else present.buffers()[1]
    try:
        numbers = pa.Array.from_buffers(column.type, len(column), [valid, offsets, text]).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    if numbers.null_count:
        numbers = numbers.fill_null(np.nan)
    # Unlike to_numpy, this gives a writable array without a copy.
    return np.frombuffer(numbers.buffers()[1], float, len(numbers))
