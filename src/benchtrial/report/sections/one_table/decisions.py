"""This section shows what follows from acting at a threshold of risk, and for whom the learners work."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from ....notices.numbers import interval, number, places_of
from ...report import Block, Columns, Digits, Report, capital
from ...text_table import TextTable

_SHARES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}
_COUNTS = ("true_positives", "false_positives", "true_negatives", "false_negatives")


def at_threshold(report: Report) -> Iterator[Block]:
    if report.rows("decisions"):
        yield shares_table(report)
        caption = (
            "The counts at that threshold. Where the splits are repeated, they are the mean of a repeat."
        )
        columns: Columns = [(name.replace("_", " ").capitalize(), _count_of(name)) for name in _COUNTS]
        yield report.table("decision_counts", caption, report.rows("decisions"), ["Learner", *columns], 0)


def shares_table(report: Report) -> TextTable:
    rows = report.rows("decisions")
    caption = (
        f"Acting where the risk of {_event(report)!r} is {rows[0].threshold:g} or more, with "
        f"{report.confidence} intervals. The predictive values, PPV and NPV, hold only where the outcome is as "
        "common as here."
    )
    places = (
        places_of(*(attrgetter(f"{name}_low", f"{name}_high")(row) for row in rows for name in _SHARES)) or 2
    )
    columns: Columns = [(heading, _share_of(name, places)) for name, heading in _SHARES.items()]
    return report.table("decisions", caption, rows, ["Learner", *columns])


def _event(report: Report) -> str | None:
    return report.dataset.words.event if report.dataset else None


def _count_of(name: str) -> Any:
    return lambda row: f"{getattr(row, name):,.1f}".removesuffix(".0")


def _share_of(name: str, places: int) -> Any:
    def cell(row: Any) -> str:
        share, low, high = attrgetter(name, f"{name}_low", f"{name}_high")(row)
        shown = number(share, places=places)
        return shown if share != share or low != low else f"{shown} ({interval(low, high, False, places)})"

    return cell


def by_subgroup(report: Report) -> Iterator[Block]:
    if report.rows("by_subgroup", measure=report.primary.name):
        yield subgroups_table(report)


def subgroups_table(report: Report) -> TextTable:
    rows = report.rows("by_subgroup", measure=report.primary.name)
    order = {key: place for place, key in enumerate(dict.fromkeys((row.column, row.level) for row in rows))}
    caption = (
        f"The {report.primary.label} within subgroups, from the same fits, with each repeat's predictions "
        "pooled. This is exploratory: among many subgroups, some stand out by chance."
    )
    digits = Digits(rows)
    events: Columns = [("Events", lambda row: f"{row.events:,}")] * (_event(report) is not None)
    return report.table(
        "by_subgroup",
        caption,
        sorted(rows, key=lambda row: order[row.column, row.level]),
        [
            "Column",
            "Level",
            ("Rows", lambda row: f"{row.rows:,}"),
            *events,
            "Learner",
            (capital(report.primary.label), digits.of("score")),
            ("Interval", digits.interval(signed=False)),
        ],
        60,
    )


def asked_tables(report: Report) -> list[TextTable]:
    """An option asked for these, so the terminal shows them too."""
    tables = [shares_table(report)] if report.rows("decisions") else []
    return tables + [block for block in by_subgroup(report) if isinstance(block, TextTable)]
