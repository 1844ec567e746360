"""This section shows each learner's settings, and what tuning chose."""

import json
from collections.abc import Iterator
from functools import partial

import pandas as pd

from ...errors import name_some
from ...facts import LearnerFacts
from ...notices.numbers import percent, rounded
from ..report import Block, Columns, Report


def section(report: Report) -> Iterator[Block]:
    if report.facts.fitted_here:
        seconds = {row.learner: row.mean for row in report.rows("performance", measure="seconds")}
        rows = [
            [
                *(one.name, one.method, _settings(report, one), "; ".join(one.given), one.role or ""),
                *(one.inner_fits, rounded(seconds.get(one.variants[-1]), 2), one.versions_tried),
            ]
            for one in report.facts.learners
        ]
        columns: Columns = [
            "Name",
            "Method",
            "Settings",
            "Given",
            "Role",
            "Inner fits",
            "Seconds per fit",
            "Versions tried",
        ]
        caption = "The learners, with the settings that differ from their defaults."
        yield report.table("learners", caption, rows, columns)
    if report.rows("tuning"):
        chosen = report.tables["tuning"].groupby(["learner", "parameter"], sort=False)["value"]
        caption = "What tuning chose. The table tuning has the choice for every split."
        choices = [[report.called(learner), name, _summary(values)] for (learner, name), values in chosen]
        yield report.table("tuning", caption, choices, ["Learner", "Parameter", "Chosen"])


def _settings(report: Report, learner: LearnerFacts) -> str:
    as_typed = partial(json.dumps, ensure_ascii=False)
    settings = [f"{key} = {as_typed(value)}" for key, value in (learner.params or {}).items()]
    settings = [learner.built] if learner.built else settings
    settings += [f"trees = {list(learner.trees)}"] if learner.trees else []
    settings += [f"features = {name_some(learner.features, 30)}"] if learner.features else []
    if search := learner.tuning:
        settings.append(
            f"tuned on {report.label(search.measure)} by {search.folds} inner splits of the training rows, among "
            f"{search.candidates} candidates from {as_typed(search.space)}"
        )
    return "; ".join(settings) or "defaults"


def _summary(values: pd.Series) -> str:
    shares = values.map(str).value_counts(normalize=True)
    numbers = pd.to_numeric(values.map(str), errors="coerce")
    if len(shares) > 8 and numbers.notna().all():
        return (
            f"median {rounded(numbers.median())}, middle half {rounded(numbers.quantile(0.25))} to "
            f"{rounded(numbers.quantile(0.75))}"
        )
    return name_some((f"{value} ({percent(share)})" for value, share in shares.items()), 8)
