"""One table: its rows, and what became of each column."""

from collections.abc import Iterator

from ....errors import count_of, name_some
from ....notices.numbers import percent
from ...report import Block, Report, by_position
from ..registration import CORRECTIONS
from .designs import scope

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
    classes, counts = dataset.classes, dataset.class_counts
    groups = f" in {count_of(dataset.n_groups, 'group')} by {dataset.group!r}" if dataset.group else ""
    target = f"The target {dataset.target!r} is a quantity."
    if len(classes) == 2:
        events = f"{count_of(counts[1], 'event')} ({percent(counts[1] / dataset.n_rows)})"
        target = f"The positive class of {dataset.target!r} is {classes[1]!r}, with {events}."
    elif classes:
        listed = name_some((f"{name} ({count:,})" for name, count in zip(classes, counts, strict=True)), 12)
        target = f"The target {dataset.target!r} has {len(classes)} classes: {listed}."
    yield (
        f"There are {count_of(dataset.n_rows, 'row')}{groups}, and "
        f"{count_of(len(dataset.columns), 'feature')}. {target}"
    )
    if notes:
        yield notes
    rows = [[name, f"left out: {why}", ""] for name, why in dataset.left_out.items()]
    for column in dataset.columns:
        used = f"category with {count_of(column['levels'], 'level')}" if column["levels"] else "number"
        rows.append([column["name"], used, f"{column['missing']:,}"])
    yield report.table(
        "columns", "How each column was used.", rows, by_position("Column", "Used as", "Missing"), _MOST_OPEN
    )
    yield from scope(report)
