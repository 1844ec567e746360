"""This module reads the spread that a table states beside each mean, in its cell or in a column of its own."""

import re
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from benchtrial.errors import BenchtrialError
from benchtrial.notices import Choice, option

from ...readers.cells.notation import Notation
from ...readers.grid import Grid, distinct_texts
from ...readers.names import shown
from ..cells import bare_cell
from ..lines.columns import Columns
from ..table import Declared, ScoreTable

_NUMBER = r"\d*[.,]?\d+(?:e[-+]?\d+)?"
# A whole number in brackets is more often a rank.
_IN_CELL = re.compile(
    rf"(?:±|\+/?[-−]|pm)\s*({_NUMBER})|\(\s*(?=\d*[.,])({_NUMBER})\s*%?\s*\)", re.IGNORECASE
)
_ALONE = re.compile(rf"^\W*?({_NUMBER})")
_STANDARD_ERROR = re.compile(r"(?<![a-z])(sem?|std_?err(or)?)(?![a-z])", re.IGNORECASE)
_INTERVAL = re.compile(r"(?<![a-z])ci(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class StatedSpread:
    runs: int
    sd: float


def with_spreads(
    table: ScoreTable,
    grid: Grid,
    found: Columns,
    beside: dict[str, str],
    kept: np.ndarray,
    notation: Notation,
    declared: Declared,
) -> Columns:
    """`beside` names the column with the spread, for each column of scores that has one."""
    if not (runs := declared.runs):
        if any(own.with_spread for own in found.values()):
            said = "not used, as the number of runs is unknown"
            table.changes.append(Choice("spreads", said, "assumed", "runs"))
        return found
    stated, kinds = {}, set()
    for name, own in found.items():
        column = beside.get(name, name)
        if _INTERVAL.search(column) and not declared.spread_is:
            raise BenchtrialError(
                f"In {grid.origin}, {shown(column)} seems to hold intervals, and {option('runs')} needs an sd or a "
                f"standard error. If it is one of those, say which with {option('spread_is')}."
            )
        spreads = _read(grid, column, _ALONE if name in beside else _IN_CELL, kept, notation)
        kind = declared.spread_is or ("se" if name in beside and _STANDARD_ERROR.search(column) else "sd")
        if not np.isnan(spreads).all():
            kinds.add(kind)
        details = [StatedSpread(runs, sd) for sd in spreads * (sqrt(runs) if kind == "se" else 1)]
        stated[name] = replace(own, details=np.array(details))
    if not kinds:
        raise BenchtrialError(
            f"{option('runs')} is given, but {grid.origin} states no spread, as in '85.3 ± 1.2' or a column "
            f"'accuracy_sd'. If it has a row for each run, give {option('seed_column')} instead."
        )
    for kind in sorted(kinds):
        said = (
            f"{'standard errors of the mean of' if kind == 'se' else 'standard deviations over'} {runs} runs"
        )
        table.changes.append(
            Choice("spreads", said, "declared" if declared.spread_is else "assumed", "spread_is")
        )
    return stated


def _read(
    grid: Grid, name: str, pattern: re.Pattern[str], kept: np.ndarray, notation: Notation
) -> np.ndarray:
    """A spread that is printed as 0.0 is taken as the most that rounds to it."""
    texts, codes = distinct_texts(grid.column(name))
    numbers = [
        found[found.lastindex or 0] if (found := pattern.search(bare_cell(text))) else "" for text in texts
    ]
    spreads = notation.parse(name, numbers, codes)
    digits = np.array(
        [len(found[1]) if (found := re.search(r"[.,](\d+)$", text)) else np.inf for text in numbers]
    )
    return np.where(spreads == 0, 0.5 * 0.1**digits, spreads)[codes[kept]]
