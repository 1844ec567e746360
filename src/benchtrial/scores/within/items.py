"""This module sums up a table of test items, so that the rest of the reading sees a row for each run."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError, count_of
from benchtrial.notices import Choice, notice, option

from ...readers.cells import words
from ...readers.grid import Grid
from ...readers.names import loose, shown
from ..cells import Scores
from ..lines.columns import Columns
from ..lines.roles import ScoreRoles
from ..table import IMPUTED, Found, ScoreTable

RIGHT_ANSWER = r"(?i)(is_?)?(correct|resolved|solved|success|passed|pass[@_]?(at_)?\d*|exact_match|em)"
_FEWEST_BINARY_ROWS = 10
_MOST_SETTINGS = 100


@dataclass(frozen=True, eq=False)
class ItemScores:
    """One run's scores by one measure."""

    labels: pd.DataFrame  # item and perhaps group, for all the items of its source
    positions: np.ndarray  # among those
    values: np.ndarray  # NaN where it has none


def sum_up_items(
    table: ScoreTable, grid: Grid, roles: ScoreRoles, kept: np.ndarray, found: Columns, unused: list[str]
) -> tuple[np.ndarray, Columns]:
    """It keeps each run's first row, and gives that the run's mean, with the items' scores as its detail."""
    run = run_of_each_row(grid, roles, kept)
    labels, item = _items(table, grid, roles, kept)
    cells, cell = _in_order(run * len(labels) + item)
    others = [name for name in roles.rest if name not in found]
    if len(cells) < len(cell):
        _settle_answers(table, grid, roles, kept, cell, [*others, *found, *unused])
    if "group" not in roles.columns:
        _doubt_independence(table, grid, roles, kept, item, others)
    starts = np.searchsorted(cells, np.arange(run.max() + 2) * len(labels))
    positions = (cells % len(labels)).astype(np.int32)
    summed = {name: _summed(own, cell, starts, labels, positions) for name, own in found.items()}
    firsts = np.zeros_like(kept)
    firsts[np.flatnonzero(kept)[_firsts(run)]] = True
    for role in ("repeat", "fold", IMPUTED):
        roles.columns.pop(role, None)
    return firsts, summed


def run_of_each_row(grid: Grid, roles: ScoreRoles, kept: np.ndarray) -> np.ndarray:
    run = np.zeros(int(kept.sum()), np.int64)
    for role in ("dataset", "learner", "variant", "trees", "seed", "measure"):
        for name in roles.columns.get(role, []):
            run = _crossed(run, _coded(grid, name, kept)[1])
    return run


def _coded(grid: Grid, name: str, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The kept rows' texts are numbered as they first appear."""
    texts, codes = grid.distinct(name)
    if kept.all():
        return np.array(texts, object), codes
    codes, present = pd.factorize(codes[kept])
    return np.array(texts, object)[present], codes


def _crossed(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The pairs are numbered as they first appear."""
    if not one.any():
        return other
    return pd.factorize(one * (int(other.max()) + 1) + other)[0]


def _in_order(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """It is `np.unique` with the inverse, but sorts nothing where most codes occur."""
    if codes.max() > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    occurs = np.zeros(codes.max() + 1, bool)
    occurs[codes] = True
    return np.flatnonzero(occurs), (occurs.cumsum(dtype=np.int32) - 1)[codes]


def _firsts(codes: np.ndarray) -> np.ndarray:
    """Codes that are numbered as they appear reach a new height at each first one."""
    return np.maximum.accumulate(codes).searchsorted(np.arange(codes.max() + 1))


def _items(
    table: ScoreTable, grid: Grid, roles: ScoreRoles, kept: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    """An item is known by its group too, since each group may number its own."""
    item, columns = np.zeros(int(kept.sum()), np.int64), {}
    for role in ("item", "group"):
        if name := roles.get(role):
            texts, codes = columns[role] = _coded(grid, name, kept)
            if (blank := (texts == "")[codes]).any():
                row = int(np.flatnonzero(kept)[blank.argmax()])
                raise grid.fault(name, row, "the cell is empty. Fill it in on every row, merged or not.")
            item = _crossed(item, codes)
            table.found[role] = Found(shown(name), roles.sources[role], column=name)
    firsts = _firsts(item)
    return pd.DataFrame({role: texts[codes[firsts]] for role, (texts, codes) in columns.items()}), item


def _settle_answers(
    table: ScoreTable, grid: Grid, roles: ScoreRoles, kept: np.ndarray, cell: np.ndarray, others: list[str]
) -> None:
    """Rows for the same item are answers to it, unless a column of a few values says what else they are."""
    counters, told = [name for role in ("repeat", "fold") if (name := roles.get(role))], cell
    for name in counters:
        told = _crossed(told, _coded(grid, name, kept)[1])
    for name in others if told.max() + 1 < len(told) else ():
        texts, codes = _coded(grid, name, kept)
        if len(texts) <= min(_MOST_SETTINGS, len(told) / 4) and _crossed(told, codes).max() + 1 == len(told):
            raise BenchtrialError(
                f"In {grid.origin}, a learner has several rows for an item, which differ in {shown(name)}. Say what "
                f"that is with {option('dataset_column')}, {option('learner_column')}, {option('group_column')} or "
                f"{option('seed_column')}, or give {option('repeat_column', name)} to average them."
            )
    counts = np.bincount(cell)
    said = f"{f'{counts.min()} to ' * bool(counts.min() < counts.max())}{counts.max()} to an item, averaged"
    said += f" over {shown(counters[0])}" if counters else ""
    source = "layout" if table.layouts else roles.sources.get("repeat", "assumed")
    table.changes.append(Choice("answers", said, source, "seed_column" if counters else None))


def _doubt_independence(
    table: ScoreTable, grid: Grid, roles: ScoreRoles, kept: np.ndarray, item: np.ndarray, others: list[str]
) -> None:
    """A column of text that sorts the items may be their clusters, or only a description such as their level."""
    if dataset := roles.get("dataset"):
        item = _crossed(item, _coded(grid, dataset, kept)[1])
    for name in others:
        texts, codes = _coded(grid, name, kept)
        count = int(item.max()) + 1
        if 2 < len(texts) <= count / 2 and _crossed(item, codes).max() + 1 == count:
            table.notes.append(notice("items_may_cluster", column=name, count=len(texts)))
            return


def _summed(
    own: Scores, cell: np.ndarray, starts: np.ndarray, labels: pd.DataFrame, positions: np.ndarray
) -> Scores:
    def mean(total: np.ndarray, count: np.ndarray) -> np.ndarray:
        return total / np.where(count > 0, count, np.nan)

    scored = np.isfinite(own.values)
    values = mean(np.bincount(cell, np.where(scored, own.values, 0)), np.bincount(cell, scored))
    details = [
        ItemScores(labels, positions[start:stop], values[start:stop]) for start, stop in pairwise(starts)
    ]
    means = mean(*np.array([(np.nansum(one.values), (~np.isnan(one.values)).sum()) for one in details]).T)
    absent = np.isnan(means)
    absent[starts.searchsorted(cell[~(scored | own.unreported | own.empty)], "right") - 1] = (
        False  # It failed.
    )
    return replace(own, values=means, unreported=absent, empty=absent & False, details=np.array(details))


def ask_about_items(grid: Grid, roles: ScoreRoles, kept: np.ndarray, found: Columns) -> None:
    """Items that were taken for datasets would each count as a study of their own."""
    dataset = roles.get("dataset")
    if "item" in roles.columns or (dataset and roles.sources["dataset"] != "assumed"):
        return
    named = [name for name in [dataset, *roles.rest] if name and words.ITEM.fullmatch(loose(name))]
    named = [name for name in named if roles.count(name) > 2 and not roles.holds_scores(name)]
    if named and named[0] != dataset:  # It counts only where it tells rows apart.
        keys = np.zeros(int(kept.sum()), np.int64)
        for name in (name for names in roles.columns.values() for name in names):
            keys = _crossed(keys, _coded(grid, name, kept)[1])
        named = named * bool(keys.max() + 1 < len(keys))
    if found and not named and dataset and not re.match("dataset", loose(dataset)):
        binary = all(np.isin(own.values[np.isfinite(own.values)], (0, 1)).all() for own in found.values())
        named = [dataset] * (binary and roles.count(dataset) >= _FEWEST_BINARY_ROWS)
    if named:
        raise BenchtrialError(
            f"In {grid.origin}, {shown(named[0])} seems to name {count_of(roles.count(named[0]), 'test item')}, "
            f"which need another test than datasets do. Give {option('item_column', named[0])}, with "
            f"{option('group_column')} if they come in clusters, or else {option('dataset_column', named[0])}."
        )
