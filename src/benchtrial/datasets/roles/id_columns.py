"""Finds a dataset's columns that name rows or subjects, and that the user has not spoken of."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ...checks.identifiers import IdColumns, find_identifiers, near_identifiers, words_of
from ...tasks.sample import Features, Sample
from .columns import ColumnRoles, UsedRows
from .design_plan import DesignPlan


def subject_values(ids: IdColumns, features: Features) -> dict[str, np.ndarray]:
    """Gives the ids that may name one subject in two places, as a bare row number does not."""
    return {
        name: values
        for name, levels, values in features.columns()
        if name in ids.sure and (levels or not _counts_rows(name))
    }


def find_id_columns(
    sample: Sample,
    rows: UsedRows,
    roles: ColumnRoles,
    plan: DesignPlan,
    kept: Collection[str],
    categorical: Collection[str],
    by_content: bool,
) -> IdColumns:
    """The user has said which columns are `kept` and which `categorical`."""
    found = _identifiers(sample, rows, plan, {*roles.columns, *kept}, by_content)
    sure = {column: what for column, what in found.sure.items() if column not in kept}
    subjects = [column for column in found.subjects if column not in kept]
    subject_of = _subject_of(rows, subjects[-1]) if subjects else sample.groups
    settled = {*kept, *categorical, *sure}
    near = {name: what for name, what in near_identifiers(sample.features, subject_of) if name not in settled}
    return IdColumns(sure, subjects, [name for name in found.clusters if name not in kept], near, subject_of)


def _identifiers(
    sample: Sample, rows: UsedRows, plan: DesignPlan, spared: set[str], examine: bool
) -> IdColumns:
    """Training and test rows are looked at apart, since each side may number its rows from 1."""

    def among(chosen: np.ndarray, indexed: bool) -> IdColumns:
        levels = rows.table.index.items() if indexed else ()
        index = {level: ids[rows.positions[chosen]] for level, ids in levels if level not in spared}
        return find_identifiers(sample.among(chosen), index, examine)

    found = among(plan.trains, True)
    if not plan.trains.all() and not found.subjects:
        tested = among(plan.scored, rows.second_from is None)
        found.subjects = tested.subjects
        found.sure |= {name: what for name, what in tested.sure.items() if name in tested.subjects}
    return found


def _subject_of(rows: UsedRows, name: str) -> np.ndarray:
    """It reads a column or a level of the index. A row with a blank is a subject of its own."""
    codes = pd.factorize(
        rows[name] if name in rows.table.columns else rows.table.index[name][rows.positions]
    )[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _counts_rows(name: str) -> bool:
    return set(words_of(name)) <= {"unnamed", "row", "rownames", "names", "index", "x", "n", "no", "number"}
