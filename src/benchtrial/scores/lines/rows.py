"""This module finds the rows that are no dataset's or split's scores."""

import re
from itertools import filterfalse

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import Choice, option

from ...readers.cells import words
from ...readers.cells.notation import Notation
from ...readers.grid import Grid
from ...readers.names import shown
from ..cells import read_any_numbers
from ..layouts import Layout
from ..table import Declared, ScoreTable, Source, matching
from .keys import coded_names, read_names
from .parts import built_in
from .roles import ScoreRoles
from .subtotals import subtotals
from .summaries import is_summary, unclear

_DIGIT = re.compile(r"\d")
_EACH = {"seed": "run", "item": "test item"}
_PART_OF_THE_DATA = re.compile(r"train(ing)?|val(id|idation)?|dev|test(ing)?", re.IGNORECASE)


def choose_rows(
    table: ScoreTable, grid: Grid, roles: ScoreRoles, layout: Layout, declared: Declared
) -> tuple[np.ndarray, dict[str, words.Summary]]:
    """It returns a mask of the rows that are kept, and the datasets among the others that may be summaries."""
    kept, doubted = np.ones(len(grid.rows), bool), {}
    for role in ("dataset", "learner", "repeat", "fold", "seed", "item", "measure"):
        if not (column := roles.get(role)):
            continue
        names, codes = _labels(grid, column, role, layout)
        labels = list(dict.fromkeys(names if kept.all() else names[pd.unique(codes[kept])]))
        ignored = matching(declared.ignore, labels)
        table.ignored |= ignored.keys()
        out: dict[str, tuple[str, Source]] = dict.fromkeys(ignored.values(), ("as asked", "declared"))
        spared = {*out, *matching(declared.keep, labels).values()}
        worded = filterfalse(_DIGIT.search, labels) if role == "item" else labels  # There may be millions.
        kinds = {
            label: kind for label in worded if label not in spared and (kind := words.summary_kind(label))
        }
        if role == "dataset":
            if roles.sources[role] == "assumed":
                _refuse_measures(grid, column, [label for label in labels if label not in spared])
            doubted = kinds
            kept &= ~pd.Series(names).isin(list(kinds)).to_numpy()[codes]
        elif role in ("repeat", "fold", "seed") or (role == "item" and kinds):
            if layout.training_rows in labels:
                out[str(layout.training_rows)] = ("scored on the training rows", "layout")
            splits = [label for label in labels if label not in kinds and label not in out]
            if all(map(_DIGIT.search, filter(None, splits))):
                out |= dict.fromkeys(
                    kinds, (f"not numbered as the {_EACH.get(role, 'split')}s are", "assumed")
                )
            elif kinds:
                raise unclear(grid.origin, "row", next(iter(kinds)), f"a {_EACH.get(role, 'split')}")
            if roles.sources[role] == "assumed":
                _refuse_parts(grid, column, splits)
        for label, (reason, source) in out.items():
            kept &= (names != label)[codes]
            table.changes.append(_left_out(label, reason, source))
    if not kept.any():
        raise BenchtrialError(
            f"{grid.origin} has nothing but summary rows and ignored ones. If such a row is a dataset, name it with "
            f"{option('keep')}."
        )
    return kept, doubted


def _labels(grid: Grid, column: str, role: str, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    if role != "item":
        return coded_names(grid, column, layout.quoted)
    texts, codes = grid.distinct(column)
    return np.array(texts, object), codes


def find_subtotals(
    table: ScoreTable,
    grid: Grid,
    roles: ScoreRoles,
    lines: np.ndarray,
    columns: list[str],
    notation: Notation,
    declared: Declared,
) -> np.ndarray:
    """It masks the rows that sum up a block of `lines`, which are datasets or else one dataset's splits."""
    found = np.zeros(len(lines), bool)
    axes = [name for role in ("dataset", "fold", "repeat", "seed") if (name := roles.get(role))]
    if len(axes) != 1:
        return found
    labels = read_names(grid, axes[0])[lines]
    others = _key_cells(grid, roles, ("learner", "variant", "trees", "measure"), lines)
    column = pd.MultiIndex.from_arrays([*others, np.zeros(len(labels))]).factorize()[0]
    # Several blocks may each end in a row of the same name.
    turn = pd.Series(column).groupby([labels, column]).cumcount()
    line, names = pd.MultiIndex.from_arrays([labels, turn]).factorize()
    if len(names) * (column.max() + 1) > 4 * len(labels):  # no grid of datasets and learners
        return found
    values = np.full((len(names), column.max() + 1, len(columns)), np.nan)
    values[line, column] = np.column_stack(
        [read_any_numbers(grid, name, lines, notation) for name in columns]
    )
    called = [label for label, _ in names]
    spared = set(matching(declared.keep, dict.fromkeys(called)).values())
    positions = subtotals(grid.origin, "row", called, values.reshape(len(names), -1), spared)
    for label in dict.fromkeys(called[position] for position in positions):
        table.changes.append(_left_out(label, "a summary of the others", "assumed"))
    found[lines] = np.isin(line, positions)
    return found


def confirm_summaries(
    grid: Grid,
    roles: ScoreRoles,
    doubted: dict[str, words.Summary],
    every: np.ndarray,
    columns: list[str],
    wide: bool,
    notation: Notation,
) -> list[Choice]:
    """It asks about a dataset that is named like a summary, unless its values are one. `every` masks the rows."""
    numbers = pd.DataFrame({name: read_any_numbers(grid, name, every, notation) for name in columns})
    keys = _key_cells(grid, roles, ("dataset", "learner", "measure"), every)
    means = numbers.groupby(keys, sort=False).mean()
    if len(keys) > 1:
        means = means.unstack(list(range(1, len(keys)))).reindex(pd.unique(keys[0]))
    blocks = [means] if wide else [means[[name]] for name in columns]
    is_plain = ~means.index.isin(list(doubted))
    # A table in several parts may have a mean below each.
    part = np.cumsum(is_plain & ~np.r_[False, is_plain[:-1]])
    for label, kind in doubted.items():
        position = means.index.get_loc(label)
        above = is_plain & (part == part[position])
        of_rows = [is_plain, above] if kind == "mean" and above.sum() > 1 else [is_plain]
        votes = [
            any(is_summary(kind, block[position], block[rows]) for rows in of_rows)
            for block in (block.to_numpy() for block in blocks)
            if not np.isnan(block[position]).all()
        ]
        if 2 * sum(votes) < len(votes):
            raise unclear(grid.origin, "row", label, "a dataset")
    return [_left_out(label, "a summary of the others", "assumed") for label in doubted]


def _key_cells(grid: Grid, roles: ScoreRoles, wanted: tuple[str, ...], rows: np.ndarray) -> list[np.ndarray]:
    return [read_names(grid, name)[rows] for role in wanted for name in roles.columns.get(role, [])]


def _left_out(label: str, reason: str, source: Source) -> Choice:
    options = {"declared": "ignore", "assumed": "keep"}
    return Choice("row left out", f"{shown(label)} ({reason})", source, options.get(source))


def _refuse_measures(grid: Grid, column: str, labels: list[str]) -> None:
    measures = [label for label in labels if built_in(label) or not words.whose_and_what(label)[0]]
    if len(measures) > 1 and 2 * len(measures) >= len(labels):
        raise BenchtrialError(
            f"In {grid.origin}, the rows {name_some(map(shown, measures), 3)} look like measures on one dataset, "
            "and those are no independent evidence. A comparison needs a score for each fold or dataset. If the "
            f"rows are datasets, give {option('dataset_column', column)}."
        )


def _refuse_parts(grid: Grid, column: str, labels: list[str]) -> None:
    if len(labels) > 1 and all(map(_PART_OF_THE_DATA.fullmatch, labels)):
        other = min(labels, key=lambda label: label.lower().startswith("test"))
        raise BenchtrialError(
            f"In {grid.origin}, the column {shown(column)} holds {name_some(map(shown, labels))}, which are parts "
            f"of the data and not folds. Leave out all but one, as with {option('ignore', other)}."
        )
