"""This module reads meta-features supplied beside a score table."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..readers.cells.columns import read_column
from ..readers.cells.missing import IN_TEXT
from ..readers.cells.notation import Notation
from ..readers.layout.footer import without_footer
from ..readers.names import UNNAMED, snake_case
from ..readers.options import DEFAULTS, ReadOptions
from ..readers.sources import read_grid
from .lines.keys import read_names, refuse_repeated_keys, required_names
from .lines.roles import ScoreRoles


def read_meta(source: Path | pd.DataFrame, options: ReadOptions = DEFAULTS) -> pd.DataFrame:
    """It returns the numeric columns, and `family` if there is one, indexed by the datasets' names."""
    grid = without_footer(read_grid(source, options), totals=True)
    grid.refuse_short_rows(grid.rows)
    roles = ScoreRoles(grid, grid.find(options.ignore))
    roles.give_first("family", roles.named(["family"]))
    roles.find_dataset(or_first_text=True)
    roles.give_first("dataset", [UNNAMED])
    roles.rest.pop(UNNAMED, None)
    if not (dataset := roles.get("dataset")):
        raise roles.no_dataset("Add one named 'dataset'.")
    datasets = required_names(grid, dataset, np.ones(len(grid.rows), bool))
    refuse_repeated_keys(grid, pd.DataFrame({"dataset": datasets}), [], "Keep one.")

    notation, as_levels = Notation(grid, options), grid.find(options.categorical)
    read = {name: read_column(grid, name, notation) for name in roles.rest if name not in as_levels}
    columns = {name: column for name, column in read.items() if isinstance(column, np.ndarray)}
    meta = pd.DataFrame(columns, pd.Index(datasets, dtype="str", name="dataset"))
    if len(set(map(snake_case, columns))) == len(columns):
        meta = meta.rename(columns=snake_case)
    if family := roles.get("family"):
        names = read_names(grid, family)
        missing = IN_TEXT | notation.also_missing
        meta["family"] = np.array([None if name in missing else name for name in names], object)
    return meta
