"""This section shows one table: its rows, and what became of each column."""

from collections.abc import Iterator

from ....errors import count_of
from ...report import Block, Report
from ..registration import CORRECTIONS

_MOST_OPEN = 30


def section(report: Report) -> Iterator[Block]:
    notes = [
        row.text
        for row in report.rows("notices", level="note")
        if row.code not in ("column_left_out", *CORRECTIONS)
    ]
    if (dataset := report.dataset) is None:
        yield from [notes] if notes and len(report.tables["flow"]) == 1 else []
        return
    groups = f" in {count_of(dataset.n_groups or 0, 'group')} by {dataset.group!r}" if dataset.group else ""
    yield (
        f"There are {count_of(dataset.n_rows, 'row')}{groups}, and "
        f"{count_of(len(dataset.features), 'feature')}. {dataset.words.summary}"
    )
    if notes:
        yield notes
    rows = [[name, f"left out: {why}", ""] for name, why in dataset.left_out.items()]
    for column in dataset.features:
        used = f"category with {count_of(column.levels, 'level')}" if column.levels else "number"
        rows.append([column.name, used, f"{column.missing:,}"])
    yield report.table(
        "columns", "How each column was used.", rows, ["Column", "Used as", "Missing"], _MOST_OPEN
    )
    yield from filter(None, [report.validation.scope])
