"""This section sets the likelihood-ratio test of added features beside the verdict."""

from collections.abc import Iterator

from ....notices.numbers import number
from ...report import Columns, Report
from ...text_table import TextTable


def section(report: Report) -> Iterator[TextTable]:
    if not (rows := report.rows("likelihood_ratio")):
        return
    caption = (
        "The likelihood-ratio test asks whether the added features are related to the outcome, given the others. "
        "The verdict asks whether predictions improve, which takes more to show."
    )
    columns: Columns = [
        "Comparison",
        ("Rows fitted", lambda row: f"{row.rows:,}"),
        ("Chi-squared", lambda row: number(row.chi_squared, places=2)),
        ("Degrees of freedom", lambda row: number(row.degrees, places=0)),
        "p",
        ("No test, because", lambda row: row.note if isinstance(row.note, str) else ""),
    ]
    yield report.table("likelihood_ratio", caption, rows, columns)
