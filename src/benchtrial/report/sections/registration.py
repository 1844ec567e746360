"""This section shows what was registered, and where the study departs from it."""

from collections.abc import Iterator

from ..report import Block, Columns, Report

CORRECTIONS = (
    "corrected",
    "corrected_data",
    "corrected_default",
    "corrected_since",
    "positive_corrected_since",
)


def section(report: Report) -> Iterator[Block]:
    if registration := report.facts.registration:
        yield (
            f"Registered on {registration.date}, before this directory held any result, with the digest "
            f"{registration.digest}."
        )
        yield from _departures(report)
    yield from (row.text for row in report.rows("notices") if row.code in CORRECTIONS)


def _departures(report: Report) -> Iterator[Block]:
    if not (departures := report.rows("deviations")):
        yield "This run departs from it in nothing."
        return
    caption = "Departures from the registration."
    yield report.table("deviations", caption, departures, [("What", "key"), "Registered", "Actual"], 25)
    if not (registered := report.rows("registered")):
        yield "The registered analysis cannot be shown, because some of its fits were never made."
        return
    which = "Analysis", lambda row: "as registered" if any(row is own for own in registered) else "as changed"
    columns: Columns = [which, "Comparison", "Measure", "Datasets", "Difference", "Interval", "Verdict"]
    caption = "The registered analysis beside the changed one."
    yield report.table("registered", caption, [*registered, *report.headline], columns)
