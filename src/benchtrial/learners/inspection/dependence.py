"""Partial dependence: the prediction as one feature is moved and the others stay as they are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ...tasks.sample import Features
from ..model import Model

MOST_LEVELS = 60


@dataclass(frozen=True)
class DependenceCurve:
    grid: np.ndarray  # values, or a category's level numbers
    shares: np.ndarray  # of the rows, nearest to each point
    mean: np.ndarray
    quartiles: np.ndarray  # of the rows' own curves: three by points


def grid_for(features: Features, feature: int, points: int) -> tuple[np.ndarray, np.ndarray]:
    """It gives evenly spaced values over the range, or the commonest levels; and the share of rows at each."""
    column = features.values[:, feature]
    column = column[~np.isnan(column)]
    distinct, counts = np.unique(column, return_counts=True)
    if len(distinct) < 2:
        return (distinct if len(distinct) else np.zeros(1)), np.ones(1)
    if features.levels[feature] is not None:
        shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        return distinct[shown], counts[shown] / counts[shown].sum()
    grid = np.linspace(distinct[0], distinct[-1], min(points, len(distinct)))
    nearest = ((grid[1:] + grid[:-1]) / 2).searchsorted(column, "right")
    return grid, np.bincount(nearest, minlength=len(grid)) / len(column)


def partial_dependence(
    model: Model, table: Features, rows: Features, features: Iterable[int], points: int, label: int
) -> Iterator[DependenceCurve]:
    """Each feature's grid comes from the whole table, and its curve is averaged over `rows`."""
    grids = {feature: grid_for(table, feature, points) for feature in features}
    every = model.individual_curves(rows, {feature: grid for feature, (grid, _) in grids.items()}, label)
    for (grid, shares), curves in zip(grids.values(), every, strict=True):
        yield DependenceCurve(grid, shares, curves.mean(axis=1), _quartiles(curves))


def _quartiles(curves: np.ndarray) -> np.ndarray:
    """They equal those of `np.quantile`, which takes several times as long as a sort."""
    rising, last = np.sort(curves), curves.shape[1] - 1
    below, part = np.divmod(last * np.arange(1, 4), 4)
    low, high, share = rising.T[below], rising.T[np.minimum(below + 1, last)], part[:, None] / 4
    return np.where(share < 0.5, low + (high - low) * share, high - (high - low) * (1 - share))
