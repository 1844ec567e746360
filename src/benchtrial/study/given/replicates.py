"""Count the runs that failed and the items that are lacking."""

import numpy as np

from ...errors import BenchtrialError, count_of
from ...measures import MEASURES, Measure
from ...notices import Notice, notice, option
from ...scores import ScoreTable
from ...scores.replicates import Replicates


def gaps_in(replicates: Replicates, table: ScoreTable, primary: Measure) -> list[Notice]:
    runs, notices = replicates.run_scores, []
    if runs.empty:
        return []
    failed = runs[primary.name].isna()
    failed &= ~failed.groupby(runs["dataset"]).transform("all")
    unreported = table.unreported.set_index(["dataset", "learner"])["measure"].eq(primary.name)
    failed &= ~runs.set_index(["dataset", "learner"]).index.isin(unreported.index[unreported])
    counts = failed.groupby(runs["learner"], sort=False).agg(["sum", "size"])
    who = [f"{lost} of {count_of(size, 'run')} of {name}" for name, lost, size in counts.itertuples() if lost]
    if who and replicates.has_runs:
        notices.append(notice("failed_runs", who=who))
    lacking, total = dict.fromkeys(table.learners, 0), 0
    for dataset in runs["dataset"].unique():
        if not (items := replicates.items(dataset, primary.name)):
            continue
        gaps = {name: np.isnan(scores).all(axis=0) for name, scores in items.scores.items()}
        if len(gaps) > 1 and (np.sum([~gap for gap in gaps.values()], axis=0) < 2).all():
            raise BenchtrialError(
                f"In {table.origin}, no two learners have an item of {dataset!r} in common. Give each item the same "
                f"name for all learners, or check {option('item_column')}."
            )
        total += items.count
        for name, scores in items.scores.items():
            lacking[name] += int(np.isnan(scores).any(axis=0).sum())
            _refuse_impossible(scores, primary, f"In {table.origin}, {name!r}")
    if who := [f"{name} lacks {count:,}" for name, count in lacking.items() if count]:
        notices.append(notice("lacking_items", who=who, items=total))
    return notices


def _refuse_impossible(scores: np.ndarray, measure: Measure, whose: str) -> None:
    """A code such as -1 for an item without an answer would vanish in the mean."""
    bounded = measure.name in MEASURES and measure.higher_is_better and measure.worst == 0 and measure.span
    if bounded and (wrong := scores[(scores < 0) | (scores > (measure.span or 0) + 1e-6)]).size:
        raise BenchtrialError(
            f"{whose} has {wrong[0]:g} as its {measure.label} on an item, which is impossible. Correct it, or give "
            f"{option('missing')} if it marks an item without a score."
        )
