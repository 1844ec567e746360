"""Find the features that give the target away, each on its own."""

from functools import partial
from itertools import compress
from typing import Literal

import numpy as np

from ..readers.threads import each_in_table
from ..stats.over_datasets.ranks import spearman
from ..tasks.sample import Features, Sample
from .tally import tally

_ALMOST_PERFECT = 0.98
_ROWS_FOR_A_GLANCE = 10_000  # in a long table, a part of the rows clears most features


def find_leaks(sample: Sample) -> list[str]:
    """A feature leaks if it tells any one column of the target."""
    features, rows = sample.features, len(sample.target)
    leaks = np.zeros(len(features.names), bool)
    for target, classes in sample.target_columns:
        if classes:
            shuffled, counts = _shuffled(rows), np.bincount(target := target.astype(np.int64, copy=False))
            glances = [shuffled[: rows // share] for share in (8, 3) if rows > _ROWS_FOR_A_GLANCE]
            gives_away = partial(_tells_the_class, features, target, counts, glances)
        else:
            gives_away = partial(_tells_the_quantity, features, target)
        leaks |= np.fromiter(each_in_table(rows, range(len(leaks)), gives_away), bool)
    return list(compress(features.names, leaks))


def _tells_the_quantity(features: Features, target: np.ndarray, feature: int) -> bool:
    values = features.values[:, feature]
    if features.levels[feature] is not None:
        return _levels_tell_the_quantity(_level_numbers(values), target)
    if gaps := np.count_nonzero(missing := np.isnan(values)):
        if _levels_tell_the_quantity(missing.astype(np.int64), target):
            return True
        if 2 * gaps > len(values):
            return False
        values, target = values[~missing], target[~missing]
    step = len(values) // _ROWS_FOR_A_GLANCE
    if step > 1 and abs(spearman(values[::step], target[::step])[0]) < 0.5:
        return False
    return abs(spearman(values, target)[0]) >= _ALMOST_PERFECT


def _tells_the_class(
    features: Features, target: np.ndarray, counts: np.ndarray, glances: list[np.ndarray], feature: int
) -> bool:
    values, n_classes = features.values[:, feature], len(counts)
    if features.levels[feature] is not None:
        return _levels_tell_the_class(_level_numbers(values), target, n_classes)
    if gaps := np.count_nonzero(missing := np.isnan(values)):
        could_hold_a_class = 2 * gaps > counts.min()
        if could_hold_a_class and _levels_tell_the_class(missing.astype(np.int64), target, n_classes):
            return True
        if 2 * gaps > len(values):
            return False
        counts = counts - np.bincount(target[missing], minlength=len(counts))
    known = len(values) - int(gaps)
    by_chance = known * (1 - ((counts / known) ** 2).sum())
    allowed = 4 * (1 - _ALMOST_PERFECT) * by_chance + n_classes - 1
    for rows in glances:  # leaving rows out can only lessen the changes
        rows = rows[~missing[rows]] if gaps else rows
        if _changes(values[rows], target[rows], "quicksort") > allowed:
            return False
    shuffled = np.flatnonzero(~missing)[_shuffled(known)]
    return bool(by_chance >= 10 and _changes(values[shuffled], target[shuffled], "stable") <= allowed)


def _shuffled(rows: int) -> np.ndarray:
    return np.random.RandomState(0).permutation(rows)


def _changes(values: np.ndarray, classes: np.ndarray, kind: Literal["stable", "quicksort"]) -> int:
    """Counts how often a row's class is not that of its neighbour in order. The rows come shuffled, for the ties."""
    return int(np.count_nonzero(np.diff(classes[np.argsort(values, kind=kind)])))


def _level_numbers(positions: np.ndarray) -> np.ndarray:
    """0 is missing."""
    return np.fmax(positions + 1, 0).astype(np.int64)


def _levels_tell_the_quantity(levels: np.ndarray, target: np.ndarray) -> bool:
    """Each row is predicted from the other rows of its level, so a level of one row earns nothing."""
    others = np.bincount(levels)[levels] - 1
    means = (np.bincount(levels, target)[levels] - target) / np.maximum(others, 1)
    errors = np.where(others > 0, means, target.mean()) - target
    return bool(1 - (errors**2).mean() / target.var() >= _ALMOST_PERFECT**2)


def _levels_tell_the_class(levels: np.ndarray, target: np.ndarray, n_classes: int) -> bool:
    """Each row gets the class of most of the other rows of its level."""
    cells, sizes = tally(levels * n_classes + target)
    level, label = np.divmod(cells, n_classes)
    right = sizes * (2 * (sizes - 1) > np.bincount(level, sizes)[level] - 1)
    return bool(np.mean(np.bincount(label, right) / np.bincount(label, sizes)) >= 2 * _ALMOST_PERFECT - 1)
