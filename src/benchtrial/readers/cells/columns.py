"""This module gives a dataset's column its type."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchtrial.notices import notice, option

from ..grid import DATE, NESTED, NO_INPUT, STRING, Grid, Raw, distinct_texts
from ..names import loose, tidy
from .levels import categorical, settle_case
from .missing import IN_TEXT
from .notation import Notation
from .numerals import is_number
from .prose import are_digits_of_dates, is_named_as_date, why_not_levels
from .quantities import read_quantities

EMPTY = "empty"

Column: TypeAlias = np.ndarray | pd.Categorical


def read_column(
    grid: Grid,
    name: str,
    notation: Notation,
    *,
    as_levels: bool = False,
    needed: bool = False,
    merge_case: bool | None = None,
    keep_na: bool = False,
) -> Column | str:
    """It returns the column, or the reason to leave it out. A needed one is left out only when it is empty."""
    kind = grid.kinds.get(name)
    if kind in (DATE, NESTED, NO_INPUT) and not (needed or as_levels):
        return kind
    kind = None if kind == NO_INPUT else kind
    raw = grid.column(name)
    if isinstance(raw, pd.Categorical):
        return _declared_levels(raw, notation)
    if isinstance(raw, np.ndarray):
        raw = notation.without_missing_codes(raw)
    distinct = cache(partial(distinct_texts, raw))
    if not (as_levels or kind) and (numbers := _numbers(grid, name, raw, distinct, notation)) is not None:
        if (infinite := np.isinf(numbers)).any():
            remedy = (
                f"Correct it, or give {option('missing', 'inf')} or {option('missing', '-inf')}"
                + grid.or_else("ignore")
            )
            raise grid.fault(name, int(infinite.argmax()), f"the number is infinite. {remedy}")
        if np.isnan(numbers).all():
            return EMPTY
        if not (needed or grid.typed) and is_named_as_date(name):
            if are_digits_of_dates(numbers):
                return DATE
            if np.nanmin(numbers) > 1000 and np.nanmax(numbers) < 60_000:
                if not (np.nansum(numbers % 1) or loose(name).endswith("todate")):  # as in 'sales_to_date'
                    grid.corrected[name] = "dates stored as counts of days"
                    return DATE
                grid.notes.append(notice("day_count", column=name))
        return numbers

    texts, codes = distinct()
    missing = {""} if kind == STRING else IN_TEXT - {"NA"} if keep_na else IN_TEXT
    labels = _labels(texts, notation, missing)
    if not any(labels):
        return EMPTY
    if not (needed or as_levels) and (reason := why_not_levels(labels, codes)):
        return reason
    if "NA" in texts and "NA" not in {*labels, *notation.also_missing} and _na_may_be_a_level(grid, labels):
        grid.notes.append(notice("na_code", column=name))
    return categorical(settle_case(name, labels, codes, merge_case, grid.notes), codes)


def _na_may_be_a_level(grid: Grid, labels: list[str | None]) -> bool:
    """R quotes text and leaves a missing value bare. Without quotes, only the other levels can tell."""
    levels = [label for label in labels if label]
    if all(map(is_number, levels)):
        return False
    if grid.quotes("NA"):
        return True
    codes = all(re.fullmatch("[A-Z]{2,5}", level) for level in levels)
    answers = {"YES", "NO", "TRUE", "FALSE"}.issuperset(levels)
    return codes and not answers and not grid.quotes(levels[0])


def _declared_levels(column: pd.Categorical, notation: Notation) -> pd.Categorical | str:
    used = np.bincount(column.codes.astype(np.intp) + 1, minlength=len(column.categories) + 1)[1:] > 0
    if notation.also_missing:
        used &= ~column.categories.isin(notation.also_missing)
    if not used.any():
        return EMPTY
    return column if used.all() else column.set_categories(column.categories[used])


def _numbers(
    grid: Grid, name: str, raw: Raw, distinct: Callable[[], tuple[list[str], np.ndarray]], notation: Notation
) -> np.ndarray | None:
    if isinstance(raw, np.ndarray):
        return raw
    numbers = notation.cast(raw)
    if numbers is None or np.isnan(numbers).all():
        numbers = read_quantities(grid, name, *distinct(), notation)
    if numbers is None or _loses_digits(raw, numbers):
        return None
    return notation.without_missing_codes(numbers)


def _loses_digits(raw: pa.Array, numbers: np.ndarray) -> bool:
    """Ids may be so long that different ones become the same float."""
    if np.fmax.reduce(numbers) < 2.0**53 and np.fmin.reduce(numbers) > -(2.0**53):
        return False
    long = np.abs(numbers) >= 2.0**53
    ids = raw.filter(long).unique()
    return pc.all(pc.ascii_is_decimal(ids)).as_py() and len(ids) > len(np.unique(numbers[long]))


def _labels(texts: list[str], notation: Notation, missing: frozenset[str] | set[str]) -> list[str | None]:
    labels = [" ".join(tidy(text).split()) for text in texts]
    missing = missing | notation.also_missing
    written = [label for label in labels if not notation.is_missing(label)]
    if written and all(map(is_number, written)):
        # Codes are the same whether a program wrote 1 or 1.0, and are missing as numbers are.
        if all(re.fullmatch(r"-?\d+([.,]0)?", label) for label in written):
            labels = [re.sub(r"[.,]0$", "", label) for label in labels]
        missing = missing | {label for label in labels if notation.is_missing(label) and not label.isalpha()}
    return [None if label in missing else label for label in labels]
