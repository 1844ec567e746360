"""Turns the columns that have no other role into features."""

import numpy as np
import pandas as pd

from ...readers.threads import each_in_table
from ...tasks.sample import Features


def features_of(columns: dict[str, np.ndarray | pd.Categorical], rows: int) -> Features:
    values, given = np.empty((rows, len(columns)), order="F"), list(columns.values())  # as the guards read it

    def fill(j: int) -> tuple[str, ...] | None:
        if isinstance(column := given[j], np.ndarray):
            values[:, j] = column
            return None
        codes = column.codes.astype(np.intp) + 1  # 0 is missing
        used = np.bincount(codes, minlength=len(column.categories) + 1)[1:] > 0
        values[:, j] = np.append(np.nan, used.cumsum() - 1)[codes]
        return tuple(column.categories[used].tolist()) or None

    return Features(values, tuple(columns), tuple(each_in_table(rows, range(len(given)), fill)))
