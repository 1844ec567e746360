"""This module says how a table of scores was read, as the lines that stand beside the answer."""

from benchtrial.errors import count_of, name_some
from benchtrial.notices import Choice

from ..readers.names import shown
from .table import KEYS, ScoreTable


def choices(table: ScoreTable, measure: Choice) -> list[Choice]:
    layout = [Choice("layout", name_some(table.layouts), "layout")] if table.layouts else []
    keys = [_key(table, role) for role in ("dataset", "learner", "fold", "repeat") if role in table.found]
    return [*layout, *keys, measure, *table.splits, _independent(table), *table.changes]


def _key(table: ScoreTable, role: str) -> Choice:
    found, scores = table.found[role], table.scores
    if role == "dataset":
        count = count_of(scores[role].nunique(), role)
    elif role == "learner":
        count = f"{count_of(len(table.learners), role)}: {name_some(map(shown, table.learners), 4)}"
    else:
        each = scores.groupby("dataset")[role].nunique()
        count = count_of(each.max(), role)
        if each.min() < each.max():
            count = f"{each.min():,} to {count}"
    return Choice(f"{role} column", f"{found.where} ({count})", found.source, f"{role}_column")


def _independent(table: ScoreTable) -> Choice:
    datasets, source = table.scores["dataset"].nunique(), table.found["dataset"].source
    splits = len(
        table.scores.drop_duplicates([key for key in KEYS if key != "learner" and key in table.scores])
    )
    if datasets > 1:
        said = f"the {datasets:,} datasets" + ", each with its splits averaged" * (splits > datasets)
    elif splits > 1:
        said = f"the rows of one dataset, which its {splits:,} splits share"
    else:
        said = "the rows of one dataset"
    return Choice("independent", said, source, "dataset_column")
