"""Refits to bootstrap samples show how far another sample of this size would move a subject's prediction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..learners.learner import Learner
from ..stats.on_rows.coarse import full_runs
from ..stats.on_rows.risk_curves import bins_of
from ..stats.seeds import derive_seed
from ..tables import table
from ..tasks.sample import Sample

_MOST_ROWS_PREDICTED = 5_000
_MOST_BANDS, _ROWS_TO_A_BAND = 20, 20
_QUANTILES = 0.025, 0.25, 0.75, 0.975


@dataclass(frozen=True)
class Instability:
    """It is stored as JSON, so a new field needs a default. It holds nothing about one row."""

    key: str  # of all that decides it, so that another run need not refit
    refits: int  # those that gave risks or values
    mean_change: float | None = None
    crossing: list[tuple[float, float]] = field(
        default_factory=list
    )  # a threshold, and the share that crosses it
    bands: list[tuple[float, ...]] = field(default_factory=list)  # a prediction, and the quantiles around it


def refitted(
    learner: Learner, train: Sample, test: Sample | None, seed: int, draws: Iterable[int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Give each row's usual prediction, those of the refits as refits by rows, and the rows' groups.

    Without test rows, a refit predicts only those that it did not draw: a forest remembers the others. A row's usual
    prediction is then the mean of these.
    """
    pool = train if test is None else test
    shown = np.random.default_rng(derive_seed(seed, "instability")).permutation(len(pool.target))[
        :_MOST_ROWS_PREDICTED
    ]
    pool, found = pool.take(shown), []
    unit = (
        np.arange(len(train.target))
        if train.groups is None
        else np.unique(train.groups, return_inverse=True)[1]
    )
    # Tuning must not test on a copy of a row that it trained on.
    tied = replace(train, groups=unit) if learner.search else train
    for draw in draws:
        own_seed, units = derive_seed(seed, "instability", draw), unit.max() + 1
        times = np.bincount(np.random.default_rng(own_seed).integers(units, size=units), minlength=units)[
            unit
        ]
        predicted = _predicted(learner, tied.take(np.arange(len(unit)).repeat(times)), pool, own_seed)
        found.append(np.where(times[shown] > 0, np.nan, predicted) if test is None else predicted)
    refits = np.array(found)
    usual = pd.DataFrame(refits).mean().to_numpy() if test is None else _predicted(learner, train, pool, seed)
    return usual, refits, pool.groups


def _predicted(learner: Learner, train: Sample, test: Sample, seed: int) -> np.ndarray:
    try:
        predicted = train.task.expected(learner.fit_and_predict(train, test, seed).predictions[-1])
    except Exception:  # a user's learner may raise anything; the table counts the refits that worked
        predicted = None
    return np.full(len(test.target), np.nan) if predicted is None else predicted


def instability_of(
    key: str,
    usual: np.ndarray,
    refits: np.ndarray,
    groups: np.ndarray | None,
    thresholds: Sequence[float],
    fewest: int,
) -> Instability:
    known = np.isfinite(refits - usual)
    if not (rows := known.any(axis=0)).any():
        return Instability(key, 0)
    before, after = np.broadcast_to(usual, refits.shape)[known], refits[known]
    crossing = [(own, float(np.mean((before >= own) != (after >= own)))) for own in thresholds]
    bands = _bands(usual[rows], refits[:, rows], None if groups is None else groups[rows], fewest)
    return Instability(
        key, int(known.any(axis=1).sum()), float(np.abs(after - before).mean()), crossing, list(bands)
    )


def _bands(
    usual: np.ndarray, refits: np.ndarray, groups: np.ndarray | None, fewest: int
) -> Iterator[tuple[float, ...]]:
    """The quantiles are of the changes, so that the width of a band of rows adds nothing to them."""
    bins = bins_of(usual, int(np.clip(len(usual) // _ROWS_TO_A_BAND, 2, _MOST_BANDS)))
    for first, last in full_runs(bins, groups, fewest):
        chosen = (bins >= first) & (bins <= last)
        middle, moved = usual[chosen].mean(), refits[:, chosen]
        ends = middle + np.nanquantile(moved - usual[chosen], _QUANTILES)
        yield float(middle), *np.clip(ends, *np.nanquantile(moved, [0.005, 0.995])).tolist()


def instability_table(found: Mapping[str, Instability]) -> pd.DataFrame:
    rows = (
        (learner, own.refits, np.nan if own.mean_change is None else own.mean_change, *crossing)
        for learner, own in found.items()
        for crossing in own.crossing or [(np.nan, np.nan)]
    )
    return table("learner refits mean_change threshold crossing", rows)


def bands_table(found: Mapping[str, Instability]) -> pd.DataFrame:
    rows = ((learner, *band) for learner, own in found.items() for band in own.bands)
    return table("learner predicted low lower_quartile upper_quartile high", rows)
