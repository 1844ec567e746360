"""This module decides whether several sources, of which some are studies, scored the same data on the same splits."""

from collections import defaultdict

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.measures import TIMES
from benchtrial.notices import Choice, notice, option

from .table import IMPUTED, KEYS, Declared, ScoreTable

_SPLIT = ["repeat", "fold"]


def reconcile(tables: list[ScoreTable], declared: Declared) -> None:
    """It makes them fit for `merge`. What it finds is noted in the first."""
    first, holders = tables[0], defaultdict(list)
    for table in tables:
        for role in _SPLIT:
            table.scores[role] = table.scores.get(role, "1")
        for dataset, own in table.scores.groupby("dataset", sort=False):
            holders[str(dataset)].append((table, set(own[_SPLIT].itertuples(index=False))))
    shared = {dataset: own for dataset, own in holders.items() if len(own) > 1}
    if not shared and len({name for table in tables for name in table.learners}) > len(first.learners):
        raise BenchtrialError(
            f"{name_some(table.origin for table in tables)} have no dataset in common. Use the same names in each."
        )
    unpaired = [dataset for dataset, own in shared.items() if not _same_splits(dataset, own)]
    for table in tables:
        _average(table, unpaired)
    if unpaired:
        first.notes.append(notice("splits_differ", count=len(unpaired), datasets=unpaired))
    unchecked = {
        table.origin: None
        for dataset, own in shared.items()
        for table, _ in own
        if not table.checksums.get(dataset, (None,))[0]
    }
    if unchecked:
        first.notes.append(notice("sources_unchecked", sources=list(unchecked)))
    elif same := len(shared) - len(unpaired):
        said = f"the same data and splits, by their checksums, on {same:,} of {len(shared):,} shared datasets"
        first.changes.append(Choice("sources", said, "declared"))
    common = [
        name
        for name in first.measures
        if name not in TIMES and all(name in table.measures for table in tables)
    ]
    if not common:
        raise BenchtrialError(f"{name_some(table.origin for table in tables)} have no measure in common.")
    first.primary = first.primary if first.primary in common else common[0]
    _settle_common_learners(tables, common, declared.common_learners)


def _same_splits(dataset: str, holders: list[tuple[ScoreTable, set[tuple[str, str]]]]) -> bool:
    known = [
        (table, table.checksums[dataset], splits) for table, splits in holders if dataset in table.checksums
    ]
    if len({checksums.data for _, checksums, _ in known} - {None}) > 1:
        raise BenchtrialError(
            f"{name_some(table.origin for table, *_ in known)} hold different data under the name "
            f"{dataset!r}, or read it "
            "differently. Run them on the same file, with the same options."
        )
    if len({checksums.splits for _, checksums, _ in known} - {None}) > 1:
        return False
    return all(splits == holders[0][1] for _, splits in holders)


def _average(table: ScoreTable, datasets: list[str]) -> None:
    """Each learner's mean takes the place of its splits. One that failed on any has none."""
    scores = table.scores
    if (chosen := scores["dataset"].isin(datasets)).any():
        by_learner = scores[chosen].groupby(["dataset", "learner"], sort=False)
        measures = by_learner[list(table.measures)]
        counts = measures.count()
        means = measures.mean().where(counts == counts.groupby("dataset").transform("max"))
        if IMPUTED in scores:
            means[IMPUTED] = by_learner[IMPUTED].any()
        table.scores = pd.concat(
            [scores[~chosen], means.reset_index().assign(repeat="1", fold="1")], ignore_index=True
        )
    for dataset in datasets:
        table.test_to_train.pop(dataset, None)
        table.schemes.pop(dataset, None)
        table.untested[dataset] = "the sources split it differently, so their folds are not paired"


def _settle_common_learners(tables: list[ScoreTable], measures: list[str], asked: str | None) -> None:
    """One that is in two sources counts once if its scores are equal. Its times never are."""
    for position, later in enumerate(tables[1:], 1):
        for earlier in tables[:position]:
            keys = [key for key in KEYS if key in later.scores]
            both = earlier.scores.merge(later.scores, on=keys, suffixes=("", " again"))
            again = both[[f"{name} again" for name in measures]].to_numpy(float)
            close = np.isclose(both[measures].to_numpy(float), again, rtol=1e-9, atol=0, equal_nan=True)
            equal = close.all(axis=1) | np.isinf(again).all(axis=1)  # or it is not reported again
            differing = both["learner"][~equal].unique().tolist()
            if differing and not asked:
                raise BenchtrialError(
                    f"{earlier.origin} and {later.origin} have different scores for "
                    f"{name_some(map(repr, differing))}. Give "
                    f"{option('common_learners', 'first')} to use the first source's, or "
                    f"{option('common_learners', 'apart')} "
                    "to count them as different learners."
                )
            if asked == "apart":
                later.scores["learner"] = later.scores["learner"].replace(
                    {name: f"{name} ({later.origin})" for name in differing}
                )
            repeated = later.scores.set_index(keys).index.isin(both.set_index(keys).index)
            later.scores = later.scores[~repeated]
            settled = "kept apart" if asked == "apart" else f"taken from {earlier.origin}"
            for name in both["learner"].unique():
                how = settled if name in differing else "counted once, as its scores are equal"
                tables[0].changes.append(Choice("in two sources", f"{name!r} ({how})", "declared"))
