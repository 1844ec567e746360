"""Decide what a study stores and says about the blanks in a table of scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...measures import Measure
from ...notices import Choice, Notice, notice
from ...scores import IMPUTED, ScoreTable

_CELL = ["dataset", "learner"]


@dataclass(frozen=True)
class Blanks:
    unreported: pd.DataFrame  # dataset, learner and measure
    reported: np.ndarray  # a mask of the rows that are stored, so that scores.csv reads back the same
    reading: list[Choice]
    notices: list[Notice]


def blanks_of(table: ScoreTable, measures: list[Measure]) -> Blanks:
    names, scores = [measure.name for measure in measures], table.scores
    unreported = table.unreported[table.unreported["measure"].isin(names)].reset_index(drop=True)
    counts = unreported.groupby(_CELL).size()
    absent = pd.MultiIndex.from_frame(scores[_CELL]).isin(counts.index[counts == len(names)])
    absent &= ~pd.Series(absent).groupby(scores["dataset"].to_numpy()).transform("all").to_numpy()
    reading = []
    if table.empty_cells_fail and _has_empty_scores(scores, names[0]):
        reading.append(Choice("empty cells", "failures", "assumed", "blanks_are"))
    said = _unreported_notices(unreported, measures[0], scores["dataset"].nunique(), len(table.learners))
    return Blanks(unreported, ~absent, reading, said)


def _has_empty_scores(scores: pd.DataFrame, measure: str) -> bool:
    blank = scores[measure].isna() & ~scores.get(IMPUTED, pd.Series(False, scores.index))
    return bool((blank & ~blank.groupby(scores["dataset"]).transform("all")).any())


def _unreported_notices(
    unreported: pd.DataFrame, primary: Measure, datasets: int, learners: int
) -> list[Notice]:
    """A measure that no learner has on a dataset does not apply there, and needs no word."""
    own = unreported[unreported["measure"] == primary.name]
    own = own[own.groupby("dataset")["learner"].transform("size") < learners]
    who = [f"{name} on {count}" for name, count in own.groupby("learner", sort=False).size().items()]
    values = {"measure": primary.label, "who": who, "datasets": datasets, "failures": "failures"}
    return [notice("unreported_scores", **values)] if who else []
