"""Compile the kernels that a task needs, or load them, before anything is timed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from .ensemble import Forest, prepare
from .layout import REGRESSION, Settings
from .machine_code import before_compiling
from .ranking import MOST_NARROW_RANKS
from .survival import SurvivalTraining, curve_at
from .voting import SetPoll, WalkingPoll

_RARE_SHARE = 0.1


def warm_up(rows: int, n_classes: int, inspection: bool, survival: bool = False) -> None:
    if survival:
        _grow_and_use_for_survival(rows > MOST_NARROW_RANKS, inspection)
        return
    _grow_and_use(
        rows > MOST_NARROW_RANKS, 3 if n_classes > 2 else 2 if n_classes else REGRESSION, inspection
    )


def warm_up_for(
    tables: Iterable[tuple[int, Sequence[int], bool]], inspection: bool, announce: Callable[[], None]
) -> None:
    """Each table is its rows, its classes' counts, and whether it is of survival.

    `announce` is called once if anything must be compiled.
    """
    token = before_compiling.set(cache(announce))
    try:
        for rows, counts, survival in tables:
            warm_up(rows, len(counts), inspection, survival)
            if len(counts) > 2 and sum(sorted(counts)[:-2]) < _RARE_SHARE * rows:
                warm_up(rows, 2, inspection)  # some training rows may hold only two classes
    finally:
        before_compiling.reset(token)


@cache
def _grow_and_use(wide_ranks: bool, n_classes: int, inspection: bool) -> None:
    matrix, target = np.arange(8.0).reshape(4, 2), np.array([0.0, 0, 1, 1])
    training, settings = prepare(matrix, np.zeros(2), target, n_classes), Settings(1, -1, 2, True, 0)
    forest = Forest.grow(training, settings, 1)
    for poll in (WalkingPoll, SetPoll) if n_classes else (WalkingPoll,):
        poll(matrix, training.levels, n_classes).add(forest.batches[0])
    if wide_ranks:
        Forest.grow(training._replace(ranks=training.ranks.astype(np.uint32)), settings, 1)
    if inspection:
        forest.out_of_bag(matrix, target, permute=True)
        next(forest.individual_curves(matrix, {0: target}, 1))


@cache
def _grow_and_use_for_survival(wide_ranks: bool, inspection: bool) -> None:
    matrix, times, settings = np.arange(8.0).reshape(4, 2), np.arange(4.0), Settings(1, -1, 2, True, 0)
    training, readout = SurvivalTraining(matrix, np.zeros(2), times, np.ones(4)), curve_at(times, times[:1])
    trees = training.grow(settings, 1, 1)
    trees.predict(matrix, readout)
    if wide_ranks:
        training.ranked = training.ranked._replace(ranks=training.ranked.ranks.astype(np.uint32))
        training.grow(settings, 1, 1)
    if inspection:
        next(trees.individual_curves(matrix, {0: times}, readout))
