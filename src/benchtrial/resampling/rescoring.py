"""Scoring the stored predictions again shows the spread over rows of a measure that has no value for each row.

Only a fold's worth of rows is ever scored, so a measure that grows with their number, such as a total cost, keeps
its scale. The scores are stored, since a study that is read again lacks the user's formula.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

import numpy as np

from ..errors import BenchtrialError
from ..measures import Measure
from ..stats.on_rows import folds_and_rows
from ..stats.on_rows.folds_and_rows import Spread
from ..stats.on_rows.row_bootstrap import units_of
from ..stats.paired import differences
from ..tasks import Prediction
from .fits import Tested, joined

# These bound the time: five folds are scored about 1,100 times, whatever the number of rows or repeats.
_BLOCKS, _FITS_LEFT_OUT_OF, _REPEATS_CROSSED, _FOLDS_CROSSED = 40, 15, 10, 50


@dataclass(frozen=True)
class Rescored:
    """It holds one learner's scores, or their differences from another's. NaN is an undefined score."""

    without: np.ndarray  # folds by blocks: the fold's score without the block's rows
    crossed: np.ndarray  # folds by repeats: the score of the fold's rows by that repeat's predictions
    own: np.ndarray  # those folds' own scores

    @staticmethod
    def of(measure: Measure, repeats: Sequence[Sequence[Tested]]) -> "Rescored":
        """No two repeats are one partition."""
        tested = [np.concatenate([fit.rows for fit in folds]) for folds in repeats]
        if min(map(len, tested)) < len(np.unique(np.concatenate(tested))):  # holdouts test different rows
            return Rescored(_without_blocks(measure, repeats), *_by_each_repeat(measure, repeats[:1]))
        # The mean of fewer repeats varies more than that of all, so leaving some out errs on the safe side.
        folds = len(repeats[0])
        crossed = min(_REPEATS_CROSSED, max(_FOLDS_CROSSED // folds, 2))
        without = _without_blocks(measure, repeats[: ceil(_FITS_LEFT_OUT_OF / folds)])
        return Rescored(without, *_by_each_repeat(measure, repeats[:crossed]))

    def less(self, other: "Rescored") -> "Rescored":
        return Rescored(
            differences(self.without, other.without),
            differences(self.crossed, other.crossed),
            differences(self.own, other.own),
        )

    def spread(self, test_to_train: float) -> Spread | None:
        """There is none where the score is undefined without some block, or the formula is not at hand."""
        if np.isnan(self.without).all(axis=0).any():
            return None
        scored = ~np.isnan(self.crossed).any(axis=1)
        inflation = folds_and_rows.inflation_of_folds(
            self.own[scored], self.crossed[scored].mean(axis=1), self.crossed.shape[1], test_to_train
        )
        return folds_and_rows.spread_over_blocks(np.nanmean(self.without, axis=0), inflation)


def _without_blocks(measure: Measure, repeats: Sequence[Sequence[Tested]]) -> np.ndarray:
    fits = [fit for folds in repeats for fit in folds]
    how, block = f"{len(fits)} fits in blocks", _blocks(fits)
    return np.array([_remembered(measure, fit, how, partial(_left_out, measure, fit, block)) for fit in fits])


def _by_each_repeat(measure: Measure, repeats: Sequence[Sequence[Tested]]) -> tuple[np.ndarray, np.ndarray]:
    how, said = f"by {len(repeats)} repeats", [_by_row(folds) for folds in repeats]
    crossed, own = [], []
    for number, folds in enumerate(repeats):
        for fit in folds:
            crossed.append(_remembered(measure, fit, how, partial(_crossed, measure, fit, said)))
            own.append(crossed[-1][number])
    return np.array(crossed), np.array(own)


def _remembered(measure: Measure, fit: Tested, how: str, compute: partial[list[float]]) -> list[float]:
    with warnings.catch_warnings(action="ignore"):  # about rows that the user never asked to score
        return fit.remember(f"{measure.name}{measure.version}, {how}", compute)


def _blocks(fits: Sequence[Tested]) -> np.ndarray:
    """Give each tested row's block, by the row's number. A group stays in one block."""
    rows = np.concatenate([fit.rows for fit in fits])
    units = np.concatenate([fit.rows if fit.groups is None else fit.groups for fit in fits])
    block = np.zeros(rows.max() + 1, np.int64)
    block[rows] = units_of(units, _BLOCKS)
    return block


def _by_row(folds: Sequence[Tested]) -> Prediction:
    """Order a repeat's predictions by the rows' numbers."""
    rows = np.concatenate([fit.rows for fit in folds])
    position = np.zeros(rows.max() + 1, np.int64)
    position[rows] = np.arange(len(rows))
    return joined(folds)[1].take(position)


def _left_out(measure: Measure, fit: Tested, block: np.ndarray) -> list[float]:
    own = block[fit.rows]
    scores = [_score(measure, fit, np.arange(len(own)))] * (block.max() + 1)
    for left_out in np.unique(own):
        scores[left_out] = _score(measure, fit, np.flatnonzero(own != left_out))
    return scores


def _crossed(measure: Measure, fit: Tested, said: Sequence[Prediction]) -> list[float]:
    every = np.arange(len(fit.rows))
    return [_score(measure, replace(fit, prediction=own.take(fit.rows)), every) for own in said]


def _score(measure: Measure, fit: Tested, positions: np.ndarray) -> float:
    try:
        return fit.score(measure, positions) if len(positions) else np.nan
    except BenchtrialError:  # it scored the whole fold, so these rows lack what it needs, such as an event
        return np.nan
