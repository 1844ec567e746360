"""This section shows what follows from acting at a threshold of risk, and for whom the learners work."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import Any

import pandas as pd

from ....notices.numbers import interval, number, places_of, rounded
from ...report import Columns, Digits, Report, capital
from ...text_table import TextTable
from . import instability, likelihood_ratio
from .calibration import bounded

_SHARES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}
_COUNTS = ("true_positives", "false_positives", "true_negatives", "false_negatives")


def at_threshold(report: Report) -> Iterator[TextTable]:
    if not (rows := report.rows("decisions")):
        return
    yield from _estimates(report)
    caption = "The counts at the threshold. Where the splits are repeated, they are the mean of a repeat."
    caption += " Some follow-up ends before the horizon, so they are estimates." * pd.notna(rows[0].horizon)
    columns: Columns = [(name.replace("_", " ").capitalize(), partial(_count, name)) for name in _COUNTS]
    yield report.table("decision_counts", caption, rows, [*_thresholds(report), "Learner", *columns], 0)


def _estimates(report: Report) -> Iterator[TextTable]:
    if not (rows := report.rows("decisions")):
        return
    first, leading = rows[0], _thresholds(report)
    by = f" by time {first.horizon:,.10g}" if pd.notna(first.horizon) else ""
    cut = "at or above each threshold" if leading else f"{first.threshold:g} or more"
    caption = (
        f"Acting where the risk of {_event(report)!r}{by} is {cut}, with {report.confidence} intervals. "
        "The predictive values, PPV and NPV, hold only where the outcome is as common as here."
    )
    places = (
        places_of(*(attrgetter(f"{name}_low", f"{name}_high")(row) for row in rows for name in _SHARES)) or 2
    )
    columns: Columns = [(heading, partial(_share, name, places)) for name, heading in _SHARES.items()]
    yield report.table("decisions", caption, rows, [*leading, "Learner", *columns])
    caption = (
        "Net benefit is the events found for each row, less the false alarms at the threshold's odds. "
        "Acting on none has 0. These intervals give no verdict, and are not adjusted for their number."
    )
    columns = [
        ("Net benefit", partial(bounded, "net_benefit", False)),
        ("Over acting on all", partial(bounded, "over_treat_all", True)),
    ]
    yield report.table("net_benefit", caption, rows, [*leading, "Learner", *columns])
    if rows := report.rows("benefit_differences"):
        columns = [*leading, "Comparison", "Difference", "Interval"]
        yield report.table("benefit_differences", "The difference in net benefit.", rows, columns)


def _thresholds(report: Report) -> Columns:
    several = len({row.threshold for row in report.rows("decisions")}) > 1
    return [("Threshold", lambda row: f"{row.threshold:g}")] if several else []


def _event(report: Report) -> str | None:
    return report.dataset.words.event if report.dataset else None


def _count(name: str, row: Any) -> str:
    return number(getattr(row, name), places=1).removesuffix(".0")


def _share(name: str, places: int, row: Any) -> str:
    share, low, high = attrgetter(name, f"{name}_low", f"{name}_high")(row)
    shown = number(share, places=places)
    return shown if share != share or low != low else f"{shown} ({interval(low, high, False, places)})"


def by_subgroup(report: Report) -> Iterator[TextTable]:
    if not (rows := report.rows("by_subgroup", measure=report.primary.name)):
        return
    order = {key: place for place, key in enumerate(dict.fromkeys((row.column, row.level) for row in rows))}
    caption = (
        f"The {report.primary.label} within subgroups, from the same fits, with each repeat's predictions "
        "pooled. This is exploratory: among many subgroups, some stand out by chance."
    )
    digits = Digits(rows)
    columns: Columns = ["Column", "Level", "Rows"]
    if _event(report) is not None:
        columns.append(("Events", lambda row: rounded(row.events)))
    score = capital(report.primary.label), digits.of("score")
    columns += ["Learner", score, ("Interval", digits.interval(signed=False))]
    rows.sort(key=lambda row: order[row.column, row.level])
    yield report.table("by_subgroup", caption, rows, columns, 60)


def asked_tables(report: Report) -> list[TextTable]:
    """An option asked for these, so the terminal shows them too."""
    return [
        *likelihood_ratio.section(report),
        *_estimates(report),
        *by_subgroup(report),
        *instability.summary(report),
    ]
