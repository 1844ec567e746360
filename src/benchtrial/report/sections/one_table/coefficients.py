"""This section shows the coefficients of the unpenalised regressions on one table."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ....errors import name_some
from ....facts import DatasetFacts
from ....notices.numbers import BLANK, ends, number, places_for, within
from ...report import Block, Columns, Report
from . import equation


def section(report: Report) -> Iterator[Block]:
    every, dataset = report.rows("coefficients"), report.dataset
    if dataset is None:
        return
    if rows := [row for row in every if pd.notna(row.feature)]:
        columns: Columns = [
            *["Learner"] * (len({row.learner for row in rows}) > 1),
            *[("Class" if dataset.words.listed_classes else "Cause", "outcome")]
            * (
                len({row.outcome for row in rows if pd.notna(row.outcome)}) > 1
                or bool(dataset.words.listed_classes)
            ),
            ("Term", _term),
            (
                "Estimate",
                lambda row: "separated" if row.separated else within(row.estimate, row.low, row.high),
            ),
            ("Interval", lambda row: ends(row.low, row.high)),  # each term has its own units
            "p",
        ]
        if name := dataset.words.ratio:
            columns += [(name, lambda row: _ratio(row, 1)), ("Interval", _ratio_interval)]
        yield report.table("coefficients", _caption(report, dataset, rows[0]), rows, columns)
    for learner in dict.fromkeys(row.learner for row in every if row.separated):
        terms = [_term(row) for row in every if row.separated and row.learner == learner]
        terms = [term for term in dict.fromkeys(terms) if term != "(intercept)"] or terms[:1]
        yield (
            f"For {report.called(learner)}, there is no finite {dataset.words.ratio.lower()} for "
            f"{name_some(terms, 8)}: among the rows that such a term sets apart, some class never occurs. "
            "This is called separation. Any other term is estimated from the remaining rows."
        )
    for learner, note in dict.fromkeys(
        (row.learner, row.note) for row in every if pd.notna(row.note) and not row.separated
    ):
        yield f"There are no intervals for {report.called(learner)}: {note}."
    if rows:
        yield from equation.blocks(report, dataset, {row.learner for row in rows})


def _ratios(row: Any) -> tuple[float, float, float]:
    if pd.notna(row.hazard_ratio):
        return row.hazard_ratio_low, row.hazard_ratio, row.hazard_ratio_high
    return row.odds_ratio_low, row.odds_ratio, row.odds_ratio_high


def _ratio(row: Any, which: int) -> str:
    """The interval's lower half, the shorter on this scale, sets the digits. There are at least two."""
    low, middle, _ = ratios = _ratios(row)
    return number(ratios[which], places=places_for([min(middle - low, ratios[which])]))


def _ratio_interval(row: Any) -> str:
    if pd.isna(_ratios(row)[0]):
        return BLANK
    return f"{_ratio(row, 0)} to {_ratio(row, 2)}"


def _term(row: Any) -> str:
    return row.feature if pd.isna(row.level) else f"{row.feature}: {row.level} against {row.reference}"


def _caption(report: Report, dataset: DatasetFacts, row: Any) -> str:
    every = report.rows("coefficients")
    learners = {own.learner for own in every}
    who = f" of {report.called(row.learner)}" if len(learners) == 1 else ""
    rows = f"all {row.rows:,} rows" if row.rows == dataset.n_rows else f"the {row.rows:,} training rows"
    caption = f"The coefficients{who}, fitted to {rows}, per unit of each feature."
    if scale := dataset.words.coefficient_scale:
        caption += f" {scale}"
    if dataset.group:
        caption += " The intervals allow for the groups, and need ten of them."
    if counts := sorted({own.imputations for own in every} - {0}):
        caption += (
            f" Missing values were imputed {' or '.join(map(str, counts))} times by chained equations, and the fits "
            "were pooled by Rubin's rules."
        )
    elif any(column.missing for column in dataset.features) and not report.rows("equation"):
        caption += (
            " The intervals take any imputed values as observed; running the study again corrects that."
        )
    if any(pd.notna(own.knot) for own in report.rows("equation")):
        caption += " A term with primes is a curved part of its feature's spline, and means nothing alone."
    return f"{caption} They describe association, not cause, and are rounded too far to predict from."
