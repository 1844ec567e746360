"""The subgroups of a dataset's rows. They decide no fit, so they are no part of its checksum."""

import zlib
from base64 import b64decode, b64encode
from itertools import pairwise

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..errors import BenchtrialError
from ..notices import option

_MOST_LEVELS = 50
_MOST_NUMBERS_AS_LEVELS = 10
_MISSING = "(missing)"


class Subgroups(BaseModel):
    column: str
    levels: list[str]
    packed: str  # each row's position among the levels, as text that a stored study can hold

    @staticmethod
    def of(column: str, values: np.ndarray | pd.Categorical) -> "Subgroups":
        levels, codes = _of_numbers(values) if isinstance(values, np.ndarray) else _of_levels(values)
        if len(levels) > _MOST_LEVELS:
            raise BenchtrialError(
                f"{option('by')} names {column!r}, which has {len(levels):,} levels; the limit is "
                f"{_MOST_LEVELS}. Join them into fewer."
            )
        if (blank := pd.isna(values)).any():
            levels, codes = [*levels, _MISSING], np.where(blank, len(levels), codes)
        packed = b64encode(zlib.compress(codes.astype(np.uint8).tobytes())).decode()
        return Subgroups(column=column, levels=levels, packed=packed)

    def level_of_rows(self) -> np.ndarray:
        return np.frombuffer(zlib.decompress(b64decode(self.packed)), np.uint8)


def _of_levels(values: pd.Categorical) -> tuple[list[str], np.ndarray]:
    values = values.remove_unused_categories()
    return list(values.categories), np.asarray(values.codes)


def _of_numbers(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """A few are levels. More are cut at their quartiles."""
    known = values[~np.isnan(values)]
    if len(distinct := np.unique(known)) <= _MOST_NUMBERS_AS_LEVELS:
        return [f"{value:.15g}" for value in distinct], distinct.searchsorted(values)
    quartiles = np.quantile(known, [0.25, 0.5, 0.75], method="lower")
    cuts = np.unique(np.minimum(quartiles, distinct[-2]))
    ends = [f"{cut:.15g}" for cut in cuts]
    between = [f"over {low}, up to {high}" for low, high in pairwise(ends)]
    return [f"up to {ends[0]}", *between, f"over {ends[-1]}"], cuts.searchsorted(values)
