"""This module tells a table's columns of scores from the others that people print beside them."""

import re
from collections.abc import Iterable

import numpy as np

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ...readers.cells import words
from ...readers.cells.notation import Notation
from ...readers.grid import Grid
from ...readers.names import loose, shown
from ..cells import Scores, plain_name, read_any_numbers, read_score_column
from .derived import derived_columns
from .descriptors import descriptors
from .subtotals import subtotals
from .summaries import is_summary, is_whole, relative_size, share_near, unclear

Columns = dict[str, Scores]
Reasons = dict[str, str]  # why each column is left out

_A_COUNT = "a count or an id"


def read_columns(
    grid: Grid, names: list[str], wanted: set[str], kept: np.ndarray, notation: Notation, truths: bool
) -> Columns:
    """It keeps those that hold numbers. One that may be a summary can also hold cells such as '<0.01' and '3/0/1'."""
    found = {}
    for name in names:
        try:
            scores = read_score_column(grid, name, kept, notation, truths)
        except BenchtrialError:
            if name in wanted or not (
                words.summary_kind(plain_name(name)) or _owner(name, names) is not None
            ):
                raise
            empty = np.isnan(numbers := read_any_numbers(grid, name, kept, notation))
            scores = None if empty.all() else Scores(numbers, np.zeros_like(empty), empty)
        if scores is not None:
            found[name] = scores
    return found


def not_measures(found: Columns, wanted: set[str]) -> Reasons:
    """Here each column is a measure. Nobody has said which way these run, and they need no caution."""
    left_out = {}
    for name in (name for name in found if name not in wanted):
        if np.isnan(found[name].values).all():
            left_out[name] = "empty"
        elif _owner(name, found) is not None and not (found[name].values < 0).any():
            left_out[name] = "a spread, with no known direction"
        elif _may_count(name, found):
            left_out[name] = _A_COUNT
    return left_out


def not_of_a_kind(origin: str, found: Columns, wanted: set[str], each: str, printed: bool) -> Reasons:
    """Each column is a learner, a dataset or a split, unless its name and its values both say otherwise.

    Only a table that may have been `printed` is searched for differences.
    """
    owners = {name: _owner(name, found) for name in found}
    kinds = {name: words.summary_kind(plain_name(name)) for name in found}
    doubted = [
        name
        for name in found
        if name not in wanted and (kinds[name] or owners[name] is not None or _may_count(name, found))
    ]
    plain = [name for name in found if name not in doubted]
    left_out = {}
    if each == "a learner" and printed:
        differences = derived_columns(
            {name: scores.values for name, scores in found.items() if owners[name] is None}
        )
        left_out = {name: "a difference of other columns" for name in differences if name not in wanted}
    if each in ("a learner", "a dataset"):
        scored = {name: found[name].values for name in plain if name not in left_out}
        left_out |= dict.fromkeys(descriptors(origin, scored, wanted, each), _A_COUNT)
    if each != "a learner":
        lines = [name for name in found if name not in left_out and (name in plain or kinds[name])]
        values = np.array([found[name].values for name in lines])
        spared = set(map(plain_name, wanted))
        for position in subtotals(origin, "column", list(map(plain_name, lines)), values, spared):
            left_out[lines[position]] = "a summary"
    if not doubted:
        return left_out
    rows = [found[name].values for name in plain if name not in left_out]
    if not rows:
        raise unclear(origin, "column", doubted[0], each)
    others = np.array(rows)
    spreads = sum(owners[name] is not None for name in doubted)
    for name in (name for name in doubted if name not in left_out):
        own, kind = found[name].values, kinds[name]
        like_scores = share_near(own, others, 1.25) >= 0.75
        if kind and is_summary(kind, own, others):
            left_out[name] = "a summary"
        elif owners[name] is not None:
            # Where every column has its spread, these may be large, as those of small errors are.
            largest = 0.6 if spreads >= max(len(others), 2) else 0.2
            if not (own < 0).any() and not relative_size(own, others) >= largest:
                left_out[name] = "a spread"
            elif not like_scores:
                raise unclear(origin, "column", name, each)
        elif not kind and not like_scores:
            left_out[name] = _A_COUNT
        else:
            raise unclear(origin, "column", name, each)
    return left_out


def refuse_mixed_scales(origin: str, found: Columns) -> None:
    percentages = [name for name, scores in found.items() if scores.percent and (scores.values > 1).any()]
    for name, scores in found.items():
        if percentages and not scores.percent and (scores.values > 0).any() and not (scores.values > 1).any():
            raise BenchtrialError(
                f"In {origin}, {shown(percentages[0])} holds percentages "
                f"but {shown(name)} holds fractions. Use one scale."
            )


def refuse_mixed_measures(origin: str, names: list[str]) -> None:
    """Columns such as 'rf_acc' and 'rf_auc' are not two learners."""
    parts = {name: words.whose_and_what(name) for name in names}
    firsts: dict[str, str] = {}
    for name, (whose, what) in parts.items():
        if what and (first := firsts.setdefault(whose, name)) != name:
            meant = parts[name if words.part_of(first) == "training" else first][1]
            alike = ",".join(other for other in names if parts[other][1] == meant)
            raise BenchtrialError(
                f"In {origin}, {shown(first)} and {shown(name)} look like two measures of one learner. Pick the "
                f"columns of one measure, as with {option('learners', alike)}, or say what the columns are with "
                f"{option('columns_are', 'learners')} or {option('columns_are', 'measures')}."
            )


def spreads_beside(scores: list[str], others: Iterable[str]) -> dict[str, str]:
    """It maps a column of scores to that of its spread. A bare 'sd' belongs to the only one, or to 'mean'."""
    means = scores if len(scores) == 1 else [name for name in scores if loose(name) in words.VALUE][:1]
    return {
        name: other
        for other in others
        for name in (means if words.spread_of(other) == "" else scores)
        if _owner(other, [name]) is not None
    }


def _owner(name: str, names: Iterable[str]) -> str | None:
    """It returns the column whose spread this one may be, or '' for a bare 'sd'."""
    if not (owner := words.spread_of(name)):
        return owner
    stems = {re.sub(r"[\W_]|mean|avg", "", loose(plain_name(other))) for other in names}
    return owner if owner in stems else None


def _may_count(name: str, found: Columns) -> bool:
    if not words.names_a_count(loose(plain_name(name))) or not is_whole(found[name].values):
        return False
    # Among scores that are all whole numbers, 'd' may well be the fourth learner.
    return len(name) > 1 or name == "#" or not all(is_whole(scores.values) for scores in found.values())
