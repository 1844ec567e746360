"""This module turns one file or DataFrame into its scores in long form."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import Choice, option

from ..readers.cells import words
from ..readers.cells.notation import Notation
from ..readers.grid import Grid, refuse_repeated_names
from ..readers.layout.footer import without_footer
from ..readers.names import UNNAMED, loose, shown
from ..readers.options import ReadOptions
from .cells import PERCENT_IN_NAME, without_unit
from .layouts import Layout
from .lines import columns
from .lines.blanks import marked_rows, spare_failures, with_unreported
from .lines.keys import read_keys, read_names, refuse_repeated_keys, split_label
from .lines.metrics import name_measure, settle_metrics
from .lines.parts import built_in
from .lines.roles import ScoreRoles, find_roles
from .lines.rows import choose_rows, confirm_summaries, find_subtotals
from .splits import in_order, note_schemes, take_labels_apart
from .table import (
    IMPUTED,
    KEY_ROLES,
    KEYS,
    SEED,
    UNNAMED_MEASURE,
    Declared,
    Found,
    GivenMeasure,
    ScoreTable,
    Source,
    detail,
    matching,
)
from .within.items import RIGHT_ANSWER, ask_about_items, run_of_each_row, sum_up_items
from .within.spreads import with_spreads

ONE_DATASET = "one dataset"

_NUMBERED = re.compile(rf"({'|'.join(words.FOLD + words.REPEAT)})?#?(\d{{1,9}})")


@dataclass(frozen=True)
class ScoreSource:
    grid: Grid
    layout: Layout
    name: str  # of the learner or the dataset, if the table has none
    like_the_others: bool  # It is one of several with the same columns.
    alone: bool


def read_one(given: ScoreSource, options: ReadOptions, declared: Declared) -> ScoreTable:
    grid, layout = without_footer(given.grid, totals=False), given.layout
    table = ScoreTable(
        grid.origin, layouts=[layout.name] * bool(layout.name), folds=layout.folds, notes=grid.notes
    )
    for row in given.grid.rows[len(grid.rows) :]:
        table.changes.append(Choice("row left out", f"row {row} (a footnote)", "assumed"))
    ignored = matching(declared.ignore, grid.names)
    table.ignored |= ignored.keys()
    _note_left_out(table, dict.fromkeys(ignored.values(), "as asked"), "declared", "ignore")
    roles, logged = find_roles(grid, layout, declared, given.alone)
    _note_left_out(table, dict.fromkeys(logged, "not used"), "layout", "measure")

    if (by_item := "item" in roles.columns) and not layout.name:
        given = replace(given, layout=(layout := replace(layout, higher=RIGHT_ANSWER)))
    kept, doubted = choose_rows(table, grid, roles, layout, declared)
    if "seed" in roles.columns and not by_item:
        roles.columns.pop("fold", None)  # It has one label left, such as 'test'.
    grid.refuse_short_rows(grid.rows[kept])
    notation = Notation(grid, options)
    if options.no_header and not (declared.columns_are or declared.files_are or "learner" in roles.columns):
        raise BenchtrialError(
            f"{grid.origin} has no column names that would say what its columns are. Give "
            f"{option('columns_are', 'folds')}, {option('columns_are', 'datasets')} or "
            f"{option('columns_are', 'learners')}; or, if each row is one score, {option('learner_column')}."
        )
    ask_about_items(grid, roles, kept, {})
    across, source, found, spreads = _read_scores(table, given, grid, roles, kept, notation, declared)
    ask_about_items(grid, roles, kept, found)
    datasets = read_names(grid, str(roles.get("dataset"))) if doubted else np.full(len(kept), "")
    named = np.isin(datasets, list(doubted))
    if not layout.name and not by_item:
        summed = find_subtotals(table, grid, roles, kept | named, list(found), notation, declared)
        found = {name: scores.among(~summed[kept]) for name, scores in found.items()}
        kept, named = kept & ~summed, named & ~summed
    if named.any():
        doubted = {label: kind for label, kind in doubted.items() if label in datasets[named]}
        table.changes += confirm_summaries(
            grid, roles, doubted, kept | named, list(found), across != "measure", notation
        )
    kept, found, marked = _without_failures(table, grid, roles, kept, found, declared)
    if by_item:
        kept, found = sum_up_items(table, grid, roles, kept, found, logged)
    else:
        found = with_spreads(table, grid, found, spreads, kept, notation, declared)
    found = with_unreported(table, grid, found, across, declared, "seed" in roles.columns or across == "seed")

    keys = read_keys(grid, roles, layout, kept)
    for role in (role for role in KEY_ROLES if role in keys):
        names = roles.columns.get(role) or roles.columns["variant"]
        where = "the rows' labels" if names == [UNNAMED] else " with ".join(map(shown, names))
        by = roles.sources.get(role, "layout")
        table.found[role] = Found(where, by, by == "assumed" and loose(names[0]) != role, names[0])
    _fill_keys(table, given, keys, roles, across, declared)
    flags = name_some(
        option(f"{role}_column") for role in ("dataset", "learner", "seed", "item", "fold")
    ).replace(" and ", " or ")
    apart = [name for name in [*roles.rest, *logged] if not roles.holds_scores(name)]
    refuse_repeated_keys(
        grid, keys, apart, f"Keep one, or name the column that tells them apart with {flags}."
    )

    if layout.value_beside_others and (name := roles.get("measure")):
        keys["measure"] = read_names(grid, name)[kept]  # It is no key here, and blank where a run failed.
    if roles.get(IMPUTED):
        keys[IMPUTED] = marked
    if across != "measure":
        table.found[across] = Found("the columns' names", source)
    elif options.no_header and len(found) == 1 and not matching(declared.measures, found):
        found = {"": next(iter(found.values()))}  # The options name it, as they do a wide table's measure.
    _stack(table, keys, found, across, layout, declared)
    note_schemes(table, grid, roles, layout, keys, notation)
    take_labels_apart(table)
    if name := roles.get("measure"):
        value = roles.get("value")
        settle_metrics(table, name, value and name_measure(value, layout, declared)[0], layout, declared)
    if layout.name:
        untimed = [name for name in table.measures if not name.endswith("seconds")]
        table.primary = next((name for name in [*layout.primary, *untimed] if name in table.measures), None)
    return table


def _without_failures(
    table: ScoreTable,
    grid: Grid,
    roles: ScoreRoles,
    kept: np.ndarray,
    found: columns.Columns,
    declared: Declared,
) -> tuple[np.ndarray, columns.Columns, np.ndarray]:
    """A row that is marked as failed loses its scores. It also returns a mask of the marked rows."""
    runs = run_of_each_row(grid, roles, kept) if {"item", IMPUTED} <= roles.columns.keys() else None
    marked, failed = marked_rows(table, grid, roles, kept, declared, runs)
    if not failed.any():
        return kept, found, marked
    stays = ~spare_failures(grid, roles, kept, failed) if runs is None else np.ones_like(failed)
    kept = kept.copy()
    kept[kept] = stays
    found = {
        name: replace(
            own,
            values=np.where(failed, np.nan, own.values),
            unreported=own.unreported & ~failed,
            empty=own.empty & ~failed,
        ).among(stays)
        for name, own in found.items()
    }
    return kept, found, marked[stays]


def _note_left_out(table: ScoreTable, reasons: dict[str, str], source: Source, remedy: str | None) -> None:
    table.changes += [
        Choice("column left out", f"{shown(name)} ({why})", source, remedy) for name, why in reasons.items()
    ]


def _read_scores(
    table: ScoreTable,
    given: ScoreSource,
    grid: Grid,
    roles: ScoreRoles,
    kept: np.ndarray,
    notation: Notation,
    declared: Declared,
) -> tuple[str, Source, columns.Columns, dict[str, str]]:
    """It returns what each column of scores stands for, who says so, those columns, and those of their spreads."""
    names = [*roles.columns.get("value", []), *roles.rest]
    learners = matching([*declared.learners, *filter(None, [declared.compared_with])], names)
    wanted = {*roles.reserved, *roles.columns.get("value", []), *learners.values()}
    found = columns.read_columns(grid, names, wanted, kept, notation, "item" in roles.columns)
    left_out = {name: "text" for name in names if name not in found}
    _note_left_out(table, left_out, "assumed", None)
    across, source = _what_columns_are(given, roles, list(found), bool(learners), declared)
    if across == "measure":
        reasons = columns.not_measures(found, wanted)
    elif given.layout.header:
        reasons = {name: "names no learner" for name in found if not re.fullmatch(given.layout.header, name)}
    elif across == "learner" and 0 < len(declared.learners) == len(matching(declared.learners, names)):
        reasons = {}  # The others are left out whatever they are.
    else:
        reasons = columns.not_of_a_kind(
            grid.origin, found, wanted, f"a {across}", "item" not in roles.columns
        )
    spreads = {}
    if declared.runs:
        spreads = columns.spreads_beside([name for name in found if name not in reasons], found)
        spreads = {name: other for name, other in spreads.items() if name != other}
        found = {name: scores for name, scores in found.items() if name not in spreads.values()}
        reasons = {name: why for name, why in reasons.items() if name in found}
    _note_left_out(table, reasons, "assumed", "keep")
    if not (found := {name: scores for name, scores in found.items() if name not in reasons}):
        listed = name_some((f"{shown(name)} ({reason})" for name, reason in (left_out | reasons).items()), 12)
        raise BenchtrialError(
            f"{grid.origin} has no column of scores{listed and f', only {listed}'}. "
            "Give a column for each learner, or a column 'learner' and one for each measure."
        )
    if across == "learner" and source == "assumed" and not declared.learners:
        columns.refuse_mixed_measures(grid.origin, list(found))
    if across != "measure":
        columns.refuse_mixed_scales(grid.origin, found)
    return across, source, found, spreads


def _what_columns_are(
    given: ScoreSource, roles: ScoreRoles, names: list[str], names_a_learner: bool, declared: Declared
) -> tuple[str, Source]:
    if plural := declared.columns_are or given.layout.columns_are:
        if name := roles.get(plural[:-1]):
            raise BenchtrialError(
                f"In {given.grid.origin}, {shown(name)} names the {plural}, so the columns "
                f"cannot. Check {option('columns_are')}."
            )
        if name := roles.get("value"):
            raise BenchtrialError(
                f"In {given.grid.origin}, {shown(name)} holds all the scores, so the columns are no {plural}. "
                f"Leave out {option('columns_are')}."
            )
        return plural[:-1], "declared" if declared.columns_are else "layout"
    if len(names) > 1 and all(re.fullmatch(r"seed#?\d+", loose(name)) for name in names):
        return "repeat" if declared.holdout or "fold" in roles.columns else "seed", "assumed"
    numbers = [int(found[2]) for name in names if (found := _NUMBERED.fullmatch(loose(name)))]
    counted = sorted(numbers) in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    if counted and len(numbers) >= max(len(names) / 2, 2) and not names_a_learner:
        other = "measures" if "learner" in roles.columns else "learners"
        raise BenchtrialError(
            f"In {given.grid.origin}, the columns {name_some(map(shown, names), 3)} are only numbered. Say "
            f"what they are with {option('columns_are', 'seeds')}, {option('columns_are', 'repeats')}, "
            f"{option('columns_are', 'folds')} or {option('columns_are', other)}."
        )
    if {"learner", "value"} & roles.columns.keys() or declared.files_are == "learners":
        return "measure", "assumed"
    if declared.measure and matching([declared.measure], names):
        return "measure", "assumed"
    measures = [
        bool(
            built_in(without_unit(name))
            or given.layout.direction(name)
            or matching(declared.measures, [name])
        )
        for name in names
    ]
    if names and (any(measures) if given.like_the_others else all(measures)):
        return "measure", "assumed"
    return "learner", "assumed"


def _fill_keys(
    table: ScoreTable,
    given: ScoreSource,
    keys: pd.DataFrame,
    roles: ScoreRoles,
    across: str,
    declared: Declared,
) -> None:
    """The table may need keys that no column has."""
    if "dataset" not in keys and across != "dataset":
        if declared.files_are == "datasets":
            keys["dataset"], table.found["dataset"] = given.name, Found("the files' names", "declared")
        elif (
            {"repeat", "fold", "seed", "item"} & {*keys, *table.found, across}
            or declared.runs
            or given.layout.rows_are_folds
        ):
            keys["dataset"], table.found["dataset"] = ONE_DATASET, Found("none", "assumed")
        else:
            raise roles.no_dataset(
                given.layout.advice
                or f"Name it with {option('dataset_column')}, or the column of folds with {option('fold_column')}, of "
                f"runs with {option('seed_column')} or of test items with {option('item_column')}. If "
                f"each dataset has a column, transpose the table or give {option('columns_are', 'datasets')}."
            )
    if "learner" not in keys and across != "learner":
        source: Source = "declared" if declared.files_are == "learners" else "assumed"
        keys["learner"], table.found["learner"] = given.name, Found("the files' names", source)
        table.aliases[given.name] = given.name
    if given.layout.rows_are_folds and "fold" not in keys:
        keys["fold"], table.found["fold"] = in_order(keys, list(keys)), Found("the rows' order", "layout")


def _stack(
    table: ScoreTable,
    keys: pd.DataFrame,
    found: columns.Columns,
    across: str,
    layout: Layout,
    declared: Declared,
) -> None:
    """The scores have each row of the keys, once for each label in the columns' names."""
    cells: list[tuple[str, str]] = []
    for column in found:
        label, written = ("", column) if across == "measure" else (without_unit(column), "")
        if layout.header and (parts := re.fullmatch(layout.header, column)):
            label, written = parts["label"], parts["measure"]
        name, measure = (
            name_measure(written, layout, declared) if written else (UNNAMED_MEASURE, GivenMeasure(""))
        )
        table.measures.setdefault(name, measure)
        cells.append((split_label(label) if across in ("repeat", "fold", "seed") else label, name))
    refuse_repeated_names(table.origin, [label or name for label, name in cells if not layout.header])
    refuse_repeated_names(table.origin, [*KEYS, "measure", IMPUTED, *table.measures])

    labels = list(dict.fromkeys(label for label, _ in cells))
    values = dict(zip(cells, (scores.values for scores in found.values()), strict=True))
    blank = np.full(len(keys), np.nan)
    scores = keys.iloc[np.repeat(np.arange(len(keys)), len(labels))].reset_index(drop=True)
    if across != "measure":
        scores[across] = np.tile(np.array(labels, object), len(keys))
    stacked = {
        name: np.column_stack([values.get((label, name), blank) for label in labels]).ravel()
        for name in table.measures
    }
    details = {
        cell: own.details for cell, own in zip(cells, found.values(), strict=True) if own.details is not None
    }
    for name in table.measures if details else ():
        stacked[detail(name)] = np.column_stack(
            [details.get((label, name), blank) for label in labels]
        ).ravel()
    table.scores = pd.concat([scores.rename(columns={"seed": SEED}), pd.DataFrame(stacked)], axis=1)
    table.wide = across == "learner"
    table.percent = any(own.percent or PERCENT_IN_NAME.search(name) for name, own in found.items())
