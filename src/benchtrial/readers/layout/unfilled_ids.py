"""An id may stand only on each subject's first row, as when a sheet with merged cells is saved as text."""

import re

import numpy as np
import pandas as pd

from benchtrial.notices import option

from ..cells.columns import Column
from ..grid import Grid

_ID_NAME = re.compile(
    r"(?i:(?<![a-z])(id|mrn)$|^(patient|subject|participant)[\W_]*(id|no|nr)?$)|[a-z]I[dD]$"
)
_FEWEST_IDS = 5


def refuse_unfilled_ids(grid: Grid, name: str, column: Column) -> None:
    """As it stands, the column would pass for a row number, and each subject's rows for independent ones."""
    leads = name == grid.names[0]
    if not (leads or _ID_NAME.search(name)):
        return
    blank = pd.isna(column)
    if blank[0] or 3 * blank.sum() < len(blank) or (~blank).sum() < _FEWEST_IDS:
        return
    ids = column[~blank]
    counts_up = isinstance(ids, np.ndarray) and (np.diff(ids) == 1).all()
    if (counts_up or _ID_NAME.search(name)) and len(pd.unique(ids)) == len(ids):
        raise grid.fault(
            name,
            int(blank.argmax()),
            "the cell is empty, and the column seems to give each subject's id only on its first row. "
            f"If so, write the id in every row. If not, give {option('ignore', name)} or {option('keep', name)}.",
        )
