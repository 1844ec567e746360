"""This section shows the verdict under other reasonable choices."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ....errors import count_of
from ...report import Block, Columns, Report

_OF_FAILURES = {
    "failures: drop": "failed datasets left out",
    "failures: worst-possible": "failures scored as the worst possible",
    "failures: worst-learner": "failures scored as the worst learner",
}


def _counted(row: Any) -> str:
    return f"{row.datasets} in {row.families:.0f}" if pd.notna(row.families) else str(row.datasets)


def section(report: Report) -> Iterator[Block]:
    if not report.headline or report.alone or not (checks := report.rows("robustness")):
        return
    if not report.rows("failures"):  # every policy gives the same
        checks = [row for row in checks if row.kind != "failures"]
    several = len(report.headline) > 1
    if not several:
        for row in report.rows("robustness", kind="favourable"):
            yield (
                f"The verdict changes to {row.verdict!r} without the "
                f"{count_of(int(row.removed), 'most favourable dataset')} of "
                f"{row.datasets + row.removed:.0f}."
            )
    caption = (
        f"The comparison in {report.primary.label}, made in other ways. The datasets that are left out "
        "one at a time are those that move the mean most."
    )
    check = "Check", lambda row: _OF_FAILURES.get(row.check, row.check)
    verdict = ("Verdict", report.deciding_column)
    columns: Columns = ["Comparison", check, ("Datasets", _counted), "Difference", "Interval", verdict]
    yield report.table("robustness", caption, checks, columns if several else columns[1:])
    if related := report.rows("related"):
        caption = (
            "Datasets whose content suggests one source. A family column in the manifest says so for certain."
        )
        yield report.table("related", caption, related, ["Dataset", "Other", ("In common", "relation")], 6)
