"""This module decides whether a column of text holds numbers."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from benchtrial.notices import notice, option

from ..grid import Grid, first_row
from ..names import shown
from .notation import Notation
from .numerals import is_number

_SIGN = re.compile("[%$€£¥]")
_UNIT = re.compile(r"[-+]?[\d.,]+\s*([^\d\s.,]\D{0,9})")
_CODE = re.compile(r"[A-Za-z]\D*\d")
_FEW_LEVELS = 10
_FEW_CODES = 20


def read_quantities(
    grid: Grid, name: str, texts: list[str], codes: np.ndarray, notation: Notation
) -> np.ndarray | None:
    """A column of words gives None. A word astray among numbers is an error."""
    missing = np.array([notation.is_missing(text) for text in texts])
    bare = _without_sign(["" if absent else text for text, absent in zip(texts, missing, strict=True)])
    numeric = np.array([is_number(text) for text in bare])
    words = ~numeric & ~missing
    as_declared = grid.declares_text and _may_be_codes(list(compress(bare, numeric)))
    if words.any() and (as_declared or not _mostly_numbers(bare, codes, numeric, words)):
        _refuse_units(grid, name, bare, codes)
        if numeric.any():
            grid.notes.append(notice("numbers_and_words", column=name))
        return None
    if not numeric.any():
        return None
    values = notation.parse(name, bare, codes)
    if (stray := np.isnan(values) & ~missing).any():
        row = first_row(codes, stray)
        remedy = (
            f"Use one decimal mark throughout, and name it with {option('decimal')}."
            if numeric[codes[row]]
            else f"Correct it, or give {option('missing')} if it means a missing value"
            + grid.or_else("categorical", "ignore")
        )
        if row == 0:
            remedy += (
                f" If the row belongs to the header, as units do, delete it or give {option('header_row')}."
            )
        raise grid.fault(name, row, f"{shown(texts[codes[row]])} is not a number like the others. {remedy}")
    return values[codes]


def _without_sign(texts: list[str]) -> list[str]:
    """It drops a currency or percent sign that every number carries. On only some, it may change the scale."""
    signs = set(_SIGN.findall("".join(texts)))
    if len(signs) != 1 or any(map(is_number, texts)):
        return texts
    return [_SIGN.sub("", text).strip() or text for text in texts]


def _may_be_codes(numbers: list[str]) -> bool:
    """Many different numbers are measurements that a stray word turned into text, unless zeros lead them."""
    return len(numbers) <= _FEW_CODES or any(re.match(r"0\d", text) for text in numbers)


def _mostly_numbers(texts: list[str], codes: np.ndarray, numeric: np.ndarray, words: np.ndarray) -> bool:
    """It tells measurements with stray words from levels such as 2, 4 and 'more'."""
    number_rows, word_rows = (np.count_nonzero(flags[codes]) for flags in (numeric, words))
    if word_rows <= number_rows / 20 or word_rows == 1 < number_rows:
        return True
    fractions = any("." in text or "," in text for text in compress(texts, numeric))
    codes_with_letters = sum(bool(_CODE.match(text)) for text in texts)
    if codes_with_letters > _FEW_LEVELS and not fractions:  # such as the tickets 17599 and PC 17599
        return False
    return numeric.sum() > words.sum() and (numeric.sum() > _FEW_LEVELS or fractions)


def _refuse_units(grid: Grid, name: str, texts: list[str], codes: np.ndarray) -> None:
    """'61.5 kg', '72 kg' and so on would be as many levels as rows."""
    units = [found[1] if (found := _UNIT.fullmatch(text)) else None for text in texts]
    for unit, count in Counter(filter(None, units)).most_common(1):
        if count > max(_FEW_LEVELS, len(texts) / 2):
            row = first_row(codes, np.array([other == unit for other in units]))
            raise grid.fault(
                name,
                row,
                f"{shown(texts[codes[row]])} is a number with a unit. Move the unit to the column's name"
                + grid.or_else("categorical", "ignore"),
            )
