"""The verdict under other reasonable choices."""

from collections.abc import Iterator

import pandas as pd

from ...errors import count_of
from ..document import Block
from ..dossier import Dossier, rows_of
from ..numbers import interval, number
from .flow import listing


def section(dossier: Dossier) -> Iterator[Block]:
    if not dossier.headline:
        return
    if dossier.alone or not (checks := rows_of(dossier.tables["robustness"])):
        yield "These checks leave out and regroup datasets, so they need at least three."
        return
    several = len(dossier.headline) > 1
    if not several:
        for row in rows_of(dossier.tables["robustness"], kind="favourable"):
            yield (
                f"The verdict changes to {row.verdict!r} without the "
                f"{count_of(int(row.removed), 'most favourable dataset')} of "
                f"{row.datasets + row.removed:.0f}."
            )
    rows = [
        [
            *[f"{row.learner} − {row.baseline}"] * several,
            row.check,
            f"{row.datasets}" + (f" in {row.families:.0f}" if pd.notna(row.families) else ""),
            number(row.difference, True),
            interval(row.low, row.high),
            row.verdict,
        ]
        for row in checks
    ]
    caption = (
        f"The comparison in {dossier.primary.label}, made in other ways. The datasets that are left out "
        "one at a time are those that move the mean most."
    )
    yield listing(
        "robustness",
        caption,
        [
            *["Comparison"] * several,
            "Check",
            "Datasets",
            "Difference",
            f"{dossier.confidence} interval",
            "Verdict",
        ],
        rows,
        40,
    )
    if related := rows_of(dossier.tables["related"]):
        caption = (
            "Datasets whose content suggests one source. A family column in the manifest says so for certain."
        )
        yield listing(
            "related", caption, ["Dataset", "Other", "In common"], [list(row) for row in related], 6
        )
