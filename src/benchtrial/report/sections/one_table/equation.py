"""The equation has all that a reader needs to work out a prediction by hand."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ....errors import name_some
from ....facts import DatasetFacts
from ....notices.numbers import BLANK
from ...report import Block, Columns, Report

_FILE = "the model's file, which the command fit writes"


def blocks(report: Report, dataset: DatasetFacts, learners: set[str]) -> Iterator[Block]:
    if rows := report.rows("equation"):
        columns: Columns = [
            *["Learner"] * (len({row.learner for row in rows}) > 1),
            *[("Class", "outcome")] * bool(dataset.words.listed_classes),
            ("Term", _term),
            ("Coefficient", lambda row: _in_full(row.coefficient)),
            ("Value if blank", lambda row: _in_full(row.fill)),
        ]
        yield report.table("equation", _caption(report, dataset, rows), rows, columns, open_up_to=0)
    if lacking := sorted(learners - {row.learner for row in rows}):
        yield f"No equation is printed for {name_some(map(report.called, lacking))}. To predict, use {_FILE}."


def _in_full(value: float) -> str:
    return BLANK if pd.isna(value) else f"{value + 0:.15g}".replace("-", "−")


def _term(row: Any) -> str:
    if pd.notna(row.knot):
        return f"max({row.feature} {'+' if row.knot < 0 else '−'} {_in_full(abs(row.knot))}, 0)³"
    return row.feature if pd.isna(row.level) else f"{row.feature} is {row.level}"


def _caption(report: Report, dataset: DatasetFacts, rows: list[Any]) -> str:
    words, learners = dataset.words, {row.learner for row in rows}
    who = f" of {report.called(rows[0].learner)}" if len(learners) == 1 else "s"
    caption = f"The equation{who}, with enough digits to give every prediction to 0.001."
    caption += " The score is the intercept plus each term times its coefficient."
    if any(pd.notna(row.level) for row in rows):
        caption += " A level's term is 1 if the row has it, and otherwise 0."
    if words.listed_classes:
        caption += f" A class's probability is in proportion to exp(score), and {words.listed_classes[0]!r} scores 0."
    elif words.ratio == "Hazard ratio":
        caption += f" The {words.mean_heading.lower()} is 1 − (baseline survival)^exp(score)."
    elif words.event:
        caption += f" The risk of {words.event!r} is 1 / (1 + exp(−score))."
    else:
        caption += " It is the predicted value."
    if any(row.imputations for row in report.rows("coefficients")):
        caption += (
            " It was fitted with the blanks filled as shown, so it differs from the pooled coefficients."
        )
    if report.withheld("equation") or any(
        row.rows >= 0 and pd.isna(row.fill) and pd.isna(row.knot) for row in rows
    ):
        caption += (
            " It is incomplete, and gives wrong predictions for the rows that need what is withheld. "
            f"All of it is in tables/equation.csv and in {_FILE}."
        )
    return caption
