"""What a study stores and says about the blanks in a table of scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...measures import Measure
from ...notices import Choice, Notice, notice
from ...scores import IMPUTED, ScoreTable
from ..study import Study

_CELL = ["dataset", "learner"]
# By the caution with which a stored study shows that it was read the former way.
_CORRECTED = {
    "absent_scores": "its reading of absent rows, which are no longer failures,",
    "imputed_scores": "its reading of imputed scores, which are now failures,",
}


@dataclass(frozen=True)
class Blanks:
    unreported: pd.DataFrame  # dataset, learner and measure
    reported: (
        np.ndarray
    )  # a mask of the rows. The others are not stored, so that scores.csv reads back the same.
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


def _corrections(study: Study) -> set[str]:
    """Whoever named a score for failures was told that absent rows would get it, and keeps that rule."""
    codes = {one.code for one in study.notices} & _CORRECTED.keys()
    return codes if study.analysis.on_failure == "drop" else codes - {"absent_scores"}


def corrected_notices(study: Study) -> list[Notice]:
    codes = _corrections(study)
    return [
        notice("corrected_default", what=_CORRECTED[one.code]) if one.code in codes else one
        for one in study.notices
    ]


def corrected_blanks(study: Study, frames: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The stored input of a study, as it is read today."""
    codes, scores = _corrections(study), frames["scores"].copy()
    names = [measure.name for measure in study.measures]
    if "imputed_scores" in codes:
        scores.loc[scores[IMPUTED], names] = np.nan
    if "absent_scores" in codes:
        every = pd.MultiIndex.from_product(
            [*(scores[key].unique() for key in _CELL), names], names=[*_CELL, "measure"]
        )
        absent = every[~every.droplevel("measure").isin(pd.MultiIndex.from_frame(scores[_CELL]))]
        frames = frames | {"unreported": absent.to_frame(index=False)}
    return frames | {"scores": scores}
