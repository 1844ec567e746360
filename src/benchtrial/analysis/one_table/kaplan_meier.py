"""This table follows thirds of the rows, by predicted risk, through time. No step of it shows one person."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ...resampling.fits import by_repeat
from ...stats.on_rows.coarse import full_runs, round_step, subjects_in
from ...stats.on_rows.decision import risk_of
from ...stats.on_rows.observed import Censored
from ...stats.on_rows.pooled import UNKNOWN, wilson_interval
from ...stats.on_rows.risk_curves import bins_of
from ...tables import table
from ..evidence import Evidence
from .pooled import Pooled, only_dataset, tested_learners, trusted

_NAMES = {1: ["all"], 2: ["lower", "higher"], 3: ["low", "middle", "high"]}
_MOST_TICKS, _POINTS_TO_A_TICK = 6, 5
_STILL_FOLLOWED = 0.1  # the share of rows at which the curves end


def kaplan_meier(evidence: Evidence) -> pd.DataFrame:
    """It takes the first repeat's predictions, in which each row occurs once."""
    rows = []
    for learner, observed, ranked in _ranked(evidence):
        times, third = _times(observed), np.minimum(bins_of(ranked, 3), 2)
        runs = full_runs(third, observed.groups, evidence.min_subjects)
        for name, (low, high) in zip(_NAMES.get(len(runs), []), runs, strict=True):
            own = observed.take((third >= low) & (third <= high))
            rows += [(learner, name, *point, observed.horizon) for point in _points(own, times, evidence)]
    return table("learner group time risk low high at_risk horizon", rows)


def _ranked(evidence: Evidence) -> Iterator[tuple[str, Censored, np.ndarray]]:
    if dataset := only_dataset(evidence):
        for learner, folds in tested_learners(evidence, dataset):
            first = Pooled.of(next(iter(by_repeat(folds).values())))
            if not isinstance(
                observed := dataset.task.observed(first.truth, first.weights, first.groups), Censored
            ):
                return
            yield learner, observed, first.prediction.point


def _times(observed: Censored) -> np.ndarray:
    end = max(float(np.quantile(observed.truth[:, 0], 1 - _STILL_FOLLOWED)), observed.horizon)
    step = round_step(end, _MOST_TICKS) / _POINTS_TO_A_TICK
    return (np.arange(np.ceil(end / step) + 1) * step).round(12)


def _points(own: Censored, times: np.ndarray, evidence: Evidence) -> Iterator[tuple[float, ...]]:
    """A figure is left out until it differs from the last one shown by several subjects, or by none."""
    (time, status), fewest = own.truth.T, evidence.min_subjects
    drawn = counted = -np.inf

    def hides(chosen: np.ndarray) -> bool:
        return not 0 < subjects_in(own.groups, chosen) < fewest

    for now in np.union1d(times, own.horizon):
        risk, at_risk, followed = UNKNOWN, np.nan, time >= now
        # The horizon matters most, so no point is drawn that would be too close before it.
        steps = (
            (status == 1) & (start < time) & (time <= end)
            for start, end in ((drawn, now), (now, own.horizon))
        )
        if subjects_in(own.groups, followed) >= fewest and all(map(hides, steps)):
            risk, drawn = wilson_interval([risk_of(replace(own, horizon=now))], evidence.analysis.alpha), now
        is_tick = now in times[::_POINTS_TO_A_TICK]
        if is_tick and hides(followed) and hides((counted <= time) & ~followed):
            at_risk, counted = followed.sum(), now
        if drawn == now or counted == now:
            yield now, *trusted(risk, evidence), at_risk
