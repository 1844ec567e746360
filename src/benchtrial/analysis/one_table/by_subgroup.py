"""Each learner is scored within subgroups of one dataset's rows. The fits are the study's own."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...measures import Measure
from ...measures.ranges import score_range
from ...stats.on_rows.pooled import UNKNOWN, Bounded, jackknife, over_repeats
from ...tables import table
from ..evidence import Evidence
from .pooled import Pooled, only_dataset, repeats_of, tested_learners, trusted

_MOST_ROWS_REDRAWN = 20_000  # beyond them, further repeats would change an interval by next to nothing


def by_subgroup(evidence: Evidence) -> pd.DataFrame:
    dataset, rows = only_dataset(evidence), []
    if dataset is not None and dataset.by:
        for learner, folds in tested_learners(evidence, dataset):
            rows += [row | {"learner": learner} for row in _rows(evidence, dataset, repeats_of(folds))]
    return table("column level rows events learner measure score low high", rows)


def _rows(evidence: Evidence, dataset: Dataset, repeats: list[Pooled]) -> Iterator[dict[str, object]]:
    # A stored study could not score by a user's own measure, since reading it imports nothing.
    measures = [own for own in evidence.measures if own.formula and not own.version]
    for subgroups in dataset.by:
        level_of = subgroups.level_of_rows()
        for position, level in enumerate(subgroups.levels):
            parts = [repeat.take(level_of[repeat.rows] == position) for repeat in repeats]
            if not (parts := [part for part in parts if len(part.rows)]):
                continue
            about: dict[str, object] = {"column": subgroups.column, "level": level}
            rows, truth = (
                np.concatenate([part.rows for part in parts]),
                np.concatenate([part.truth for part in parts]),
            )
            about["rows"] = len(np.unique(rows))
            if (observed := dataset.task.observed(truth)) is not None and observed.is_risk:
                about["events"] = len(np.unique(rows[observed.values > 0]))
            for measure in measures:
                score, low, high = trusted(pooled_score(measure, parts, evidence.analysis.alpha), evidence)
                yield about | {"measure": measure.name, "score": score, "low": low, "high": high}


def pooled_score(measure: Measure, repeats: list[Pooled], alpha: float) -> Bounded:
    def score(repeat: Pooled, chosen: np.ndarray) -> float:
        own = repeat.take(chosen)
        return measure.score(own.truth, own.prediction, own.weights)

    scores = [score(repeat, np.arange(len(repeat.rows))) for repeat in repeats]
    if not (scored := [repeat for repeat, own in zip(repeats, scores, strict=True) if not np.isnan(own)]):
        return UNKNOWN
    redrawn = scored[: max(_MOST_ROWS_REDRAWN // len(scored[0].rows), 1)]
    spreads = [jackknife(partial(score, own), len(own.rows), own.groups) for own in redrawn]
    mean = float(np.nanmean(scores))
    return over_repeats([own._replace(estimate=mean) for own in spreads], alpha, score_range(measure))
