"""This section shows whether one table has the rows that Riley's criteria ask."""

from collections.abc import Iterator

from ....errors import count_of
from ...report import Block, Columns, Report, capital


def findings(report: Report) -> list[str]:
    sentences = []
    for purpose in ("development", "validation"):
        if rows := report.rows("rows_needed", purpose=purpose):
            row = max(rows, key=lambda row: row.needed)
            doing = f"Developing a regression with {count_of(row.parameters, 'coefficient')}"
            sentences.append(
                f"{doing if purpose == 'development' else 'A precise validation'} takes {row.needed:,} rows, and "
                f"there are {'only ' * (row.rows < row.needed)}{row.rows:,}."
            )
    return sentences


def section(report: Report) -> Iterator[Block]:
    if not (rows := report.rows("rows_needed")):
        return
    yield " ".join(findings(report))
    assumed = " and ".join(dict.fromkeys(f"{report.label(row.measure)} ({row.score:.2f})" for row in rows))
    caption = (
        f"Riley's criteria, at the best {assumed} found here. They take the rows as independent, and each number as "
        "one coefficient; splines and forests need more. A validation counts rows whose outcome is known."
    )
    columns: Columns = [
        ("Purpose", lambda row: capital(row.purpose)),
        ("For", "aim"),
        ("Rows needed", lambda row: f"{row.needed:,}"),
        ("Met", lambda row: "yes" if row.rows >= row.needed else "no"),
    ]
    yield report.table("rows_needed", caption, rows, columns)
