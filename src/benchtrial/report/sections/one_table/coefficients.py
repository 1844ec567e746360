"""This section shows the coefficients of the logistic and linear learners on one table."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ....errors import name_some
from ....facts import DatasetFacts
from ....notices.numbers import BLANK, ends, number, places_for, within
from ...report import Block, Columns, Report


def section(report: Report) -> Iterator[Block]:
    every, dataset = report.rows("coefficients"), report.dataset
    if dataset is None:
        return
    if rows := [row for row in every if pd.notna(row.feature)]:
        columns: Columns = [
            *["Learner"] * (len({row.learner for row in rows}) > 1),
            *[("Class", "outcome")] * bool(dataset.words.listed_classes),
            ("Term", _term),
            (
                "Estimate",
                lambda row: "separated" if row.separated else within(row.estimate, row.low, row.high),
            ),
            ("Interval", lambda row: ends(row.low, row.high)),  # each term has its own units
            "p",
        ]
        if name := dataset.words.ratio:
            columns += [(name, lambda row: _ratio(row, row.odds_ratio)), ("Interval", _ratio_interval)]
        yield report.table("coefficients", _caption(report, dataset, rows[0]), rows, columns)
    for learner in dict.fromkeys(row.learner for row in every if row.separated):
        terms = [_term(row) for row in every if row.separated and row.learner == learner]
        terms = [term for term in dict.fromkeys(terms) if term != "(intercept)"] or terms[:1]
        yield (
            f"For {report.called(learner)}, there is no finite odds ratio for {name_some(terms, 8)}: among the "
            "rows that such a term sets apart, some class never occurs. This is called separation. Any other "
            "term is estimated from the remaining rows."
        )
    for learner, note in dict.fromkeys(
        (row.learner, row.note) for row in every if pd.notna(row.note) and not row.separated
    ):
        yield f"There are no intervals for {report.called(learner)}: {note}."


def _ratio(row: Any, value: float) -> str:
    """The interval's lower half, the shorter on this scale, sets the digits. There are at least two."""
    return number(value, places=places_for([min(row.odds_ratio - row.odds_ratio_low, value)]))


def _ratio_interval(row: Any) -> str:
    if pd.isna(row.odds_ratio_low):
        return BLANK
    return f"{_ratio(row, row.odds_ratio_low)} to {_ratio(row, row.odds_ratio_high)}"


def _term(row: Any) -> str:
    return row.feature if pd.isna(row.level) else f"{row.feature}: {row.level} against {row.reference}"


def _caption(report: Report, dataset: DatasetFacts, row: Any) -> str:
    learners = set(report.tables["coefficients"]["learner"])
    who = f" of {report.called(row.learner)}" if len(learners) == 1 else ""
    rows = f"all {row.rows:,} rows" if row.rows == dataset.n_rows else f"the {row.rows:,} training rows"
    caption = f"The coefficients{who}, fitted to {rows}, per unit of each feature."
    if scale := dataset.words.coefficient_scale:
        caption += f" {scale}"
    if dataset.group:
        caption += " The intervals allow for the groups, and need ten of them."
    if any(column.missing for column in dataset.features):
        caption += " The intervals take imputed values as observed."
    return f"{caption} They describe association, not cause."
